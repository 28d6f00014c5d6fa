"""The exercises of 05-project: several models, scored side by side."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from regmetrics.kit.author import N_, Ask, Choice, Formula, Mistake, Numbers, Section, figures

from .. import data
from . import own_data
from .mae_metric import MAE
from .metric import Metric
from .r2_metric import R2
from .rmse_metric import RMSE
from .traps import TRAP_MISTAKES, TRAPS, awkward_inputs


def _limit() -> int:
    return figures("project-misses", "limit")[0]


@cache
def _rentals(split: data.Split) -> tuple[np.ndarray, np.ndarray]:
    """The actual rentals, and a row of predictions for each model."""
    table = data.bikes(split)
    return table["rentals"].to_numpy(float), table[list(data.BIKE_MODELS)].to_numpy(float).T


def _each_model(formula: Formula) -> Formula:
    return lambda y, models: pd.Series([formula(y, p) for p in models], data.BIKE_MODELS)


def _scores(name: str, metric: Metric, split: data.Split) -> Ask:
    """Ask for one metric of every model."""
    right = _each_model(metric.reference)
    other_split = Mistake(
        "project.wrong-split",
        N_("Training and test days mixed up"),
        N_("Those scores come from the other table. Check whether you need `train` or `test`."),
        lambda y, models: right(*_rentals("train" if split == "test" else "test")),
    )
    other_metrics = [
        Mistake(
            "project.wrong-metric",
            N_("Another metric"),
            N_("Those are the scores of another metric. Check which function you call."),
            _each_model(other.reference),
        )
        for other in (MAE, RMSE, R2)
        if other is not metric
    ]
    own = [
        replace(mistake, either_order=False).giving(*map(_each_model, mistake.formulas))
        for mistake in metric.mistakes
    ]
    return Ask(name, right, metric.decimals, (other_split, *other_metrics, *own))


EXERCISES = (
    Numbers(
        id="project-mae",
        reread=Section("01-mae", N_("In scikit-learn")),
        data=partial(_rentals, "test"),
        asks=(_scores("test_mae", MAE, "test"),),
        praise=N_("One of these scores is suspiciously good. Keep it in mind."),
        hints=(
            N_('Start with one model: the MAE of `test["linear"]` against `test["rentals"]`.'),
            N_(
                "Now copy the pattern of `largest_prediction` above, with that call in front and "
                "`test[model]` as the predictions."
            ),
        ),
    ),
    Numbers(
        id="project-rmse",
        reread=Section("03-rmse", N_("In scikit-learn")),
        data=partial(_rentals, "test"),
        asks=(_scores("test_rmse", RMSE, "test"),),
        praise=N_(
            "Does the RMSE put the models in the same order as the MAE? Two close scores may swap "
            "places on other days."
        ),
        hints=(
            N_("Only the function changes from the list of MAEs."),
            N_("`root_mean_squared_error` is already imported."),
        ),
    ),
    Numbers(
        id="project-r2",
        reread=Section("04-r2", N_("In scikit-learn")),
        data=partial(_rentals, "test"),
        asks=(_scores("test_r2", R2, "test"),),
        praise=N_("On the same rows, R² always puts models in the same order as the RMSE."),
        hints=(
            N_("Only the function changes from the list of MAEs."),
            N_("With `r2_score` the order matters: the actual rentals come first."),
        ),
    ),
    Numbers(
        id="project-train",
        reread=Section("05-choosing", N_("Training error and test error")),
        data=partial(_rentals, "train"),
        asks=(_scores("train_rmse", RMSE, "train"),),
        praise=N_("Look for the model whose error changes most between training and test."),
        hints=(
            N_("This is the list of RMSEs again, on the other table."),
            N_("Both the actual rentals and the predictions must come from `train`."),
        ),
    ),
    Numbers(
        id="project-misses",
        reread=Section("05-choosing", N_("Look at the residuals")),
        data=partial(_rentals, "test"),
        asks=(
            Ask(
                "big_misses",
                _each_model(lambda y, p: np.sum(np.abs(y - p) > _limit())),
                0,
                (
                    Mistake(
                        "project.one-sided",
                        N_("Misses counted in one direction"),
                        N_("That counts the misses on one side. Too high and too low both count."),
                        _each_model(lambda y, p: np.sum(y - p > _limit())),
                        variants=(_each_model(lambda y, p: np.sum(p - y > _limit())),),
                    ),
                    Mistake(
                        "project.limit-included",
                        N_("The limit itself is counted"),
                        N_(
                            "That also counts the errors that equal your limit. A big miss is "
                            "above it."
                        ),
                        _each_model(lambda y, p: np.sum(np.abs(y - p) >= _limit())),
                    ),
                    Mistake(
                        "project.all-rows",
                        N_("Every row is counted"),
                        N_(
                            "That counts every hour, whether the comparison is `True` or `False`. "
                            "Adding them up counts only the `True` ones."
                        ),
                        _each_model(lambda y, p: len(y)),
                    ),
                ),
            ),
        ),
        advice=own_data.OWN_TASK,
        praise=N_(
            "A small gap between two counts may be luck. Does the order of the models change with "
            "a limit of 100, or of 250? Find out under another variable name, so that your answer "
            "stays as it is."
        ),
        hints=(
            N_("Start with one model: compare each of its absolute errors with your limit."),
            N_(
                "A comparison gives a Series of `True` and `False`, and `.sum()` counts the `True` "
                "ones. Then repeat it `for model in models`."
            ),
        ),
    ),
    Choice(
        id="project-perfect",
        reread=Section("05-choosing", N_("Too good to be true")),
        name="perfect_choice",
        hints=(
            N_("Compare its training error with its test error, and read what it uses as input."),
            N_("Picture yourself running each model this evening to plan tomorrow."),
        ),
    ),
    Choice(
        id="project-cost",
        reread=Section("05-choosing", N_("When metrics disagree")),
        name="cost_choice",
        hints=(
            N_("Write down the bill for three hours with errors of 5, −20 and 300."),
            N_("Which metric rises and falls exactly as that bill does? Look it up in your table."),
        ),
    ),
    Numbers(
        id="project-bill",
        reread=Section("05-choosing", N_("When metrics disagree")),
        data=partial(figures, "project-bill", "price", "hours", "mae", "rmse"),
        asks=(
            Ask(
                "bill",
                lambda price, hours, mae, rmse: price * hours * mae,
                0,
                (
                    Mistake(
                        "project.bill-from-rmse",
                        N_("A total worked out from the RMSE"),
                        N_(
                            "That uses the RMSE, which gives large errors extra weight. This bill "
                            "does not."
                        ),
                        lambda price, hours, mae, rmse: price * hours * rmse,
                    ),
                    Mistake(
                        "project.bill-of-one-hour",
                        N_("A mean taken for a total"),
                        N_("That is the cost of an average hour. The bill is for all of them."),
                        lambda price, hours, mae, rmse: price * mae,
                    ),
                    Mistake(
                        "project.bill-in-bicycles",
                        N_("Bicycles in place of euros"),
                        N_("That is the total error, in bicycles. What does each one cost?"),
                        lambda price, hours, mae, rmse: hours * mae,
                    ),
                ),
            ),
        ),
        advice=own_data.OWN_TASK,
        praise=N_("The right metric is the one that turns straight into what errors cost."),
        hints=(
            N_("Only one of the two metrics tells you the total of the errors."),
            N_("A mean, multiplied by the number of rows, gives the total back."),
        ),
    ),
    MAE.function(
        id="safe_mae",
        reread=Section("05-choosing", N_("Four traps in pandas and NumPy")),
        inputs=awkward_inputs(),
        student_gets=lambda values: values,
        raises=ValueError,
        mistakes=TRAP_MISTAKES + MAE.mistakes,
        traps=TRAPS,
        praise=N_("Your `{name}` is right on ordinary tables and gets past all four traps."),
        hints=(
            N_("Three of the traps vanish if you first turn both inputs into arrays of floats."),
            N_(
                "`np.asarray` takes a list, an array or a Series, drops the index, and accepts "
                "`dtype=float`. An array has no `.abs()`, so use `np.abs`."
            ),
            N_("For the lengths, compare `len` of both inputs in an `if`, and `raise ValueError`."),
        ),
    ),
)
