"""Whether a typed answer is the kind of thing asked for, before asking whether it is right."""

import re
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis.evidence import Cause
from regmetrics.kit.language import _
from regmetrics.kit.probe.plain import is_number
from regmetrics.kit.verdict import Failed

SEVERAL = list | tuple | dict | np.ndarray | pd.Series | pd.DataFrame


def as_numbers(name: str, value: Any, like: Any) -> Any:
    """`value` as a float or an array of floats, whichever `like` is. Raises Failed otherwise."""
    if cause := wrong_form(name, value, like):
        raise Failed(cause.verdict(name))
    return as_floats(value)


def as_floats(value: Any) -> Any:
    """A number as a float, and several as an array. None for anything else."""
    if not isinstance(value, SEVERAL) or isinstance(value, pd.DataFrame):
        return float(value) if is_number(value) else None
    items = list(value.values() if isinstance(value, dict) else value)
    return np.array(items, dtype=float) if all(map(is_number, items)) else None


def wrong_form(name: str, value: Any, like: Any) -> Cause | None:
    is_several = isinstance(value, SEVERAL)
    if np.ndim(like):
        fields = {"count": str(len(like)), "given": str(len(value) if is_several else 1)}
        if is_number(value):
            return Cause("any.not-a-list/one-number", fields=fields, opening="")
        if isinstance(value, list) and any(item is ... for item in value):
            return Cause("any.dots-left-in", opening="")
        if isinstance(value, list) and any(isinstance(item, SEVERAL) for item in value):
            return Cause("any.not-a-list/nested", fields=fields, opening="")
        if is_several and len(value) != len(like):
            return Cause(_wrong_length(name, value), fields=fields, opening="")
        is_list = is_several and as_floats(value) is not None
        return None if is_list else Cause("any.not-a-list", fields=fields, opening="")
    if is_number(value):
        return None
    if has_decimal_comma(value):
        return Cause(
            "any.decimal-comma", opening=_("`{name}` has a comma in it.").format(name=name)
        )
    if isinstance(value, str):
        return Cause("any.number-as-text", opening="")
    return Cause("any.not-one-number" if is_several else "any.not-a-number", opening="")


def has_decimal_comma(value: Any) -> bool:
    if isinstance(value, str):
        return re.fullmatch(r"\s*-?\d+(,\d+)+\s*", value) is not None
    if not (isinstance(value, tuple) and len(value) > 1 and all(map(is_number, value))):
        return False
    # Python reads `1,300,000` as (1, 300, 0), and `1,300.5` as (1, 300.5).
    is_thousands = isinstance(value[0], int) and all(n == 0 or 100 <= n < 1000 for n in value[1:])
    return is_thousands or (len(value) == 2 and isinstance(value[1], int))


def _wrong_length(name: str, value: Any) -> str:
    # Commas are to blame only where the values are typed in.
    if isinstance(value, list | tuple) and value and workspace.trace(name).is_typed_in:
        return "any.list-length"
    return "any.list-length/one" if len(value) == 1 else "any.list-length/computed"
