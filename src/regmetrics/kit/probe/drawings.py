"""What a student's plot draws, as plain data.

A notebook closes each figure at the end of its cell. A variable that holds any part of the figure
keeps all of it, so nothing is recorded while cells run, and nothing outlasts the variable.
"""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.probe.plain import encode, is_number

MOST_POINTS = 20_000


@dataclass(frozen=True)
class Drawing:
    """One Axes. Lying bars are told as if they stood, so x is always the axis of their names."""

    # Arrays with a row of x and y for each point. Bars have their centre, height and width.
    dots: Any
    lines: tuple[Any, ...]
    bars: Any
    # The text under each place of the x axis, where that is not a plain scale.
    ticks: Any
    # pandas draws a regular series of dates as a count of periods, such as months.
    period: str
    is_lying: bool
    title: str
    xlabel: str
    ylabel: str
    is_empty: bool
    is_too_large: bool

    def __post_init__(self) -> None:
        for rows, width in [(self.dots, 2), (self.bars, 3), *((line, 2) for line in self.lines)]:
            if np.shape(rows)[1:] != (width,) or np.asarray(rows).dtype != float:
                raise ValueError("not the points of a drawing")
        if not (isinstance(self.ticks, dict) and all(map(is_number, self.ticks))):
            raise ValueError("not the ticks of a drawing")


def describe(value: Any) -> list[dict[str, Any]]:
    """The Axes that the value leads to: two at most, and an empty one only if all are empty."""
    found = list(dict.fromkeys(_axes_of(value))) if "matplotlib.axes" in sys.modules else []
    # A colour bar has Axes of its own.
    drawn = [axes for axes in found if axes.has_data() and axes.get_label() != "<colorbar>"]
    return [_describe(axes) for axes in drawn[:2] or found[:1]]


def _axes_of(value: Any, depth: int = 2) -> list[Any]:
    """From Axes, a figure, a scikit-learn display, or what a function of pyplot returns."""
    from matplotlib.artist import Artist

    if isinstance(value, list | tuple | np.ndarray) and depth:
        parts = value.flat[:20] if isinstance(value, np.ndarray) else value[:20]
        return [axes for part in parts for axes in _axes_of(part, depth - 1)]
    if isinstance(value, Artist):
        return value.axes if isinstance(value.axes, list) else list(filter(None, [value.axes]))
    return _axes_of(value.ax_, 0) if hasattr(value, "ax_") and depth else []


def _describe(axes: Any) -> dict[str, Any]:
    from matplotlib.collections import PathCollection

    scatters = (each for each in axes.collections if isinstance(each, PathCollection))
    dots: list[Any] = [each.get_offsets() for each in scatters]
    dots += [each.get_xydata() for each in axes.lines if each.get_linestyle() == "None"]
    lines = [each.get_xydata() for each in axes.lines if each.get_linestyle() != "None"]
    groups = [each for each in axes.containers if hasattr(each, "patches")]
    is_lying = any(group.orientation == "horizontal" for group in groups)
    bars = [_bar(patch, is_lying) for group in groups for patch in group]
    across, up = (axes.yaxis, axes.xaxis) if is_lying else (axes.xaxis, axes.yaxis)
    if is_too_large := sum(len(each) for each in dots + lines) + len(bars) > MOST_POINTS:
        dots, lines, bars = [], [], []
    period = getattr(axes, "freq", None) or getattr(across.get_major_formatter(), "freq", None)
    titles = [axes.get_title(place) for place in ("left", "center", "right")]
    return {
        "dots": _rows(np.ma.concatenate(dots) if dots else [], 2),
        "lines": [_rows(line, 2) for line in lines],
        "bars": _rows(bars, 3),
        "ticks": encode(_ticks(across)),
        "period": pd.Period(ordinal=0, freq=period).freqstr if period else "",
        "is_lying": is_lying,
        "title": " ".join([*titles, axes.figure.get_suptitle()]).strip(),
        "xlabel": across.get_label_text(),
        "ylabel": up.get_label_text(),
        "is_empty": not axes.has_data(),
        "is_too_large": is_too_large,
    }


def _bar(patch: Any, is_lying: bool) -> tuple[float, float, float]:
    (x, y), width, height = patch.get_xy(), patch.get_width(), patch.get_height()
    return (y + height / 2, width, height) if is_lying else (x + width / 2, height, width)


def _rows(points: Any, width: int) -> Any:
    """A point with a missing value is not drawn."""
    rows: Any = np.ma.filled(np.ma.asarray(points, float), np.nan).reshape(-1, width)
    return encode(rows[np.isfinite(rows).all(axis=1)])


def _ticks(axis: Any) -> dict[float, str]:
    from matplotlib.category import StrCategoryFormatter
    from matplotlib.ticker import FixedFormatter, FuncFormatter

    formatter = axis.get_major_formatter()
    if not isinstance(formatter, StrCategoryFormatter | FixedFormatter | FuncFormatter):
        return {}
    places = list(map(float, axis.get_majorticklocs()))
    texts = map(str, formatter.format_ticks(places))
    return {place: text for place, text in zip(places, texts, strict=True) if text}
