"""The rule for an answer that is a table: its first difference from the right one."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.diagnosis import labels
from regmetrics.kit.diagnosis.as_text import quoted
from regmetrics.kit.diagnosis.evidence import Cause, Evidence
from regmetrics.kit.diagnosis.labels import Difference
from regmetrics.kit.diagnosis.rules.cells import LAST_STEPS
from regmetrics.kit.diagnosis.trials import Trial
from regmetrics.kit.language import _

_AGGREGATES = ["mean", "sum", "median", "count", "min", "max", "std"]


def first_difference(evidence: Evidence) -> Cause | None:
    return cause_in(evidence.wrong)


def cause_in(trial: Trial) -> Cause | None:
    if trial.call.error or not labels.is_table(trial.expected):
        return None
    if not (difference := trial.case.difference(trial.call.value, trial.expected)):
        return None
    is_of_values = difference.mistake in ("any.one-value", "any.other-values")
    return (is_of_values and _other_working(trial, difference.column)) or explained(difference)


def not_right(name: str) -> str:
    return _("`{name}` is not right yet.").format(name=name)


def explained(difference: Difference) -> Cause:
    """Names may come from a hidden input, so they go where a hidden test leaves them out."""
    column, row = quoted(str(difference.column)), quoted(repr(difference.row))
    has_column = difference.column not in (labels.VALUES, None)
    if difference.row is None:
        place = _("See the column {column}.") if has_column else ""
    else:
        place = _("See the label {row}, in the column {column}.")
        place = place if has_column else _("See the label {row}.")
    if difference.mistake == "any.missing-column":
        place = _("The task asks for the column {column}.")
    return Cause(difference.mistake, after=place.format(column=column, row=row))


def _other_working(trial: Trial, column: Any) -> Cause | None:
    """The values are the right ones rounded, or are what another `groupby` of the data gives."""
    right = labels.as_frame(trial.expected)
    given = labels.arranged_like(trial.call.value, trial.expected)
    # After `as_index=False` the groups are named in the first column.
    if given is not None and not labels.has_labels(right) and right.columns[0] != column:
        given, right = (each.set_index(right.columns[0]) for each in (given, right))
    if given is None or column not in right or not right.index.is_unique:
        return None
    own, due = (pd.to_numeric(t[column], errors="coerce") for t in (given, right))
    if due.notna().all() and given[column].map(type).eq(str).all():
        return Cause("any.number-as-text/table") if right[column].map(type).ne(str).all() else None
    if _fits(own, due.apply(np.trunc)) or any(_fits(own, due.round(n)) for n in range(6)):
        return Cause("any.table-rounded")
    for slip, mistake in LAST_STEPS:
        if _fits(own, slip(due)):
            return Cause(mistake)
    lost_sign = Cause("any.negative-values") if own.min() < 0 <= due.min() else None
    return _other_grouping(trial, own, due) or lost_sign


def _other_grouping(trial: Trial, own: pd.Series, due: pd.Series) -> Cause | None:
    keys = list(due.index.names)
    tables = (each for each in trial.arguments if isinstance(each, pd.DataFrame))
    if (data := next((each for each in tables if set(keys) <= set(each)), None)) is None:
        return None
    numbers = [name for name in data.select_dtypes("number") if name not in keys]
    groups = data.groupby(keys)[numbers]
    results = {how: groups.agg(how) for how in _AGGREGATES}
    made, asked = (
        [(name, how) for how in results for name in numbers if _fits(values, results[how][name])]
        for values in (own, due)
    )
    if not made:
        return _after_grouping(own, results) if "mean" in dict(asked).values() else None
    # Every column has the same count, so choose the one that is nearest to the task.
    name, how = next((each for each in made if each[0] in dict(asked)), made[0])
    shown = _("Its values are the `{aggregate}` of {column} in each group.")
    shown = shown.format(aggregate=how, column=quoted(str(name)))
    if not asked:
        return Cause("any.whole-groups", shown)
    return Cause("any.other-aggregate" if name in dict(asked) else "any.other-aggregated", shown)


def _after_grouping(own: pd.Series, results: dict[str, pd.DataFrame]) -> Cause | None:
    """In place of a mean, the values are worked out from the groups' totals or other means."""
    totals, means = results["sum"].reindex(own.index), results["mean"]
    if any(_fits(own, total * own.sum() / total.sum()) for _name, total in totals.items()):
        return Cause("any.one-divisor")
    gaps = (abs(means[one] - means[other]) for one, other in combinations(means, 2))
    return Cause("any.grouped-too-soon") if any(_fits(own, gap) for gap in gaps) else None


def _fits(values: pd.Series, candidate: pd.Series) -> bool:
    is_alike = np.allclose(values, candidate.reindex(values.index), 1e-9, 0, equal_nan=True)
    return bool(is_alike and values.notna().any())
