"""Exam questions on the mean squared error."""

import numpy as np

from regmetrics.kit.author import (
    BLACK,
    BLUE,
    N_,
    Dice,
    Figures,
    Mistake,
    NumberQuestion,
    _,
    add_legend,
    listed,
    panels,
    picture,
)

from ..bank.drawing_tables import signed
from ..checks.mse_metric import MSE
from ..objectives.first_part import MSE_COMPUTE, MSE_MEANING

_SEEN_IN_A_PLOT = ("mse.square-of-mean", "mse.mae-squared", "mse.sum", "mse.absolute", "mse.root")


def _five_mornings(dice: Dice) -> Figures:
    errors = signed(dice, [dice.pick(range(1, 8)) for _day in range(5)])
    y = [dice.pick(range(8, 14)) for _day in errors]
    return {"y": y, "p": [actual - error for actual, error in zip(y, errors, strict=True)]}


@picture
def _mornings_plot(y: np.ndarray, p: np.ndarray):
    figure, (axes,) = panels(1, height=4.2)
    days = np.arange(1, len(y) + 1)
    axes.plot(days, y, "o", color=BLACK, label=_("Actual value"))
    axes.plot(days, p, "D", color=BLUE, label=_("Prediction"))
    axes.set(xlabel=_("Day"), ylabel="°C", xticks=days)
    axes.set_yticks(np.arange(min(*y, *p) - 1, max(*y, *p) + 2))
    axes.grid(True, axis="y")
    add_legend(figure)
    alt = _("Five days. The actual values are {actual}, and the predictions are {predicted}.")
    return figure, alt.format(actual=listed(y), predicted=listed(p))


def _mistyped(dice: Dice) -> Figures:
    rows, old = dice.pick([10, 20, 25, 50]), dice.pick(range(20, 41))
    mse = old**2 // rows + dice.pick(range(8, 30))
    return {"rows": rows, "old": old, "new": dice.pick(range(2, 9)), "mse": mse}


def _one_and_many(dice: Dice) -> Figures:
    small = dice.pick(range(2, 7))
    return {"small": small, "large": small * dice.pick(range(3, 16))}


EXAM_QUESTIONS = (
    NumberQuestion(
        id="mse-of-plotted-mornings",
        objective=MSE_COMPUTE,
        points=2,
        minutes=4,
        text=N_(
            "The plot shows the temperature on five mornings, and what a model predicted. All "
            "the values are whole numbers.\n\nWhat is the model's MSE?"
        ),
        draw=_five_mornings,
        picture=_mornings_plot,
        right=lambda y, p: np.mean((y - p) ** 2),
        decimals=1,
        mistakes=[
            each
            for each in (*MSE.usual_mistakes, *MSE.other_mistakes)
            if each.id in _SEEN_IN_A_PLOT
        ],
        worked=lambda y, p: {"gaps": y - p, "squares": (y - p) ** 2, "total": sum((y - p) ** 2)},
        working=N_(
            "The plot gives the residuals {gaps}. Their squares are {squares}, and "
            "{total} / 5 = **{answer}**."
        ),
    ),
    NumberQuestion(
        id="mse-after-a-correction",
        objective=MSE_COMPUTE,
        points=2,
        minutes=4,
        text=N_(
            "A model has an MSE of **{mse}** on **{rows}** rows. Then you find a typing mistake "
            "in one row. When you correct it, that row's residual goes from **{old}** to "
            "**{new}**.\n\nWhat is the MSE now?"
        ),
        draw=_mistyped,
        right=lambda mse, rows, old, new: mse - (old**2 - new**2) / rows,
        decimals=2,
        mistakes=(
            Mistake(
                "mse.change-not-squared",
                N_("A residual changed in place of its square"),
                N_("The total holds squares. Take out {old}², and put in {new}²."),
                lambda mse, rows, old, new: mse - (old - new) / rows,
            ),
            Mistake(
                "mse.change-squared",
                N_("The change is squared"),
                N_("({old} − {new})² is not {old}² − {new}². Square each residual by itself."),
                lambda mse, rows, old, new: mse - (old - new) ** 2 / rows,
            ),
            Mistake(
                "mse.row-not-replaced",
                N_("The corrected row counted as exact"),
                N_("The row still has a residual of {new}, so its square goes into the total."),
                lambda mse, rows, old, new: mse - old**2 / rows,
            ),
        ),
        worked=lambda mse, rows, old, new: {
            "before": mse * rows,
            "after": mse * rows - old**2 + new**2,
        },
        working=N_(
            "The squares added up to {rows} × {mse} = {before}. Now they add up to {before} − "
            "{old}² + {new}² = {after}. The MSE is {after} / {rows} = **{answer}**."
        ),
    ),
    NumberQuestion(
        id="mse-one-against-many",
        objective=MSE_MEANING,
        points=1,
        minutes=2,
        text=N_(
            "A model misses one train's arrival by **{large}** minutes. It misses many others by "
            "**{small}** minutes each.\n\nHow many of the small errors, together, weigh as much "
            "in the MSE as the large one?"
        ),
        draw=_one_and_many,
        right=lambda small, large: (large / small) ** 2,
        decimals=0,
        mistakes=(
            Mistake(
                "mse.weighed-by-size",
                N_("Errors weighed by their size"),
                N_("That is the answer for the MAE. In the MSE, each error counts as its square."),
                lambda small, large: large / small,
            ),
            Mistake(
                "mse.only-large-squared",
                N_("Only the large error is squared"),
                N_("The small errors are squared too: each one adds {little}."),
                lambda small, large: large**2 / small,
            ),
        ),
        worked=lambda small, large: {"little": small**2, "big": large**2},
        working=N_(
            "The large error adds {large}² = {big} to the total, and each small one adds "
            "{small}² = {little}. It takes {big} / {little} = **{answer}** of them."
        ),
    ),
    NumberQuestion(
        id="mse-of-a-river",
        objective=MSE_MEANING,
        points=1,
        minutes=2,
        text=N_(
            "A model predicts the level of a river, with an MSE of **{mse} cm²**. All its errors "
            "have the same size.\n\nHow many **metres** off is each prediction?"
        ),
        draw=lambda dice: {"mse": dice.pick(range(11, 60)) ** 2},
        right=lambda mse: mse**0.5 / 100,
        decimals=2,
        mistakes=(
            Mistake(
                "mse.square-for-an-error",
                N_("A square taken for an error"),
                N_("The MSE is in square centimetres. Which error has the square {mse}?"),
                lambda mse: mse / 100,
                variants=(lambda mse: mse,),
            ),
            Mistake(
                "mse.unit-not-squared",
                N_("The MSE converted as if its unit were the target's"),
                N_("A square metre is not 100 cm². Take the root first, and convert after that."),
                lambda mse: (mse / 100) ** 0.5,
            ),
            Mistake(
                "mse.unit-not-converted",
                N_("The error is left in another unit"),
                N_("That is the error in centimetres. The question asks for metres."),
                lambda mse: mse**0.5,
            ),
        ),
        worked=lambda mse: {"size": mse**0.5},
        working=N_(
            "Every squared error is {mse} cm², so every error is {size} cm. That is "
            "**{answer}** metres."
        ),
    ),
)
