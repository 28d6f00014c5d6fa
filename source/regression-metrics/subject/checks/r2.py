"""The exercises on the coefficient of determination."""

from dataclasses import replace

import numpy as np

from regmetrics.kit.author import N_, Ask, Choice, Example, Mistake, Section

from . import by_hand, own_data
from .r2_metric import R2, squares_about

_FROM_PREDICTIONS = Mistake(
    "r2.spread-of-predictions",
    N_("The predictions used for the baseline"),
    N_("That comes from the predictions. The baseline uses only the actual values."),
)


def _shift_for(y: np.ndarray, r2: float) -> float:
    """The error that, made in every row, gives this R²."""
    return np.sqrt((1 - r2) * y.var())


EXERCISES = (
    own_data.on_paper(
        Ask(
            "my_mean",
            lambda y, p: y.mean(),
            2,
            (_FROM_PREDICTIONS.giving(lambda y, p: p.mean()),),
        ),
        Ask(
            "my_ss_tot",
            lambda y, p: squares_about(y, y.mean()),
            2,
            (
                _FROM_PREDICTIONS.giving(
                    lambda y, p: squares_about(p, y.mean()), lambda y, p: squares_about(p, p.mean())
                ),
                Mistake(
                    "r2.total-is-residual",
                    N_("The model's errors in place of the mean's"),
                    N_("Those are the model's errors. Here every prediction is the mean."),
                    squares_about,
                ),
                by_hand.MEAN_FOR_SUM.giving(lambda y, p: y.var(), lambda y, p: y.var(ddof=1)),
                by_hand.NOT_SQUARED.giving(lambda y, p: 0, lambda y, p: np.abs(y - y.mean()).sum()),
            ),
            steps={
                "mean": replace(R2.steps["mean"], formula=lambda y, p: y.mean()),
                **{key: R2.steps[key] for key in ("distances", "spreads", "ss_tot")},
            },
            follows=lambda y, p, my_mean: squares_about(y, my_mean),
        ),
        by_hand.sum_of_squares("my_ss_res"),
        replace(
            R2.ask("my_r2"), follows=lambda y, p, my_ss_res, my_ss_tot: 1 - my_ss_res / my_ss_tot
        ),
        id="r2-by-hand",
        reread=Section("04-r2", N_("By hand")),
        praise=N_("That is the share of the mean's squared error that this model removes."),
        hints=(
            N_(
                "For the mean's errors, cover the column of predictions. Subtract the mean from "
                "each actual value, square the five results and add them."
            ),
            N_("Square the model's five residuals and add them up, as you did for the MSE."),
            N_(
                "The model's sum divided by the mean's is the share of the error that remains. R² "
                "is the rest."
            ),
        ),
    ),
    R2.function(
        reread=Section("04-r2", N_("In pandas")),
        hints=(
            N_("Give each of the two sums of squares its own line and its own variable."),
            N_(
                "The two lines are almost the same. One measures the actual values from the "
                "predictions, and the other from `y_true.mean()`."
            ),
            N_("Divide the model's sum by the mean's sum, and subtract the result from 1."),
        ),
    ),
    own_data.against_sklearn(
        R2,
        own_data.nights,
        id="r2-sklearn",
        reread=Section("04-r2", N_("In scikit-learn")),
        hints=(
            own_data.FILTER_HINT,
            by_hand.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `rows["rentals"]`. Pass that column and the column of '
                "predictions to `r2_score`, then the same two to `r2`."
            ),
        ),
    ),
    Example(
        id="r2-loser",
        reread=Section("04-r2", N_("Below zero")),
        name="shifted",
        data=own_data.targets("r2-loser", "lower", "upper"),
        sample=lambda y, lower, upper: y + round(_shift_for(y, (lower + upper) / 2)),
        describe=own_data.scores(R2),
        mistakes=(
            Mistake(
                "r2.not-one-shift",
                N_("The errors are not all the same"),
                N_(
                    "Every prediction must miss by the same amount, in the same direction. Add one "
                    "number to all five actual values."
                ),
                lambda y, lower, upper: np.roll(y, 1),
                when=lambda p, y, lower, upper: np.ptp(y - p) > 0.02,
            ),
            Mistake(
                "r2.shift-too-small",
                N_("Errors too small for that R²"),
                N_(
                    "That is above your range. R² falls as the errors grow, so every prediction "
                    "must miss by more."
                ),
                lambda y, lower, upper: y + 1,
                when=lambda p, y, lower, upper: R2.reference(y, p) > upper + 1e-9,
            ),
            Mistake(
                "r2.shift-too-large",
                N_("Errors too large for that R²"),
                N_(
                    "That is below your range. The errors are squared, so R² falls quickly as they "
                    "grow."
                ),
                lambda y, lower, upper: y + 100,
                when=lambda p, y, lower, upper: R2.reference(y, p) < lower - 1e-9,
            ),
        ),
        praise=N_(
            "Their correlation with the actual values is perfect, and still the mean does better. "
            "R² is not a correlation."
        ),
        hints=(
            N_(
                "Work out the sum of the mean's squared errors first. It does not depend on your "
                "predictions."
            ),
            N_(
                "R² is 0 when the model's sum equals the mean's, and −1 when it is twice as large. "
                "Your five squares are all the same."
            ),
        ),
    ),
    Choice(
        id="r2-meaning",
        reread=Section("04-r2", N_("Different data, different R²")),
        name="r2_choice",
        hints=(
            N_("R² is a fraction with two parts. Which of them does the RMSE tell you about?"),
            N_("Think how well always predicting the mean would do in each group of hours."),
        ),
    ),
)
