"""Pictures for the lesson on a model of your own: a split, its folds, and a residual plot."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regmetrics.kit.author import BLACK, BLUE, RED, SKY, _, add_legend, panels, picture

_PALE = "#DDDDDD"
_WHOLE_FIGURE = (0.02, 0.02, 0.96, 0.96)


@picture
def four_parts() -> tuple[Figure, str]:
    """A table cut into features and target, and into training rows and test rows."""
    figure, (axes,) = panels(1, height=2.2)
    axes.set_position(_WHOLE_FIGURE)
    for top, rows, suffix, colour, words in (
        (0, 3, "train", SKY, _("Training set:\nthe model learns from these")),
        (3, 1, "test", RED, _("Test set:\nkept aside, to score it")),
    ):
        _block(axes, (0, top), (3, rows), colour, f"X_{suffix}", family="monospace")
        _block(axes, (3, top), (1.2, rows), colour, f"y_{suffix}", family="monospace")
        axes.text(4.35, top + rows / 2, words, va="center")
    for middle, words in ((1.5, _("Features")), (3.6, _("Target"))):
        axes.text(middle, -0.15, words, ha="center", weight="bold")
    axes.set(xlim=(-0.1, 6.8), ylim=(4.1, -0.6))
    axes.axis("off")
    return figure, _(
        "A table cut into four parts. Most rows are the training set, with their features in "
        "X_train and their target in y_train. The other rows are X_test and y_test."
    )


@picture
def five_folds() -> tuple[Figure, str]:
    """The five rounds of a cross-validation, with the test set apart."""
    figure, (axes,) = panels(1, height=2.3)
    axes.set_position(_WHOLE_FIGURE)
    for row in range(5):
        axes.text(
            -0.1, row + 0.5, _("Round {number}").format(number=row + 1), ha="right", va="center"
        )
        for fold in range(5):
            colour, word = (BLUE, _("Score")) if fold == row else (SKY, _("Learn"))
            _block(axes, (fold, row), (1, 1), colour, word)
    _block(axes, (5.2, 0), (1.6, 5), _PALE, _("Not used"))
    for middle, words in ((2.5, _("Training set, in 5 folds")), (6, _("Test set"))):
        axes.text(middle, -0.2, words, ha="center", weight="bold")
    axes.set(xlim=(-0.8, 6.9), ylim=(5.1, -0.7))
    axes.axis("off")
    return figure, _(
        "The training set is cut into five folds. In each of five rounds, a model learns from four "
        "folds and is scored on the other one. The test set is not used."
    )


@picture
def house_residuals(y_true: Any, y_pred: Any) -> tuple[Figure, str]:
    """Residuals against predictions, with a ring round the lowest dot."""
    predicted = np.asarray(y_pred)
    residuals = np.asarray(y_true) - predicted
    lowest = residuals.argmin()
    figure, (axes,) = panels(1, height=3.8)
    axes.set_position((0.14, 0.23, 0.82, 0.67))
    axes.axhline(0, color=BLACK, linewidth=1)
    axes.plot(predicted, residuals, ".", color=BLUE, alpha=0.6, label=_("One test house"))
    ring = {"mfc": "none", "mec": RED, "mew": 2, "markersize": 12}
    axes.plot(predicted[lowest], residuals[lowest], "o", **ring, label=_("The lowest residual"))
    axes.set(xlabel=_("Prediction (dollars)"), ylabel=_("Residual (dollars)"))
    axes.set_title(_("Where the model misses"))
    add_legend(figure)
    return figure, _(
        "Residuals against predicted prices. The cloud of dots around zero widens as the "
        "predictions grow, and two dots lie far below it on the right."
    )


def _block(
    axes: Axes,
    corner: tuple[float, float],
    size: tuple[float, float],
    colour: str,
    words: str,
    **font: Any,
) -> None:
    (left, top), (width, height) = corner, size
    axes.bar(left, height, width, top, align="edge", color=colour, edgecolor="white", linewidth=3)
    ink = "white" if colour == BLUE else BLACK
    axes.text(left + width / 2, top + height / 2, words, ha="center", va="center", c=ink, **font)
