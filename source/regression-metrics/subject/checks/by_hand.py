"""The steps of working by hand that several metrics share."""

from dataclasses import replace

import numpy as np

from regmetrics.kit.author import N_, Ask, Mistake, Section, Step, common_mistake

from .metric import ERRORS_STEP, SQUARES_STEP

ARGUMENT_ORDER_HINT = N_("Every metric takes the actual values first and the predictions second.")
SQUARES_HINTS = (
    N_("For each row, subtract the prediction from the actual value, then square the result."),
    N_(
        "If the actual value is 40 and the prediction is 43, the residual is −3 and its square is "
        "9. Write your five in the order of the table, as in `[9, 64, 1, 36, 4]`."
    ),
)
_SQUARING = {"errors": ERRORS_STEP, "squares": SQUARES_STEP}
CARET = replace(common_mistake("any.caret"), either_order=True)
MEAN_FOR_SUM = Mistake(
    "squares.mean-for-sum",
    N_("Mean in place of the sum"),
    N_("The squares have been averaged. This step only adds them up."),
)
NOT_SQUARED = Mistake(
    "squares.sum-not-squared",
    N_("Added up without squaring"),
    N_("The differences were added as they are. Square each one before adding."),
)
_NEGATIVE_SQUARES = Mistake(
    "squares.negative",
    N_("Negative squares"),
    N_(
        "A square is never negative: minus times minus is plus. Python and calculators "
        "read `-3 ** 2` as −(3²), so put a negative number in brackets first."
    ),
    lambda y, p: (y - p) * np.abs(y - p),
    either_order=True,
)


def residuals(name: str) -> Ask:
    section = Section("00-start", N_("Residuals"))
    flipped = Mistake(
        "residuals.flipped",
        N_("Residuals subtracted the wrong way round"),
        N_(
            "Every sign is the wrong way round. A residual is the actual value minus the "
            "prediction, so it is negative when the model predicts too much."
        ),
        lambda y, p: p - y,
        reread=section,
    )
    unsigned = Mistake(
        "residuals.unsigned",
        N_("Residuals without their signs"),
        N_("The sizes are right, but a residual keeps its sign. Which predictions are too high?"),
        lambda y, p: np.abs(y - p),
        reread=section,
    )
    return Ask(name, lambda y, p: y - p, 2, (flipped, unsigned))


def squares(name: str) -> Ask:
    mistakes = (
        _NEGATIVE_SQUARES,
        Mistake(
            "squares.not-squared",
            N_("Residuals not squared"),
            N_("These are the residuals. Now multiply each one by itself."),
            lambda y, p: y - p,
            either_order=True,
        ),
        Mistake(
            "squares.absolute",
            N_("Absolute values in place of squares"),
            N_("These are the absolute errors. Here each residual is multiplied by itself."),
            lambda y, p: np.abs(y - p),
        ),
        Mistake(
            "squares.doubled",
            N_("Doubled in place of squared"),
            N_("Each residual is doubled. To square a number, multiply it by itself."),
            lambda y, p: 2 * (y - p),
            either_order=True,
        ),
        Mistake(
            "squares.before-subtracting",
            N_("Squared before subtracting"),
            N_("Each value was squared before subtracting. Subtract first, then square."),
            lambda y, p: y**2 - p**2,
            either_order=True,
        ),
        CARET.giving(lambda y, p: (y - p).astype(int) ^ 2),
    )
    return Ask(name, lambda y, p: np.square(y - p), 2, mistakes, steps=_SQUARING)


def mean_of_own_squares(y: np.ndarray, p: np.ndarray, my_squares: np.ndarray) -> float:
    return my_squares.mean()


def sum_of_squares(name: str) -> Ask:
    mistakes = (
        MEAN_FOR_SUM.giving(lambda y, p: np.square(y - p).sum() / len(y)),
        NOT_SQUARED.giving(lambda y, p: np.abs(y - p).sum(), lambda y, p: (y - p).sum()),
        _NEGATIVE_SQUARES.giving(lambda y, p: ((y - p) * np.abs(y - p)).sum()),
    )
    total = Step(N_("the sum of the squared errors"), lambda squares: squares.sum())
    steps = _SQUARING | {"ss_res": total}
    return Ask(name, lambda y, p: np.square(y - p).sum(), 2, mistakes, steps=steps)
