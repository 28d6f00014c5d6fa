"""The marks of a class as plain data. Feedback, reports and exports are views of it.

A `Record` is what running a submission found. A `Submission` adds the gradebook's marks to it.
"""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from regmetrics.course.objectives import TestedObjective
from regmetrics.submissions.notes import Flagged, Note


class Status(StrEnum):
    RIGHT = "right"
    PARTIAL = "partial"
    WRONG = "wrong"
    UNANSWERED = "unanswered"
    WAITING = "waiting"

    @classmethod
    def of(cls, score: float | None, points: float) -> "Status":
        if score is None:
            return cls.WAITING
        return cls.RIGHT if score >= points else cls.PARTIAL if score > 0 else cls.WRONG


class MarkNote(StrEnum):
    """A note for the teacher alone, about how a student's marks were kept."""

    REMOVED = "removed"
    RESTORED = "restored"
    UNCONFIRMED = "unconfirmed"


@dataclass(frozen=True)
class Answer:
    """A cell as the student wrote it: untrusted. `pictures` has a data URL for each address."""

    text: str
    is_code: bool
    pictures: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Diagnosis:
    """What is kept of a test's verdict: its fields of these names. They quote no hidden test.

    `question` and `option` are the Markdown of a choice, and of what the student chose. Without a
    verdict, `own_line` is where the student's code raised, and `hidden_message` is what the teacher
    wrote for that failure in a hidden test, which students see only if the class allows it.
    """

    message: str = ""
    mistake: str = ""
    mistake_name: str = ""
    reread: str = ""
    question: str = ""
    option: str = ""
    picture: dict[str, Any] | None = field(default=None, hash=False)
    working: str = ""
    own_line: str = ""
    hidden_message: str = ""
    measured: float | None = None
    estimated: float | None = None


@dataclass
class ExerciseRecord:
    """`auto_score` is None where only the teacher can give the mark. It is out of `points`."""

    auto_score: float | None
    is_attempted: bool
    answers: list[Answer] = field(default_factory=list)
    diagnosis: Diagnosis = Diagnosis()
    points: float | None = None

    @property
    def text(self) -> str:
        return "\n".join(answer.text.strip() for answer in self.answers)


@dataclass
class NotebookRecord:
    exercises: dict[str, ExerciseRecord] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    unanswered_cells: list[str] = field(default_factory=list)
    typed_name: str = ""
    was_run: bool = True


@dataclass
class Record:
    """`digest` stands for everything that decided these marks; it is empty until they are saved."""

    digest: str
    notebooks: dict[str, NotebookRecord]
    notes: list[Note]
    files_digest: str


@dataclass(frozen=True)
class CriterionMark:
    """A row of the rubric as it was marked. `level` is the rubric's text for those points."""

    name: str
    points: float | None
    maximum: float
    level: str = ""


@dataclass(frozen=True)
class HandMark:
    """What the teacher gave to one answer, whose text is `answer`."""

    score: float | None = None
    comment: str = ""
    extra_credit: float | None = None
    answer: str = ""
    criteria: tuple[CriterionMark, ...] = ()

    @property
    def is_empty(self) -> bool:
        return self.score is None and not self.comment and not self.extra_credit


@dataclass(frozen=True)
class ExerciseResult:
    """One graded cell. Its texts are in the class's language.

    `overruled_score` is the automatic mark where the teacher gave another, and `uncapped_score`
    the teacher's mark where the exercise is now worth less. `earlier_mark` was given to another
    answer, and is there until the teacher has dealt with this one. `answer_cells` are the
    ids of the cells that it grades, which several tests may share.
    """

    id: str
    title: str
    status: Status
    score: float
    max_score: float
    is_automatic: bool
    answers: list[Answer] = field(default_factory=list)
    diagnosis: Diagnosis = Diagnosis()
    comment: str = ""
    criteria: tuple[CriterionMark, ...] = ()
    extra_credit: float = 0
    overruled_score: float | None = None
    uncapped_score: float | None = None
    earlier_mark: HandMark | None = None
    answer_cells: tuple[str, ...] = ()


@dataclass(frozen=True)
class NotebookResult:
    name: str
    title: str
    exercises: list[ExerciseResult]
    notes: list[Note] = field(default_factory=list)
    late_penalty: float = 0
    typed_name: str = ""
    was_run: bool = True

    @property
    def why_not_graded(self) -> list[Note]:
        return [
            each for each in self.notes if not self.was_run or each.is_among((Flagged.FAILURE,))
        ]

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
    """One student's work on one assignment: every notebook of it, handed in or not.

    `seconds_late` is None where nobody knows, and `due` is this student's own. `id` is the
    gradebook's, which a page's address can have without telling whose work it is.
    """

    student: str
    name: str
    notebooks: list[NotebookResult]
    notes: list[Note] = field(default_factory=list)
    handed_in_at: datetime | None = None
    seconds_late: float | None = None
    mark_notes: list[MarkNote] = field(default_factory=list)
    due: datetime | None = None
    id: str = ""

    @property
    def score(self) -> float:
        return sum(notebook.score for notebook in self.notebooks)

    @property
    def max_score(self) -> float:
        return sum(notebook.max_score for notebook in self.notebooks)

    @property
    def waiting(self) -> int:
        return sum(notebook.waiting for notebook in self.notebooks)

    @property
    def has_written_mark(self) -> bool:
        """Whether the teacher has marked any answer that has no automatic mark."""
        return any(
            not one.is_automatic and one.status not in (Status.WAITING, Status.UNANSWERED)
            for notebook in self.notebooks
            for one in notebook.exercises
        )

    @property
    def late_penalty(self) -> float:
        return sum(notebook.late_penalty for notebook in self.notebooks)

    def on_scale(self, scale: float) -> float:
        return scale * self.score / self.max_score if self.max_score else 0


@dataclass(frozen=True)
class WrittenTask:
    """`text` is all that the student was given to read, the rubric included."""

    text: str
    model_answer: str


@dataclass(frozen=True)
class AssignmentResults:
    """Times are UTC. `absent` maps the id of each enrolled student with no work to their name.

    `written_tasks` are the questions answered in prose, by "notebook/cell". An exam beside other
    assignments `may_be_resit`, which the absent may have had no need to sit. `derived` keeps what
    one view has worked out from these results, for the next view.
    """

    name: str
    submissions: list[Submission]
    due: datetime | None = None
    absent: dict[str, str] = field(default_factory=dict)
    model_name: str = ""
    scale: float | None = None
    written_tasks: dict[str, WrittenTask] = field(default_factory=dict)
    may_be_resit: bool = False
    objectives: list[TestedObjective] = field(default_factory=list)
    is_exam: bool = False
    derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
