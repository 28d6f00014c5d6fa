"""The mean absolute error: its mistakes, and the exercises of 01-mae."""

import numpy as np

from regmetrics.kit.checking import (
    Ask,
    Choice,
    Comparison,
    Function,
    Metric,
    Mistake,
    Numbers,
    OwnTable,
    Section,
    samples,
    steps,
)
from regmetrics.kit.checking.reference import sklearn_score
from regmetrics.kit.language import N_

MAE = Metric(
    id="mae",
    label="MAE",
    sklearn="mean_absolute_error",
    decimals=1,
    usual_mistakes=(
        Mistake(
            "mae.no-abs",
            N_("No absolute value"),
            N_(
                "Errors above and below are cancelling each other, as +2 and −2 do. What should "
                "happen to each error before you average them?"
            ),
            lambda y, p: (y - p).mean(),
            either_order=True,
            reread=Section("00-start", N_("Why the mean residual misleads")),
        ),
        Mistake(
            "mae.abs-outside",
            N_("Absolute value taken after the mean"),
            N_(
                "The absolute value comes too late: by then, positive and negative errors have "
                "already cancelled. Apply it to each error, and average afterwards."
            ),
            lambda y, p: abs((y - p).mean()),
        ),
        Mistake(
            "mae.sum",
            N_("Sum in place of the mean"),
            N_(
                "That is the total of the absolute errors, which grows with every row you add. "
                "What turns a total into an error per row?"
            ),
            lambda y, p: np.abs(y - p).sum(),
        ),
        Mistake(
            "mae.median",
            N_("Median in place of the mean"),
            N_(
                "That is the median of the absolute errors: the one in the middle. The M in MAE "
                "stands for the mean, in which every error counts."
            ),
            lambda y, p: np.median(np.abs(y - p)),
        ),
        Mistake(
            "mae.n-minus-1",
            N_("Divides by n − 1"),
            N_(
                "The total is divided by one less than the number of rows, as in a sample "
                "variance. A plain mean counts every row."
            ),
            lambda y, p: np.abs(y - p).sum() / (len(y) - 1),
        ),
        Mistake(
            "mae.max",
            N_("Largest error in place of the mean"),
            N_("That is the largest error alone. The MAE takes all the rows into account."),
            lambda y, p: np.abs(y - p).max(),
        ),
    ),
    other_mistakes=(
        Mistake(
            "mae.abs-before-subtracting",
            N_("Absolute value taken before subtracting"),
            N_(
                "The absolute value is applied to the data, so the errors still have signs. "
                "Subtract first, then remove the sign of each error."
            ),
            lambda y, p: (np.abs(y) - np.abs(p)).mean(),
            either_order=True,
        ),
        Mistake(
            "mae.squared",
            N_("Squares in place of absolute values"),
            N_(
                "The errors are squared, which gives the MSE. The MAE removes each sign without "
                "changing the size of the error."
            ),
            lambda y, p: sklearn_score("mean_squared_error", y, p),
        ),
    ),
)
_OTHER_ROWS = samples.wrong_rows(MAE.reference, samples.penguins(), samples.example)

EXERCISES = (
    Numbers(
        id="mae-residuals",
        title=N_("1. The residuals of your table"),
        reread=Section("00-start", N_("Residuals")),
        data=OwnTable(MAE),
        asks=(steps.residuals("my_residuals"),),
        praise=N_("Each negative residual is a row where the model predicts too much."),
        hints=(
            N_("Take one row at a time: the actual value minus the prediction."),
            N_(
                "If the actual value is 40 and the prediction is 43, the residual is −3. Write "
                "your five in the order of the table, as in `[-3, 8, 1, -6, 2]`."
            ),
        ),
    ),
    Numbers(
        id="mae-by-hand",
        title=N_("2. The MAE of your table"),
        reread=Section("01-mae", N_("By hand")),
        data=OwnTable(MAE),
        asks=(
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
        ),
        praise=N_("That is how far this model misses on average, in the unit of the data."),
        hints=(
            N_("An absolute error is a residual without its sign: −3 and 3 both become 3."),
            N_("Add up the five absolute errors, then share the total among the five rows."),
        ),
    ),
    Function(
        id="mae",
        title=N_("3. Write the MAE in pandas"),
        reread=Section("01-mae", N_("In pandas")),
        metric=MAE,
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
        title=N_("4. Check it against scikit-learn"),
        reread=Section("01-mae", N_("In scikit-learn")),
        data=samples.penguins("Gentoo"),
        asks=(MAE.ask("sklearn_mae", also=(_OTHER_ROWS,)),),
        function="mae",
        mine="pandas_mae",
        hints=(
            steps.ARGUMENT_ORDER_HINT,
            N_(
                'The actual values are `gentoo["mass_g"]`. Pass that column and the column of '
                "predictions to `mean_absolute_error`, then the same two to `mae`."
            ),
        ),
    ),
    Numbers(
        id="mae-baseline",
        title=N_("5. A baseline to beat"),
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
        title=N_("6. What the MAE says"),
        reread=Section("01-mae", N_("What it means")),
        name="mae_choice",
        hints=(
            N_("Take the three figures one at a time. What question does each one answer?"),
            N_("Work out the sign of a residual when a prediction is too high."),
        ),
    ),
)
