"""Exam questions on the pinball loss, and on predicting for two prices."""

import numpy as np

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

from ..bank.shared_mistakes import ALPHA_SWAPPED
from ..checks.pinball_loss_metric import alpha_for, loss
from ..objectives.second_part import PINBALL_COMPUTE, TWO_PRICES

_PRICES = [(3, 1), (4, 1), (7, 3), (9, 1), (1, 3), (1, 4), (3, 7)]
_CLUES = {
    "mean": N_('Without `loss="quantile"`, the model does not use `quantile`.'),
    "side": N_("The model was given `1 - alpha` as its `quantile`."),
    "even": N_("The scorer has an `alpha` of 0.5."),
    "sign": N_("A loss needs `greater_is_better=False`."),
}
_MISREAD = Mistake(
    "pinball.code-misread",
    N_("The fault in a quantile model is not found"),
    N_("That part is right. Work out `alpha`, and then check each argument of the two calls."),
    reread=Section("08-pinball", N_("A quantile model")),
)


def _lost_alpha(dice: Dice) -> Figures:
    y, alpha = dice.shuffled(range(30, 100, 5))[:4], dice.pick(range(10, 95, 5)) / 100
    signs, sizes = dice.shuffled([1, 1, -1, -1]), dice.shuffled(range(2, 22, 2))
    p = [actual - sign * size for actual, sign, size in zip(y, signs, sizes, strict=False)]
    residuals = np.subtract(y, p)
    return {
        "under": int(residuals.clip(min=0).sum()),
        "over": int(-residuals.clip(max=0).sum()),
        "loss": round(loss(np.array(y), np.array(p), alpha), 3),
        "table": {N_("Actual value"): y, N_("Prediction"): p},
    }


def _margin(dice: Dice) -> Figures:
    late = dice.pick([2, 3, 4, 6, 7, 8])
    return {
        "late": late,
        "early": 10 - late,
        "alpha": dice.pick([0.6, 0.7, 0.75, 0.8, 0.9]),
        "step": dice.pick([2, 3, 4]),
        "before": dice.pick(range(50, 90)) / 10,
    }


def _prices(dice: Dice) -> Figures:
    (low, high), times = dice.pick(_PRICES), dice.pick([1, 2, 3])
    return {"low": low * times, "high": high * times, "alpha": alpha_for(low, high)}


def _faulty_setup(dice: Dice) -> Figures:
    prices, bug = _prices(dice), dice.pick(list(_CLUES))
    return prices | {
        "bug": bug,
        "aim": "" if bug == "mean" else 'loss="quantile", ',
        "quantile": 1 - prices["alpha"] if bug == "side" else prices["alpha"],
        "weight": 0.5 if bug == "even" else prices["alpha"],
        "greater": str(bug == "sign"),
    }


def _twenty_days(dice: Dice) -> Figures:
    first, step = dice.pick(range(10, 40)), dice.pick([1, 2, 5])
    amounts = [first + step * place for place in range(7)]
    return _prices(dice) | {"amounts": amounts, "days": dice.shuffled([1, 2, 2, 3, 3, 4, 5])}


def _enough_for(share: float, amounts: np.ndarray, days: np.ndarray) -> float:
    return amounts[np.argmax(days.cumsum() >= round(20 * share))]


@picture
def _demand_bars(amounts: np.ndarray, days: np.ndarray):
    figure, (axes,) = panels(1, height=3)
    axes.bar_label(axes.bar([number(each) for each in amounts], days, color=BLUE))
    axes.set(xlabel=_("Paellas ordered"), ylabel=_("Days"), ylim=(0, 6))
    bars = "; ".join(f"({number(x)}, {number(y)})" for x, y in zip(amounts, days, strict=True))
    return figure, _("Seven bars, as (paellas, days): {bars}.").format(bars=bars)


EXAM_QUESTIONS = (
    NumberQuestion(
        id="pinball-lost-alpha",
        objective=PINBALL_COMPUTE,
        points=2,
        minutes=4,
        text=N_(
            "A report gives a pinball loss of **{loss}** for these rows.\n\n{table}\n\n"
            "Which `alpha` did it use?"
        ),
        draw=_lost_alpha,
        right=lambda loss, under, over: (4 * loss - over) / (under - over),
        decimals=2,
        mistakes=(
            ALPHA_SWAPPED.giving(lambda loss, under, over: (4 * loss - under) / (over - under)),
            Mistake(
                "pinball.one-weight",
                N_("One weight for both sides"),
                N_("That is the loss divided by the MAE. Each side has a weight of its own."),
                lambda loss, under, over: 4 * loss / (under + over),
            ),
        ),
        worked=lambda loss: {"total": 4 * loss},
        working=N_(
            "1. The penalties add up to 4 × {loss} = {total}.\n"
            "2. The low predictions miss by {under} in all, and the high ones by {over}.\n"
            "3. So {under} × α + {over} × (1 − α) = {total}, and α is **{answer}**."
        ),
    ),
    NumberQuestion(
        id="pinball-add-a-margin",
        objective=PINBALL_COMPUTE,
        points=2,
        minutes=4,
        text=N_(
            "On 10 deliveries, the pinball loss is **{before}**, with an `alpha` of **{alpha}**. "
            "**{late}** predictions are too low, each by more than {step} minutes. The other "
            "**{early}** are too high. You add **{step}** minutes to every prediction. What is "
            "the loss now?"
        ),
        draw=_margin,
        right=lambda before, alpha, late, early, step: (
            before + step * ((1 - alpha) * early - alpha * late) / 10
        ),
        decimals=2,
        mistakes=(
            ALPHA_SWAPPED.giving(
                lambda before, alpha, late, early, step: (
                    before + step * (alpha * early - (1 - alpha) * late) / 10
                )
            ),
            Mistake(
                "pinball.one-side",
                N_("Only one side counted"),
                N_("Both sides change: one gets closer, and the other gets further away."),
                lambda before, alpha, late, early, step: before - step * alpha * late / 10,
                variants=(
                    lambda before, alpha, late, early, step: (
                        before + step * (1 - alpha) * early / 10
                    ),
                ),
            ),
            Mistake(
                "pinball.sum",
                N_("Sum in place of the mean"),
                N_("That adds the change in the total to a mean. Divide the change by 10 first."),
                lambda before, alpha, late, early, step: (
                    before + step * ((1 - alpha) * early - alpha * late)
                ),
            ),
        ),
        worked=lambda alpha, late, early, step: {
            "rest": 1 - alpha,
            "saved": step * alpha * late,
            "added": step * (1 - alpha) * early,
        },
        working=N_(
            "1. The low side's penalties fall by {late} × {step} × {alpha} = {saved}.\n"
            "2. The high side's rise by {early} × {step} × {rest} = {added}.\n"
            "3. The loss is {before} + ({added} − {saved}) / 10: **{answer}**."
        ),
    ),
    ChoiceQuestion(
        id="alpha-find-the-bug",
        objective=TWO_PRICES,
        points=2,
        minutes=3,
        text=N_(
            "A hotel predicts how many breakfasts to make. Each spare one costs **{high} €**, and "
            "each missing one costs **{low} €**.\n\n{code}\n\nWhat is wrong with this code?"
        ),
        code=(
            "model = HistGradientBoostingRegressor({aim}quantile={quantile})\n"
            "scorer = make_scorer(mean_pinball_loss, alpha={weight}, greater_is_better={greater})"
        ),
        draw=_faulty_setup,
        options=(
            Option(
                N_("The model learns to predict the mean."), _MISREAD, lambda bug: bug == "mean"
            ),
            Option(
                N_("The model leans to the expensive side."), _MISREAD, lambda bug: bug == "side"
            ),
            Option(
                N_("The scorer weighs both sides the same."), _MISREAD, lambda bug: bug == "even"
            ),
            Option(N_("The scorer prefers a higher loss."), _MISREAD, lambda bug: bug == "sign"),
        ),
        worked=lambda bug: {"clue": _CLUES[bug]},
        working=N_("`alpha` is {low} / ({low} + {high}) = {alpha}. {clue}\n\n**{answer}**"),
    ),
    NumberQuestion(
        id="alpha-twenty-days",
        objective=TWO_PRICES,
        points=2,
        minutes=4,
        text=N_(
            "The plot shows a restaurant's orders on 20 days. Each missing paella costs "
            "**{low} €**, and each spare one costs **{high} €**. It must cook the same number "
            "every day. Which number would have cost least on these days?"
        ),
        draw=_twenty_days,
        # Where the days add up to exactly that share, two amounts cost the same.
        where=lambda alpha, days: round(20 * alpha) not in days.cumsum(),
        picture=_demand_bars,
        right=lambda alpha, amounts, days: _enough_for(alpha, amounts, days),
        decimals=0,
        mistakes=(
            ALPHA_SWAPPED.giving(
                lambda alpha, amounts, days: _enough_for(1 - alpha, amounts, days)
            ),
            Mistake(
                "pinball.median-for-another-cost",
                N_("The median where it does not win"),
                N_("That is the middle of the orders. With two different prices, use `alpha`."),
                lambda alpha, amounts, days: _enough_for(0.5, amounts, days),
            ),
        ),
        worked=lambda alpha, days: {"needed": 20 * alpha, "running": days.cumsum()},
        working=N_(
            "`alpha` is {low} / ({low} + {high}) = {alpha}, so cook enough for {needed} of the 20 "
            "days. Add up the bars from the left: {running}. They first pass {needed} at "
            "**{answer}** paellas."
        ),
    ),
)
