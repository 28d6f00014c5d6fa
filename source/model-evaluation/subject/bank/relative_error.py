"""Practice on the MAPE, the median error and a log target."""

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
    Section,
)

from ..checks.relative_error_metric import BY_PREDICTION, PERCENTAGE
from ..objectives.second_part import MAPE_COMPUTE, MAPE_LIMITS

_LOG_TARGET = Section("07-mape", N_("A log target"))
# What is done, why it has its effect, and which of the two metrics it moves.
_CHANGES = {
    "doubled": (
        N_("You double every price and every prediction."),
        N_("Each error is twice as large, but it is the same share of its price."),
        "median",
    ),
    "worst": (
        N_("The largest error in euros becomes ten times as large."),
        N_("One relative error grows, and so does their mean. The middle error stays where it is."),
        "mape",
    ),
    "fee": (
        N_("You add a fee of 500 euros to every price and to every prediction."),
        N_("The errors stay the same, but each is now a share of a higher price."),
        "mape",
    ),
    "halved": (
        N_("Each prediction moves halfway towards its price."),
        N_("Every error is halved, in euros and as a share of its price."),
        "both",
    ),
    "mirrored": (
        N_("Each prediction moves to the other side of its price, at the same distance."),
        N_("Both metrics remove the signs, and the prices have not changed."),
        "neither",
    ),
}
_EFFECT = Mistake(
    "mape.effect-misjudged",
    N_("The effect of a change misjudged"),
    N_("Try it on three rows. The MAPE is a mean of shares, and the median error is in euros."),
    reread=Section("07-mape", N_("The median error")),
)


def _lost_prediction(dice: Dice) -> Figures:
    y, percents = dice.shuffled([200, 300, 400, 500, 600, 800])[:3], dice.shuffled(range(5, 45, 5))
    signs = [dice.pick([-1, 1]) for _row in y]
    p = [
        rent + sign * rent * off // 100 for rent, sign, off in zip(y, signs, percents, strict=False)
    ]
    total = sum(percents[:3])
    return {
        "total": total,
        "mape": total / 300,
        "known": sum(percents[:2]) / 100,
        "rent": y[2],
        "sign": signs[2],
        "side": N_("too high") if signs[2] > 0 else N_("too low"),
        "table": {N_("Actual value"): y, N_("Prediction"): [*p[:2], "?"]},
    }


def _change(dice: Dice) -> Figures:
    kind = dice.pick(list(_CHANGES))
    return {"kind": kind} | dict(zip(["change", "why", "moves"], _CHANGES[kind], strict=True))


def _logarithm(dice: Dice) -> Figures:
    price, step = dice.pick(range(80, 400, 10)), dice.pick([-1, 1]) * dice.pick(range(15, 50)) / 100
    return {"price": price, "log": round(float(np.log(price)) + step, 2)}


QUESTIONS = (
    NumberQuestion(
        id="mape-lost-prediction",
        objective=MAPE_COMPUTE,
        points=2,
        minutes=4,
        text=N_(
            "A model predicts the rents of three rooms, with a MAPE of **{mape}**. The last "
            "prediction is lost, but you know that it was **{side}**.\n\n{table}\n\nWhat was it?"
        ),
        draw=_lost_prediction,
        where=lambda total: total % 3 == 0,
        right=lambda mape, known, rent, sign: rent * (1 + sign * (3 * mape - known)),
        decimals=0,
        mistakes=(
            Mistake(
                "mape.taken-for-one-row",
                N_("The MAPE taken for the error of one row"),
                N_(
                    "The MAPE is the mean of three relative errors. The last one need not equal it."
                ),
                lambda mape, known, rent, sign: rent * (1 + sign * mape),
            ),
            Mistake(
                "mape.other-side",
                N_("The right error on the wrong side"),
                N_("The size of the error is right, but the prediction was {side}."),
                lambda mape, known, rent, sign: rent * (1 - sign * (3 * mape - known)),
            ),
        ),
        worked=lambda mape, known, rent: {
            "sum": 3 * mape,
            "last": 3 * mape - known,
            "off": rent * (3 * mape - known),
        },
        working=N_(
            "1. The three relative errors add up to 3 × {mape} = {sum}.\n"
            "2. The first two add up to {known}, so the last is {last}.\n"
            "3. The prediction was {last} × {rent} = {off} {side}. It was **{answer}**."
        ),
    ),
    FunctionQuestion(
        id="mape-with-a-floor",
        objective=MAPE_COMPUTE,
        points=3,
        minutes=5,
        text=N_(
            "On some days a shop sells nothing, and that breaks the MAPE. So its own metric never "
            "divides by less than **{floor}**:\n\n"
            r"$$\frac{1}{n} \sum \frac{|y - \hat{y}|}{\max(y,\ {floor})}$$"
        ),
        draw=lambda dice: {"floor": dice.pick(range(4, 13))},
        function="floored_mape",
        right=lambda y_true, y_pred, floor: (abs(y_true - y_pred) / y_true.clip(floor)).mean(),
        inputs=[([0, 2, 40, 25], [3, 1, 30, 31]), ([50, 1, 16], [44, 15, 20])],
        mistakes=(
            Mistake(
                "floored.added",
                N_("The floor added to every value"),
                N_("Only the actual values below {floor} change. The others stay as they are."),
                lambda y, p, floor: (abs(y - p) / (y + floor)).mean(),
            ),
            Mistake(
                "floored.in-the-error",
                N_("The floor used in the error too"),
                N_("The floor is only for the division. Subtract with the real actual values."),
                lambda y, p, floor: (abs(y.clip(floor) - p) / y.clip(floor)).mean(),
            ),
            BY_PREDICTION.giving(lambda y, p, floor: (abs(y - p) / p.clip(floor)).mean()),
        ),
        solution="""
            divisors = y_true.clip(lower={floor})
            return (y_true - y_pred).abs().div(divisors).mean()
        """,
        working=N_(
            "`.clip(lower={floor})` raises each value below {floor} to {floor}.\n\n{answer}"
        ),
    ),
    ChoiceQuestion(
        id="mape-what-moves",
        objective=MAPE_LIMITS,
        points=2,
        minutes=2,
        text=N_(
            "A model predicts the prices of 101 used cars, and no prediction is exact. "
            "**{change}**\n\nWhat happens to the MAPE and to the median error?"
        ),
        draw=_change,
        options=(
            Option(N_("Only the MAPE changes."), _EFFECT, lambda moves: moves == "mape"),
            Option(N_("Only the median error changes."), _EFFECT, lambda moves: moves == "median"),
            Option(N_("Both of them change."), _EFFECT, lambda moves: moves == "both"),
            Option(N_("Neither of them changes."), _EFFECT, lambda moves: moves == "neither"),
        ),
        working="{why}\n\n**{answer}**",
    ),
    NumberQuestion(
        id="mape-back-from-logs",
        objective=MAPE_LIMITS,
        points=2,
        minutes=3,
        text=N_(
            "A classmate fits a model like this.\n\n{code}\n\nFor a bicycle that costs **{price}** "
            "euros, `predict` gives **{log}**. Turn that into euros. What is the relative error, "
            "as a fraction? You may use NumPy."
        ),
        code="model = LinearRegression().fit(X_train, np.log(y_train))",
        draw=_logarithm,
        right=lambda price, log: abs(price - np.exp(log)) / price,
        decimals=2,
        mistakes=(
            Mistake(
                "mape.left-as-logs",
                N_("Logarithms scored in place of prices"),
                N_("That still uses a logarithm. `np.exp` turns it back into a price."),
                lambda price, log: abs(price - log) / price,
                variants=(lambda price, log: abs(1 - log / np.log(price)),),
                reread=_LOG_TARGET,
            ),
            BY_PREDICTION.giving(lambda price, log: abs(price - np.exp(log)) / np.exp(log)),
            PERCENTAGE.giving(lambda price, log: 100 * abs(price - np.exp(log)) / price),
        ),
        worked=lambda price, log: {
            "euros": np.exp(log).round(2),
            "off": abs(price - np.exp(log)).round(2),
        },
        working=N_(
            "The model learned logarithms, so its price is `np.exp({log})`, about {euros} euros. "
            "That is {off} off, and {off} / {price} is about **{answer}**."
        ),
    ),
)
