"""The exercises on the mean squared error."""

from dataclasses import replace
from functools import partial

import numpy as np

from regmetrics.kit.author import N_, Ask, Choice, Example, Mistake, Numbers, Section, figures

from . import by_hand, own_data
from .mse_metric import MSE
from .own_data import differs

EXERCISES = (
    own_data.on_paper(
        by_hand.squares("my_squares"),
        replace(MSE.ask("my_mse"), follows=by_hand.mean_of_own_squares),
        id="mse-by-hand",
        reread=Section("02-mse", N_("By hand")),
        praise=N_("It is in squared units, so it is not the size of a typical error."),
        hints=(
            *by_hand.SQUARES_HINTS,
            N_("Add up the five squares, then share the total among the five rows."),
        ),
    ),
    MSE.function(
        reread=Section("02-mse", N_("In pandas")),
        hints=(
            N_("Do what you did by hand: subtract, square, average."),
            N_("Keep the residuals in a variable first. Then brackets cannot trip you up."),
            N_(
                "`** 2` squares every value of a Series, and `.mean()` averages them. Hand back "
                "the result with `return`."
            ),
        ),
    ),
    own_data.against_sklearn(
        MSE,
        own_data.penguins,
        id="mse-sklearn",
        reread=Section("02-mse", N_("In scikit-learn")),
        hints=(
            own_data.FILTER_HINT,
            by_hand.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `rows["mass_g"]`. Pass that column and the column of '
                "predictions to `mean_squared_error`, then the same two to `mse`."
            ),
        ),
    ),
    Example(
        id="mse-outlier",
        reread=Section("02-mse", N_("One outlier")),
        name="one_bad_row",
        data=own_data.targets("mse-outlier", "target"),
        sample=lambda y, target: y + np.array([1, -1, np.sqrt(5 * target - 4), 1, -1]),
        describe=own_data.scores(MSE),
        mistakes=(
            own_data.ERRORS_TYPED,
            Mistake(
                "example.wrong-mse",
                N_("The errors do not give the MSE asked for"),
                N_(
                    "Work backwards: what must the five squares add up to, for their mean to be "
                    "the MSE in your task?"
                ),
                lambda y, target: y + target,
                when=lambda p, y, target: differs(MSE.reference(y, p), target),
            ),
            Mistake(
                "mse.exact-rows",
                N_("Exact predictions where none are allowed"),
                N_(
                    "The MSE is right, but at least one prediction is exact. Give every row an "
                    "error."
                ),
                lambda y, target: y + np.array([np.sqrt(5 * target), 0, 0, 0, 0]),
                when=lambda p, y, target: (p == y).any(),
            ),
            Mistake(
                "mse.no-row-dominates",
                N_("No row dominates the MSE"),
                N_(
                    "The MSE is right, but the worst row does not give more than 80% of it. Make "
                    "four of the errors small, and leave the rest of the total to the fifth."
                ),
                lambda y, target: y + np.sqrt(target),
                when=lambda p, y, target: np.square(y - p).max() <= 0.8 * np.square(y - p).sum(),
            ),
        ),
        praise=N_(
            "Four good rows hardly count. When an MSE looks absurd, look at the largest errors "
            "before you blame the model."
        ),
        hints=(
            N_("Start from the total of the five squares: it is five times the MSE."),
            N_(
                "Give four rows the smallest whole error that is not 0. What square is left for "
                "the fifth?"
            ),
        ),
    ),
    Numbers(
        id="mse-shrink",
        reread=Section("02-mse", N_("What it means")),
        data=partial(figures, "mse-shrink", "before", "factor"),
        asks=(
            Ask(
                "new_mse",
                lambda before, factor: before / factor**2,
                1,
                (
                    Mistake(
                        "mse.scales-like-errors",
                        N_("The MSE taken to shrink as the errors do"),
                        N_(
                            "The MAE would shrink like that, but the MSE is made of squares. What "
                            "happens to the area of a square when its side shrinks?"
                        ),
                        lambda before, factor: before / factor,
                    ),
                    Mistake(
                        "mse.factor-doubled",
                        N_("Doubled in place of squared"),
                        N_(
                            "The factor has been doubled. To square a number, multiply it by "
                            "itself."
                        ),
                        lambda before, factor: before / (2 * factor),
                    ),
                    Mistake(
                        "mse.grows",
                        N_("Smaller errors, larger MSE"),
                        N_("That is larger than before, and the errors have become smaller."),
                        lambda before, factor: before * factor**2,
                        variants=(lambda before, factor: before * factor,),
                    ),
                ),
            ),
        ),
        advice=own_data.OWN_TASK,
        praise=N_("The same happens when you change the unit."),
        hints=(
            N_(
                "Try it on one error: square 12, then make the error smaller by your factor and "
                "square it again."
            ),
            N_("Every square changes in the same way, so their mean does too."),
        ),
    ),
    Choice(
        id="mse-meaning",
        reread=Section("02-mse", N_("What it means")),
        name="mse_choice",
        hints=(
            N_("Imagine one error of 1000 g. Square it in grams, and then in kilograms."),
            N_("Or test it: divide both columns by 1000 in a new cell and compute the MSE again."),
        ),
    ),
)
