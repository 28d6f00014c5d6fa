"""The price of each operation of a replay, paid before it is done.

A clock cannot stop `9 ** 9 ** 9`, which is one operation, and not every system can limit memory.
So the work is foreseen from the operands. Most operations take time in proportion to their size;
those that can make much from little are named here.
"""

import math
import re
from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.tracing.allowlist import Refused

MOST_MOVES = 20_000
# A move is what one expression of plain Python costs. These cost as much.
_ITEMS_A_MOVE = 20
_CELLS_A_MOVE = 500
_MOVES_FOR_PANDAS = 10

_LARGEST_INTEGER = 2**63 - 1
_LARGEST_EXPONENT = 64
_MOST_COLUMNS = 100
_DEEPEST_LIST = 4
# These of their operands are amounts of work, as in `np.zeros(10**9)` or `round(5, -10**9)`.
_AMOUNTS = {
    **dict.fromkeys(("arange", "range", "ones", "zeros"), slice(None)),
    **dict.fromkeys(("around", "diff", "fromiter", "repeat", "round", "tile"), slice(1, None)),
    **dict.fromkeys(("full_like", "ones_like", "value_counts", "zeros_like"), slice(2, None)),
    "full": slice(1),
}
# On anything but numbers, these repeat or format it, as in `"ab" * 10**9`.
_MULTIPLYING = "dot inner matmul mod mul multiply pow power prod remainder square vdot"
# They set each row of a table against every other.
_PAIRING = ("corrcoef", "cov")
# They take the name of a method as text.
_DISPATCHING = ("agg", "aggregate", "apply", "transform")
_ARITHMETIC = ("add", "sub", "mul", "truediv", "pow")
_SUMMARIES = ("abs", "count", "max", "mean", "median", "min", "size", "sqrt", "std", "sum", "var")
_GROWING = {*_AMOUNTS, *_MULTIPLYING.split(), *_PAIRING, *_DISPATCHING, "sum", "reduce", "shift"}
_TABLES = np.ndarray | pd.Series | pd.DataFrame | pd.Index


class Exhausted(BaseException):
    """The replay has used up its moves."""


class Budget:
    """What one run of a replay may still spend. What it cannot afford is refused."""

    def __init__(self) -> None:
        self.moves = MOST_MOVES

    def spend(self, moves: float = 1) -> None:
        self.moves -= math.ceil(moves)
        if self.moves < 0:
            raise Exhausted

    def keep(self, value: Any) -> Any:
        """Pay for a value that an expression gave. A lazy one is worked out, to know its size."""
        if isinstance(value, Iterator):
            items = []
            for item in value:
                self.spend()
                items.append(self.keep(item))
            return (item for item in items)
        self.spend(self._weight(value) // 1)
        return value

    def allow(self, name: str, operands: Sequence[Any], keywords: dict[str, Any]) -> None:
        """Pay for the operator or function `name`. A method's owner is its first operand."""
        given = [*operands, *keywords.values()]
        if _is_unbounded(name, operands, given):
            raise Refused
        if name == "getitem" or name == "setitem":
            given = [given[0], *_rows_asked_for(given[1])]
        # A keyword such as `bins=` or `shape=` is an amount too.
        counted = [*operands[_AMOUNTS.get(name, slice(0))], *keywords.values()]
        if name == "arange":
            steps = (*operands[2:3], keywords.get("step", 1))
            counted += [1 / step for step in steps if np.ndim(step) == 0 and step]
        elif name == "mul" and any(isinstance(each, list | tuple) for each in given):
            repeats = Real if all(map(_is_flat, given)) else Real | _TABLES
            counted = [each for each in given if isinstance(each, repeats)]
        amount = math.prod(map(_amount, counted))
        sizes = [max(1, _cells(each)) for each in given]
        if name in _PAIRING and not all(map(_is_flat, given)):
            sizes *= 2
        is_row_by_row = all(map(_is_flat, given)) and name != "DataFrame"
        cells = amount * (max(sizes, default=1) if is_row_by_row else math.prod(sizes))
        is_pandas = any(isinstance(each, pd.Series | pd.DataFrame) for each in given)
        if (price := cells // _CELLS_A_MOVE + is_pandas * _MOVES_FOR_PANDAS) > self.moves / 4:
            raise Refused
        self.spend(price)

    def _weight(self, value: Any, depth: int = 0) -> float:
        """The moves that it takes to go through a value."""
        value = _contents(value)
        if isinstance(value, int) and abs(value) > _LARGEST_INTEGER:
            raise Refused
        if isinstance(value, pd.DataFrame) and len(value.columns) > _MOST_COLUMNS:
            raise Refused
        if isinstance(value, _TABLES):
            weight = _cells(value) / _CELLS_A_MOVE + (_MOVES_FOR_PANDAS if depth else 0)
        elif isinstance(value, str | range | list | tuple | set | dict):
            weight = _cells(value, deep=False) / _ITEMS_A_MOVE
        else:
            return 0
        for item in _items(value):
            if weight > self.moves or depth > _DEEPEST_LIST:
                break
            weight += self._weight(item, depth + 1)
        if weight > self.moves or depth > _DEEPEST_LIST:
            raise Refused
        return weight


def _is_unbounded(name: str, operands: Sequence[Any], given: list[Any]) -> bool:
    """Whether the sizes of the operands say nothing about the work."""
    leaves = [leaf for each in given for leaf in _leaves(each)]
    texts = [leaf for leaf in leaves if isinstance(leaf, str)]
    # A function that is handed to another is called out of our sight, as in `map(pow, a, b)`.
    handed = {getattr(leaf, "__name__", "") for leaf in leaves if callable(leaf)} - {"square"}
    if handed & _GROWING and name not in _ARITHMETIC:
        return not (name in _DISPATCHING and given[1:] in ([sum], [np.sum]))
    match name, given:
        case "pow", (int(base), int(exponent), *_):
            return abs(base) > 1 and exponent > _LARGEST_EXPONENT
        case "mul", (list() | tuple(), int()) | (int(), list() | tuple()):
            return False
        case "sum", (_, start) if not isinstance(start, Real):
            return True
        case "shift", (_, periods, *_) if not isinstance(periods, int):
            return True
        case "getitem" | "setitem", _:
            return False
    if name in _MULTIPLYING.split():
        # What is no data at all only raises an error, which is worth seeing.
        return any(_is_text_or_objects(leaf) or isinstance(leaf, Iterator) for leaf in leaves)
    if name in _DISPATCHING and not set(texts) <= {*_SUMMARIES, "columns", "index"}:
        return True
    # Text can ask for any width, as in `astype("U999999999")`.
    return name not in ("eq", "ne") and any(len(re.findall(r"\d", text)) > 2 for text in texts)


def _contents(value: Any) -> Any:
    """The table behind `.loc` or `.groupby(...)`, and the items behind `.values()`."""
    if type(value).__module__.startswith("pandas.") and not isinstance(value, _TABLES | type):
        return getattr(value, "obj", value)
    return list(value) if type(value).__name__.startswith("dict_") else value


def _items(value: Any) -> Sequence[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    return list(value) if isinstance(value, list | tuple | set) else ()


def _leaves(value: Any) -> Iterator[Any]:
    value = _contents(value)
    if isinstance(value, list | tuple | set | dict):
        yield from (leaf for item in _items(value) for leaf in _leaves(item))
    else:
        yield value


def _cells(value: Any, deep: bool = True) -> int:
    """How many cells it fills as an array or a table, where rows may have labels of their own."""
    value = _contents(value)
    if isinstance(value, _TABLES):
        return math.prod(max(1, length) for length in value.shape)
    if isinstance(value, str | range):
        return len(value)
    if not isinstance(value, list | tuple | set | dict):
        return 1
    if not deep or _is_flat(value):
        return len(value)
    return len(value) * sum(map(_cells, _items(value)))


def _is_flat(value: Any) -> bool:
    value = _contents(value)
    if isinstance(value, _TABLES):
        # Repeated labels are matched each with each.
        return value.ndim < 2 and (not isinstance(value, pd.Series) or value.index.is_unique)
    return not any(
        isinstance(item, _TABLES | list | tuple | dict | range) for item in _items(value)
    )


def _is_text_or_objects(value: Any) -> bool:
    if isinstance(value, _TABLES):
        types = value.dtypes if isinstance(value, pd.DataFrame) else [value.dtype]
        return any(each.kind not in "biufc" for each in types)
    return isinstance(value, str | np.dtype)


def _amount(value: Any) -> float:
    """How many things a number, a shape or a column of counts may ask for."""
    if isinstance(value, list | tuple):
        return math.prod(map(_amount, value))
    if isinstance(value, _TABLES | range) and np.asarray(value).dtype.kind in "iuf":
        return _amount(np.abs(np.ravel(value)).max(initial=1))
    return max(1.0, abs(float(value))) if isinstance(value, Real) else 1


def _rows_asked_for(key: Any) -> list[Any]:
    """A mask or a slice only picks among the rows. A list of labels can repeat them."""
    parts = key if isinstance(key, tuple) else (key,)
    return [each for each in parts if getattr(each, "dtype", None) != bool]  # noqa: E721
