"""The houses of the exercises on the MAPE: the notebook's split, and what a line makes of it."""

from functools import cache

import numpy as np
import pandas as pd

from regmetrics.kit.author import figures

from .. import datasets

GIVEN_FEATURES = ("area_m2", "year_built")


@cache
def _sets() -> dict[str, pd.DataFrame]:
    from sklearn.model_selection import train_test_split

    houses = datasets.houses()
    train, test = train_test_split(houses, test_size=0.25, random_state=1)
    return {"train": train, "test": test, "all": houses}


@cache
def columns(
    features: tuple[str, ...], log: bool = False, fitted: str = "train", scored: str = "test"
) -> tuple[np.ndarray, np.ndarray]:
    """The prices of the `scored` rows, and the predictions of a line that saw the `fitted` ones."""
    from sklearn.linear_model import LinearRegression

    seen, asked = _sets()[fitted], _sets()[scored]
    target = np.log(seen["price"]) if log else seen["price"]
    predicted = LinearRegression().fit(seen[list(features)], target).predict(asked[list(features)])
    return asked["price"].to_numpy(float), np.exp(predicted) if log else predicted


def own_rows(lower: int = 0, higher: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The columns of the student's own test houses, with their range of areas made wider."""
    low, high = figures("mape-sklearn", "low", "high")
    kept = _sets()["test"]["area_m2"].between(low - lower, high + higher).to_numpy()
    actual, predicted = columns(GIVEN_FEATURES)
    return actual[kept], predicted[kept]


def own_features() -> tuple[tuple[str, ...]]:
    return (tuple(figures("mape-log", "features")[0]),)
