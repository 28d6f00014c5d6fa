"""The marks that pictures and explorers of the deliveries have in common."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from regmetrics.kit.author import BLACK, BLUE, GREY, RED, _, number

CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}


def floats(values: ArrayLike) -> np.ndarray:
    return np.asarray(values, dtype=float)


# In NumPy, because importing scikit-learn would hold up the first picture by a second.
def mae(errors: np.ndarray) -> float:
    return float(np.abs(errors).mean())


def mse(errors: np.ndarray) -> float:
    return float((errors**2).mean())


def rmse(errors: np.ndarray) -> float:
    return mse(errors) ** 0.5


def delivery_axis(axes: Axes, count: int, spacing: float = 1) -> np.ndarray:
    """Number the deliveries along the x axis, and return where each one stands."""
    places = np.arange(count) * spacing
    axes.set_xticks(places, [str(row + 1) for row in range(count)])
    axes.set_xlabel(_("Delivery"))
    return places


def draw_actual(axes: Axes, places: np.ndarray, y_true: np.ndarray) -> None:
    axes.plot(places, y_true, "o", color=BLACK, markersize=6, zorder=4, label=_("Actual value"))
    axes.set_ylabel(_("Time (min)"))


def draw_predicted(axes: Axes, places: np.ndarray, y_pred: np.ndarray) -> None:
    axes.plot(places, y_pred, "_", color=BLUE, markersize=16, mew=2.5, label=_("Prediction"))


def draw_baseline(axes: Axes, y_true: np.ndarray) -> None:
    axes.axhline(y_true.mean(), color=GREY, linestyle="--", label=_("Mean of the actual values"))


def draw_residuals(
    axes: Axes, places: np.ndarray, y_true: np.ndarray, y_pred: np.ndarray, beside: bool = False
) -> None:
    """A line from each prediction to its actual value, labelled beyond the dot or beside it."""
    axes.vlines(places, y_pred, y_true, color=RED, linewidth=2.5, zorder=1, label=_("Residual"))
    for place, actual, predicted in zip(places, y_true, y_pred, strict=True):
        label = ("+" if actual > predicted else "") + number(actual - predicted)
        away = (22, 0) if beside else (0, 10 if actual >= predicted else -11)
        text = axes.annotate(label, (place, actual), away, textcoords="offset points", **CENTRED)
        text.set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 0.5})
    axes.set_xlim(-0.5, len(places) - 0.5)


def draw_square(
    axes: Axes, x: float, y: float, side: float, colour: str = RED, label: str = ""
) -> None:
    """A square to the right of x: above y, or below it when the side is negative."""
    axes.add_patch(
        Rectangle(
            (x, y), abs(side), side, facecolor=to_rgba(colour, 0.25), edgecolor=colour, label=label
        )
    )
    axes.set_aspect("equal")


def draw_error_bars(axes: Axes, errors: np.ndarray, tallest: float) -> None:
    """A bar for each delivery's error, with its value inside if there is room."""
    bars = axes.bar(delivery_axis(axes, len(errors)), errors, width=0.8, color=to_rgba(RED, 0.45))
    labels = [number(error) if abs(error) > tallest / 7 else "" for error in errors]
    axes.bar_label(bars, labels, padding=-14)


def draw_mae_and_rmse(axes: Axes, errors: np.ndarray) -> dict[str, str]:
    """Draw both metrics as levels, and return them as text."""
    axes.axhline(mae(errors), color=BLUE, linewidth=2, label="MAE")
    axes.axhline(rmse(errors), color=BLACK, linewidth=2, linestyle="--", label="RMSE")
    return {"mae": number(mae(errors)), "rmse": number(rmse(errors))}
