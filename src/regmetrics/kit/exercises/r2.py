"""The coefficient of determination: its mistakes, and the exercises of 04-r2."""

from functools import partial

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
from regmetrics.kit.language import N_


def _ss(values: np.ndarray, centre: np.ndarray | float) -> float:
    """The sum of the squared distances from `centre`."""
    return np.square(values - centre).sum()


def _typed_percentage(decimals: int, y: np.ndarray, p: np.ndarray) -> float:
    return round(100 * R2.reference(y, p), decimals)


R2: Metric = Metric(
    id="r2",
    label="R²",
    sklearn="r2_score",
    decimals=3,
    usual_mistakes=(
        Mistake(
            "r2.swapped",
            N_("Actual values and predictions swapped"),
            N_(
                "The actual values and the predictions have changed places. For R² that matters: "
                "the spread underneath is that of the actual values, which come first."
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
            lambda y, p: _ss(y, p) / _ss(y, y.mean()),
        ),
        Mistake(
            "r2.sample-variance",
            N_("Sample variance underneath"),
            N_(
                "The top is divided by n and the bottom by n − 1, which is what `.var()` does in "
                "pandas. Treat both alike: two sums, or two plain means."
            ),
            lambda y, p: 1 - _ss(y, p) / len(y) / y.var(ddof=1),
        ),
        Mistake(
            "r2.mean-of-predictions",
            N_("Mean of the predictions"),
            N_(
                "The baseline uses the mean of the predictions. It should know nothing of the "
                "model: take the mean of the actual values."
            ),
            lambda y, p: 1 - _ss(y, p) / _ss(y, p.mean()),
        ),
        Mistake(
            "r2.explained-over-total",
            N_("Spread of the predictions over the total"),
            N_(
                "That measures how spread out the predictions are, not how close they come. It "
                "equals R² only in special cases, so start from the residuals."
            ),
            lambda y, p: _ss(p, y.mean()) / _ss(y, y.mean()),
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
            lambda y, p: 1 - _ss(y, y.mean()) / _ss(y, p),
        ),
        Mistake(
            "r2.brackets",
            N_("Subtracted before dividing"),
            N_("The subtraction from 1 happens before the division. Work out the fraction first."),
            lambda y, p: (1 - _ss(y, p)) / _ss(y, y.mean()),
        ),
        Mistake(
            "r2.sum-and-mean",
            N_("A sum compared with a mean"),
            N_(
                "One side of the fraction is a sum and the other is a mean. Treat both alike: "
                "two sums, or two plain means."
            ),
            lambda y, p: 1 - _ss(y, p) / len(y) / _ss(y, y.mean()),
            variants=(
                lambda y, p: 1 - _ss(y, p) / y.var(),
                lambda y, p: 1 - _ss(y, p) / y.var(ddof=1),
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

_FROM_PREDICTIONS = Mistake(
    "r2.spread-of-predictions",
    N_("The predictions used for the baseline"),
    N_("That comes from the predictions. The baseline uses only the actual values."),
)
_NOT_THE_NIGHT = [
    samples.bikes("linear", where)
    for where in ("hour<5", "0<hour<5", "0<hour<=5", "hour<=6", "hour>5", "hour>=0")
]
_OTHER_ROWS = samples.wrong_rows(R2.reference, samples.penguins(), samples.example)

EXERCISES = (
    Numbers(
        id="r2-baseline",
        title=N_("1. The errors of the mean"),
        reread=Section("04-r2", N_("By hand")),
        data=OwnTable(R2),
        asks=(
            Ask(
                "my_mean",
                lambda y, p: y.mean(),
                2,
                (_FROM_PREDICTIONS.giving(lambda y, p: p.mean()),),
            ),
            Ask(
                "my_ss_tot",
                lambda y, p: _ss(y, y.mean()),
                2,
                (
                    _FROM_PREDICTIONS.giving(
                        lambda y, p: _ss(p, y.mean()), lambda y, p: _ss(p, p.mean())
                    ),
                    Mistake(
                        "r2.total-is-residual",
                        N_("The model's errors in place of the mean's"),
                        N_("Those are the model's errors. Here every prediction is the mean."),
                        _ss,
                    ),
                    steps.MEAN_FOR_SUM.giving(lambda y, p: y.var(), lambda y, p: y.var(ddof=1)),
                    steps.NOT_SQUARED.giving(
                        lambda y, p: 0, lambda y, p: np.abs(y - y.mean()).sum()
                    ),
                ),
            ),
        ),
        praise=N_("That is the score to beat: the squared error left if you use no model at all."),
        hints=(
            N_("Cover the column of predictions: this step uses only the actual values."),
            N_("Subtract the mean from each actual value, square the five results and add them."),
        ),
    ),
    Numbers(
        id="r2-by-hand",
        title=N_("2. The R² of your table"),
        reread=Section("04-r2", N_("By hand")),
        data=OwnTable(R2),
        asks=(steps.sum_of_squares("my_ss_res"), R2.ask("my_r2")),
        praise=N_("That is the share of the mean's squared error that this model removes."),
        hints=(
            N_("Square the model's five residuals and add them up, as you did for the MSE."),
            N_(
                "Dividing that by the total of exercise 1 gives the share of the error that "
                "remains. R² is the rest."
            ),
        ),
    ),
    Function(
        id="r2",
        title=N_("3. Write R² in pandas"),
        reread=Section("04-r2", N_("In pandas")),
        metric=R2,
        hints=(
            N_("Give each of the two sums of squares its own line and its own variable."),
            N_(
                "The two lines are almost the same. One measures the actual values from the "
                "predictions, and the other from `y_true.mean()`."
            ),
            N_("Divide the model's sum by the mean's sum, and subtract the result from 1."),
        ),
    ),
    Comparison(
        id="r2-sklearn",
        title=N_("4. Check it against scikit-learn"),
        reread=Section("04-r2", N_("In scikit-learn")),
        data=samples.penguins("Gentoo"),
        asks=(R2.ask("sklearn_r2", also=(_OTHER_ROWS,)),),
        function="r2",
        mine="pandas_r2",
        hints=(
            steps.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `gentoo["mass_g"]`. Pass that column and the column of '
                "predictions to `r2_score`, then the same two to `r2`."
            ),
        ),
    ),
    Numbers(
        id="r2-night",
        title=N_("5. A good model at a bad time"),
        reread=Section("04-r2", N_("Below zero")),
        data=samples.bikes("linear", "hour<=5"),
        asks=(R2.ask("night_r2", also=(samples.wrong_rows(R2.reference, *_NOT_THE_NIGHT),)),),
        praise=N_(
            "Below zero: at night you would do better by always predicting the night's mean. A "
            "good overall score can hide a part of the data where the model fails."
        ),
        hints=(
            N_("First keep only the night's rows, then score `linear` against `rentals` on them."),
            N_(
                'A filter such as `bikes[bikes["hour"] >= 20]` keeps some rows. Write the one you '
                "need, and trust the sign of the result."
            ),
        ),
    ),
    Choice(
        id="r2-meaning",
        title=N_("6. Two groups, two scores"),
        reread=Section("04-r2", N_("Different data, different R²")),
        name="r2_choice",
        hints=(
            N_("R² is a fraction with two parts. Which of them does the RMSE tell you about?"),
            N_("Think how well always predicting the mean would do in each group of hours."),
        ),
    ),
)
