"""Practice on the paired bootstrap and on splits in time."""

from regmetrics.kit.author import (
    N_,
    RED,
    SKY,
    ChoiceQuestion,
    Dice,
    Figures,
    Mistake,
    NumberQuestion,
    Option,
    Section,
    _,
    add_legend,
    panels,
    picture,
)

from ..objectives.second_part import GAP_OR_LUCK, SPLIT_IN_TIME

_LARGER_TEST = Section("09-comparing", N_("Explore: a larger test set"))
_SEVERAL_SPLITS = Section("09-comparing", N_("Several splits in time"))
_RESAMPLE = "table.sample(frac=1, replace=True, random_state=attempt)"
_PAIRED = {"first": _RESAMPLE, "second": "rows_a"}
_BUGS = {
    "kept": {"first": "table.sample(frac=1, random_state=attempt)"},
    "frozen": {"first": _RESAMPLE.replace("attempt", "0")},
    "apart": {"second": _RESAMPLE.replace("attempt", "attempt + 1000")},
    "half": {"first": _RESAMPLE.replace("frac=1", "frac=0.5")},
}
_CLUES = {
    "kept": N_("Without `replace=True` the rows only change their order, so the gap never moves."),
    "frozen": N_("With one `random_state` for every attempt, the gap never moves."),
    "apart": N_("`rows_b` is a resample of its own, so the pairs are broken."),
    "half": N_("`frac=0.5` imitates a test of half the size, so the gap moves too much."),
}
_MISREAD = Mistake(
    "bootstrap.code-misread",
    N_("The fault in a bootstrap is not found"),
    N_("Check `frac`, `replace` and `random_state`. Then see which rows each model gets."),
)
_WEEKS = 20


def _faulty_bootstrap(dice: Dice) -> Figures:
    bug = dice.pick(list(_BUGS))
    return _PAIRED | _BUGS[bug] | {"bug": bug}


def _wide_interval(dice: Dice) -> Figures:
    wanted, times = dice.pick(range(20, 90, 10)), dice.pick([2, 4])
    return {"rows": dice.pick(range(150, 500, 50)), "width": wanted * times, "wanted": wanted}


def _forward_splits(dice: Dice) -> Figures:
    splits = dice.pick([3, 4, 5])
    return {
        "rows": dice.pick(range(300, 731, 10)),
        "splits": splits,
        "size": dice.pick([7, 14, 20, 30]),
        "which": dice.pick(range(1, splits)),
    }


def _four_splits(dice: Dice) -> Figures:
    size, start = dice.pick([4, 5]), dice.pick(range(6, 11))
    tested = {
        "forward": range(_WEEKS - size, _WEEKS),
        "backward": range(size),
        "middle": range(start, start + size),
        "mixed": [first + dice.pick(range(3)) for first in range(1, _WEEKS - 2, _WEEKS // size)],
    }
    order = dice.shuffled(list(tested))
    numbers = {name: place for place, name in enumerate(order, start=1)}
    return numbers | {"tests": [[week + 1 for week in tested[name]] for name in order]}


@picture
def _strips(tests: list[list[int]]):
    figure, (axes,) = panels(1, height=3)
    for row, tested in enumerate(tests, start=1):
        trained = [week for week in range(1, _WEEKS + 1) if week not in tested]
        axes.plot(trained, [row] * len(trained), "o", color=SKY, ms=11, label=_("Training set"))
        axes.plot(tested, [row] * len(tested), "s", color=RED, ms=11, label=_("Test set"))
    axes.set(xlabel=_("Week"), xticks=[1, 5, 10, 15, 20], yticks=[1, 2, 3, 4], ylim=(4.6, 0.4))
    axes.set_ylabel(_("Plan"))
    add_legend(figure)
    weeks = "; ".join(f"{row}: {tested}" for row, tested in enumerate(tests, start=1))
    return figure, _("The test weeks of each plan, out of 20. {weeks}.").format(weeks=weeks)


def _sees_the_future(advice: str) -> Mistake:
    return Mistake("time-split.future-seen", N_("A forecast that learns from the future"), advice)


QUESTIONS = (
    ChoiceQuestion(
        id="gap-find-the-bug",
        objective=GAP_OR_LUCK,
        points=2,
        minutes=2,
        text=N_("This should be a paired bootstrap.\n\n{code}\n\nWhat is wrong with it?"),
        code=(
            "for attempt in range(1000):\n"
            "    rows_a = {first}\n"
            "    rows_b = {second}\n"
            '    gaps.append(rows_a["error_a"].mean() - rows_b["error_b"].mean())'
        ),
        draw=_faulty_bootstrap,
        options=(
            Option(N_("No row can be drawn twice."), _MISREAD, lambda bug: bug == "kept"),
            Option(
                N_("Every attempt repeats one random draw."), _MISREAD, lambda bug: bug == "frozen"
            ),
            Option(N_("The two models get different rows."), _MISREAD, lambda bug: bug == "apart"),
            Option(N_("Each resample has too few rows."), _MISREAD, lambda bug: bug == "half"),
        ),
        worked=lambda bug: {"clue": _CLUES[bug]},
        working="{clue}\n\n**{answer}**",
    ),
    NumberQuestion(
        id="gap-rows-needed",
        objective=GAP_OR_LUCK,
        points=2,
        minutes=2,
        text=N_(
            "With **{rows}** test rows, the interval of a gap is **{width}** euros wide. You want "
            "it to be about **{wanted}** euros wide. By the lesson's rule, how many test rows do "
            "you need in all?"
        ),
        draw=_wide_interval,
        right=lambda rows, width, wanted: rows * (width / wanted) ** 2,
        decimals=0,
        mistakes=(
            Mistake(
                "interval.narrows-in-step",
                N_("Twice the rows taken to halve the interval"),
                N_("An interval narrows more slowly. Half the width takes four times the rows."),
                lambda rows, width, wanted: rows * width / wanted,
                reread=_LARGER_TEST,
            ),
            Mistake(
                "interval.fewer-rows",
                N_("Fewer rows taken to narrow the interval"),
                N_("Fewer rows leave more to luck, so they tend to widen the interval."),
                lambda rows, width, wanted: rows * wanted / width,
                reread=_LARGER_TEST,
            ),
        ),
        worked=lambda width, wanted: {"times": width / wanted, "more": (width / wanted) ** 2},
        working=N_(
            "Four times the rows make an interval about half as wide. Yours must be {times} times "
            "narrower, so you need about {more} × {rows} = **{answer}** rows."
        ),
    ),
    NumberQuestion(
        id="time-count-the-days",
        objective=SPLIT_IN_TIME,
        points=2,
        minutes=3,
        text=N_(
            "A table has **{rows}** days, one in each row, in order of time. The last of these "
            "splits is tested on its last days.\n\n{code}\n\nOn how many days does split "
            "**{which}** train? Count the splits from 1."
        ),
        code="splits = TimeSeriesSplit(n_splits={splits}, test_size={size})",
        draw=_forward_splits,
        right=lambda rows, splits, size, which: rows - (splits - which + 1) * size,
        decimals=0,
        mistakes=(
            _sees_the_future(
                N_("That is every day outside its test. It may use only the days before its test.")
            ).giving(lambda rows, splits, size, which: rows - size),
            Mistake(
                "time-split.test-included",
                N_("The test days counted as training"),
                N_("That is the day on which its test ends. The test days are not for training."),
                lambda rows, splits, size, which: rows - (splits - which) * size,
                reread=_SEVERAL_SPLITS,
            ),
        ),
        worked=lambda splits, which: {"blocks": splits - which + 1},
        working=N_(
            "Count back from the end. Its own test and the later ones are {blocks} blocks of "
            "{size} days. It trains on all that comes before: {rows} − {blocks} × {size} = "
            "**{answer}** days."
        ),
    ),
    ChoiceQuestion(
        id="time-four-plans",
        objective=SPLIT_IN_TIME,
        points=1,
        minutes=1,
        text=N_(
            "A gym has 20 weeks of visits, and wants to predict the weeks to come. Which plan "
            "tests its model in the way that it will be used?"
        ),
        draw=_four_splits,
        picture=_strips,
        options=(
            Option(N_("Plan {forward}")),
            Option(
                N_("Plan {backward}"),
                _sees_the_future(N_("That plan learns from later weeks to predict earlier ones.")),
            ),
            Option(
                N_("Plan {middle}"),
                _sees_the_future(N_("That plan also learns from the weeks after its test.")),
            ),
            Option(
                N_("Plan {mixed}"),
                _sees_the_future(N_("That plan learns from weeks on both sides of a test week.")),
            ),
        ),
        working=N_(
            "A real forecast knows only the past. So every test week must come after every "
            "training week.\n\n**{answer}**"
        ),
    ),
)
