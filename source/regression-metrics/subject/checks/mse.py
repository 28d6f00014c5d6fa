"""The exercises on the mean squared error."""

import numpy as np
from regmetrics.kit.checks import by_hand, samples
from regmetrics.kit.checks.mse_metric import MSE
from regmetrics.kit.checks.own_tables import on_own_table

from regmetrics.kit.exercises import Ask, Choice, Comparison, Mistake, Numbers, Section
from regmetrics.kit.language import N_

_OTHER_ROWS = samples.wrong_rows(MSE.reference, samples.penguins(), samples.example)


def _with_typo(masses: np.ndarray) -> np.ndarray:
    return np.concatenate([masses[:1] * 10, masses[1:]])


def _growth(y: np.ndarray, p: np.ndarray) -> float:
    return MSE.reference(_with_typo(y), p) / MSE.reference(y, p)


EXERCISES = (
    on_own_table(
        MSE,
        by_hand.squares("my_squares"),
        id="mse-squares",
        reread=Section("02-mse", N_("By hand")),
        praise=N_("See how much further apart the squares are than the errors were."),
        hints=by_hand.SQUARES_HINTS,
    ),
    on_own_table(
        MSE,
        by_hand.sum_of_squares("my_total"),
        MSE.ask("my_mse"),
        id="mse-by-hand",
        reread=Section("02-mse", N_("By hand")),
        praise=N_("It is in squared units, so it is not the size of a typical error."),
        hints=(
            N_("Start from the five squares of exercise 1, and add them up."),
            N_("The MSE shares that total among the rows. Your table has five."),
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
    Comparison(
        id="mse-sklearn",
        reread=Section("02-mse", N_("In scikit-learn")),
        data=samples.penguins("Adelie"),
        asks=(MSE.ask("sklearn_mse", also=(_OTHER_ROWS,)),),
        library="scikit-learn",
        function="mse",
        mine="pandas_mse",
        hints=(
            by_hand.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `adelie["mass_g"]`. Pass that column and the column of '
                "predictions to `mean_squared_error`, then the same two to `mse`."
            ),
        ),
    ),
    Numbers(
        id="mse-typo",
        reread=Section("02-mse", N_("One outlier")),
        data=samples.penguins("Gentoo"),
        asks=(
            Ask(
                "mse_with_typo",
                lambda y, p: MSE.reference(_with_typo(y), p),
                0,
                (
                    Mistake(
                        "mse.typo-against-masses",
                        N_("The copy compared with the true masses"),
                        N_(
                            "That compares the two columns of masses with each other. An MSE "
                            "scores predictions, so one of its columns is `predicted_g`."
                        ),
                        lambda y, p: MSE.reference(_with_typo(y), y),
                    ),
                ),
            ),
            Ask(
                "mse_growth",
                _growth,
                1,
                (
                    Mistake(
                        "mse.growth-inverted",
                        N_("Ratio upside down"),
                        N_("The division is upside down: the MSE with the typo goes on top."),
                        lambda y, p: 1 / _growth(y, p),
                    ),
                    Mistake(
                        "mse.growth-difference",
                        N_("Difference in place of a ratio"),
                        N_("That is the difference between them. For “how many times”, divide."),
                        lambda y, p: (_growth(y, p) - 1) * MSE.reference(y, p),
                    ),
                    Mistake(
                        "mse.growth-not-divided",
                        N_("One MSE in place of the ratio"),
                        N_("That is the MSE with the typo. Now compare it with the one without."),
                        lambda y, p: _growth(y, p) * MSE.reference(y, p),
                    ),
                ),
            ),
        ),
        praise=N_(
            "One row in 123 did that. When an MSE looks absurd, look at the largest errors before "
            "you blame the model."
        ),
        hints=(
            N_("You need two MSEs with the same predictions: one for each column of masses."),
            N_("Divide the MSE for `typed_g` by the MSE for `mass_g`."),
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
