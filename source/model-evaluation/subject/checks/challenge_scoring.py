"""The challenge's arithmetic, for any table: costs, the bars to beat, and what chance explains."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..challenge import TARGET

# A simple baseline must be beaten clearly, or a copy of it would win half of the time.
CLEARLY = 0.95
# The highest bar leaves this much room over the trees, which are the master's model answer.
ROOM = 1.15
# The smallest test set that the task allows, as a share of the student's rows.
SMALLEST_TEST = 0.2
# A normal gap passes this once in a thousand. Costs have long tails, so it is a little oftener.
STANDARD_ERRORS = 3.3
# An estimate comes from models that learned from fewer rows, and so are a little worse.
FEWER_ROWS = 0.05

_bars_per_cent: dict[tuple, np.ndarray] = {}


class Customer(NamedTuple):
    """The price in cents of each unit that a prediction is too low, and too high."""

    too_low: float
    too_high: float

    @property
    def alpha(self) -> float:
        return self.too_low / (self.too_low + self.too_high)

    def costs(self, actual, predicted) -> np.ndarray:
        residuals = np.asarray(actual, dtype=float) - predicted
        return np.maximum(self.too_low * residuals, -self.too_high * residuals)

    def mean_cost(self, actual, predicted) -> float:
        return float(self.costs(actual, predicted).mean())


def after_preparing(model):
    """A Pipeline that gives `model` only numbers, whatever the table holds."""
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False, max_categories=30)
    prepare = make_column_transformer(
        (SimpleImputer(strategy="median"), make_column_selector(dtype_include="number")),
        (encoder, make_column_selector(dtype_exclude="number")),
    )
    return make_pipeline(prepare, model)


def baselines(alpha: float, known: pd.DataFrame, asked: pd.DataFrame) -> list:
    """What the best constant, a line moved to suit the prices, and some trees predict."""
    from sklearn.ensemble import HistGradientBoostingRegressor
    from sklearn.linear_model import Ridge

    trees = HistGradientBoostingRegressor(
        loss="quantile",
        quantile=alpha,
        max_iter=30,
        learning_rate=0.4,
        max_leaf_nodes=12,
        random_state=0,
    )
    features, target = known.drop(columns=TARGET), known[TARGET]
    # The default solver warns when columns are of very different sizes.
    line = Ridge(solver="svd")
    line, trees = (after_preparing(model).fit(features, target) for model in (line, trees))
    shift = (target - line.predict(features)).quantile(alpha)
    return [target.quantile(alpha), line.predict(asked) + shift, trees.predict(asked)]


def bars(customer: Customer, known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    """The three mean costs to get under on `new`, from baselines that learned from `known`.

    No bar is harder than the trees', so the model answer clears all three on any table.
    """
    tables = (pd.util.hash_pandas_object(table).sum() for table in (known, new))
    # Customers whose prices are in the same proportion share their baselines.
    if (key := (customer.alpha, *tables)) not in _bars_per_cent:
        predictions = baselines(customer.alpha, known, new.drop(columns=TARGET))
        constant, line, trees = (customer.mean_cost(new[TARGET], each) for each in predictions)
        found = np.maximum([CLEARLY * constant, CLEARLY * line, 0], ROOM * trees)
        _bars_per_cent[key] = found / sum(customer)
    return _bars_per_cent[key] * sum(customer)


def margin(known_costs: np.ndarray, new_costs: np.ndarray) -> float:
    """How many times larger or smaller than the true mean cost a proper estimate may be.

    Both are means of some rows' costs, so their gap has a standard error. It is taken for the
    noisiest estimate allowed, and as a ratio because a few rows cost far more than the rest.
    """
    spread = max(known_costs.std(), new_costs.std()) / (new_costs.mean() or 1)
    standard_error = spread * np.sqrt(1 / (SMALLEST_TEST * len(known_costs)) + 1 / len(new_costs))
    return float(np.exp(STANDARD_ERRORS * standard_error + FEWER_ROWS))


def is_within(estimate: float, cost: float, times: float) -> bool:
    return cost / times <= estimate <= cost * times
