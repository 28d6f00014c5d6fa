"""A student's cells as the teacher sees them: their text and pictures, and what they showed."""

import json
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from mimetypes import guess_type
from pathlib import Path
from typing import Any
from urllib.parse import quote

from regmetrics.classroom.folder import ClassFolder
from regmetrics.execution.jobs import Output
from regmetrics.marks.results import Answer
from regmetrics.safe_html import PICTURE_TYPES, picture_url, printable, safe_outputs
from regmetrics.submissions.notebook_reader import Cell

_MOST_PICTURE_BYTES = 8 * 2**20


def kept_answer(cell: Cell, files: Mapping[str, Path | bytes]) -> Answer:
    """A picture may be pasted into the cell, or be among the `files` handed in beside it."""
    if cell.is_code:
        return Answer(cell.source, True)
    bundles = {f"attachment:{name}": bundle for name, bundle in cell.attachments.items()}
    for name, content in files.items():
        is_named = isinstance(content, bytes) and _is_named(printable(name), cell.source)
        if is_named and (kind := guess_type(name)[0]) in PICTURE_TYPES:
            bundles[name] = {kind: b64encode(bytes(content)).decode()}
    pictures, room = {}, _MOST_PICTURE_BYTES
    for address, bundle in bundles.items():
        url = picture_url(bundle) if _is_named(printable(address), cell.source) else ""
        if 0 < len(url) <= room:
            pictures[printable(address)], room = url, room - len(url)
    return Answer(cell.source, False, pictures)


def _is_named(address: str, markdown: str) -> bool:
    return address in markdown or quote(address, safe=":/()") in markdown


@dataclass(frozen=True)
class GradedCell:
    source: Answer
    grade_id: str
    is_answer: bool
    tags: list[str]
    outputs: list[Output]


def read_autograded(
    folder: ClassFolder, assignment: str, student: str, notebook: str
) -> list[GradedCell]:
    """No cells if it is missing or damaged. Stock nbgrader may have written it, uncleaned."""
    path = folder.path("autograded", student, assignment) / f"{notebook}.ipynb"
    try:
        return [_graded_cell(cell) for cell in json.loads(path.read_bytes())["cells"]]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return []


def _graded_cell(cell: dict[str, Any]) -> GradedCell:
    text, labels = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
    source = Cell(printable(text), cell["cell_type"], attachments=cell.get("attachments", {}))
    return GradedCell(
        kept_answer(source, {}),
        labels.get("grade_id", ""),
        bool(labels.get("solution")),
        cell["metadata"].get("tags", []),
        safe_outputs(cell.get("outputs", [])),
    )
