"""What the cell behind a wrong number shows: slips of notation, and data that is not the task's."""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from regmetrics.kit.diagnosis import as_text
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake
from regmetrics.kit.diagnosis.python_errors import CARET
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.records import Expression, Rereading, Trace
from regmetrics.kit.tracing.matches import leading_to
from regmetrics.kit.tracing.steps import same

MOST_COLUMNS = 5

_DOUBLED = Mistake(
    "any.doubled",
    N_("Doubled in place of squared"),
    N_("The values are doubled, not squared. One asterisk multiplies; a power takes two."),
)
_MINUS_OUTSIDE = Mistake(
    "any.minus-outside-power",
    N_("A negative number squared without brackets"),
    N_(
        "Python reads `-3 ** 2` as −(3²), which is negative. Put a negative number in brackets "
        "first."
    ),
)
_OTHER_ROWS = Mistake(
    "any.other-rows",
    N_("The right working on the wrong rows"),
    N_(
        "The working is right, but the rows are not those of the task. Check the table and each "
        "condition of your filter."
    ),
)
_OTHER_COLUMN = Mistake(
    "any.other-column",
    N_("The right working on the wrong column"),
    N_("The working is right, but that column is not the one that the task names."),
)
_OTHER_DATA = Mistake(
    "any.other-data",
    N_("The right working on other data"),
    N_("The working is right, but the rows or the columns are not those of the task."),
)
_MEANT = {
    Rereading.CARET_AS_POWER: CARET,
    Rereading.DOUBLE_AS_SQUARE: _DOUBLED,
    Rereading.MINUS_IN_BRACKETS: _MINUS_OUTSIDE,
}


def is_typed_in(trace: Trace) -> bool:
    """Whether the values are written out in the cell, and not computed from other data."""
    used = leading_to(trace.expressions[-1]) if trace.expressions else ()
    return not any(each.role in ("Notebook", "Call", "Loop") for each in used)


def notation(trace: Trace, is_right: Callable[[Any], bool]) -> Mistake | None:
    """The slip of notation without which the cell gives the right answer."""
    meant = (_MEANT[each] for each, value in trace.rereadings.items() if is_right(value))
    has_caret = any(each.role == "BitXor" for each in trace.expressions)
    return next(meant, CARET if has_caret else None)


def other_data(
    trace: Trace, data: Sequence[Any], right: Formula, fits: Callable[[Any], bool]
) -> tuple[str, Mistake] | None:
    """What to say if the right formula, on the columns that the cell uses, gives its answer."""
    places = [i for i, each in enumerate(data) if isinstance(each, np.ndarray) and each.ndim == 1]
    due = [data[place] for place in places]
    for columns in permutations(named_columns(trace)[:MOST_COLUMNS], len(due)) if due else ():
        own = [each.values[0].numbers for each in columns if each.values[0]]
        odd = [
            each for each, one, other in zip(columns, own, due, strict=True) if not same(one, other)
        ]
        used = [dict(zip(places, own, strict=True)).get(i, each) for i, each in enumerate(data)]
        if not odd or len(set(map(len, own))) > 1 or not _fits(right, used, fits):
            continue
        fields = {"code": as_text.quoted(odd[0].code), "given": len(own[0]), "due": len(due[0])}
        if fields["given"] != fields["due"]:
            counts = _("Rows in {code}: {given}. Rows in the task: {due}.")
            return counts.format(**fields), _OTHER_ROWS
        if len(odd) == 1:
            return _("It uses {code}.").format(**fields), _OTHER_COLUMN
        if not any(same(one, other) for one in own for other in due):
            return _("It uses {code}.").format(**fields), _OTHER_DATA
    return None


def named_columns(trace: Trace) -> list[Expression]:
    """The different columns of tables that the result comes from."""
    used = leading_to(trace.expressions[-1]) if trace.expressions else set()
    found: list[Expression] = []
    for each in trace.expressions:
        value = each.values[0]
        is_column = each in used and each.role in ("Subscript", "Attribute", "Notebook")
        if is_column and value and value.is_column:
            earlier = (other.values[0] for other in found)
            if not any(other and same(value.numbers, other.numbers) for other in earlier):
                found.append(each)
    return found


def _fits(right: Formula, columns: list[Any], fits: Callable[[Any], bool]) -> bool:
    try:
        return fits(right(*columns))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return False
