"""Practice on the coefficient of determination."""

import numpy as np

from regmetrics.kit.author import (
    N_,
    ChoiceQuestion,
    Dice,
    Figures,
    FunctionQuestion,
    Mistake,
    NumberQuestion,
    Option,
)

from ..checks.r2_metric import R2, squares_about
from ..objectives.first_part import R2_COMPUTE, R2_MEANING
from .drawing_tables import signed

_CHANGES = {
    "unit": (
        N_("You convert the actual values and the predictions from kilograms to grams."),
        N_("Both sums of squares are multiplied by the same number, so their fraction stays."),
    ),
    "offset": (
        N_("You add the mass of the box, 2 kg, to every actual value and every prediction."),
        N_("The residuals stay the same, and so do the distances from the mean."),
    ),
    "narrow": (
        N_("You score it on parcels whose masses are much more alike. Its RMSE is the same."),
        N_("The mean is now a better guess, so the model gains less over it."),
    ),
    "wide": (
        N_("You score it on parcels whose masses are much more varied. Its RMSE is the same."),
        N_("The mean is now a worse guess, so the model gains more over it."),
    ),
    "halved": (
        N_("You improve the model, and every residual becomes half as large."),
        N_("The model's squares shrink, and the baseline's stay the same."),
    ),
    "doubled": (
        N_("A sensor wears out, and every residual doubles. The actual values are the same."),
        N_("The model's squares grow, and the baseline's stay the same."),
    ),
}
_WHICH_SUM = Mistake(
    "r2.change-misjudged",
    N_("The effect of a change on R² is misjudged"),
    N_("Ask what happens to the model's squared errors, and then to those of the mean."),
)
_SIDE_OF_ZERO = Mistake(
    "r2.sign-misread",
    N_("The sign of R² is misread"),
    N_("Above 0, the model beats the mean. Below 0, it loses to the mean."),
)


def _three_rows(dice: Dice) -> Figures:
    mean, below, above = dice.pick(range(30, 70, 5)), *dice.shuffled(range(4, 15))[:2]
    y = dice.shuffled([mean - below, mean + above, mean + below - above])
    errors = signed(dice, dice.shuffled(range(1, 9))[:3])
    p = [actual - error for actual, error in zip(y, errors, strict=True)]
    return {"y": y, "p": p, "table": {N_("Actual value"): y, N_("Prediction"): p}}


def _left(y: np.ndarray, p: np.ndarray) -> float:
    """The share of the baseline's squared error that the model leaves."""
    return squares_about(y, p) / squares_about(y, y.mean())


def _score(dice: Dice) -> Figures:
    percent = dice.pick(range(15, 90))
    return {"percent": percent, "r2": dice.pick([-1, 1]) * percent / 100}


def _change(dice: Dice) -> Figures:
    kind = dice.pick(list(_CHANGES))
    return {"kind": kind, "change": _CHANGES[kind][0], "r2": dice.pick(range(55, 90)) / 100}


QUESTIONS = (
    NumberQuestion(
        id="r2-of-deliveries",
        objective=R2_COMPUTE,
        points=2,
        minutes=4,
        text=N_("An app predicts delivery times, in minutes.\n\n{table}\n\nWhat is its R²?"),
        draw=_three_rows,
        right=lambda y, p: 1 - _left(y, p),
        decimals=3,
        mistakes=R2.usual_mistakes,
        worked=lambda y, p: {
            "mean": y.mean(),
            "top": squares_about(y, p),
            "bottom": squares_about(y, y.mean()),
        },
        working=N_(
            "1. The mean of the actual values is {mean}.\n"
            "2. The squared errors of always predicting it add up to {bottom}.\n"
            "3. The app's squared errors add up to {top}.\n"
            "4. 1 − {top} / {bottom} gives **{answer}**."
        ),
    ),
    ChoiceQuestion(
        id="r2-write-the-call",
        objective=R2_COMPUTE,
        points=1,
        minutes=1,
        text=N_(
            "The Series `{actual}` holds what really happened, and `{predicted}` holds what a "
            "model said.\n\nWhich call gives the model's R²?"
        ),
        draw=lambda dice: dict(zip(["actual", "predicted"], dice.shuffled("uvw"), strict=False)),
        options=(
            Option("`r2_score({actual}, {predicted})`"),
            Option(
                "`r2_score({predicted}, {actual})`",
                Mistake(
                    "r2.swapped",
                    N_("Actual values and predictions swapped"),
                    N_("The baseline is built from the first argument: the actual values."),
                ),
            ),
            Option(
                "`1 - r2_score({actual}, {predicted})`",
                Mistake(
                    "r2.one-minus-twice",
                    N_("The “1 −” is done twice"),
                    N_("The function has already subtracted the fraction from 1."),
                ),
            ),
            Option(
                "`r2_score({actual}, {predicted}) ** 2`",
                Mistake(
                    "r2.squared-again",
                    N_("R² is squared"),
                    N_(
                        "The function gives R² itself. Despite its name, nothing is left to square."
                    ),
                ),
            ),
        ),
        working=N_("The actual values go first, and the result needs no other step: {answer}."),
    ),
    FunctionQuestion(
        id="r2-adjusted",
        objective=R2_COMPUTE,
        points=3,
        minutes=5,
        text=N_(
            "The **adjusted R²** makes a model pay for each feature that it uses. This model "
            "uses **{features}** features, and $n$ is the number of rows:\n\n"
            r"$$1 - (1 - R^2) \cdot \frac{n - 1}{n - {features} - 1}$$"
            "\n\nYou may use `r2_score`."
        ),
        draw=lambda dice: {"features": dice.pick(range(2, 5))},
        function="adjusted_r2",
        right=lambda y_true, y_pred, features: (
            1 - _left(y_true, y_pred) * (len(y_true) - 1) / (len(y_true) - features - 1)
        ),
        inputs=[
            ([20, 35, 50, 45, 80, 65, 30], [28, 30, 41, 55, 70, 69, 37]),
            ([5, 9, 14, 11, 20, 17, 8, 25], [9, 8, 10, 15, 17, 18, 12, 19]),
        ],
        mistakes=(
            Mistake(
                "adjusted.not-adjusted",
                N_("R² is not adjusted"),
                N_("That is the plain R². Put it into the formula."),
                lambda y, p, features: 1 - _left(y, p),
            ),
            Mistake(
                "adjusted.no-brackets",
                N_("The fraction has no brackets"),
                N_("In Python, the top of a fraction needs brackets, and so does the bottom."),
                lambda y, p, features: 1 - _left(y, p) * (len(y) - 1) / len(y) - features - 1,
                variants=(lambda y, p, features: -_left(y, p) * len(y) - 1 / len(y) - features,),
            ),
            Mistake(
                "r2.swapped",
                N_("Actual values and predictions swapped"),
                N_("The baseline is built from the first argument: the actual values."),
                lambda y, p, features: 1 - _left(p, y) * (len(y) - 1) / (len(y) - features - 1),
            ),
        ),
        solution="""
            from sklearn.metrics import r2_score

            n = len(y_true)
            return 1 - (1 - r2_score(y_true, y_pred)) * (n - 1) / (n - {features} - 1)
        """,
        working=N_("Count the rows, get R², and copy the formula with its brackets.\n\n{answer}"),
    ),
    ChoiceQuestion(
        id="r2-in-words",
        objective=R2_MEANING,
        points=1,
        minutes=2,
        text=N_(
            "A model has an R² of **{r2}**. The baseline always predicts the mean.\n\n"
            "What does that say about the model?"
        ),
        draw=_score,
        options=(
            Option(
                N_("Its MSE is {percent}% below the baseline's."),
                _SIDE_OF_ZERO,
                lambda r2: r2 > 0,
            ),
            Option(
                N_("Its MSE is {percent}% above the baseline's."),
                _SIDE_OF_ZERO,
                lambda r2: r2 < 0,
            ),
            Option(
                N_("It predicts the right value in {percent}% of the rows."),
                Mistake(
                    "r2.share-of-rows",
                    N_("R² taken for a share of right predictions"),
                    N_("R² does not count rows. It compares two totals of squared errors."),
                ),
            ),
            Option(
                N_("It is {percent}% off, on average."),
                Mistake(
                    "r2.relative-error",
                    N_("R² taken for a percentage of error"),
                    N_("R² compares the errors with the baseline's, not with the actual values."),
                ),
            ),
        ),
        worked=lambda r2: {"left": 1 - r2},
        working=N_(
            "The model's squared error is 1 − ({r2}) = {left} times the baseline's.\n\n**{answer}**"
        ),
    ),
    ChoiceQuestion(
        id="r2-after-a-change",
        objective=R2_MEANING,
        points=2,
        minutes=2,
        text=N_(
            "A model predicts the mass of parcels, with an R² of {r2}. **{change}**\n\n"
            "What happens to R²?"
        ),
        draw=_change,
        options=(
            Option(N_("It goes up."), _WHICH_SUM, lambda kind: kind in ("wide", "halved")),
            Option(N_("It goes down."), _WHICH_SUM, lambda kind: kind in ("narrow", "doubled")),
            Option(N_("It stays the same."), _WHICH_SUM, lambda kind: kind in ("unit", "offset")),
        ),
        worked=lambda kind: {"reason": _CHANGES[kind][1]},
        working="{reason}\n\n**{answer}**",
    ),
)
