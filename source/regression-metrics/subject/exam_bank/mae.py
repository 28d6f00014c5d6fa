"""Exam questions on residuals and the mean absolute error."""

from regmetrics.kit.author import N_, Dice, Figures, Mistake, NumberQuestion

from ..objectives.first_part import MAE_COMPUTE


def _lost_error(dice: Dice) -> Figures:
    *known, lost = dice.shuffled(range(1, 25))[:5]
    errors = [size * dice.pick([-1, 1]) for size in known]
    return {"errors": errors, "mae": (sum(known) + lost) / 5}


EXAM_QUESTIONS = (
    NumberQuestion(
        id="mae-lost-error",
        objective=MAE_COMPUTE,
        points=2,
        minutes=3,
        text=N_(
            "A model has an MAE of **{mae}** on five rows. Four of its errors are {errors}.\n\n"
            "How large is the fifth error, without its sign?"
        ),
        draw=_lost_error,
        right=lambda errors, mae: 5 * mae - abs(errors).sum(),
        decimals=0,
        mistakes=(
            Mistake(
                "mae.signs-kept",
                N_("The errors are added with their signs"),
                N_("The MAE adds up sizes, so remove the signs of the four known errors first."),
                lambda errors, mae: 5 * mae - errors.sum(),
            ),
            Mistake(
                "mae.total-for-a-part",
                N_("The total in place of the missing part"),
                N_("That is the total of all five sizes. Four of them are already known."),
                lambda errors, mae: 5 * mae,
            ),
        ),
        worked=lambda errors, mae: {"total": 5 * mae, "known": abs(errors).sum()},
        working=N_(
            "The five sizes add up to 5 × {mae} = {total}. The four known sizes add up to "
            "{known}. So the fifth is {total} − {known} = **{answer}**."
        ),
    ),
)
