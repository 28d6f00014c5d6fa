"""Exam questions on a fair test, a residual plot and cross-validation."""

import numpy as np

from regmetrics.kit.author import (
    BLACK,
    BLUE,
    N_,
    Dice,
    Figures,
    Mistake,
    NumberQuestion,
    Section,
    _,
    number,
    panels,
    picture,
)

from ..bank.shared_mistakes import ON_TRAINING
from ..objectives.second_part import CROSS_VALIDATE, FAIR_TEST

_RESIDUALS = Section("06-own-model", N_("Draw the residuals"))
_DEPTHS = [2, 6, 9, 20]


def _five_flats(dice: Dice) -> Figures:
    first = dice.pick(range(150, 400, 10))
    predicted = sorted(dice.shuffled(range(first, first + 100, 10))[:5])
    return {"p": predicted, "residuals": dice.shuffled(range(-50, 51, 10))[:5]}


@picture
def _flats_plot(p: np.ndarray, residuals: np.ndarray):
    figure, (axes,) = panels(1)
    axes.axhline(0, color=BLACK, linewidth=1)
    axes.plot(p, residuals, "o", color=BLUE, markersize=9)
    axes.set(xlabel=_("Prediction"), ylabel=_("Residual"), ylim=(-58, 58))
    axes.set(xticks=np.arange(p[0], p[-1] + 1, 10), yticks=range(-50, 51, 10))
    axes.grid(True)
    dots = "; ".join(f"({number(x)}, {number(y)})" for x, y in zip(p, residuals, strict=True))
    return figure, _("Five dots, as (prediction, residual): {dots}.").format(dots=dots)


def _printed_scores(dice: Dice) -> Figures:
    baseline, unseen = dice.pick(range(60, 100)), dice.pick(range(22, 48))
    seen, r2 = unseen - dice.pick(range(6, 15)), round(1 - (unseen / baseline) ** 2, 2)
    printed = {
        "mean_absolute_error(y_train, tree.predict(X_train))": seen,
        "mean_absolute_error(y_test, tree.predict(X_test))": unseen,
        "mean_absolute_error(y_test, dummy.predict(X_test))": baseline,
        "tree.score(X_test, y_test)": r2,
    }
    lines = "\n".join(f"{call}  # {printed[call]}" for call in dice.shuffled(list(printed)))
    return {"baseline": baseline, "unseen": unseen, "seen": seen, "r2": r2, "lines": lines}


def _three_folds(dice: Dice) -> Figures:
    y, fold = dice.shuffled(range(10, 90, 2))[:6], dice.pick([1, 2, 3])
    table = {N_("Fold"): [1, 1, 2, 2, 3, 3], N_("Actual value"): y}
    held, rest = y[2 * fold - 2 : 2 * fold], y[: 2 * fold - 2] + y[2 * fold :]
    return {"fold": fold, "held": held, "rest": rest, "table": table}


def _four_depths(dice: Dice) -> Figures:
    """The folds prefer one of the middle depths, and the test set prefers the other."""
    least, (chosen, lucky) = dice.pick(range(30, 70)), dice.shuffled([1, 2])
    folds = [least + dice.pick(range(16, 22)), least, least, least + dice.pick(range(8, 12))]
    test = [error + dice.pick([-1, 1, 2]) for error in folds]
    folds[lucky] += dice.pick([2, 3])
    test[chosen], test[lucky] = least + dice.pick([1, 2, 3]), least - dice.pick([1, 2])
    train, scores = [folds[0] - 2, least - 7, least - 14, 1], [-error for error in folds]
    headings = ["`max_depth`", N_("Training MAE"), "`scores.mean()`", N_("Test MAE")]
    table = dict(zip(headings, [_DEPTHS, train, scores, test], strict=True))
    return {"scores": scores, "test": test, "table": table}


EXAM_QUESTIONS = (
    NumberQuestion(
        id="fair-five-flats",
        objective=FAIR_TEST,
        points=2,
        minutes=3,
        text=N_(
            "This residual plot shows five flats of a test set, in thousands of euros. What is "
            "the **highest actual price** of the five, in thousands?"
        ),
        draw=_five_flats,
        picture=_flats_plot,
        right=lambda p, residuals: max(p + residuals),
        decimals=0,
        mistakes=(
            Mistake(
                "own.residual-subtracted",
                N_("A residual read the wrong way round"),
                N_("A dot above zero sold for more than its prediction, so add the residual."),
                lambda p, residuals: max(p - residuals),
                reread=_RESIDUALS,
            ),
            Mistake(
                "own.highest-prediction",
                N_("The highest prediction taken for the highest price"),
                N_("That comes from the dot furthest right. Work out the price of every dot."),
                lambda p, residuals: p[-1] + residuals[-1],
                variants=(lambda p, residuals: p[-1],),
                reread=_RESIDUALS,
            ),
            Mistake(
                "own.highest-residual",
                N_("The highest residual taken for the highest price"),
                N_("That comes from the highest dot. Work out the price of every dot."),
                lambda p, residuals: (p + residuals)[residuals.argmax()],
                reread=_RESIDUALS,
            ),
        ),
        worked=lambda p, residuals: {"prices": p + residuals},
        working=N_(
            "A price is its prediction plus its residual. From left to right, the prices are "
            "{prices}. The highest is **{answer}**."
        ),
    ),
    NumberQuestion(
        id="fair-four-results",
        objective=FAIR_TEST,
        points=2,
        minutes=3,
        text=N_(
            "A `tree` and a baseline, `dummy`, were fitted on the training set. Each line shows "
            "its result.\n\n{code}\n\nOn unseen rows, by what **percentage** does the tree cut "
            "the baseline's error? From 50 to 40 would be 20."
        ),
        code="{lines}",
        draw=_printed_scores,
        right=lambda baseline, unseen, seen, r2: 100 * (1 - unseen / baseline),
        decimals=0,
        mistakes=(
            ON_TRAINING.giving(lambda baseline, unseen, seen, r2: 100 * (1 - seen / baseline)),
            Mistake(
                "own.score-for-error",
                N_("score taken for an error"),
                N_("That comes from `score`, which is R². Compare the two MAEs of the test set."),
                lambda baseline, unseen, seen, r2: 100 * r2,
            ),
            Mistake(
                "own.share-left",
                N_("The error that is left, in place of the cut"),
                N_("That is the share of the baseline's error that is left. How much has gone?"),
                lambda baseline, unseen, seen, r2: 100 * unseen / baseline,
            ),
        ),
        working=N_(
            "On the test set, the baseline's MAE is {baseline} and the tree's is {unseen}. The "
            "cut is 100 × ({baseline} − {unseen}) / {baseline}, or about **{answer}**%."
        ),
    ),
    NumberQuestion(
        id="folds-one-round",
        objective=CROSS_VALIDATE,
        points=2,
        minutes=3,
        text=N_(
            "A baseline is cross-validated on six rows.\n\n{table}\n\n{code}\n\n"
            "Which number does `scores` hold for the round that is scored on fold **{fold}**?"
        ),
        code=(
            'baseline = DummyRegressor(strategy="mean")\n'
            'scores = cross_val_score(baseline, X, y, cv=3, scoring="neg_mean_absolute_error")'
        ),
        draw=_three_folds,
        right=lambda held, rest: -abs(held - rest.mean()).mean(),
        decimals=1,
        mistakes=(
            Mistake(
                "own.neg-forgotten",
                N_("The minus sign of neg_ forgotten"),
                N_("That is the MAE of the round. What does `neg_` do to it?"),
                lambda held, rest: abs(held - rest.mean()).mean(),
            ),
            Mistake(
                "own.no-fold-kept-out",
                N_("No fold kept out"),
                N_("That uses the mean of all six rows. The copy never sees fold {fold}."),
                lambda held, rest: -abs(held - np.mean([*held, *rest])).mean(),
                variants=(lambda held, rest: abs(held - np.mean([*held, *rest])).mean(),),
            ),
            ON_TRAINING.giving(lambda held, rest: -abs(rest - rest.mean()).mean()),
        ),
        worked=lambda held, rest: {"mean": rest.mean(), "sizes": abs(held - rest.mean())},
        working=N_(
            "The copy learns from the other two folds, so it predicts their mean, {mean}. On fold "
            "{fold} its absolute errors are {sizes}. The score is minus their mean: **{answer}**."
        ),
    ),
    NumberQuestion(
        id="folds-four-depths",
        objective=CROSS_VALIDATE,
        points=2,
        minutes=2,
        text=N_(
            "A classmate tried four trees. `scores` comes from `cross_val_score` on the training "
            "set, with `neg_mean_absolute_error`.\n\n{table}\n\nChoose a depth so that the final "
            "test stays fair. What is the **test MAE** of the tree that you choose?"
        ),
        draw=_four_depths,
        right=lambda scores, test: test[scores.argmax()],
        decimals=0,
        mistakes=(
            Mistake(
                "own.chosen-on-the-test",
                N_("A model chosen on the test set"),
                N_("That is the lowest test MAE. A test set that helps to choose is not unseen."),
                lambda scores, test: test.min(),
            ),
            Mistake(
                "own.overfitted-chosen",
                N_("The overfitted model chosen"),
                N_("That tree is best only on the rows that it learned from."),
                lambda scores, test: test[-1],
            ),
            Mistake(
                "own.lowest-score-chosen",
                N_("The lowest neg_ score taken as the best"),
                N_("That tree has the largest error in the folds. A higher score is better."),
                lambda scores, test: test[scores.argmin()],
            ),
        ),
        worked=lambda scores: {"best": scores.max(), "depth": _DEPTHS[scores.argmax()]},
        working=N_(
            "Choose with the folds alone. Their highest score is {best}, at depth {depth}. Only "
            "then read the test MAE of that tree: **{answer}**."
        ),
    ),
)
