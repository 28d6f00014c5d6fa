"""The picture of the lesson on the MAPE."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from regmetrics.kit.author import BLUE, RED, SKY, _, add_legend, listed, number, panels, picture


@picture
def relative_errors(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Figure, str]:
    """Each house's error in thousands of dollars, and beside it as a share of its price."""
    actual = np.asarray(y_true, dtype=float)
    errors = np.abs(actual - np.asarray(y_pred, dtype=float))
    percents = 100 * errors / actual
    places = np.arange(len(actual))
    figure, (left, right) = panels(1, 1)
    left.bar(places - 0.2, actual, 0.4, color=SKY, label=_("Actual price"))
    bars = left.bar(places + 0.2, errors, 0.4, color=RED, label=_("Absolute error"))
    left.bar_label(bars, [number(error) for error in errors])
    left.set(ylabel=_("Thousands of dollars"), title=f"MAE = {number(errors.mean())}")
    bars = right.bar(places, percents, 0.6, color="white", edgecolor=RED, hatch="//")
    right.bar_label(bars, [f"{number(percent, 1)}%" for percent in percents])
    right.axhline(percents.mean(), color=BLUE, linewidth=2, label="MAPE")
    mape = number(percents.mean(), 1)
    right.set(ylabel=_("Relative error (%)"), title=f"MAPE = {mape}%")
    right.margins(y=0.1)
    for axes in (left, right):
        axes.set_xticks(places, [number(price) for price in actual])
        axes.set_xlabel(_("Price of the house"))
    add_legend(figure)
    alt = _(
        "Houses that cost {prices} thousand dollars are missed by {errors}. As percentages of the "
        "prices, the errors are {percents}. Their mean, the MAPE, is {mape}%."
    )
    lists = {"prices": listed(actual), "errors": listed(errors), "percents": listed(percents)}
    return figure, alt.format(mape=mape, **lists)
