"""Exercises whose answers are numbers, or short lists of numbers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regmetrics.kit import as_text, missing_answers, typed_values, workspace
from regmetrics.kit.exercises.base import Answers, Exercise
from regmetrics.kit.language import N_, _
from regmetrics.kit.mistakes import Formula, Mistake, recognise
from regmetrics.kit.probe.records import Lookup
from regmetrics.kit.python_errors import DECIMAL_COMMA
from regmetrics.kit.verdict import Failed, Outcome, Verdict

ROUNDING = Mistake(
    "any.typed-rounding",
    N_("Rounded too much or too soon"),
    N_(
        "It is close, so look at the rounding. Keep every decimal until the last step, then round "
        "to the nearest value with the decimals that the task asks for. `int` cuts them all off."
    ),
)


@dataclass(frozen=True)
class Ask:
    """One variable to fill in. It is right when it rounds to what `right` makes of the data."""

    name: str
    right: Formula
    decimals: int
    mistakes: Sequence[Mistake] = ()
    praise: str = ""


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
        """TestRunner each variable against `expected`, or else against its declared value."""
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
            return missing_answers.unfinished(ask.name, found) or misshapen.verdict
        if rounds_to(given, right, ask.decimals):
            return None
        unfinished = missing_answers.unfinished(ask.name, found)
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

        def fits(formula: Formula) -> bool:
            return rounds_to(given, formula(*data), ask.decimals)

        if mistake := recognise(ask.mistakes, fits) or _rounding(given, right, ask.decimals):
            return mistake.verdict(what_happened, detail)
        advice = self._next_step(given, right, ask.decimals)
        return Verdict(Outcome.NOT_YET, f"{what_happened} {advice}", detail=detail)

    def _next_step(self, given: Any, right: Any, decimals: int) -> str:
        """What to try when no known mistake fits."""
        if np.ndim(given):
            pairs = enumerate(zip(given, right, strict=True), start=1)
            slips = [place for place, pair in pairs if not rounds_to(pair[0], pair[1], decimals)]
            if len(slips) == 1:
                return _("Every value is right except number {place}.").format(place=slips[0])
        advice = _("Go through the steps again one at a time, or open a hint.")
        return f"{advice} {_(self.advice)}".strip()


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
