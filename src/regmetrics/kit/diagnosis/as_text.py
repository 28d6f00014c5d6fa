"""Numbers and inputs as a student would write them."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.probe.plain import Opaque, is_number
from regmetrics.kit.probe.plain import number_as_typed as number

LONGEST_VALUE = 160
LONGEST_QUOTE = 120


def quoted(code: str) -> str:
    """A student's code as a code span, on one line."""
    line = " ".join("".join(c if c.isprintable() and c != "`" else " " for c in code).split())
    return f"`{line if len(line) <= LONGEST_QUOTE else line[: LONGEST_QUOTE - 1] + '…'}`"


def apart(given: Any, right: Any) -> tuple[str, str]:
    """Two values, numbers with enough digits to look different."""
    if not (is_number(given) and is_number(right)):
        return _short(given), _short(right)
    digits = next((n for n in (6, 9) if number(given, n) != number(right, n)), 15)
    return number(given, digits), number(right, digits)


def _short(value: Any) -> str:
    if is_number(value):
        return number(value)
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("list")
    text = "?" if isinstance(value, Opaque) else repr(getattr(value, "tolist", lambda: value)())
    return f"`{textwrap.shorten(text, LONGEST_VALUE, placeholder='…')}`"


def as_code(values: Any) -> str:
    """An expression that makes these values again, for the student to experiment with."""
    if isinstance(values, pd.DataFrame):
        return f"pd.DataFrame({values.to_dict('list')})"
    options = ""
    if hasattr(values, "dtype") and getattr(values.dtype, "itemsize", 8) < 8:
        options += f', dtype="{values.dtype}"'
    if isinstance(values, pd.Series):
        if list(values.index) != list(range(len(values))):
            options += f", index={values.index.tolist()}"
        return f"pd.Series({values.tolist()}{options})"
    if isinstance(values, np.ndarray):
        return f"np.array({values.tolist()}{options})"
    return repr(values)
