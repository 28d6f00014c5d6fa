"""The part of each exercise on the pinball loss that differs by student. No answer is here."""

from regmetrics.kit.author import N_, Dice, Figures, Task

# Far enough from 0.5 that the two sides cannot be taken for each other.
_ALPHAS = (0.1, 0.2, 0.3, 0.7, 0.8, 0.9)
# Each pair gives an alpha in tenths. No price is 1, which would hide a price that is left out.
_PRICES = ((2, 8), (3, 7), (3, 12), (2, 18), (6, 14), (4, 16))
# Rentals rise or fall fast at these hours, so the hour before misses mostly on one side.
_CHANGING_HOURS = (6, 7, 8, 9, 16, 17, 19, 20, 21, 22)


def _table(dice: Dice) -> Figures:
    # The sizes add up to an odd number, so the two sides never weigh the same.
    sizes = [*dice.shuffled([2, 4, 6, 8, 12])[:2], *dice.shuffled([3, 5, 7, 9, 11])[:3]]
    signs = dice.shuffled([1, 1, -1, -1, dice.pick([1, -1])])
    actual = dice.shuffled(range(30, 95, 5))[:5]
    rows = zip(actual, dice.shuffled(sizes), signs, strict=True)
    pairs = [(y, y - sign * size) for y, size, sign in rows]
    text = "\n".join(f"| {y} | {p} |" for y, p in pairs)
    return {"pairs": pairs, "rows": text, "alpha": dice.pick(_ALPHAS)}


def _prices(dice: Dice) -> Figures:
    too_low, too_high = dice.shuffled(dice.pick(_PRICES))
    return {"price_too_low": too_low, "price_too_high": too_high}


def _bill(dice: Dice) -> Figures:
    return _prices(dice) | {"loss": dice.pick(range(21, 99)) / 10, "days": dice.pick(range(21, 61))}


def _customers(dice: Dice) -> Figures:
    """Eleven days: each tenth is then one of the values, however a quantile is worked out."""
    usual, busy = dice.shuffled(range(20, 70))[:10], dice.pick(range(140, 200))
    # A mean that is no whole number is neither the median nor a quantile.
    if (sum(usual) + busy) % 11 == 0:
        busy += 1
    return _prices(dice) | {"orders": dice.shuffled([*usual, busy])}


TASKS = (
    Task(
        "pinball-by-hand",
        N_("Your `alpha` is **{alpha}**.\n\n| Actual value | Prediction |\n|--:|--:|\n{rows}"),
        _table,
    ),
    Task(
        "pinball-sklearn",
        N_("Your rows are those whose `hour` is **{hour}**. Your `alpha` is **{alpha}**."),
        lambda dice: {"hour": dice.pick(_CHANGING_HOURS), "alpha": dice.pick(_ALPHAS)},
    ),
    Task(
        "pinball-bill",
        N_(
            "Each meal that is left over costs **{price_too_high} €**, and each meal that is "
            "missing costs **{price_too_low} €**. With the `alpha` for these prices, the model's "
            "pinball loss over **{days}** days is **{loss}** meals."
        ),
        _bill,
    ),
    Task(
        "pinball-bakeries",
        N_(
            "The orders of the eleven days are `{orders}`. Bakery C pays **{price_too_low} €** for "
            "each cake that is missing, and **{price_too_high} €** for each cake that is left over."
        ),
        _customers,
    ),
    Task(
        "quantile_model",
        N_("The company accepts running out of bicycles in about **{percent}%** of the hours."),
        lambda dice: {"percent": dice.pick([10, 12, 15, 18, 22, 25, 28, 30, 35])},
    ),
    Task(
        "pinball-scorer",
        N_("Your `alpha` is **{alpha}**."),
        lambda dice: {"alpha": dice.pick([0.15, 0.25, 0.3, 0.35, 0.65, 0.7, 0.75, 0.85, 0.9])},
    ),
)
