"""A mistake: its name, what to say about it, and how it is recognised."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from regmetrics.kit import subject
from regmetrics.kit.language import N_, _
from regmetrics.kit.tracing.steps import Formula as Formula
from regmetrics.kit.verdict import Outcome, Section, Verdict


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
            advice=advice.strip(),
            reread=str(worded.reread or ""),
            detail=detail,
        )


def common_mistake(mistake_id: str) -> Mistake:
    """A mistake that the kit knows in any subject, such as "any.caret"."""
    if mistake_id not in catalogue():
        raise LookupError(f"the kit knows no mistake with the id {mistake_id}")
    return Mistake(mistake_id.partition("/")[0], **catalogue()[mistake_id])


@cache
def catalogue() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def unnamed(advice: str) -> Mistake:
    """Advice that names no cause, so the report does not count it."""
    return Mistake("", "", advice)


def wrong_value(value: Any, advice: str) -> Mistake:
    """A mistake known by one value, for ungraded practice."""
    return Mistake("practice", N_("A known wrong value"), advice, lambda *data: value)
