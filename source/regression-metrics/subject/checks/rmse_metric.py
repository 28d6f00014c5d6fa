"""The root mean squared error, and the ways in which students get it wrong."""

import numpy as np

from regmetrics.kit.author import N_, Mistake, Step

from .mae_metric import MAE
from .metric import Metric
from .mse_metric import MSE

RMSE = Metric(
    id="rmse",
    label="RMSE",
    sklearn="root_mean_squared_error",
    decimals=2,
    steps={
        **MSE.steps,
        "rmse": Step(
            N_("the square root of the MSE"),
            lambda mse: np.sqrt(mse),
            N_("One root, taken at the very end, brings back the unit of the data."),
        ),
    },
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
            signs=(lambda y, p: (y - p) ** 2,),
        ),
        Mistake(
            "rmse.root-of-sum-over-n",
            N_("Divided after the root"),
            N_(
                "That is the root of the total, divided by the number of rows. The division goes "
                "between the squares and the root: first the mean, then the root."
            ),
            lambda y, p: np.linalg.norm(y - p) / len(y),
            signs=(lambda y, p: np.linalg.norm(y - p),),
        ),
        Mistake(
            "rmse.halved",
            N_("Halved in place of the root"),
            N_(
                "That is half of the MSE, not its root. If you wrote `x ** 1/2`, Python reads it "
                "as `(x ** 1) / 2`: a fraction in an exponent needs brackets."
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
            signs=(lambda y, p: (y - p).mean() ** 2, lambda y, p: (y - p).sum() ** 2),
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
