"""A Jupyter server extension that makes Formgrader's marking page safe, and whole offline.

As it comes, that page runs any script in a student's notebook with the teacher's session, and
loses its formulas and keyboard shortcuts when MathJax cannot be fetched.
"""

import re
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from jupyter_server.serverapp import ServerApp
from nbconvert.exporters import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from regmetrics.reports.markdown_html import markdown_html
from regmetrics.safe_html import clean_html

PICTURE_TYPES = ("image/png", "image/jpeg")
# The names and ids that the page prints as they are.
NAMES = ("student", "first_name", "last_name", "notebook_path")


class MarkingPage(HTMLExporter):
    @pass_context
    def markdown2html(self, context: Context, source: str) -> str:
        pictures = tuple(
            (f"attachment:{name}", f"data:{kind};base64,{content}")
            for name, bundle in context.get("cell", {}).get("attachments", {}).items()
            for kind, content in _pictures(bundle).items()
        )
        return markdown_html(source, dict(pictures))

    def from_notebook_node(  # type: ignore[override]  # As HTMLExporter does.
        self, nb: NotebookNode, resources: dict[str, Any] | None = None, **options: Any
    ) -> tuple[str, dict[str, Any]]:
        resources = dict(resources or {})
        resources |= {key: escape(resources[key]) for key in NAMES if resources.get(key)}
        notebook = new_notebook(cells=[_inert(cell) for cell in nb.cells])
        return super().from_notebook_node(notebook, resources, **options)


def _inert(cell: NotebookNode) -> NotebookNode:
    """A new cell with only what is known to be harmless."""
    if cell.cell_type == "markdown":
        inert = new_markdown_cell(cell.source)
        inert.attachments = cell.get("attachments", {})
    else:
        inert = new_code_cell(cell.source)
        inert.outputs = [_inert_output(output) for output in cell.get("outputs", [])]
    grading = cell.metadata.get("nbgrader", {})
    if re.fullmatch(r"[\w-]+", str(grading.get("grade_id", ""))):
        inert.metadata.nbgrader = grading
    return inert


def _inert_output(output: NotebookNode) -> NotebookNode:
    if "data" not in output:
        return output  # Printed text or a traceback, which nbconvert escapes.
    data = _pictures(output.data) | {"text/plain": output.data.get("text/plain", "")}
    if "text/html" in output.data:
        data["text/html"] = clean_html(output.data["text/html"])
    return new_output("display_data", data=data)


def _pictures(bundle: dict[str, Any]) -> dict[str, str]:
    return {
        kind: re.sub(r"[^A-Za-z0-9+/=]", "", bundle[kind])
        for kind in PICTURE_TYPES
        if kind in bundle
    }


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    """Jupyter loads extensions in the order of their names, so Formgrader is there by now."""
    settings = server.web_app.settings
    template = Path(__file__).with_name("marking_page.html.j2")
    settings["nbgrader_exporter"] = MarkingPage(
        config=settings["nbgrader_exporter"].config, template_file=str(template)
    )
