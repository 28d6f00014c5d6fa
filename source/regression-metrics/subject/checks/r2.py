"""The exercises on the coefficient of determination."""

import numpy as np
from regmetrics.kit.checks import by_hand, samples
from regmetrics.kit.checks.own_tables import on_own_table
from regmetrics.kit.checks.r2_metric import R2, squares_about

from regmetrics.kit.exercises import Ask, Choice, Comparison, Mistake, Numbers, Section
from regmetrics.kit.language import N_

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
    on_own_table(
        R2,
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
        ),
        id="r2-baseline",
        reread=Section("04-r2", N_("By hand")),
        praise=N_("That is the score to beat: the squared error left if you use no model at all."),
        hints=(
            N_("Cover the column of predictions: this step uses only the actual values."),
            N_("Subtract the mean from each actual value, square the five results and add them."),
        ),
    ),
    on_own_table(
        R2,
        by_hand.sum_of_squares("my_ss_res"),
        R2.ask("my_r2"),
        id="r2-by-hand",
        reread=Section("04-r2", N_("By hand")),
        praise=N_("That is the share of the mean's squared error that this model removes."),
        hints=(
            N_("Square the model's five residuals and add them up, as you did for the MSE."),
            N_(
                "Dividing that by the total of exercise 1 gives the share of the error that "
                "remains. R² is the rest."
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
    Comparison(
        id="r2-sklearn",
        reread=Section("04-r2", N_("In scikit-learn")),
        data=samples.penguins("Gentoo"),
        asks=(R2.ask("sklearn_r2", also=(_OTHER_ROWS,)),),
        library="scikit-learn",
        function="r2",
        mine="pandas_r2",
        hints=(
            by_hand.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `gentoo["mass_g"]`. Pass that column and the column of '
                "predictions to `r2_score`, then the same two to `r2`."
            ),
        ),
    ),
    Numbers(
        id="r2-night",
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
        reread=Section("04-r2", N_("Different data, different R²")),
        name="r2_choice",
        hints=(
            N_("R² is a fraction with two parts. Which of them does the RMSE tell you about?"),
            N_("Think how well always predicting the mean would do in each group of hours."),
        ),
    ),
)
