"""The part of each exercise that differs by student. No answer is here: an exam hands this out.

Figures that come from data, or that must keep the usual mistakes apart, are drawn from
variants.json, which scripts/make_variants.py vets.
"""

import json
from collections.abc import Callable
from pathlib import Path

from regmetrics.kit.author import N_, Dice, Figures, Task

VARIANTS = json.loads(Path(__file__).with_name("variants.json").read_bytes())

_TABLE = N_("| Actual value | Prediction |\n|--:|--:|\n{rows}")
_FLIPPERS = N_(
    "Your penguins are those whose `flipper_mm` is from **{low}** to **{high}**, both included."
)


def _vetted(task_id: str) -> Callable[[Dice], Figures]:
    """Draws one of the task's variants. The first row of them names the figures."""
    names, *variants = VARIANTS[task_id]
    return lambda dice: dict(zip(names, dice.pick(variants), strict=True))


def _table(task_id: str) -> Task:
    def draw(dice: Dice) -> Figures:
        table = _vetted(task_id)(dice)
        pairs = dice.shuffled(list(zip(table["actual"], table["predicted"], strict=True)))
        return {"pairs": pairs, "rows": "\n".join(f"| {y} | {p} |" for y, p in pairs)}

    return Task(task_id, _TABLE, draw)


def _times(dice: Dice) -> list[int]:
    """Five round delivery times, high enough that no sensible prediction is negative."""
    return dice.shuffled(range(40, 100, 5))[:5]


def _baseline(dice: Dice) -> Figures:
    words = {"mean": N_("mean"), "median": N_("median")}
    statistic = dice.pick(sorted(words))
    return _vetted("mae-baseline")(dice) | {"statistic": statistic, "word": words[statistic]}


def _expose(dice: Dice) -> Figures:
    suspect = dice.pick([1, 2, 3])
    # An even gap can be made with whole numbers.
    return {"actual": _times(dice), "suspect": suspect, "target": suspect + dice.pick([2, 4, 6])}


def _mae_meaning(dice: Dice) -> Figures:
    figures = _vetted("mae-meaning")(dice)
    ways = [N_("too much"), N_("too little")]
    lean, other = ways if figures["bias"] < 0 else ways[::-1]
    versus = N_("worse") if figures["mae"] > figures["baseline"] else N_("better")
    return figures | {"lean": lean, "other": other, "versus": versus, "size": abs(figures["bias"])}


def _shrink(dice: Dice) -> Figures:
    factor = dice.pick([3, 4, 5, 6])
    return {"factor": factor, "before": factor**2 * dice.pick(range(11, 60))}


def _uneven(dice: Dice) -> Figures:
    target = dice.pick([4, 6, 8, 10])
    return {"actual": _times(dice), "target": target, "limit": target * 3 // 2}


def _loser(dice: Dice) -> Figures:
    middle, step, limit = dice.pick(range(50, 100, 10)), dice.pick([5, 10]), dice.pick([1, 2, 3])
    actual = dice.shuffled([middle + step * place for place in range(-2, 3)])
    return {"actual": actual, "upper": -limit, "lower": -limit - 1}


def _bill(dice: Dice) -> Figures:
    mae = dice.pick(range(31, 70))
    hours, price = dice.pick(range(100, 250, 10)), dice.pick([2, 3, 4, 5])
    return {"mae": mae, "rmse": mae + dice.pick(range(15, 30)), "hours": hours, "price": price}


TASKS = (
    _table("mae-by-hand"),
    Task("mae-sklearn", _FLIPPERS, _vetted("mae-sklearn")),
    Task(
        "mae-baseline",
        N_(
            "Your penguins are now those whose `flipper_mm` is from **{low}** to **{high}**, both "
            "included. Your baseline gives each of them the **{word}** of their `mass_g`."
        ),
        _baseline,
    ),
    Task(
        "mae-expose",
        N_(
            "The actual values are `{actual}`. With your predictions, `suspect` must give "
            "**{suspect}** while the true MAE is **{target}**."
        ),
        _expose,
    ),
    Task(
        "mae-meaning",
        N_(
            "These figures are for the {species} penguins with flippers of {low} to "
            "{high} mm.\n\n"
            "| Figure | Value |\n"
            "|---|--:|\n"
            "| MAE of the model | {mae} g |\n"
            "| Mean residual of the model | {bias} g |\n"
            "| MAE of always predicting their median | {baseline} g |\n\n"
            "For these penguins only, which sentence do the figures support?"
        ),
        _mae_meaning,
        options=(
            N_(
                "The model never misses by more than {mae} g, and it does {versus} than the "
                "baseline."
            ),
            N_("The model tends to predict {other}, and it does {versus} than the baseline."),
            N_("The model tends to predict {lean}, and it does {versus} than the baseline."),
            N_(
                "The model's errors are {size} g in size on average, so it does better than the "
                "baseline."
            ),
        ),
    ),
    _table("mse-by-hand"),
    Task("mse-sklearn", _FLIPPERS, _vetted("mse-sklearn")),
    Task(
        "mse-outlier",
        N_("The actual values are `{actual}`. The MSE must be **{target}**."),
        # Five times each of these is 4 more than a square, so whole numbers can do it.
        lambda dice: {"actual": _times(dice), "target": dice.pick([8, 17, 25, 40, 52, 73])},
    ),
    Task(
        "mse-shrink",
        N_(
            "The old app has an MSE of **{before}** square minutes. In the new one, every error is "
            "**{factor}** times smaller."
        ),
        _shrink,
    ),
    Task(
        "mse-meaning",
        N_(
            "With masses in grams, our model's MSE on the penguins with flippers of {low}"
            " to {high} mm is about {ours}. Suppose that another team predicts the same "
            "penguins, works in **kilograms**, and reports an MSE of {theirs}.\n\n"
            "Whose model has the smaller squared errors?"
        ),
        _vetted("mse-meaning"),
        options=(
            N_("Ours: in their unit, our MSE is about {over_million}."),
            N_("Theirs: in their unit, our MSE is about {over_thousand}."),
            N_("Theirs: {theirs} is far below {ours}, and a lower MSE is better."),
            N_("It cannot be known without the predictions of both models."),
        ),
    ),
    _table("rmse-by-hand"),
    Task(
        "rmse-sklearn",
        N_(
            "Your rows are those whose `hour` is from **{low}** to **{high}**, both included. Your "
            "model's predictions are in the column `{model}`."
        ),
        _vetted("rmse-sklearn"),
    ),
    Task(
        "rmse-steady",
        N_("The actual values are `{actual}`. The MAE and the RMSE must both be **{target}**."),
        lambda dice: {"actual": _times(dice), "target": dice.pick(range(3, 10))},
    ),
    Task(
        "rmse-uneven",
        N_(
            "The actual values are `{actual}`. The MAE must be **{target}**, and the RMSE over "
            "**{limit}**."
        ),
        _uneven,
    ),
    Task(
        "rmse-meaning",
        N_(
            "These are the errors of two models, in bicycles, from {low}:00 to {high}:59 "
            "on days {first} to {last} of the year.\n\n"
            "| Model | MAE | RMSE |\n"
            "|---|--:|--:|\n"
            "| A | {mae_a} | {rmse_a} |\n"
            "| B | {mae_b} | {rmse_b} |\n\n"
            "What do the four figures tell you about those hours?"
        ),
        _vetted("rmse-meaning"),
        options=(
            N_("Model {higher} is further from the truth than model {lower} in nearly every hour."),
            N_(
                "Model {higher} predicts too much on average, and model {lower} predicts too "
                "little."
            ),
            N_(
                "One figure is wrong, because models with nearly the same MAE have nearly the same "
                "RMSE."
            ),
            N_(
                "Model {higher} misses by about as much on average, but its worst misses are "
                "bigger."
            ),
        ),
    ),
    _table("r2-by-hand"),
    Task(
        "r2-sklearn",
        N_("Your nights are those whose `day` is from **{low}** to **{high}**, both included."),
        _vetted("r2-sklearn"),
    ),
    Task(
        "r2-loser",
        N_("The actual values are `{actual}`. R² must be between **{lower}** and **{upper}**."),
        _loser,
    ),
    Task(
        "r2-meaning",
        N_(
            "Here is the model `last_week`, scored on two parts of the day.\n\n"
            "| Hours | RMSE (bicycles) | R² |\n"
            "|---|--:|--:|\n"
            "| At night, 0:00 to {dawn}:59 | {rmse_night} | {r2_night} |\n"
            "| By day, {low}:00 to {high}:59 | {rmse_day} | {r2_day} |\n\n"
            "A colleague reads the last column and writes in a report: *“The model makes "
            "bigger errors at night.”* Is that so?"
        ),
        _vetted("r2-meaning"),
        options=(
            N_("Yes: R² is the share of hours that it gets right, and that is lower at night."),
            N_("No: its errors are smaller at night, but it gains less over the mean."),
            N_("No: R² measures error, so the lower value at night is the better one."),
            N_("Yes: R² has no unit, so it is the fair way to compare the size of errors."),
        ),
    ),
    Task(
        "project-misses",
        N_("A big miss is an error of **more than {limit}** bicycles."),
        _vetted("project-misses"),
    ),
    Task(
        "project-perfect",
        N_(
            "`rider_types` makes no error at all, even on the test days. What should you tell the "
            "team?"
        ),
        options=(
            N_("Use it: a score on days that it has never seen can always be trusted."),
            N_("Do not use it: it has overfitted, learning the training days by heart."),
            N_("Do not use it: its inputs are not known until the hour is over."),
            N_("Test it on more days first: a perfect score on these could be luck."),
        ),
    ),
    Task(
        "project-cost",
        N_(
            "Which of these models is most likely to give **that company** the smallest bill on "
            "days it has not seen?"
        ),
        options=("`linear`", "`last_week`", "`tree`", "`always_median`"),
    ),
    Task(
        "project-bill",
        N_(
            "A company pays **{price} €** for every bicycle of error. Its model has an MAE of "
            "**{mae}** bicycles and an RMSE of **{rmse}**, over **{hours}** hours."
        ),
        _bill,
    ),
)
