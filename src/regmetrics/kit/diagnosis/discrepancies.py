"""Ways in which wrong values can differ from the right ones, whatever the formula is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regmetrics.kit.diagnosis import as_text
from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.language import N_, _
from regmetrics.kit.tracing.steps import same

TIMES_N = Mistake(
    "any.n-times-too-large",
    N_("Too large by the number of rows"),
    N_(
        "It is always {factor} times too large, where n is the number of rows. Look at what you "
        "divide by."
    ),
)
OVER_N = Mistake(
    "any.n-times-too-small",
    N_("Too small by the number of rows"),
    N_(
        "It is always {factor} times too small, where n is the number of rows. Look at what you "
        "divide by."
    ),
)
_WRONG_COUNT = Mistake(
    "any.wrong-count",
    N_("Divides by the wrong count"),
    N_("It comes out as if it divided by {factor} in place of n, the number of rows."),
)
_SIGN = Mistake(
    "any.opposite-sign",
    N_("The opposite sign"),
    N_("The size is right, but the sign is the opposite."),
)
_FACTOR = Mistake(
    "any.constant-factor",
    N_("A multiple of the right value"),
    N_("It is always the right value multiplied by {factor}."),
)
_NO_FIRST_ROW = Mistake(
    "any.first-row-left-out",
    N_("The first row is left out"),
    N_("The first row is left out. Python counts positions from 0."),
)
_NO_LAST_ROW = Mistake(
    "any.last-row-left-out",
    N_("The last row is left out"),
    N_("The last row is left out. A `range` or a slice already stops before its end."),
)
ONLY_LAST_ROW = Mistake(
    "any.only-last-row",
    N_("Only the last row counts"),
    N_(
        "Only the last row counts. In a loop, each round must add to a total that starts before "
        "the loop, and the result must come from that total."
    ),
)
_ONLY_FIRST_ROW = Mistake(
    "any.only-first-row",
    N_("Only the first row counts"),
    N_("It comes out as if only the first row counted, and the formula needs them all."),
)
_ALL_PAIRS = Mistake(
    "any.all-pairs",
    N_("Every row paired with every other"),
    N_(
        "Each value is paired with every row of the other column, as happens with a loop inside "
        "another, or with an array of two dimensions. Pair it only with its own row."
    ),
)
# These are true of one value, and need not be of those that come before or after it.
RATIOS = frozenset(each.id for each in (TIMES_N, OVER_N, _SIGN, _FACTOR))
_PARTS = (
    (slice(1, None), _NO_FIRST_ROW),
    (slice(-1), _NO_LAST_ROW),
    (slice(-1, None), ONLY_LAST_ROW),
    (slice(1), _ONLY_FIRST_ROW),
)


@dataclass(frozen=True)
class Miss:
    """A value beside the right one. `on_rows` works out the right one from some of the rows."""

    given: Any
    right: Any
    rows: int
    on_rows: Callable[[Any], Any]
    on_all_pairs: Callable[[], Any] = lambda: None


def discrepancy(misses: Sequence[Miss]) -> Mistake | None:
    """The one rule that turns each right value into the given one. It takes several to tell."""
    if len({miss.rows for miss in misses}) < 2 or min(miss.rows for miss in misses) < 2:
        return None

    def always(rule: Callable[[Miss], Any]) -> bool:
        try:
            return all(same(miss.given, rule(miss)) for miss in misses)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return False

    if always(lambda miss: miss.right) or not all(np.any(miss.given) for miss in misses):
        return None
    for power, factor in ((1, "n"), (0.5, "√n"), (2, "n²")):
        for sign, mistake in ((1, TIMES_N), (-1, OVER_N)):
            if always(lambda miss: miss.right * miss.rows ** (sign * power)):  # noqa: B023
                return _with(mistake, factor)
    # Under a root, the share of the rows counts by its root.
    for power in (0, 1, 0.5):
        for rows, mistake in _PARTS:
            if always(lambda m: m.on_rows(rows) * (len(range(m.rows)[rows]) / m.rows) ** power):  # noqa: B023
                return mistake
        if always(lambda miss: miss.on_all_pairs() * miss.rows**power):  # noqa: B023
            return _ALL_PAIRS
        for shift, count in ((-1, "n − 1"), (-2, "n − 2"), (1, "n + 1")):
            if power and always(lambda m: m.right * (m.rows / (m.rows + shift)) ** power):  # noqa: B023
                return _with(_WRONG_COUNT, count)
    ratio = np.sum(misses[0].given) / np.sum(misses[0].right)
    if np.isfinite(ratio) and always(lambda miss: miss.right * ratio):
        return _SIGN if same(ratio, -1.0) else _with(_FACTOR, as_text.number(ratio, 4))
    return None


def _with(mistake: Mistake, factor: str) -> Mistake:
    return replace(mistake, advice=_(mistake.advice).replace("{factor}", factor))
