"""The mean squared error: its mistakes, and the exercises of 02-mse."""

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
from regmetrics.kit.checking.causes import CARET
from regmetrics.kit.exercises.mae import MAE
from regmetrics.kit.language import N_

MSE: Metric = Metric(
    id="mse",
    label="MSE",
    sklearn="mean_squared_error",
    decimals=1,
    usual_mistakes=(
        Mistake(
            "mse.square-of-mean",
            N_("Squared after the mean"),
            N_(
                "The square comes too late: by then, positive and negative errors have already "
                "cancelled. Square each error, and average afterwards."
            ),
            lambda y, p: (y - p).mean() ** 2,
        ),
        Mistake(
            "mse.mae-squared",
            N_("The MAE, squared"),
            N_(
                "That is the square of the MAE, in which large errors get no extra weight. "
                "Square each error before averaging."
            ),
            lambda y, p: MAE.reference(y, p) ** 2,
        ),
        Mistake(
            "mse.sum",
            N_("Sum in place of the mean"),
            N_(
                "That is the total of the squared errors, which grows with every row you add. "
                "What turns a total into an error per row?"
            ),
            lambda y, p: np.square(y - p).sum(),
        ),
        Mistake(
            "mse.n-minus-1",
            N_("Divides by n − 1"),
            N_(
                "The total is divided by one less than the number of rows, as in a sample "
                "variance. A plain mean counts every row."
            ),
            lambda y, p: np.square(y - p).sum() / (len(y) - 1),
        ),
        Mistake(
            "mse.variance",
            N_("Variance of the errors"),
            N_(
                "That is the variance of the errors, which measures them from their own mean: a "
                "model that is always 10 too high would score 0. Square the errors as they are."
            ),
            lambda y, p: (y - p).var(ddof=1),
            variants=(lambda y, p: (y - p).var(),),
        ),
        CARET,
        Mistake(
            "mse.times-two",
            N_("Doubled in place of squared"),
            N_(
                "The errors are doubled, so they keep their signs and cancel. One asterisk "
                "multiplies; a power takes two."
            ),
            lambda y, p: ((y - p) * 2).mean(),
            either_order=True,
        ),
        Mistake(
            "mse.missing-brackets",
            N_("Only one term is squared"),
            N_(
                "Only one of the two values is squared, because a power is worked out before a "
                "subtraction. Use brackets so that the whole difference is squared."
            ),
            lambda y, p: (y - p**2).mean(),
            either_order=True,
        ),
        Mistake(
            "mse.difference-of-squares",
            N_("Squared before subtracting"),
            N_(
                "Each value is squared before subtracting, and a² − b² is not (a − b)². Subtract "
                "first, then square."
            ),
            lambda y, p: (y**2 - p**2).mean(),
            either_order=True,
        ),
        Mistake(
            "mse.halved",
            N_("Half of the MSE"),
            N_(
                "That is half of the MSE. Some books divide by 2n to make derivatives tidier, "
                "but the metric is a plain mean."
            ),
            lambda y, p: np.square(y - p).sum() / (2 * len(y)),
        ),
    ),
    other_mistakes=(
        Mistake(
            "mse.no-square",
            N_("Errors not squared"),
            N_(
                "Errors above and below are cancelling each other, as +2 and −2 do. What should "
                "happen to each error before you average them?"
            ),
            lambda y, p: (y - p).mean(),
            either_order=True,
        ),
        Mistake(
            "mse.absolute",
            N_("Absolute values in place of squares"),
            N_("That is the MAE. The MSE removes the signs in another way: by squaring."),
            MAE.reference,
        ),
        Mistake(
            "mse.root",
            N_("A square root too many"),
            N_("That is the RMSE. The MSE stops one step earlier, and stays in squared units."),
            lambda y, p: np.sqrt(MSE.reference(y, p)),
        ),
        Mistake(
            "mse.square-of-sum",
            N_("Squared after the sum"),
            N_("The errors are added up and then squared. Square each one before adding."),
            lambda y, p: (y - p).sum() ** 2 / len(y),
        ),
    ),
)
_OTHER_ROWS = samples.wrong_rows(MSE.reference, samples.penguins(), samples.example)


def _with_typo(masses: np.ndarray) -> np.ndarray:
    return np.concatenate([masses[:1] * 10, masses[1:]])


def _growth(y: np.ndarray, p: np.ndarray) -> float:
    return MSE.reference(_with_typo(y), p) / MSE.reference(y, p)


EXERCISES = (
    Numbers(
        id="mse-squares",
        title=N_("1. The squared errors of your table"),
        reread=Section("02-mse", N_("By hand")),
        data=OwnTable(MSE),
        asks=(steps.squares("my_squares"),),
        praise=N_("See how much further apart the squares are than the errors were."),
        hints=steps.SQUARES_HINTS,
    ),
    Numbers(
        id="mse-by-hand",
        title=N_("2. The MSE of your table"),
        reread=Section("02-mse", N_("By hand")),
        data=OwnTable(MSE),
        asks=(steps.sum_of_squares("my_total"), MSE.ask("my_mse")),
        praise=N_("It is in squared units, so it is not the size of a typical error."),
        hints=(
            N_("Start from the five squares of exercise 1, and add them up."),
            N_("The MSE shares that total among the rows. Your table has five."),
        ),
    ),
    Function(
        id="mse",
        title=N_("3. Write the MSE in pandas"),
        reread=Section("02-mse", N_("In pandas")),
        metric=MSE,
        hints=(
            N_("Do what you did by hand: subtract, square, average."),
            N_("Keep the residuals in a variable first. Then brackets cannot trip you up."),
            N_(
                "`** 2` squares every value of a Series, and `.mean()` averages them. Hand back "
                "the result with `return`."
            ),
        ),
    ),
    Comparison(
        id="mse-sklearn",
        title=N_("4. Check it against scikit-learn"),
        reread=Section("02-mse", N_("In scikit-learn")),
        data=samples.penguins("Adelie"),
        asks=(MSE.ask("sklearn_mse", also=(_OTHER_ROWS,)),),
        function="mse",
        mine="pandas_mse",
        hints=(
            steps.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `adelie["mass_g"]`. Pass that column and the column of '
                "predictions to `mean_squared_error`, then the same two to `mse`."
            ),
        ),
    ),
    Numbers(
        id="mse-typo",
        title=N_("5. One slip of the finger"),
        reread=Section("02-mse", N_("One outlier")),
        data=samples.penguins("Gentoo"),
        asks=(
            Ask(
                "mse_with_typo",
                lambda y, p: MSE.reference(_with_typo(y), p),
                0,
                (
                    Mistake(
                        "mse.typo-against-masses",
                        N_("The copy compared with the true masses"),
                        N_(
                            "That compares the two columns of masses with each other. An MSE "
                            "scores predictions, so one of its columns is `predicted_g`."
                        ),
                        lambda y, p: MSE.reference(_with_typo(y), y),
                    ),
                ),
            ),
            Ask(
                "mse_growth",
                _growth,
                1,
                (
                    Mistake(
                        "mse.growth-inverted",
                        N_("Ratio upside down"),
                        N_("The division is upside down: the MSE with the typo goes on top."),
                        lambda y, p: 1 / _growth(y, p),
                    ),
                    Mistake(
                        "mse.growth-difference",
                        N_("Difference in place of a ratio"),
                        N_("That is the difference between them. For “how many times”, divide."),
                        lambda y, p: (_growth(y, p) - 1) * MSE.reference(y, p),
                    ),
                    Mistake(
                        "mse.growth-not-divided",
                        N_("One MSE in place of the ratio"),
                        N_("That is the MSE with the typo. Now compare it with the one without."),
                        lambda y, p: _growth(y, p) * MSE.reference(y, p),
                    ),
                ),
            ),
        ),
        praise=N_(
            "One row in 123 did that. When an MSE looks absurd, look at the largest errors before "
            "you blame the model."
        ),
        hints=(
            N_("You need two MSEs with the same predictions: one for each column of masses."),
            N_("Divide the MSE for `typed_g` by the MSE for `mass_g`."),
        ),
    ),
    Choice(
        id="mse-meaning",
        title=N_("6. The unit of the MSE"),
        reread=Section("02-mse", N_("What it means")),
        name="mse_choice",
        hints=(
            N_("Imagine one error of 1000 g. Square it in grams, and then in kilograms."),
            N_("Or test it: divide both columns by 1000 in a new cell and compute the MSE again."),
        ),
    ),
)
