"""Exercises whose answers are numbers, or short lists of numbers."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

import numpy as np

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import as_text, labelled_lists, missing_answers, rules
from regmetrics.kit.diagnosis.evidence import AnswerKind, Cause, Evidence
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake, unnamed
from regmetrics.kit.diagnosis.trials import Trial, TypedCase, rounds_to
from regmetrics.kit.diagnosis.typed_values import as_floats
from regmetrics.kit.exercises.base import Answers, Exercise, arguments_in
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
    # For part marks: the same value from the data and then, by name, from earlier variables.
    follows: Formula | None = None

    def from_earlier(self, data: tuple[Any, ...], values: Answers) -> Any:
        """What `follows` makes of these values. None if one that it needs is not among them."""
        if self.follows is None:
            return None
        needs = list(inspect.signature(self.follows).parameters)[len(data) :]
        if not all(name in values for name in needs):
            return None
        # A student's values may be any, such as a zero to divide by.
        with suppress(ArithmeticError, ValueError):
            return self.follows(*data, *(values[name] for name in needs))
        return None

    def is_slip(self, given: Any, case: TypedCase) -> bool:
        """Whether a wrong value comes from this data: a listed mistake, or a list mostly right."""
        if np.mean(np.isclose(given, case.right, rtol=0, atol=0.5 * 10.0**-self.decimals)) > 0.5:
            return True
        formulas = (formula for mistake in self.mistakes for formula in mistake.formulas)
        return any(case.agrees(given, case.outcome_of(formula)) for formula in formulas)


@dataclass(frozen=True, kw_only=True, eq=False)
class Numbers(Exercise):
    """It is right when all of `asks` are. Only practice shows the right value."""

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
    # Each of `asks` earns an equal part of the points.
    part_marks: bool = False

    def diagnose(self) -> Verdict:
        return self.against({})

    def against(self, expected: dict[str, Any]) -> Verdict:
        """Judge each variable against `expected`, or else against its declared value."""
        found = [workspace.read(ask.name) for ask in self.asks]
        is_blank = all(each.is_blank for each in found)
        if is_blank and (verdict := missing_answers.missing(self.asks[0].name, found[0])):
            return verdict
        data = arguments_in(self.data())
        verdicts = [
            self._fault(ask, lookup, expected.get(ask.name), data)
            for ask, lookup in zip(self.asks, found, strict=True)
        ]
        if faults := [verdict for verdict in verdicts if verdict]:
            # A decimal comma is a slip of typing, so it need not wait for the steps before it.
            fault = next((f for f in faults if f.mistake == "any.decimal-comma"), faults[0])
            steps = zip(self.asks, verdicts, strict=True)
            done = [_("`{name}` is right.").format(name=ask.name) for ask, bad in steps if not bad]
            fault = replace(fault, message=" ".join([*done, fault.message]))
            if self.part_marks:
                # A warning of NumPy's, as for the root of a negative, would cost nbgrader's marks.
                with np.errstate(all="ignore"):
                    return self._with_share(fault, found, verdicts, data)
            return fault
        praise = " ".join(map(_, filter(None, [*(ask.praise for ask in self.asks), self.praise])))
        return Verdict(Outcome.RIGHT, praise or _("Your answer agrees with the data."))

    def wrong_answers(self) -> Iterator[tuple[Mistake, Answers]]:
        data = arguments_in(self.data())
        right = {ask.name: ask.right(*data) for ask in self.asks}
        for ask in self.asks:
            if ask.follows and not _comes_to(right[ask.name], ask.from_earlier(data, right), ask):
                message = f"{self.place}: `follows` does not give the right {ask.name}"
                raise Failed(Verdict(Outcome.NOT_YET, message))
            for mistake in ask.mistakes:
                yield mistake, right | {ask.name: mistake.formula and mistake.formula(*data)}

    def _with_share(
        self,
        fault: Verdict,
        found: list[Lookup],
        faults: list[Verdict | None],
        data: tuple[Any, ...],
    ) -> Verdict:
        """A step earns its part if it is right, or is right on the student's own earlier slip.

        Made-up figures, or a classmate's, agree with each other too. So that second way counts
        only if the steps that come from the student's data are no fewer than those that do not.
        """
        values: Answers = {}
        rights: Answers = {}
        followed, own, foreign = [], 0, 0
        for ask, lookup, its_fault in zip(self.asks, found, faults, strict=True):
            case = TypedCase(data, ask.right, decimals=ask.decimals, right=ask.right(*data))
            if (given := _usable(ask.name, lookup, case)) is None:
                continue
            carried = ask.from_earlier(data, values)
            # Rounding alone is no slip: with right values before it, a step must be right.
            is_after_slip = ask.from_earlier(data, rights) is None
            if its_fault and is_after_slip and _comes_to(given, carried, ask):
                followed.append(ask.name)
            elif not its_fault or ask.is_slip(given, case):
                own += 1
            else:
                foreign += 1
            values[ask.name] = given
            if not its_fault:
                rights[ask.name] = given
        followed = followed if own >= foreign else []
        earns = _("`{name}` follows from your earlier values, so it earns its part.")
        message = " ".join([fault.message, *(earns.format(name=name) for name in followed)])
        share = (faults.count(None) + len(followed)) / len(self.asks)
        return replace(fault, message=message, share=share)

    def _fault(self, ask: Ask, found: Lookup, right: Any, data: tuple[Any, ...]) -> Verdict | None:
        if verdict := missing_answers.missing(ask.name, found):
            return replace(verdict, outcome=Outcome.NOT_YET)
        right = ask.right(*data) if right is None else right
        case = TypedCase(data, ask.right, decimals=ask.decimals, right=right)
        try:
            value = labelled_lists.in_order(ask.name, found.value, case, ask.mistakes)
            found = replace(found, value=value)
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
        earlier = takewhile(lambda each: each is not ask, self.asks)
        evidence = Evidence(
            AnswerKind.NUMBERS,
            ask.name,
            found,
            [trial],
            ask.mistakes,
            ask.steps,
            may_show_right_values=self.practice,
            others={each.name: as_floats(workspace.read(each.name).value) for each in earlier},
        )
        advice = _("Go through the steps again one at a time.")
        otherwise = Cause(unnamed(f"{advice} {_(self.advice)}"))
        verdict = rules.diagnose(evidence, what_happened.format(**fields), otherwise)
        return replace(verdict, detail=detail)


def _usable(name: str, found: Lookup, case: TypedCase) -> Any:
    """The variable's numbers, or None if they lack the form that is asked for."""
    with suppress(Failed):
        given = as_floats(labelled_lists.in_order(name, found.value, case))
        if not found.is_stale and np.shape(given) == np.shape(case.right):
            return given
    return None


def _comes_to(given: Any, value: Any, ask: Ask) -> bool:
    return value is not None and rounds_to(given, value, ask.decimals)
