"""Parts of the course's real data, as the `data` of an exercise."""

from collections.abc import Callable
from functools import cache, partial

import pandas as pd

from regmetrics.kit import data
from regmetrics.kit.checking.metric import Metric
from regmetrics.kit.checking.mistake import Mistake
from regmetrics.kit.language import N_

Sample = Callable[[], tuple[pd.Series, pd.Series]]

_WRONG_ROWS = Mistake(
    "any.wrong-rows",
    N_("The right metric on the wrong rows"),
    N_(
        "The metric is computed well, but on other rows. Check which table you use and, if you "
        "filter it, both ends of your condition."
    ),
)


def penguins(species: str | None = None) -> Sample:
    """The masses and predictions of one species, or of all."""

    @cache
    def sample() -> tuple[pd.Series, pd.Series]:
        table = data.penguins()
        rows = table[table["species"] == species] if species else table
        return rows["mass_g"], rows["predicted_g"]

    return sample


def bikes(model: str, where: str) -> Sample:
    """One model's predictions for the test hours that meet a condition, such as "hour<=5"."""

    @cache
    def sample() -> tuple[pd.Series, pd.Series]:
        rows = data.bikes().query(where, engine="python")
        return rows["rentals"], rows[model]

    return sample


def wrong_rows(metric: Metric, *others: Sample) -> Mistake:
    """The mistake of computing the metric well, but on one of these other samples."""
    formulas = [partial(_on_sample, metric, sample) for sample in others]
    return _WRONG_ROWS.giving(*formulas)


def _on_sample(metric: Metric, sample: Sample, *_own_rows: object) -> float:
    actual, predicted = sample()
    return metric.reference(actual, predicted)
