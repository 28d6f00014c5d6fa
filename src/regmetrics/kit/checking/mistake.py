"""A mistake: its name, what to say about it, and the value that it gives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regmetrics.kit.checking.exercise import Section
from regmetrics.kit.language import N_, _
from regmetrics.kit.verdict import Outcome, Verdict

# Takes the actual values and the predictions, as arrays of floats.
Formula = Callable[[np.ndarray, np.ndarray], Any]


@dataclass(frozen=True)
class Mistake:
    """`advice` gives the likely cause and the next step, never the code."""

    id: str
    name: str
    advice: str
    formula: Formula | None = None
    # The value changes if the student subtracts the other way round.
    either_order: bool = False
    # Other spellings of the same mistake that give other values.
    variants: tuple[Formula, ...] = ()
    reread: Section | None = None

    @property
    def formulas(self) -> tuple[Formula, ...]:
        """Every way to make this mistake, the usual one first."""
        if (formula := self.formula) is None:
            return ()
        flipped = (lambda y, p: formula(p, y),) if self.either_order else ()
        return (formula, *self.variants, *flipped)

    def giving(self, formula: Formula, *variants: Formula) -> "Mistake":
        """The same mistake, where it shows as another value."""
        return replace(self, formula=formula, variants=variants)

    def verdict(
        self, what_happened: str = "", detail: tuple[str, ...] = (), **fields: str
    ) -> Verdict:
        advice = _(self.advice).format(**fields) if fields else _(self.advice)
        return Verdict(
            Outcome.NOT_YET,
            f"{what_happened} {advice}".strip(),
            mistake=self.id,
            mistake_name=_(self.name),
            reread=str(self.reread or ""),
            detail=detail,
        )


def recognise(mistakes: tuple[Mistake, ...], fits: Callable[[Formula], bool]) -> Mistake | None:
    """The first mistake that fits, trying the usual form of each before the rarer forms."""
    with np.errstate(all="ignore"):
        for forms in (slice(1), slice(1, None)):
            for mistake in mistakes:
                if any(map(fits, mistake.formulas[forms])):
                    return mistake
    return None


def wrong_value(value: Any, advice: str) -> Mistake:
    """A mistake known by one value, for ungraded practice."""
    return Mistake("practice", N_("A known wrong value"), advice, lambda y, p: value)
