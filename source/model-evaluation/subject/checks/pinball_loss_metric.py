"""The pinball loss and its alpha, and the ways in which students get them wrong."""

from typing import Any

import numpy as np

from regmetrics.kit.author import N_, Ask, Mistake, Section, Step

LESSON = "08-pinball"
TWO_PRICES = Section(LESSON, N_("Alpha from two prices"))


def penalties(y: Any, p: Any, alpha: float) -> np.ndarray:
    return np.maximum(alpha * (y - p), (1 - alpha) * (p - y))


def loss(y: Any, p: Any, alpha: float) -> float:
    """In NumPy, as a check tries it many times. The tests hold it to scikit-learn's."""
    return float(penalties(y, p, alpha).mean())


def alpha_for(price_too_low: float, price_too_high: float) -> float:
    return price_too_low / (price_too_low + price_too_high)


PENALTY_STEPS = {
    "errors": Step(
        N_("the errors"),
        # The first step names all the arguments.
        lambda y, p, alpha: y - p,
        N_("Each error is an actual value minus its own prediction, both as they come."),
    ),
    "penalties": Step(
        N_("the penalties"),
        lambda errors, alpha: penalties(errors, 0, alpha),
        N_(
            "Each row gets one penalty: the size of its error, times `alpha` if the prediction is "
            "too low, or times `1 - alpha` if it is too high."
        ),
    ),
}
STEPS = PENALTY_STEPS | {
    "loss": Step(
        N_("the mean of the penalties"),
        lambda penalties: penalties.mean(),
        N_("A mean adds up every row and divides by the number of rows, once."),
    )
}

SWAPPED = Mistake(
    "pinball.swapped",
    N_("alpha and 1 - alpha swapped"),
    N_(
        "The two weights are on the wrong sides. `alpha` is for a prediction that is too low, "
        "where the actual value minus the prediction is positive. Check the weights, and the "
        "order of the subtraction."
    ),
    lambda y, p, alpha: penalties(y, p, 1 - alpha),
)
HALF = Mistake(
    "pinball.half",
    N_("Both sides weighted by 0.5"),
    N_("Every error has been given the weight 0.5. The two weights must come from `alpha`."),
    lambda y, p, alpha: penalties(y, p, 0.5),
)
# Each formula gives the wrong penalties, row by row.
PENALTY_MISTAKES = (
    SWAPPED,
    Mistake(
        "pinball.signs-kept",
        N_("Negative penalties"),
        N_(
            "The errors on one side have kept a minus sign, so they lower the loss. A penalty is "
            "never negative: multiply the weight by the size of the error."
        ),
        lambda y, p, alpha: np.sign(y - p) * penalties(y, p, alpha),
        variants=(lambda y, p, alpha: np.sign(p - y) * penalties(y, p, alpha),),
    ),
    Mistake(
        "pinball.one-weight",
        N_("One weight for both sides"),
        N_(
            "Every error has been given the same weight. A prediction that is too low needs one "
            "weight, and a prediction that is too high needs the other."
        ),
        lambda y, p, alpha: alpha * np.abs(y - p),
        variants=(lambda y, p, alpha: (1 - alpha) * np.abs(y - p),),
    ),
    Mistake(
        "pinball.no-weights",
        N_("Absolute errors with no weights"),
        N_(
            "That comes from the plain absolute errors, as the MAE does. Multiply each one by the "
            "weight of its side."
        ),
        lambda y, p, alpha: np.abs(y - p),
    ),
    Mistake(
        "pinball.one-side",
        N_("Only one side counted"),
        N_(
            "Only the errors on one side are counted. Too low and too high both have a penalty, "
            "each with its own weight."
        ),
        lambda y, p, alpha: alpha * np.maximum(y - p, 0),
        variants=(lambda y, p, alpha: (1 - alpha) * np.maximum(p - y, 0),),
    ),
    HALF,
)


def _averaged(mistake: Mistake) -> Mistake:
    means = (lambda *data, rows=rows: rows(*data).mean() for rows in mistake.formulas)
    return mistake.giving(*means)


def _sides_averaged_apart(y: Any, p: Any, alpha: float) -> float:
    """As in pandas, where the mean of a side with no rows is NaN."""
    sides = [penalties(y, p, alpha)[side] for side in (y > p, y < p)]
    return sum(side.mean() if side.size else np.nan for side in sides)


LOSS_MISTAKES = (
    *map(_averaged, PENALTY_MISTAKES),
    Mistake(
        "pinball.sum",
        N_("Sum in place of the mean"),
        N_("That is the total of the penalties. What turns a total into a penalty per row?"),
        lambda y, p, alpha: penalties(y, p, alpha).sum(),
    ),
    Mistake(
        "pinball.sides-averaged-apart",
        N_("Each side averaged by itself"),
        N_(
            "Each side has been averaged over its own rows only. Add up the penalties of both "
            "sides, and divide once by the number of all the rows."
        ),
        _sides_averaged_apart,
    ),
)


def ask_alpha(name: str) -> Ask:
    """Ask for alpha, of data that starts with the price of too low and the price of too high."""
    mistakes = (
        Mistake(
            SWAPPED.id,
            SWAPPED.name,
            N_(
                "That is `1 - alpha`. The price on top is the one for a prediction that is too "
                "low. If you predict too little, is something missing or left over?"
            ),
            lambda low, high, *more: alpha_for(high, low),
        ),
        Mistake(
            "pinball.ratio-of-prices",
            N_("One price divided by the other"),
            N_("That is one price divided by the other. `alpha` is a share of the two together."),
            lambda low, high, *more: low / high,
            variants=(lambda low, high, *more: high / low,),
        ),
        Mistake(
            "pinball.percentage",
            N_("A percentage for a fraction"),
            N_("That is a percentage. `alpha` is a fraction, between 0 and 1."),
            lambda low, high, *more: 100 * alpha_for(low, high),
        ),
    )
    return Ask(name, lambda low, high, *more: alpha_for(low, high), 2, mistakes)
