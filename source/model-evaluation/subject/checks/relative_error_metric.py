"""The mean absolute percentage error, and the ways in which students get it wrong."""

import numpy as np

from regmetrics.kit.author import N_, Ask, Mistake, Section, Step


def shares(y: np.ndarray, p: np.ndarray) -> np.ndarray:
    return np.abs(y - p) / np.abs(y)


def mape(y: np.ndarray, p: np.ndarray) -> float:
    """scikit-learn's value wherever no actual value is 0, without the wait for its import."""
    return float(shares(y, p).mean())


def mae(y: np.ndarray, p: np.ndarray) -> float:
    return float(np.abs(y - p).mean())


def median_error(y: np.ndarray, p: np.ndarray) -> float:
    return float(np.median(np.abs(y - p)))


SHARE_STEPS = {
    "errors": Step(
        N_("the errors"),
        lambda y, p: y - p,
        N_("Each error is an actual value minus its own prediction, both as they come."),
    ),
    "sizes": Step(
        N_("the absolute errors"),
        lambda errors: np.abs(errors),
        N_("Each error loses its sign, and keeps its size."),
    ),
    "shares": Step(
        N_("the relative errors"),
        lambda sizes, y: sizes / y,
        N_("Each absolute error is divided by the actual value of its own row."),
    ),
}
STEPS = SHARE_STEPS | {
    "mape": Step(
        N_("the mean of the relative errors"),
        lambda shares: shares.mean(),
        N_("A mean adds up every row and divides by the number of rows, once."),
    )
}

PERCENTAGE = Mistake(
    "mape.percentage",
    N_("A percentage for a fraction"),
    N_(
        "That is 100 times too large: it is a percentage, and the task asks for a fraction, as "
        "scikit-learn gives. For 25%, the fraction is 0.25."
    ),
    lambda y, p: 100 * mape(y, p),
    reread=Section("07-mape", N_("In scikit-learn")),
)
BY_PREDICTION = Mistake(
    "mape.by-prediction",
    N_("Divided by the prediction"),
    N_(
        "That is what you get when each error is divided by its prediction. It must be a share of "
        "the actual value. In a call, the actual values go first."
    ),
    lambda y, p: mape(p, y),
    variants=(lambda y, p: (np.abs(y - p) / p).mean(),),
)
SIGNED = Mistake(
    "mape.signed",
    N_("Relative errors with their signs"),
    N_(
        "The errors still have their signs, so those above and below would cancel. What should "
        "happen to each error before you divide it?"
    ),
    lambda y, p: ((y - p) / y).mean(),
    variants=(lambda y, p: ((p - y) / y).mean(),),
)
NOT_DIVIDED = Mistake(
    "mape.not-divided",
    N_("Absolute errors in place of relative ones"),
    N_(
        "The errors are still in the target's unit, as in the MAE. What turns each one into a "
        "share of its actual value?"
    ),
    mae,
)
MISTAKES = (
    PERCENTAGE,
    BY_PREDICTION,
    SIGNED,
    NOT_DIVIDED,
    Mistake(
        "mape.ratio-of-totals",
        N_("Divided after the mean"),
        N_(
            "That is the MAE divided by the mean of the actual values. The division comes too "
            "late: divide each error by its own actual value, and average afterwards."
        ),
        lambda y, p: mae(y, p) / y.mean(),
    ),
    Mistake(
        "mape.absolute-of-mean",
        N_("Signs removed after the mean"),
        N_(
            "The absolute value comes too late: by then, errors above and below have already "
            "cancelled. Remove the sign of each error, and average afterwards."
        ),
        lambda y, p: abs(((y - p) / y).mean()),
    ),
    Mistake(
        "mape.sum",
        N_("Sum in place of the mean"),
        N_(
            "That is the total of the relative errors, which grows with every row you add. What "
            "turns a total into an error per row?"
        ),
        lambda y, p: shares(y, p).sum(),
    ),
    Mistake(
        "mape.median",
        N_("Median in place of the mean"),
        N_("That is the middle one of the relative errors. The MAPE is their mean."),
        lambda y, p: np.median(shares(y, p)),
    ),
    Mistake(
        "mape.missing-brackets",
        N_("Divided before subtracting"),
        N_(
            "Only one of the two values is divided, because a division is worked out before a "
            "subtraction. Use brackets so that the whole difference is divided."
        ),
        lambda y, p: np.abs(y - p / y).mean(),
        variants=(lambda y, p: np.abs(p - 1).mean(),),
    ),
)


def ask_mape(name: str, decimals: int, *also: Mistake) -> Ask:
    """Ask for the MAPE as a number. The mistakes in `also` are tried first."""
    return Ask(name, mape, decimals, (*also, *MISTAKES), steps=STEPS)
