"""Practice on what one number hides: patterns in the residuals, and traps in the code."""

import numpy as np

from regmetrics.kit.author import (
    BLACK,
    BLUE,
    N_,
    ChoiceQuestion,
    Dice,
    Figures,
    Mistake,
    NumberQuestion,
    Option,
    _,
    number,
    panels,
    picture,
)

from ..objectives.first_part import CODE_TRAPS, RESIDUAL_PLOT
from .drawing_tables import noise

_SIGN = Mistake(
    "residuals.side-misread",
    N_("The residual plot is misread"),
    N_(
        "A residual is the actual value minus the prediction. Find where the dots leave the "
        "line at 0, and whether they go above it or below it."
    ),
)
_SPREAD = Mistake(
    "residuals.spread-misread",
    N_("The spread of the residuals is misread"),
    N_("Look only at the dots near {at}. Are they nearer to 0 than the others, or further?"),
)
_SYMPTOMS = {
    "lists": N_("It stops with a `TypeError`."),
    "index": N_(
        "It gives a large MAE. After `.to_numpy()` on both inputs, it gives the right one."
    ),
    "type": N_("It gives a large MAE. Some residuals are near 250, and none is negative."),
    "length": N_("It gives a wrong MAE. Every actual value was compared with the same number."),
}


def _leaning(dice: Dice) -> Figures:
    predicted = list(range(20, 101, 2))
    is_long, sign = dice.pick([True, False]), dice.pick([-1, 1])
    leans = [max(0, p - 60 if is_long else 60 - p) * sign / 2 for p in predicted]
    residuals = [lean + dice.pick(range(-30, 31)) / 10 for lean in leans]
    return {"predicted": predicted, "residuals": residuals, "is_long": is_long, "sign": sign}


def _residuals_drawn(predicted: np.ndarray, residuals: np.ndarray):
    figure, (axes,) = panels(1, height=3)
    axes.axhline(0, color=BLACK, linewidth=1)
    axes.plot(predicted, residuals, "o", color=BLUE, alpha=0.7)
    axes.set(xlabel=_("Prediction (min)"), ylabel=_("Residual (min)"))
    return figure


@picture
def _residual_plot(predicted: np.ndarray, residuals: np.ndarray):
    figure = _residuals_drawn(predicted, residuals)
    alt = _("Residuals against predictions. They go from about {first} to about {last}.")
    return figure, alt.format(first=number(residuals[0], 0), last=number(residuals[-1], 0))


def _funnel(dice: Dice) -> Figures:
    predicted = list(range(20, 100))
    scatter = [each for _band in range(10) for each in noise(dice, 8)]
    sizes = [(p - 15) / 5 for p in predicted]
    residuals = [size * each for size, each in zip(sizes, scatter, strict=True)]
    mae = round(float(np.abs(residuals).mean()))
    return {"predicted": predicted, "residuals": residuals, "mae": mae, "at": dice.pick([25, 95])}


@picture
def _funnel_plot(predicted: np.ndarray, residuals: np.ndarray):
    figure = _residuals_drawn(predicted, residuals)
    alt = _("Residuals on both sides of 0: up to {first} on the left, and {last} on the right.")
    first, last = (round(max(abs(end))) for end in (residuals[:8], residuals[-8:]))
    return figure, alt.format(first=first, last=last)


def _symptom(dice: Dice) -> Figures:
    trap = dice.pick(list(_SYMPTOMS))
    return {"trap": trap, "symptom": _SYMPTOMS[trap]}


def _other_trap(advice: str) -> Mistake:
    return Mistake("traps.confused", N_("One trap taken for another"), advice)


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
                N_("It predicts too low for long deliveries."),
                _SIGN,
                lambda is_long, sign: is_long and sign > 0,
            ),
            Option(
                N_("It predicts too high for long deliveries."),
                _SIGN,
                lambda is_long, sign: is_long and sign < 0,
            ),
            Option(
                N_("It predicts too low for short deliveries."),
                _SIGN,
                lambda is_long, sign: not is_long and sign > 0,
            ),
            Option(
                N_("It predicts too high for short deliveries."),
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
    ChoiceQuestion(
        id="residuals-and-one-customer",
        objective=RESIDUAL_PLOT,
        points=2,
        minutes=2,
        text=N_(
            "Here are the residuals of a delivery app, whose MAE is about {mae} minutes. It "
            "predicts **{at}** minutes for your parcel.\n\nWhat size of error should you expect?"
        ),
        draw=_funnel,
        picture=_funnel_plot,
        options=(
            Option(N_("Clearly less than the MAE."), _SPREAD, lambda at: at < 60),
            Option(N_("Clearly more than the MAE."), _SPREAD, lambda at: at > 60),
            Option(
                N_("The MAE, as for any other parcel."),
                Mistake(
                    "residuals.one-mae-for-all",
                    N_("One MAE trusted for every prediction"),
                    N_("The MAE is a mean over all the dots. Are they equally spread everywhere?"),
                ),
            ),
            Option(
                N_("None, as the dots lie around 0."),
                Mistake(
                    "residuals.zero-is-exact",
                    N_("A mean residual of 0 taken for no error"),
                    N_("The dots balance out, so there is no bias. Each one is still an error."),
                ),
            ),
        ),
        working=N_(
            "The plot is a funnel: the errors grow with the prediction. One MAE is too large for "
            "short deliveries, and too small for long ones.\n\n**{answer}**"
        ),
    ),
    ChoiceQuestion(
        id="trap-from-its-symptom",
        objective=CODE_TRAPS,
        points=2,
        minutes=2,
        text=N_(
            "A colleague scores a good model with `np.abs(y_true - y_pred).mean()`.\n\n"
            "{symptom}\n\nWhat is the likely cause?"
        ),
        draw=_symptom,
        options=(
            Option(
                N_("Both inputs are plain Python lists."),
                _other_trap(N_("Two lists cannot be subtracted, so there would be no result.")),
                lambda trap: trap == "lists",
            ),
            Option(
                N_("One input has a shuffled index."),
                _other_trap(N_("A shuffled index pairs the wrong rows, until you use arrays.")),
                lambda trap: trap == "index",
            ),
            Option(
                N_("Both inputs have the type `uint8`."),
                _other_trap(N_("That type turns a small negative residual into one near 255.")),
                lambda trap: trap == "type",
            ),
            Option(
                N_("One input holds a single value."),
                _other_trap(N_("NumPy would use that one value for every row, with no message.")),
                lambda trap: trap == "length",
            ),
        ),
        worked=lambda trap: {
            "cure": {
                "lists": N_("Turn each list into an array with `np.asarray`."),
                "index": N_("Use arrays, which are paired by position."),
                "type": N_("Convert to `float` before you subtract."),
                "length": N_("Compare the two lengths first."),
            }[trap]
        },
        working="**{answer}** {cure}",
    ),
    NumberQuestion(
        id="trap-one-prediction",
        objective=CODE_TRAPS,
        points=2,
        minutes=3,
        text=N_(
            "Three predictions were lost on the way.\n\n{code}\n\n"
            "Work it out before you run it: what number does this print?"
        ),
        code=(
            "y_true = np.asarray({y})\ny_pred = np.asarray([{first}])\n"
            "print(np.abs(y_true - y_pred).mean())"
        ),
        draw=lambda dice: {
            "y": dice.shuffled(range(20, 90, 5))[:4],
            "first": dice.pick(range(31, 80, 5)),
        },
        right=lambda y, first: abs(y - first).mean(),
        decimals=2,
        mistakes=(
            Mistake(
                "traps.first-row-only",
                N_("NumPy expected to stop at the shorter array"),
                N_("That is the first row alone. NumPy uses the one prediction for every row."),
                lambda y, first: abs(y[0] - first),
            ),
            Mistake(
                "traps.filled-with-zeros",
                N_("Missing predictions expected to be 0"),
                N_("NumPy does not fill the gaps with 0. It repeats the one prediction."),
                lambda y, first: (abs(y[0] - first) + y[1:].sum()) / len(y),
            ),
        ),
        worked=lambda y, first: {"sizes": abs(y - first)},
        working=N_(
            "NumPy uses {first} for all four rows, with no warning. The absolute errors are "
            "{sizes}, and their mean is **{answer}**. So compare the lengths first."
        ),
    ),
)
