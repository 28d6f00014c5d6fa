"""Small tables for the questions of both halves."""

from regmetrics.kit.author import N_, Dice, Figures


def deliveries(dice: Dice, rows: int = 4) -> Figures:
    """Actual times `y`, predictions `p` that miss by different amounts, and their `table`."""
    y = dice.shuffled(range(30, 95, 5))[:rows]
    sizes = dice.shuffled(range(1, 13))[:rows]
    p = [actual + size * dice.pick([-1, 1]) for actual, size in zip(y, sizes, strict=True)]
    return {"y": y, "p": p, "n": rows, "table": {N_("Actual value"): y, N_("Prediction"): p}}
