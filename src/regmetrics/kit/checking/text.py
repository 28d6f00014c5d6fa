"""Numbers and inputs as a student would write them."""

from typing import Any

import numpy as np
import pandas as pd


def number(value: Any, digits: int = 6) -> str:
    """A number or a list of numbers, with a decimal point in every language, as in Python."""
    if np.ndim(value):
        return "[" + ", ".join(number(item, digits) for item in value) + "]"
    rounded = float(f"{value:.{digits}g}") if abs(value) < 10**digits else float(value)
    return f"{rounded + 0:.15g}"


def apart(given: float, right: float) -> tuple[str, str]:
    """Two numbers with enough digits to look different."""
    digits = next((n for n in (6, 9) if number(given, n) != number(right, n)), 15)
    return number(given, digits), number(right, digits)


def as_code(values: Any) -> str:
    """An expression that makes these values again, for the student to experiment with."""
    options = ""
    if hasattr(values, "dtype") and values.dtype.itemsize < 8:
        options += f', dtype="{values.dtype}"'
    if isinstance(values, pd.Series):
        if list(values.index) != list(range(len(values))):
            options += f", index={values.index.tolist()}"
        return f"pd.Series({values.tolist()}{options})"
    if isinstance(values, np.ndarray):
        return f"np.array({values.tolist()}{options})"
    return repr(values)
