"""The mean absolute error, and the ways in which students get it wrong."""

import numpy as np

from regmetrics.kit.author import N_, Mistake, Section, Step

from .metric import ERRORS_STEP, Metric
from .reference import sklearn_score

MAE = Metric(
    id="mae",
    label="MAE",
    sklearn="mean_absolute_error",
    decimals=1,
    steps={
        "errors": ERRORS_STEP,
        "sizes": Step(
            N_("the absolute errors"),
            lambda errors: np.abs(errors),
            N_("Each error loses its sign and keeps its size."),
        ),
        "mae": Step(
            N_("the mean of the absolute errors"),
            lambda sizes: sizes.mean(),
            N_("A mean adds up every row and divides by the number of rows, once."),
        ),
    },
    usual_mistakes=(
        Mistake(
            "mae.no-abs",
            N_("No absolute value"),
            N_(
                "Errors above and below are cancelling each other, as +2 and −2 do. What should "
                "happen to each error before you average them?"
            ),
            lambda y, p: (y - p).mean(),
            either_order=True,
            reread=Section("00-start", N_("Why the mean residual misleads")),
        ),
        Mistake(
            "mae.abs-outside",
            N_("Absolute value taken after the mean"),
            N_(
                "The absolute value comes too late: by then, positive and negative errors have "
                "already cancelled. Apply it to each error, and average afterwards."
            ),
            lambda y, p: abs((y - p).mean()),
        ),
        Mistake(
            "mae.sum",
            N_("Sum in place of the mean"),
            N_(
                "That is the total of the absolute errors, which grows with every row you add. "
                "What turns a total into an error per row?"
            ),
            lambda y, p: np.abs(y - p).sum(),
        ),
        Mistake(
            "mae.median",
            N_("Median in place of the mean"),
            N_(
                "That is the median of the absolute errors: the one in the middle. The M in MAE "
                "stands for the mean, in which every error counts."
            ),
            lambda y, p: np.median(np.abs(y - p)),
        ),
        Mistake(
            "mae.n-minus-1",
            N_("Divides by n − 1"),
            N_(
                "The total is divided by one less than the number of rows, as in a sample "
                "variance. A plain mean counts every row."
            ),
            lambda y, p: np.abs(y - p).sum() / (len(y) - 1),
        ),
        Mistake(
            "mae.max",
            N_("Largest error in place of the mean"),
            N_("That is the largest error alone. The MAE takes all the rows into account."),
            lambda y, p: np.abs(y - p).max(),
        ),
    ),
    other_mistakes=(
        Mistake(
            "mae.abs-before-subtracting",
            N_("Absolute value taken before subtracting"),
            N_(
                "The absolute value is applied to the data, so the errors still have signs. "
                "Subtract first, then remove the sign of each error."
            ),
            lambda y, p: (np.abs(y) - np.abs(p)).mean(),
            either_order=True,
        ),
        Mistake(
            "mae.squared",
            N_("Squares in place of absolute values"),
            N_(
                "The errors are squared, which gives the MSE. The MAE removes each sign without "
                "changing the size of the error."
            ),
            lambda y, p: sklearn_score("mean_squared_error", y, p),
        ),
    ),
)
