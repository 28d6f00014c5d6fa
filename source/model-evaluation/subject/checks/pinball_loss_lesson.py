"""The questions of the lesson on the pinball loss. They carry no marks."""

import numpy as np

from regmetrics.kit.author import N_, Ask, Numbers, Section, wrong_value

from . import pinball_loss_metric as metric
from .pinball_loss_metric import LESSON, TWO_PRICES

EXERCISES = (
    Numbers(
        id="try-three-late",
        reread=Section(LESSON, N_("Explore: the best constant")),
        asks=(
            Ask(
                "alpha_for_three_late",
                lambda: 0.7,
                2,
                (
                    wrong_value(7, N_("The slider counts tenths. Write `alpha` as a fraction.")),
                    wrong_value(
                        0.3, N_("There, three deliveries are early. Count those above the line.")
                    ),
                ),
                N_("The higher `alpha` is, the fewer deliveries are late."),
            ),
        ),
        hints=(
            N_("A delivery is late when its dot is above the line."),
            N_("Move the slider to the right, and read the title of the left picture."),
        ),
    ),
    Numbers(
        id="try-pinball",
        reread=TWO_PRICES,
        practice=True,
        data=lambda: (1, 3, np.array([30, 40, 50]), np.array([22, 44, 54])),
        parameters=("price_too_low", "price_too_high", "y_true", "y_pred"),
        asks=(
            metric.ask_alpha("practice_alpha"),
            Ask(
                "practice_loss",
                lambda low, high, y, p: metric.loss(y, p, metric.alpha_for(low, high)),
                2,
                (
                    metric.SWAPPED.giving(
                        lambda low, high, y, p: metric.loss(y, p, metric.alpha_for(high, low))
                    ),
                    wrong_value(8, N_("That is the total of the penalties. Take their mean.")),
                ),
            ),
        ),
        praise=N_("Here too much costs more than too little, so `alpha` is below 0.5."),
        hints=(
            N_("A fish is missing when the prediction is too low. That price goes on top."),
            N_("The first prediction is too low, so its error weighs `alpha`. And the other two?"),
        ),
    ),
)
