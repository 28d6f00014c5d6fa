"""Exam questions on what a bootstrap shows, and on testing a forecast."""

from regmetrics.kit.author import (
    N_,
    ChoiceQuestion,
    Dice,
    Figures,
    Mistake,
    NumberQuestion,
    Option,
    Section,
)

from ..objectives.second_part import GAP_OR_LUCK, SPLIT_IN_TIME

_MEANING = Section("09-comparing", N_("What the interval means"))
_TOGETHER = Section("09-comparing", N_("Rows that go together"))
# How many of 1000 gaps are above 0. None is near 25 or 975, where an end of the interval is 0.
_ABOVE_ZERO = {
    "a": range(3, 16),
    "b": range(985, 998),
    "close": [*range(60, 160), *range(840, 940)],
}
_TAILS = Mistake(
    "interval.tails-misjudged",
    N_("The ends of the interval misjudged"),
    N_("Leave out 25 gaps at each end, and look at the signs of the rest. Above 0, B wins."),
    reread=_MEANING,
)
_IN_ORDER = {"order": 'sort_values("date")', "feature": "guests_yesterday"}
_FAULTS = {
    "backward": {"order": 'sort_values("date", ascending=False)'},
    "mixed": {"order": "sample(frac=1)"},
    "unknown": {"feature": "meals_served_today"},
    "none": {},
}
_CLUES = {
    "backward": N_("`ascending=False` puts the newest day first, and the splits follow the rows."),
    "mixed": N_("`sample(frac=1)` shuffles the rows, and the splits do not read dates."),
    "unknown": N_("The evening before, nobody knows how many meals will be served."),
    "none": N_("The rows are in order of time, and both features are known in time."),
}
_MISREAD = Mistake(
    "time-split.code-misread",
    N_("The test of a forecast is misjudged"),
    N_("Check the order of the rows. Then ask what is known when the forecast is made."),
)


def _counted_gaps(dice: Dice) -> Figures:
    shown = dice.pick(list(_ABOVE_ZERO))
    above = dice.pick(_ABOVE_ZERO[shown])
    return {"shown": shown, "above": above, "below": 1000 - above}


def _paired_errors(dice: Dice) -> Figures:
    a = dice.shuffled(range(25, 90))[:4]
    moves = dice.shuffled([dice.pick(range(3, 24)) * sign for sign in (1, 1, -1, -1)])
    b = [error + move for error, move in zip(a, moves, strict=True)]
    table = {N_("Row"): range(1, 5), N_("Error of A"): a, N_("Error of B"): b}
    return {"a": a, "b": b, "table": table}


def _faulty_forecast(dice: Dice) -> Figures:
    fault = dice.pick(list(_FAULTS))
    return _IN_ORDER | _FAULTS[fault] | {"fault": fault}


def _opening_hours(dice: Dice) -> Figures:
    hours, days = dice.pick([8, 10, 12]), dice.pick(range(30, 90))
    return {"hours": hours, "tested": hours * days, "trained": hours * dice.pick(range(200, 300))}


EXAM_QUESTIONS = (
    ChoiceQuestion(
        id="gap-of-a-thousand-resamples",
        objective=GAP_OR_LUCK,
        points=2,
        minutes=2,
        text=N_(
            "A paired bootstrap gives 1000 gaps, each A's MAE minus B's. **{above}** are above 0, "
            "and **{below}** are below 0. What does the 95% interval let you say?"
        ),
        draw=_counted_gaps,
        options=(
            Option(N_("Model A has the lower MAE."), _TAILS, lambda shown: shown == "a"),
            Option(N_("Model B has the lower MAE."), _TAILS, lambda shown: shown == "b"),
            Option(N_("They are too close to call."), _TAILS, lambda shown: shown == "close"),
            Option(
                N_("The two models are equally good."),
                Mistake(
                    "interval.tie-claimed",
                    N_("An interval taken to show a tie"),
                    N_("Even an interval that holds 0 does not show that two models are equal."),
                    reread=_MEANING,
                ),
            ),
        ),
        worked=lambda shown: {
            "rest": {
                "a": N_("The rest are all below 0."),
                "b": N_("The rest are all above 0."),
                "close": N_("The rest are on both sides of 0."),
            }[shown]
        },
        working=N_(
            "The interval leaves out the 25 lowest gaps and the 25 highest. {rest}\n\n**{answer}**"
        ),
    ),
    NumberQuestion(
        id="gap-luckiest-resample",
        objective=GAP_OR_LUCK,
        points=2,
        minutes=3,
        text=N_(
            "These are the absolute errors of two models on a tiny test set.\n\n{table}\n\n"
            "The gap is A's MAE minus B's. What is the **highest** gap that one resample of a "
            "paired bootstrap can give?"
        ),
        draw=_paired_errors,
        right=lambda a, b: max(a - b),
        decimals=1,
        mistakes=(
            Mistake(
                "bootstrap.apart",
                N_("The two models resampled apart"),
                N_("That takes A's error from one row and B's from another. Keep the pairs."),
                lambda a, b: a.max() - b.min(),
            ),
            Mistake(
                "bootstrap.no-replacement",
                N_("Resampled without replacement"),
                N_("That is the gap with each row once. A resample can repeat a row."),
                lambda a, b: (a - b).mean(),
            ),
            Mistake(
                "bootstrap.reversed",
                N_("The gap the wrong way round"),
                N_("That is the highest value of B's error minus A's."),
                lambda a, b: max(b - a),
            ),
        ),
        worked=lambda a, b: {"gaps": a - b, "row": int((a - b).argmax()) + 1},
        working=N_(
            "Row by row, A's error minus B's is {gaps}. Each row is put back, so a resample can "
            "hold row {row} four times. Its gap is then **{answer}**."
        ),
    ),
    ChoiceQuestion(
        id="time-check-the-test",
        objective=SPLIT_IN_TIME,
        points=1,
        minutes=2,
        text=N_(
            "Each night, a hostel predicts the next day's guests. Its table has one row for each "
            "day that it predicts.\n\n{code}\n\nWhat is wrong with this test, if anything?"
        ),
        code=(
            "days = days.{order}\n"
            'X, y = days[["weekday", "{feature}"]], days["guests_today"]\n'
            "scores = cross_val_score(model, X, y, cv=TimeSeriesSplit(n_splits=4))"
        ),
        draw=_faulty_forecast,
        options=(
            Option(
                N_("Each split trains only on later days."),
                _MISREAD,
                lambda fault: fault == "backward",
            ),
            Option(
                N_("Past and future days are mixed at random."),
                _MISREAD,
                lambda fault: fault == "mixed",
            ),
            Option(
                N_("A feature is not known in time."), _MISREAD, lambda fault: fault == "unknown"
            ),
            Option(N_("Nothing: it is a fair test."), _MISREAD, lambda fault: fault == "none"),
        ),
        worked=lambda fault: {"clue": _CLUES[fault]},
        working="{clue}\n\n**{answer}**",
    ),
    NumberQuestion(
        id="time-size-of-a-resample",
        objective=SPLIT_IN_TIME,
        points=1,
        minutes=2,
        text=N_(
            "A pool opens **{hours}** hours a day, and its table has one row for each hour. Two "
            "forecasts train on the first **{trained}** rows, and are tested on the next "
            "**{tested}**. The errors of one day go together, and your bootstrap allows for that. "
            "How many random draws make one resample?"
        ),
        draw=_opening_hours,
        right=lambda hours, trained, tested: tested / hours,
        decimals=0,
        mistakes=(
            Mistake(
                "bootstrap.single-hours",
                N_("Hours resampled one by one"),
                N_("That draws single hours, as if each were independent. Draw whole days."),
                lambda hours, trained, tested: tested,
                reread=_TOGETHER,
            ),
            Mistake(
                "bootstrap.training-days",
                N_("Training days in the bootstrap"),
                N_("That counts training days. The bootstrap resamples only the test set."),
                lambda hours, trained, tested: (trained + tested) / hours,
                variants=(lambda hours, trained, tested: trained / hours,),
                reread=_TOGETHER,
            ),
        ),
        working=N_(
            "Draw whole days, as many as the test set has: {tested} / {hours} = **{answer}**."
        ),
    ),
)
