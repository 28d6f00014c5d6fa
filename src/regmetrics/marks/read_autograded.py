"""Reading a notebook back from autograded/, to show it as it ran."""

import json
from dataclasses import dataclass
from typing import Any

from regmetrics.classroom.folder import ClassFolder
from regmetrics.execution.jobs import Output
from regmetrics.marks.answers import kept_answer
from regmetrics.marks.results import Answer
from regmetrics.safe_html import printable, safe_outputs
from regmetrics.submissions.notebook_reader import Cell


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
