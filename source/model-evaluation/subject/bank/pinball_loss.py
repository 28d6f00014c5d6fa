"""Practice on the pinball loss, its alpha and the quantile that wins it."""

from regmetrics.kit.author import (
    BLUE,
    N_,
    ChoiceQuestion,
    Dice,
    Figures,
    Mistake,
    NumberQuestion,
    Option,
    Section,
    _,
    number,
    panels,
    picture,
)

from ..checks.pinball_loss_metric import alpha_for, loss, penalties
from ..objectives.second_part import PINBALL_COMPUTE, TWO_PRICES
from .shared_mistakes import ALPHA_SWAPPED

_ALPHAS = [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9]
# The two prices, as multiples of the lower one, by the percentage of days that they leave short.
_PRICES = {10: (9, 1), 25: (3, 1), 75: (1, 3), 90: (1, 9)}
_RUNS_OUT = Mistake(
    "pinball.share-short",
    N_("The wrong share of days left short"),
    N_("Work out `alpha`. That is the share of days with enough bread, and the rest run out."),
    reread=Section("08-pinball", N_("A quantile model")),
)


def _faulty_call(dice: Dice) -> Figures:
    y, alpha = dice.shuffled(range(20, 90, 10))[:3], dice.pick(_ALPHAS)
    p = [actual + off for actual, off in zip(y, dice.shuffled([-9, -6, -3, 2, 5, 8]), strict=False)]
    if dice.pick([True, False]):
        call, used = "y_pred, y_true, alpha=alpha", 1 - alpha
        why = N_("The columns are the wrong way round, so too low and too high change places.")
    else:
        call, used = "y_true, y_pred, alpha=0.5", 0.5
        why = N_("The call does not use the variable `alpha`, so both sides weigh 0.5.")
    return {"y": y, "p": p, "alpha": alpha, "call": call, "used": used, "why": why}


@picture
def _tilted_v(alpha: float, size: int):
    ends = {-size: size * (1 - alpha), size: size * alpha}
    figure, (axes,) = panels(1, height=3)
    axes.plot([-size, 0, size], [ends[-size], 0, ends[size]], "o-", color=BLUE)
    for end in ends.items():
        axes.annotate(number(end[1]), end, xytext=(0, 8), textcoords="offset points", ha="center")
    axes.set(xlabel=_("Residual"), ylabel=_("Penalty"), xticks=[-size, 0, size])
    axes.set_ylim(top=1.25 * max(ends.values()))
    alt = _("A tilted V. The penalty is {left} at a residual of −{size}, and {right} at {size}.")
    return figure, alt.format(left=number(ends[-size]), right=number(ends[size]), size=size)


def _bakery(dice: Dice) -> Figures:
    short, cents = dice.pick(list(_PRICES)), dice.pick([5, 10, 15, 20])
    low, high = _PRICES[short]
    return {"short": short, "low": low * cents, "high": high * cents}


QUESTIONS = (
    NumberQuestion(
        id="pinball-what-it-prints",
        objective=PINBALL_COMPUTE,
        points=2,
        minutes=3,
        text=N_("The last line has a slip, but it runs.\n\n{code}\n\nWhat does it print?"),
        code="y_true = {y}\ny_pred = {p}\nalpha = {alpha}\nprint(mean_pinball_loss({call}))",
        draw=_faulty_call,
        right=lambda y, p, alpha, used: loss(y, p, used),
        decimals=2,
        mistakes=(
            Mistake(
                "pinball.slip-missed",
                N_("The slip in the call is missed"),
                N_("That is what a right call would give. Read each argument of this one."),
                lambda y, p, alpha, used: loss(y, p, alpha),
            ),
            Mistake(
                "pinball.no-weights",
                N_("Absolute errors with no weights"),
                N_("That is the MAE. Multiply each absolute error by the weight of its side."),
                lambda y, p, alpha, used: abs(y - p).mean(),
            ),
        ),
        worked=lambda y, p, used: {"penalties": penalties(y, p, used)},
        working=N_("{why} The penalties are {penalties}, and their mean is **{answer}**."),
    ),
    NumberQuestion(
        id="pinball-read-the-v",
        objective=PINBALL_COMPUTE,
        points=1,
        minutes=2,
        text=N_("The plot shows the penalty that a pinball loss gives. What is its `alpha`?"),
        draw=lambda dice: {"alpha": dice.pick(_ALPHAS), "size": dice.pick([5, 20, 30, 40, 50])},
        picture=_tilted_v,
        right=lambda alpha: alpha,
        decimals=2,
        mistakes=(
            ALPHA_SWAPPED.giving(lambda alpha: 1 - alpha),
            Mistake(
                "pinball.ratio-of-penalties",
                N_("One penalty divided by the other"),
                N_("A weight is a penalty divided by its own absolute error."),
                lambda alpha: alpha / (1 - alpha),
                variants=(lambda alpha: (1 - alpha) / alpha,),
            ),
        ),
        worked=lambda alpha, size: {"penalty": alpha * size},
        working=N_(
            "On the right the residual is positive, so the prediction is too low. That side "
            "weighs `alpha`: {penalty} / {size} = **{answer}**."
        ),
    ),
    NumberQuestion(
        id="alpha-lost-price",
        objective=TWO_PRICES,
        points=2,
        minutes=3,
        text=N_(
            "A florist's two prices give an `alpha` of **{alpha}**. Each bunch that is left over "
            "costs **{high} €**. How many euros does each missing bunch cost?"
        ),
        draw=lambda dice: {
            "alpha": dice.pick([0.2, 0.25, 0.4, 0.6, 0.75, 0.8, 0.9]),
            "high": dice.pick([3, 6, 9, 12]),
        },
        right=lambda alpha, high: high * alpha / (1 - alpha),
        decimals=2,
        mistakes=(
            ALPHA_SWAPPED.giving(lambda alpha, high: high * (1 - alpha) / alpha),
            Mistake(
                "pinball.ratio-of-prices",
                N_("One price divided by the other"),
                N_("`alpha` is not one price over the other. It is a share of the two together."),
                lambda alpha, high: high * alpha,
                variants=(lambda alpha, high: high / alpha,),
            ),
        ),
        worked=lambda alpha, high: {"rest": 1 - alpha, "both": high / (1 - alpha)},
        working=N_(
            "A bunch is left over when the prediction is too high, and that side weighs {rest}. "
            "So the two prices add up to {high} / {rest} = {both}. A missing bunch costs "
            "{both} − {high} = **{answer}** euros."
        ),
    ),
    ChoiceQuestion(
        id="alpha-how-often-short",
        objective=TWO_PRICES,
        points=2,
        minutes=2,
        text=N_(
            "A bakery loses **{low}** cents on each missing loaf, and **{high}** cents on each "
            "loaf that is left over. It bakes the amount with the lowest cost in the long run. "
            "On about what share of the days does it run out?"
        ),
        draw=_bakery,
        options=(
            Option("10%", _RUNS_OUT, lambda short: short == 10),
            Option("25%", _RUNS_OUT, lambda short: short == 25),
            Option("75%", _RUNS_OUT, lambda short: short == 75),
            Option("90%", _RUNS_OUT, lambda short: short == 90),
        ),
        worked=lambda low, high: {"alpha": alpha_for(low, high)},
        working=N_(
            "`alpha` is {low} / ({low} + {high}) = {alpha}. The cheapest amount is the {alpha} "
            "quantile, which is enough on that share of the days. It runs out on the rest: "
            "**{answer}**."
        ),
    ),
)
