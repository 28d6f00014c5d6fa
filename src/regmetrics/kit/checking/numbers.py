"""Exercises whose answers are numbers, or short lists of numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regmetrics.kit import workspace
from regmetrics.kit.checking import errors, shapes, text
from regmetrics.kit.checking.ask import Ask
from regmetrics.kit.checking.causes import DECIMAL_COMMA
from regmetrics.kit.checking.exercise import Exercise
from regmetrics.kit.checking.mistake import Formula, Mistake, recognise
from regmetrics.kit.checking.tables import OwnTable
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.records import Lookup
from regmetrics.kit.verdict import Failed, Outcome, Verdict

MAX_ROWS_SHOWN = 10

ROUNDING = Mistake(
    "any.typed-rounding",
    N_("Rounded too much or too soon"),
    N_(
        "It is close, so look at the rounding. Keep every decimal until the last step, then round "
        "to the nearest value with the decimals that the task asks for. `int` cuts them all off."
    ),
)


@dataclass(frozen=True, kw_only=True)
class Numbers(Exercise):
    """All of `asks` must be right. Only practice shows the right value."""

    asks: tuple[Ask, ...]
    data: Callable[[], tuple[Any, Any]] = lambda: ([], [])
    # What a right answer teaches.
    praise: str = ""
    practice: bool = False

    def diagnose(self) -> Verdict:
        return self.against({})

    def against(self, expected: dict[str, Any]) -> Verdict:
        """TestRunner each variable against `expected`, or else against its declared value."""
        found = [workspace.read(ask.name) for ask in self.asks]
        if all(map(errors.is_blank, found)):
            return errors.unanswered(self.asks[0].name, found[0])
        table = tuple(np.asarray(values, dtype=float) for values in self.data())
        verdicts = [
            self._fault(ask, lookup, expected.get(ask.name), *table)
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

    def _fault(
        self, ask: Ask, found: Lookup, right: Any, actual: np.ndarray, predicted: np.ndarray
    ) -> Verdict | None:
        if errors.is_blank(found):
            return replace(errors.unanswered(ask.name, found), outcome=Outcome.NOT_YET)
        if stale := errors.stale(ask.name, found):
            return stale
        if right is None:
            right = ask.right(actual, predicted)
        try:
            given = shapes.typed(ask.name, found.value, like=right)
        except Failed as misshapen:
            return errors.unfinished(ask.name, found) or misshapen.verdict
        if rounds_to(given, right, ask.decimals):
            return None
        unfinished = errors.unfinished(ask.name, found)
        return unfinished or self._wrong(ask, given, right, actual, predicted)

    def _wrong(
        self, ask: Ask, given: Any, right: Any, actual: np.ndarray, predicted: np.ndarray
    ) -> Verdict:
        fields = {"name": ask.name, "given": text.number(given, 6 if np.ndim(given) else 10)}
        detail: tuple[str, ...] = ()
        if self.practice:
            what_happened = _("`{name}` is {given}, and the right value is {right}.")
            fields["right"] = text.number(np.round(right, ask.decimals), 10)
            if 0 < len(actual) <= MAX_ROWS_SHOWN:
                detail = (f"y_true = {text.number(actual)}", f"y_pred = {text.number(predicted)}")
        else:
            what_happened = _("`{name}` is {given}, which is not the right value.")
        what_happened = what_happened.format(**fields)

        def fits(formula: Formula) -> bool:
            return rounds_to(given, formula(actual, predicted), ask.decimals)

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
        if isinstance(self.data, OwnTable):
            advice += " " + _(
                "Use the table for the name that is in `student_name` now: another name gives "
                "another table."
            )
        return advice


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
