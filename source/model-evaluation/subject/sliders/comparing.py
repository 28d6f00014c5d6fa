"""The explorer of the lesson on comparing models."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from regmetrics.kit.author import BLACK, RED, SKY, Explorer, _, add_legend, number, panels, picture

from .. import datasets
from ..charts.comparing import draw_gaps, ends, resampled_means

SIZES = range(200, 2001, 200)


@cache
def gaps_on(size: int) -> np.ndarray:
    """The gaps of a paired bootstrap of the first houses."""
    houses = datasets.house_predictions().head(size)
    a, b = ((houses["price"] - houses[model]).abs() for model in ("pred_a", "pred_b"))
    return resampled_means(a - b)


@picture
def interval_and_size(size: int) -> tuple[Figure, str]:
    figure, (left, right) = panels(1, 1)
    interval = draw_gaps(left, gaps_on(size), (-2000, 3500))
    left.set(
        ylim=(0, 170), ylabel=_("Resamples"), title=_("From {low} to {high}").format(**interval)
    )
    lows, highs = np.transpose([ends(gaps_on(each)) for each in SIZES])
    low, high = ends(gaps_on(size))
    right.vlines(SIZES, lows, highs, color=SKY, alpha=0.35, linewidth=7)
    right.vlines(size, low, high, color=RED, linewidth=7, label=_("This test set"))
    right.axhline(0, color=BLACK, linestyle="--")
    width = number(round(high, -2) - round(low, -2))
    right.set(
        xlabel=_("Test houses"),
        ylabel=_("Gap (dollars)"),
        title=_("Width: {width} dollars").format(width=width),
    )
    add_legend(figure)
    alt = _("With {size} test houses, the gap's interval goes from {low} to {high} dollars.")
    return figure, alt.format(size=size, **interval)


def growing_test_set(start: int = 200) -> Explorer:
    """Add houses to the test set, and watch the gap's interval narrow."""
    return Explorer(interval_and_size, _("Test houses"), SIZES, start)
