"""Practice on residuals and the mean absolute error."""

from regmetrics.kit.author import N_, FunctionQuestion, Mistake, NumberQuestion

from ..checks.mae_metric import MAE
from ..objectives.first_part import MAE_COMPUTE
from .drawing_tables import deliveries

QUESTIONS = (
    NumberQuestion(
        id="mae-of-deliveries",
        objective=MAE_COMPUTE,
        points=1,
        minutes=2,
        text=N_("An app predicts delivery times, in minutes.\n\n{table}\n\nWhat is its MAE?"),
        draw=deliveries,
        right=lambda y, p: abs(y - p).mean(),
        decimals=2,
        mistakes=MAE.usual_mistakes,
        worked=lambda y, p: {"errors": y - p, "sizes": abs(y - p), "total": abs(y - p).sum()},
        working=N_(
            "1. Subtract each prediction from its actual value: {errors}.\n"
            "2. Remove the signs: {sizes}.\n"
            "3. Add up, and divide by the number of rows: {total} / {n} = **{answer}** minutes."
        ),
    ),
    FunctionQuestion(
        id="mae-with-tolerance",
        objective=MAE_COMPUTE,
        points=3,
        minutes=5,
        text=N_(
            "A shop forgives the first **{free}** minutes of every error. Its metric is the mean "
            "of what is left:\n\n"
            r"$$\frac{1}{n} \sum \max(|y - \hat{y}| - {free},\ 0)$$"
        ),
        draw=lambda dice: {"free": dice.pick(range(2, 9))},
        function="forgiving_mae",
        right=lambda y_true, y_pred, free: (abs(y_true - y_pred) - free).clip(0).mean(),
        inputs=[([50, 60, 70, 80], [51, 48, 85, 70]), ([12, 30, 45], [31, 30, 36])],
        mistakes=(
            Mistake(
                "forgiving.below-zero",
                N_("Small errors count as less than nothing"),
                N_("An error under {free} minutes must count as 0, not as a negative number."),
                lambda y, p, free: (abs(y - p) - free).mean(),
            ),
            Mistake(
                "forgiving.whole-error",
                N_("Large errors are not reduced"),
                N_("The large errors count in full. Take {free} minutes off those too."),
                lambda y, p, free: (abs(y - p) * (abs(y - p) > free)).mean(),
            ),
        ),
        solution="""
            beyond = (y_true - y_pred).abs() - {free}
            return beyond.clip(lower=0).mean()
        """,
        working=N_(
            "Work from the inside of the formula outwards. `.clip(lower=0)` turns each negative "
            "value into 0.\n\n{answer}"
        ),
    ),
)
