"""The exercises on the mean absolute error."""

import numpy as np
from regmetrics.kit.checks import by_hand, samples
from regmetrics.kit.checks.mae_metric import MAE
from regmetrics.kit.checks.own_tables import on_own_table

from regmetrics.kit.exercises import Ask, Choice, Comparison, Mistake, Numbers, Section
from regmetrics.kit.language import N_

_OTHER_ROWS = samples.wrong_rows(MAE.reference, samples.penguins(), samples.example)

EXERCISES = (
    on_own_table(
        MAE,
        by_hand.residuals("my_residuals"),
        id="mae-residuals",
        reread=Section("00-start", N_("Residuals")),
        praise=N_("Each negative residual is a row where the model predicts too much."),
        hints=(
            N_("Take one row at a time: the actual value minus the prediction."),
            N_(
                "If the actual value is 40 and the prediction is 43, the residual is −3. Write "
                "your five in the order of the table, as in `[-3, 8, 1, -6, 2]`."
            ),
        ),
    ),
    on_own_table(
        MAE,
        Ask(
            "my_absolute_errors",
            lambda y, p: np.abs(y - p),
            2,
            (
                Mistake(
                    "mae.signs-kept",
                    N_("Absolute errors with signs"),
                    N_("These still have their signs. An absolute error is never negative."),
                    lambda y, p: y - p,
                    either_order=True,
                ),
            ),
        ),
        MAE.ask("my_mae"),
        id="mae-by-hand",
        reread=Section("01-mae", N_("By hand")),
        praise=N_("That is how far this model misses on average, in the unit of the data."),
        hints=(
            N_("An absolute error is a residual without its sign: −3 and 3 both become 3."),
            N_("Add up the five absolute errors, then share the total among the five rows."),
        ),
    ),
    MAE.function(
        reread=Section("01-mae", N_("In pandas")),
        hints=(
            N_("Do what you did by hand: subtract, remove the signs, average."),
            N_(
                "Subtracting two Series gives all the residuals at once, so you need no loop. "
                "Keep them in a variable and look at it."
            ),
            N_(
                "A Series has the methods `.abs()` and `.mean()`. Which must come first? Hand "
                "back the result with `return`."
            ),
        ),
    ),
    Comparison(
        id="mae-sklearn",
        reread=Section("01-mae", N_("In scikit-learn")),
        data=samples.penguins("Gentoo"),
        asks=(MAE.ask("sklearn_mae", also=(_OTHER_ROWS,)),),
        library="scikit-learn",
        function="mae",
        mine="pandas_mae",
        hints=(
            by_hand.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `gentoo["mass_g"]`. Pass that column and the column of '
                "predictions to `mean_absolute_error`, then the same two to `mae`."
            ),
        ),
    ),
    Numbers(
        id="mae-baseline",
        reread=Section("01-mae", N_("Compare with a baseline")),
        data=samples.penguins("Adelie"),
        asks=(
            Ask(
                "baseline_mae",
                lambda y, p: MAE.reference(y, np.full_like(y, np.median(y))),
                2,
                (
                    Mistake(
                        "mae.baseline-mean",
                        N_("Baseline built on the mean"),
                        N_("That baseline always predicts the mean. Here it is the median."),
                        lambda y, p: MAE.reference(y, np.full_like(y, y.mean())),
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
                            "That is the median, the mass that the baseline predicts. Now measure "
                            "how far it is from each actual mass, on average."
                        ),
                        lambda y, p: np.median(y),
                    ),
                    Mistake(
                        "mae.baseline-of-predictions",
                        N_("Baseline taken from the predictions"),
                        N_("That uses the median of the predictions. Take it from `mass_g`."),
                        lambda y, p: MAE.reference(y, np.full_like(y, np.median(p))),
                    ),
                ),
            ),
        ),
        praise=N_(
            "Compare it with the model's 347 g: within one species, measuring the flipper gains "
            "surprisingly little."
        ),
        hints=(
            N_("The baseline predicts one number for every penguin: the median of `mass_g`."),
            N_(
                "In pandas, a Series minus one number subtracts it from every row. scikit-learn "
                "wants a prediction for each row, and `[number] * len(adelie)` repeats one."
            ),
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
