"""Comparing a Series, a DataFrame or a dict with the right one, by its labels.

An index of integers with no name only numbers the rows, which sorting and `reset_index` change.
The rows of such a table are known by what they hold.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.probe.plain import OversizedValue, decode, encode, is_number

Agrees = Callable[[Any, Any], bool]
Columns = dict[Any, list[Any]]
_SINGLE = {str, int, float, bool, pd.Timestamp}
_NESTED = (list, tuple, dict, np.ndarray, pd.Series, pd.DataFrame)
# The name of a Series' only column.
VALUES = ""


@dataclass(frozen=True)
class Difference:
    """The id of a common mistake, and the column and the row's label at which it shows."""

    mistake: str
    column: Any = VALUES
    row: Any = None


def is_table(value: Any) -> bool:
    if isinstance(value, dict):
        return not any(isinstance(each, _NESTED) for each in value.values())
    return isinstance(value, pd.Series | pd.DataFrame)


def has_labels(value: Any) -> bool:
    if isinstance(value, pd.Series | pd.DataFrame):
        return value.index.dtype.kind not in "iu" or value.index.name is not None
    return isinstance(value, dict)


def first_difference(
    given: Any, right: Any, agrees: Agrees, ordered: bool | str = False
) -> Difference | None:
    """None if `given` is right. `ordered` is True, or the column by which the rows are sorted."""
    if (table := arranged_like(given, right)) is None:
        return Difference(no_table(given))
    wanted = as_frame(right)
    own, due = _columns(table), _columns(wanted)
    rows, due_rows = _plain(table.index), _plain(wanted.index)
    if own.keys() != due.keys():
        return _of_columns(list(own), list(due), rows)
    is_numbered = not has_labels(table) and rows == list(range(len(rows)))
    # Numbers such as the hours 0 to 23 may be a Series' labels. A dict's keys always are.
    may_be_labels = isinstance(given, dict) or (is_table(given) and set(rows) <= set(due_rows))
    if has_labels(right) and rows and is_numbered and not may_be_labels:
        return Difference("any.not-grouped" if len(rows) > 2 * len(due_rows) else "any.no-labels")
    is_grouped = None not in (*table.index.names, *wanted.index.names)
    if is_grouped and table.index.nlevels != wanted.index.nlevels and set(rows) != set(due_rows):
        return Difference("any.other-label/levels")
    names = table.index.name, wanted.index.name
    if None not in names and names[0] != names[1] and set(rows) != set(due_rows):
        return Difference("any.other-label/grouped", names[0])
    difference = _by_label(own, due, rows, due_rows, agrees)
    if difference and not (has_labels(right) and wanted.index.is_unique):
        if has_labels(right):
            # A label that repeats does not tell one row, so it counts as one more column.
            own, due = own | {None: rows}, due | {None: due_rows}
        is_renumbered = due_rows == list(range(len(due_rows))) and set(rows) != set(due_rows)
        if is_numbered or is_renumbered or len(due) > 1:
            difference = _by_content(own, due, agrees)
    sorting = [ordered] if isinstance(ordered, str) and ordered in due else list(due)
    if ordered and not difference and any(_wrong(own[c], due[c], agrees) for c in sorting):
        return Difference("any.row-order")
    return difference


def no_table(value: Any) -> str:
    """The mistake of a value that does not arrive as a table."""
    if is_number(value):
        return "any.not-a-table/one-number"
    return "any.table-too-large" if isinstance(value, OversizedValue) else "any.not-a-table"


def as_frame(table: Any) -> pd.DataFrame:
    if isinstance(table, dict):
        table = pd.Series(table, dtype=object) if is_table(table) else pd.DataFrame(table)
    return table.to_frame(VALUES) if isinstance(table, pd.Series) else table


def arranged_like(given: Any, right: Any) -> pd.DataFrame | None:
    """`given`, with labels in its index or in its columns as `right` has them. None if no table."""
    if isinstance(given, list | tuple | np.ndarray) and not isinstance(right, pd.DataFrame):
        given = pd.Series(list(given), dtype=object)
    if not isinstance(given, dict | pd.Series | pd.DataFrame):
        return None
    if isinstance(given, pd.Series) and isinstance(right, pd.DataFrame):
        given = pd.DataFrame(given)  # The column takes the Series' name.
    try:
        table = as_frame(given)
    except (TypeError, ValueError):  # Such as a dict of lists of different lengths.
        return None
    wanted = as_frame(right)
    levels, own_levels = list(wanted.index.names), set(table.index.names)
    if None not in levels and set(levels) <= set(table.columns) - set(wanted.columns):
        table = table.set_index(levels)
    elif own_levels <= set(wanted.columns) - set(table.columns):
        table = table.reset_index()
    elif len(own_levels) == table.index.nlevels > 1 and own_levels == set(levels):
        table = table.reorder_levels(levels)
    is_one_column = len(table.columns) == 1 and not isinstance(right, pd.DataFrame)
    return table.set_axis([VALUES], axis="columns") if is_one_column else table


def in_order_of(given: Any, right: pd.Series) -> list[Any]:
    """The values of a Series or a dict that has the labels of `right`, in the order of those."""
    table = arranged_like(given, right)
    assert table is not None
    values = dict(zip(_plain(table.index), table[VALUES], strict=True))
    return [values[label] for label in _plain(right.index)]


def _of_columns(own: list[Any], due: list[Any], rows: list[Any]) -> Difference:
    if set(rows) == set(due):
        return Difference("any.transposed")
    if due == [VALUES]:
        return Difference("any.several-columns")
    if missing := [name for name in due if name not in own]:
        return Difference("any.missing-column", missing[0])
    return Difference("any.extra-column", next(name for name in own if name not in due))


def _by_label(
    own: Columns, due: Columns, rows: list[Any], due_rows: list[Any], agrees: Agrees
) -> Difference | None:
    if rows == due_rows:
        return _of_cells(own, due, due_rows, agrees)
    counts, due_counts = Counter(rows), Counter(due_rows)
    extra, missing = list(counts - due_counts), list(due_counts - counts)
    if extra and extra[0] in due_counts:
        return Difference("any.repeated-label", row=extra[0])
    if extra:
        return Difference("any.other-label" if missing else "any.extra-rows", row=extra[0])
    if missing:
        return Difference("any.missing-rows/one" if len(rows) == 1 else "any.missing-rows")
    places = defaultdict(list)
    for place, label in reversed(list(enumerate(rows))):
        places[label].append(place)
    order = [places[label].pop() for label in due_rows]
    arranged = {name: [values[place] for place in order] for name, values in own.items()}
    return _of_cells(arranged, due, due_rows, agrees)


def _of_cells(own: Columns, due: Columns, rows: list[Any], agrees: Agrees) -> Difference | None:
    for name, right in due.items():
        if wrong := _wrong(own[name], right, agrees):
            return Difference(_of_values(own[name], right, wrong, agrees), name, rows[wrong[0]])
    return None


def _by_content(own: Columns, due: Columns, agrees: Agrees) -> Difference | None:
    columns, due_columns = [own[name] for name in due], list(due.values())
    if len(columns[0]) != len(due_columns[0]):
        keys = ([_sorting_keys(c).astype(str).tolist() for c in t] for t in (columns, due_columns))
        counts, due_counts = (Counter(zip(*each, strict=True)) for each in keys)
        if counts > due_counts or counts < due_counts:
            return Difference("any.extra-rows" if counts > due_counts else "any.missing-rows")
        return Difference("any.row-count")
    if not (faulty := [name for name in due if _wrong(own[name], due[name], agrees)]):
        return None
    # The values of a Series say nothing of their rows, so their places must.
    if len(due) > 1 and _are_alike(columns, due_columns, agrees):
        return None
    for name in faulty:
        if not _are_alike([own[name]], [due[name]], agrees):
            is_empty = None in own[name] and None not in due[name]
            return Difference("any.empty-values" if is_empty else "any.other-values", name)
    return Difference("any.rows-mixed")


def _of_values(own: list[Any], due: list[Any], wrong: list[int], agrees: Agrees) -> str:
    if own[wrong[0]] is None:
        return "any.empty-values"
    if len(wrong) == 1:
        return "any.one-value"
    return "any.mislabelled" if _are_alike([own], [due], agrees) else "any.other-values"


def _are_alike(own: list[list[Any]], due: list[list[Any]], agrees: Agrees) -> bool:
    """Whether these columns hold the same rows, in any order."""
    pairs = zip(_sorted(own), _sorted(due), strict=True)
    return not any(_wrong(values, right, agrees) for values, right in pairs)


def _sorted(columns: list[list[Any]]) -> list[list[Any]]:
    order = np.lexsort([_sorting_keys(values) for values in reversed(columns)]).tolist()
    return [[values[place] for place in order] for values in columns]


def _sorting_keys(values: list[Any]) -> np.ndarray:
    """Numbers lose their last bits, so that floating point's noise moves no row."""
    if set(map(type, values)) <= {int, float, bool, type(None)}:
        fraction, exponent = np.frexp(np.array(values, float))
        return np.ldexp(fraction.round(9), exponent)
    return np.array([str(v.value if isinstance(v, pd.Timestamp) else v) for v in values])


def _wrong(own: list[Any], due: list[Any], agrees: Agrees) -> list[int]:
    """The first two places at which the values differ. Most are equal, which is quicker to see."""
    places = (
        place
        for place, (value, right) in enumerate(zip(own, due, strict=True))
        if not (type(value) in _SINGLE and type(right) in _SINGLE and value == right)
        and not agrees(value, right)
    )
    return list(islice(places, 2))


def _columns(table: pd.DataFrame) -> Columns:
    return dict(zip(_plain(table.columns), (_plain(c) for _name, c in table.items()), strict=True))


def _plain(values: Any) -> list[Any]:
    """As they come from a student's process, and with None for any kind of missing value."""
    items = [v if type(v) in _SINGLE else decode(encode(v)) for v in values.tolist()]
    return [None if type(item) is float and item != item else item for item in items]
