"""Pictures of many rows at once: the penguins, and residual plots."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from regmetrics.kit.author import BLACK, BLUE, RED, SKY, _, add_legend, number, panels, picture


@picture
def penguins(table: pd.DataFrame, band: float | None = None) -> tuple[Figure, str]:
    """Mass against flipper length, with the model's line and a band of grams on each side."""
    figure, (axes,) = panels(1, height=3.8)
    line = table.sort_values("flipper_mm")
    flipper, predicted = line["flipper_mm"], line["predicted_g"]
    axes.plot(flipper, line["mass_g"], ".", color=BLACK, alpha=0.6, label=_("One penguin"))
    axes.plot(flipper, predicted, color=BLUE, linewidth=2.5, label=_("Prediction"))
    axes.set(xlabel=_("Flipper length (mm)"), ylabel=_("Body mass (g)"))
    if band is None:
        axes.set_title(_("Longer flippers, heavier penguin"))
        alt = _(
            "Body mass against flipper length for {count} penguins. The dots scatter around "
            "the rising straight line of the predictions."
        ).format(count=len(table))
    else:
        inside = ((line["mass_g"] - predicted).abs() <= band).mean()
        values = {"band": number(band, 0), "share": f"{inside:.0%}"}
        label = f"± {values['band']} g"
        axes.fill_between(
            flipper, predicted - band, predicted + band, fc=to_rgba(SKY, 0.35), label=label
        )
        axes.set_title(_("{share} of the penguins are within {band} g").format(**values))
        alt = _(
            "Body mass against flipper length. A band of {band} grams on each side of the line "
            "of the predictions holds {share} of the penguins."
        ).format(**values)
    add_legend(figure)
    return figure, alt


@picture
def penguin_residuals(table: pd.DataFrame) -> tuple[Figure, str]:
    """Residuals against predictions, with a panel for each species."""
    species = table.assign(residual=table["mass_g"] - table["predicted_g"]).groupby("species")
    figure, all_axes = panels(*[1] * species.ngroups, sharex=True, sharey=True)
    means = []
    for axes, (name, rows) in zip(all_axes, species, strict=True):
        mean = rows["residual"].mean()
        _draw_cloud(axes, rows["predicted_g"].to_numpy(), rows["residual"].to_numpy())
        axes.axhline(mean, color=RED, linewidth=2, linestyle="--", label=_("Mean residual"))
        means.append(f"{name}: {number(mean, 0)} g")
        axes.set(title=means[-1], xlabel=_("Prediction (g)"))
    all_axes[0].set_ylabel(_("Residual (g)"), labelpad=0)
    add_legend(figure)
    alt = _("Residuals against predictions for each species. The mean residuals are {means}.")
    return figure, alt.format(means=", ".join(means))


@picture
def residual_patterns() -> tuple[Figure, str]:
    """Three residual plots of made-up deliveries: no pattern, a curve and a funnel."""
    predicted = np.linspace(20, 100, 120)
    noise = np.random.default_rng(4).normal(size=len(predicted))
    patterns = {
        _("No pattern"): 4 * noise,
        _("A curve"): 2 * noise + (predicted - 60) ** 2 / 70 - 8,
        _("A funnel"): noise * (predicted - 15) / 9,
    }
    figure, all_axes = panels(1, 1, 1, sharey=True, height=3)
    for axes, (title, residual) in zip(all_axes, patterns.items(), strict=True):
        _draw_cloud(axes, predicted, residual)
        axes.set(title=title, xlabel=_("Prediction (min)"))
    all_axes[0].set_ylabel(_("Residual (min)"))
    return figure, _(
        "Three plots of residuals against predictions: an even cloud around zero, a U-shaped "
        "curve, and a funnel that widens as the predictions grow."
    )


def _draw_cloud(axes: Axes, predicted: np.ndarray, residual: np.ndarray) -> None:
    axes.axhline(0, color=BLACK, linewidth=1)
    axes.plot(predicted, residual, ".", color=BLUE, alpha=0.7)
