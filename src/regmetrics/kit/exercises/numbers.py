"""Exercises whose answers are numbers, or short lists of numbers."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import as_text, explaining, missing_answers, typed_slips, typed_values
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake, either, fitting
from regmetrics.kit.diagnosis.python_errors import DECIMAL_COMMA
from regmetrics.kit.exercises.base import Answers, Exercise
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.records import Lookup, Trace
from regmetrics.kit.tracing.steps import Steps, same
from regmetrics.kit.verdict import Failed, Outcome, Verdict

ROUNDING = Mistake(
    "any.typed-rounding",
    N_("Rounded too much or too soon"),
    N_(
        "It is close, so look at the rounding. Keep every decimal until the last step, then round "
        "to the nearest value with the decimals that the task asks for. `int` cuts them all off."
    ),
)
_FROM_OTHER_DATA = Mistake(
    "any.list-length",
    N_("A list of the wrong length"),
    N_(
        "`{name}` should have {count} values, and it has {given}. It is computed from data that "
        "has another length: check that you use the task's own data, and not an example's."
    ),
)
_ALL_ALIKE = Mistake(
    "any.all-alike",
    N_("The same value every time"),
    N_(
        "All its values are the same, and they should differ. In a loop, use the loop's variable, "
        "so that each round works on its own data."
    ),
)
_OTHER_ORDER = Mistake(
    "any.other-order",
    N_("The right values in another order"),
    N_("The values are right, but their order is not that of the task."),
)


@dataclass(frozen=True)
class Ask:
    """One variable to fill in. It is right when it rounds to what `right` makes of the data."""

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
        if all(map(missing_answers.is_blank, found)):
            return missing_answers.unanswered(self.asks[0].name, found[0])
        data = self.data()
        verdicts = [
            self._fault(ask, lookup, expected.get(ask.name), data)
            for ask, lookup in zip(self.asks, found, strict=True)
        ]
        if faults := [verdict for verdict in verdicts if verdict]:
            # A decimal comma is a slip of typing, so it need not wait for the steps before it.
            fault = next((f for f in faults if f.mistake == DECIMAL_COMMA.id), faults[0])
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
        if missing_answers.is_blank(found):
            return replace(missing_answers.unanswered(ask.name, found), outcome=Outcome.NOT_YET)
        if stale := missing_answers.stale(ask.name, found):
            return stale
        if right is None:
            right = ask.right(*data)
        try:
            given = typed_values.typed(ask.name, found.value, like=right)
        except Failed as misshapen:
            return missing_answers.unfinished(ask.name, found) or _misshapen(
                ask, found, right, misshapen.verdict
            )
        if rounds_to(given, right, ask.decimals):
            return None
        unfinished = missing_answers.unfinished(ask.name, found)
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            return unfinished or self._wrong(ask, given, right, data)

    def _wrong(self, ask: Ask, given: Any, right: Any, data: tuple[Any, ...]) -> Verdict:
        fields = {"name": ask.name, "given": as_text.number(given, 6 if np.ndim(given) else 10)}
        detail: tuple[str, ...] = ()
        if self.practice:
            what_happened = _("`{name}` is {given}, and the right value is {right}.")
            fields["right"] = as_text.number(np.round(right, ask.decimals), 10)
            named = zip(self.parameters, data, strict=False)
            detail = tuple(f"{name} = {as_text.number(values)}" for name, values in named)
        else:
            what_happened = _("`{name}` is {given}, which is not the right value.")
        what_happened = what_happened.format(**fields)

        verdict = self._cause(ask, given, right, data, what_happened)
        if verdict is None:
            advice = self._next_step(given, right, ask.decimals)
            verdict = Verdict(Outcome.NOT_YET, f"{what_happened} {advice}")
        return replace(verdict, detail=detail)

    def _cause(
        self, ask: Ask, given: Any, right: Any, data: tuple[Any, ...], what_happened: str
    ) -> Verdict | None:
        """What the cell's own code shows comes before what the number alone suggests."""

        def is_right(value: Any) -> bool:
            try:
                return rounds_to(
                    typed_values.typed(ask.name, value, like=right), right, ask.decimals
                )
            except Failed:
                return False

        def fits(value: Any) -> bool:
            return rounds_to(given, value, ask.decimals)

        trace = _trace(ask.name, given)
        found = {each.id: each for each in fitting(ask.mistakes, lambda f: fits(f(*data)))}
        # Many slips give 0, so that value singles none out.
        if (slip := typed_slips.notation(trace, is_right)) and not (found and np.any(given)):
            return slip.verdict(what_happened)
        rounding = _rounding(given, right, ask.decimals)
        values = (each.values[0] for each in trace.expressions)
        if rounding and any(value and is_right(value.last) for value in values):
            return rounding.verdict(what_happened)
        if not found and (other := typed_slips.other_data(trace, data, ask.right, fits)):
            return other[1].verdict(f"{what_happened} {other[0]}")
        # Code that calls functions has not been rounded by hand.
        is_computed = not typed_slips.is_typed_in(trace)
        causes = [
            *found.values(),
            *([rounding] if rounding and not (found and is_computed) else []),
        ]
        if len(causes) > 1:
            return either(causes[0].verdict(), causes[1].verdict(), what_happened)
        if causes:
            return causes[0].verdict(what_happened)
        if is_computed and np.ndim(given) and np.ptp(given) == 0 < np.ptp(right):
            return _ALL_ALIKE.verdict(what_happened)
        # Numbers that are typed in match no step, so they leave nothing to point from.
        explanation = explaining.explain(trace, ask.steps, [data])
        if explanation and explanation.finding.right:
            return explanation.verdict(what_happened, values=self.practice)
        if np.ndim(given) and rounds_to(np.sort(given), np.sort(right), ask.decimals):
            return _OTHER_ORDER.verdict(what_happened)
        return None

    def _next_step(self, given: Any, right: Any, decimals: int) -> str:
        """What to try when no known mistake fits."""
        if np.ndim(given):
            pairs = enumerate(zip(given, right, strict=True), start=1)
            slips = [place for place, pair in pairs if not rounds_to(pair[0], pair[1], decimals)]
            if len(slips) == 1:
                return _("Every value is right except number {place}.").format(place=slips[0])
        advice = _("Go through the steps again one at a time, or open a hint.")
        return f"{advice} {_(self.advice)}".strip()


def _trace(name: str, given: Any) -> Trace:
    """A replay of the cell counts only if it comes to the answer that the notebook holds."""
    trace = workspace.trace(name)
    result = trace.expressions[-1].values[0] if trace.expressions else None
    return trace if result and same(result.last, given) else Trace()


def _misshapen(ask: Ask, found: Lookup, right: Any, verdict: Verdict) -> Verdict:
    """Commas are to blame for a wrong length only where the values are typed in."""
    if verdict.mistake != typed_values.WRONG_LENGTH.id:
        return verdict
    if isinstance(found.value, list | tuple) and typed_slips.is_typed_in(workspace.trace(ask.name)):
        return verdict
    return _FROM_OTHER_DATA.verdict(
        name=ask.name, count=str(len(right)), given=str(len(found.value))
    )


def rounds_to(given: Any, value: Any, decimals: int) -> bool:
    """A tie may be rounded either way, and more decimals than asked for are welcome."""
    if np.shape(given) != np.shape(value):
        return False
    with np.errstate(all="ignore"):
        return bool(np.all(np.abs(given - np.asarray(value)) <= 0.500001 * 10.0**-decimals))


def _rounding(given: Any, right: Any, decimals: int) -> Mistake | None:
    if decimals == 0:
        return None
    shortened = [np.trunc(right), *(np.round(right, fewer) for fewer in range(decimals))]
    too_few = np.any(given) and any(np.array_equal(given, short) for short in shortened)
    is_close = np.all(np.abs(given - np.asarray(right)) < 1.5 * 10.0**-decimals)
    return ROUNDING if too_few or is_close else None
