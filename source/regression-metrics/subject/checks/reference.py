"""scikit-learn's value for an input, remembered: its checks cost more than a student's function."""

from collections.abc import Callable
from functools import lru_cache
from importlib import import_module

import numpy as np
from numpy.typing import ArrayLike

Reference = Callable[[np.ndarray, np.ndarray], float]
Columns = tuple[np.ndarray, np.ndarray]


def floats(values: ArrayLike) -> np.ndarray:
    return np.asarray(values, dtype=float)


def columns(actual: ArrayLike, predicted: ArrayLike) -> Columns:
    """The actual values and the predictions, as every formula of this course takes them."""
    return floats(actual), floats(predicted)


def score(reference: Reference, actual: ArrayLike, predicted: ArrayLike) -> float:
    """Always on floats: some versions of scikit-learn overflow on small integers."""
    return _score(reference, *(np.asarray(side, float).tobytes() for side in (actual, predicted)))


def sklearn_score(name: str, actual: ArrayLike, predicted: ArrayLike) -> float:
    """The value of the function with this name in sklearn.metrics."""
    # Imported here because scikit-learn takes a second to load.
    return score(getattr(import_module("sklearn.metrics"), name), actual, predicted)


@lru_cache(maxsize=512)
def _score(reference: Reference, actual: bytes, predicted: bytes) -> float:
    return float(reference(np.frombuffer(actual), np.frombuffer(predicted)))
