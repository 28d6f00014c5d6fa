"""Each student's own five rows, derived from the name typed in the notebook."""

import hashlib
import itertools
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from regmetrics.kit.checks.metric import Metric
from regmetrics.kit.checks.reference import Columns, columns

from regmetrics.kit.exercises import Ask, Numbers
from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.kit.student_name import typed_name

ROWS = 5
LARGEST_ERROR = 12
ATTEMPTS = 10_000

Table = tuple[tuple[int, ...], tuple[int, ...]]


@dataclass(frozen=True)
class OwnTable:
    """The `data` of an exercise on the student's own table."""

    metric: Metric

    def __call__(self) -> Columns:
        return columns(*table_for(typed_name(), self.metric))


def on_own_table(metric: Metric, *asks: Ask, **details: Any) -> Numbers:
    """An exercise that is worked by hand on the student's own table for this metric."""
    advice = N_(
        "Use the table for the name that is in `student_name` now: another name gives "
        "another table."
    )
    return Numbers(data=OwnTable(metric), asks=asks, advice=advice, **details)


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
