"""The lessons and masters in a language, with their links as they are in a student's folder."""

import json
import re
import textwrap
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from regmetrics.course.template import ASSIGNMENT, COURSE_ROOT, LANGUAGES
from regmetrics.course.translation.compiled import translator
from regmetrics.course.translation.prose import Translate, translate_code, translate_markdown
from regmetrics.errors import UserError

if TYPE_CHECKING:
    from nbformat import NotebookNode

LESSONS = COURSE_ROOT / "notebooks"
MASTERS = COURSE_ROOT / "source" / ASSIGNMENT

# What nbgrader leaves in place of an answer.
TEXT_STUB = "YOUR ANSWER HERE"
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"

_LINKS = {f"../release/{ASSIGNMENT}/": f"../{ASSIGNMENT}/", "../../notebooks/": "../lessons/"}

Notebook = dict[str, Any]
"""A notebook as its file has it. nbformat is slow to import, and most callers can do without."""


def lessons(language: str) -> dict[str, "NotebookNode"]:
    return _nodes(notebook_files(LESSONS, language))


def masters(language: str) -> dict[str, "NotebookNode"]:
    return _nodes(notebook_files(MASTERS, language))


def read_notebook(path: Path) -> "NotebookNode":
    import nbformat

    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except Exception as error:
        raise _damaged(path, error) from error


def notebook_files(folder: Path, language: str) -> dict[str, bytes]:
    """The content of each notebook in LESSONS or MASTERS, by file name."""
    return {
        path.name: to_bytes(translated(path, language, translator(language)))
        for path in sorted(folder.glob("*.ipynb"))
    }


def translated(path: Path, language: str, translate: Translate) -> Notebook:
    """A notebook without its outputs, which are in English."""
    try:
        notebook: Notebook = json.loads(path.read_bytes())
    except ValueError as error:
        raise _damaged(path, error) from error
    for cell in notebook["cells"]:
        cell["source"] = _source(cell, language, translate).splitlines(keepends=True)
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def to_bytes(notebook: Notebook) -> bytes:
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def stubs(translate: Translate) -> tuple[str, str]:
    """The text stub and the code stub."""
    return translate_markdown(TEXT_STUB, translate), translate_code(CODE_STUB, translate)


def spellings(text: str) -> set[str]:
    """A master's Markdown cell, or a stub, in every language, itself included."""
    return {text}.union(*(versions for versions in _versions() if text in versions))


@cache
def _versions() -> list[set[str]]:
    translators = [translator(language) for language in LANGUAGES]
    versions = [set(stub) for stub in zip(*map(stubs, translators), strict=True)]
    for path in MASTERS.glob("*.ipynb"):
        for cell in translated(path, "en", translator("en"))["cells"]:
            if cell["cell_type"] == "markdown":
                source = "".join(cell["source"])
                for text in {source, _as_released(source)}:
                    versions.append({translate_markdown(text, each) for each in translators})
    return versions


def _as_released(markdown: str) -> str:
    """A Markdown cell as students get it, without the cost of importing nbgrader."""
    markdown = re.sub(r".*BEGIN SOLUTION(?s:.*?)END SOLUTION.*", TEXT_STUB, markdown)
    return re.sub(r"\n?.*BEGIN MARK SCHEME(?s:.*?)END MARK SCHEME.*", "", markdown)


def _source(cell: Notebook, language: str, translate: Translate) -> str:
    source = "".join(cell["source"])
    if cell["cell_type"] != "code":
        for in_repository, for_students in _LINKS.items():
            source = source.replace(in_repository, for_students)
        return translate_markdown(source, translate)
    if cell["metadata"].get("nbgrader", {}).get("solution") and "BEGIN SOLUTION" not in source:
        return source  # With no marked region, the whole cell is the solution.
    source = source.replace('kit.use_language("en")', f'kit.use_language("{language}")')
    return translate_code(source, translate)


def _damaged(path: Path, error: Exception) -> UserError:
    cause = textwrap.shorten(str(error).partition("\n")[0], 100) or type(error).__name__
    return UserError(f"{path.name} is not a valid notebook: {cause}.")


def _nodes(files: dict[str, bytes]) -> dict[str, "NotebookNode"]:
    from nbformat import v4

    return {Path(name).stem: v4.reads(content.decode()) for name, content in files.items()}
