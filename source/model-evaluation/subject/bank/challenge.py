"""Practice on a table with text and missing values, and on an honest estimate."""

from regmetrics.kit.author import N_, ChoiceQuestion, Dice, Figures, Mistake, NumberQuestion, Option

from ..objectives.second_part import HONEST_ESTIMATE, TEXT_AND_GAPS
from .shared_mistakes import NEG_LEFT_ON

_PREPARE = """
prepare = make_column_transformer(
    (SimpleImputer(strategy="median"), numbers),
    (OneHotEncoder(handle_unknown="ignore", sparse_output=False), texts),
)
"""
_TOWNS = ["Alcoi", "Elx", "Gandia"]
_ENCODED = Mistake(
    "challenge.text-misencoded",
    N_("A text in the wrong columns"),
    N_("A known text gets a 1 in its own column. A text that was never seen gets only zeros."),
)
# What a classmate did, and why it has that fault.
_STORIES = {
    "seen": (
        N_("She fits one forest on all her rows, and works out its mean cost on those rows."),
        N_("The forest remembers those rows, so the cost on them tends to be too low."),
    ),
    "metric": (
        N_("She cross-validates one forest, and gives the mean MAE of the folds."),
        N_("The MAE counts both sides the same, and this customer has two prices."),
    ),
    "tries": (
        N_("She tries {tries} forests on one small test set, and gives the lowest mean cost."),
        N_("The best of {tries} scores is partly luck, so it tends to be too low."),
    ),
    "none": (
        N_(
            "She cross-validates one forest, and gives the mean cost of the folds. Then she fits "
            "it on all her rows."
        ),
        N_("Each fold was scored on unseen rows. Fitting on all the rows afterwards is allowed."),
    ),
}
_RULE = Mistake(
    "challenge.rule-misjudged",
    N_("An estimate misjudged"),
    N_("Ask three things: which rows were scored, with which metric, and after how many tries?"),
)


def _new_flat(dice: Dice) -> Figures:
    areas, town = dice.shuffled(range(50, 130, 5))[:3], dice.pick(["Elx", "Sagunt"])
    table = {"`area`": areas, "`town`": _TOWNS}
    return {"areas": areas, "median": sorted(areas)[1], "town": town, "table": table}


def _story(dice: Dice) -> Figures:
    fault = dice.pick(list(_STORIES))
    story, why = _STORIES[fault]
    return {"fault": fault, "story": story, "why": why, "tries": dice.pick(range(200, 900, 100))}


def _pinball_folds(dice: Dice) -> Figures:
    low, high = dice.pick([(4, 1), (6, 2), (7, 3), (9, 1), (2, 8), (3, 9)])
    scores = [-each / 10 for each in dice.shuffled(range(20, 40))[:4]]
    return {"low": low, "high": high, "alpha": low / (low + high), "scores": scores}


QUESTIONS = (
    NumberQuestion(
        id="pipeline-count-the-columns",
        objective=TEXT_AND_GAPS,
        points=2,
        minutes=2,
        text=N_(
            "A table of phones has **{numeric}** columns of numbers, with some missing values, "
            "and two of text. `brand` has **{brands}** different texts and no missing values. "
            "`colour` has **{colours}** different texts, and also some missing "
            "values.\n\n{code}\n\nHow many columns does `prepare.fit_transform` give?"
        ),
        code=_PREPARE,
        draw=lambda dice: {
            "numeric": dice.pick(range(2, 8)),
            "brands": dice.pick(range(4, 15)),
            "colours": dice.pick(range(3, 9)),
        },
        right=lambda numeric, brands, colours: numeric + brands + colours + 1,
        decimals=0,
        mistakes=(
            Mistake(
                "challenge.gap-has-no-column",
                N_("A missing text is forgotten"),
                N_(
                    "One column is missing. `OneHotEncoder` treats a missing value as one more "
                    "text."
                ),
                lambda numeric, brands, colours: numeric + brands + colours,
            ),
            Mistake(
                "challenge.one-column-of-codes",
                N_("A column of text taken to stay one column"),
                N_("That is the table's own width. Each different text gets a column of its own."),
                lambda numeric, brands, colours: numeric + 2,
            ),
        ),
        working=N_(
            "The numbers keep their {numeric} columns. `brand` becomes {brands}. `colour` becomes "
            "{colours}, and one more for the missing value. That makes **{answer}**."
        ),
    ),
    ChoiceQuestion(
        id="pipeline-one-new-row",
        objective=TEXT_AND_GAPS,
        points=1,
        minutes=2,
        text=N_(
            "`prepare` is fitted on these flats.\n\n{table}\n\n{code}\n\nA new flat has a missing "
            "value in `area`, and its `town` is **{town}**. What does `prepare` turn it into?"
        ),
        code=_PREPARE,
        draw=_new_flat,
        options=(
            Option("`[{median}, 0, 1, 0]`", _ENCODED, lambda town: town in _TOWNS),
            Option("`[{median}, 0, 0, 0]`", _ENCODED, lambda town: town not in _TOWNS),
            Option(
                "`[{median}, 0, 0, 0, 1]`",
                Mistake(
                    "challenge.column-for-new-text",
                    N_("A new column for a new row"),
                    N_("`fit` fixes the columns. A new row cannot add one."),
                ),
            ),
            Option(
                "`[0, 0, 1, 0]`",
                Mistake(
                    "challenge.gap-as-zero",
                    N_("A missing value filled with 0"),
                    N_(
                        "This imputer fills a missing value with the median that it learned, not "
                        "with 0."
                    ),
                ),
            ),
        ),
        working=N_(
            "The missing value becomes the median area, {median}. Then come the columns of Alcoi, "
            "Elx and Gandia. Any other town gets 0 in all three.\n\n**{answer}**"
        ),
    ),
    ChoiceQuestion(
        id="promise-three-rules",
        objective=HONEST_ESTIMATE,
        points=1,
        minutes=2,
        text=N_(
            "A customer pays one price for too low, and another for too high. A classmate must "
            "estimate the mean cost on new rows. **{story}**\n\nWhat is wrong, if anything?"
        ),
        draw=_story,
        options=(
            Option(
                N_("She scores rows that the model learned from."),
                _RULE,
                lambda fault: fault == "seen",
            ),
            Option(
                N_("She does not use the customer's metric."),
                _RULE,
                lambda fault: fault == "metric",
            ),
            Option(
                N_("She reports the luckiest of many tries."), _RULE, lambda fault: fault == "tries"
            ),
            Option(N_("Nothing: her estimate is honest."), _RULE, lambda fault: fault == "none"),
        ),
        working="{why}\n\n**{answer}**",
    ),
    NumberQuestion(
        id="promise-from-the-folds",
        objective=HONEST_ESTIMATE,
        points=2,
        minutes=3,
        text=N_(
            "A customer pays **{low} €** for each unit too low, and **{high} €** for each unit too "
            "high. This code prints `{scores}`.\n\n{code}\n\n"
            "What mean cost per row do you promise, in euros?"
        ),
        code=(
            "scorer = make_scorer(mean_pinball_loss, alpha={alpha}, greater_is_better=False)\n"
            "print(cross_val_score(model, X, y, cv=4, scoring=scorer))"
        ),
        draw=_pinball_folds,
        right=lambda low, high, scores: -(low + high) * scores.mean(),
        decimals=2,
        mistakes=(
            Mistake(
                "challenge.loss-for-cost",
                N_("The pinball loss taken for a cost"),
                N_("That is the pinball loss. Multiply it by the sum of the two prices."),
                lambda low, high, scores: -scores.mean(),
            ),
            NEG_LEFT_ON.giving(lambda low, high, scores: (low + high) * scores.mean()),
            Mistake(
                "own.one-fold",
                N_("One fold in place of the mean"),
                N_("That comes from one fold, which may be lucky or unlucky. Use their mean."),
                lambda low, high, scores: -(low + high) * scores.max(),
                variants=(lambda low, high, scores: -(low + high) * scores.min(),),
            ),
        ),
        worked=lambda scores: {"loss": -scores.mean()},
        working=N_(
            "With the sign changed, the mean of the folds is {loss}. That is a pinball loss, so "
            "the mean cost is ({low} + {high}) × {loss} = **{answer}** euros."
        ),
    ),
)
