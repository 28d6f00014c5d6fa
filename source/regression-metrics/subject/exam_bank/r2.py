"""Exam questions on the coefficient of determination."""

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
    add_legend,
    listed,
    panels,
    picture,
)

from ..bank.drawing_tables import numbered, signed
from ..objectives.first_part import R2_COMPUTE, R2_MEANING

_VALUES = {
    "close": N_("above 0 and below 1"),
    "flat": N_("equal to 0"),
    "shifted": N_("below 0"),
}


def _harvests(dice: Dice) -> Figures:
    mean, distances = dice.pick(range(40, 80)), signed(dice, dice.shuffled(range(2, 12))[:3])
    y = [mean + distance for distance in (*distances, -sum(distances))]
    return {"y": y, "r2": dice.pick(range(55, 96, 5)) / 100}


def _four_models(dice: Dice) -> Figures:
    y = dice.shuffled([20, 24, 28, 32, 36])
    misses, shift = signed(dice, [2, 2, 3, 3, 2]), dice.pick([-12, 12])
    predictions = {
        "exact": y,
        "close": [actual + miss for actual, miss in zip(y, misses, strict=True)],
        "flat": [sum(y) / len(y)] * len(y),
        "shifted": [actual + shift for actual in y],
    }
    numbers, asked = numbered(dice, list(predictions)), dice.pick(list(_VALUES))
    models = [predictions[role] for role in numbers]
    return {**numbers, "y": y, "models": models, "asked": asked, "value": _VALUES[asked]}


@picture
def _models_plot(y: np.ndarray, models: list[list[float]]):
    figure, all_axes = panels(1, 1, 1, 1, height=3.4, sharey=True)
    days = np.arange(1, len(y) + 1)
    for number, (axes, p) in enumerate(zip(all_axes, models, strict=True), start=1):
        axes.plot(days, y, "o", color=BLACK, label=_("Actual value"))
        axes.plot(days, p, "-", color=BLUE, label=_("Prediction"))
        axes.set(title=_("Model {number}").format(number=number), xlabel=_("Day"), xticks=days)
        axes.set_ylim(5, 50)
    add_legend(figure)
    alt = _("The actual values are {actual}. Models 1 to 4 predict, in turn: {predicted}.")
    return figure, alt.format(actual=listed(y), predicted="; ".join(map(listed, models)))


def _misjudged(advice: str) -> Mistake:
    return Mistake("r2.plot-misjudged", N_("R² misjudged from a plot"), advice)


EXAM_QUESTIONS = (
    NumberQuestion(
        id="r2-from-two-rmses",
        objective=R2_COMPUTE,
        points=2,
        minutes=3,
        text=N_(
            "A model predicts rents with an RMSE of **{model}** euros. On the same flats, always "
            "predicting their mean rent gives an RMSE of **{baseline}** euros.\n\n"
            "What is the model's R²?"
        ),
        draw=lambda dice: {
            "model": dice.pick(range(60, 200, 5)),
            "baseline": dice.pick(range(150, 300, 10)),
        },
        right=lambda model, baseline: 1 - (model / baseline) ** 2,
        decimals=2,
        mistakes=(
            Mistake(
                "r2.roots-compared",
                N_("RMSEs compared in place of squared errors"),
                N_("R² compares squared errors. Square each RMSE first."),
                lambda model, baseline: 1 - model / baseline,
            ),
            Mistake(
                "r2.no-one-minus",
                N_("The “1 −” is missing"),
                N_("That is the model's squared error over the baseline's. R² is 1 minus that."),
                lambda model, baseline: (model / baseline) ** 2,
            ),
            Mistake(
                "r2.inverted",
                N_("Ratio upside down"),
                N_("The model's squared error goes on top, and the baseline's underneath."),
                lambda model, baseline: 1 - (baseline / model) ** 2,
            ),
        ),
        worked=lambda model, baseline: {"top": model**2, "bottom": baseline**2},
        working=N_(
            "Square each RMSE to get its MSE. Both are means over the same flats, so they "
            "compare as the two sums do: 1 − {top} / {bottom} gives **{answer}**."
        ),
    ),
    NumberQuestion(
        id="r2-back-to-the-squares",
        objective=R2_COMPUTE,
        points=2,
        minutes=4,
        text=N_(
            "Four orange trees gave {y} kg of fruit. On these trees, a model has an R² of "
            "**{r2}**.\n\nWhat is the sum of the model's squared errors?"
        ),
        draw=_harvests,
        right=lambda y, r2: (1 - r2) * y.var() * len(y),
        decimals=1,
        mistakes=(
            Mistake(
                "r2.removed-for-left",
                N_("The error removed in place of the error left"),
                N_("R² is the share that the model removes. Its own errors are the rest."),
                lambda y, r2: r2 * y.var() * len(y),
            ),
            Mistake(
                "r2.mean-for-sum",
                N_("A mean of squares in place of their sum"),
                N_("That is the model's MSE. The question asks for the sum over the four trees."),
                lambda y, r2: (1 - r2) * y.var(),
            ),
            Mistake(
                "r2.baseline-for-model",
                N_("The baseline's squares in place of the model's"),
                N_("That is the sum for always predicting the mean. The model leaves a part."),
                lambda y, r2: y.var() * len(y),
            ),
        ),
        worked=lambda y, r2: {"mean": y.mean(), "total": y.var() * len(y), "left": 1 - r2},
        working=N_(
            "The mean is {mean}, and the squared distances from it add up to {total}. The model "
            "leaves 1 − {r2} = {left} of that: {left} × {total} = **{answer}**."
        ),
    ),
    ChoiceQuestion(
        id="r2-of-four-plots",
        objective=R2_MEANING,
        points=2,
        minutes=3,
        text=N_(
            "Four models predicted the same five days. The mean of the actual values is 28.\n\n"
            "Which model has an R² **{value}**?"
        ),
        draw=_four_models,
        picture=_models_plot,
        options=(
            Option(
                N_("Model {exact}"),
                _misjudged(N_("That model has no error at all, so its R² is 1.")),
            ),
            Option(
                N_("Model {close}"),
                _misjudged(N_("That model misses a little, and beats the mean: R² is above 0.")),
                lambda asked: asked == "close",
            ),
            Option(
                N_("Model {flat}"),
                _misjudged(N_("That model always predicts the mean, so its R² is 0.")),
                lambda asked: asked == "flat",
            ),
            Option(
                N_("Model {shifted}"),
                _misjudged(N_("That model has the right shape, but it loses to the mean.")),
                lambda asked: asked == "shifted",
            ),
        ),
        working=N_(
            "Model {exact} is exact: 1. Model {flat} predicts the mean: 0. Model {close} beats the "
            "mean: between 0 and 1. Model {shifted} loses to the mean: below 0.\n\n**{answer}**"
        ),
    ),
    NumberQuestion(
        id="r2-of-the-next-model",
        objective=R2_MEANING,
        points=2,
        minutes=3,
        text=N_(
            "A model has an R² of **{old}**. On the same rows, a new model has an MSE that is "
            "**{cut}%** lower than the old model's.\n\nWhat is the new model's R²?"
        ),
        draw=lambda dice: {
            "old": dice.pick([*range(-8, 0), *range(1, 8)]) / 10,
            "cut": dice.pick(range(10, 90, 10)),
        },
        right=lambda old, cut: 1 - (1 - old) * (1 - cut / 100),
        decimals=2,
        mistakes=(
            Mistake(
                "r2.grown-by-the-cut",
                N_("The percentage applied to R² itself"),
                N_("What falls by {cut}% is the error that is left, which is 1 minus R²."),
                lambda old, cut: old * (1 + cut / 100),
                variants=(lambda old, cut: old + cut / 100, lambda old, cut: old * (1 - cut / 100)),
            ),
            Mistake(
                "r2.no-one-minus",
                N_("The “1 −” is missing"),
                N_("That is the model's squared error over the baseline's. R² is 1 minus that."),
                lambda old, cut: (1 - old) * (1 - cut / 100),
            ),
        ),
        worked=lambda old, cut: {"before": 1 - old, "after": (1 - old) * (1 - cut / 100)},
        working=N_(
            "The old model's squared error is 1 − ({old}) = {before} times the baseline's. Take "
            "{cut}% off, and {after} is left. The new R² is 1 − {after} = **{answer}**."
        ),
    ),
)
