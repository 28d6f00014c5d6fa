"""What each explorer draws at one position of its slider."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regmetrics.kit.author import BLACK, BLUE, GREY, RED, _, add_legend, number, panels, picture

from .. import data
from ..plots import drawing

# One very slow delivery pulls the mean (70) away from the median (55).
TIMES = np.array([40.0, 50, 55, 65, 140])
CONSTANTS = range(40, 101)
SMALL_ERRORS = np.full(9, 2.0)
OUTLIERS = range(41)
SHIFTS = range(-20, 21)


@picture
def constant_and_mae(constant: int) -> tuple[Figure, str]:
    figure, (left, right) = panels(3, 2)
    places = _draw_constant(left, constant, spacing=1)
    drawing.draw_residuals(left, places, TIMES, np.full_like(TIMES, constant))
    mae = number(drawing.mae(TIMES - constant))
    _draw_curve(right, constant, [drawing.mae(TIMES - value) for value in CONSTANTS])
    right.set(ylabel="MAE (min)", title=f"MAE = {mae} min")
    add_legend(figure)
    alt = _("Predicting {constant} minutes for all five deliveries gives an MAE of {mae} minutes.")
    return figure, alt.format(constant=constant, mae=mae)


@picture
def constant_and_mse(constant: int) -> tuple[Figure, str]:
    figure, (left, right) = panels(2, 1)
    places = _draw_constant(left, constant, spacing=28)
    for place, time in zip(places, TIMES, strict=True):
        drawing.draw_square(left, place, constant, time - constant, label=_("Squared error"))
    left.set_xlim(-8, 216)
    mse = number(drawing.mse(TIMES - constant))
    _draw_curve(right, constant, [drawing.mse(TIMES - value) for value in CONSTANTS])
    right.set(ylabel="MSE (min²)", title=f"MSE = {mse} min²")
    add_legend(figure)
    alt = _(
        "Predicting {constant} minutes for all five deliveries gives squares whose average "
        "area, the MSE, is {mse} square minutes."
    )
    return figure, alt.format(constant=constant, mse=mse)


@picture
def outlier_and_gap(outlier: int) -> tuple[Figure, str]:
    figure, (left, right) = panels(3, 2)
    # One row of errors for each position of the slider.
    every = np.array([np.append(SMALL_ERRORS, last) for last in OUTLIERS])
    errors = np.abs(np.append(SMALL_ERRORS, outlier))
    drawing.draw_error_bars(left, errors, OUTLIERS[-1])
    values = drawing.draw_mae_and_rmse(left, errors)
    values["ratio"] = f"{drawing.rmse(errors) / drawing.mae(errors):.2f}"
    left.set(ylim=(0, 42), yticks=OUTLIERS[::10], ylabel=_("Absolute error (min)"))
    left.set_title(f"MAE = {values['mae']} min    RMSE = {values['rmse']} min")
    for metric, colour, dashes in ((drawing.mae, BLUE, "-"), (drawing.rmse, BLACK, "--")):
        right.plot(OUTLIERS, [metric(row) for row in every], color=colour, linestyle=dashes)
        right.plot(outlier, metric(errors), "D", color=colour)
    right.set(xlabel=_("Last error (min)"), xticks=OUTLIERS[::10], yticks=[0, 5, 10])
    right.set(ylabel="MAE, RMSE (min)", title=f"RMSE / MAE = {values['ratio']}")
    add_legend(figure)
    alt = _(
        "Nine small errors and one of {outlier} minutes. The MAE is {mae} minutes and the RMSE "
        "is {rmse} minutes, {ratio} times as much."
    )
    return figure, alt.format(outlier=outlier, **values)


@picture
def shift_and_r2(shift: int) -> tuple[Figure, str]:
    example = data.example()
    actual, predicted = drawing.floats(example["y_true"]), drawing.floats(example["y_pred"]) + shift
    figure, (left, right) = panels(3, 2)
    places = drawing.delivery_axis(left, len(actual))
    drawing.draw_actual(left, places, actual)
    drawing.draw_predicted(left, places, predicted)
    drawing.draw_residuals(left, places, actual, predicted, beside=True)
    drawing.draw_baseline(left, actual)
    left.set(ylim=(28, 110), yticks=[40, 60, 80, 100])
    baseline, model = ((actual - actual.mean()) ** 2).sum(), ((actual - predicted) ** 2).sum()
    values = {"baseline": number(baseline), "model": number(model)}
    r2 = number(1 - model / baseline)
    bars = right.bar([_("The mean"), _("The model")], [baseline, model], 0.6, color=[GREY, RED])
    right.bar_label(bars, list(values.values()))
    right.set(ylim=(0, 1950), yticks=[0, 500, 1000, 1500], title=f"R² = {r2}")
    right.set_ylabel(_("Sum of squares (min²)"))
    add_legend(figure)
    alt = _(
        "The model's squared errors add up to {model} square minutes, against {baseline} for "
        "always predicting the mean. R² is {r2}."
    )
    return figure, alt.format(r2=r2, **values)


def _draw_constant(axes: Axes, constant: int, spacing: float) -> np.ndarray:
    places = drawing.delivery_axis(axes, len(TIMES), spacing)
    drawing.draw_actual(axes, places, TIMES)
    axes.axhline(constant, color=BLUE, linewidth=2, label=_("Prediction"))
    axes.set(ylim=(22, 158), yticks=[40, 80, 120])
    axes.set_title(_("Always predict {constant} min").format(constant=constant))
    return places


def _draw_curve(axes: Axes, constant: int, scores: list[float]) -> None:
    """The metric for every constant, with a mark at the chosen one."""
    axes.plot(CONSTANTS, scores, color=GREY)
    score = np.interp(constant, CONSTANTS, scores)
    axes.plot(constant, score, "D", color=BLUE, markeredgecolor=BLACK, markersize=8)
    axes.set(xlabel=_("Prediction (min)"), xticks=CONSTANTS[::20])
    axes.locator_params(axis="y", nbins=5, steps=[1, 2.5, 5, 10])
