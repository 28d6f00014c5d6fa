"""The inputs on which a function is tried, and what came of each."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.checking import shapes, text
from regmetrics.kit.checking.reference import Reference, score
from regmetrics.kit.probe.records import Call

Pair = tuple[Any, Any]

# These cover each kind of input in the hidden tests, and go at least as far, so that a function
# that passes here passes there. Two lengths appear twice, which gives away a fixed row count.
VISIBLE_PAIRS: tuple[Pair, ...] = (
    ([50, 60, 70, 80], [52, 58, 68, 85]),
    ([12, 7, 30, 18, 25], [10, 7, 24, 21, 16]),
    ([-3.5, 0.0, 2.25, -1.75], [4.125, -2.5, -6.0, 0.3]),
    ([1.5, 2.5], [1.25, 3.4]),
    ([4, 9, 6], [4, 9, 6]),
    ([0.00031, 0.00047, 0.00012, 0.00085, 0.00066], [0.000337, 0.0004, 0.00019, 0.0008, 0.00071]),
    ([2_500_000, 910_000, 14_300_000], [2_150_000, 1_275_500, 11_900_000]),
    ([-20, -8, -13, -8, -31, -2, -17], [-2, 0, -9, -5, -6, 11, -4]),
    ([row * 37 % 101 / 4 for row in range(120)], [row * 37 % 103 / 4 for row in range(120)]),
)


@dataclass(frozen=True)
class Trial:
    """One call of the student's function."""

    arguments: Pair
    call: Call
    reference: Reference

    @cached_property
    def floats(self) -> tuple[np.ndarray, np.ndarray]:
        actual, predicted = (np.asarray(values, dtype=float) for values in self.arguments)
        return actual, predicted

    @cached_property
    def expected(self) -> float:
        return score(self.reference, *self.floats)

    @property
    def rows(self) -> int:
        return len(self.arguments[0])

    @property
    def is_right(self) -> bool:
        return self.gives(self.expected)

    def gives(self, value: float) -> bool:
        """Whether the call returned this value, but for the noise of floating point."""
        given = self.call.value
        if self.call.error:
            return self.call.error.type == "ZeroDivisionError" and not math.isfinite(value)
        if not shapes.is_number(given):
            return False
        if math.isnan(value):
            return math.isnan(given)
        return math.isclose(given, value, rel_tol=1e-6, abs_tol=0 if value else 1e-9)

    def as_code(self) -> tuple[str, ...]:
        actual, predicted = self.arguments
        if self.rows > 12:
            return ()
        return f"y_true = {text.as_code(actual)}", f"y_pred = {text.as_code(predicted)}"


def as_series(pair: Pair) -> Pair:
    """Not through NumPy, whose integers have 32 bits on Windows before version 2."""
    actual, predicted = (pd.Series(list(values)) for values in pair)
    return actual, predicted
