"""Practice on the mean absolute error."""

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

from ..checks.mae_metric import MAE
from ..objectives.first_part import MAE_COMPUTE, MAE_MEANING
from .drawing_tables import deliveries, signed


def _waits(dice: Dice) -> Figures:
    return {"y": dice.shuffled([*dice.shuffled(range(5, 30))[:6], dice.pick(range(60, 120))])}


def _two_baselines(dice: Dice) -> Figures:
    median = dice.pick(range(20, 60))
    cut = dice.pick([10, 20, 30, 40, 60])
    return {"median": median, "mean": median + dice.pick(range(3, 9)), "cut": cut}


def _one_error(dice: Dice) -> Figures:
    mae = dice.pick(range(5, 12))
    return {"mae": mae, "error": dice.pick([mae - 4, 3 * mae])}


_SIDE_OF_THE_MEAN = Mistake(
    "mae.side-misjudged",
    N_("The MAE not seen as a mean"),
    N_("The errors average {mae}. Which errors are needed to balance one of {error}?"),
)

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
            "\n\nIn pandas, `.clip(lower=5)` turns each value below 5 into 5."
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
    NumberQuestion(
        id="mae-after-a-margin",
        objective=MAE_COMPUTE,
        points=2,
        minutes=3,
        text=N_(
            "An app's residuals on four deliveries are {errors} minutes. To be safe, the company "
            "adds **{margin}** minutes to every prediction.\n\nWhat is the MAE now?"
        ),
        draw=lambda dice: {
            "errors": signed(dice, dice.shuffled(range(1, 13))[:4]),
            "margin": dice.pick(range(2, 7)),
        },
        right=lambda errors, margin: abs(errors - margin).mean(),
        decimals=2,
        mistakes=(
            Mistake(
                "mae.residuals-raised",
                N_("The residuals rise with the predictions"),
                N_("The prediction is subtracted. So when it goes up, the residual goes down."),
                lambda errors, margin: abs(errors + margin).mean(),
            ),
            Mistake(
                "mae.shifted-as-a-whole",
                N_("The MAE moved as much as the predictions"),
                N_("The margin does not do the same to every error. Work out each new residual."),
                lambda errors, margin: abs(errors).mean() + margin,
                variants=(lambda errors, margin: abs(errors).mean() - margin,),
            ),
        ),
        worked=lambda errors, margin: {"new": errors - margin, "total": sum(abs(errors - margin))},
        working=N_(
            "Each residual goes down by {margin}: {new}. Without their signs they add up to "
            "{total}, and {total} / 4 = **{answer}** minutes."
        ),
    ),
    NumberQuestion(
        id="mae-one-time-on-a-sign",
        objective=MAE_MEANING,
        points=1,
        minutes=2,
        text=N_(
            "Seven patients waited {y} minutes. A sign on the door will show the same waiting "
            "time to everybody.\n\nWhich time gives the lowest MAE on these seven?"
        ),
        draw=_waits,
        right=lambda y: np.median(y),
        decimals=0,
        mistakes=(
            Mistake(
                "baseline.mean-for-the-mae",
                N_("The mean taken as the best constant for the MAE"),
                N_("That is the mean. The one long wait pulls it away from the other six."),
                lambda y: y.mean(),
            ),
            Mistake(
                "baseline.not-sorted",
                N_("The middle of an unsorted list"),
                N_("That is the middle of the list as it is written. Sort the times first."),
                lambda y: y[3],
            ),
        ),
        worked=lambda y: {"ordered": np.sort(y)},
        working=N_(
            "For the MAE, the best constant is the median. In order, the times are {ordered}. "
            "The middle one is **{answer}**."
        ),
    ),
    NumberQuestion(
        id="mae-to-win-a-contract",
        objective=MAE_MEANING,
        points=2,
        minutes=2,
        text=N_(
            "Always predicting the mean gives an MAE of **{mean}** euros, and always predicting "
            "the median gives **{median}**. A customer wants a model that removes at least "
            "**{cut}%** of the better baseline's error.\n\nWhat is the highest MAE that will do?"
        ),
        draw=_two_baselines,
        right=lambda mean, median, cut: median * (1 - cut / 100),
        decimals=1,
        mistakes=(
            Mistake(
                "baseline.higher-is-better",
                N_("A higher MAE taken as better"),
                N_("The better baseline is the one with the lower MAE."),
                lambda mean, median, cut: mean * (1 - cut / 100),
            ),
            Mistake(
                "baseline.removed-for-left",
                N_("The error removed in place of the error left"),
                N_("That is how much the model must remove. Its MAE is what is left."),
                lambda mean, median, cut: median * cut / 100,
            ),
        ),
        worked=lambda median, cut: {"removed": median * cut / 100},
        working=N_(
            "Lower is better, so the baseline to beat has {median}. The model must remove "
            "{removed} of that, which leaves **{answer}** euros."
        ),
    ),
    ChoiceQuestion(
        id="mae-and-one-error",
        objective=MAE_MEANING,
        points=1,
        minutes=2,
        text=N_(
            "A report gives a model an MAE of **{mae}** kg on 50 rows. In one of those rows, the "
            "prediction is **{error}** kg too high.\n\nWhat do you know for sure?"
        ),
        draw=_one_error,
        options=(
            Option(
                N_("Another row is off by less than {mae} kg."),
                _SIDE_OF_THE_MEAN,
                lambda mae, error: error > mae,
            ),
            Option(
                N_("Another row is off by more than {mae} kg."),
                _SIDE_OF_THE_MEAN,
                lambda mae, error: error < mae,
            ),
            Option(
                N_("The MAE in the report has been worked out wrongly."),
                Mistake(
                    "mae.taken-for-a-limit",
                    N_("The MAE taken for a limit"),
                    N_("The MAE is an average, not a limit. One error may be larger or smaller."),
                ),
            ),
            Option(
                N_("Another row has a prediction that is too low."),
                Mistake(
                    "mae.signs-balance",
                    N_("The MAE thought to say something of the signs"),
                    N_("The MAE drops the signs. All the predictions could be too high."),
                ),
            ),
        ),
        working=N_(
            "The MAE is a mean. If one error is above it, another must be below it, and the "
            "other way round.\n\n**{answer}**"
        ),
    ),
)
