"""The exercises on comparing models: a gap's interval, and a split in time."""

from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.author import (
    N_,
    Ask,
    Choice,
    Function,
    Mistake,
    Numbers,
    Section,
    Split,
    figures,
)

from .. import datasets
from .comparing_bootstrap import BOOTSTRAP

FEATURES = ["day", "hour", "working_day"]
MEANING = Section("09-comparing", N_("What the interval means"))


def _cut(gaps: pd.Series, tail: float) -> list[float]:
    return np.quantile(gaps, [tail, 1 - tail]).tolist()


def _days_of(features: Any) -> np.ndarray:
    """In an array, which has no names, the day is the column with the largest values."""
    table = pd.DataFrame(features)
    return table["day" if "day" in table else table.max().idxmax()].to_numpy()


def _split_after(hours: pd.DataFrame, last_day: int) -> list[Any]:
    past, future = hours[hours["day"] <= last_day], hours[hours["day"] > last_day]
    return [past[FEATURES], future[FEATURES], past["rentals"], future["rentals"]]


def _own_last_day() -> int:
    return figures("compare-split", "last_day")[0]


def _is_cut_elsewhere(X_train: Any, X_test: Any, y_train: Any, y_test: Any) -> bool:
    """A split that is in time, at another moment. `Split` itself names any other fault."""
    days = datasets.hours()["day"]
    return (
        len(X_train) != (days <= _own_last_day()).sum()
        and len(X_train) + len(X_test) == len(days)
        and _days_of(X_train).max() <= _days_of(X_test).min()
    )


def _mean_score(cv: Any, scoring: str = "neg_mean_absolute_error") -> float:
    from sklearn.model_selection import cross_val_score
    from sklearn.tree import DecisionTreeRegressor

    hours, tree = datasets.hours(), DecisionTreeRegressor(min_samples_leaf=5, random_state=0)
    return cross_val_score(tree, hours[FEATURES], hours["rentals"], cv=cv, scoring=scoring).mean()


@cache
def _forward(folds: int, test_hours: int | None, scoring: str = "neg_mean_absolute_error") -> float:
    from sklearn.model_selection import TimeSeriesSplit

    return _mean_score(TimeSeriesSplit(folds, test_size=test_hours), scoring)


@cache
def _in_folds(folds: int, seed: int | None = None) -> float:
    from sklearn.model_selection import KFold

    return _mean_score(KFold(folds, shuffle=seed is not None, random_state=seed))


EXERCISES = (
    BOOTSTRAP,
    Function(
        id="gap_interval",
        reread=Section("09-comparing", N_("The interval")),
        label=N_("interval"),
        parameters=("gaps", "share"),
        reference=lambda gaps, share: _cut(gaps, (1 - share) / 2),
        # Each end falls on one of the gaps, so it does not matter how a quantile interpolates.
        inputs=[
            ([30, -10, 80, 5, 12], 0.5),
            ([4, -9, 25, 0, 13, -2, 7, 40, 1, 18, -30], 0.8),
            ([(row * 17 % 41) ** 2 / 4 - 90 for row in range(41)], 0.95),
        ],
        student_gets=lambda value: pd.Series(value) if isinstance(value, list) else value,
        mistakes=(
            Mistake(
                "interval.tails-not-halved",
                N_("All that is left out cut from each end"),
                N_("What is left out must be shared between the two ends, half at each."),
                lambda gaps, share: _cut(gaps, 1 - share),
                variants=(lambda gaps, share: _cut(gaps, share),),
            ),
            Mistake(
                "interval.fixed-share",
                N_("Always the 95% interval"),
                N_("That is the middle 95%, whatever the share. Work both ends out from `share`."),
                lambda gaps, share: _cut(gaps, 0.025),
            ),
            Mistake(
                "interval.extremes",
                N_("The smallest and the largest gap"),
                N_("Those two hold all the gaps. Leave some out at each end, with a quantile."),
                lambda gaps, share: _cut(gaps, 0),
            ),
            Mistake(
                "interval.high-first",
                N_("The ends in the wrong order"),
                N_("The two ends are right. Return the low one first."),
                lambda gaps, share: _cut(gaps, (1 + share) / 2),
            ),
            Mistake(
                "interval.percentile",
                N_("A fraction given to a percentile"),
                N_("`np.percentile` counts from 0 to 100, and `np.quantile` from 0 to 1."),
                lambda gaps, share: np.percentile(
                    gaps, [(1 - share) / 2, (1 + share) / 2]
                ).tolist(),
            ),
        ),
        hints=(
            N_("To keep the middle 80%, how much do you leave out in all? How much at each end?"),
            N_(
                "Call the share left out at one end `tail`. The low end is the quantile at `tail`, "
                "and the high end is as far from 1."
            ),
        ),
    ),
    Choice(
        id="compare-winner",
        reread=MEANING,
        name="winner_choice",
        hints=(
            N_("A better rival has a lower MAE. Does that make the gap positive or negative?"),
            N_("Look at both ends of each interval, and not at the size of the gap."),
        ),
    ),
    Choice(
        id="compare-zero",
        reread=MEANING,
        name="report_choice",
        hints=(
            N_("Which true gaps does this interval leave possible?"),
            N_("Remember the lesson's two models, with 200 test houses and with 2000."),
        ),
    ),
    Split(
        id="compare-split",
        reread=Section("09-comparing", N_("A split in time")),
        data=datasets.hours,
        features=FEATURES,
        target="rentals",
        order_by="day",
        mistakes=(
            Mistake(
                "time-split.rows-for-days",
                N_("A day taken for a number of rows"),
                N_(
                    "`X_train` is cut at the row with the number of your `last_day`. A slice "
                    "counts rows, and each row is one hour. Choose the rows by their column `day`."
                ),
                lambda hours: [
                    part[rows]
                    for part in (hours[FEATURES], hours["rentals"])
                    for rows in (slice(_own_last_day()), slice(_own_last_day(), None))
                ],
                when=lambda X_train, *others: len(X_train) - _own_last_day() in (0, 1),
            ),
            Mistake(
                "time-split.other-day",
                N_("Split in time, on another day"),
                N_(
                    "The past comes first, as it should, but the cut is not where your task puts "
                    "it. All of your `last_day` is for training, and the test starts the day after."
                ),
                lambda hours: _split_after(hours, _own_last_day() - 1),
                when=_is_cut_elsewhere,
            ),
        ),
        praise=N_("Every test hour comes after every training hour, as in a real forecast."),
        hints=(
            N_("You do not need `train_test_split`. Compare the column `day` with your last day."),
            N_(
                "Keep that comparison in `past`. Then `X[past]` has the training rows, and "
                "`X[~past]` has the others. Do the same with `y`."
            ),
        ),
    ),
    Numbers(
        id="compare-forward",
        reread=Section("09-comparing", N_("Several splits in time")),
        data=partial(figures, "compare-forward", "folds", "test_hours"),
        asks=(
            Ask(
                "forward_mae",
                lambda folds, test_hours: -_forward(folds, test_hours),
                2,
                (
                    Mistake(
                        "forward.negative",
                        N_("The minus sign of the scorer left on"),
                        N_("An MAE is never negative. Change the sign that `neg_` put on it."),
                        _forward,
                    ),
                    Mistake(
                        "forward.no-test-size",
                        N_("The size of the test sets not given"),
                        N_("The splits are in time, but their size is not yours. Set `test_size`."),
                        lambda folds, test_hours: -_forward(folds, None),
                    ),
                    Mistake(
                        "forward.plain-folds",
                        N_("Ordinary folds for a forecast"),
                        N_(
                            "That comes from ordinary folds, where the model also learns from "
                            "later hours. Give `cv` a `TimeSeriesSplit`."
                        ),
                        lambda folds, test_hours: -_in_folds(folds),
                        variants=(lambda folds, test_hours: -_in_folds(folds, seed=0),),
                    ),
                    Mistake(
                        "forward.r2",
                        N_("R² in place of the forecast's error"),
                        N_("That comes from R², which is what you get without `scoring`."),
                        lambda folds, test_hours: -_forward(folds, test_hours, "r2"),
                        variants=(lambda folds, test_hours: _forward(folds, test_hours, "r2"),),
                    ),
                ),
            ),
        ),
        advice=N_("Use `tree`, all of `X` and `y`, and the two numbers of your own task."),
        praise=N_("Shuffled folds promise about 30 bicycles for the same tree. Report yours."),
        hints=(
            N_("Make the `TimeSeriesSplit` first, and pass it to `cross_val_score` as `cv`."),
            N_(
                'With `scoring="neg_mean_absolute_error"` you get one negative score for each '
                "split. Take their mean, and change its sign."
            ),
        ),
    ),
    Choice(
        id="compare-days",
        reread=Section("09-comparing", N_("Rows that go together")),
        name="advice_choice",
        hints=(
            N_("A storm spoils the forecast at 15:00. What happens at 16:00?"),
            N_("How many separate pieces of evidence does she really have?"),
        ),
    ),
)
