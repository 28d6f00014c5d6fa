"""The inputs that real projects produce, and the traps that they set for a plain formula."""

from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.author import N_, Mistake, Trial

from .metric import PAIRS, has_own_index, series


def _is_unequal(trial: Trial) -> bool:
    return len({len(values) for values in trial.arguments}) > 1


def _has_small_integers(trial: Trial) -> bool:
    types = [values.dtype for values in trial.arguments if hasattr(values, "dtype")]
    return any(each.kind in "iu" and each.itemsize <= 2 for each in types)


def _is_not_series(trial: Trial) -> bool:
    return not all(isinstance(values, pd.Series) for values in trial.arguments)


_INDEX = Mistake(
    "trap.index",
    N_("Rows paired by index, not by position"),
    N_(
        "The index is not 0, 1, 2… here, as happens after a shuffled split, and pandas matches "
        "rows by their labels. Keep the rows in the order in which they come: leave the labels "
        "behind, and do not sort by them."
    ),
    when=has_own_index,
)
_LISTS = Mistake(
    "trap.lists",
    N_("Works only on Series"),
    N_(
        "An input here is a list or an array, which lacks some of what a Series can do. Begin by "
        "turning both inputs into one kind of thing."
    ),
    when=_is_not_series,
)
_SMALL_INTEGERS = Mistake(
    "trap.small-integers",
    N_("Small integers overflow"),
    N_(
        "These are small integer types, which wrap round without warning: in `uint8`, 1 − 2 is "
        "255. Change the type of both inputs before you subtract."
    ),
    when=_has_small_integers,
)
_LENGTHS = Mistake(
    "trap.lengths",
    N_("Unequal lengths are not refused"),
    N_(
        "Given inputs of different lengths, your `{name}` should raise `ValueError`, and it does "
        "not always. Do not leave it to NumPy or pandas: compare the two lengths yourself, first."
    ),
    when=_is_unequal,
)
_NOT_RAISED = Mistake(
    "trap.not-raised",
    N_("Unequal lengths noticed, but no ValueError raised"),
    N_(
        "Your `{name}` notices the different lengths, but it must stop with `raise ValueError`. "
        "`return`, `print`, `assert` or another kind of error will not do."
    ),
    when=lambda trial: _is_unequal(trial) and trial.was_refused,
)


TRAPS = (_LENGTHS, _SMALL_INTEGERS, _INDEX, _LISTS)
# The first that fits an input names what went wrong on it.
TRAP_MISTAKES = (_NOT_RAISED, *TRAPS)


def awkward_inputs() -> list[tuple[Any, Any]]:
    """Ordinary Series, and then inputs that set each trap."""
    actual, predicted = PAIRS[0]
    return [
        *(tuple(map(series, pair)) for pair in PAIRS),
        (actual, predicted),
        ([1.5, -2.25, 4.0], np.array([0.75, 1.5, 4.5])),
        (np.array(actual), predicted),
        (np.array(actual), np.array(predicted)),
        (pd.Series(actual), predicted),
        (actual, pd.Series(predicted)),
        (pd.Series(actual), pd.Series(predicted, index=[3, 2, 1, 0])),
        (pd.Series(actual, index=[17, 2, 40, 9]), pd.Series(predicted)),
        (pd.Series(actual, index=[2, 0, 3, 1]), np.array(predicted)),
        (pd.Series(actual, index=[8, 5, 9, 6]), pd.Series(predicted, index=[8, 5, 9, 6])),
        (np.array(actual, dtype="uint8"), np.array(predicted, dtype="uint8")),
        (pd.Series([100, -120, 5], dtype="int8"), pd.Series([-100, 90, 7], dtype="int8")),
        (np.array([30000, -9], dtype="int16"), np.array([-30000, 4], dtype="int16")),
        (pd.Series([60000, 3], dtype="uint16"), pd.Series([5, 65000], dtype="uint16")),
        (actual, predicted[:3]),
        (pd.Series(actual[:3]), pd.Series(predicted)),
        (pd.Series(actual[:1]), pd.Series(predicted)),
        (np.array(actual), np.array(predicted[:1])),
        (actual[:1], predicted),
    ]
