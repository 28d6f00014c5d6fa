"""Exercises whose answers are numbers, or short lists of numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regmetrics.kit import workspace
from regmetrics.kit.checking import errors, shapes, text
from regmetrics.kit.checking.exercise import Exercise
from regmetrics.kit.checking.mistake import Formula, Mistake, recognise
from regmetrics.kit.language import N_, _
from regmetrics.kit.verdict import Failed, Outcome, Verdict

MAX_ROWS_SHOWN = 10

ROUNDING = Mistake(
    "any.typed-rounding",
    N_("Rounded too much or too soon"),
    N_(
        "It is close, so look at the rounding. Keep every decimal until the last step, then round "
        "to the nearest value with the decimals that the task asks for."
    ),
)


@dataclass(frozen=True)
class Ask:
    """One variable to fill in. It is right when it rounds to the right value."""

    name: str
    right: Formula
    decimals: int
    mistakes: tuple[Mistake, ...] = ()
    praise: str = ""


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
        """Judge each variable against `expected`, or else against its declared value."""
        found = [workspace.read(ask.name) for ask in self.asks]
        if all(map(errors.is_blank, found)):
            return errors.unanswered(self.asks[0].name, found[0])
        actual, predicted = (np.asarray(values, dtype=float) for values in self.data())
        for ask, lookup in zip(self.asks, found, strict=True):
            if errors.is_blank(lookup):
                return replace(errors.unanswered(ask.name, lookup), outcome=Outcome.NOT_YET)
            right = expected[ask.name] if ask.name in expected else ask.right(actual, predicted)
            try:
                given = shapes.typed(ask.name, lookup.value, like=right)
            except Failed as misshapen:
                return errors.left_over(ask.name, lookup) or misshapen.verdict
            if not _rounds_to(given, right, ask.decimals):
                left_over = errors.left_over(ask.name, lookup)
                return left_over or self._wrong(ask, given, right, actual, predicted)
        praise = " ".join(map(_, filter(None, [*(ask.praise for ask in self.asks), self.praise])))
        return Verdict(Outcome.RIGHT, praise or _("Your answer agrees with the data."))

    def _wrong(
        self, ask: Ask, given: Any, right: Any, actual: np.ndarray, predicted: np.ndarray
    ) -> Verdict:
        fields = {"name": ask.name, "given": text.number(given, 10)}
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
            return _rounds_to(given, formula(actual, predicted), ask.decimals)

        if mistake := recognise(ask.mistakes, fits) or _rounding(given, right, ask.decimals):
            return mistake.verdict(what_happened, detail)
        advice = _("Go through the steps again one at a time, or open a hint.")
        return Verdict(Outcome.NOT_YET, f"{what_happened} {advice}", detail=detail)


@dataclass(frozen=True, kw_only=True)
class Comparison(Numbers):
    """scikit-learn's value earns the marks. `mine`, from the student's function, costs none."""

    mine: str

    def diagnose(self) -> Verdict:
        verdict = super().diagnose()
        if verdict.outcome is not Outcome.RIGHT:
            return verdict
        (ask,) = self.asks
        theirs, mine = workspace.read(ask.name).value, workspace.read(self.mine).value
        if not (shapes.is_number(mine) and shapes.is_number(theirs)):
            message = _(
                "`{theirs}` earns the marks. `{mine}` has no number yet: call your own function "
                "there to compare the two."
            )
        elif _rounds_to(mine, theirs, ask.decimals):
            message = _("Your function and scikit-learn agree: both give {value}.")
        else:
            message = _(
                "`{theirs}` earns the marks, but `{mine}` is different. Check the arguments of "
                "your call, and then your function."
            )
        value = text.number(theirs) if shapes.is_number(theirs) else ""
        return replace(
            verdict, message=message.format(theirs=ask.name, mine=self.mine, value=value)
        )


def _rounds_to(given: Any, value: Any, decimals: int) -> bool:
    """A tie may be rounded either way, and more decimals than asked for are welcome."""
    if np.shape(given) != np.shape(value):
        return False
    with np.errstate(all="ignore"):
        return bool(np.all(np.abs(given - np.asarray(value)) <= 0.500001 * 10.0**-decimals))


def _rounding(given: Any, right: Any, decimals: int) -> Mistake | None:
    if np.ndim(right) or decimals == 0:
        return None
    too_few = any(given == round(right, fewer) != 0 for fewer in range(decimals))
    return ROUNDING if too_few or abs(given - right) < 1.5 * 10.0**-decimals else None
