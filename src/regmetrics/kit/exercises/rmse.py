"""The root mean squared error: its mistakes, and the exercises of 03-rmse."""

import numpy as np

from regmetrics.kit.checking import (
    Ask,
    Choice,
    Comparison,
    Function,
    Metric,
    Mistake,
    Numbers,
    OwnTable,
    Section,
    samples,
    steps,
)
from regmetrics.kit.exercises.mae import MAE
from regmetrics.kit.exercises.mse import MSE
from regmetrics.kit.language import N_

RMSE = Metric(
    id="rmse",
    label="RMSE",
    sklearn="root_mean_squared_error",
    decimals=2,
    usual_mistakes=(
        Mistake(
            "rmse.no-root",
            N_("No square root"),
            N_(
                "That is the MSE, still in squared units. Which last step brings it back to the "
                "unit of the data?"
            ),
            MSE.reference,
        ),
        Mistake(
            "rmse.root-inside",
            N_("Root taken before the mean"),
            N_(
                "That is the MAE: the root of each square only undoes the square. Average the "
                "squares first, and take one root at the very end."
            ),
            MAE.reference,
        ),
        Mistake(
            "rmse.root-of-sum-over-n",
            N_("Divided after the root"),
            N_(
                "The division by the number of rows comes after the root. It belongs inside: "
                "first the mean, then the root."
            ),
            lambda y, p: np.linalg.norm(y - p) / len(y),
        ),
        Mistake(
            "rmse.halved",
            N_("Halved in place of the root"),
            N_(
                "That is half of the MSE, not its root. Python reads `x ** 1/2` as "
                "`(x ** 1) / 2`, so a fraction in an exponent needs brackets."
            ),
            lambda y, p: MSE.reference(y, p) / 2,
        ),
        Mistake(
            "rmse.std",
            N_("Standard deviation of the errors"),
            N_(
                "That is the standard deviation of the errors, which measures them from their "
                "own mean: a model that is always 10 too high would score 0. Square the errors "
                "as they are."
            ),
            lambda y, p: (y - p).std(ddof=1),
            variants=(lambda y, p: (y - p).std(),),
        ),
        Mistake(
            "rmse.root-of-mae",
            N_("Root of the MAE"),
            N_("That is the root of the MAE. Under the root goes the mean of the squared errors."),
            lambda y, p: np.sqrt(MAE.reference(y, p)),
        ),
    ),
    other_mistakes=(
        Mistake(
            "rmse.root-of-sum",
            N_("Sum in place of the mean"),
            N_("That is the root of the total of the squares. Under the root goes their mean."),
            lambda y, p: np.linalg.norm(y - p),
        ),
        Mistake(
            "rmse.n-minus-1",
            N_("Divides by n − 1"),
            N_(
                "The total is divided by one less than the number of rows, as in a sample "
                "variance. A plain mean counts every row."
            ),
            lambda y, p: np.linalg.norm(y - p) / np.sqrt(len(y) - 1),
        ),
        Mistake(
            "rmse.square-of-mean",
            N_("Squared after the mean"),
            N_(
                "The square comes too late: by then, positive and negative errors have already "
                "cancelled. Square each error, and average afterwards."
            ),
            lambda y, p: abs((y - p).mean()),
        ),
        Mistake(
            "rmse.no-square",
            N_("Errors not squared"),
            N_(
                "The errors are averaged with their signs, so they cancel and their mean can "
                "even be negative. Square each one first."
            ),
            lambda y, p: np.sqrt((y - p).mean()),
            either_order=True,
        ),
        Mistake(
            "rmse.squared-again",
            N_("Squared in place of the root"),
            N_("That is the MSE squared once more. The last step should undo a square."),
            lambda y, p: MSE.reference(y, p) ** 2,
        ),
    ),
)
_ALL_DAYS, _DAYS_OFF, _WORKING_DAYS = "hour>=0", "working_day==0", "working_day==1"
_OTHER_ROWS = samples.wrong_rows(
    RMSE.reference, samples.bikes("linear", _ALL_DAYS), samples.example
)


def _gap(y: np.ndarray, p: np.ndarray) -> float:
    return RMSE.reference(y, p) / MAE.reference(y, p)


EXERCISES = (
    Numbers(
        id="rmse-squares",
        title=N_("1. The squared errors of your table"),
        reread=Section("02-mse", N_("By hand")),
        data=OwnTable(RMSE),
        asks=(steps.squares("my_squares"),),
        praise=N_("The largest of these will pull the RMSE towards it."),
        hints=steps.SQUARES_HINTS,
    ),
    Numbers(
        id="rmse-by-hand",
        title=N_("2. The RMSE of your table"),
        reread=Section("03-rmse", N_("By hand")),
        data=OwnTable(RMSE),
        asks=(MSE.ask("my_mse"), RMSE.ask("my_rmse")),
        praise=N_("It lies between your smallest and your largest error, as it always must."),
        hints=(
            N_("Read the name backwards: the errors, squared, their mean, its root."),
            N_("You can use Python as a calculator: `49 ** 0.5` is the square root of 49."),
        ),
    ),
    Function(
        id="rmse",
        title=N_("3. Write the RMSE in pandas"),
        reread=Section("03-rmse", N_("In pandas")),
        metric=RMSE,
        hints=(
            N_("Do what you did by hand: subtract, square, average, take the root."),
            N_("Keep the MSE in a variable first. It should be one number, not a Series."),
            N_("`np.sqrt` and `** 0.5` both take a square root. Apply one of them last."),
        ),
    ),
    Comparison(
        id="rmse-sklearn",
        title=N_("4. Check it against scikit-learn"),
        reread=Section("03-rmse", N_("In scikit-learn")),
        data=samples.bikes("linear", _DAYS_OFF),
        asks=(RMSE.ask("sklearn_rmse", also=(_OTHER_ROWS,)),),
        function="rmse",
        mine="pandas_rmse",
        hints=(
            steps.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `days_off["rentals"]`. Pass that column and the column of '
                "predictions to `root_mean_squared_error`, then the same two to `rmse`."
            ),
        ),
    ),
    Numbers(
        id="rmse-gap",
        title=N_("5. How uneven are the errors?"),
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
        title=N_("6. Same MAE, different RMSE"),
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
