"""Practice on the root mean squared error, and on its gap from the MAE."""

import numpy as np

from regmetrics.kit.author import (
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

from ..checks.rmse_metric import RMSE
from ..objectives.first_part import RMSE_COMPUTE, RMSE_GAP
from .drawing_tables import deliveries, numbered, shuffled_rows

# Each line, and what it gives for the errors 1 and −7.
_LINES = {
    "mae": ("(squares ** 0.5).mean()", 4),
    "half": ("squares.mean() ** 1/2", 12.5),
    "mse": ("squares.sum() / len(squares)", 25),
    "rmse": ("(squares.sum() / len(squares)) ** 0.5", 5),
}
_MISREAD = Mistake(
    "rmse.code-misread",
    N_("The steps of the code are misread"),
    N_("Follow `{line}` one step at a time, with the errors 1 and −7."),
)


def _line(dice: Dice) -> Figures:
    gives = dice.pick(list(_LINES))
    return {"gives": gives, "line": _LINES[gives][0]}


def _four_reports(dice: Dice) -> Figures:
    wrong, equal, usual, far = dice.shuffled(range(12, 40))[:4]
    return shuffled_rows(
        dice,
        [N_("Team"), "MAE", "RMSE"],
        wrong=(wrong, wrong - dice.pick(range(2, 6))),
        equal=(equal, equal),
        usual=(usual, round(1.25 * usual)),
        far=(far, 3 * far + dice.pick(range(9))),
    )


def _three_apps(dice: Dice) -> Figures:
    mae, is_highest = dice.pick(range(4, 8)), dice.pick([True, False])
    sizes = {
        "even": [mae] * 6,
        "mixed": dice.shuffled([mae + step for step in (-3, -2, -1, 1, 2, 3)]),
        "spiky": dice.shuffled([1, 1, 1, 1, 1, 6 * mae - 5]),
    }
    numbers = numbered(dice, list(sizes))
    return numbers | {
        "mae": mae,
        "apps": [sizes[role] for role in numbers],
        "is_highest": is_highest,
        "end": N_("the highest") if is_highest else N_("the lowest"),
    }


@picture
def _sizes_plot(apps: list[list[int]]):
    figure, all_axes = panels(1, 1, 1, height=3, sharey=True)
    for number, (axes, sizes) in enumerate(zip(all_axes, apps, strict=True), start=1):
        axes.bar(range(1, 7), sizes, color=BLUE)
        axes.set(title=_("App {number}").format(number=number), xticks=range(1, 7))
        axes.set_xlabel(_("Delivery"))
    all_axes[0].set_ylabel(_("Absolute error (min)"))
    alt = _("The absolute errors of apps 1 to 3, in turn: {sizes}.")
    return figure, alt.format(sizes="; ".join(map(listed, apps)))


def _possible(advice: str) -> Mistake:
    return Mistake("gap.possible-scores-refused", N_("Possible scores taken for a slip"), advice)


_UNEVEN = Mistake(
    "gap.unevenness-misjudged",
    N_("The effect of uneven errors is misjudged"),
    N_("With the same MAE, the more uneven the errors are, the higher the RMSE is."),
)

QUESTIONS = (
    NumberQuestion(
        id="rmse-of-deliveries",
        objective=RMSE_COMPUTE,
        points=1,
        minutes=3,
        text=N_("An app predicts delivery times, in minutes.\n\n{table}\n\nWhat is its RMSE?"),
        draw=deliveries,
        right=lambda y, p: ((y - p) ** 2).mean() ** 0.5,
        decimals=2,
        mistakes=(*RMSE.usual_mistakes, *RMSE.other_mistakes[:2]),
        worked=lambda y, p: {
            "errors": y - p,
            "squares": (y - p) ** 2,
            "mse": np.mean((y - p) ** 2),
        },
        working=N_(
            "1. Subtract each prediction from its actual value: {errors}.\n"
            "2. Square each residual: {squares}.\n"
            "3. Take their mean: {mse} min².\n"
            "4. Take the square root: **{answer}** minutes."
        ),
    ),
    ChoiceQuestion(
        id="rmse-read-the-code",
        objective=RMSE_COMPUTE,
        points=1,
        minutes=2,
        text=N_("A colleague wants the RMSE, and writes this.\n\n{code}\n\nWhat is in `score`?"),
        code="squares = (y_true - y_pred) ** 2\nscore = {line}",
        draw=_line,
        options=(
            Option(N_("The MAE."), _MISREAD, lambda gives: gives == "mae"),
            Option(N_("Half of the MSE."), _MISREAD, lambda gives: gives == "half"),
            Option(N_("The MSE."), _MISREAD, lambda gives: gives == "mse"),
            Option(N_("The RMSE."), _MISREAD, lambda gives: gives == "rmse"),
        ),
        worked=lambda gives: {"result": _LINES[gives][1]},
        working=N_(
            "Try a tiny case. The errors 1 and −7 have an MAE of 4, an MSE of 25 and an RMSE of "
            "5. On them, `{line}` gives {result}.\n\n**{answer}**"
        ),
    ),
    NumberQuestion(
        id="rmse-of-two-shops",
        objective=RMSE_COMPUTE,
        points=2,
        minutes=3,
        text=N_(
            "A model has an RMSE of **{one}** in one shop, and of **{other}** in another. Both "
            "shops have the same number of rows.\n\nWhat is its RMSE on all the rows together?"
        ),
        draw=lambda dice: {"one": dice.pick(range(2, 10)), "other": dice.pick(range(11, 25))},
        right=lambda one, other: ((one**2 + other**2) / 2) ** 0.5,
        decimals=1,
        mistakes=(
            Mistake(
                "rmse.roots-averaged",
                N_("Two RMSEs are averaged"),
                N_("The root comes last. Go back to each shop's MSE, and average those."),
                lambda one, other: (one + other) / 2,
            ),
            Mistake(
                "rmse.no-root",
                N_("No square root"),
                N_("That is the MSE of all the rows. One step is left."),
                lambda one, other: (one**2 + other**2) / 2,
            ),
            Mistake(
                "rmse.root-of-sum",
                N_("Sum in place of the mean"),
                N_("The two MSEs are added. Under the root goes their mean."),
                lambda one, other: (one**2 + other**2) ** 0.5,
            ),
        ),
        worked=lambda one, other: {"mse": (one**2 + other**2) / 2},
        working=N_(
            "The MSE of all the rows is ({one}² + {other}²) / 2 = {mse}. Its root is **{answer}**."
        ),
    ),
    ChoiceQuestion(
        id="gap-four-reports",
        objective=RMSE_GAP,
        points=1,
        minutes=2,
        text=N_(
            "Four teams report the scores of their models.\n\n{table}\n\n"
            "Which team has certainly made a mistake?"
        ),
        draw=_four_reports,
        options=(
            Option(N_("Team {wrong}")),
            Option(
                N_("Team {equal}"),
                _possible(N_("The two are equal when all the errors have the same size.")),
            ),
            Option(
                N_("Team {usual}"),
                _possible(N_("An RMSE about 1.25 times the MAE is an ordinary mix of errors.")),
            ),
            Option(
                N_("Team {far}"),
                _possible(N_("A few very large errors can pull the RMSE that far above the MAE.")),
            ),
        ),
        working=N_("The RMSE is never smaller than the MAE.\n\n**{answer}**"),
    ),
    ChoiceQuestion(
        id="gap-three-apps",
        objective=RMSE_GAP,
        points=1,
        minutes=2,
        text=N_("These three apps all have an MAE of {mae} minutes.\n\nWhich has **{end}** RMSE?"),
        draw=_three_apps,
        picture=_sizes_plot,
        options=(
            Option(N_("App {even}"), _UNEVEN, lambda is_highest: not is_highest),
            Option(N_("App {spiky}"), _UNEVEN, lambda is_highest: is_highest),
            Option(N_("App {mixed}"), _UNEVEN),
            Option(
                N_("All three have the same."),
                Mistake(
                    "gap.none-expected",
                    N_("The RMSE taken to equal the MAE"),
                    N_("The RMSE equals the MAE only if all the errors have the same size."),
                ),
            ),
        ),
        worked=lambda apps: {"scores": np.sqrt(np.square(apps).mean(axis=1)).round(1)},
        working=N_(
            "The three RMSEs are {scores}. App {even} has equal errors, so its RMSE is its MAE. "
            "In app {spiky}, one large square outweighs all the others.\n\n**{answer}**"
        ),
    ),
)
