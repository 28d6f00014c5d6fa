"""Each student's own five rows, derived from the name typed in the notebook."""

import hashlib
import itertools
import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from regmetrics.kit import workspace
from regmetrics.kit.checking import errors
from regmetrics.kit.checking.exercise import USING_A_NOTEBOOK
from regmetrics.kit.checking.metric import Metric
from regmetrics.kit.checking.mistake import Mistake
from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.kit.verdict import Failed

ROWS = 5
LARGEST_ERROR = 12
ATTEMPTS = 10_000

Table = tuple[tuple[int, ...], tuple[int, ...]]

_NO_NAME = Mistake(
    "any.no-name",
    N_("No name typed"),
    N_(
        "Your table comes from your name. Type your full name between the quotes in "
        "`student_name`, at the top of the notebook, and run that cell and the one after it."
    ),
    reread=USING_A_NOTEBOOK,
)


@dataclass(frozen=True)
class OwnTable:
    """The `data` of an exercise on the student's own table."""

    metric: Metric

    def __call__(self) -> Table:
        return table_for(typed_name(), self.metric)


def typed_name() -> str:
    found = workspace.read("student_name")
    if isinstance(found.value, str) and name_key(found.value):
        if stale := errors.stale("student_name", found):
            raise Failed(stale)
        return found.value
    raise Failed(
        _NO_NAME.verdict(detail=errors.quote(found.cell_error) if found.cell_error else ())
    )


def table_for(name: str, metric: Metric) -> Table:
    """Actual values and predictions: the same for a name on every platform and version."""
    return _table(hashlib.sha256(f"{metric.id} {name_key(name)}".encode()).digest(), metric)


@lru_cache(maxsize=64)
def _table(seed: bytes, metric: Metric) -> Table:
    for attempt in range(ATTEMPTS):
        table = _draw(hashlib.sha256(seed + attempt.to_bytes(2, "big")).digest())
        if _is_friendly(table) and _tells_mistakes_apart(table, metric):
            return table
    raise ValueError(f"Two of the usual mistakes of {metric.label} always give the same value.")


def _draw(dice: bytes) -> Table:
    """Values around a mean that is a multiple of ten, with errors whose squares are well known."""
    mean = 50 + 10 * (dice[0] % 3)
    deviations = [die % 41 - 20 for die in dice[1:ROWS]]
    actual = [mean + deviation for deviation in (*deviations, -sum(deviations))]
    residuals = [die % (2 * LARGEST_ERROR + 1) - LARGEST_ERROR for die in dice[ROWS : 2 * ROWS]]
    return tuple(actual), tuple(y - error for y, error in zip(actual, residuals, strict=True))


def _is_friendly(table: Table) -> bool:
    actual, predicted = table
    mean = sum(actual) // ROWS
    residuals = [y - p for y, p in zip(actual, predicted, strict=True)]
    return (
        len(set(actual)) == len(set(map(abs, residuals))) == ROWS
        and abs(actual[-1] - mean) <= 20
        and min(residuals) < 0 < max(residuals)
        # The model clearly beats the mean, as a first example should.
        and 2 * sum(error**2 for error in residuals) < sum((y - mean) ** 2 for y in actual)
    )


def _tells_mistakes_apart(table: Table, metric: Metric) -> bool:
    actual, predicted = (np.array(column, dtype=float) for column in table)
    # An irrational gap is never met exactly, so rounding cannot differ between machines.
    gap = math.sqrt(2) * 10.0**-metric.decimals
    forms = [mistake.formulas for mistake in metric.usual_mistakes]
    usual = [formulas[0](actual, predicted) for formulas in forms]
    if any(abs(one - other) < gap for one, other in itertools.combinations(usual, 2)):
        return False
    rarer = [formula(actual, predicted) for formulas in forms for formula in formulas[1:]]
    right = metric.reference(actual, predicted)
    return not any(abs(value - right) < gap for value in usual + rarer)
