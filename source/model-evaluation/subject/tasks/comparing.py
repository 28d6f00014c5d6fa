"""The part of each exercise on comparing models that differs by student. No answer is here."""

from regmetrics.kit.author import N_, Dice, Figures, Task

# Rows of `house_predictions`, as (start, stop). Each has a prime number of houses, and a gap that
# keeps the usual mistakes apart: tests/lessons/second_part/test_comparing.py holds them to both.
# fmt: off
HOUSES = (
    (920, 1143), (960, 1187), (1490, 1719), (1500, 1733), (870, 1109), (900, 1141), (920, 1177),
    (910, 1173), (740, 1009), (1290, 1561), (900, 1177), (760, 1041), (870, 1153), (1450, 1743),
    (1240, 1547), (1410, 1721), (1290, 1603), (860, 1177), (1280, 1611), (760, 1097),
    (1370, 1717), (760, 1109), (740, 1093), (1370, 1729), (1350, 1717), (740, 1113),
    (1340, 1719), (1320, 1703), (1350, 1739), (1250, 1647),
)
# fmt: on
LAST_DAYS = range(220, 331)
FOLDS = range(3, 7)
TEST_HOURS = range(200, 701, 25)


def _houses(dice: Dice) -> Figures:
    start, stop = dice.pick(HOUSES)
    return {"start": start, "stop": stop, "count": stop - start}


def _interval(label: str, gap: int, margin: int) -> Figures:
    return {f"gap{label}": gap, f"low{label}": gap - margin, f"high{label}": gap + margin}


def _rivals(dice: Dice) -> Figures:
    def dollars(least: int, most: int) -> int:
        return dice.pick(range(least, most + 1, 10))

    return (
        _interval("1", dollars(2000, 2900), dollars(3200, 3900))
        | _interval("2", dollars(700, 990), dollars(300, 500))
        | _interval("3", -dollars(1200, 1800), dollars(600, 900))
        | _interval("4", dollars(40, 90), dollars(150, 250))
    )


def _close(dice: Dice) -> Figures:
    gap = dice.pick(range(600, 1500, 50))
    return _interval("", gap, gap + dice.pick(range(500, 1200, 50)))


def _days(dice: Dice) -> Figures:
    days, margin = dice.pick(range(40, 90)), dice.pick([2, 3, 4])
    gap = margin + dice.pick([1, 2, 3])
    return {"days": days, "hours": 24 * days} | _interval("", gap, margin)


TASKS = (
    Task(
        "compare-bootstrap",
        N_("Your `start` is **{start}** and your `stop` is **{stop}**. That gives {count} houses."),
        _houses,
    ),
    Task(
        "compare-winner",
        N_(
            "Each option is one rival. Its gap is **your MAE minus the rival's MAE**, in dollars. "
            "Which rival does the test show to be **better than your model**?"
        ),
        _rivals,
        options=(
            N_("A gap of {gap1}, with an interval from {low1} to {high1}."),
            N_("A gap of {gap2}, with an interval from {low2} to {high2}."),
            N_("A gap of {gap3}, with an interval from {low3} to {high3}."),
            N_("A gap of {gap4}, with an interval from {low4} to {high4}."),
        ),
    ),
    Task(
        "compare-zero",
        N_(
            "The old model's MAE minus the new model's is **{gap}** dollars. The 95% interval of "
            "this gap goes from **{low}** to **{high}**. Which sentence can go in your report?"
        ),
        _close,
        options=(
            N_("The two models are equally good, so more test houses would change nothing."),
            N_("The new model is better, since most of the interval lies above 0."),
            N_("Either model may be the better one, and more test houses could tell us which."),
            N_("For 95% of the houses, the two errors differ by between {low} and {high} dollars."),
        ),
    ),
    Task(
        "compare-split",
        N_("Your `last_day` is **{last_day}**."),
        lambda dice: {"last_day": dice.pick(LAST_DAYS)},
    ),
    Task(
        "compare-forward",
        N_("Use **{folds}** splits, each with a test set of **{test_hours}** hours."),
        lambda dice: {"folds": dice.pick(FOLDS), "test_hours": dice.pick(TEST_HOURS)},
    ),
    Task(
        "compare-days",
        N_(
            "A colleague tests two forecasts on the last {days} days, which are {hours} hours. She "
            "draws single hours, the same ones for both models. The gap's interval goes from "
            "**{low}** to **{high}** bicycles, so she names a winner. What should she do first?"
        ),
        _days,
        options=(
            N_("Take ten times as many resamples, to make the interval narrower."),
            N_("Draw other hours for each model, so that the two scores are independent."),
            N_("Shuffle the hours before the split, so that the test covers the whole year."),
            N_("Draw whole days in place of hours, which may make the interval wider."),
        ),
    ),
)
