"""Practice on choosing a metric, and on what one number hides."""

import numpy as np

from regmetrics.kit.author import (
    BLACK,
    BLUE,
    N_,
    ChoiceQuestion,
    Dice,
    Figures,
    Mistake,
    Option,
    _,
    panels,
    picture,
)

from ..objectives.first_part import RESIDUAL_PLOT

_SIGN = Mistake(
    "residuals.side-misread",
    N_("The residual plot is misread"),
    N_(
        "A residual is the actual value minus the prediction. Find where the dots leave the "
        "line at 0, and whether they go above it or below it."
    ),
)


def _leaning(dice: Dice) -> Figures:
    predicted = list(range(20, 101, 2))
    is_long, sign = dice.pick([True, False]), dice.pick([-1, 1])
    leans = [max(0, p - 60 if is_long else 60 - p) * sign / 2 for p in predicted]
    residuals = [lean + dice.pick(range(-30, 31)) / 10 for lean in leans]
    return {"predicted": predicted, "residuals": residuals, "is_long": is_long, "sign": sign}


@picture
def _residual_plot(predicted: np.ndarray, residuals: np.ndarray):
    figure, (axes,) = panels(1, height=3)
    axes.axhline(0, color=BLACK, linewidth=1)
    axes.plot(predicted, residuals, "o", color=BLUE, alpha=0.7)
    axes.set(xlabel=_("Prediction (min)"), ylabel=_("Residual (min)"))
    alt = _("Residuals against predictions. They go from about {first} to about {last}.")
    return figure, alt.format(first=round(residuals[0]), last=round(residuals[-1]))


QUESTIONS = (
    ChoiceQuestion(
        id="residuals-lean",
        objective=RESIDUAL_PLOT,
        points=2,
        minutes=2,
        text=N_("Here are the residuals of a delivery app. Where does the app go wrong?"),
        draw=_leaning,
        picture=_residual_plot,
        options=(
            Option(
                N_("Its long predictions are too low."),
                _SIGN,
                lambda is_long, sign: is_long and sign > 0,
            ),
            Option(
                N_("Its long predictions are too high."),
                _SIGN,
                lambda is_long, sign: is_long and sign < 0,
            ),
            Option(
                N_("Its short predictions are too low."),
                _SIGN,
                lambda is_long, sign: not is_long and sign > 0,
            ),
            Option(
                N_("Its short predictions are too high."),
                _SIGN,
                lambda is_long, sign: not is_long and sign < 0,
            ),
        ),
        worked=lambda is_long, sign: {
            "end": N_("on the right") if is_long else N_("on the left"),
            "side": N_("above") if sign > 0 else N_("below"),
        },
        working=N_(
            "The dots {end} lie {side} the line at 0. A dot above the line is a delivery that "
            "took longer than predicted, and a dot below it is one that took less.\n\n**{answer}**"
        ),
    ),
)
