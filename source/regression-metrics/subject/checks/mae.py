"""The exercises on the mean absolute error."""

from dataclasses import replace
from functools import partial

import numpy as np

from regmetrics.kit.author import (
    N_,
    Ask,
    Choice,
    Example,
    Mistake,
    Numbers,
    Section,
    Step,
    _,
    figures,
    number_as_typed,
)

from . import by_hand, own_data
from .mae_metric import MAE
from .own_data import differs


def _constant(centre: np.ndarray, is_own: bool = True) -> float:
    """The task's statistic of `centre`, or else the other one."""
    uses_mean = (figures("mae-baseline", "statistic") == ("mean",)) == is_own
    return centre.mean() if uses_mean else np.median(centre)


def _baseline(y: np.ndarray, centre: np.ndarray, is_own: bool = True) -> float:
    """The MAE of always predicting that statistic."""
    return MAE.reference(y, np.full_like(y, _constant(centre, is_own)))


_BASELINE_STEPS = {
    "constant": Step(N_("the baseline's prediction"), lambda y, p: _constant(y)),
    **MAE.steps,
    "errors": replace(MAE.steps["errors"], formula=lambda y, constant: y - constant),
}


def _suspect(y: np.ndarray, p: np.ndarray) -> float:
    return abs((y - p).mean())


def _both_results(p: np.ndarray, y: np.ndarray, *targets: float) -> str:
    values = number_as_typed(_suspect(y, p), 4), number_as_typed(MAE.reference(y, p), 4)
    text = _("With your predictions `suspect` gives {suspect}, and the true MAE is {mae}.")
    return text.format(suspect=values[0], mae=values[1])


def _exposing(y: np.ndarray, target: float, suspect: float) -> np.ndarray:
    """Predictions whose errors above and below add up to what the two figures need."""
    above, below = 5 * (target + suspect) / 2, 5 * (target - suspect) / 2
    return y + np.array([above - 4, 3, 1, -2, 2 - below])


EXERCISES = (
    own_data.on_paper(
        by_hand.residuals("my_residuals"),
        replace(MAE.ask("my_mae"), follows=lambda y, p, my_residuals: np.abs(my_residuals).mean()),
        id="mae-by-hand",
        reread=Section("01-mae", N_("By hand")),
        praise=N_("That is how far this model misses on average, in the unit of the data."),
        hints=(
            N_(
                "If the actual value is 40 and the prediction is 43, the residual is −3. Write "
                "your five in the order of the table, as in `[-3, 8, 1, -6, 2]`."
            ),
            N_("An absolute error is a residual without its sign: −3 and 3 both become 3."),
            N_("Add up the five absolute errors, then share the total among the five rows."),
        ),
    ),
    MAE.function(
        reread=Section("01-mae", N_("In pandas")),
        hints=(
            N_("Do what you did by hand: subtract, remove the signs, average."),
            N_(
                "Subtracting two Series gives all the residuals at once, so you need no loop. Keep "
                "them in a variable and look at it."
            ),
            N_(
                "A Series has the methods `.abs()` and `.mean()`. Which must come first? Hand back "
                "the result with `return`."
            ),
        ),
    ),
    own_data.against_sklearn(
        MAE,
        own_data.penguins,
        id="mae-sklearn",
        reread=Section("01-mae", N_("In scikit-learn")),
        hints=(
            own_data.FILTER_HINT,
            by_hand.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `rows["mass_g"]`. Pass that column and the column of '
                "predictions to `mean_absolute_error`, then the same two to `mae`."
            ),
        ),
    ),
    Numbers(
        id="mae-baseline",
        reread=Section("01-mae", N_("Compare with a baseline")),
        data=partial(own_data.penguins, "mae-baseline"),
        asks=(
            Ask(
                "baseline_mae",
                lambda y, p: _baseline(y, y),
                2,
                (
                    Mistake(
                        "mae.baseline-statistic",
                        N_("Mean and median mixed up"),
                        N_(
                            "The mean and the median have changed places. Which of them does your "
                            "task name?"
                        ),
                        lambda y, p: _baseline(y, y, is_own=False),
                    ),
                    Mistake(
                        "mae.baseline-is-model",
                        N_("The model scored in place of the baseline"),
                        N_(
                            "That is the MAE of the model. The baseline does not use "
                            "`predicted_g`: it gives every penguin the same mass."
                        ),
                        MAE.reference,
                    ),
                    Mistake(
                        "mae.baseline-not-scored",
                        N_("The baseline's prediction in place of its error"),
                        N_(
                            "That is a mass, such as the baseline predicts. Now measure how far "
                            "the prediction is from each actual mass, on average."
                        ),
                        lambda y, p: np.median(y),
                        variants=(lambda y, p: y.mean(),),
                    ),
                    Mistake(
                        "mae.baseline-of-predictions",
                        N_("Baseline taken from the predictions"),
                        N_(
                            "That baseline is worked out from the predictions. Take it from "
                            "`mass_g`."
                        ),
                        _baseline,
                    ),
                    own_data.other_rows(
                        lambda y, p: _baseline(y, y), own_data.penguins, "mae-baseline"
                    ),
                ),
                steps=_BASELINE_STEPS,
            ),
        ),
        advice=own_data.OWN_TASK,
        praise=N_(
            "Now score `predicted_g` on the same rows. Among penguins with similar flippers, how "
            "much does the model gain?"
        ),
        hints=(
            N_("Keep your rows first. The baseline predicts one number for all of them."),
            N_(
                "In pandas, a Series minus one number subtracts it from every row. scikit-learn "
                "wants a prediction for each row, and `[number] * len(table)` repeats one."
            ),
        ),
    ),
    Example(
        id="mae-expose",
        reread=Section("00-start", N_("Why the mean residual misleads")),
        name="exposing",
        data=own_data.targets("mae-expose", "target", "suspect"),
        sample=_exposing,
        describe=_both_results,
        mistakes=(
            own_data.ERRORS_TYPED,
            Mistake(
                "mae.one-sided-test",
                N_("A test with every error on one side"),
                N_(
                    "No two of your errors have opposite signs, and then the two always agree: "
                    "that is how the fault went unseen. When does it matter where the absolute "
                    "value is taken?"
                ),
                lambda y, target, suspect: y + target,
                when=lambda p, y, *targets: (p >= y).all() or (p <= y).all(),
            ),
            own_data.WRONG_MAE,
            Mistake(
                "mae.cancels-otherwise",
                N_("The errors cancel by another amount"),
                N_(
                    "The MAE is right. Keep the total size of the errors, and move some of it from "
                    "one side to the other: `suspect` sees only what is left after they cancel."
                ),
                lambda y, target, suspect: y + 2.5 * target * np.array([1, -1, 0, 0, 0]),
                when=lambda p, y, target, suspect: differs(_suspect(y, p), suspect),
            ),
        ),
        praise=N_("A test proves little unless it could fail: this one has errors on both sides."),
        hints=(
            N_("Choose the five errors first, and turn them into predictions last."),
            N_(
                "Errors of +7 and −3 have an MAE of 5, and `suspect` gives 2. With five rows, what "
                "must the errors add up to without their signs, and what with them?"
            ),
            N_("One error above, one below and three exact predictions are enough."),
        ),
    ),
    Choice(
        id="mae-meaning",
        reread=Section("01-mae", N_("What it means")),
        name="mae_choice",
        hints=(
            N_("Take the three figures one at a time. What question does each one answer?"),
            N_("Work out the sign of a residual when a prediction is too high."),
        ),
    ),
)
