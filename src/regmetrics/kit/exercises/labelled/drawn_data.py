"""Comparing what a plot draws with the data that it should. Each gives None if they agree."""

from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.diagnosis.evidence import Cause
from regmetrics.kit.diagnosis.rules import tables
from regmetrics.kit.diagnosis.trials import Case, Trial
from regmetrics.kit.probe.drawings import Drawing
from regmetrics.kit.probe.records import CallRecord

# Points that are nearer than this share of an axis look the same.
_NEAR = 1e-4
# Of a longer table, scikit-learn's PredictionErrorDisplay draws this many rows, at random.
_SAMPLE = 1000


def has_names(right: pd.Series) -> bool:
    """Whether x is text, such as the names of groups, and not a scale of numbers or dates."""
    return not (pd.api.types.is_numeric_dtype(right.index) or _has_dates(right))


def _has_dates(right: pd.Series) -> bool:
    return right.index.inferred_type in ("date", "datetime", "datetime64", "period")


def of_points(drawn: np.ndarray, right: pd.Series, drawing: Drawing) -> Cause | None:
    due = np.column_stack([_places(right, drawing), right.to_numpy(float)])
    due = due[np.isfinite(due).all(axis=1)]
    step = _NEAR * np.where(np.ptp(due, axis=0), np.ptp(due, axis=0), 1)

    def are_same(points: np.ndarray, axes: Any = slice(None)) -> bool:
        own, wanted = (points / step)[:, axes], (due / step)[:, axes]
        is_sample = drawn is drawing.dots and len(own) == _SAMPLE < len(wanted)
        return _are_among(own, wanted) and (is_sample or _are_among(wanted, own))

    if are_same(drawn):
        return None
    if are_same(drawn[:, ::-1]):
        return Cause("any.axes-swapped")
    if are_same(drawn * [1, -1]):
        return Cause("any.upside-down")
    if _are_among(due / step, drawn / step):
        return Cause("any.extra-points")
    if _are_among(drawn / step, due / step):
        return Cause("any.missing-points")
    if len(drawn) == 1 < len(due):
        return Cause("any.other-points/one")
    right_x, right_y = are_same(drawn, [0, 0]), are_same(drawn, [1, 1])
    if right_x == right_y:
        return Cause("any.points-mixed" if right_x else "any.other-points")
    return Cause("any.other-axis", fields={"axis": "y" if right_x else "x"})


def _places(right: pd.Series, drawing: Drawing) -> np.ndarray:
    """Where matplotlib puts each x. It counts dates in days."""
    if not _has_dates(right):
        return np.asarray(right.index, float)
    is_periods = isinstance(right.index, pd.PeriodIndex)
    dates = right.index.to_timestamp() if is_periods else pd.DatetimeIndex(right.index)
    if drawing.period:
        return np.asarray(dates.to_period(drawing.period).asi8, float)
    return np.asarray((dates - pd.Timestamp(0, tz=dates.tz)) / pd.Timedelta(days=1))


def _are_among(points: np.ndarray, others: np.ndarray) -> bool:
    """Whether each point shares a unit square with one of the others.

    Two near points may lie on either side of an edge, so the squares are also shifted by a half.
    """
    is_found = np.zeros(len(points), bool)
    # Counted from a corner, each square's place fits one number.
    points, others = points - others.min(axis=0), others - others.min(axis=0)
    for shift in product((0.25, 0.75), repeat=2):
        own, squares = (np.floor(each + shift) @ [1, 2**24] for each in (points[~is_found], others))
        is_found[~is_found] = pd.Index(own).isin(squares)
    return bool(is_found.all())


def of_names(drawn: np.ndarray, right: pd.Series, drawing: Drawing, case: Case) -> Cause | None:
    """Each height stands over a name, so the plot is judged as a table."""
    drawn = drawn[np.argsort(drawn[:, 0], kind="stable")]
    by_text = {_as_text(label): label for label in right.index}
    texts = {round(place, 6): _as_text(text) for place, text in drawing.ticks.items()}
    if not has_names(right) and by_text.keys().isdisjoint(texts.values()):
        # The axis is a scale, perhaps with words of the student's own, such as months' names.
        # pandas puts its bars at 0, 1, 2 and so on, so those words replace its only labels.
        has_words = any(map(str.isalpha, texts.values()))
        is_counted = has_words and np.array_equal(drawn[:, 0].round(6), range(len(right)))
        places = range(len(right)) if is_counted else _places(right, drawing)
        by_text = dict(zip(map(_as_text, places), right.index, strict=True))
        names = [_as_text(place) for place in drawn[:, 0]]
    elif not texts:
        return Cause("any.no-names")
    else:
        # A long axis names only some of its places.
        unnamed, places = dict(enumerate(map(_as_text, right.index))), drawn[:, 0]
        names = [texts.get(round(x, 6)) or texts.get(round(x), unnamed.get(x, "")) for x in places]
    given = pd.Series(drawn[:, 1], [by_text.get(name, name) for name in names])
    # pandas draws a missing value as a bar of no height.
    given = given[given.index.isin(right.dropna().index) | ~given.index.isin(right.index)]
    # Lying bars may be read from the top or from the bottom.
    readings = [given, given[::-1]] if drawing.is_lying else [given]
    case = Case(case.arguments, lambda *_data: right.dropna(), ordered=case.ordered)
    trials = [Trial(case, CallRecord(each)) for each in readings]
    return None if any(trial.is_right for trial in trials) else tables.cause_in(trials[0])


def _as_text(label: Any) -> str:
    """The same for 3, 3.0 and "3"."""
    with suppress(TypeError, ValueError):
        return f"{round(float(label), 6) + 0:.12g}"
    return str(label)


def of_histogram(bars: np.ndarray, right: pd.Series, bins: int | None) -> Cause | None:
    """The bars must count the values, in whatever bins the student chose."""
    values = np.sort(right.dropna().to_numpy(float))
    centres, heights, widths = bars[np.argsort(bars[:, 0])].T
    # With `rwidth`, each bar is narrower than its bin.
    widths = widths * (centres[1] - centres[0]) / widths[:2].mean() if len(bars) > 1 else widths
    edges = np.append(centres - widths / 2, centres[-1] + widths[-1] / 2)
    is_density = np.isclose(heights @ widths, 1) and not np.isclose(heights.sum(), len(values))
    below = np.cumsum([0, *(heights * widths * len(values) if is_density else heights)])
    # A value on an edge may have been counted on either side of it.
    near = 1e-6 * np.ptp(edges)
    fewest, most = np.searchsorted(values, edges - near), np.searchsorted(values, edges + near)
    if not np.isclose(below[-1], len(values)):
        return Cause("any.histogram-total")
    if not np.all((fewest - 0.01 <= below) & (below <= most + 0.01)):
        return Cause("any.histogram-values")
    return Cause("any.histogram-bins") if len(bars) < 2 or bins not in (None, len(bars)) else None
