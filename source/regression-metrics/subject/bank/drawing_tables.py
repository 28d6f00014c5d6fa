"""Small tables for the questions of both halves."""

from collections.abc import Sequence

from regmetrics.kit.author import N_, Dice, Figures


def deliveries(dice: Dice, rows: int = 4) -> Figures:
    """Actual times `y`, predictions `p` that miss by different amounts, and their `table`."""
    y = dice.shuffled(range(30, 95, 5))[:rows]
    sizes = dice.shuffled(range(1, 13))[:rows]
    p = [actual + size * dice.pick([-1, 1]) for actual, size in zip(y, sizes, strict=True)]
    return {"y": y, "p": p, "n": rows, "table": {N_("Actual value"): y, N_("Prediction"): p}}


def numbered(dice: Dice, roles: Sequence[str]) -> dict[str, int]:
    """A number from 1 up for each role, in the order of the numbers."""
    return {role: number for number, role in enumerate(dice.shuffled(roles), start=1)}


def shuffled_rows(dice: Dice, headings: Sequence[str], **rows: Sequence[float]) -> Figures:
    """A `table` of the rows, numbered in its first column, and each row's number by its name."""
    numbers = numbered(dice, list(rows))
    columns = zip(*((number, *rows[role]) for role, number in numbers.items()), strict=True)
    return {**numbers, "table": dict(zip(headings, columns, strict=True))}


def signed(dice: Dice, sizes: Sequence[int]) -> list[int]:
    """The sizes with signs, of which one at least is a plus and one a minus."""
    signs = dice.shuffled([1, -1, *(dice.pick([-1, 1]) for _ in sizes[2:])])
    return [size * sign for size, sign in zip(sizes, signs, strict=True)]


def noise(dice: Dice, count: int) -> list[float]:
    """Values spread evenly from −1 to 1 and shuffled, so that chance adds no bias to a plot."""
    return dice.shuffled([2 * step / (count - 1) - 1 for step in range(count)])
