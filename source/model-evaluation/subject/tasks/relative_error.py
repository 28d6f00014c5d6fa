"""The part of each exercise on the MAPE that differs by student."""

from regmetrics.kit.author import N_, Dice, Figures, Task

OTHER_FEATURES = ("lot_m2", "year_built", "bedrooms", "bathrooms", "garage_cars")


def _table(dice: Dice) -> Figures:
    """Five prices, each missed by a round percentage. The cheapest is missed by far the most."""
    prices = [dice.pick([40, 60, 80]), *dice.shuffled([100, 120, 160, 200, 240, 300, 400])[:4]]
    sizes = dice.shuffled([5, 10, 15, 20, 25])
    misses = [dice.pick(range(50, 100, 5)), -sizes[0], sizes[1], -sizes[2], sizes[3]]
    pairs = dice.shuffled(
        [(price, price * (100 + miss) // 100) for price, miss in zip(prices, misses, strict=True)]
    )
    return {"pairs": pairs, "rows": "\n".join(f"| {y} | {p} |" for y, p in pairs)}


def _areas(dice: Dice) -> Figures:
    low = dice.pick(range(80, 140))
    return {"low": low, "high": low + dice.pick(range(30, 60))}


def _features(dice: Dice) -> Figures:
    return {"features": ["area_m2", *dice.shuffled(OTHER_FEATURES)[: dice.pick([2, 3])]]}


def _disaster(dice: Dice) -> Figures:
    return {
        "actual": dice.shuffled(range(200, 500, 10))[:5],
        "median": dice.pick(range(2, 7)),
        "mae": dice.pick(range(20, 41)),
    }


def _quiet_hour(dice: Dice) -> Figures:
    """Four busy hours and a quiet one. Most of the error must fall on that one to pass `limit`."""
    quiet, mae = dice.pick([2, 3, 4]), dice.pick(range(7, 13))
    actual = dice.shuffled([quiet, *dice.shuffled(range(100, 300, 10))[:4]])
    return {"actual": actual, "mae": mae, "limit": 10 * (8 * mae // quiet)}


def _rivals(dice: Dice) -> Figures:
    low, fair = dice.shuffled(["A", "B"])
    mae, mape = dice.pick(range(41, 50)), dice.pick(range(44, 53))
    scores = {
        low: (mape, mae + dice.pick(range(15, 22)), mae + dice.pick(range(5, 12))),
        fair: (mape + dice.pick(range(12, 20)), mae, dice.pick([1, 2, 3])),
    }
    rows = "\n".join("| {} | {}% | {} | +{} |".format(name, *scores[name]) for name in "AB")
    return {"low": low, "fair": fair, "rows": rows}


TASKS = (
    Task("mape-by-hand", N_("| Actual value | Prediction |\n|--:|--:|\n{rows}"), _table),
    Task(
        "mape-sklearn",
        N_("Your houses are those whose `area_m2` is from **{low}** to **{high}**, both included."),
        _areas,
    ),
    Task("mape-log", N_("Your features are `{features}`."), _features),
    Task(
        "mape-median",
        N_(
            "The actual values are `{actual}`. The median error must be **{median}**, and the MAE "
            "**{mae}**."
        ),
        _disaster,
    ),
    Task(
        "mape-break",
        N_(
            "The actual values are `{actual}`. The MAE must be **{mae}**, and the MAPE over "
            "**{limit}%**."
        ),
        _quiet_hour,
    ),
    Task(
        "mape-meaning",
        N_(
            "Suppose that two models predict the bicycles rented in each hour of a year.\n\n"
            "| Model | MAPE | MAE (bicycles) | Mean residual (bicycles) |\n"
            "|---|--:|--:|--:|\n"
            "{rows}\n\n"
            "A company pays the same for every bicycle of error, by day or by night. Which model "
            "should it use, and why?"
        ),
        _rivals,
        options=(
            N_("Model {low}: the MAPE has no unit, so it is the fairer way to compare the bills."),
            N_("Model {fair}: model {low} tends to predict too much, which the MAPE can reward."),
            N_("Model {fair}: model {low} tends to predict too little, which the MAPE can reward."),
            N_("Model {low}: its lower MAPE shows that it misses by fewer bicycles over the year."),
        ),
    ),
)
