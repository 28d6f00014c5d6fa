"""The pictures of the lesson on the pinball loss."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from regmetrics.kit.author import (
    BLACK,
    BLUE,
    GREY,
    RED,
    SKY,
    _,
    add_legend,
    listed,
    number,
    panels,
    picture,
)


@picture
def two_slopes(y_true: ArrayLike, y_pred: ArrayLike, alpha: float) -> tuple[Figure, str]:
    """The penalty for any residual, and for each of these deliveries."""
    residuals = np.asarray(y_true, dtype=float) - np.asarray(y_pred, dtype=float)
    penalties = np.maximum(alpha * residuals, (alpha - 1) * residuals)
    reach = 1.2 * np.abs(residuals).max() or 1
    figure, (left, right) = panels(1, 1)
    deliveries = np.arange(1, len(residuals) + 1)
    right.bar(deliveries, np.abs(residuals), fill=False, edgecolor=GREY, label=_("Absolute error"))
    sides = (
        (residuals < 0, -reach, 1 - alpha, SKY, "", _("Prediction too high")),
        (residuals >= 0, reach, alpha, RED, "//", _("Prediction too low")),
    )
    for rows, end, weight, colour, hatch, label in sides:
        left.plot([0, end], [0, weight * reach], color=colour, linewidth=3)
        left.text(end / 2, 0.85 * reach, f"× {number(weight)}", ha="center", fontweight="bold")
        bars = right.bar(deliveries[rows], penalties[rows], color=colour, hatch=hatch, label=label)
        right.bar_label(bars, [number(penalty) for penalty in penalties[rows]])
    left.plot(residuals, penalties, "o", color=BLACK)
    left.axvline(0, color=GREY, linewidth=0.8)
    left.locator_params(axis="x", steps=[1, 2, 5, 10])
    left.set(xlabel=_("Residual (min)"), ylabel=_("Penalty (min)"), ylim=(0, reach))
    left.set_title(_("Each side has its own weight"))
    right.set(xlabel=_("Delivery"), xticks=deliveries, ylim=(0, reach))
    right.set_title(_("The penalty of each delivery"))
    add_legend(figure)
    alt = _(
        "A tilted V: an error weighs {low} if the prediction is too low, and {high} if it is too "
        "high. Residuals of {residuals} minutes get penalties of {penalties}."
    )
    weights = {"low": number(alpha), "high": number(1 - alpha)}
    return figure, alt.format(residuals=listed(residuals), penalties=listed(penalties), **weights)


@picture
def bicycles_ready(
    features: pd.DataFrame, rentals: pd.Series, mean_model: Any, quantile_model: Any
) -> tuple[Figure, str]:
    """The rentals in each hour of the working days, and what two models predict for them."""
    is_working = features["working_day"] == 1
    rows = features[is_working].sort_values("hour")
    figure, (axes,) = panels(1, height=3.8)
    dots = features["hour"][is_working], rentals[is_working]
    axes.plot(*dots, ".", color="#BBBBBB", markersize=4, label=_("Actual value"))
    mean, quantile = mean_model.predict(rows), quantile_model.predict(rows)
    axes.plot(rows["hour"], mean, "--", color=BLACK, label="mean_model")
    axes.plot(rows["hour"], quantile, color=BLUE, linewidth=2, label="quantile_model")
    axes.set(xlabel=_("Hour of the day"), xticks=range(0, 24, 2), ylabel=_("Bicycles"))
    axes.set_title(_("Working days in the test set"))
    add_legend(figure)
    alt = _(
        "Rentals by hour, with peaks in the morning and in the evening. The lines of the two "
        "models are close together at night, and far apart at the peaks."
    )
    return figure, alt
