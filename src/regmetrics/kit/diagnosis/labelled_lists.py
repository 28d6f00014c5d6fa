"""A list of numbers that the student gives with labels, as a Series or a dict."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.diagnosis import labels
from regmetrics.kit.diagnosis.evidence import Cause
from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.diagnosis.rules.tables import explained, not_right
from regmetrics.kit.diagnosis.trials import TypedCase
from regmetrics.kit.diagnosis.typed_values import as_floats
from regmetrics.kit.verdict import Failed


def in_order(name: str, value: Any, case: TypedCase, mistakes: Sequence[Mistake] = ()) -> Any:
    """The values in the task's order. Raises Failed where the labels show what is wrong."""
    if not isinstance(value, dict | pd.Series) or as_floats(value) is None:
        return value
    declared = case.reference(*case.arguments)
    if needs_a_list(declared, case.arguments):
        require_no_labels(name, value)
    if not (isinstance(declared, pd.Series) and labels.has_labels(declared)):
        return value
    if not labels.has_labels(value) and set(value.keys()) != set(declared.index):
        return value
    right = pd.Series(np.asarray(case.expected), declared.index)
    difference = labels.first_difference(value, right, case.agrees)
    # Wrong values under the right labels are left to the rules, and the exercise's own mistakes.
    if difference and difference.mistake == "any.one-value":
        given = as_floats(labels.in_order_of(value, right))
        if any(case.agrees(given, case.outcome_of(f)) for each in mistakes for f in each.formulas):
            difference = None
    if difference and difference.mistake != "any.other-values":
        raise Failed(explained(difference).verdict(name, not_right(name)))
    return labels.in_order_of(value, right)


def needs_a_list(right: Any, data: tuple[Any, ...]) -> bool:
    """Whether labels could mean something that the task has no way to check.

    With one value for each row of the data, as with residuals, labels only name those rows.
    """
    if not np.ndim(right) or labels.has_labels(right):
        return False
    columns = (each for each in data if isinstance(each, list | tuple | np.ndarray | pd.Series))
    return not any(len(each) == len(right) and as_floats(each) is not None for each in columns)


def require_no_labels(name: str, value: Any) -> None:
    """Integers that rise, such as 1, 2 and 3, say no more than a list's positions."""
    if isinstance(value, dict | pd.Series) and labels.has_labels(value):
        keys = pd.Index(list(value.keys()))
        if not (keys.dtype.kind in "iu" and keys.is_monotonic_increasing):
            raise Failed(Cause("any.unasked-labels").verdict(name))
