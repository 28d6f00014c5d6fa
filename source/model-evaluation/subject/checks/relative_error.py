"""The exercises on the MAPE, the median error and a log target."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.author import (
    N_,
    Ask,
    Choice,
    Comparison,
    Example,
    Formula,
    Function,
    Mistake,
    Numbers,
    Section,
    _,
    figures,
    number_as_typed,
)

from . import relative_error_houses as houses
from . import relative_error_metric as metric
from .relative_error_metric import ask_mape, mae, mape, median_error, shares

_LOG_TARGET = Section("07-mape", N_("A log target"))
_OWN_TASK = N_(
    "Use the task for the name that is in `student_name` now: another name gives another task."
)
# They cover each kind of input in the hidden test. Every actual value is above zero, as the task
# says. Two lengths appear twice, which gives away a fixed row count.
_PAIRS = (
    ([50, 100, 200, 500], [70, 80, 220, 480]),
    ([12, 7, 30, 18, 25], [10, 7, 24, 21, 16]),
    ([0.25, 3.5, 2.25, 1.75], [4.125, -2.5, 2.0, 0.3]),
    ([1.5, 2.5], [1.25, 3.4]),
    ([4, 9, 6], [4, 9, 6]),
    ([2_500_000, 910_000, 14_300_000], [2_150_000, 1_275_500, 11_900_000]),
    ([row * 37 % 101 + 1 for row in range(120)], [row * 37 % 103 + 2 for row in range(120)]),
)


def _floats(values: Any) -> np.ndarray:
    return np.asarray(values, dtype=float)


def _own_table() -> tuple[np.ndarray, ...]:
    return tuple(_floats(figures("mape-by-hand", "pairs")[0]).T)


def _targets(task_id: str, *names: str) -> Callable[[], tuple[Any, ...]]:
    """The `data` of an Example: the task's actual values, and then these figures of it."""
    return lambda: (_floats(*figures(task_id, "actual")), *figures(task_id, *names))


def _differs(value: float, target: float) -> bool:
    """Whether a value misses its target by more than typing two decimals explains."""
    return abs(value - target) > 0.01


def _on_other_rows(lower: int, higher: int, *_own_rows: np.ndarray) -> float:
    return mape(*houses.own_rows(lower, higher))


_WRONG_ROWS = Mistake(
    "any.wrong-rows",
    N_("The right metric on the wrong rows"),
    N_(
        "The metric is computed well, but on other rows. Check which table you use and, if you "
        "filter it, both ends of your condition."
    ),
    partial(_on_other_rows, 999, 999),
    variants=tuple(
        partial(_on_other_rows, *wider)
        for wider in [(-1, -1), (0, -1), (-1, 0), (0, 999), (999, 0)]
    ),
)

_OTHER_MODEL = Mistake(
    "mape.other-model",
    N_("The plain model and the log target mixed up"),
    N_(
        "That is the score of the other model. Check which one has the log target, and whose "
        "predictions you score."
    ),
)
_OTHER_FEATURES = Mistake(
    "mape.other-features",
    N_("Fitted on other features"),
    N_("That comes from the two features of the given `model`. Use the features of your own task."),
)
_ON_TRAINING_ROWS = Mistake(
    "mape.training-rows",
    N_("Scored on the training rows"),
    N_("That is the score on the rows that the model learned from. Score it on `test`."),
)
_FITTED_ON_TEST = Mistake(
    "mape.saw-test-rows",
    N_("Fitted on the test rows"),
    N_("That is the score of a model that has seen the test rows. Fit it on `train` only."),
)
_LEFT_AS_LOGS = Mistake(
    "mape.left-as-logs",
    N_("Logarithms scored in place of prices"),
    N_(
        "That score comes from logarithms, and the task is about dollars. Give the model and the "
        "metric the prices as they are: `TransformedTargetRegressor` goes there and back for you."
    ),
)
_MEAN_FOR_MEDIAN = Mistake(
    "median-error.mean",
    N_("Mean in place of the median"),
    N_("That is the MAE, the mean of the absolute errors. The task asks for the middle one."),
)


def _ask_score(name: str, score: Formula, decimals: int, log: bool) -> Ask:
    """Ask for the test score of a line on the student's features, with or without a log target."""

    def on(of: Formula = score, log: bool = log, **rows: str) -> Formula:
        return lambda features: of(*houses.columns(features, log, **rows))

    mistakes = [
        _OTHER_MODEL.giving(on(log=not log)),
        _OTHER_FEATURES.giving(lambda features: on()(houses.GIVEN_FEATURES)),
        _ON_TRAINING_ROWS.giving(on(scored="train")),
        _FITTED_ON_TEST.giving(on(fitted="all"), on(fitted="test")),
    ]
    if log:
        both_logs = on(lambda y, p: score(np.log(y), np.log(p)))
        mistakes.append(_LEFT_AS_LOGS.giving(both_logs, on(lambda y, p: score(y, np.log(p)))))
    if score is mape:
        usual = (metric.PERCENTAGE, metric.BY_PREDICTION, metric.NOT_DIVIDED)
        mistakes += [each.giving(on(each.formulas[0])) for each in usual]
    else:
        mistakes.append(_MEAN_FOR_MEDIAN.giving(on(mae)))
    return Ask(name, on(), decimals, mistakes)


def _median_of_same_model(features: tuple[str, ...], log_mape: float) -> float | None:
    """The median error that goes with the student's `log_mape`, if a known slip gives that."""
    slips = (
        houses.columns(features, True),
        houses.columns(features, False),
        houses.columns(houses.GIVEN_FEATURES, True),
        houses.columns(features, True, scored="train"),
        houses.columns(features, True, fitted="all"),
        houses.columns(features, True, fitted="test"),
    )
    nearest = min(slips, key=lambda columns: abs(mape(*columns) - log_mape))
    return median_error(*nearest) if abs(mape(*nearest) - log_mape) < 0.0001 else None


# In both made-up lists, the figure that follows the actual values is the MAE to reach.
_ERRORS_TYPED = Mistake(
    "example.errors-typed",
    N_("Errors typed in place of predictions"),
    N_(
        "These look like errors, and the task asks for predictions. Add each error to its actual "
        "value."
    ),
    lambda y, target, other: np.full(5, target),
    when=lambda p, y, target, other: not _differs(np.abs(p).mean(), target),
)
_WRONG_MAE = Mistake(
    "example.wrong-mae",
    N_("The errors do not give the MAE asked for"),
    N_(
        "Work backwards: what must the five absolute errors add up to, for their mean to be the "
        "MAE in your task?"
    ),
    lambda y, target, other: y + target + 1,
    when=lambda p, y, target, other: _differs(mae(y, p), target),
)


def _median_and_mae(p: np.ndarray, y: np.ndarray, *targets: float) -> str:
    return _("Your predictions give a median error of {median} and an MAE of {mae}.").format(
        median=number_as_typed(median_error(y, p), 6), mae=number_as_typed(mae(y, p), 6)
    )


def _mae_and_mape(p: np.ndarray, y: np.ndarray, *targets: float) -> str:
    return _("Your predictions give an MAE of {mae} and a MAPE of {mape}%.").format(
        mae=number_as_typed(mae(y, p), 6), mape=number_as_typed(100 * mape(y, p), 4)
    )


EXERCISES = (
    Numbers(
        id="mape-by-hand",
        reread=Section("07-mape", N_("By hand")),
        data=_own_table,
        asks=(
            Ask(
                "my_relative_errors",
                shares,
                2,
                (
                    metric.PERCENTAGE.giving(lambda y, p: 100 * shares(y, p)),
                    metric.BY_PREDICTION.giving(lambda y, p: shares(p, y)),
                    metric.SIGNED.giving(lambda y, p: (y - p) / y, lambda y, p: (p - y) / y),
                    metric.NOT_DIVIDED.giving(lambda y, p: np.abs(y - p)),
                ),
                steps=metric.SHARE_STEPS,
            ),
            replace(
                ask_mape("my_mape", 2),
                follows=lambda y, p, my_relative_errors: my_relative_errors.mean(),
            ),
        ),
        part_marks=True,
        advice=_OWN_TASK,
        praise=N_("Look at the cheapest house: it adds more to the MAPE than any other."),
        hints=(
            N_("For each row, take the size of the error and divide it by the actual value."),
            N_(
                "If the actual value is 50 and the prediction is 60, the error is 10 and the "
                "relative error is 0.2. Write your five in the order of the table."
            ),
            N_("Add up the five relative errors, then share the total among the five rows."),
        ),
    ),
    Function(
        id="mape",
        reread=Section("07-mape", N_("In pandas")),
        reference=mape,
        inputs=_PAIRS,
        mistakes=metric.MISTAKES,
        steps=metric.STEPS,
        label="MAPE",
        parameters=("y_true", "y_pred"),
        forbids="sklearn.metrics",
        student_gets=lambda values: pd.Series(list(values)),
        formulas_get=_floats,
        praise=N_(
            "Your `{name}` gives the MAPE on short and long tables, on small and huge values, and "
            "on good and bad models."
        ),
        hints=(
            N_("Do what you did by hand: subtract, remove the signs, divide, average."),
            N_("Keep the absolute errors in a variable first. Then brackets cannot trip you up."),
            N_(
                "`/` divides one Series by another, row by row, and `.mean()` averages the "
                "results. Do not multiply by 100."
            ),
        ),
    ),
    Comparison(
        id="mape-sklearn",
        reread=Section("07-mape", N_("In scikit-learn")),
        data=houses.own_rows,
        asks=(ask_mape("sklearn_mape", 4, _WRONG_ROWS),),
        library="scikit-learn",
        function="mape",
        mine="pandas_mape",
        advice=_OWN_TASK,
        hints=(
            N_(
                '`table[table["x"].between(10, 20)]` keeps the rows whose `x` is from 10 to 20, '
                "both included."
            ),
            N_(
                'The actual values are `rows["price"]`, and they go first. Pass that column and '
                "the column of predictions to scikit-learn, then the same two to `mape`."
            ),
        ),
    ),
    Numbers(
        id="mape-log",
        reread=_LOG_TARGET,
        data=houses.own_features,
        asks=(
            _ask_score("plain_mape", mape, 5, log=False),
            _ask_score("log_mape", mape, 5, log=True),
            # To the nearest 10 dollars, since `np.log1p` is right too and moves it by up to one.
            replace(
                _ask_score("log_median", median_error, -1, log=True), follows=_median_of_same_model
            ),
        ),
        part_marks=True,
        advice=N_(
            "Use the features of your own task. Fit on the whole of `train`, and score on the "
            "whole of `test`."
        ),
        praise=N_(
            "Compare your two MAPEs. With the same features and the same rows, the log target "
            "gives the lower one."
        ),
        hints=(
            N_(
                'Fit each model on `train[features]` and `train["price"]`. Then predict from '
                "`test[features]`."
            ),
            N_(
                "`TransformedTargetRegressor` takes a new `LinearRegression()`, then `func` for "
                "the way there and `inverse_func` for the way back. It fits and predicts like any "
                "other model."
            ),
            N_(
                'Each metric takes `test["price"]` first and the predictions second. The median '
                "error is `median_absolute_error`."
            ),
        ),
    ),
    Example(
        id="mape-median",
        reread=Section("07-mape", N_("The median error")),
        name="disaster",
        data=_targets("mape-median", "mae", "median"),
        sample=lambda y, target, median: y + np.array([*[median] * 4, 5 * target - 4 * median]),
        describe=_median_and_mae,
        mistakes=(
            _ERRORS_TYPED,
            _WRONG_MAE,
            Mistake(
                "median-error.wrong-middle",
                N_("The middle error is not the one asked for"),
                N_(
                    "The MAE is right. Now sort your five absolute errors: the third is the "
                    "median error. Which errors can grow without moving it?"
                ),
                lambda y, target, median: y + target,
                when=lambda p, y, target, median: _differs(median_error(y, p), median),
            ),
        ),
        praise=N_(
            "The median error cannot see how large the worst errors are. Report another metric "
            "beside it."
        ),
        hints=(
            N_("Choose the five errors first, and turn them into predictions last."),
            N_(
                "The five absolute errors add up to five times the MAE. Give four of them the size "
                "of the median. What is left for the fifth?"
            ),
        ),
    ),
    Example(
        id="mape-break",
        reread=Section("07-mape", N_("Breaking the MAPE")),
        name="breaking",
        data=_targets("mape-break", "mae", "limit"),
        sample=lambda y, target, limit: y + 5 * target * (y == y.min()),
        describe=_mae_and_mape,
        mistakes=(
            _ERRORS_TYPED,
            _WRONG_MAE,
            Mistake(
                "mape.negative-prediction",
                N_("A negative number of bicycles"),
                N_(
                    "The MAE is right, but a prediction is below 0. Without going below 0, on "
                    "which side of an actual value is there room for a large error?"
                ),
                lambda y, target, limit: y - 5 * target * (y == y.min()),
                when=lambda p, y, target, limit: (p < 0).any(),
            ),
            Mistake(
                "mape.errors-on-large-values",
                N_("The errors fall on the large actual values"),
                N_(
                    "The MAE is right, but the MAPE is not over your limit. Keep the total of the "
                    "errors, and share it out differently. In which hour does one bicycle of error "
                    "count most?"
                ),
                lambda y, target, limit: y + target,
                when=lambda p, y, target, limit: round(100 * mape(y, p), 6) <= limit,
            ),
        ),
        praise=N_(
            "One quiet hour decides the whole MAPE, and only a prediction that is too high can do "
            "that. So the MAPE makes it safer to predict low."
        ),
        hints=(
            N_("Miss each hour by 10 bicycles, and work out the five relative errors."),
            N_(
                "The MAE fixes only the total of the five absolute errors. Put that total where it "
                "is divided by the smallest number."
            ),
        ),
    ),
    Choice(
        id="mape-meaning",
        reread=Section("07-mape", N_("Breaking the MAPE")),
        name="mape_choice",
        hints=(
            N_("Which metric counts every bicycle of error the same?"),
            N_("A residual is the actual value minus the prediction. When is it positive?"),
        ),
    ),
)

# A pattern to find in Python's message, and the mistake that it shows.
ERRORS = (
    (
        r"'inverse_func' must also be provided|TransformedTargetRegressor\.__init__\(\)",
        Mistake(
            "mape.log-arguments",
            N_("A log target without its two functions"),
            N_(
                "`TransformedTargetRegressor` needs the model and then two functions, each with "
                "its name: `func=` for the way there, and `inverse_func=` for the way back."
            ),
            reread=_LOG_TARGET,
        ),
    ),
)
