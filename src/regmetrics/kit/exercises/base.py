"""What every exercise has. Its title and points are in the master, and its texts are
translated when they are shown."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.own_tasks import find_task, own_task
from regmetrics.kit.verdict import Failed, Outcome, Section, Verdict

Answers = dict[str, Any]
"""What a student's variables and functions hold, by name."""


def place_of_declaration() -> str:
    """The file and line of the subject that is being imported."""
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"


def arguments_in(data: Any) -> Any:
    """What `data` gave, as arguments. A lone table would unpack into the names of its columns."""
    return (data,) if isinstance(data, pd.DataFrame) else data


@dataclass(frozen=True, kw_only=True, eq=False)
class Exercise(ABC):
    id: str
    hints: Sequence[str] = ()
    reread: Section | None = None
    place: str = field(default_factory=place_of_declaration)

    def __post_init__(self) -> None:
        if isinstance(self.hints, str):
            raise TypeError("hints must be a list of texts, even if there is only one")

    def check(self) -> Verdict:
        """The verdict that the student sees in the notebook."""
        return self.conclude(self.diagnose)

    @abstractmethod
    def diagnose(self) -> Verdict:
        """Judge the student's answer. May raise Failed to stop early."""

    def wrong_answers(self) -> Iterator[tuple[Mistake, Answers]]:
        """Answers that make each declared mistake, to prove that it is recognised."""
        return iter(())

    def conclude(self, diagnose: Callable[[], Verdict]) -> Verdict:
        """Run a diagnosis, and see that a failure says what to reread and what was asked."""
        try:
            verdict = diagnose()
        except Failed as failure:
            verdict = failure.verdict
        if verdict.outcome is Outcome.RIGHT:
            return verdict
        if find_task(self.id) and not verdict.question:
            with suppress(Failed):
                verdict = replace(verdict, question=own_task(self.id).question)
        return replace(verdict, reread=verdict.reread or str(self.reread or ""))
