"""The marks of a class as plain data. Feedback, reports and exports are views of it."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from regmetrics.submissions.notes import Note


class Status(StrEnum):
    RIGHT = "right"
    PARTIAL = "partial"
    WRONG = "wrong"
    UNANSWERED = "unanswered"
    WAITING = "waiting"


@dataclass(frozen=True)
class Answer:
    """The source of a cell as the student wrote it: untrusted text."""

    text: str
    is_code: bool


@dataclass(frozen=True)
class EarlierMark:
    """What the teacher gave by hand to an answer that the student has since changed."""

    score: float | None
    comment: str
    extra_credit: float | None = None
    answer: str = ""


@dataclass(frozen=True)
class ExerciseResult:
    """One graded cell. Its texts are in the class's language and quote no hidden test."""

    id: str
    title: str
    status: Status
    score: float
    max_score: float
    is_automatic: bool
    answers: list[Answer] = field(default_factory=list)
    message: str = ""
    mistake: str = ""
    mistake_name: str = ""
    reread: str = ""
    comment: str = ""
    earlier_mark: EarlierMark | None = None


@dataclass(frozen=True)
class NotebookResult:
    name: str
    title: str
    exercises: list[ExerciseResult]
    notes: list[Note] = field(default_factory=list)
    late_penalty: float = 0
    typed_name: str = ""

    @property
    def score(self) -> float:
        return max(0, sum(exercise.score for exercise in self.exercises) - self.late_penalty)

    @property
    def max_score(self) -> float:
        return sum(exercise.max_score for exercise in self.exercises)

    @property
    def waiting(self) -> int:
        return sum(exercise.status is Status.WAITING for exercise in self.exercises)


@dataclass(frozen=True)
class Submission:
    """One student's work on one assignment: every notebook of it, handed in or not."""

    student: str
    name: str
    notebooks: list[NotebookResult]
    notes: list[Note] = field(default_factory=list)
    handed_in_at: datetime | None = None
    seconds_late: float = 0

    @property
    def score(self) -> float:
        return sum(notebook.score for notebook in self.notebooks)

    @property
    def max_score(self) -> float:
        return sum(notebook.max_score for notebook in self.notebooks)

    @property
    def waiting(self) -> int:
        return sum(notebook.waiting for notebook in self.notebooks)


@dataclass(frozen=True)
class AssignmentResults:
    """Times are UTC. `absent` maps the id of each enrolled student with no work to their name."""

    name: str
    submissions: list[Submission]
    due: datetime | None = None
    absent: dict[str, str] = field(default_factory=dict)
    model_name: str = ""
