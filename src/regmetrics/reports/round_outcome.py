"""What one round of grading did, as plain data for the terminal and the teacher's page.

Its texts are English. `regmetrics.sentences.translated` gives each in the class's language.
"""

from dataclasses import dataclass, field
from pathlib import Path

from regmetrics.marks.results import AssignmentResults

NotesByText = dict[str, list[str]]
"""Each thing to tell the teacher, with the students or files that it is about."""


@dataclass
class Reading:
    """How the files given were read, or which import was undone."""

    summary: str
    notes: NotesByText = field(default_factory=dict)


@dataclass(frozen=True)
class ImportQuestion:
    """What an import would do that the teacher must agree to. `digest` stands for this one plan."""

    summary: str
    risks: NotesByText
    digest: str


@dataclass(frozen=True)
class UploadFile:
    path: Path
    title: str


@dataclass
class Uploads:
    """What goes back to the school's system. `advice` is to be read before uploading."""

    title: str
    files: list[UploadFile] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    notes: NotesByText = field(default_factory=dict)
    contents: str = ""
    """Which assignment the files are for, and which marks they hold."""
    is_automatic_only: bool = False


@dataclass
class Round:
    """`graded` counts the submissions that were new or changed. `uploads` are for `uploads_for`.

    Unless it `is_final`, the machine may have harmed a run, which the next round repeats.
    """

    reading: Reading | None
    uploads_for: str
    graded: int
    assignments: list[AssignmentResults]
    notes: NotesByText
    uploads: list[Uploads]
    report: Path
    grades: Path
    questions: Path
    feedback: Path
    is_final: bool = True
