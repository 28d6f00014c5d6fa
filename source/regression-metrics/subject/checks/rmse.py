"""The exercises on the root mean squared error."""

from dataclasses import replace
from functools import partial

import numpy as np

from regmetrics.kit.author import N_, Choice, Example, Mistake, Section, figures

from . import by_hand, own_data, samples
from .mae_metric import MAE
from .mse_metric import MSE
from .rmse_metric import RMSE

_GAP = Section("03-rmse", N_("The gap between RMSE and MAE"))
_SIDES = np.array([1, -1, 1, 1, -1])


def _another_model(place: int) -> tuple[np.ndarray, np.ndarray]:
    """The student's rows, with one of the two models that their task does not name."""
    others = sorted({"linear", "last_week", "tree"} - set(figures("rmse-sklearn", "model")))
    return own_data.hours("rmse-sklearn", model=others[place])


EXERCISES = (
    own_data.on_paper(
        by_hand.squares("my_squares"),
        replace(MSE.ask("my_mse"), follows=by_hand.mean_of_own_squares),
        replace(RMSE.ask("my_rmse"), follows=lambda y, p, my_mse: np.sqrt(my_mse)),
        id="rmse-by-hand",
        reread=Section("03-rmse", N_("By hand")),
        praise=N_("It lies between your smallest and your largest error, as it always must."),
        hints=(
            N_("Read the name backwards: the errors, squared, their mean, its root."),
            N_("You can use Python as a calculator: `49 ** 0.5` is the square root of 49."),
        ),
    ),
    RMSE.function(
        reread=Section("03-rmse", N_("In pandas")),
        hints=(
            N_("Do what you did by hand: subtract, square, average, take the root."),
            N_("Keep the MSE in a variable first. It should be one number, not a Series."),
            N_("`np.sqrt` and `** 0.5` both take a square root. Apply one of them last."),
        ),
    ),
    own_data.against_sklearn(
        RMSE,
        own_data.hours,
        samples.wrong_model(RMSE.reference, partial(_another_model, 0), partial(_another_model, 1)),
        id="rmse-sklearn",
        reread=Section("03-rmse", N_("In scikit-learn")),
        hints=(
            own_data.FILTER_HINT,
            by_hand.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `rows["rentals"]`. Pass that column and the column of '
                "predictions to `root_mean_squared_error`, then the same two to `rmse`."
            ),
        ),
    ),
    Example(
        id="rmse-steady",
        reread=_GAP,
        name="steady",
        data=own_data.targets("rmse-steady", "target"),
        sample=lambda y, target: y + target * _SIDES,
        describe=own_data.scores(MAE, RMSE),
        mistakes=(
            own_data.ERRORS_TYPED,
            own_data.WRONG_MAE,
            Mistake(
                "rmse.uneven-errors",
                N_("Uneven errors where the RMSE must equal the MAE"),
                N_(
                    "The MAE is right. The RMSE rises above it as soon as some errors are larger "
                    "than others. When would it not?"
                ),
                lambda y, target: y + target * np.array([2, -2, 1, 0, 0]),
                when=lambda p, y, target: np.ptp(np.abs(y - p)) > 0.02,
            ),
            Mistake(
                "rmse.one-sided",
                N_("Every error on one side"),
                N_(
                    "Both figures are right, but every error is on the same side. Does either "
                    "metric notice the sign of an error?"
                ),
                lambda y, target: y + target,
                when=lambda p, y, target: (p > y).all() or (p < y).all(),
            ),
        ),
        praise=N_("The two are equal only when every error has the same size."),
        hints=(
            N_("Work out both metrics for the errors 5 and 5, and then for 2 and 8."),
            N_("Choose the five errors first, and turn them into predictions last."),
        ),
    ),
    Example(
        id="rmse-uneven",
        reread=_GAP,
        name="uneven",
        data=own_data.targets("rmse-uneven", "target", "limit"),
        sample=lambda y, target, limit: y + np.array([1, 1, 5 * target - 4, 1, 1]) * _SIDES,
        describe=own_data.scores(MAE, RMSE),
        mistakes=(
            own_data.ERRORS_TYPED,
            own_data.WRONG_MAE,
            Mistake(
                "rmse.even-errors",
                N_("Errors too even for a high RMSE"),
                N_(
                    "The MAE is right, but the RMSE is too low. Keep the total of the errors, and "
                    "share it out differently. Which errors does the RMSE punish most?"
                ),
                lambda y, target, limit: y + target * _SIDES,
                when=lambda p, y, target, limit: RMSE.reference(y, p) <= limit,
            ),
        ),
        praise=N_(
            "The same total, packed into few rows, leaves the MAE as it was and raises the RMSE."
        ),
        hints=(
            N_(
                "The MAE fixes only the total of the five absolute errors. How you share it out is "
                "up to you."
            ),
            N_("Try the most unfair share that you can think of."),
        ),
    ),
    Choice(
        id="rmse-meaning",
        reread=Section("03-rmse", N_("The gap between RMSE and MAE")),
        name="rmse_choice",
        hints=(
            N_("Invent a tiny case: two models, two rows each, and the same MAE."),
            N_(
                "Give one model the errors 5 and 5. What errors would give the other a larger RMSE?"
            ),
        ),
    ),
)
