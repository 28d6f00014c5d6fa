"""What every exercise has. Declared texts are marked with N_ and translated when shown."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

from regmetrics.kit.language import N_, _
from regmetrics.kit.verdict import Failed, Outcome, Verdict


@dataclass(frozen=True)
class Section:
    """A heading of a lesson, such as Section("01-mae", N_("By hand"))."""

    lesson: str
    heading: str

    def __str__(self) -> str:
        return _("lesson {lesson}, “{heading}”").format(lesson=self.lesson, heading=_(self.heading))


USING_A_NOTEBOOK = Section("00-start", N_("How a notebook works"))


@dataclass(frozen=True, kw_only=True)
class Exercise(ABC):
    id: str
    title: str
    reread: Section
    hints: tuple[str, ...]

    def check(self) -> Verdict:
        """The verdict that the student sees in the notebook."""
        return self.conclude(self.diagnose)

    @abstractmethod
    def diagnose(self) -> Verdict:
        """TestRunner the student's answer. May raise Failed to stop early."""

    def conclude(self, diagnose: Callable[[], Verdict]) -> Verdict:
        """Run a diagnosis, and see that a failure says what to reread."""
        try:
            verdict = diagnose()
        except Failed as failure:
            verdict = failure.verdict
        if verdict.outcome is Outcome.RIGHT or verdict.reread:
            return verdict
        return replace(verdict, reread=str(self.reread))
