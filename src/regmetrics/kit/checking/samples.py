"""Parts of the course's real data, as the `data` of an exercise."""

from collections.abc import Callable
from functools import cache

import pandas as pd

from regmetrics.kit import data

Sample = Callable[[], tuple[pd.Series, pd.Series]]


def penguins(species: str) -> Sample:
    @cache
    def sample() -> tuple[pd.Series, pd.Series]:
        table = data.penguins()
        rows = table[table["species"] == species]
        return rows["mass_g"], rows["predicted_g"]

    return sample


def bikes(model: str, where: str) -> Sample:
    """One model's predictions for the test hours that meet a condition, such as "hour<=5"."""

    @cache
    def sample() -> tuple[pd.Series, pd.Series]:
        rows = data.bikes().query(where, engine="python")
        return rows["rentals"], rows[model]

    return sample
