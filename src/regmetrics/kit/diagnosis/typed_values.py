"""Whether a typed answer is the kind of thing asked for, before asking whether it is right."""

import re
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.diagnosis.python_errors import DECIMAL_COMMA
from regmetrics.kit.language import N_, _
from regmetrics.kit.verdict import Failed

SEVERAL = list | tuple | dict | np.ndarray | pd.Series | pd.DataFrame

_QUOTED = Mistake(
    "any.number-as-text",
    N_("Text in place of a number"),
    N_("`{name}` is text. Write the number alone, with no quotes and no unit."),
)
_NOT_ONE_NUMBER = Mistake(
    "any.not-one-number",
    N_("Several values in place of one"),
    N_("`{name}` holds a list or a table, and the task asks for one number. Is a step missing?"),
)
_NOT_A_NUMBER = Mistake(
    "any.not-a-number",
    N_("Not a number"),
    N_(
        "`{name}` should be a number, and it is something else. If you call a function there, "
        "check that the call has its brackets and that it is not inside `print`."
    ),
)
WRONG_LENGTH = Mistake(
    "any.list-length",
    N_("A list of the wrong length"),
    N_(
        "`{name}` should have {count} values, and it has {given}. Check that commas separate the "
        "values, and that any decimals have a point."
    ),
)
_APPENDED_AGAIN = Mistake(
    "any.appended-again",
    N_("A list filled more than once"),
    N_(
        "`{name}` should have {count} values, and it has {given}. A loop with `append` adds to "
        "the list each time it runs: start from an empty list, in the same cell as the loop."
    ),
)
_NOT_A_LIST = Mistake(
    "any.not-a-list",
    N_("Not the list asked for"),
    N_(
        "`{name}` should be a list of {count} numbers: between square brackets, with commas "
        "between them and no quotes."
    ),
)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)


def typed(name: str, value: Any, like: Any) -> Any:
    """`value` as a float or an array of floats, whichever `like` is. Raises Failed otherwise."""
    if np.ndim(like):
        return _several(name, value, len(like))
    if is_number(value):
        return float(value)
    if has_decimal_comma(value):
        raise Failed(DECIMAL_COMMA.verdict(_("`{name}` has a comma in it.").format(name=name)))
    if isinstance(value, str):
        raise Failed(_QUOTED.verdict(name=name))
    raise Failed(
        (_NOT_ONE_NUMBER if isinstance(value, SEVERAL) else _NOT_A_NUMBER).verdict(name=name)
    )


def _several(name: str, value: Any, count: int) -> np.ndarray:
    if isinstance(value, SEVERAL):
        if len(value) != count:
            mistake = _APPENDED_AGAIN if _is_appended_again(value, count) else WRONG_LENGTH
            raise Failed(mistake.verdict(name=name, count=str(count), given=str(len(value))))
        items = list(value.values() if isinstance(value, dict) else value)
        if not isinstance(value, pd.DataFrame) and all(map(is_number, items)):
            return np.array(items, dtype=float)
    raise Failed(_NOT_A_LIST.verdict(name=name, count=str(count)))


def _is_appended_again(value: Any, count: int) -> bool:
    if not (isinstance(value, list) and value and all(map(is_number, value))) or len(value) % count:
        return False
    # Decimal commas double a list too, but into whole numbers that do not repeat.
    repeats = value[-count:] == value[-2 * count : -count]
    return repeats or all(isinstance(item, float) for item in value)


def has_decimal_comma(value: Any) -> bool:
    if isinstance(value, str):
        return re.fullmatch(r"\s*-?\d+,\d+\s*", value) is not None
    is_pair = isinstance(value, tuple) and len(value) == 2
    return is_pair and is_number(value[0]) and isinstance(value[1], int)
