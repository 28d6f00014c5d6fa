"""Columns that were worked out from the target. An honest one, however strong, leaves noise."""

from itertools import combinations

import numpy as np
import pandas as pd

# Fewer rows could agree by chance, and more would only take longer.
_FEWEST_ROWS, _MOST_ROWS = 50, 2000


def giveaway(table: pd.DataFrame, target: str) -> list[str]:
    """The columns that tell the target, if any do. The rows must be in random order."""
    features = table.head(_MOST_ROWS).drop(columns=target)
    y, numbers = table[target].head(_MOST_ROWS), features.select_dtypes("number")
    for name in features:
        # Text has no order of its own, so it takes that of its rows' targets.
        key = numbers[name] if name in numbers else y.groupby(features[name]).transform("median")
        if _sorts(key.dropna(), y) or _sorts(-key.dropna(), y):
            return [name]
    # A product is a sum of logarithms.
    scales = [(numbers, y), (np.log(numbers.where(numbers > 0)), np.log(y.where(y > 0)))]
    for x, total in scales:
        whole = [name for name in x if x[name].count() > 0.9 * len(x)]
        for names in [*map(list, combinations(x, 2)), whole]:
            if _adds_up(x[names], total):
                for name in names.copy():
                    if _adds_up(x[names].drop(columns=name), total):
                        names.remove(name)
                return names
    return []


def _sorts(key: pd.Series, y: pd.Series) -> bool:
    """Whether sorting by `key` sorts `y`, as a copy, a multiple, a logarithm or bands of it do."""
    shares = key.value_counts(normalize=True)
    if len(key) < _FEWEST_ROWS or len(shares) < min(5, y.nunique()) or shares.max() > 0.9:
        return False
    ranks = y[key.index].rank(pct=True).to_numpy()
    moved = np.abs(ranks[np.lexsort((ranks, key))] - np.sort(ranks))
    return bool(np.quantile(moved, 0.97) < 0.005)


def _adds_up(x: pd.DataFrame, y: pd.Series) -> bool:
    """Whether a weighted sum of the columns is `y`, but for rounding and a few slips."""
    rows = np.column_stack([x, np.ones(len(x)), y])
    rows = close = rows[~np.isnan(rows).any(axis=1)]
    if len(rows) < _FEWEST_ROWS + x.shape[1]:
        return False
    for _refit in range(3):
        weights = np.linalg.lstsq(close[:, :-1], close[:, -1], rcond=None)[0]
        errors = np.abs(rows[:, :-1] @ weights - rows[:, -1])
        close = rows[errors <= (usual := np.quantile(errors, 0.95))]
    return bool(usual < 0.002 * np.ptp(np.quantile(rows[:, -1], [0.1, 0.9])))
