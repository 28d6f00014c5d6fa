"""Exercises whose answer is a Series, a DataFrame or a dict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import labels, missing_answers, rules
from regmetrics.kit.diagnosis.evidence import AnswerKind, Cause, Evidence
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake
from regmetrics.kit.diagnosis.rules.tables import not_right
from regmetrics.kit.diagnosis.trials import Case, Trial
from regmetrics.kit.exercises.base import Answers, Exercise, arguments_in
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.plain import OversizedValue, decode, encode
from regmetrics.kit.probe.records import CallRecord, Lookup
from regmetrics.kit.verdict import Failed, Outcome, Verdict

MOST_CELLS = 10_000


@dataclass(frozen=True, kw_only=True, eq=False)
class Table(Exercise):
    """The variable named `id` must have the labels and the values that `reference` gives."""

    reference: Formula
    # Gives the arguments of the formulas.
    data: Callable[[], tuple[Any, ...]] = tuple
    mistakes: Sequence[Mistake] = ()
    # True if the task asks for an order of rows, or the column to sort them by.
    ordered: bool | str = False
    # To how many decimals the student may round.
    decimals: int | None = None
    praise: str = N_("Your table has the right labels and values.")

    def diagnose(self) -> Verdict:
        found = workspace.read(self.id, most_cells=MOST_CELLS)
        if verdict := missing_answers.missing(self.id, found):
            return verdict
        case = Case(
            arguments_in(self.data()), self.reference, rounding=self.decimals, ordered=self.ordered
        )
        if not labels.is_table(case.expected):
            self._refuse("must give a Series, a DataFrame or a dict of single values")
        right = labels.as_frame(case.expected)
        if isinstance(self.ordered, str) and self.ordered not in right:
            self._refuse(f"has no column {self.ordered} to be ordered by")
        if right.size > MOST_CELLS:
            self._refuse(f"has {right.size} cells, and a table may have {MOST_CELLS}")
        trial = Trial(case, CallRecord(found.value))
        if trial.is_right:
            return Verdict(Outcome.RIGHT, _(self.praise))
        if isinstance(found.value, OversizedValue) and isinstance(
            decode(encode(right)), OversizedValue
        ):
            self._refuse("holds more text than a check can read")
        return missing_answers.unfinished(self.id, found) or self._wrong(found, trial)

    def wrong_answers(self) -> Iterator[tuple[Mistake, Answers]]:
        for mistake in self.mistakes:
            yield (
                mistake,
                {self.id: mistake.formula and mistake.formula(*arguments_in(self.data()))},
            )

    def _wrong(self, found: Lookup, trial: Trial) -> Verdict:
        evidence = Evidence(AnswerKind.TABLE, self.id, found, [trial], self.mistakes, {})
        return rules.diagnose(evidence, not_right(self.id), otherwise=Cause("any.other-values"))

    def _refuse(self, fault: str) -> NoReturn:
        """A fault of the author's, which `build` meets with the model answer."""
        raise Failed(Verdict(Outcome.NOT_YET, f"{self.place}: the reference of {self.id} {fault}"))
