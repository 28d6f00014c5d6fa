"""Exam questions on the MAPE, and on when another metric suits better."""

import numpy as np

from regmetrics.kit.author import N_, ChoiceQuestion, Dice, Figures, Mistake, NumberQuestion, Option

from ..checks.relative_error_metric import PERCENTAGE, mape, shares
from ..objectives.second_part import MAPE_COMPUTE, MAPE_LIMITS

_NEEDS = {
    "MAPE": N_(
        "Every product sells at least 50 units. Missing 10 of 100 is as bad as missing 500 of 5000."
    ),
    "median": N_(
        "It wants the error of a typical product, in units. A few huge errors must not raise it."
    ),
    "MAE": N_("Some products sell nothing. Each unit of error costs the same, on any product."),
    "RMSE": N_("An error of 20 units costs four times as much as one of 10, on any product."),
}


def _mended_row(dice: Dice) -> Figures:
    actual = dice.pick([20, 25, 40, 50])
    return {
        "rows": dice.pick([8, 10, 12, 16, 20]),
        "before": dice.pick(range(25, 46)) / 100,
        "actual": actual,
        "old": actual + actual * dice.pick(range(4, 8)) // 5,
        "new": actual - actual * dice.pick([1, 2]) // 5,
    }


def _three_orders(dice: Dice) -> Figures:
    y = dice.shuffled(range(20, 100, 10))[:3]
    p = [actual + off for actual, off in zip(y, dice.shuffled([-10, 10, 30, 40, 60]), strict=False)]
    return {"y": y, "p": p, "table": {N_("Actual value"): y, N_("Prediction"): p}}


def _symmetric_shares(y: np.ndarray, p: np.ndarray) -> np.ndarray:
    return abs(y - p) / ((y + p) / 2)


def _three_repairs(dice: Dice) -> Figures:
    ranges = [range(20, 60, 5), range(80, 160, 10), range(200, 500, 50)]
    return {"y": dice.shuffled([dice.pick(each) for each in ranges])}


def _mapes_of_each(y: np.ndarray) -> np.ndarray:
    return np.array([mape(y, price) for price in y])


def _need(dice: Dice) -> Figures:
    metric = dice.pick(list(_NEEDS))
    return {"metric": metric, "need": _NEEDS[metric]}


def _unsuited(advice: str) -> Mistake:
    return Mistake("mape.unsuited-metric", N_("A metric that does not suit the need"), advice)


EXAM_QUESTIONS = (
    NumberQuestion(
        id="mape-one-row-mended",
        objective=MAPE_COMPUTE,
        points=2,
        minutes=3,
        text=N_(
            "On **{rows}** taxi rides, a model has a MAPE of **{before}**. One ride cost "
            "**{actual}** euros, and its prediction was **{old}**. You change that prediction to "
            "**{new}**. What is the MAPE now, as a fraction?"
        ),
        draw=_mended_row,
        right=lambda rows, before, actual, old, new: (
            before + (abs(actual - new) - abs(actual - old)) / actual / rows
        ),
        decimals=3,
        mistakes=(
            Mistake(
                "mape.new-error-left-out",
                N_("The new error left out"),
                N_("That takes the old error away, but the new prediction has an error too."),
                lambda rows, before, actual, old, new: before - (old - actual) / actual / rows,
            ),
            Mistake(
                "mape.signed",
                N_("Relative errors with their signs"),
                N_("The new prediction is too low, but its relative error is still positive."),
                lambda rows, before, actual, old, new: before - (old - new) / actual / rows,
            ),
            Mistake(
                "mape.by-prediction",
                N_("Divided by the prediction"),
                N_("Both errors must be divided by the actual value, {actual}."),
                lambda rows, before, actual, old, new: (
                    before + ((actual - new) / new - (old - actual) / old) / rows
                ),
            ),
        ),
        worked=lambda rows, before, actual, old, new: {
            "total": rows * before,
            "was": (old - actual) / actual,
            "now": (actual - new) / actual,
        },
        working=N_(
            "The relative errors added up to {rows} × {before} = {total}. That ride's goes from "
            "{was} to {now}. The new MAPE is ({total} − {was} + {now}) / {rows}: **{answer}**."
        ),
    ),
    NumberQuestion(
        id="mape-new-formula",
        objective=MAPE_COMPUTE,
        points=2,
        minutes=4,
        text=N_(
            "Some forecasters use a variant of the MAPE, the sMAPE:\n\n"
            r"$$\frac{1}{n} \sum \frac{|y - \hat{y}|}{(y + \hat{y}) / 2}$$"
            "\n\n{table}\n\nWhat is the sMAPE of these rows, as a fraction? Round only at the end."
        ),
        draw=_three_orders,
        right=lambda y, p: _symmetric_shares(y, p).mean(),
        decimals=2,
        mistakes=(
            Mistake(
                "smape.plain-mape",
                N_("The MAPE in place of the new formula"),
                N_("That is the ordinary MAPE. Look at what this formula divides by."),
                mape,
            ),
            Mistake(
                "smape.not-halved",
                N_("Divided by the sum of the two values"),
                N_("That is half of the result. Divide the sum by 2 before you divide by it."),
                lambda y, p: _symmetric_shares(y, p).mean() / 2,
            ),
            PERCENTAGE.giving(lambda y, p: 100 * _symmetric_shares(y, p).mean()),
        ),
        worked=lambda y, p: {
            "sizes": abs(y - p),
            "middles": (y + p) / 2,
            "shares": _symmetric_shares(y, p),
        },
        working=N_(
            "1. The absolute errors are {sizes}.\n"
            "2. The values to divide by are {middles}.\n"
            "3. The results are {shares}, and their mean is **{answer}**."
        ),
    ),
    NumberQuestion(
        id="mape-one-quote",
        objective=MAPE_LIMITS,
        points=2,
        minutes=3,
        text=N_(
            "Three repairs cost **{y}** euros. A garage gives one prediction for all three, and "
            "picks the one with the lowest MAPE. What is that **MAPE**, as a fraction? The best "
            "prediction is one of the three prices. Round only at the end."
        ),
        draw=_three_repairs,
        right=lambda y: _mapes_of_each(y).min(),
        decimals=2,
        mistakes=(
            Mistake(
                "mape.median-as-best",
                N_("The median taken as best for the MAPE"),
                N_("That is the MAPE of the median. The cheap repair weighs most, so try lower."),
                lambda y: mape(y, np.median(y)),
            ),
            Mistake(
                "mape.constant-for-score",
                N_("The prediction in place of its MAPE"),
                N_("That is the best prediction. The question asks for its MAPE."),
                lambda y: y[_mapes_of_each(y).argmin()],
            ),
            PERCENTAGE.giving(lambda y: 100 * _mapes_of_each(y).min()),
        ),
        worked=lambda y: {"best": y.min(), "shares": shares(y, y.min())},
        working=N_(
            "The MAPE rewards predicting low, and here {best} wins. Its relative errors are "
            "{shares}, and their mean is **{answer}**."
        ),
    ),
    ChoiceQuestion(
        id="metric-for-a-supermarket",
        objective=MAPE_LIMITS,
        points=2,
        minutes=2,
        text=N_(
            "A supermarket predicts the weekly sales of its products, small and large. "
            "**{need}**\n\nWhich metric suits it best?"
        ),
        draw=_need,
        options=(
            Option(
                N_("The MAPE"),
                _unsuited(N_("The MAPE is a mean of shares. This supermarket asks for no share.")),
                lambda metric: metric == "MAPE",
            ),
            Option(
                N_("The median error"),
                _unsuited(
                    N_("The median error does not see the worst errors, and here they count.")
                ),
                lambda metric: metric == "median",
            ),
            Option(
                N_("The MAE"),
                _unsuited(N_("The MAE counts every unit of error the same, in every row.")),
                lambda metric: metric == "MAE",
            ),
            Option(
                N_("The RMSE"),
                _unsuited(N_("The RMSE suits a cost that grows with the square of the error.")),
                lambda metric: metric == "RMSE",
            ),
        ),
        working=N_(
            "The MAPE is for shares, and the MAE for one price per unit. The RMSE is for a squared "
            "cost. The median error resists a few extreme rows.\n\n**{answer}**"
        ),
    ),
)
