"""What is kept of each submission beside the gradebook: answers, verdicts and notes."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from regmetrics.course.class_folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.grading.results import Answer, EarlierMark
from regmetrics.submissions.notes import Note

FORMAT = 1


@dataclass
class ExerciseRecord:
    """`auto_score` is None where only the teacher can give the mark."""

    auto_score: float | None
    is_attempted: bool
    answers: list[Answer] = field(default_factory=list)
    message: str = ""
    mistake: str = ""
    mistake_name: str = ""
    reread: str = ""
    earlier_mark: EarlierMark | None = None

    @property
    def text(self) -> str:
        return "\n".join(answer.text.strip() for answer in self.answers)


@dataclass
class NotebookRecord:
    exercises: dict[str, ExerciseRecord]
    notes: list[Note]
    unanswered_cells: list[str]
    typed_name: str = ""
    was_run: bool = True


@dataclass
class Record:
    """`digest` stands for everything that decided these marks; it is empty until they are saved."""

    digest: str
    notebooks: dict[str, NotebookRecord]
    notes: list[Note]
    files_digest: str


def read_record(folder: ClassFolder, assignment: str, student: str) -> Record | None:
    path = _path(folder, assignment, student)
    try:
        data = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    if data["format"] > FORMAT:
        raise UserError(f"{folder.root} was graded by a newer regmetrics; upgrade to open it.")
    notebooks = {name: _notebook(notebook) for name, notebook in data["notebooks"].items()}
    notes = [Note(**note) for note in data["notes"]]
    return Record(data["digest"], notebooks, notes, data["files_digest"])


def write_record(folder: ClassFolder, assignment: str, student: str, record: Record) -> None:
    content = json.dumps({"format": FORMAT, **asdict(record)}).encode()
    write_if_changed(_path(folder, assignment, student), content)


def _path(folder: ClassFolder, assignment: str, student: str) -> Path:
    return folder.state / "records" / assignment / f"{student}.json"


def _notebook(data: dict[str, Any]) -> NotebookRecord:
    data["exercises"] = {name: _exercise(each) for name, each in data["exercises"].items()}
    data["notes"] = [Note(**note) for note in data["notes"]]
    return NotebookRecord(**data)


def _exercise(data: dict[str, Any]) -> ExerciseRecord:
    data["answers"] = [Answer(**answer) for answer in data["answers"]]
    data["earlier_mark"] = data["earlier_mark"] and EarlierMark(**data["earlier_mark"])
    return ExerciseRecord(**data)
