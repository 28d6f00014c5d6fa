"""Exam questions on residuals and the mean absolute error."""

import numpy as np

from regmetrics.kit.author import N_, ChoiceQuestion, Dice, Figures, Mistake, NumberQuestion, Option

from ..bank.drawing_tables import shuffled_rows, signed
from ..bank.residuals import BACKWARDS
from ..objectives.first_part import MAE_COMPUTE, MAE_MEANING, RESIDUALS


def _totals(dice: Dice) -> Figures:
    days, sold = dice.pick([20, 30, 40, 50]), dice.pick(range(2000, 4000, 10))
    gap = days * dice.pick(range(11, 99)) // 10 * dice.pick([-1, 1])
    return {"days": days, "sold": sold, "forecast": sold + gap}


def _counted(dice: Dice) -> Figures:
    errors = sorted(signed(dice, dice.shuffled(range(1, 10))[:4]))
    days = dice.shuffled(range(2, 13))[:4]
    return {"errors": errors, "days": days, "table": {N_("Residual"): errors, N_("Days"): days}}


def _repairs(dice: Dice) -> Figures:
    y = dice.shuffled([*dice.shuffled(range(20, 60))[:4], dice.pick(range(90, 150))])
    return {"y": y, "mae": dice.pick(range(30, 90)) / 10}


def _four_products(dice: Dice) -> Figures:
    best, small, large, loser = (dice.pick(range(low, low + 6)) for low in (14, 6, 150, 40))
    return shuffled_rows(
        dice,
        [N_("Product"), N_("MAE of the model"), N_("MAE of the baseline")],
        best=(best, best * 3 + dice.pick(range(15))),
        small=(small, small + dice.pick(range(1, 4))),
        large=(large, large + dice.pick(range(70, 100))),
        loser=(loser, loser // 4),
    )


def _lost_error(dice: Dice) -> Figures:
    *known, lost = dice.shuffled(range(1, 25))[:5]
    return {"errors": signed(dice, known), "mae": (sum(known) + lost) / 5}


EXAM_QUESTIONS = (
    NumberQuestion(
        id="residuals-last-bus",
        objective=RESIDUALS,
        points=1,
        minutes=2,
        text=N_(
            "An app predicted four bus trips, and its mean residual is exactly 0. The first "
            "three residuals are {errors} minutes. For the fourth trip it predicted **{p}** "
            "minutes.\n\nHow many minutes did the fourth trip take?"
        ),
        draw=lambda dice: {
            "errors": signed(dice, dice.shuffled(range(2, 13))[:3]),
            "p": dice.pick(range(35, 90)),
        },
        right=lambda errors, p: p - errors.sum(),
        decimals=0,
        mistakes=(
            BACKWARDS.giving(lambda errors, p: p + errors.sum()),
            Mistake(
                "residuals.zero-is-exact",
                N_("A mean residual of 0 taken for no error"),
                N_("The mean is 0 because the fourth residual cancels the other three."),
                lambda errors, p: p,
            ),
        ),
        worked=lambda errors: {"known": errors.sum(), "last": -errors.sum()},
        working=N_(
            "The three residuals add up to {known}, so the fourth must be {last}. The actual "
            "value is the prediction plus the residual: {p} + ({last}) = **{answer}** minutes."
        ),
    ),
    NumberQuestion(
        id="residuals-from-totals",
        objective=RESIDUALS,
        points=1,
        minutes=2,
        text=N_(
            "In **{days}** days, a café sold **{sold}** coffees. A model predicted the sales of "
            "each day, and its predictions add up to **{forecast}**.\n\n"
            "What is the mean residual of these days, with its sign?"
        ),
        draw=_totals,
        right=lambda days, sold, forecast: (sold - forecast) / days,
        decimals=1,
        mistakes=(
            BACKWARDS.giving(lambda days, sold, forecast: (forecast - sold) / days),
            Mistake(
                "residuals.sum",
                N_("The sum of the residuals in place of their mean"),
                N_("That is the gap between the totals. Share it among the {days} days."),
                lambda days, sold, forecast: sold - forecast,
                variants=(lambda days, sold, forecast: forecast - sold,),
            ),
        ),
        worked=lambda sold, forecast: {"total": sold - forecast},
        working=N_(
            "The residuals add up to {sold} − {forecast} = {total}. Their mean is {total} / "
            "{days} = **{answer}** coffees. That is the bias: single days may be much further off."
        ),
    ),
    NumberQuestion(
        id="mae-lost-error",
        objective=MAE_COMPUTE,
        points=2,
        minutes=3,
        text=N_(
            "A model has an MAE of **{mae}** on five rows. Four of its errors are {errors}.\n\n"
            "How large is the fifth error, without its sign?"
        ),
        draw=_lost_error,
        right=lambda errors, mae: 5 * mae - abs(errors).sum(),
        decimals=0,
        mistakes=(
            Mistake(
                "mae.signs-kept",
                N_("The errors are added with their signs"),
                N_("The MAE adds up sizes, so remove the signs of the four known errors first."),
                lambda errors, mae: 5 * mae - errors.sum(),
            ),
            Mistake(
                "mae.total-for-a-part",
                N_("The total in place of the missing part"),
                N_("That is the total of all five sizes. Four of them are already known."),
                lambda errors, mae: 5 * mae,
            ),
        ),
        worked=lambda errors, mae: {"total": 5 * mae, "known": abs(errors).sum()},
        working=N_(
            "The five sizes add up to 5 × {mae} = {total}. The four known sizes add up to "
            "{known}. So the fifth is {total} − {known} = **{answer}**."
        ),
    ),
    NumberQuestion(
        id="mae-of-counted-days",
        objective=MAE_COMPUTE,
        points=2,
        minutes=3,
        text=N_(
            "A hotel predicts how many rooms it will fill each day. The table says on how many "
            "days it had each residual.\n\n{table}\n\nWhat is the MAE of all those days?"
        ),
        draw=_counted,
        right=lambda errors, days: abs(errors) @ days / days.sum(),
        decimals=2,
        mistakes=(
            Mistake(
                "mae.counts-ignored",
                N_("Each line of the table counted once"),
                N_("A residual that happened on several days counts once for each of them."),
                lambda errors, days: abs(errors).mean(),
            ),
            Mistake(
                "mae.divided-by-lines",
                N_("Divided by the lines of the table"),
                N_("The table has 4 lines, but they stand for {count} days."),
                lambda errors, days: abs(errors) @ days / len(days),
            ),
            Mistake(
                "mae.signs-kept",
                N_("The errors are added with their signs"),
                N_("The MAE adds up sizes, so remove the sign of each residual first."),
                lambda errors, days: errors @ days / days.sum(),
                variants=(lambda errors, days: -errors @ days / days.sum(),),
            ),
        ),
        worked=lambda errors, days: {
            "parts": abs(errors) * days,
            "total": abs(errors) @ days,
            "count": days.sum(),
        },
        working=N_(
            "Drop each sign, and multiply by the days: {parts}. These add up to {total}. There "
            "are {count} days, and {total} / {count} gives **{answer}** rooms."
        ),
    ),
    NumberQuestion(
        id="mae-lead-over-a-constant",
        objective=MAE_MEANING,
        points=2,
        minutes=4,
        text=N_(
            "Five phone repairs took {y} minutes. On them, a model has an MAE of **{mae}** "
            "minutes. A baseline predicts the same time for all five: the time that gives it "
            "the lowest MAE.\n\nBy how many minutes is the model's MAE lower than the baseline's?"
        ),
        draw=_repairs,
        right=lambda y, mae: abs(y - np.median(y)).mean() - mae,
        decimals=1,
        mistakes=(
            Mistake(
                "baseline.mean-for-the-mae",
                N_("The mean taken as the best constant for the MAE"),
                N_("That baseline predicts the mean. For the MAE, the median does better."),
                lambda y, mae: abs(y - y.mean()).mean() - mae,
            ),
            Mistake(
                "baseline.prediction-for-error",
                N_("The baseline's prediction taken for its error"),
                N_("The baseline predicts {middle}. Its MAE is its mean distance from the times."),
                lambda y, mae: np.median(y) - mae,
            ),
            Mistake(
                "baseline.not-compared",
                N_("The baseline is not compared with the model"),
                N_("That is the baseline's MAE. Now subtract the model's."),
                lambda y, mae: abs(y - np.median(y)).mean(),
            ),
        ),
        worked=lambda y: {
            "middle": np.median(y),
            "sizes": abs(y - np.median(y)),
            "baseline": abs(y - np.median(y)).mean(),
        },
        working=N_(
            "The best constant is the median, {middle}. It misses by {sizes}, so its MAE is "
            "{baseline}. The model's lead is {baseline} − {mae} = **{answer}** minutes."
        ),
    ),
    ChoiceQuestion(
        id="mae-of-four-products",
        objective=MAE_MEANING,
        points=2,
        minutes=3,
        text=N_(
            "A supermarket predicts the daily sales of four products.\n\n{table}\n\n"
            "For which product does the model remove the largest **share** of the baseline's error?"
        ),
        draw=_four_products,
        options=(
            Option(N_("Product {best}")),
            Option(
                N_("Product {small}"),
                Mistake(
                    "baseline.ignored",
                    N_("An MAE judged without its baseline"),
                    N_("That MAE is the lowest, but its baseline's is low too."),
                ),
            ),
            Option(
                N_("Product {large}"),
                Mistake(
                    "baseline.difference-for-share",
                    N_("A difference taken for a share"),
                    N_("That model removes the most units, but less than half of the error."),
                ),
            ),
            Option(
                N_("Product {loser}"),
                Mistake(
                    "baseline.higher-is-better",
                    N_("A higher MAE taken as better"),
                    N_("Lower is better, so that model loses to its baseline."),
                ),
            ),
        ),
        working=N_(
            "Divide each model's MAE by its baseline's: that is the share that is left. Only "
            "for product {best} is it less than half.\n\n**{answer}**"
        ),
    ),
)
