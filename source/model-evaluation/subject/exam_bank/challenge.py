"""Exam questions on what a Pipeline does with new rows, and on a customer's own cost."""

import numpy as np

from regmetrics.kit.author import (
    N_,
    ChoiceQuestion,
    Dice,
    Figures,
    FunctionQuestion,
    Mistake,
    NumberQuestion,
    Option,
)

from ..bank.shared_mistakes import ON_TRAINING
from ..objectives.second_part import HONEST_ESTIMATE, TEXT_AND_GAPS

_READY = {
    "filler": 'SimpleImputer(strategy="median")',
    "unknown": "ignore",
    "fitting": "make_pipeline(prepare, LinearRegression()).fit(X, y)",
}
_FAULTS = {
    "gap": {"filler": '"passthrough"'},
    "text": {"unknown": "error"},
    "every": {"fitting": "LinearRegression().fit(prepare.fit_transform(X), y)"},
    "none": {},
}
_CLUES = {
    "gap": N_(
        "Nothing fills a missing value, and a linear regression needs a number in every cell."
    ),
    "text": N_('A text that was never seen needs `handle_unknown="ignore"`.'),
    "every": N_("`prepare` is not inside `model`, so the text of a new row reaches it unprepared."),
    "none": N_("The Pipeline fills the missing value, and gives zeros to the new text."),
}
_MISREAD = Mistake(
    "challenge.pipeline-misread",
    N_("The path of a new row is misread"),
    N_(
        "Follow a row into `model`. Is it prepared at all? What happens to a missing value, "
        "or a new text?"
    ),
)
_SETS = [N_("Fitting the models"), N_("Choosing the winner"), N_("Nothing until now")]


def _two_tables(dice: Dice) -> Figures:
    ages = dice.shuffled(range(1, 20))
    return {
        "train": ages[:5],
        "new": ages[5:8],
        "start": dice.pick(range(400, 900, 50)),
        "drop": dice.pick([10, 15, 20]),
    }


def _faulty_model(dice: Dice) -> Figures:
    fault = dice.pick(list(_FAULTS))
    return _READY | _FAULTS[fault] | {"fault": fault}


def _three_sets(dice: Dice) -> Figures:
    rows, order = [400, 50, dice.pick([100, 200])], dice.shuffled(range(3))
    under, over = (
        [
            count * (tenths + dice.pick(range(6))) // 10
            for count, tenths in zip(rows, least, strict=True)
        ]
        for least in ([3, 10, 17], [10, 24, 35])
    )
    headings = [
        N_("Used for"),
        N_("Rows"),
        N_("Units too low, in all"),
        N_("Units too high, in all"),
    ]
    columns = ([column[at] for at in order] for column in (_SETS, rows, under, over))
    return {
        "low": dice.pick(range(5, 10)),
        "high": dice.pick([2, 3]),
        "tries": dice.pick(range(200, 600, 50)),
        "rows": rows,
        "under": under,
        "over": over,
        "table": dict(zip(headings, columns, strict=True)),
    }


def _costs(low: int, high: int, rows: np.ndarray, under: np.ndarray, over: np.ndarray):
    """The mean cost of each set, in the order of _SETS."""
    return (low * under + high * over) / rows


def _van_cost(y: np.ndarray, p: np.ndarray, fee: int, price: int) -> np.ndarray:
    return np.where(p < y, fee, price * (p - y))


EXAM_QUESTIONS = (
    NumberQuestion(
        id="pipeline-through-a-gap",
        objective=TEXT_AND_GAPS,
        points=2,
        minutes=3,
        text=N_(
            "This model is fitted on five pianos, whose ages are **{train}**.\n\n{code}\n\nIts "
            "line is: price = {start} − {drop} × age. Then `predict` gets four new pianos. Three "
            "have the ages **{new}**, and the age of the last is missing. What price does it "
            "predict for the last one?"
        ),
        code='model = make_pipeline(SimpleImputer(strategy="median"), LinearRegression())',
        draw=_two_tables,
        right=lambda start, drop, train, new: start - drop * np.median(train),
        decimals=0,
        mistakes=(
            Mistake(
                "challenge.median-of-new-rows",
                N_("A missing value filled from the new rows"),
                N_("That median uses the new rows. The imputer learns only during `fit`."),
                lambda start, drop, train, new: start - drop * np.median(new),
                variants=(
                    lambda start, drop, train, new: start - drop * np.median([*train, *new]),
                ),
            ),
            Mistake(
                "challenge.gap-as-zero",
                N_("A missing value filled with 0"),
                N_("That is the price for an age of 0. What does the imputer put in its place?"),
                lambda start, drop, train, new: start,
            ),
            Mistake(
                "challenge.gap-as-mean",
                N_("A missing value filled with the mean"),
                N_("That is the price for the mean age. Look at the imputer's `strategy`."),
                lambda start, drop, train, new: start - drop * train.mean(),
            ),
        ),
        worked=lambda train: {"median": np.median(train)},
        working=N_(
            "The imputer learned the median of the training ages, {median}. So the prediction is "
            "{start} − {drop} × {median} = **{answer}**."
        ),
    ),
    ChoiceQuestion(
        id="pipeline-which-rows-fail",
        objective=TEXT_AND_GAPS,
        points=2,
        minutes=3,
        text=N_(
            "`X` has numbers and text, and no missing values. A step called `passthrough` would "
            "leave its columns as they are.\n\n{code}\n\nThe customer gives `model.predict` new "
            "rows, unprepared. Which rows make it stop with an error?"
        ),
        code=(
            "prepare = make_column_transformer(\n"
            "    ({filler}, numbers),\n"
            '    (OneHotEncoder(handle_unknown="{unknown}", sparse_output=False), texts),\n'
            ")\n"
            "model = {fitting}"
        ),
        draw=_faulty_model,
        options=(
            Option(N_("Only those with a missing number."), _MISREAD, lambda fault: fault == "gap"),
            Option(N_("Only those with a new text."), _MISREAD, lambda fault: fault == "text"),
            Option(
                N_("All of them, even ordinary ones."), _MISREAD, lambda fault: fault == "every"
            ),
            Option(N_("None of them: it takes any row."), _MISREAD, lambda fault: fault == "none"),
        ),
        worked=lambda fault: {"clue": _CLUES[fault]},
        working="{clue}\n\n**{answer}**",
    ),
    NumberQuestion(
        id="promise-three-sets",
        objective=HONEST_ESTIMATE,
        points=3,
        minutes=4,
        text=N_(
            "You tried **{tries}** models and kept the best. Here are its errors on three separate "
            "sets of rows.\n\n{table}\n\nYour customer pays **{low} €** for each unit too low, and "
            "**{high} €** for each unit too high. What is your honest estimate of the mean cost "
            "of one new row, in euros?"
        ),
        draw=_three_sets,
        right=lambda low, high, rows, under, over: _costs(low, high, rows, under, over)[2],
        decimals=1,
        mistakes=(
            ON_TRAINING.giving(lambda *figures: _costs(*figures)[0]),
            Mistake(
                "challenge.winners-score",
                N_("The score that chose the winner is promised"),
                N_("Those rows chose the best of {tries} models, so that score is partly luck."),
                lambda *figures: _costs(*figures)[1],
            ),
            Mistake(
                "challenge.prices-swapped",
                N_("The two prices swapped"),
                N_("The rows are the right ones, but each price is on the wrong side."),
                lambda low, high, *totals: _costs(high, low, *totals)[2],
            ),
            Mistake(
                "challenge.sets-pooled",
                N_("Seen and unseen rows put together"),
                N_("That is the cost on all three sets. Two of them helped to make the model."),
                lambda low, high, rows, under, over: (low * under + high * over).sum() / rows.sum(),
            ),
        ),
        worked=lambda rows, under, over: {"count": rows[2], "short": under[2], "spare": over[2]},
        working=N_(
            "Only {count} rows took no part in the fit or in the choice. Their mean cost is "
            "({low} × {short} + {high} × {spare}) / {count}: **{answer}** euros."
        ),
    ),
    FunctionQuestion(
        id="promise-a-van",
        objective=HONEST_ESTIMATE,
        points=3,
        minutes=5,
        text=N_(
            "A moving company predicts how many boxes each job needs. If the prediction is too "
            "low, by any amount, a second van costs **{fee} €**. If it is too high, each spare "
            "box costs **{price} €**. An exact prediction costs nothing.\n\n"
            "Write its metric, for `make_scorer`: the mean cost of one job."
        ),
        draw=lambda dice: {"fee": dice.pick(range(40, 150, 5)), "price": dice.pick(range(2, 8))},
        function="moving_cost",
        right=lambda y_true, y_pred, fee, price: _van_cost(y_true, y_pred, fee, price).mean(),
        inputs=[([30, 45, 20, 60, 25], [34, 38, 20, 71, 27]), ([18, 52, 40], [17, 40, 49])],
        mistakes=(
            Mistake(
                "van.fee-per-box",
                N_("A fixed fee charged for each unit"),
                N_("The second van costs {fee} € once, however many boxes are missing."),
                lambda y, p, fee, price: np.maximum(fee * (y - p), price * (p - y)).mean(),
            ),
            Mistake(
                "challenge.prices-swapped",
                N_("The two prices swapped"),
                N_("The second van is needed when the prediction is below the actual value."),
                lambda y, p, fee, price: _van_cost(p, y, fee, price).mean(),
            ),
            Mistake(
                "van.exact-charged",
                N_("An exact prediction is charged"),
                N_("A prediction that equals the actual value needs no second van."),
                lambda y, p, fee, price: np.where(p <= y, fee, price * (p - y)).mean(),
            ),
            Mistake(
                "challenge.total",
                N_("The total in place of the mean"),
                N_("That is the cost of all the jobs together. Give the mean."),
                lambda y, p, fee, price: _van_cost(y, p, fee, price).sum(),
            ),
        ),
        solution="""
            spare_boxes = y_pred - y_true
            return np.where(spare_boxes < 0, {fee}, {price} * spare_boxes).mean()
        """,
        working=N_("`np.where` chooses the cost of each job. Then take the mean.\n\n{answer}"),
    ),
)
