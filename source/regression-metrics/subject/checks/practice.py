"""The lessons' questions. They carry no marks, so their checks may show the right value."""

from regmetrics.kit.author import N_, Ask, Numbers, PracticeChoice, Section, wrong_value

from .mae_metric import MAE
from .metric import Metric
from .mse_metric import MSE
from .r2_metric import R2
from .reference import columns
from .rmse_metric import RMSE

ARROW_KEYS = N_("Click the slider's handle and use the arrow keys to move one minute at a time.")


def _by_hand(
    metric: Metric, lesson: str, table: tuple[list[int], list[int]], decimals: int, *hints: str
) -> Numbers:
    return Numbers(
        id=f"try-{metric.id}",
        reread=Section(lesson, N_("By hand")),
        hints=hints,
        practice=True,
        data=lambda: columns(*table),
        parameters=("y_true", "y_pred"),
        asks=(metric.ask(f"practice_{metric.id}", decimals),),
    )


def _explored(exercise_id: str, reread: Section, ask: Ask, hint: str) -> Numbers:
    """A question that an explorer answers. Its check keeps the discovery for the student."""
    return Numbers(id=exercise_id, reread=reread, hints=(hint, ARROW_KEYS), asks=(ask,))


EXERCISES = (
    Numbers(
        id="try-residual",
        reread=Section("00-start", N_("Residuals")),
        hints=(
            N_("Which of the two numbers is the actual value? It goes first."),
            N_("Subtract the prediction from the actual value, and keep the sign."),
        ),
        practice=True,
        data=lambda: columns([45], [52]),
        parameters=("y_true", "y_pred"),
        asks=(
            Ask(
                "one_residual",
                lambda y, p: y[0] - p[0],
                0,
                (wrong_value(7, N_("The size is right. Now the sign: actual minus prediction.")),),
                N_("The prediction was too high, so the residual is negative."),
            ),
        ),
    ),
    PracticeChoice(
        id="try-bias",
        reread=Section("00-start", N_("Why the mean residual misleads")),
        hints=(
            N_("The terrible app had a mean residual of 0."),
            N_("Which of the three sentences is true of that app?"),
        ),
        name="zero_mean",
        key="c",
        replies={
            "a": N_("Perfect predictions do give 0, but so did the terrible app."),
            "b": N_("Large errors give 0 too, if some are positive and others negative."),
            "c": N_("The app has no bias, but you know nothing about the size of its errors."),
        },
    ),
    _explored(
        "try-best-for-mae",
        Section("01-mae", N_("Explore: the best constant")),
        Ask(
            "best_for_mae",
            lambda: 55,
            0,
            (
                wrong_value(70, N_("That is the mean of the times. Can you get a lower MAE?")),
                wrong_value(23, N_("That is the lowest MAE. Which prediction gives it?")),
            ),
            N_("That is the median of the five times."),
        ),
        N_("Bring the diamond to the lowest point of the curve on the right."),
    ),
    _by_hand(
        MAE,
        "01-mae",
        ([20, 30, 40, 50], [23, 29, 40, 58]),
        2,
        N_("Write down how far each prediction is from its actual value, without signs."),
        N_("Add the four errors and divide by four. An exact prediction still counts as a row."),
    ),
    _explored(
        "try-best-for-mse",
        Section("02-mse", N_("Explore: errors as squares")),
        Ask(
            "best_for_mse",
            lambda: 70,
            0,
            (
                wrong_value(55, N_("The median is best for the MAE. Can you get a lower MSE?")),
                wrong_value(1290, N_("That is the lowest MSE. Which prediction gives it?")),
            ),
            N_("That is the mean of the five times."),
        ),
        N_("Bring the diamond to the lowest point of the curve on the right."),
    ),
    _by_hand(
        MSE,
        "02-mse",
        ([20, 30, 40, 50], [23, 29, 40, 58]),
        1,
        N_("Work out the four residuals, and multiply each one by itself."),
        N_("Add the four squares and divide by four."),
    ),
    _explored(
        "try-outlier",
        Section("03-rmse", N_("Explore: move an outlier")),
        Ask(
            "error_for_double",
            lambda: 30,
            0,
            (
                wrong_value(2, N_("There the two are equal. Now let the error grow.")),
                wrong_value(29, N_("Nearly: there the RMSE is just under twice the MAE.")),
            ),
            N_("One bad row in ten is enough to make the RMSE twice the MAE."),
        ),
        N_("The title on the right shows RMSE divided by MAE. When does it first pass 2?"),
    ),
    _by_hand(
        RMSE,
        "03-rmse",
        ([20, 30, 40, 50], [21, 29, 47, 57]),
        2,
        N_("Work out the MSE first: square the four residuals and take their mean."),
        N_("Which number, multiplied by itself, gives that MSE?"),
    ),
    _explored(
        "try-below-zero",
        Section("04-r2", N_("Explore: push R² below zero")),
        Ask(
            "minutes_added",
            lambda: 11,
            0,
            (
                wrong_value(10, N_("Nearly: there R² is still just above zero.")),
                wrong_value(-12, N_("Taking minutes away works too. Now try adding them.")),
            ),
            N_("From there on, always predicting the mean would do better."),
        ),
        N_("Move the slider to the right until the model's bar is the taller one."),
    ),
    _by_hand(
        R2,
        "04-r2",
        ([10, 20, 30], [14, 20, 22]),
        3,
        N_("You need two sums of squares: the model's errors, and the distances to the mean."),
        N_("Divide the model's sum by the baseline's, and subtract the result from 1."),
    ),
    PracticeChoice(
        id="try-beds",
        reread=Section("05-choosing", N_("When metrics disagree")),
        hints=(
            N_("Is one error of twenty beds as bad as twenty errors of one bed, or worse?"),
            N_("Which metric gives large errors more weight?"),
        ),
        name="metric_for_beds",
        key="b",
        replies={
            "a": N_("To the MAE, one error of twenty beds is no worse than twenty errors of one."),
            "b": N_("The RMSE gives most weight to the large errors that the hospital fears."),
            "c": N_("Twenty beds too many one day would cancel twenty too few the next."),
        },
    ),
    PracticeChoice(
        id="try-leak",
        reread=Section("05-choosing", N_("Too good to be true")),
        hints=(
            N_("Imagine that the customer has just placed the order."),
            N_("Which of the three can you not know yet?"),
        ),
        name="suspicious_feature",
        key="c",
        replies={
            "a": N_("The distance is useful, and you know it at the moment of the order."),
            "b": N_("You know the day at the moment of the order, so it is fair to use it."),
            "c": N_("You know the fuel only after the trip, so it leaks the answer."),
        },
    ),
)
