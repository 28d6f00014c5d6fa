"""Exercises with many right answers: the student makes up a list that meets some conditions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from regmetrics.kit.diagnosis import missing_answers, typed_values
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake, common_mistake
from regmetrics.kit.exercises.base import Answers, Exercise, arguments_in
from regmetrics.kit.language import _
from regmetrics.kit.verdict import Failed, Outcome, Verdict

# Far above any sensible example, and low enough that rounding cannot meet a condition by chance.
LARGEST = 1e9


@dataclass(frozen=True, kw_only=True, eq=False)
class Example(Exercise):
    """The list in `name` is right unless one of `mistakes` fits it. The first to fit is named.

    A mistake's `when`, and `describe`, take the student's list and then the data. A mistake's
    formula takes the data and gives a list that makes it; `sample` gives a right one.
    """

    name: str
    data: Callable[[], tuple[Any, ...]]
    sample: Formula
    mistakes: Sequence[Mistake]
    # Says what the student's list achieves, right or wrong.
    describe: Callable[..., str] = lambda *values: ""
    praise: str = ""

    def diagnose(self) -> Verdict:
        found = missing_answers.read_answer(self.name)
        data = arguments_in(self.data())
        try:
            given = typed_values.as_numbers(self.name, found.value, like=self.sample(*data))
        except Failed as misshapen:
            return missing_answers.unfinished(self.name, found) or misshapen.verdict
        if not np.all(np.abs(given) < LARGEST):
            return common_mistake("any.out-of-range").verdict(name=self.name)
        achieved = self.describe(given, *data)
        for mistake in self.mistakes:
            if mistake.when and mistake.when(given, *data):
                return mistake.verdict(achieved)
        return Verdict(Outcome.RIGHT, f"{achieved} {_(self.praise)}".strip())

    def wrong_answers(self) -> Iterator[tuple[Mistake, Answers]]:
        data = arguments_in(self.data())
        for mistake in self.mistakes:
            yield mistake, {self.name: mistake.formula and mistake.formula(*data)}
