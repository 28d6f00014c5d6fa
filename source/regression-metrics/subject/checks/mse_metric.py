"""The mean squared error, and the ways in which students get it wrong."""

import numpy as np

from regmetrics.kit.author import N_, Mistake, Step

from . import by_hand
from .mae_metric import MAE
from .metric import ERRORS_STEP, SQUARES_STEP, Metric

MSE: Metric = Metric(
    id="mse",
    label="MSE",
    sklearn="mean_squared_error",
    decimals=1,
    steps={
        "errors": ERRORS_STEP,
        "squares": SQUARES_STEP,
        "mse": Step(
            N_("the mean of the squared errors"),
            lambda squares: squares.mean(),
            N_("A mean adds up every row and divides by the number of rows, once."),
        ),
    },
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
        by_hand.CARET.giving(lambda y, p: ((y - p).astype(int) ^ 2).mean()),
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
            signs=(lambda y, p: y**2,),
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
            N_("That comes from the square of the total error. Square each error before adding."),
            lambda y, p: (y - p).sum() ** 2 / len(y),
            signs=(lambda y, p: (y - p).sum() ** 2,),
        ),
    ),
)
