"""The explorer of a tree's depth: its training error and its test error part ways."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from regmetrics.kit.author import BLACK, BLUE, RED, Explorer, _, add_legend, number, panels, picture

from .. import datasets

DEPTHS = range(1, 21)
# As many dots of each set, so that neither cloud looks wider for having more.
_DOTS = 300


def tree_depth(start: int = 2) -> Explorer:
    """Let a tree ask more questions, and watch it overfit."""
    return Explorer(_depth_and_errors, _("Depth of the tree"), DEPTHS, start)


@cache
def _predictions(depth: int) -> list[tuple[Any, Any]]:
    """Prices and predictions in the lesson's training set, then in its test set."""
    from sklearn.model_selection import train_test_split
    from sklearn.tree import DecisionTreeRegressor

    houses = datasets.houses()
    x, y = houses[["area_m2", "year_built", "lot_m2"]].to_numpy(), houses["price"].to_numpy()
    x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=0.25, random_state=0)
    tree = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(x_train, y_train)
    return [(y_train, tree.predict(x_train)), (y_test, tree.predict(x_test))]


def errors(depth: int) -> list[float]:
    """The training MAE and the test MAE."""
    return [np.abs(actual - predicted).mean() for actual, predicted in _predictions(depth)]


@picture
def _depth_and_errors(depth: int) -> tuple[Figure, str]:
    figure, (*clouds, curves) = panels(1, 1, 1.15)
    so_far = np.array([errors(each) for each in DEPTHS[:depth]]) / 1000
    maes = [number(round(error, -2), 0) for error in errors(depth)]
    styles = ((_("Training set"), BLUE, "o--"), (_("Test set"), RED, "s-"))
    for place, (name, colour, line) in enumerate(styles):
        actual, predicted = (column[:_DOTS] / 1000 for column in _predictions(depth)[place])
        axes = clouds[place]
        axes.axline((0, 0), slope=1, color=BLACK, linewidth=1, label=_("No error"))
        axes.plot(predicted, actual, ".", color=colour, markersize=4)
        axes.set(xlim=(0, 780), ylim=(0, 780), title=f"{name}\nMAE ≈ {maes[place]}")
        axes.set(xlabel=_("Prediction (thousands)"), xticks=range(0, 800, 200))
        curves.plot(DEPTHS[:depth], so_far[:, place], line, c=colour, markersize=3, label=name)
    clouds[0].set_ylabel(_("Price (thousands)"))
    curves.set(xlim=(0, 21), ylim=(0, 48), xlabel=_("Depth of the tree"))
    curves.set_ylabel(_("MAE (thousands)"))
    add_legend(figure)
    alt = _(
        "A tree of depth {depth} has an MAE of about {train} dollars on the training set, and "
        "about {test} dollars on the test set."
    )
    return figure, alt.format(depth=depth, train=maes[0], test=maes[1])
