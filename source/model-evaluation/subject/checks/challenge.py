"""The challenge: a model for the student's own customer, on a table that may be any."""

import math
from dataclasses import replace

import numpy as np

from regmetrics.kit.author import (
    N_,
    Ask,
    Choice,
    Failed,
    Mistake,
    Numbers,
    OpenModel,
    Outcome,
    Section,
    Verdict,
    _,
    figures,
    is_number,
    read_variable,
)

from ..challenge import TARGET, rows
from .challenge_scoring import Customer, bars, is_within, margin

PRICES = ("price_too_low", "price_too_high")
ACTUAL, PREDICTED = np.array([50, 60, 70, 80]), np.array([52, 58, 68, 85])
TWO_PRICES = Section("08-pinball", N_("Alpha from two prices"))
PIPELINE = Section("10-challenge", N_("One Pipeline for text and missing values"))
HONEST = Section("10-challenge", N_("An honest estimate"))
# Enough to tell two constants apart, whatever the size of the target.
COST_DECIMALS = max(0, 3 - math.floor(math.log10(rows()[TARGET].std())))


def own_customer() -> Customer:
    return Customer(*figures("challenge-cost", *PRICES))


def _example_cost(customer: Customer) -> float:
    return customer.mean_cost(ACTUAL, PREDICTED)


def _swapped(customer: Customer) -> Customer:
    return Customer(customer.too_high, customer.too_low)


def _constant_cost(customer: Customer, alpha: float) -> float:
    target = rows()[TARGET]
    return customer.mean_cost(target, target.quantile(alpha))


SWAPPED = Mistake(
    "challenge.prices-swapped",
    N_("The two prices swapped"),
    N_(
        "The two prices have changed places. A prediction is too low when the actual value is "
        "above it, so its residual is positive."
    ),
)
LOSS_FOR_COST = Mistake(
    "challenge.loss-for-cost",
    N_("The pinball loss taken for a cost"),
    N_(
        "That is the size of the pinball loss, whose two weights add up to 1. Your customer's two "
        "prices add up to more."
    ),
)
TOTAL = Mistake(
    "challenge.total",
    N_("The total in place of the mean"),
    N_("That is the size of the bill for all the rows. The task asks for the mean cost of one."),
)
PLAIN_METRIC = Mistake(
    "challenge.plain-metric",
    N_("A plain metric taken for a cost"),
    N_(
        "That is the size of a plain metric, such as the MAE or the RMSE. A cost is in cents, and "
        "uses your customer's two prices."
    ),
)
NEGATIVE = Mistake(
    "challenge.negative",
    N_("The minus sign left on"),
    N_(
        "`estimate` is negative, and a cost cannot be. A scorer puts a minus sign on a cost, so "
        "that higher is better. Change the sign back."
    ),
)
NO_NUMBER = Mistake(
    "challenge.no-number",
    N_("A fold has no score"),
    N_(
        "`estimate` is not an ordinary number. `cross_val_score` gives `nan` when the model or the "
        'scorer stops on a fold. Add `error_score="raise"` to see why.'
    ),
)
OTHER_CUSTOMER = Mistake(
    "challenge.other-customer",
    N_("Another customer's prices"),
    N_(
        "`price_too_low` and `price_too_high` are not your customer's, so this estimate is of "
        "somebody else's cost. Type your own prices, and run the cells again."
    ),
)
TRAINING_ROWS = Mistake(
    "challenge.training-rows",
    N_("Estimated on training rows"),
    N_(
        "That is about what the model costs on the rows that it learned from. Score it on rows "
        "that it has not seen."
    ),
)
TOO_HOPEFUL = Mistake(
    "challenge.too-hopeful",
    N_("An estimate that is too hopeful"),
    N_(
        "Your model costs more than you promised. Did you score it with your customer's prices, "
        "on rows that it had not learned from?"
    ),
)
TOO_GLOOMY = Mistake(
    "challenge.too-gloomy",
    N_("An estimate that is too gloomy"),
    N_(
        "Your model costs less than you said. Is the estimate of this same model, and with each "
        "price on its own side?"
    ),
)
EXPENSIVE_SIDE = Mistake(
    "challenge.expensive-side",
    N_("The model does not follow the prices"),
    N_(
        "In {share} of every 100 rows it misses on the expensive side. For your customer, about "
        "{best} is best. Does it predict the quantile `alpha`?"
    ),
    reread=Section("08-pinball", N_("A quantile model")),
)
WEAK_MODEL = Mistake(
    "challenge.weak-model",
    N_("The model does not beat every bar"),
    N_("Give it all the features, and compare a few models by cross-validation."),
)


def _review_model(predict) -> str:
    recorded = _("Your `model` is fitted and predicts. It is scored after you hand in.")
    table = rows()
    features = table.columns.drop(TARGET)
    # One row with every feature missing, and one with a new word in every column of text.
    odd = table.head(2).copy()
    odd[features] = odd[features].iloc[[0]].reindex(odd.index)
    odd.loc[0, odd.select_dtypes(exclude="number").columns] = "?"
    try:
        predict(odd)
    except Failed:
        careful = _(
            "Careful: it stops on a row with a missing value or with a new text. If a hidden row "
            "has one, the model earns nothing. Prepare every column as the lesson does."
        )
        return f"{recorded} {careful}"
    return recorded


def _judge_model(predict, hidden) -> Verdict:
    customer = own_customer()
    limits, predicted = bars(customer, rows(), hidden), predict(hidden)
    cost = customer.mean_cost(hidden[TARGET], predicted)
    if (beaten := int((cost < limits).sum())) == len(limits):
        return Verdict(Outcome.RIGHT, "", measured=cost)
    told = _("Your mean cost is under {beaten} of the 3 bars, which were {bars} cents.").format(
        beaten=beaten, bars=", ".join(f"{bar:.{COST_DECIMALS}f}" for bar in limits)
    )
    residuals = hidden[TARGET].to_numpy() - predicted
    share = np.mean(residuals > 0 if customer.alpha > 0.5 else residuals < 0)
    best = min(customer.alpha, 1 - customer.alpha)
    mistake = EXPENSIVE_SIDE if share > best + 0.2 else WEAK_MODEL
    verdict = mistake.verdict(told, share=f"{100 * share:.0f}", best=f"{100 * best:.0f}")
    return replace(verdict, share=beaten / len(limits), measured=cost)


def _known_costs(predict, customer: Customer) -> np.ndarray:
    table = rows()
    return customer.costs(table[TARGET], predict(table))


def _review_estimate(predict) -> str:
    estimate, customer = read_variable("estimate").value, own_customer()
    typed = [read_variable(name).value for name in PRICES]
    if not math.isfinite(estimate):
        raise Failed(NO_NUMBER.verdict())
    if estimate < 0:
        raise Failed(NEGATIVE.verdict())
    if all(map(is_number, typed)) and sorted(typed) != sorted(customer):
        raise Failed(OTHER_CUSTOMER.verdict())
    recorded = _("Your estimate is compared with the true cost after you hand in.")
    on_known = _known_costs(predict, customer).mean()
    if estimate < on_known / 2 or math.isclose(estimate, on_known):
        careful = _(
            "Careful: it is no higher than the cost of `model` on your own rows, which it has "
            "learned from. Did you use `mean_cost`, on rows that the model had not seen?"
        )
        return f"{recorded} {careful}"
    return recorded


def _judge_estimate(predict, hidden) -> Verdict:
    estimate, customer = float(read_variable("estimate").value), own_customer()
    known_costs = _known_costs(predict, customer)
    actual, predicted = hidden[TARGET].to_numpy(), predict(hidden)
    costs = customer.costs(actual, predicted)
    cost, times = float(costs.mean()), margin(known_costs, costs)
    # A model that overfits only a little has its training cost inside the margin. A constant is
    # let off, because its folds can give that very figure.
    if estimate and math.isclose(estimate, known_costs.mean()) and np.ptp(predicted):
        return replace(TRAINING_ROWS.verdict(), measured=cost, estimated=estimate)
    if is_within(estimate, cost, times):
        return Verdict(Outcome.RIGHT, "", measured=cost, estimated=estimate)
    errors = np.abs(actual - predicted)
    suspects = [
        (known_costs.mean(), TRAINING_ROWS),
        (cost / sum(customer), LOSS_FOR_COST),
        (errors.mean(), PLAIN_METRIC),
        (np.sqrt(np.mean(errors**2)), PLAIN_METRIC),
        (np.mean(errors**2), PLAIN_METRIC),
        (_swapped(customer).mean_cost(actual, predicted), SWAPPED),
    ]
    value, mistake = min(suspects, key=lambda suspect: abs(suspect[0] - estimate))
    if not is_within(estimate, value, times):
        mistake = TOO_HOPEFUL if estimate < cost else TOO_GLOOMY
    told = _("Chance would explain an estimate from {low} to {high} cents.").format(
        low=f"{cost / times:.{COST_DECIMALS}f}", high=f"{cost * times:.{COST_DECIMALS}f}"
    )
    verdict = mistake.verdict()
    return replace(verdict, message=f"{verdict.message} {told}", measured=cost, estimated=estimate)


EXERCISES = (
    Numbers(
        id="challenge-cost",
        reread=TWO_PRICES,
        hints=(
            N_("Start from the residuals. The positive ones are predictions that were too low."),
            N_(
                "`residuals.clip(lower=0)` keeps the positive ones and turns the rest into 0. Do "
                "the same with `-residuals`, and give each side its price."
            ),
        ),
        data=lambda: (own_customer(),),
        asks=(
            Ask(
                "example_cost",
                _example_cost,
                2,
                (
                    SWAPPED.giving(lambda customer: _example_cost(_swapped(customer))),
                    LOSS_FOR_COST.giving(lambda customer: _example_cost(customer) / sum(customer)),
                    TOTAL.giving(lambda customer: _example_cost(customer) * len(ACTUAL)),
                    PLAIN_METRIC.giving(lambda customer: np.abs(ACTUAL - PREDICTED).mean()),
                ),
            ),
        ),
        praise=N_("From here on, `mean_cost` is your only metric."),
        advice=N_("Are the two prices those of your own customer?"),
    ),
    Numbers(
        id="challenge-constant",
        reread=TWO_PRICES,
        hints=(
            N_("`alpha` is the share of the two prices that belongs to predicting too low."),
            N_(
                "The best constant is a quantile of `y`. `np.full(len(y), constant)` repeats it "
                "for every row."
            ),
        ),
        data=lambda: (own_customer(),),
        part_marks=True,
        asks=(
            Ask(
                "alpha",
                lambda customer: customer.alpha,
                3,
                (
                    SWAPPED.giving(lambda customer: 1 - customer.alpha),
                    Mistake(
                        "challenge.ratio",
                        N_("One price divided by the other"),
                        N_("You divided one price by the other. Divide by the sum of the two."),
                        lambda customer: customer.too_low / customer.too_high,
                    ),
                ),
            ),
            Ask(
                "constant_cost",
                lambda customer: _constant_cost(customer, customer.alpha),
                COST_DECIMALS,
                (
                    Mistake(
                        "challenge.middle-constant",
                        N_("The mean or the median as the best constant"),
                        N_(
                            "That is the cost of the mean or of the median. They win other "
                            "metrics. Which constant wins when the two prices differ?"
                        ),
                        lambda customer: customer.mean_cost(rows()[TARGET], rows()[TARGET].mean()),
                        variants=(lambda customer: _constant_cost(customer, 0.5),),
                    ),
                    Mistake(
                        "challenge.constant-for-cost",
                        N_("The constant in place of its cost"),
                        N_("That is the best constant itself. What does predicting it cost?"),
                        lambda customer: rows()[TARGET].quantile(customer.alpha),
                    ),
                ),
                follows=lambda customer, alpha: _constant_cost(customer, alpha),
            ),
        ),
        praise=N_("Your customer can have this cost with no model at all."),
    ),
    OpenModel(
        id="challenge-model",
        reread=PIPELINE,
        hints=(
            N_("Copy `prepare` from the lesson. It picks its columns by their type."),
            N_("Most models aim at the mean. Your customer needs the quantile `alpha`."),
            N_(
                'Put `HistGradientBoostingRegressor(loss="quantile", quantile=alpha)` after '
                "`prepare` in a Pipeline, and fit it."
            ),
        ),
        name="model",
        data=rows,
        target=TARGET,
        review=_review_model,
        judge=_judge_model,
    ),
    OpenModel(
        id="challenge-estimate",
        reread=HONEST,
        hints=(
            N_("`make_scorer(mean_cost, greater_is_better=False)` makes a scorer of your cost."),
            N_("Give it to `cross_val_score` as `scoring`. Take the mean, and mind the sign."),
        ),
        name="model",
        estimate="estimate",
        data=rows,
        target=TARGET,
        review=_review_estimate,
        judge=_judge_estimate,
    ),
    Choice(
        id="challenge-side",
        name="side_choice",
        reread=TWO_PRICES,
        hints=(N_("Think of the best constant. How many of the values lie on each side of it?"),),
    ),
)
