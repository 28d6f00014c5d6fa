"""Values as JSON and back. Decoding builds only numbers, text, containers and tables."""

import math
from array import array
from collections import deque
from collections.abc import KeysView, ValuesView
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

MAX_ITEMS = 200_000
MAX_DEPTH = 12

_CONTAINERS = {"list": list, "tuple": tuple, "set": set}
_DTYPES = {np.dtype(code).name: np.dtype(code) for code in "?bBhHiIqQefd"}
# NumPy works a type's name out anew each time.
_DTYPE_NAMES = {dtype: name for name, dtype in _DTYPES.items()}


@dataclass(frozen=True, eq=False)
class Opaque:
    """An object that is not plain data. It equals nothing, and it is false."""

    def __bool__(self) -> bool:
        return False


class OversizedValue(Opaque):
    """Data that was too large to send."""


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)


def number_as_typed(value: Any, digits: int = 6) -> str:
    """A number or a list of numbers, with a decimal point in every language, as in Python."""
    if np.ndim(value):
        return "[" + ", ".join(number_as_typed(item, digits) for item in value) + "]"
    rounded = float(f"{value:.{digits}g}") if abs(value) < 10**digits else float(value)
    return f"{rounded + 0:.15g}"


def encode(value: Any, most_cells: int | None = None) -> Any:
    """JSON-safe data. What is too large, too deep or of another kind becomes opaque."""
    if most_cells and isinstance(value, pd.Series | pd.DataFrame) and value.size > most_cells:
        return {"kind": "too large"}
    try:
        return _Encoder().encode(value, 0)
    except OverflowError:
        return {"kind": "too large"}


def decode(data: Any) -> Any:
    """The value that `data` describes, or Opaque if it describes none."""
    try:
        return _decode(data)
    except (ArithmeticError, LookupError, TypeError, ValueError, RecursionError):
        return Opaque()


class _Encoder:
    def __init__(self) -> None:
        self.room = MAX_ITEMS

    def encode(self, value: Any, depth: int) -> Any:
        if value is None:
            return None
        if value is ...:
            return {"kind": "ellipsis"}
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, str):
            self._reserve(len(value), depth)
            return str.__str__(value)
        if isinstance(value, int | Integral):
            float(value)  # Overflows on an integer too long for JSON.
            return int(value)
        if isinstance(value, float | Real | Decimal):
            number = float(value)
            return number if math.isfinite(number) else {"kind": "float", "text": str(number)}
        if value is pd.NA or value is pd.NaT:
            return self.encode(math.nan, depth)
        if isinstance(value, date | np.datetime64):
            return {"kind": "date", "text": pd.Timestamp(value).isoformat()}
        # As labels, such as those of `pd.cut`, these need only to be told apart.
        if isinstance(value, pd.Interval | pd.Period | pd.Timedelta):
            return self.encode(str(value), depth)
        return self._collection(value, depth + 1)

    def _collection(self, value: Any, depth: int) -> Any:
        if isinstance(value, pd.Series):
            values = self._collection(value.to_numpy(), depth)
            name = self.encode(value.name, depth)
            return {"kind": "series", "array": values, "name": name, **self._index(value, depth)}
        if isinstance(value, pd.DataFrame):
            columns = [self._collection(column.to_numpy(), depth) for _, column in value.items()]
            names = self._items(value.columns, depth)
            return {"kind": "frame", "names": names, "arrays": columns, **self._index(value, depth)}
        if isinstance(value, pd.api.extensions.ExtensionArray | pd.Index):
            return self._collection(value.to_numpy(), depth)
        if isinstance(value, ValuesView | KeysView | range | deque | array):
            return {"kind": "list", "items": self._items(value, depth)}
        if isinstance(value, np.ndarray):
            if value.dtype.kind in "Mm":
                value = pd.Index(value.ravel()).to_numpy(object).reshape(value.shape)
            if value.ndim == 0:
                return self._items([value.item()], depth)[0]
            self._reserve(value.size, depth)
            items = value.ravel().tolist()
            dtype = _DTYPE_NAMES.get(value.dtype) or value.dtype.name
            if not _is_json_already(value):
                items = [self.encode(item, depth) for item in items]
            return {"kind": "array", "dtype": dtype, "shape": list(value.shape), "items": items}
        if isinstance(value, dict):
            keys, items = self._items(value, depth), self._items(value.values(), depth)
            return {"kind": "dict", "keys": keys, "values": items}
        for kind, container in _CONTAINERS.items():
            if isinstance(value, container):
                return {"kind": kind, "items": self._items(value, depth)}
        return {"kind": "opaque"}

    def _index(self, table: Any, depth: int) -> dict[str, Any]:
        index = table.index
        is_default = isinstance(index, pd.RangeIndex) and (index.start, index.step) == (0, 1)
        labels = None if is_default else self._items(index, depth)
        return {"index": labels, "levels": self._items(index.names, depth)}

    def _items(self, items: Any, depth: int) -> list[Any]:
        self._reserve(len(items), depth)
        return [self.encode(item, depth) for item in items]

    def _reserve(self, count: int, depth: int) -> None:
        self.room -= count
        if self.room < 0 or depth > MAX_DEPTH:
            raise OverflowError


def _is_json_already(values: np.ndarray) -> bool:
    is_numeric = type(values) is np.ndarray and values.dtype in _DTYPE_NAMES
    return is_numeric and (values.dtype.kind != "f" or bool(np.isfinite(values).all()))


def _decode(data: Any) -> Any:
    if data is None or isinstance(data, (bool, str)):
        return data
    if isinstance(data, (int, float)):
        float(data)  # Refuses an integer that no later arithmetic could take.
        return data
    kind = data["kind"]
    if kind == "ellipsis":
        return ...
    if kind == "too large":
        return OversizedValue()
    if kind == "date":
        return pd.Timestamp(data["text"])
    if kind == "float":
        return float(data["text"])
    if kind == "array":
        return _array(data)
    if kind == "dict":
        return dict(zip(_each(data["keys"]), _each(data["values"]), strict=True))
    if kind in ("series", "frame"):
        return _table(data)
    return _CONTAINERS[kind](_each(data["items"]))


def _table(data: Any) -> Any:
    index = None if data["index"] is None else _each(data["index"])
    levels = _each(data.get("levels", [None]))
    if len(levels) > 1:
        index = pd.MultiIndex.from_tuples(index, names=levels)
    if data["kind"] == "series":
        table = pd.Series(_array(data["array"]), index=index, name=_decode(data["name"]))
    else:
        columns = dict(zip(_each(data["names"]), map(_array, data["arrays"]), strict=True))
        if any(column.ndim != 1 for column in columns.values()):
            raise ValueError("a column would be repeated to fill the table")
        table = pd.DataFrame(columns, index=index)
    table.index.names = levels
    return table


def _each(items: Any) -> list[Any]:
    return [item if type(item) is float else _decode(item) for item in items]


def _array(data: Any) -> np.ndarray:
    items, shape = _each(data["items"]), data["shape"]
    if not shape or max(shape) > MAX_ITEMS or (not items and len(shape) > 2):
        raise ValueError("not the shape of an array that was encoded")
    dtype = _DTYPES.get(data["dtype"], np.dtype(object))
    with np.errstate(all="ignore"):
        return np.fromiter(items, dtype, count=len(items)).reshape(shape)
