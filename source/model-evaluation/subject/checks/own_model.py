"""The exercises on a model of the student's own.

Only the split is held to the task's features and size. Each later exercise starts from the split
and the model that the student really has, so a slip is paid for once.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.author import (
    N_,
    Ask,
    Choice,
    Failed,
    Mistake,
    Model,
    Numbers,
    Plot,
    Section,
    Split,
    common_mistake,
    figures,
    read_variable,
)

from .. import datasets

SPLITTING = Section("06-own-model", N_("Split the table"))
FITTING = Section("06-own-model", N_("Fit and score"))
BASELINE = Section("06-own-model", N_("Beat a baseline"))
RESIDUALS = Section("06-own-model", N_("Draw the residuals"))
FOLDS = Section("06-own-model", N_("Cross-validation"))

_MAE, _RMSE = "neg_mean_absolute_error", "neg_root_mean_squared_error"
_MOST_FOLDS = 10

SPLIT = Split(
    id="own-split",
    reread=SPLITTING,
    data=datasets.houses,
    features=lambda: figures("own-split", "features")[0],
    target="price",
    test_size=lambda: figures("own-split", "share")[0],
    hints=(
        N_("First make `X`, a table of your features, and `y`, the column of prices."),
        N_("`test_size` is a share: 40% is written `0.4`."),
        N_("`train_test_split` gives four results: both parts of `X`, then both parts of `y`."),
    ),
)


def own_parts() -> list[Any]:
    """The four parts of the student's split. Where there is no split, those of a sample one."""
    parts = [read_variable(name).value for name in SPLIT.names]
    is_rows = (isinstance(part, pd.DataFrame | pd.Series | np.ndarray) for part in parts)
    if not all(is_rows) or any(part.ndim > 2 for part in parts):
        # The same for every name, so that `build` can tell the mistakes apart in any class.
        return replace(SPLIT, features=["area_m2", "year_built"], test_size=0.25).sample()
    x_train, x_test, y_train, y_test = SPLIT.tables(parts)
    parts = [x_train.select_dtypes("number"), x_test.select_dtypes("number"), y_train, y_test]
    is_usable = len(x_train) >= _MOST_FOLDS and list(parts[0]) == list(parts[1]) != []
    if not (is_usable and all(map(_has_only_numbers, parts))):
        raise Failed(SPLIT.check())
    return parts


def _has_only_numbers(part: Any) -> bool:
    values = part.to_numpy()
    return values.dtype.kind in "iuf" and bool(np.isfinite(values).all())


def _own_features() -> list[str]:
    """The numeric columns of the student's `X_train`, or for an array those of their task."""
    table = read_variable("X_train").value
    columns = table.select_dtypes("number") if isinstance(table, pd.DataFrame) else ()
    return [name for name in columns if isinstance(name, str)] or SPLIT.columns


def _line() -> Any:
    from sklearn.linear_model import LinearRegression

    return LinearRegression()


MODEL = Model(
    id="model",
    reread=FITTING,
    split=replace(SPLIT, features=_own_features),
    reference=_line,
    praise=N_("Your `{name}` has learned from the training set, and has never seen the test set."),
    hints=(
        N_("There are two steps: make the model, with brackets after its name, and then fit it."),
        N_("`fit` takes the features and the target of the training set, in that order."),
    ),
)


def _predicted() -> tuple[Any, ...]:
    """Prices and predictions of the test set, then of the training set.

    They come from the student's model, or from a right one where there is none.
    """
    x_train, x_test, y_train, y_test = own_parts()
    rows = pd.concat([x_test, x_train], ignore_index=True)
    predicted = MODEL.predictions(rows)
    if predicted is None:
        predicted = _line().fit(x_train.to_numpy(), y_train).predict(rows.to_numpy())
    on_test, on_train = np.split(predicted, [len(x_test)])
    return y_test.to_numpy(float), on_test, y_train.to_numpy(float), on_train


def _mae(actual: Any, predicted: Any) -> float:
    return float(np.abs(actual - predicted).mean())


def _r2(actual: Any, predicted: Any) -> float:
    return float(1 - np.square(actual - predicted).mean() / actual.var())


_ON_TRAINING_ROWS = Mistake(
    "own.scored-on-training",
    N_("Scored on the training rows"),
    N_(
        "That is the error on the training set. Only rows that the model has not seen show how it "
        "will do on new houses."
    ),
)
_SCORE_FOR_ERROR = Mistake(
    "own.score-for-error",
    N_("score taken for an error"),
    N_(
        "That seems to come from R², which `score` gives. R² has no unit, and higher is better. "
        "An error is in dollars."
    ),
    reread=BASELINE,
)
_NEG_LEFT_ON = Mistake(
    "own.neg-left-on",
    N_("The minus sign of neg_ left on"),
    N_(
        "An error is never negative. scikit-learn puts a minus sign on it so that higher is "
        "better. Change the sign back."
    ),
)

SCORES = Numbers(
    id="own-scores",
    reread=BASELINE,
    data=_predicted,
    part_marks=True,
    asks=(
        Ask(
            "model_mae",
            lambda y, p, y_train, p_train: _mae(y, p),
            0,
            (
                _ON_TRAINING_ROWS.giving(lambda y, p, y_train, p_train: _mae(y_train, p_train)),
                Mistake(
                    "own.scored-on-all",
                    N_("Scored on all the rows"),
                    N_(
                        "That is the error on all the houses, and the model learned from most of "
                        "them. Score it on the test set alone."
                    ),
                    lambda y, p, y_train, p_train: _mae(np.r_[y, y_train], np.r_[p, p_train]),
                ),
                _SCORE_FOR_ERROR.giving(lambda y, p, y_train, p_train: _r2(y, p)),
            ),
        ),
        Ask(
            "baseline_mae",
            lambda y, p, y_train, p_train: _mae(y, np.median(y_train)),
            0,
            (
                Mistake(
                    "own.mean-baseline",
                    N_("A baseline of the mean for the MAE"),
                    N_(
                        "That baseline predicts the mean, as `DummyRegressor` does unless you "
                        "give it a `strategy`. The task asks for the median."
                    ),
                    lambda y, p, y_train, p_train: _mae(y, y_train.mean()),
                ),
                _ON_TRAINING_ROWS.giving(
                    lambda y, p, y_train, p_train: _mae(y_train, np.median(y_train))
                ),
            ),
        ),
    ),
    advice=N_(
        "Both models learn from the training set alone, and both are scored on the test set. If "
        "you have split or fitted again, run this cell again."
    ),
    praise=N_(
        "Print the two and compare them: their gap is what your model gains over a plain guess."
    ),
    hints=(
        N_("Predict the rows of `X_test`. Then compare those predictions with `y_test`."),
        N_("A `DummyRegressor` is used like any model: make it, fit it, predict and score."),
        N_('The baseline of the median is `DummyRegressor(strategy="median")`.'),
    ),
)

PLOT = Plot(
    id="residual_plot",
    reread=RESIDUALS,
    kind="scatter",
    data=_predicted,
    reference=lambda y, p, y_train, p_train: (p, y - p),
    xlabel=True,
    ylabel=True,
    mistakes=(
        Mistake(
            "own.plot-of-training",
            N_("Residuals of the training rows"),
            N_("These dots are the training set. Draw the houses that the model has not seen."),
            lambda y, p, y_train, p_train: (p_train, y_train - p_train),
        ),
        Mistake(
            "own.plot-of-prices",
            N_("Prices in place of residuals"),
            N_(
                "This plot has prices on both axes. The y axis is for the residual: the actual "
                "price minus the prediction."
            ),
            lambda y, p, y_train, p_train: (p, y),
            variants=(lambda y, p, y_train, p_train: (y, p),),
        ),
        Mistake(
            "own.plot-against-actual",
            N_("Residuals against the actual values"),
            N_(
                "The x axis has the actual prices. Put the predictions there: for a new house, "
                "the prediction is all that you know."
            ),
            lambda y, p, y_train, p_train: (y, y - p),
        ),
        Mistake(
            "own.plot-without-signs",
            N_("Residuals without their signs"),
            N_("No dot is below zero. Keep the signs: they show which way the model misses."),
            lambda y, p, y_train, p_train: (p, np.abs(y - p)),
        ),
    ),
    praise=N_(
        "Each dot is a house that your model had not seen. Is the cloud equally wide all over?"
    ),
    hints=(
        N_("You need two things for each test house: its prediction, and its residual."),
        N_("`plt.scatter` takes what goes across, then what goes up. Keep what it gives back."),
        N_("`plt.xlabel` and `plt.ylabel` write the labels. Call them before `plt.show()`."),
    ),
)


def _cross_validated(x: Any, y: Any, folds: int, scoring: str) -> Any:
    """The score of each fold, as scikit-learn gives it."""
    from sklearn.model_selection import cross_val_score

    return cross_val_score(_line(), np.asarray(x), np.asarray(y), cv=folds, scoring=scoring)


def _cv_error(parts: list[Any], folds: int, scoring: str) -> float:
    return float(-_cross_validated(parts[0], parts[2], folds, scoring).mean())


def _on_all_rows(parts: list[Any], folds: int, scoring: str) -> float:
    houses = datasets.houses()
    return float(-_cross_validated(houses[list(parts[0])], houses["price"], folds, scoring).mean())


CROSS_VALIDATION = Numbers(
    id="own-folds",
    reread=FOLDS,
    data=lambda: (own_parts(), *figures("own-folds", "folds", "scoring")),
    asks=(
        Ask(
            "cv_error",
            _cv_error,
            0,
            (
                _NEG_LEFT_ON.giving(lambda *data: -_cv_error(*data)),
                Mistake(
                    "own.no-scoring",
                    N_("Cross-validated without scoring"),
                    N_(
                        "That looks like R², which `cross_val_score` gives unless you name a "
                        "metric in `scoring`."
                    ),
                    lambda parts, folds, scoring: _cv_error(parts, folds, "r2"),
                    variants=(lambda parts, folds, scoring: -_cv_error(parts, folds, "r2"),),
                ),
                Mistake(
                    "own.other-metric",
                    N_("Cross-validated with another metric"),
                    N_("That is another metric than the one in your task. Check `scoring`."),
                    lambda parts, folds, scoring: _cv_error(
                        parts, folds, _RMSE if scoring == _MAE else _MAE
                    ),
                    variants=(
                        lambda parts, folds, scoring: _cv_error(
                            parts, folds, "neg_mean_squared_error"
                        ),
                    ),
                ),
                Mistake(
                    "own.test-rows-in-folds",
                    N_("Test rows in the cross-validation"),
                    N_(
                        "The folds hold houses of the test set. Cross-validate on the training "
                        "set alone, so that the test set stays unseen until the end."
                    ),
                    _on_all_rows,
                    variants=(lambda parts, folds, scoring: _cv_error(parts[1:], folds, scoring),),
                ),
            ),
        ),
    ),
    advice=N_(
        "Check that `cv` is the number of folds in your own task. If you have split again, run "
        "this cell again."
    ),
    praise=N_("You have estimated the error on new houses without touching the test set."),
    hints=(
        N_(
            "`cross_val_score` takes a model, `X_train` and `y_train`, and then `cv` and `scoring`."
        ),
        N_("The lesson has a table with the name that `scoring` takes for each metric."),
        N_("You get one score for each fold. Take their mean, and then look at its sign."),
    ),
)

DILUTED = Numbers(
    id="own-diluted",
    reread=FITTING,
    data=lambda: figures("own-diluted", "trained", "tested", "reported"),
    asks=(
        Ask(
            "honest_mae",
            lambda trained, tested, mae: mae * (trained + tested) / tested,
            0,
            (
                Mistake(
                    "own.diluted-trusted",
                    N_("An error on all the rows trusted"),
                    N_(
                        "Most of the houses add an error of 0, and they pull the mean down. The "
                        "MAE of the test houses alone must be larger than the one reported."
                    ),
                    lambda trained, tested, mae: mae,
                    variants=(lambda trained, tested, mae: mae * tested / (trained + tested),),
                ),
                Mistake(
                    "own.diluted-total",
                    N_("A total in place of a mean"),
                    N_("That is the total of the errors. Which houses does it come from?"),
                    lambda trained, tested, mae: mae * (trained + tested),
                ),
                Mistake(
                    "own.diluted-other-rows",
                    N_("The errors shared among the wrong rows"),
                    N_(
                        "The reported MAE is a mean over all the houses, but the errors all come "
                        "from the test houses. Check which count you used in each step."
                    ),
                    lambda trained, tested, mae: mae * (trained + tested) / trained,
                    variants=(lambda trained, tested, mae: mae * trained / tested,),
                ),
            ),
        ),
    ),
    advice=N_("Use the figures of your own task."),
    praise=N_("The rows that the tree had seen made its error look several times smaller."),
    hints=(
        N_("An MAE is a total of errors divided by a number of rows. Find that total first."),
        N_("The training houses add nothing to the total. Share it among the others."),
    ),
)


def _two_models() -> tuple[Any, ...]:
    """The number of houses, then the results of the better model and of the overfitted one."""
    results = []
    for name in "ab":
        train, r2, scores = figures("own-promise", f"train_{name}", f"r2_{name}", f"scores_{name}")
        results.append({"train": train, "r2": r2, "errors": -np.array(scores)})
    return *figures("own-promise", "houses"), *sorted(results, key=lambda r: r["errors"].mean())


PROMISE = Numbers(
    id="own-promise",
    reread=FOLDS,
    data=_two_models,
    asks=(
        Ask(
            "total_error",
            lambda houses, better, worse: houses * better["errors"].mean(),
            0,
            (
                _NEG_LEFT_ON.giving(
                    lambda houses, better, worse: -houses * better["errors"].mean(),
                    lambda houses, better, worse: -houses * worse["errors"].mean(),
                ),
                Mistake(
                    "own.training-error-promised",
                    N_("A training error promised for new rows"),
                    N_(
                        "That comes from an error on the training set. Which results come from "
                        "houses that the model had not learned from?"
                    ),
                    lambda houses, better, worse: houses * worse["train"],
                    variants=(lambda houses, better, worse: houses * better["train"],),
                ),
                _SCORE_FOR_ERROR.giving(
                    lambda houses, better, worse: houses * better["r2"],
                    lambda houses, better, worse: houses * worse["r2"],
                ),
                Mistake(
                    "own.overfitted-chosen",
                    N_("The overfitted model chosen"),
                    N_(
                        "That is the total of the model that is better only on its training set. "
                        "Which model has the smaller errors in cross-validation?"
                    ),
                    lambda houses, better, worse: houses * worse["errors"].mean(),
                ),
                Mistake(
                    "own.one-fold",
                    N_("One fold in place of the mean"),
                    N_("That comes from one fold, which may be lucky or unlucky. Use their mean."),
                    lambda houses, better, worse: houses * better["errors"].min(),
                    variants=(
                        lambda houses, better, worse: houses * np.median(better["errors"]),
                        lambda houses, better, worse: houses * better["errors"].max(),
                    ),
                ),
                Mistake(
                    "own.one-house",
                    N_("A mean in place of a total"),
                    N_("That is the error to expect for one house. The task asks for all of them."),
                    lambda houses, better, worse: better["errors"].mean(),
                ),
            ),
        ),
    ),
    advice=N_("Use the figures of your own task."),
    praise=N_("The model that looked best in training was the worse one on unseen houses."),
    hints=(
        N_("Only one row of the table comes from houses that the model had not learned from."),
        N_("Turn that row into an MAE for each model. An MAE is the mean error of one house."),
    ),
)

EXERCISES = (
    SPLIT,
    MODEL,
    SCORES,
    PLOT,
    Choice(
        id="own-reading",
        reread=RESIDUALS,
        name="plot_choice",
        hints=(
            N_("Find your price on the x axis. How far from zero are the dots on your side of it?"),
            N_("Your test MAE is the mean distance from zero of all the dots. Compare the two."),
        ),
    ),
    CROSS_VALIDATION,
    DILUTED,
    PROMISE,
)

# A pattern to find in Python's message and its line, and the mistake that it shows.
ERRORS = (
    (
        r"'scoring' parameter|not a valid scoring value",
        Mistake(
            "own.unknown-scoring",
            N_("A name that scoring does not know"),
            N_(
                "`scoring` takes a name between quotes. For an error, it is the name of the "
                "function with `neg_` in front."
            ),
            reread=FOLDS,
        ),
    ),
    (
        r"fit\(\) missing 1 required positional argument: 'y'|no attribute '_validate_params'",
        Mistake(
            "own.fit-call",
            N_("fit without a model or a target"),
            N_(
                "Put brackets after the name of the model's class to make a model. Then give its "
                "`fit` both the features and the target."
            ),
            reread=FITTING,
        ),
    ),
    (
        r"inconsistent numbers of samples.*\n.*\.fit\(",
        Mistake(
            "own.fit-unequal",
            N_("Features and target of different sets"),
            N_(
                "`fit` needs the features and the target of the same rows. If you gave it "
                "`X_train` and `y_train`, check the order of the four names in your split."
            ),
            reread=SPLITTING,
        ),
    ),
    (
        r"inconsistent numbers of samples.*\n(?!.*train_test_split).*(_train.*_test|_test.*_train)",
        Mistake(
            "own.sets-mixed",
            N_("Training rows and test rows mixed"),
            N_(
                "This line uses a part of the training set and a part of the test set, and their "
                "lengths differ. Actual values and predictions must come from the same rows."
            ),
            reread=FITTING,
        ),
    ),
    (
        r"^NameError.*name '(area_m2|lot_m2|year_built|bedrooms|bathrooms|garage_cars|price)'",
        common_mistake("any.bare-column"),
    ),
)
