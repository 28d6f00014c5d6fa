"""Each student's customer. Nothing here depends on the challenge's table."""

from regmetrics.kit.author import N_, Dice, Figures, Task

# From 3 cents, so that no plain metric, such as the MAE, passes for a cost.
CHEAP_PRICES = range(3, 13)
# From 5 times, so that a model which ignores the prices pays for it.
TIMES_DEARER = range(5, 11)


def _customer(dice: Dice) -> Figures:
    cheap = dice.pick(CHEAP_PRICES)
    too_low, too_high = dice.shuffled([cheap, cheap * dice.pick(TIMES_DEARER)])
    return {"price_too_low": too_low, "price_too_high": too_high}


TASKS = (
    Task(
        "challenge-cost",
        N_(
            "Your customer pays **{price_too_low} cents** for each unit that a prediction is "
            "**too low**, and **{price_too_high} cents** for each unit that it is **too high**."
        ),
        _customer,
    ),
    Task(
        "challenge-side",
        N_(
            "A model was made for a customer like yours. On new rows, about {count} of every 100 "
            "errors fall on the cheap side. The customer asks if something is wrong. What do you "
            "answer?"
        ),
        lambda dice: {"count": dice.pick(range(84, 91))},
        options=(
            N_("No. It makes many cheap errors in order to make few expensive ones."),
            N_("Yes. It is overfitted, and a simpler model would miss equally on both sides."),
            N_("Yes. Moving the predictions until half fall on each side would lower the cost."),
            N_("No. It only needs more rows, and then half of the errors will fall on each side."),
        ),
    ),
)
