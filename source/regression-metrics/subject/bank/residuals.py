"""Practice on residuals, and on why their mean misleads."""

from regmetrics.kit.author import N_, ChoiceQuestion, Dice, Figures, Mistake, NumberQuestion, Option

from ..objectives.first_part import RESIDUALS
from .drawing_tables import deliveries

BACKWARDS = Mistake(
    "residuals.backwards",
    N_("The residual is taken backwards"),
    N_("A residual is the actual value minus the prediction, in that order."),
)
_EVERY_DAY = Mistake(
    "residuals.mean-for-every-row",
    N_("The mean residual taken for every row's error"),
    N_("A mean does not describe every day. On some, it may miss the other way."),
)


def _bias(dice: Dice) -> Figures:
    size = dice.pick(range(2, 10))
    return {"size": size, "bias": size * dice.pick([-1, 1])}


QUESTIONS = (
    NumberQuestion(
        id="residual-of-a-parcel",
        objective=RESIDUALS,
        points=1,
        minutes=1,
        text=N_(
            "A parcel took **{y}** minutes to arrive. The app's residual was **{error}** "
            "minutes.\n\nHow many minutes had the app predicted?"
        ),
        draw=lambda dice: {
            "y": dice.pick(range(30, 90)),
            "error": dice.pick([*range(-15, -2), *range(3, 16)]),
        },
        right=lambda y, error: y - error,
        decimals=0,
        mistakes=[BACKWARDS.giving(lambda y, error: y + error)],
        worked=lambda error: {"way": N_("too low") if error > 0 else N_("too high")},
        working=N_(
            "A residual of {error} means that the prediction was {way}. It was {y} − ({error}) = "
            "**{answer}** minutes."
        ),
    ),
    NumberQuestion(
        id="residuals-of-deliveries",
        objective=RESIDUALS,
        points=1,
        minutes=2,
        text=N_(
            "An app predicts delivery times, in minutes.\n\n{table}\n\nWhat is its mean residual?"
        ),
        draw=deliveries,
        # A mean of 1 would read "1 minutes".
        where=lambda y, p: min(y - p) < 0 < max(y - p) and abs((y - p).mean()) != 1,
        right=lambda y, p: (y - p).mean(),
        decimals=2,
        mistakes=(
            BACKWARDS.giving(lambda y, p: (p - y).mean()),
            Mistake(
                "residuals.signs-dropped",
                N_("The signs are dropped from a mean residual"),
                N_("That is the mean size of the errors. The mean residual keeps their signs."),
                lambda y, p: abs(y - p).mean(),
            ),
        ),
        worked=lambda y, p: {"errors": y - p, "total": sum(y - p), "worst": max(abs(y - p))},
        working=N_(
            "The residuals are {errors}. Their mean is {total} / {n} = **{answer}** minutes. Yet "
            "one delivery was {worst} minutes off: errors of opposite signs cancel."
        ),
    ),
    ChoiceQuestion(
        id="residuals-of-a-year",
        objective=RESIDUALS,
        points=1,
        minutes=2,
        text=N_(
            "A model predicts each day's temperature. Over a year, its mean residual is "
            "**{bias}** °C.\n\nWhat do you know for sure?"
        ),
        draw=_bias,
        options=(
            Option(N_("On average, it predicts too low."), BACKWARDS, lambda bias: bias > 0),
            Option(N_("On average, it predicts too high."), BACKWARDS, lambda bias: bias < 0),
            Option(N_("It misses in the same direction every day."), _EVERY_DAY),
            Option(
                N_("Its errors have a mean size of {size} °C."),
                Mistake(
                    "residuals.bias-for-size",
                    N_("The bias taken for the size of the errors"),
                    N_("Errors of opposite signs cancel, so their mean size may be far larger."),
                ),
            ),
        ),
        working=N_(
            "The mean residual is the bias. Positive means too low, and negative means too high. "
            "It hides the size of the errors.\n\n**{answer}**"
        ),
    ),
)
