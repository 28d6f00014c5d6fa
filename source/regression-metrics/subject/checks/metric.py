"""A metric, described once for every exercise that uses it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.author import N_, Ask, Function, Mistake, Step, Trial

from .reference import floats, sklearn_score

# These cover each kind of input in the hidden tests, and go at least as far, so that a function
# that passes here passes there. Two lengths appear twice, which gives away a fixed row count.
PAIRS = (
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

# The first pair again, as a filter leaves it. The next exercise gives the function such rows.
FILTERED = tuple(pd.Series(values, index=[3, 8, 9, 14]) for values in PAIRS[0])

ERRORS_STEP = Step(
    N_("the errors"),
    lambda y, p: y - p,
    N_("Each error is an actual value minus its own prediction, both as they come."),
)
SQUARES_STEP = Step(
    N_("the squared errors"),
    lambda errors: errors**2,
    N_("Each error is multiplied by itself, row by row."),
)


def series(values: Any) -> pd.Series:
    """The values as a Series. Not through NumPy, whose integers may have 32 bits on Windows."""
    return values if isinstance(values, pd.Series) else pd.Series(list(values))


def has_own_index(trial: Trial) -> bool:
    indexes = [values.index for values in trial.arguments if isinstance(values, pd.Series)]
    return any(list(index) != list(range(len(index))) for index in indexes)


_BY_POSITION = Mistake(
    "trap.filtered-index",
    N_("Works only when the index is 0, 1, 2…"),
    N_(
        "It is right when the index is 0, 1, 2…, but these rows come from a filter and keep their "
        "old labels. `column[i]` looks for the label `i`, and `column.iloc[i]` for the position. A "
        "Series that you build anew is labelled from 0. Simplest of all, subtract the two Series "
        "as they come: that needs no loop."
    ),
    when=has_own_index,
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    id: str
    label: str
    # The name of its function in sklearn.metrics, which is the only reference.
    sklearn: str
    # The decimals that a typed value needs to tell the usual mistakes apart.
    decimals: int
    # The formula, a step at a time, to show a student where their code leaves it.
    steps: dict[str, Step]
    # Students' own tables are chosen to tell these apart, so changing them changes the tables.
    usual_mistakes: tuple[Mistake, ...]
    # Recognised as well, with no effect on the tables.
    other_mistakes: tuple[Mistake, ...] = ()

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        return self.usual_mistakes + self.other_mistakes

    def reference(self, actual: np.ndarray, predicted: np.ndarray) -> float:
        return sklearn_score(self.sklearn, actual, predicted)

    def ask(self, name: str, decimals: int | None = None, also: tuple[Mistake, ...] = ()) -> Ask:
        """Ask for this metric as a number. The mistakes in `also` are tried first."""
        decimals = self.decimals if decimals is None else decimals
        return Ask(name, self.reference, decimals, also + self.mistakes, steps=self.steps)

    def function(self, **details: Any) -> Function:
        """The exercise of writing this metric as a function of two Series."""
        usual = {
            "id": self.id,
            "reference": self.reference,
            "inputs": (*PAIRS, FILTERED),
            "mistakes": (*self.mistakes, _BY_POSITION),
            "steps": self.steps,
            "label": self.label,
            "parameters": ("y_true", "y_pred"),
            "forbids": "sklearn.metrics",
            "student_gets": series,
            "formulas_get": floats,
            "praise": N_(
                "Your `{name}` agrees with scikit-learn on short and long tables, on tiny, huge "
                "and negative values, and on good and bad models."
            ),
        }
        return Function(**usual | details)
