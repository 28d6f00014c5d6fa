"""Exam questions on choosing a metric, and on what one number hides."""

from regmetrics.kit.author import N_, ChoiceQuestion, Dice, Figures, Mistake, Option

from ..objectives.first_part import CHOOSE_METRIC


def _two_forecasts(dice: Dice) -> Figures:
    steady, spiky = dice.shuffled(["A", "B"])
    mae = dice.pick(range(20, 40))
    scores = {
        steady: (mae + dice.pick(range(4, 8)), mae + dice.pick(range(9, 13))),
        spiky: (mae, mae + dice.pick(range(20, 30))),
    }
    maes, rmses = zip(scores["A"], scores["B"], strict=True)
    table = {N_("Model"): ["A", "B"], "MAE": maes, "RMSE": rmses}
    return {"steady": steady, "spiky": spiky, "table": table, "cents": dice.pick(range(20, 90, 10))}


EXAM_QUESTIONS = (
    ChoiceQuestion(
        id="choose-for-a-bakery",
        objective=CHOOSE_METRIC,
        points=1,
        minutes=2,
        text=N_(
            "A bakery loses **{cents}** cents for every loaf too many, and the same for every "
            "loaf too few. Two models forecast its sales on the same days.\n\n{table}\n\n"
            "With which model would it have lost less money?"
        ),
        draw=_two_forecasts,
        options=(
            Option(N_("Model {spiky}, as its errors add up to less.")),
            Option(
                N_("Model {steady}, as its errors are more even."),
                Mistake(
                    "choosing.rmse-for-a-flat-price",
                    N_("The RMSE chosen where every unit costs the same"),
                    N_("Here a large error costs no more per loaf than a small one."),
                ),
            ),
            Option(
                N_("Model {steady}, as its two scores add up to less."),
                Mistake(
                    "choosing.scores-added",
                    N_("Two metrics added together"),
                    N_("The sum of an MAE and an RMSE measures no cost. Only one of them does."),
                ),
            ),
            Option(
                N_("It cannot be known without each day's error."),
                Mistake(
                    "choosing.cost-unknown",
                    N_("The MAE not seen as a cost"),
                    N_("The total size of the errors is enough, and one of the scores gives it."),
                ),
            ),
        ),
        working=N_(
            "Every loaf of error costs the same, so the loss is {cents} cents × the number of "
            "days × the MAE. Model {spiky} has the lower MAE."
        ),
    ),
)
