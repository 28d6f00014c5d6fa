"""Exam questions on choosing a metric, and on scores that deserve doubt."""

from regmetrics.kit.author import N_, ChoiceQuestion, Dice, Figures, Mistake, NumberQuestion, Option

from ..bank.drawing_tables import numbered, shuffled_rows
from ..objectives.first_part import CHOOSE_METRIC, DOUBT_A_SCORE

_COSTS = {
    "MAE": N_("Each loaf too many or too few costs it the same, however large the day's error."),
    "RMSE": N_("Small errors hardly matter to it, but a very large one is a disaster."),
}
_DOUBTS = {
    "memorised": N_("Which model shows the clearest **overfitting**?"),
    "leaky": N_("For which model should you first look for a **leak** among the features?"),
    "useless": N_("Which model has learned **almost nothing**, even about its training set?"),
}
_NAMES = {
    "steady": N_("Model {steady}"),
    "lucky": N_("Model {lucky}"),
    "level": N_("Model {level}"),
    "worse": N_("Model {worse}"),
}


def _four_forecasts(dice: Dice) -> Figures:
    mae, metric = dice.pick(range(20, 40)), dice.pick(list(_COSTS))

    def above(least: int) -> int:
        return mae + least + dice.pick(range(3))

    return {"metric": metric, "cost": _COSTS[metric]} | shuffled_rows(
        dice,
        [N_("Model"), N_("Mean residual"), "MAE", "RMSE"],
        spiky=(dice.pick([-4, -3, 3, 4]), mae, above(24)),
        steady=(dice.pick([-6, -5, 5, 6]), above(6), above(11)),
        unbiased=(0, above(12), above(30)),
        negative=(-dice.pick(range(12, 19)), above(9), above(18)),
    )


def _fines(dice: Dice) -> Figures:
    mae = dice.pick(range(4, 10))
    steady, spiky = mae + dice.pick(range(2, 4)), mae + dice.pick(range(5, 10))
    rows = shuffled_rows(
        dice, [N_("Model"), "MAE", "RMSE"], even=(mae + 1, steady), uneven=(mae, spiky)
    )
    return rows | {"mae": mae, "steady": steady, "spiky": spiky, "days": dice.pick(range(20, 61))}


def _train_and_test(dice: Dice) -> Figures:
    baseline, asked = dice.pick(range(80, 100)), dice.pick(list(_DOUBTS))
    honest = dice.pick(range(30, 40))
    return {"baseline": baseline, "asked": asked, "question": _DOUBTS[asked]} | shuffled_rows(
        dice,
        [N_("Model"), N_("Training MAE"), N_("Test MAE")],
        honest=(honest, honest + dice.pick(range(1, 4))),
        memorised=(dice.pick([0, 0.1, 0.2]), dice.pick(range(50, 65))),
        leaky=(dice.pick([0.3, 0.4]), dice.pick([0.4, 0.5])),
        useless=(baseline - dice.pick([2, 3]), baseline - dice.pick([0, 1])),
    )


def _five_halves(dice: Dice) -> Figures:
    old = [dice.pick(range(50, 58)) for _half in range(5)]
    gains = {
        "steady": [dice.pick(range(4, 7)) for _half in old],
        "lucky": dice.shuffled([dice.pick(range(18, 23)), 4, 3, -2, -4]),
        "level": dice.shuffled([2, 1, 1, -1, -2]),
        "worse": [-dice.pick(range(4, 7)) for _half in old],
    }
    numbers = numbered(dice, list(gains))
    rivals = {
        _NAMES[role]: [score - gain for score, gain in zip(old, gains[role], strict=True)]
        for role in numbers
    }
    return {**numbers, "table": {N_("Half"): range(1, 6), N_("Old model"): old, **rivals}}


def _misread(advice: str) -> Mistake:
    return Mistake("doubt.scores-misread", N_("Training and test scores misread"), advice)


EXAM_QUESTIONS = (
    ChoiceQuestion(
        id="choose-for-a-bakery",
        objective=CHOOSE_METRIC,
        points=2,
        minutes=3,
        text=N_(
            "A bakery predicts how many loaves it will sell each day. **{cost}** Four models "
            "were tested on the same days.\n\n{table}\n\nWhich model suits this bakery best?"
        ),
        draw=_four_forecasts,
        options=(
            Option(
                N_("Model {spiky}"),
                Mistake(
                    "choosing.mae-for-large-errors",
                    N_("The MAE chosen where large errors cost most"),
                    N_("That model has the lowest MAE, but its RMSE points to some large errors."),
                ),
                lambda metric: metric == "MAE",
            ),
            Option(
                N_("Model {steady}"),
                Mistake(
                    "choosing.rmse-for-a-flat-price",
                    N_("The RMSE chosen where every unit costs the same"),
                    N_("Here a large error costs no more per loaf than a small one."),
                ),
                lambda metric: metric == "RMSE",
            ),
            Option(
                N_("Model {unbiased}"),
                Mistake(
                    "choosing.no-bias-for-no-error",
                    N_("A model chosen for its mean residual of 0"),
                    N_("Its errors cancel in the mean, but the bakery pays for each day's error."),
                ),
            ),
            Option(
                N_("Model {negative}"),
                Mistake(
                    "choosing.lowest-mean-residual",
                    N_("A lower mean residual taken as better"),
                    N_("A negative mean residual only says that the model tends to predict high."),
                ),
            ),
        ),
        working=N_(
            "{cost} So choose by the {metric}, and take the model with the lowest.\n\n**{answer}**"
        ),
    ),
    NumberQuestion(
        id="choose-under-a-fine",
        objective=CHOOSE_METRIC,
        points=2,
        minutes=4,
        text=N_(
            "A solar farm pays a fine for each day's error. The fine, in euros, is the **square** "
            "of the error: an error of 3 costs 9 euros. Two models were tested on the same "
            "**{days}** days.\n\n{table}\n\n"
            "With the cheaper model, how many euros would it have paid in all?"
        ),
        draw=_fines,
        right=lambda days, mae, steady, spiky: days * steady**2,
        decimals=0,
        mistakes=(
            Mistake(
                "choosing.mae-for-a-squared-cost",
                N_("The MAE used for a squared cost"),
                N_("The MAE does not give the mean of the squares. The other score does."),
                lambda days, mae, steady, spiky: days * mae**2,
                variants=(lambda days, mae, steady, spiky: days * mae,),
            ),
            Mistake(
                "choosing.dearer-model",
                N_("The model chosen by the wrong metric"),
                N_("That is the fine of the model with the lower MAE. The other one pays less."),
                lambda days, mae, steady, spiky: days * spiky**2,
            ),
            Mistake(
                "choosing.rmse-for-the-mse",
                N_("The RMSE taken for the mean of the squares"),
                N_("The mean fine is the MSE, so square the RMSE first."),
                lambda days, mae, steady, spiky: days * steady,
            ),
        ),
        working=N_(
            "The mean fine is the MSE, so the lower RMSE wins: model {even}. It would have paid "
            "{days} × {steady}² = **{answer}** euros."
        ),
    ),
    ChoiceQuestion(
        id="doubt-four-models",
        objective=DOUBT_A_SCORE,
        points=1,
        minutes=2,
        text=N_(
            "Four models predict how many people visit a museum each day. A baseline has an MAE "
            "of about {baseline} on both sets.\n\n{table}\n\n{question}"
        ),
        draw=_train_and_test,
        options=(
            Option(
                N_("Model {honest}"),
                _misread(N_("That model beats the baseline in both sets, by a believable amount.")),
            ),
            Option(
                N_("Model {memorised}"),
                _misread(N_("That model has memorised its training set, and fails on new days.")),
                lambda asked: asked == "memorised",
            ),
            Option(
                N_("Model {leaky}"),
                _misread(N_("That model is almost perfect even on new days, as with a leak.")),
                lambda asked: asked == "leaky",
            ),
            Option(
                N_("Model {useless}"),
                _misread(N_("That model is about as bad as the baseline, in both sets.")),
                lambda asked: asked == "useless",
            ),
        ),
        working=N_(
            "Model {memorised} is almost perfect only in training: overfitting. Model {leaky} is "
            "almost perfect in the test too: look for a leak. Model {useless} stays near the "
            "baseline.\n\n**{answer}**"
        ),
    ),
    ChoiceQuestion(
        id="doubt-five-halves",
        objective=DOUBT_A_SCORE,
        points=1,
        minutes=3,
        text=N_(
            "You score an old model and four new ones on five random halves of the test set. "
            "The table shows their MAEs.\n\n{table}\n\n"
            "Which new model gives the best evidence that it beats the old one?"
        ),
        draw=_five_halves,
        options=(
            Option(N_("Model {steady}")),
            Option(
                N_("Model {lucky}"),
                Mistake(
                    "doubt.best-score-believed",
                    N_("One very good score is believed"),
                    N_("That model has the lowest MAE of the table, but it loses in two halves."),
                ),
            ),
            Option(
                N_("Model {level}"),
                Mistake(
                    "doubt.narrow-lead-believed",
                    N_("A narrow lead is believed"),
                    N_("That model wins three halves and loses two. It is too close to call."),
                ),
            ),
            Option(
                N_("Model {worse}"),
                Mistake(
                    "baseline.higher-is-better",
                    N_("A higher MAE taken as better"),
                    N_("Lower is better, so that model loses in every half."),
                ),
            ),
        ),
        working=N_(
            "Compare each model with the old one, row by row. Only model {steady} wins in every "
            "half, so its lead is the least likely to be luck.\n\n**{answer}**"
        ),
    ),
)
