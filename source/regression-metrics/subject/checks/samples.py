"""Parts of the course's real data, as the `data` of an exercise."""

from collections.abc import Callable
from functools import partial

from regmetrics.kit.author import N_, Formula, Mistake

from .. import data
from .reference import Columns, columns

Sample = Callable[[], Columns]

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


def example() -> Columns:
    """The lessons' four rows, which each notebook holds in `y_true` and `y_pred`."""
    return columns(*data.example().to_numpy().T)


def wrong_rows(right: Formula, *others: Sample) -> Mistake:
    """The mistake of computing `right` well, but on one of these other samples."""
    return _WRONG_ROWS.giving(*(partial(_on_sample, right, sample) for sample in others))


def wrong_model(right: Formula, *others: Sample) -> Mistake:
    """The same, where the samples hold another model's predictions."""
    return _WRONG_MODEL.giving(*(partial(_on_sample, right, sample) for sample in others))


def _on_sample(formula: Formula, sample: Sample, *_own_rows: object) -> float:
    return formula(*sample())
