"""The questions of the lesson on a model of your own. They carry no marks."""

from regmetrics.kit.author import N_, Ask, Numbers, PracticeChoice, Section, wrong_value

EXERCISES = (
    PracticeChoice(
        id="try-depth",
        reread=Section("06-own-model", N_("Explore: how deep a tree?")),
        name="deeper_tree",
        key="b",
        replies={
            "a": N_("Only the training error keeps falling. Watch the other line."),
            "b": N_(
                "The deeper tree learns the accidents of its training houses. They do not repeat "
                "in other houses, and only the test error shows it."
            ),
            "c": N_("The test error does rise. But a deeper tree fits its training set better."),
        },
        hints=(N_("Put the slider at 8, and then at 20. Read both errors above the pictures."),),
    ),
    Numbers(
        id="try-dot",
        reread=Section("06-own-model", N_("Draw the residuals")),
        practice=True,
        asks=(
            Ask(
                "sold_for",
                lambda: 250_000 - 60_000,
                0,
                (
                    wrong_value(
                        310_000,
                        N_("A dot below zero is a house that sold for less than its prediction."),
                    ),
                    wrong_value(250_000, N_("That is the prediction. The model missed it.")),
                ),
                N_("The residual is negative, so the model predicted too much."),
            ),
        ),
        hints=(
            N_("The x axis has the prediction, and the y axis has the residual."),
            N_("The actual value is the prediction plus the residual."),
        ),
    ),
    Numbers(
        id="try-folds",
        reread=Section("06-own-model", N_("Cross-validation")),
        practice=True,
        asks=(
            Ask(
                "best_mae",
                lambda: (24 + 29 + 25) / 3,
                0,
                (
                    wrong_value(-26, N_("That is the right model's score. Now change its sign.")),
                    wrong_value(32, N_("That is the MAE of the other model. Lower is better.")),
                    wrong_value(-32, N_("Change the signs first. Then the lower error is better.")),
                    wrong_value(24, N_("That is the luckiest fold. Take the mean of the three.")),
                ),
                N_("The better model has the score nearer to zero."),
            ),
        ),
        hints=(N_("For each model, take the mean of its scores and change the sign."),),
    ),
)
