"""Practice on the mean squared error."""

from regmetrics.kit.author import N_, ChoiceQuestion, Dice, Figures, Mistake, NumberQuestion, Option

from ..checks.mse_metric import MSE
from ..objectives.first_part import MSE_COMPUTE, MSE_MEANING
from .drawing_tables import deliveries, signed

_BUGS = {
    "early": "errors.mean() ** 2",
    "doubled": "(errors * 2).mean()",
    "total": "(errors ** 2).sum()",
    "none": "(errors ** 2).mean()",
}
_UNITS = (
    (N_("the price of a book"), "€"),
    (N_("the mass of a suitcase"), "kg"),
    (N_("the length of a trip"), "km"),
    (N_("the time of a delivery"), "min"),
)
_MISREAD = Mistake(
    "mse.code-misread",
    N_("The steps of the code are misread"),
    N_("Follow `{line}` one step at a time, with the errors 3 and −1. Their MSE is 5."),
)


def _bug(dice: Dice) -> Figures:
    bug = dice.pick(list(_BUGS))
    return {"bug": bug, "line": _BUGS[bug]}


def _unit(dice: Dice) -> Figures:
    target, unit = dice.pick(_UNITS)
    root = dice.pick(range(3, 10))
    return {"target": target, "unit": unit, "root": root, "mse": root**2}


def _two_repairs(dice: Dice) -> Figures:
    large, small = dice.pick(range(12, 21)), dice.pick(range(4, 9))
    trim = dice.pick(range(1, 4))
    return {"large": large, "small": small, "less": large - trim}


def _gains(large: int, less: int, small: int) -> Figures:
    return {"trimmed": large**2 - less**2, "removed": small**2}


_SQUARES_NOT_COMPARED = Mistake(
    "mse.changes-misjudged",
    N_("A change is judged without its squares"),
    N_("Square each error before and after the change. Which total falls more?"),
)


QUESTIONS = (
    ChoiceQuestion(
        id="mse-find-the-bug",
        objective=MSE_COMPUTE,
        points=1,
        minutes=2,
        text=N_("This code should give the MSE.\n\n{code}\n\nWhat is wrong with it?"),
        code="errors = y_true - y_pred\nscore = {line}",
        draw=_bug,
        options=(
            Option(N_("It averages before it squares."), _MISREAD, lambda bug: bug == "early"),
            Option(N_("It never squares the errors."), _MISREAD, lambda bug: bug == "doubled"),
            Option(N_("It adds up, and never divides."), _MISREAD, lambda bug: bug == "total"),
            Option(N_("Nothing: it gives the MSE."), _MISREAD, lambda bug: bug == "none"),
        ),
        worked=lambda bug: {"result": {"early": 1, "doubled": 2, "total": 10, "none": 5}[bug]},
        working=N_(
            "Try a tiny case. The errors 3 and −1 have the squares 9 and 1, so their MSE is 5. "
            "On them, `{line}` gives {result}.\n\n**{answer}**"
        ),
    ),
    NumberQuestion(
        id="mse-of-deliveries",
        objective=MSE_COMPUTE,
        points=1,
        minutes=3,
        text=N_("An app predicts delivery times, in minutes.\n\n{table}\n\nWhat is its MSE?"),
        draw=deliveries,
        right=lambda y, p: ((y - p) ** 2).mean(),
        decimals=2,
        mistakes=(*MSE.usual_mistakes, *MSE.other_mistakes),
        worked=lambda y, p: {"errors": y - p, "squares": (y - p) ** 2, "total": sum((y - p) ** 2)},
        working=N_(
            "1. Subtract each prediction from its actual value: {errors}.\n"
            "2. Square each residual: {squares}.\n"
            "3. Add up, and divide by the number of rows: {total} / {n} = **{answer}** min²."
        ),
    ),
    NumberQuestion(
        id="mse-worst-possible-error",
        objective=MSE_COMPUTE,
        points=2,
        minutes=3,
        text=N_(
            "A model has an MSE of **{mse}** on **{rows}** rows. You cannot see its errors.\n\n"
            "At most, how large can one of them be?"
        ),
        draw=lambda dice: {"mse": dice.pick(range(5, 40)), "rows": dice.pick(range(5, 21))},
        right=lambda mse, rows: (mse * rows) ** 0.5,
        decimals=1,
        mistakes=(
            Mistake(
                "mse.root-for-a-limit",
                N_("The root of the MSE taken for a limit"),
                N_("That is the size if all the errors are equal. What if the others are all 0?"),
                lambda mse, rows: mse**0.5,
            ),
            Mistake(
                "mse.square-for-an-error",
                N_("A square taken for an error"),
                N_("That is the largest possible square. Which error has that square?"),
                lambda mse, rows: mse * rows,
            ),
        ),
        worked=lambda mse, rows: {"total": mse * rows},
        working=N_(
            "The squares add up to {rows} × {mse} = {total}. At worst, one row has all of that. "
            "Its error is then the square root of {total}: **{answer}**."
        ),
    ),
    ChoiceQuestion(
        id="mse-and-its-unit",
        objective=MSE_MEANING,
        points=1,
        minutes=2,
        text=N_(
            "A model predicts {target}, in {unit}. Each of its predictions is exactly **{root}** "
            "{unit} off, some too high and some too low.\n\nWhat is its MSE?"
        ),
        draw=_unit,
        options=(
            Option("{mse} {unit}²"),
            Option(
                "{mse} {unit}",
                Mistake(
                    "mse.unit-of-the-target",
                    N_("The MSE given in the target's unit"),
                    N_("The number is right. But squaring an error squares its unit too."),
                ),
            ),
            Option(
                "{root} {unit}²",
                Mistake(
                    "mse.only-unit-squared",
                    N_("Only the unit is squared"),
                    N_("The unit is right. But the number must be squared too."),
                ),
            ),
            Option(
                "{root} {unit}",
                Mistake(
                    "mse.absolute",
                    N_("Absolute values in place of squares"),
                    N_("That is the MAE. The MSE squares each error, with its unit."),
                ),
            ),
        ),
        working=N_(
            "Every squared error is {root} {unit} × {root} {unit}, and so is their mean: "
            "**{answer}**."
        ),
    ),
    ChoiceQuestion(
        id="mse-which-repair",
        objective=MSE_MEANING,
        points=2,
        minutes=3,
        text=N_(
            "Two of a model's errors are **{large}** and **{small}** minutes. You have time to "
            "improve only one.\n\nWhich change lowers the MSE more?"
        ),
        draw=_two_repairs,
        where=lambda large, less, small: large**2 - less**2 != small**2,
        options=(
            Option(
                N_("Reduce the error of {large} to {less}."),
                _SQUARES_NOT_COMPARED,
                lambda large, less, small: large**2 - less**2 > small**2,
            ),
            Option(
                N_("Reduce the error of {small} to 0."),
                _SQUARES_NOT_COMPARED,
                lambda large, less, small: large**2 - less**2 < small**2,
            ),
            Option(
                N_("It depends on the other errors."),
                Mistake(
                    "mse.rows-entangled",
                    N_("One row's square thought to depend on the others"),
                    N_("The other squares stay as they are, whichever error you reduce."),
                ),
            ),
        ),
        worked=_gains,
        working=N_(
            "Going from {large} to {less} takes {large}² − {less}² = {trimmed} off the total of "
            "the squares. Going from {small} to 0 takes off {removed}. A minute counts for more "
            "in a large error.\n\n**{answer}**"
        ),
    ),
    NumberQuestion(
        id="mse-share-of-the-worst",
        objective=MSE_MEANING,
        points=2,
        minutes=3,
        text=N_(
            "A model's five residuals are {errors}.\n\n"
            "What percentage of its MSE comes from the worst row? Leave out the % sign."
        ),
        draw=lambda dice: {
            "errors": dice.shuffled(
                signed(dice, [*dice.shuffled(range(1, 7))[:4], dice.pick(range(8, 20))])
            )
        },
        right=lambda errors: 100 * max(errors**2) / sum(errors**2),
        decimals=0,
        mistakes=(
            Mistake(
                "mse.weighed-by-size",
                N_("Errors weighed by their size"),
                N_("That is the row's share of the MAE. For the MSE, compare the squares."),
                lambda errors: 100 * max(abs(errors)) / sum(abs(errors)),
            ),
            Mistake(
                "mse.rows-weigh-alike",
                N_("Every row given the same share"),
                N_("It is one row in five, but it adds its own square to the total."),
                lambda errors: 20,
            ),
        ),
        worked=lambda errors: {
            "squares": errors**2,
            "worst": max(errors**2),
            "total": sum(errors**2),
        },
        working=N_(
            "The squares are {squares}. The worst row has {worst} of a total of {total}, which "
            "is about **{answer}**%."
        ),
    ),
)
