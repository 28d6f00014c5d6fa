"""Practice on a fair test, a baseline and cross-validation."""

import numpy as np

from regmetrics.kit.author import N_, ChoiceQuestion, Dice, Figures, Mistake, NumberQuestion, Option

from ..objectives.second_part import CROSS_VALIDATE, FAIR_TEST
from .shared_mistakes import NEG_LEFT_ON, ON_TRAINING

_FAIR = {
    "features": '"age", "km"',
    "names": "X_train, X_test, y_train, y_test",
    "fitted": "X_train, y_train",
    "scored": "y_test, model.predict(X_test)",
}
_BUGS = {
    "leak": {"features": '"age", "price", "km"'},
    "order": {"names": "X_train, y_train, X_test, y_test"},
    "all": {"fitted": "X, y"},
    "seen": {"scored": "y_train, model.predict(X_train)"},
}
_CLUES = {
    "leak": N_("`X` holds `price`, which you do not know for a new car."),
    "order": N_("The split gives both parts of `X` first, and then both parts of `y`."),
    "all": N_("`fit` gets `X` and `y`, which hold the test rows too."),
    "seen": N_("The last line uses `X_train`, which the model has already seen."),
}
_MISREAD = Mistake(
    "own.code-misread",
    N_("The fault in a test is not found"),
    N_("That step is right. Check the features, the four names, `fit` and the score, in turn."),
)
_SCORINGS = {
    "MAE": 'cv=3, scoring="neg_mean_absolute_error"',
    "RMSE": 'cv=3, scoring="neg_root_mean_squared_error"',
    "R²": "cv=3",
}
_OTHER_METRIC = Mistake(
    "own.scores-misnamed",
    N_("Scores taken for another metric"),
    N_("`scoring` names the metric. Without it you get R², which is not an error."),
)


def _unfair_test(dice: Dice) -> Figures:
    bug = dice.pick(list(_BUGS))
    return _FAIR | _BUGS[bug] | {"bug": bug}


def _two_sets(dice: Dice) -> Figures:
    values = dice.shuffled(range(10, 60))
    return {"train": values[:5], "test": values[5:8]}


def _three_scores(dice: Dice) -> Figures:
    metric, mean, step = dice.pick(list(_SCORINGS)), dice.pick(range(50, 85)), dice.pick([2, 3, 4])
    sign = 1 if metric == "R²" else -1
    scores = [sign * (mean + move) / 100 for move in dice.shuffled([-step, 1, step - 1])]
    return {"metric": metric, "scoring": _SCORINGS[metric], "scores": scores, "mean": mean / 100}


QUESTIONS = (
    ChoiceQuestion(
        id="fair-find-the-bug",
        objective=FAIR_TEST,
        points=1,
        minutes=2,
        text=N_("This code should test a model of car prices.\n\n{code}\n\nWhat is wrong with it?"),
        code=(
            'X, y = cars[[{features}]], cars["price"]\n'
            "{names} = train_test_split(X, y)\n"
            "model = LinearRegression().fit({fitted})\n"
            "print(mean_absolute_error({scored}))"
        ),
        draw=_unfair_test,
        options=(
            Option(N_("The target is among the features."), _MISREAD, lambda bug: bug == "leak"),
            Option(
                N_("The four names are in the wrong order."), _MISREAD, lambda bug: bug == "order"
            ),
            Option(N_("The model is fitted on all the rows."), _MISREAD, lambda bug: bug == "all"),
            Option(N_("It is scored on the training set."), _MISREAD, lambda bug: bug == "seen"),
        ),
        worked=lambda bug: {"clue": _CLUES[bug]},
        working="{clue}\n\n**{answer}**",
    ),
    NumberQuestion(
        id="fair-dummy",
        objective=FAIR_TEST,
        points=2,
        minutes=3,
        text=N_(
            "In a tiny split, `y_train` is `{train}` and `y_test` is `{test}`.\n\n{code}\n\n"
            "What does this code print?"
        ),
        code=(
            'baseline = DummyRegressor(strategy="median").fit(X_train, y_train)\n'
            "print(mean_absolute_error(y_test, baseline.predict(X_test)))"
        ),
        draw=_two_sets,
        right=lambda train, test: abs(test - np.median(train)).mean(),
        decimals=1,
        mistakes=(
            Mistake(
                "own.mean-baseline",
                N_("A baseline of the mean for the MAE"),
                N_("That is the error of predicting the mean. This baseline uses the median."),
                lambda train, test: abs(test - train.mean()).mean(),
            ),
            Mistake(
                "own.baseline-saw-the-test",
                N_("A baseline that learned from the test set"),
                N_("That median comes from the test set. `fit` has seen only `y_train`."),
                lambda train, test: abs(test - np.median(test)).mean(),
            ),
            ON_TRAINING.giving(lambda train, test: abs(train - np.median(train)).mean()),
        ),
        worked=lambda train, test: {
            "median": np.median(train),
            "sizes": abs(test - np.median(train)),
        },
        working=N_(
            "The baseline always predicts the median of `y_train`, which is {median}. On the test "
            "set its absolute errors are {sizes}. Their mean is **{answer}**."
        ),
    ),
    NumberQuestion(
        id="folds-count-the-rows",
        objective=CROSS_VALIDATE,
        points=2,
        minutes=2,
        text=N_(
            "`X` has **{rows}** rows.\n\n{code}\n\n"
            "In each round, a copy of the model is fitted. From how many rows does it learn?"
        ),
        code=(
            "X_train, X_test, y_train, y_test = train_test_split(X, y, test_size={share})\n"
            "scores = cross_val_score(model, X_train, y_train, cv={folds})"
        ),
        draw=lambda dice: {
            "rows": dice.pick(range(400, 4001, 400)),
            "share": dice.pick([0.1, 0.2, 0.25]),
            "folds": dice.pick([4, 5, 10]),
        },
        right=lambda rows, share, folds: rows * (1 - share) * (folds - 1) / folds,
        decimals=0,
        mistakes=(
            Mistake(
                "own.test-rows-in-folds",
                N_("Test rows in the cross-validation"),
                N_("The folds are cut from `X_train`. Take the test rows away first."),
                lambda rows, share, folds: rows * (folds - 1) / folds,
            ),
            Mistake(
                "own.learns-from-one-fold",
                N_("A copy taken to learn from one fold"),
                N_("That is one fold. A copy is scored on one fold, and learns from the others."),
                lambda rows, share, folds: rows * (1 - share) / folds,
            ),
            Mistake(
                "own.no-fold-kept-out",
                N_("No fold kept out"),
                N_("That is the whole training set. Each round keeps one fold out, for the score."),
                lambda rows, share, folds: rows * (1 - share),
            ),
        ),
        worked=lambda rows, share, folds: {
            "trained": rows * (1 - share),
            "fold": rows * (1 - share) / folds,
        },
        working=N_(
            "The training set has {trained} rows, so each of the {folds} folds has {fold}. A copy "
            "learns from all the folds but one: {trained} − {fold} = **{answer}** rows."
        ),
    ),
    ChoiceQuestion(
        id="folds-name-the-scores",
        objective=CROSS_VALIDATE,
        points=1,
        minutes=1,
        text=N_(
            "A model predicts the weight of a parcel, in kilos. This code prints `{scores}`."
            "\n\n{code}\n\nWhat do you report?"
        ),
        code="print(cross_val_score(model, X_train, y_train, {scoring}))",
        draw=_three_scores,
        options=(
            Option(N_("An MAE of {mean} kilos."), _OTHER_METRIC, lambda metric: metric == "MAE"),
            Option(N_("An RMSE of {mean} kilos."), _OTHER_METRIC, lambda metric: metric == "RMSE"),
            Option(N_("An R² of {mean}."), _OTHER_METRIC, lambda metric: metric == "R²"),
            Option(N_("An MAE of −{mean} kilos."), NEG_LEFT_ON),
        ),
        working=N_(
            "Take the mean of the folds. If `scoring` starts with `neg_`, change the sign. With no "
            "`scoring`, the scores are R².\n\n**{answer}**"
        ),
    ),
)
