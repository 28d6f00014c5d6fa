"""Parts of the course's real data, as the `data` of an exercise."""

from collections.abc import Callable
from functools import cache, partial

import pandas as pd

from regmetrics.kit import data
from regmetrics.kit.checking.cases import VISIBLE_PAIRS, as_series
from regmetrics.kit.checking.mistake import Formula, Mistake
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
_WRONG_MODEL = Mistake(
    "any.wrong-model",
    N_("The right metric for another model"),
    N_("That is the result for another model. Check which column and which table the task names."),
)


def example() -> tuple[pd.Series, pd.Series]:
    """The lessons' four rows, which each notebook holds in `y_true` and `y_pred`."""
    return as_series(VISIBLE_PAIRS[0])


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


def wrong_rows(right: Formula, *others: Sample) -> Mistake:
    """The mistake of computing `right` well, but on one of these other samples."""
    return _WRONG_ROWS.giving(*(partial(_on_sample, right, sample) for sample in others))


def wrong_model(right: Formula, *others: Sample) -> Mistake:
    """The same, where the samples hold another model's predictions."""
    return _WRONG_MODEL.giving(*(partial(_on_sample, right, sample) for sample in others))


def _on_sample(formula: Formula, sample: Sample, *_own_rows: object) -> float:
    return formula(*(column.to_numpy(float) for column in sample()))
