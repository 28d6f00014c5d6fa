"""The questions of the lesson on the MAPE. They carry no marks."""

import numpy as np

from regmetrics.kit.author import N_, Ask, Numbers, PracticeChoice, Section, wrong_value

from .relative_error_metric import ask_mape

EXERCISES = (
    Numbers(
        id="try-best-for-mape",
        reread=Section("07-mape", N_("Explore: one price for all")),
        asks=(
            Ask(
                "best_for_mape",
                lambda: 100,
                0,
                (
                    wrong_value(200, N_("That is the median, which is best for the MAE. Go on.")),
                    wrong_value(216, N_("That is the mean, which is best for the MSE. Go on.")),
                    wrong_value(
                        100_000, N_("Write it in thousands of dollars, as the slider does.")
                    ),
                ),
                N_("That is only half of the median price, and it is too low for most houses."),
            ),
        ),
        hints=(
            N_("Look for the lowest point of the curve on the right."),
            N_("Click the slider's handle and use the arrow keys to move one step at a time."),
        ),
    ),
    Numbers(
        id="try-mape",
        reread=Section("07-mape", N_("By hand")),
        practice=True,
        data=lambda: (np.array([40.0, 100, 200]), np.array([60.0, 80, 210])),
        parameters=("y_true", "y_pred"),
        asks=(ask_mape("practice_mape", 2),),
        hints=(
            N_("The first house is missed by 20, and it costs 40. What share of 40 is that?"),
            N_("Add up the three relative errors, and divide by three."),
        ),
    ),
    PracticeChoice(
        id="try-mape-suits",
        reread=Section("07-mape", N_("Breaking the MAPE")),
        name="suits_mape",
        key="b",
        replies={
            "a": N_("On a dry day the actual value is 0, and you cannot divide by it."),
            "b": N_("The prices span many sizes, and none is near zero."),
            "c": N_("Near 0 °C, an error of one degree would be a huge percentage."),
        },
        hints=(
            N_("The MAPE divides by the actual value."),
            N_("Which of the three is never zero, or close to it?"),
        ),
    ),
)
