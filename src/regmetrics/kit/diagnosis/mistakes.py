"""A mistake: its name, what to say about it, and how it is recognised."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regmetrics.kit import subject
from regmetrics.kit.language import N_, _
from regmetrics.kit.verdict import Outcome, Verdict

Formula = Callable[..., Any]
"""Works out a value from an exercise's inputs or data."""


@dataclass(frozen=True)
class Section:
    """A heading of a lesson, such as Section("01-mae", "By hand")."""

    lesson: str
    heading: str

    def __str__(self) -> str:
        return _("lesson {lesson}, “{heading}”").format(lesson=self.lesson, heading=_(self.heading))


@dataclass(frozen=True)
class Mistake:
    """A known way to be wrong. `advice` gives the likely cause and next step, never the code."""

    id: str
    name: str
    advice: str
    # Gives the wrong value.
    formula: Formula | None = None
    # Taking the formula's arguments the other way round is the same mistake.
    either_order: bool = False
    # Other spellings of the same mistake that give other values.
    variants: tuple[Formula, ...] = ()
    reread: Section | None = None
    # In place of a formula: the trials on which a function that is otherwise right falls into it.
    when: Callable[[Any], bool] | None = None
    # Where the advice describes code, and other code gives the same results: values on the way,
    # of which a function must work out one to be told that this is what it does.
    signs: tuple[Formula, ...] = ()

    @property
    def formulas(self) -> tuple[Formula, ...]:
        """Every way to make this mistake, the usual one first."""
        if (formula := self.formula) is None:
            return ()
        flipped = (lambda *values: formula(*values[::-1]),) if self.either_order else ()
        return (formula, *self.variants, *flipped)

    def giving(self, formula: Formula, *variants: Formula) -> "Mistake":
        """The same mistake, where it shows as another value."""
        return replace(self, formula=formula, variants=variants)

    def verdict(
        self, what_happened: str = "", detail: tuple[str, ...] = (), **fields: str
    ) -> Verdict:
        """The verdict that names this mistake, in the subject's words if it has its own."""
        worded = dict(subject.declared("REWORDED")).get(self.id, self)
        advice = _(worded.advice)
        for field, value in fields.items():
            # Not `format`, which would trip over braces in a teacher's text.
            advice = advice.replace(f"{{{field}}}", value)
        return Verdict(
            Outcome.NOT_YET,
            f"{what_happened} {advice}".strip(),
            mistake=worded.id,
            mistake_name=_(worded.name),
            reread=str(worded.reread or ""),
            detail=detail,
        )


def recognise(mistakes: Sequence[Mistake], fits: Callable[[Formula], bool]) -> Mistake | None:
    """The first mistake that fits."""
    with np.errstate(all="ignore"):
        return next(fitting(mistakes, fits), None)


def fitting(mistakes: Sequence[Mistake], fits: Callable[[Formula], bool]) -> Iterator[Mistake]:
    """Each mistake that fits, trying the usual form of each before the rarer forms."""
    for forms in (slice(1), slice(1, None)):
        yield from (each for each in mistakes if any(map(fits, each.formulas[forms])))


def either(first: Verdict, second: Verdict, what_happened: str) -> Verdict:
    """The verdict when the evidence cannot tell two mistakes apart. It counts as the first."""
    message = _("More than one slip gives that value, so check each. (1) {first} (2) {second}")
    message = message.format(first=first.message, second=second.message)
    return replace(first, message=f"{what_happened} {message}")


def wrong_value(value: Any, advice: str) -> Mistake:
    """A mistake known by one value, for ungraded practice."""
    return Mistake("practice", N_("A known wrong value"), advice, lambda *data: value)
