"""What a check concludes. The notebook, the hidden tests and the feedback all show this."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from regmetrics.kit.language import _


@dataclass(frozen=True)
class Section:
    """A heading of a lesson, such as Section("01-mae", "By hand")."""

    lesson: str
    heading: str

    def __str__(self) -> str:
        return _("lesson {lesson}, “{heading}”").format(lesson=self.lesson, heading=_(self.heading))


class Outcome(StrEnum):
    NOT_ATTEMPTED = "not attempted"
    NOT_YET = "not yet"
    RIGHT = "right"


@dataclass(frozen=True)
class Verdict:
    """Its texts are translated plain text with `code spans`."""

    outcome: Outcome
    message: str
    mistake: str = ""
    mistake_name: str = ""
    # The part of the message that tells a student what to try. An author is not told it.
    advice: str = ""
    reread: str = ""
    # A well-formed wrong answer to a graded choice: running it again cannot change the mark.
    final: bool = False
    # Lines for the notebook alone, never for feedback: an input, or Python's own error text.
    detail: tuple[str, ...] = ()
    # Only the form of the answer was checked.
    provisional: bool = False
    # For the feedback, as Markdown: the student's own task, and the option that they chose.
    question: str = ""
    option: str = ""
    # For an exam's feedback: the fields of the question's picture, and its working.
    picture: dict[str, Any] | None = field(default=None, hash=False)
    working: str = ""
    # The part of the points, under 1, that an answer earns though it is not yet right.
    share: float = 0
    # A model's error on hidden rows, for the feedback, and the student's own estimate of it.
    measured: float | None = None
    estimated: float | None = None

    @property
    def word(self) -> str:
        """The outcome as a student reads it."""
        if self.provisional:
            return _("Answer recorded")
        if self.outcome is Outcome.RIGHT:
            return _("Right")
        if self.share:
            return _("Partly right")
        return _("Not yet") if self.outcome is Outcome.NOT_YET else _("Not attempted")


class Failed(AssertionError):
    """A test that gives no marks, and why."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.message)
        self.verdict = verdict

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would quote the hidden test."""
        return [f"{self.verdict.word}. {self.verdict.message}"]
