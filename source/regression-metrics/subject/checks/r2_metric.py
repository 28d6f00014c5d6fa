"""The coefficient of determination, and the ways in which students get it wrong."""

from functools import partial

import numpy as np

from regmetrics.kit.author import N_, Mistake, Section, Step

from .metric import ERRORS_STEP, SQUARES_STEP, Metric


def squares_about(values: np.ndarray, centre: np.ndarray | float) -> float:
    """The sum of the squared distances from `centre`."""
    return np.square(values - centre).sum()


def _typed_percentage(decimals: int, y: np.ndarray, p: np.ndarray) -> float:
    return round(100 * R2.reference(y, p), decimals)


R2: Metric = Metric(
    id="r2",
    label="R²",
    sklearn="r2_score",
    decimals=3,
    steps={
        "errors": ERRORS_STEP,
        "squares": SQUARES_STEP,
        "ss_res": Step(
            N_("the sum of the squared errors"),
            lambda squares: squares.sum(),
            N_("The top of the fraction adds up the squared errors of every row."),
        ),
        "mean": Step(
            N_("the mean of the actual values"),
            lambda y: y.mean(),
            N_("The baseline always predicts that one number."),
        ),
        "distances": Step(
            N_("the distances from the mean"),
            lambda y, mean: y - mean,
            N_("The spread underneath is that of the actual values, each minus their mean."),
        ),
        "spreads": Step(
            N_("the squared distances from the mean"),
            lambda distances: distances**2,
            N_("Each distance is squared, as the errors on top are."),
        ),
        "ss_tot": Step(
            N_("the sum of the squared distances from the mean"),
            lambda spreads: spreads.sum(),
            N_(
                "The bottom of the fraction squares each actual value's distance from the mean, "
                "and adds them up."
            ),
        ),
        "share": Step(
            N_("the fraction of the two sums"),
            lambda ss_res, ss_tot: ss_res / ss_tot,
            N_(
                "Each sum is finished first. Then the model's is divided by the mean's, with "
                "nothing else."
            ),
        ),
        "r2": Step(
            N_("1 minus the fraction"),
            lambda share: 1 - share,
            N_("The fraction is the share of the error that remains, and R² is the rest."),
        ),
    },
    usual_mistakes=(
        Mistake(
            "r2.swapped",
            N_("Actual values and predictions swapped"),
            N_(
                "That uses the spread of the predictions, as when the two columns change places. "
                "The spread underneath is that of the actual values, which come first."
            ),
            lambda y, p: R2.reference(p, y),
            reread=Section("04-r2", N_("The order of the arguments")),
        ),
        Mistake(
            "r2.correlation",
            N_("Squared correlation"),
            N_(
                "That is the squared correlation, which would give 1 to a model that is always "
                "100 too high. R² compares the model's squared errors with those of the mean."
            ),
            lambda y, p: np.corrcoef(y, p)[0, 1] ** 2,
        ),
        Mistake(
            "r2.no-one-minus",
            N_("The “1 −” is missing"),
            N_(
                "That is the share of the error that remains, so a perfect model would get 0. "
                "R² is the share that the model removes."
            ),
            lambda y, p: squares_about(y, p) / squares_about(y, y.mean()),
        ),
        Mistake(
            "r2.sample-variance",
            N_("Sample variance underneath"),
            N_(
                "The bottom comes from a variance that divides by n − 1, as `.var()` does in "
                "pandas, and the top does not. Treat both alike: two sums, or two plain means."
            ),
            lambda y, p: 1 - squares_about(y, p) / len(y) / y.var(ddof=1),
            signs=(lambda y, p: y.var(ddof=1), lambda y, p: y.std(ddof=1)),
        ),
        Mistake(
            "r2.mean-of-predictions",
            N_("Mean of the predictions"),
            N_(
                "The baseline uses the mean of the predictions. It should know nothing of the "
                "model: take the mean of the actual values."
            ),
            lambda y, p: 1 - squares_about(y, p) / squares_about(y, p.mean()),
        ),
        Mistake(
            "r2.explained-over-total",
            N_("Spread of the predictions over the total"),
            N_(
                "That measures how spread out the predictions are, not how close they come. It "
                "equals R² only in special cases, so start from the residuals."
            ),
            lambda y, p: squares_about(p, y.mean()) / squares_about(y, y.mean()),
            variants=(lambda y, p: p.var() / y.var(),),
        ),
        Mistake(
            "r2.explained-variance",
            N_("Variance of the errors on top"),
            N_(
                "The top uses the variance of the errors, which forgives a model that is always "
                "too high. Square the errors as they are, without subtracting their mean."
            ),
            lambda y, p: 1 - (y - p).var() / y.var(),
        ),
        Mistake(
            "r2.absolute",
            N_("Absolute values in place of squares"),
            N_("The idea is right, but R² compares squared errors, both on top and underneath."),
            lambda y, p: 1 - np.abs(y - p).sum() / np.abs(y - y.mean()).sum(),
        ),
    ),
    other_mistakes=(
        Mistake(
            "r2.clipped",
            N_("Negative values hidden"),
            N_(
                "A negative R² is not a slip: it says that the model does worse than always "
                "predicting the mean. Leave the result as it comes."
            ),
            lambda y, p: max(0, R2.reference(y, p)),
            variants=(lambda y, p: abs(R2.reference(y, p)),),
            reread=Section("04-r2", N_("Below zero")),
        ),
        Mistake(
            "r2.inverted",
            N_("Ratio upside down"),
            N_("The fraction is upside down: the model's errors go on top, the mean's underneath."),
            lambda y, p: 1 - squares_about(y, y.mean()) / squares_about(y, p),
            signs=(lambda y, p: squares_about(y, y.mean()) / squares_about(y, p),),
        ),
        Mistake(
            "r2.brackets",
            N_("Subtracted before dividing"),
            N_("The subtraction from 1 happens before the division. Work out the fraction first."),
            lambda y, p: (1 - squares_about(y, p)) / squares_about(y, y.mean()),
        ),
        Mistake(
            "r2.sum-and-mean",
            N_("A sum compared with a mean"),
            N_(
                "One side of the fraction is divided by the number of rows once more than the "
                "other. Treat both alike: two sums, or two plain means."
            ),
            lambda y, p: 1 - squares_about(y, p) / len(y) / squares_about(y, y.mean()),
            signs=(
                lambda y, p: squares_about(y, p) / len(y),
                lambda y, p: y.var(),
                lambda y, p: y.var(ddof=1),
            ),
            variants=(
                lambda y, p: 1 - squares_about(y, p) / y.var(),
                lambda y, p: 1 - squares_about(y, p) / y.var(ddof=1),
            ),
        ),
        Mistake(
            "r2.percentage",
            N_("Given as a percentage"),
            N_("That is a percentage. Give R² as a plain number, where a perfect model gets 1."),
            lambda y, p: 100 * R2.reference(y, p),
            variants=tuple(partial(_typed_percentage, decimals) for decimals in range(3)),
        ),
    ),
)
