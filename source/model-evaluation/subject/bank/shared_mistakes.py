"""Mistakes that questions of both halves share. Each question gives them its own formula.

Their ids and names are the exercises', so that a report counts them together.
"""

from regmetrics.kit.author import N_, Mistake

ON_TRAINING = Mistake(
    "own.scored-on-training",
    N_("Scored on the training rows"),
    N_("That comes from rows that the model learned from. Only unseen rows give a fair score."),
)
NEG_LEFT_ON = Mistake(
    "own.neg-left-on",
    N_("The minus sign of neg_ left on"),
    N_("An error is never negative. Change the sign of the score before you use it."),
)
ALPHA_SWAPPED = Mistake(
    "pinball.swapped",
    N_("alpha and 1 - alpha swapped"),
    N_("The two sides are swapped. `alpha` goes with a prediction that is too low."),
)
