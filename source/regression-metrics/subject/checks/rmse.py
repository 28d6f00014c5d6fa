"""The exercises on the root mean squared error."""

import numpy as np
from regmetrics.kit.checks import by_hand, samples
from regmetrics.kit.checks.mae_metric import MAE
from regmetrics.kit.checks.mse_metric import MSE
from regmetrics.kit.checks.own_tables import on_own_table
from regmetrics.kit.checks.rmse_metric import RMSE

from regmetrics.kit.exercises import Ask, Choice, Comparison, Mistake, Numbers, Section
from regmetrics.kit.language import N_

_ALL_DAYS, _DAYS_OFF, _WORKING_DAYS = "hour>=0", "working_day==0", "working_day==1"
_OTHER_ROWS = samples.wrong_rows(
    RMSE.reference, samples.bikes("linear", _ALL_DAYS), samples.example
)


def _gap(y: np.ndarray, p: np.ndarray) -> float:
    return RMSE.reference(y, p) / MAE.reference(y, p)


EXERCISES = (
    on_own_table(
        RMSE,
        by_hand.squares("my_squares"),
        id="rmse-squares",
        reread=Section("03-rmse", N_("By hand")),
        praise=N_("The largest of these will pull the RMSE towards it."),
        hints=by_hand.SQUARES_HINTS,
    ),
    on_own_table(
        RMSE,
        MSE.ask("my_mse"),
        RMSE.ask("my_rmse"),
        id="rmse-by-hand",
        reread=Section("03-rmse", N_("By hand")),
        praise=N_("It lies between your smallest and your largest error, as it always must."),
        hints=(
            N_("Read the name backwards: the errors, squared, their mean, its root."),
            N_("You can use Python as a calculator: `49 ** 0.5` is the square root of 49."),
        ),
    ),
    RMSE.function(
        reread=Section("03-rmse", N_("In pandas")),
        hints=(
            N_("Do what you did by hand: subtract, square, average, take the root."),
            N_("Keep the MSE in a variable first. It should be one number, not a Series."),
            N_("`np.sqrt` and `** 0.5` both take a square root. Apply one of them last."),
        ),
    ),
    Comparison(
        id="rmse-sklearn",
        reread=Section("03-rmse", N_("In scikit-learn")),
        data=samples.bikes("linear", _DAYS_OFF),
        asks=(RMSE.ask("sklearn_rmse", also=(_OTHER_ROWS,)),),
        library="scikit-learn",
        function="rmse",
        mine="pandas_rmse",
        hints=(
            by_hand.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `days_off["rentals"]`. Pass that column and the column of '
                "predictions to `root_mean_squared_error`, then the same two to `rmse`."
            ),
        ),
    ),
    Numbers(
        id="rmse-gap",
        reread=Section("03-rmse", N_("The gap between RMSE and MAE")),
        data=samples.bikes("last_week", _WORKING_DAYS),
        asks=(
            Ask(
                "rmse_over_mae",
                _gap,
                2,
                (
                    Mistake(
                        "rmse.gap-inverted",
                        N_("Ratio upside down"),
                        N_("The RMSE is never below the MAE, so this ratio cannot be below 1."),
                        lambda y, p: MAE.reference(y, p) / RMSE.reference(y, p),
                    ),
                    Mistake(
                        "rmse.gap-difference",
                        N_("Difference in place of a ratio"),
                        N_("That is the RMSE minus the MAE. Divide one by the other."),
                        lambda y, p: RMSE.reference(y, p) - MAE.reference(y, p),
                    ),
                    Mistake(
                        "rmse.gap-no-root",
                        N_("No square root"),
                        N_("That is the MSE over the MAE, and their units differ. Use the RMSE."),
                        lambda y, p: MSE.reference(y, p) / MAE.reference(y, p),
                    ),
                    samples.wrong_rows(
                        _gap, *(samples.bikes("last_week", days) for days in (_ALL_DAYS, _DAYS_OFF))
                    ),
                    samples.wrong_model(
                        _gap,
                        *(
                            samples.bikes("linear", days)
                            for days in (_WORKING_DAYS, _ALL_DAYS, _DAYS_OFF)
                        ),
                    ),
                ),
            ),
        ),
        praise=N_(
            "That is far from 1. Last week is a good guide to most hours, and a very bad one to "
            "a few."
        ),
        hints=(
            N_("Compute both metrics on `working_days`, with `last_week` as the predictions."),
            N_("`mean_absolute_error` is already imported. Divide the RMSE by the MAE."),
        ),
    ),
    Choice(
        id="rmse-meaning",
        reread=Section("03-rmse", N_("The gap between RMSE and MAE")),
        name="rmse_choice",
        hints=(
            N_("Invent a tiny case: two models, two rows each, and the same MAE."),
            N_(
                "Give one model the errors 5 and 5. What errors would give the other a larger RMSE?"
            ),
        ),
    ),
)
