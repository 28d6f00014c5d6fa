"""The pictures of the lesson on comparing models."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from regmetrics.kit.author import BLACK, BLUE, RED, SKY, _, add_legend, number, panels, picture


def resampled_means(column: pd.Series, first_state: int = 0) -> np.ndarray:
    """The means of the 1,000 resamples that the lesson draws with `sample`, but sooner."""
    dice, values, means = np.random.RandomState(), column.to_numpy(), []
    for state in range(first_state, first_state + 1000):
        dice.seed(state)
        means.append(values[dice.randint(len(values), size=len(values))].mean())
    return np.array(means)


def ends(gaps: Sequence[float]) -> np.ndarray:
    return np.quantile(gaps, [0.025, 0.975])


def draw_gaps(axes: Axes, gaps: Sequence[float], limits: tuple[int, int]) -> dict[str, str]:
    """A histogram of gaps, with their interval and the line of 0. Returns the ends as text."""
    low, high = ends(gaps)
    axes.axvspan(low, high, color=SKY, alpha=0.35, linewidth=0, label=_("95% interval"))
    axes.hist(gaps, bins=np.linspace(*limits, 61), color=BLUE, label=_("Resamples"))
    axes.axvline(0, color=BLACK, linestyle="--", label=_("No gap"))
    axes.set(xlim=limits, xlabel=_("MAE of A − MAE of B (dollars)"))
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return {"low": number(round(low, -2)), "high": number(round(high, -2))}


@picture
def gap_histogram(gaps: Sequence[float]) -> tuple[Figure, str]:
    figure, (axes,) = panels(1)
    interval = draw_gaps(axes, gaps, (-2500, 3800))
    axes.set(ylabel=_("Resamples"), title=_("From {low} to {high}").format(**interval))
    axes.text(0.02, 0.9, "← " + _("A wins"), transform=axes.transAxes)
    axes.text(0.98, 0.9, _("B wins") + " →", transform=axes.transAxes, ha="right")
    add_legend(figure)
    alt = _("A histogram of the gaps. The middle 95% of them go from {low} to {high} dollars.")
    return figure, alt.format(**interval)


@picture
def paired_and_apart(errors: pd.DataFrame) -> tuple[Figure, str]:
    figure, (left, right) = panels(1, 1, sharey=True)
    a, b = errors["error_a"], errors["error_b"]
    draw_gaps(left, resampled_means(a - b), (-12000, 12000))
    draw_gaps(right, resampled_means(a) - resampled_means(b, first_state=1000), (-12000, 12000))
    left.set(ylabel=_("Resamples"), title=_("Right: the same houses for both"))
    right.set(title=_("Wrong: other houses for each"))
    add_legend(figure)
    return figure, _(
        "Two histograms of gaps. With the same houses for both models it is narrow. With other "
        "houses for each, it is over four times as wide."
    )


def _draw_splits(axes: Axes, splits: dict[str, tuple[np.ndarray, np.ndarray]]) -> None:
    """A row of marks for each split, from its training rows and its test rows."""
    for place, (train, test) in enumerate(splits.values()):
        axes.plot(train, [place] * len(train), "s", color=SKY, markersize=9, label=_("Training"))
        axes.plot(test, [place] * len(test), "o", color=RED, markersize=9, label=_("Test"))
    axes.set_yticks(range(len(splits)), list(splits))
    axes.set(ylim=(len(splits) - 0.5, -0.5), xticks=[], xlabel=_("Time") + " →")
    axes.tick_params(left=False)
    axes.spines["left"].set_visible(False)
    axes.set_position([0.15, axes.get_position().y0 - 0.08, 0.83, axes.get_position().height + 0.2])


@picture
def shuffled_and_in_time() -> tuple[Figure, str]:
    figure, (axes,) = panels(1, height=1.9)
    rows, scattered = np.arange(30), np.array([2, 8, 11, 17, 22, 27])
    shuffled, in_time = (np.delete(rows, scattered), scattered), (rows[:24], rows[24:])
    _draw_splits(axes, {_("Shuffled"): shuffled, _("In time"): in_time})
    add_legend(figure)
    return figure, _(
        "Two rows of hours in order of time. In the shuffled split, test hours lie between "
        "training hours. In the split in time, they all come at the end."
    )


@picture
def forward_splits() -> tuple[Figure, str]:
    from sklearn.model_selection import TimeSeriesSplit

    figure, (axes,) = panels(1, height=2.5)
    splits = enumerate(TimeSeriesSplit(n_splits=4, test_size=3).split(range(30)), start=1)
    _draw_splits(axes, {_("Split {count}").format(count=count): rows for count, rows in splits})
    add_legend(figure)
    return figure, _(
        "Four splits in time. Each tests on the hours that come right after its training hours, "
        "and the next split adds those to its training."
    )
