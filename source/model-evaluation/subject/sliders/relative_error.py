"""The explorer of the lesson on the MAPE."""

import numpy as np
from matplotlib.figure import Figure

from regmetrics.kit.author import (
    BLACK,
    BLUE,
    GREY,
    RED,
    Explorer,
    _,
    add_legend,
    number,
    panels,
    picture,
)

# In thousands of dollars. The MAPE is lowest at 100, far below the median.
PRICES = np.array([80.0, 100, 200, 300, 400])
CONSTANTS = range(0, 401, 10)


def one_price(start: int = 200) -> Explorer:
    """MAPE: slide one prediction for five houses, and find that a low one wins."""
    return Explorer(_constant_and_mape, _("Prediction"), CONSTANTS, start)


def _percents(constant: int) -> np.ndarray:
    return 100 * np.abs(PRICES - constant) / PRICES


@picture
def _constant_and_mape(constant: int) -> tuple[Figure, str]:
    figure, (left, right) = panels(3, 2)
    places, percents = np.arange(1, len(PRICES) + 1), _percents(constant)
    left.plot(places, PRICES, "o", color=BLACK, zorder=4, label=_("Actual price"))
    left.axhline(constant, color=BLUE, linewidth=2, label=_("Prediction"))
    left.vlines(places, constant, PRICES, color=RED, linewidth=2.5, label=_("Absolute error"))
    for place, price, percent in zip(places, PRICES, percents, strict=True):
        away = (0, 7 if price >= constant else -15)
        left.annotate(
            f"{percent:.0f}%", (place, price), away, textcoords="offset points", ha="center"
        )
    left.set(xlim=(0.5, len(PRICES) + 0.5), ylim=(-10, 450), xticks=places, yticks=CONSTANTS[::10])
    left.set(xlabel=_("House"), ylabel=_("Thousands of dollars"))
    left.set_title(_("Always predict {constant}").format(constant=constant))
    mape = number(percents.mean(), 1)
    right.plot(CONSTANTS, [_percents(value).mean() for value in CONSTANTS], color=GREY)
    right.plot(constant, percents.mean(), "D", color=BLUE, markeredgecolor=BLACK, markersize=8)
    right.set(
        xlabel=_("Prediction"), xticks=CONSTANTS[::10], ylim=(0, 180), yticks=[0, 50, 100, 150]
    )
    right.set(ylabel="MAPE (%)", title=f"MAPE = {mape}%")
    add_legend(figure)
    alt = _("Predicting {constant} thousand dollars for all five houses gives a MAPE of {mape}%.")
    return figure, alt.format(constant=constant, mape=mape)
