"""The exercises on the pinball loss."""

from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.author import (
    N_,
    Ask,
    Comparison,
    Function,
    Mistake,
    Model,
    Numbers,
    Section,
    Split,
    figures,
)

from .. import datasets
from . import pinball_loss_metric as metric
from .pinball_loss_metric import LESSON, SWAPPED, TWO_PRICES, alpha_for, loss

_IN_PANDAS = Section(LESSON, N_("In pandas"))
_IN_SKLEARN = Section(LESSON, N_("In scikit-learn"))
_QUANTILE_MODEL = Section(LESSON, N_("A quantile model"))
_SCORER = Section(LESSON, N_("A scorer of your own"))
_OWN_TASK = N_(
    "Use the task for the name that is in `student_name` now: another name gives another task."
)
_ALPHA_LEFT_OUT = Mistake(
    "pinball.alpha-left-out",
    N_("alpha left out"),
    N_("That is the loss for an `alpha` of 0.5, which scikit-learn uses unless you give yours."),
)
# The master makes this split for the student.
_SPLIT = Split(
    id="pinball-split",
    data=datasets.hours,
    features=["hour", "working_day", "temperature_c"],
    target="rentals",
)

# These cover each kind of input in the hidden test, so a function that passes here passes there.
_INPUTS = (
    ([50, 60, 70, 80], [52, 58, 68, 85], 0.8),
    ([12, 7, 30, 18, 25], [10, 7, 24, 21, 16], 0.3),
    ([-3.5, 0.0, 2.25, -1.75], [4.125, -2.5, -6.0, 0.3], 0.95),
    ([1.5, 2.5], [1.75, 3.4], 0.25),
    ([14, 9, 31], [11, 2, 30], 0.6),
    ([4, 9, 6], [4, 9, 6], 0.7),
    ([0.00031, 0.00047, 0.00012, 0.00085, 0.00066], [0.000337, 0.0004, 0.00019, 0.0008, 0.0], 0.5),
    ([2_500_000, 910_000, 14_300_000], [2_150_000, 1_275_500, 11_900_000], 0.125),
    ([row * 37 % 101 / 4 for row in range(120)], [row * 37 % 103 / 4 for row in range(120)], 0.05),
)


def _without_brackets(is_low: np.ndarray, errors: np.ndarray, alpha: float) -> float:
    return np.where(is_low, alpha * errors, 1 - alpha * -errors).mean()


def _own_table() -> tuple[Any, ...]:
    pairs, alpha = figures("pinball-by-hand", "pairs", "alpha")
    return (*np.array(pairs, dtype=float).T, alpha)


@cache
def _hour_before(hour: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The rentals at this hour, or at all hours, and those of the row before each."""
    hours = datasets.hours()
    hours["before"] = hours["rentals"].shift(1, fill_value=0)
    rows = hours if hour is None else hours[hours["hour"] == hour]
    return rows["rentals"].to_numpy(), rows["before"].to_numpy()


def _own_hour() -> tuple[Any, ...]:
    hour, alpha = figures("pinball-sklearn", "hour", "alpha")
    return (*_hour_before(hour), alpha)


def _own_quantile() -> float:
    return (100 - figures("quantile_model", "percent")[0]) / 100


def _boosted(**settings: Any) -> Any:
    from sklearn.ensemble import HistGradientBoostingRegressor

    return HistGradientBoostingRegressor(max_iter=50, **settings)


def _for_quantile(quantile: float) -> Any:
    return _boosted(loss="quantile", quantile=quantile)


@cache
def _training_rentals() -> np.ndarray:
    from sklearn.model_selection import train_test_split

    rentals = datasets.hours()["rentals"].to_numpy()
    return train_test_split(rentals, test_size=0.25, random_state=0)[0]


def _loss_in_folds(rentals: np.ndarray, alpha: float) -> float:
    """What `cross_val_score` makes of always predicting the median, in a fraction of its time."""
    folds = np.array_split(np.arange(len(rentals)), 5)
    losses = [loss(rentals[fold], np.median(np.delete(rentals, fold)), alpha) for fold in folds]
    return float(np.mean(losses))


_MEAN = Mistake(
    "pinball.mean-for-another-cost",
    N_("The mean where it does not win"),
    N_("That is the mean, which wins the MSE. This bakery does not pay for squared errors."),
    lambda orders, low, high: np.mean(orders),
)
_MEDIAN = Mistake(
    "pinball.median-for-another-cost",
    N_("The median where it does not win"),
    N_(
        "That is the median, which wins the MAE. It is best when every cake of error costs the "
        "same. Is that so for this bakery?"
    ),
    lambda orders, low, high: np.median(orders),
)

EXERCISES = (
    Numbers(
        id="pinball-by-hand",
        reread=Section(LESSON, N_("By hand")),
        data=_own_table,
        asks=(
            Ask(
                "my_penalties",
                metric.penalties,
                1,
                metric.PENALTY_MISTAKES,
                steps=metric.PENALTY_STEPS,
            ),
            Ask(
                "my_loss",
                loss,
                2,
                metric.LOSS_MISTAKES,
                steps=metric.STEPS,
                follows=lambda y, p, alpha, my_penalties: my_penalties.mean(),
            ),
        ),
        part_marks=True,
        advice=_OWN_TASK,
        praise=N_("An error of the same size weighs more on one side than on the other."),
        hints=(
            N_("First mark each prediction as too low or too high, and write how far off it is."),
            N_(
                "Say that `alpha` is 0.6 and the actual value is 40. A prediction of 35 is too "
                "low: 0.6 × 5 = 3. A prediction of 45 is too high: 0.4 × 5 = 2."
            ),
            N_("Add up the five penalties, then share the total among the five rows."),
        ),
    ),
    Function(
        id="pinball",
        reread=_IN_PANDAS,
        label=N_("pinball loss"),
        reference=loss,
        inputs=_INPUTS,
        parameters=("y_true", "y_pred", "alpha"),
        student_gets=lambda value: pd.Series(value) if isinstance(value, list) else value,
        formulas_get=lambda value: np.asarray(value, dtype=float) if np.ndim(value) else value,
        forbids="sklearn.metrics",
        steps=metric.STEPS,
        mistakes=(
            *metric.LOSS_MISTAKES,
            Mistake(
                "pinball.fixed-alpha",
                N_("The lesson's alpha in place of the parameter"),
                N_(
                    "It always gives the loss for the lesson's `alpha` of 0.8. Work out both "
                    "weights from the parameter `alpha`."
                ),
                lambda y, p, alpha: loss(y, p, 0.8),
            ),
            Mistake(
                "pinball.brackets",
                N_("1 - alpha without brackets"),
                N_(
                    "Python multiplies before it subtracts, so the weight `1 - alpha` needs "
                    "brackets of its own."
                ),
                lambda y, p, alpha: _without_brackets(y > p, y - p, alpha),
                variants=(lambda y, p, alpha: _without_brackets(y >= p, y - p, alpha),),
            ),
        ),
        praise=N_(
            "Your `{name}` gives the pinball loss on short and long tables, with a high `alpha` "
            "and with a low one."
        ),
        hints=(
            N_("Do what you did by hand: subtract, choose each row's weight, multiply, average."),
            N_(
                "A plain `if` cannot choose for a whole Series. `np.where(condition, a, b)` "
                "chooses row by row."
            ),
            N_(
                "The weight is `alpha` where the residual is above 0. Multiply the weights by the "
                "absolute residuals, and `return` the mean."
            ),
        ),
    ),
    Comparison(
        id="pinball-sklearn",
        reread=_IN_SKLEARN,
        data=_own_hour,
        asks=(
            Ask(
                "sklearn_pinball",
                loss,
                2,
                (
                    Mistake(
                        SWAPPED.id,
                        SWAPPED.name,
                        N_(
                            "That is the loss for `1 - alpha`. You also get it if the two columns "
                            "change places: the actual values go first."
                        ),
                        lambda y, p, alpha: loss(p, y, alpha),
                    ),
                    _ALPHA_LEFT_OUT.giving(lambda y, p, alpha: loss(y, p, 0.5)),
                    Mistake(
                        "pinball.all-hours",
                        N_("The right metric on the wrong rows"),
                        N_("That is the loss of the whole table. Keep only the rows of your hour."),
                        lambda y, p, alpha: loss(*_hour_before(), alpha),
                    ),
                ),
            ),
        ),
        library="scikit-learn",
        function="pinball",
        mine="pandas_pinball",
        advice=_OWN_TASK,
        hints=(
            N_('`table[table["x"] == 10]` keeps the rows whose `x` is 10.'),
            N_(
                'Pass `rows["rentals"]` first and `rows["before"]` second. scikit-learn needs the '
                "third argument with its name: `alpha=alpha`."
            ),
        ),
    ),
    Numbers(
        id="pinball-bill",
        reread=TWO_PRICES,
        data=partial(figures, "pinball-bill", "price_too_low", "price_too_high", "loss", "days"),
        asks=(
            metric.ask_alpha("my_alpha"),
            Ask(
                "my_bill",
                lambda low, high, value, days: (low + high) * value * days,
                1,
                (
                    Mistake(
                        "pinball.loss-for-money",
                        N_("The loss taken for money"),
                        N_(
                            "The prices are missing from your bill. The pinball loss is in meals, "
                            "and not yet in euros."
                        ),
                        lambda low, high, value, days: value * days,
                        variants=(lambda low, high, value, days: value,),
                    ),
                    Mistake(
                        "pinball.cost-of-one-row",
                        N_("The mean cost in place of the total"),
                        N_("That is the mean cost of one day. The bill is for all the days."),
                        lambda low, high, value, days: (low + high) * value,
                    ),
                    Mistake(
                        "pinball.one-price",
                        N_("The loss multiplied by the wrong price"),
                        N_(
                            "You have used one of the prices, or their mean. What did you divide "
                            "the prices by to get the weights? Multiply by that to undo it."
                        ),
                        lambda low, high, value, days: low * value * days,
                        variants=(
                            lambda low, high, value, days: high * value * days,
                            lambda low, high, value, days: (low + high) / 2 * value * days,
                        ),
                    ),
                ),
            ),
        ),
        part_marks=True,
        advice=_OWN_TASK,
        praise=N_("So the model with the lowest pinball loss also has the lowest bill."),
        hints=(
            N_("If the prediction is too low, are meals missing or left over?"),
            N_("Each row is one day. Find the mean cost of one day first."),
            N_("The mean cost per row is the pinball loss times the sum of the two prices."),
        ),
    ),
    Numbers(
        id="pinball-bakeries",
        reread=Section(LESSON, N_("Each metric has its winner")),
        data=partial(figures, "pinball-bakeries", "orders", "price_too_low", "price_too_high"),
        asks=(
            Ask("cakes_a", lambda orders, low, high: np.median(orders), 1, (_MEAN,)),
            Ask("cakes_b", lambda orders, low, high: np.mean(orders), 1, (_MEDIAN,)),
            Ask(
                "cakes_c",
                lambda orders, low, high: np.quantile(orders, alpha_for(low, high)),
                1,
                (
                    Mistake(
                        SWAPPED.id,
                        SWAPPED.name,
                        N_(
                            "That is the quantile for `1 - alpha`. Look at the two prices: should "
                            "this bakery bake more than the median, or less?"
                        ),
                        lambda orders, low, high: np.quantile(orders, alpha_for(high, low)),
                    ),
                    _MEAN,
                    _MEDIAN,
                ),
            ),
        ),
        part_marks=True,
        advice=_OWN_TASK,
        praise=N_("The same orders give three best predictions, because the costs differ."),
        hints=(
            N_("For each bakery, first name the metric that measures its costs."),
            N_("Each of those metrics is won by one of these: the mean, the median, a quantile."),
            N_(
                "Put the orders in a `pd.Series`. It has the methods `.mean()`, `.median()` and "
                "`.quantile(alpha)`."
            ),
        ),
    ),
    Model(
        id="quantile_model",
        reread=_QUANTILE_MODEL,
        split=_SPLIT,
        reference=lambda: _for_quantile(_own_quantile()),
        mistakes=(
            Mistake(
                SWAPPED.id,
                SWAPPED.name,
                N_(
                    "Your model predicts a low quantile, so the bicycles would run out in most "
                    "hours. The quantile is the share of the hours with enough bicycles."
                ),
                lambda X, _X, y, _y: _for_quantile(1 - _own_quantile()).fit(X, y),
            ),
            Mistake(
                "pinball.usual-loss",
                N_("A model of the mean in place of a quantile"),
                N_(
                    "Your model still aims at the mean. It ignores `quantile` unless you change "
                    "its `loss` too."
                ),
                lambda X, _X, y, _y: _boosted().fit(X, y),
            ),
        ),
        praise=N_("Your `{name}` predicts the quantile that the company needs."),
        hints=(
            N_("In what share of the hours must there be enough bicycles? That is your quantile."),
            N_(
                "Give the model three settings: `loss`, `quantile` and `max_iter`. Then fit it on "
                "`X_train` and `y_train`."
            ),
        ),
    ),
    Numbers(
        id="pinball-scorer",
        reread=_SCORER,
        data=lambda: (_training_rentals(), *figures("pinball-scorer", "alpha")),
        asks=(
            Ask(
                "cv_loss",
                _loss_in_folds,
                1,
                (
                    Mistake(
                        "pinball.negative-score",
                        N_("The scorer's minus sign left on"),
                        N_(
                            "A loss is never negative. With `greater_is_better=False` the scores "
                            "have a minus sign, so change the sign of their mean, once."
                        ),
                        lambda rentals, alpha: -_loss_in_folds(rentals, alpha),
                    ),
                    Mistake(
                        SWAPPED.id,
                        SWAPPED.name,
                        N_("That is the loss for `1 - alpha`. Give the scorer your own `alpha`."),
                        lambda rentals, alpha: _loss_in_folds(rentals, 1 - alpha),
                    ),
                    _ALPHA_LEFT_OUT.giving(
                        lambda rentals, alpha: _loss_in_folds(rentals, 0.5),
                        lambda rentals, alpha: -_loss_in_folds(rentals, 0.5),
                    ),
                    Mistake(
                        "pinball.folds-of-all-rows",
                        N_("Cross-validated on all the rows"),
                        N_(
                            "That is the result on the whole table. Cross-validate on the "
                            "training set, and keep the test set for the end."
                        ),
                        lambda rentals, alpha: _loss_in_folds(_hour_before()[0], alpha),
                    ),
                ),
            ),
        ),
        advice=N_(
            "Check that `scorer` has the `alpha` of this task, not of an earlier one, and that "
            "you pass it as `scoring`, with `cv=5`."
        ),
        praise=N_("A harder baseline to beat is the best constant: the `alpha` quantile."),
        hints=(
            N_("`make_scorer` takes the metric without brackets, `alpha` and `greater_is_better`."),
            N_(
                "Pass your scorer to `cross_val_score` as `scoring`. Take the mean of the five "
                "scores, and change its sign."
            ),
        ),
    ),
)

ERRORS = (
    (
        r"^(TypeError|ValueError).*Series.*\n.*\bmax\(.*alpha",
        Mistake(
            "pinball.max-of-columns",
            N_("max on two columns"),
            N_("`max` and `np.max` cannot compare two columns row by row. `np.maximum` can."),
            reread=_IN_PANDAS,
        ),
    ),
    (
        r"too many positional arguments\n.*mean_pinball_loss",
        Mistake(
            "pinball.alpha-without-name",
            N_("alpha without its name"),
            N_("`mean_pinball_loss` needs its third argument with its name, as in `alpha=0.8`."),
            reread=_IN_SKLEARN,
        ),
    ),
    (
        r"'alpha' parameter of mean_pinball_loss|'quantile' parameter of Hist|quantile must be an",
        Mistake(
            "pinball.not-a-fraction",
            N_("alpha or the quantile is not a fraction"),
            N_("Give `alpha`, or a model's `quantile`, a number between 0 and 1: 80% is 0.8."),
            reread=_QUANTILE_MODEL,
        ),
    ),
    (
        r"HistGradientBoostingRegressor.*keyword argument 'alpha'",
        Mistake(
            "pinball.alpha-for-quantile",
            N_("alpha in place of quantile"),
            N_("The metric calls this number `alpha`, but this model calls it `quantile`."),
            reread=_QUANTILE_MODEL,
        ),
    ),
    (
        r"metric function rather than a scorer",
        Mistake(
            "pinball.metric-for-scorer",
            N_("A metric in place of a scorer"),
            N_("`scoring` cannot take a metric. Turn it into a scorer with `make_scorer`."),
            reread=_SCORER,
        ),
    ),
)
