"""Exam questions on what one number hides: patterns in the residuals, and traps in the code."""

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
    listed,
    panels,
    picture,
)

from ..bank.drawing_tables import noise, numbered, signed
from ..objectives.first_part import CODE_TRAPS, RESIDUAL_PLOT

_DOTS = 40
_ACROSS = np.linspace(-1, 1, _DOTS)
_STORIES = {
    "funnel": N_("Its errors grow with the prediction, in both directions."),
    "cup": N_("It predicts too high in the middle, and too low at both ends."),
    "cap": N_("It predicts too low in the middle, and too high at both ends."),
    "raised": N_("It predicts too low everywhere, by about the same amount."),
}


def _span(residuals: list[float]) -> str:
    return " … ".join(listed([round(end(residuals))]) for end in (min, max))


def _four_patterns(dice: Dice) -> Figures:
    scatter, bend = np.ravel([noise(dice, 8) for _band in range(_DOTS // 8)]), 14 * _ACROSS**2 - 6
    shapes = {
        "funnel": scatter * (5.5 + 5 * _ACROSS),
        "cup": bend + 2 * scatter,
        "cap": 2 * scatter - bend,
        "raised": 6 + 2 * scatter,
    }
    numbers, asked = numbered(dice, list(shapes)), dice.pick(list(shapes))
    clouds = [shapes[role].tolist() for role in numbers]
    return {**numbers, "clouds": clouds, "asked": asked, "story": _STORIES[asked]}


@picture
def _patterns_plot(clouds: list[list[float]]):
    figure, all_axes = panels(1, 1, 1, 1, height=2.8, sharey=True)
    thirds = []
    for number, (axes, cloud) in enumerate(zip(all_axes, clouds, strict=True), start=1):
        axes.axhline(0, color=BLACK, linewidth=1)
        axes.plot(60 + 40 * _ACROSS, cloud, ".", color=BLUE)
        axes.set(title=_("Model {number}").format(number=number), xlabel=_("Prediction"))
        axes.set_ylim(-12, 12)
        parts = cloud[:5], cloud[15:25], cloud[-8:]
        thirds.append(", ".join(map(_span, parts)))
    all_axes[0].set_ylabel(_("Residual"))
    alt = _("The residuals of models 1 to 4, on the left, in the middle and on the right: {spans}.")
    return figure, alt.format(spans="; ".join(thirds))


def _three_districts(dice: Dice) -> Figures:
    bias = dice.pick([-1, 1]) * dice.pick([4, 6, 8])
    shapes = {"biased": (bias, 3), "wide": (0, 15), "fine": (0, 4)}
    numbers = numbered(dice, list(shapes))
    clouds = [
        [shapes[role][0] + shapes[role][1] * each for each in noise(dice, 21)] for role in numbers
    ]
    return {**numbers, "clouds": clouds, "bias": bias, "size": abs(bias)}


@picture
def _districts_plot(clouds: list[list[float]]):
    figure, all_axes = panels(1, 1, 1, height=3, sharey=True)
    for number, (axes, cloud) in enumerate(zip(all_axes, clouds, strict=True), start=1):
        axes.axhline(0, color=BLACK, linewidth=1)
        axes.plot(np.linspace(25, 65, len(cloud)), cloud, "o", color=BLUE, alpha=0.7)
        axes.set(title=_("District {number}").format(number=number), ylim=(-17, 17))
        axes.set_xlabel(_("Prediction (min)"))
    all_axes[0].set_ylabel(_("Residual (min)"))
    spans = "; ".join(map(_span, clouds))
    return figure, _("The residuals of districts 1 to 3, in turn: {spans}.").format(spans=spans)


def _near_values(dice: Dice) -> tuple[list[int], list[int]]:
    y, errors = dice.shuffled(range(20, 200, 10))[:4], signed(dice, dice.shuffled(range(1, 10))[:4])
    return y, [actual - error for actual, error in zip(y, errors, strict=True)]


def _relabelled(dice: Dice) -> Figures:
    (y, p), labels = _near_values(dice), dice.shuffled(range(4))
    return {
        "y": y,
        "p": p,
        "labels": labels,
        "actual": {N_("Index"): labels, "`y_true`": y},
        "predicted": {N_("Index"): range(4), "`y_pred`": p},
    }


def _small_integers(dice: Dice) -> Figures:
    y, p = _near_values(dice)
    return {"y": y, "p": p, "table": {"`y_true`": y, "`y_pred`": p}}


def _other_pattern(advice: str) -> Mistake:
    return Mistake("residuals.pattern-misread", N_("A pattern of residuals is misread"), advice)


_WRONG_WAY = Mistake(
    "residuals.corrected-backwards",
    N_("A bias corrected in the wrong direction"),
    N_("That doubles the bias. Dots above 0 are predictions that were too low."),
)
_SPREAD = Mistake(
    "residuals.spread-for-bias",
    N_("Large errors taken for a bias"),
    N_("Those errors are large, but they balance around 0. A shift does not lower the MAE."),
)

EXAM_QUESTIONS = (
    ChoiceQuestion(
        id="plot-four-patterns",
        objective=RESIDUAL_PLOT,
        points=2,
        minutes=2,
        text=N_(
            "Here are the residual plots of four models. A report says of one of them: "
            "**{story}**\n\nWhich model is it?"
        ),
        draw=_four_patterns,
        picture=_patterns_plot,
        options=(
            Option(
                N_("Model {funnel}"),
                _other_pattern(N_("That is a funnel: the errors grow on both sides of 0.")),
                lambda asked: asked == "funnel",
            ),
            Option(
                N_("Model {cup}"),
                _other_pattern(N_("Its middle dots are below 0: there it predicts too high.")),
                lambda asked: asked == "cup",
            ),
            Option(
                N_("Model {cap}"),
                _other_pattern(
                    N_("Its dots at both ends are below 0: there it predicts too high.")
                ),
                lambda asked: asked == "cap",
            ),
            Option(
                N_("Model {raised}"),
                _other_pattern(N_("All its dots are above 0: it predicts too low everywhere.")),
                lambda asked: asked == "raised",
            ),
        ),
        working=N_(
            "Above 0, the prediction was too low. Below 0, it was too high. The further a dot "
            "is from 0, the larger the error.\n\n**{answer}**"
        ),
    ),
    ChoiceQuestion(
        id="plot-three-districts",
        objective=RESIDUAL_PLOT,
        points=2,
        minutes=3,
        text=N_(
            "An app predicts taxi trips in three districts. Here are its residuals.\n\n"
            "Which change to its predictions lowers its MAE?"
        ),
        draw=_three_districts,
        picture=_districts_plot,
        options=(
            Option(
                N_("In district {biased}, add {size} minutes."), _WRONG_WAY, lambda bias: bias > 0
            ),
            Option(
                N_("In district {biased}, subtract {size} minutes."),
                _WRONG_WAY,
                lambda bias: bias < 0,
            ),
            Option(N_("In district {wide}, add {size} minutes."), _SPREAD),
            Option(N_("In district {wide}, subtract {size} minutes."), _SPREAD),
        ),
        working=N_(
            "Only district {biased} has a bias: its residuals lie around {bias}. A positive "
            "residual calls for a higher prediction, and a negative one for a lower one."
            "\n\n**{answer}**"
        ),
    ),
    NumberQuestion(
        id="mae-after-a-split",
        objective=CODE_TRAPS,
        points=2,
        minutes=4,
        text=N_(
            "After a split, you have these two pandas Series.\n\n{actual}\n\n{predicted}\n\n"
            "What number does `(y_true - y_pred).abs().mean()` give?"
        ),
        draw=_relabelled,
        right=lambda y, p, labels: abs(y - p[labels.astype(int)]).mean(),
        decimals=2,
        mistakes=(
            Mistake(
                "traps.paired-by-position",
                N_("pandas expected to pair rows by position"),
                N_("That pairs the rows by position. pandas pairs those with the same label."),
                lambda y, p, labels: abs(y - p).mean(),
            ),
        ),
        worked=lambda y, p, labels: {
            "partners": p[labels.astype(int)],
            "sizes": abs(y - p[labels.astype(int)]),
        },
        working=N_(
            "pandas pairs by label, so {y} meet the predictions {partners}. The absolute errors "
            "are {sizes}, and their mean is **{answer}**."
        ),
    ),
    NumberQuestion(
        id="mae-of-two-columns",
        objective=CODE_TRAPS,
        points=2,
        minutes=4,
        text=N_(
            "Both columns of this table have the type `uint8`.\n\n{table}\n\n"
            "What number does `(y_true - y_pred).abs().mean()` give?"
        ),
        draw=_small_integers,
        right=lambda y, p: ((y - p) % 256).mean(),
        decimals=2,
        mistakes=(
            Mistake(
                "traps.type-ignored",
                N_("The type of the columns is ignored"),
                N_("That is the true MAE. But `uint8` cannot hold a negative residual."),
                lambda y, p: abs(y - p).mean(),
            ),
            Mistake(
                "traps.stopped-at-zero",
                N_("A negative residual expected to become 0"),
                N_("Below 0, `uint8` wraps round: −1 becomes 255."),
                lambda y, p: (y - p).clip(0).mean(),
            ),
            Mistake(
                "traps.wrapped-one-short",
                N_("The wrap is one short"),
                N_("`uint8` has 256 values, so −1 becomes 255 and −2 becomes 254."),
                lambda y, p: ((y - p) % 255).mean(),
            ),
        ),
        worked=lambda y, p: {"errors": y - p, "wrapped": (y - p) % 256},
        working=N_(
            "The true residuals are {errors}. In `uint8` a negative one wraps round, so they "
            "become {wrapped}. Their mean is **{answer}**."
        ),
    ),
)
