"""Pictures of a few deliveries, timed in minutes: one for each idea of the course."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from regmetrics.kit.author import (
    BLACK,
    BLUE,
    GREY,
    RED,
    _,
    add_legend,
    listed,
    number,
    panels,
    picture,
)

from . import drawing


@picture
def residuals(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Figure, str]:
    """Actual and predicted times, with the residuals between them."""
    actual, predicted = drawing.floats(y_true), drawing.floats(y_pred)
    figure, (axes,) = panels(1, height=4)
    places = drawing.delivery_axis(axes, len(actual))
    drawing.draw_actual(axes, places, actual)
    drawing.draw_predicted(axes, places, predicted)
    drawing.draw_residuals(axes, places, actual, predicted)
    axes.margins(y=0.12)
    axes.set_title(_("Residual = actual value − prediction"))
    add_legend(figure)
    alt = _("A line joins each prediction to its actual time. The residuals are {values} minutes.")
    return figure, alt.format(values=listed(actual - predicted))


@picture
def absolute_errors(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Figure, str]:
    """The residuals with and without their signs, and the MAE."""
    residual = drawing.floats(y_true) - drawing.floats(y_pred)
    figure, (left, right) = panels(1, 1, sharey=True)
    for axes, errors in ((left, residual), (right, np.abs(residual))):
        drawing.draw_error_bars(axes, errors, np.abs(residual).max())
        axes.axhline(0, color=BLACK, linewidth=0.8)
        axes.axhline(errors.mean(), color=BLUE, linewidth=2, label=_("Mean of the bars"))
    values = {"mean": number(residual.mean()), "mae": number(drawing.mae(residual))}
    left.set(ylabel=_("Error (min)"), title=_("With signs: mean {mean} min").format(**values))
    right.set_title(_("Without signs: MAE {mae} min").format(**values))
    add_legend(figure)
    alt = _(
        "Two bar charts of the errors. With signs, the bars point up and down and their mean is "
        "{mean} minutes. Without signs, all point up and their mean, the MAE, is {mae} minutes."
    )
    return figure, alt.format(**values)


@picture
def squared_errors(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Figure, str]:
    """Each error as the side of a square."""
    sides = np.abs(drawing.floats(y_true) - drawing.floats(y_pred))
    figure, (axes,) = panels(1, height=3.1)
    _draw_row_of_squares(axes, sides)
    axes.set_title(_("Each error becomes the side of a square"))
    alt = _("Errors of {sides} minutes drawn as squares, with areas of {areas} square minutes.")
    return figure, alt.format(sides=listed(sides), areas=listed(sides**2))


@picture
def mean_square(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Figure, str]:
    """The square of average area: its area is the MSE and its side the RMSE."""
    sides = np.abs(drawing.floats(y_true) - drawing.floats(y_pred))
    mse, rmse = drawing.mse(sides), drawing.rmse(sides)
    figure, (axes,) = panels(1, height=2.9)
    start = _draw_row_of_squares(axes, sides) + rmse / 2
    values = {"mse": number(mse), "rmse": number(rmse)}
    drawing.draw_square(axes, start, 0, rmse, BLUE)
    axes.hlines(rmse, start, start + rmse, color=BLUE, linewidth=4)
    middle = start + rmse / 2
    axes.text(middle, rmse / 2, f"MSE\n{values['mse']} min²", **drawing.CENTRED)
    axes.text(middle, rmse * 1.08, f"RMSE\n{values['rmse']} min", ha="center", weight="bold")
    axes.set_xlim(right=start + rmse * 1.2)
    axes.set_title(_("The RMSE is the side of the average square"))
    alt = _(
        "The squared errors, and beside them a square of their average area. Its area is the "
        "MSE, {mse} square minutes. Its side is the RMSE, {rmse} minutes."
    )
    return figure, alt.format(**values)


@picture
def against_the_mean(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Figure, str]:
    """The squared errors of always predicting the mean, beside those of the model."""
    actual, predicted = drawing.floats(y_true), drawing.floats(y_pred)
    baseline = np.full_like(actual, actual.mean())
    figure, (left, right) = panels(1, 1, sharex=True, sharey=True, height=3.3)
    spacing = max(np.abs(actual - baseline).max(), np.abs(actual - predicted).max()) * 1.1
    for axes, guesses, colour in ((left, baseline, GREY), (right, predicted, RED)):
        places = drawing.delivery_axis(axes, len(actual), spacing)
        drawing.draw_actual(axes, places, actual)
        axes.margins(y=0.12)
        for place, value, guess in zip(places, actual, guesses, strict=True):
            drawing.draw_square(axes, place, guess, value - guess, colour)
    drawing.draw_baseline(left, actual)
    drawing.draw_predicted(right, places, predicted)
    areas = {
        "baseline": number(((actual - baseline) ** 2).sum()),
        "model": number(((actual - predicted) ** 2).sum()),
    }
    left.set_title(_("Always the mean: {baseline} min²").format(**areas))
    right.set(title=_("The model: {model} min²").format(**areas), ylabel="")
    add_legend(figure)
    alt = _(
        "Two sets of errors drawn as squares. Always predicting the mean gives a total area of "
        "{baseline} square minutes. The model gives {model}."
    )
    return figure, alt.format(**areas)


@picture
def two_apps(errors_a: ArrayLike, errors_b: ArrayLike) -> tuple[Figure, str]:
    """The absolute errors of two apps, each with its MAE and RMSE."""
    figure, both = panels(1, 1, sharey=True)
    tallest = np.abs(np.append(errors_a, errors_b)).max()
    titles = []
    for axes, app, errors in zip(both, "AB", (errors_a, errors_b), strict=True):
        sizes = np.abs(drawing.floats(errors))
        drawing.draw_error_bars(axes, sizes, tallest)
        values = drawing.draw_mae_and_rmse(axes, sizes)
        titles.append(_("App {app}: MAE {mae}, RMSE {rmse}").format(app=app, **values))
        axes.set_title(titles[-1])
    both[0].set_ylabel(_("Absolute error (min)"))
    add_legend(figure)
    alt = _("Bar charts of the errors of two apps, in minutes. {first}. {second}.")
    return figure, alt.format(first=titles[0], second=titles[1])


def _draw_row_of_squares(axes: Axes, sides: np.ndarray) -> float:
    """Stand the squares in a row, each with its area. Return where the row ends."""
    tallest = sides.max() or 1
    gap = tallest / 5
    ends = np.cumsum(sides + gap)
    for end, side in zip(ends, sides, strict=True):
        drawing.draw_square(axes, end - side, 0, side)
        axes.text(end - side / 2, side / 2, f"{number(side**2)} min²", **drawing.CENTRED)
    axes.set_xticks(ends - sides / 2, [str(row + 1) for row in range(len(sides))])
    axes.set(xlim=(0, ends[-1] + gap), ylim=(0, tallest * 1.05))
    axes.set(xlabel=_("Delivery"), ylabel=_("Absolute error (min)"))
    return float(ends[-1])
