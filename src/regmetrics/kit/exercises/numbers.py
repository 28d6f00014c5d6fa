"""Exercises whose answers are numbers, or short lists of numbers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import as_text, labelled_lists, missing_answers, rules
from regmetrics.kit.diagnosis.evidence import AnswerKind, Cause, Evidence
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake, unnamed
from regmetrics.kit.diagnosis.trials import Trial, TypedCase
from regmetrics.kit.diagnosis.typed_values import as_floats
from regmetrics.kit.exercises.base import Answers, Exercise
from regmetrics.kit.language import _
from regmetrics.kit.probe.records import CallRecord, Lookup
from regmetrics.kit.tracing.steps import Steps
from regmetrics.kit.verdict import Failed, Outcome, Verdict


@dataclass(frozen=True)
class Ask:
    """One variable to fill in. It is right when it rounds to what `right` makes of the data.

    Where `right` gives a Series with labels, an answer with labels is judged by them.
    """

    name: str
    right: Formula
    decimals: int
    mistakes: Sequence[Mistake] = ()
    praise: str = ""
    # With these, an answer that is computed in its cell is traced to the step that goes wrong.
    steps: Steps = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True, eq=False)
class Numbers(Exercise):
    """All of `asks` must be right. Only practice shows the right value."""

    asks: Sequence[Ask]
    # Gives the arguments of the formulas.
    data: Callable[[], tuple[Any, ...]] = tuple
    # What a right answer teaches.
    praise: str = ""
    # What to try when no known mistake fits.
    advice: str = ""
    practice: bool = False
    # The names under which practice shows its data.
    parameters: Sequence[str] = ()

    def diagnose(self) -> Verdict:
        return self.against({})

    def against(self, expected: dict[str, Any]) -> Verdict:
        """Judge each variable against `expected`, or else against its declared value."""
        found = [workspace.read(ask.name) for ask in self.asks]
        is_blank = all(each.is_blank for each in found)
        if is_blank and (verdict := missing_answers.missing(self.asks[0].name, found[0])):
            return verdict
        data = self.data()
        verdicts = [
            self._fault(ask, lookup, expected.get(ask.name), data)
            for ask, lookup in zip(self.asks, found, strict=True)
        ]
        if faults := [verdict for verdict in verdicts if verdict]:
            # A decimal comma is a slip of typing, so it need not wait for the steps before it.
            fault = next((f for f in faults if f.mistake == "any.decimal-comma"), faults[0])
            steps = zip(self.asks, verdicts, strict=True)
            done = [_("`{name}` is right.").format(name=ask.name) for ask, bad in steps if not bad]
            return replace(fault, message=" ".join([*done, fault.message]))
        praise = " ".join(map(_, filter(None, [*(ask.praise for ask in self.asks), self.praise])))
        return Verdict(Outcome.RIGHT, praise or _("Your answer agrees with the data."))

    def wrong_answers(self) -> Iterator[tuple[Mistake, Answers]]:
        data = self.data()
        right = {ask.name: ask.right(*data) for ask in self.asks}
        for ask in self.asks:
            for mistake in ask.mistakes:
                yield mistake, right | {ask.name: mistake.formula and mistake.formula(*data)}

    def _fault(self, ask: Ask, found: Lookup, right: Any, data: tuple[Any, ...]) -> Verdict | None:
        if verdict := missing_answers.missing(ask.name, found):
            return replace(verdict, outcome=Outcome.NOT_YET)
        right = ask.right(*data) if right is None else right
        case = TypedCase(data, ask.right, decimals=ask.decimals, right=right)
        try:
            found = replace(found, value=labelled_lists.in_order(ask.name, found.value, case))
        except Failed as mislabelled:
            return missing_answers.unfinished(ask.name, found) or mislabelled.verdict
        trial = Trial(case, CallRecord(as_floats(found.value)))
        if trial.is_right:
            return None
        return missing_answers.unfinished(ask.name, found) or self._wrong(ask, found, trial)

    def _wrong(self, ask: Ask, found: Lookup, trial: Trial) -> Verdict:
        given = np.nan if trial.call.value is None else trial.call.value
        fields = {"name": ask.name, "given": as_text.number(given, 6 if np.ndim(given) else 10)}
        detail: tuple[str, ...] = ()
        if self.practice:
            what_happened = _("`{name}` is {given}, and the right value is {right}.")
            fields["right"] = as_text.number(np.round(trial.expected, ask.decimals), 10)
            named = zip(self.parameters, trial.arguments, strict=False)
            detail = tuple(f"{name} = {as_text.number(values)}" for name, values in named)
        else:
            what_happened = _("`{name}` is {given}, which is not the right value.")
        evidence = Evidence(
            AnswerKind.NUMBERS,
            ask.name,
            found,
            [trial],
            ask.mistakes,
            ask.steps,
            may_show_right_values=self.practice,
        )
        advice = _("Go through the steps again one at a time.")
        otherwise = Cause(unnamed(f"{advice} {_(self.advice)}"))
        verdict = rules.diagnose(evidence, what_happened.format(**fields), otherwise)
        return replace(verdict, detail=detail)
