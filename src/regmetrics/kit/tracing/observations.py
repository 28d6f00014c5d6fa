"""What a replay sees of each expression, and how that is put as plain data."""

import ast
import base64
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.probe.records import MAX_TEXT, kind_of
from regmetrics.kit.tracing.trace import MOST_NUMBERS


class Observation:
    """One expression, over all the times that it was worked out."""

    def __init__(
        self, node: ast.AST, text: str, statement: ast.AST | None, call: "Observation | None" = None
    ) -> None:
        self.node, self._text, self._statement, self._call = node, text, statement, call
        is_loop = isinstance(node, ast.For | ast.While | ast.comprehension)
        self.syntax = "Loop" if is_loop else type(getattr(node, "op", node)).__name__
        # The variable that keeps its value.
        self.name = ""
        self.replaces_argument = False
        self.sources: set[Observation] = set()
        self.callee: Any = None
        # Why its value is not what the student meant, which only shows when that is used.
        self.surprise = ""
        self.arguments: list[Observation] = []
        # By run: a number for each time, or the last whole column; None for any other thing.
        self.values: dict[int, list[float] | np.ndarray | None] = {}

    def note(self, run: int, value: Any) -> None:
        """Keep the numbers in a value."""
        if isinstance(value, Real | np.bool_ | complex):
            earlier = self.values.get(run)
            numbers = self.values[run] = earlier if isinstance(earlier, list) else []
            numbers.append(_as_float(value))
            return
        self.values[run] = _as_column(value)

    def count_rounds(self, run: int, more: int) -> None:
        rounds = self.values.get(run)
        self.values[run] = [more + (rounds[0] if isinstance(rounds, list) else 0)]

    def earlier_surprise(self) -> str:
        """The surprise in any value that this one comes from."""
        found, pending = {self}, [self]
        while pending:
            sources = pending.pop().sources - found
            found |= sources
            pending += sources
        return max(each.surprise for each in found)

    @property
    def code(self) -> str:
        return self._written(self.node)

    def as_data(self, runs: int, places: dict["Observation", int]) -> dict[str, Any]:
        return {
            "code": self.code,
            "statement": self._written(self._statement or self.node),
            "call": self._call.code if self._call else "",
            "syntax": self.syntax,
            "name": self.name,
            "replaces_argument": self.replaces_argument,
            "sources": sorted(places[each] for each in self.sources if each in places),
            "values": [_packed(self.values.get(run)) for run in range(runs)],
        }

    def _written(self, node: ast.AST) -> str:
        """The student's own text, on one line. Of a block, only its first line."""
        match node:
            case ast.For(target, items) | ast.comprehension(target, items):
                return f"for {self._written(target)} in {self._written(items)}"
            case ast.If(test) | ast.While(test):
                return f"{type(node).__name__.lower()} {self._written(test)}"
        if not hasattr(node, "lineno"):
            return ""
        if node.lineno != node.end_lineno:  # type: ignore[attr-defined]
            return ast.unparse(node)[:MAX_TEXT]
        line = self._text.split("\n")[node.lineno - 1].encode()
        return line[node.col_offset : node.end_col_offset].decode(errors="replace")[:MAX_TEXT]  # type: ignore[attr-defined]


@dataclass(frozen=True)
class ObservedFailure:
    """The expression at which a replay stopped, and the objects that it was working on."""

    error: Exception
    observation: Observation
    doing: str
    operands: list[Any]

    def as_data(self) -> dict[str, Any]:
        node = self.observation.node
        subject = node.func if isinstance(node, ast.Call) else node
        first = self.operands[0] if self.operands else None
        is_of_kind = isinstance(self.error, TypeError | AttributeError)
        return {
            "error": type(self.error).__name__,
            "code": self.observation.code,
            "doing": (is_of_kind and self.observation.earlier_surprise()) or self.doing,
            "written_as": type(subject).__name__,
            "name": getattr(subject, "id", None) or getattr(subject, "attr", ""),
            "library": str(getattr(first, "__module__", "")).partition(".")[0],
            "kinds": [kind_of(operand) for operand in self.operands[:8]],
            "lengths": [len(each) for each in self.operands[:8] if _as_column(each) is not None],
            "blamed": [kind_of(each) for each in self.operands[1:8] if self._is_blamed(each)],
            "has_own_labels": isinstance(self.error, KeyError) and _has_own_labels(first),
            "has_column_vector": any(map(_is_column_vector, self.operands)),
        }

    def _is_blamed(self, operand: Any) -> bool:
        # A class is a usual argument, as in `astype(int)`, and many messages have the word "type".
        name = "None" if operand is None else type(operand).__name__
        return not isinstance(operand, type) and name in str(self.error)


def _has_own_labels(indexed: Any) -> bool:
    # `.loc` keeps its Series or table in `obj`. A table's own brackets take a column.
    rows = indexed if isinstance(indexed, pd.Series) else getattr(indexed, "obj", None)
    if not isinstance(rows, pd.Series | pd.DataFrame):
        return False
    return not rows.index.equals(pd.RangeIndex(len(rows)))


def _is_column_vector(value: Any) -> bool:
    return isinstance(value, np.ndarray | pd.DataFrame) and value.shape[1:] == (1,)


def _as_float(number: Any) -> float:
    if isinstance(number, complex):
        return number.real if number.imag == 0 else np.nan
    return float(number) if abs(number) < 1e308 or isinstance(number, float) else np.inf


def _as_column(value: Any) -> np.ndarray | None:
    if isinstance(value, list | tuple):
        is_numeric = len(value) <= MOST_NUMBERS and all(isinstance(item, Real) for item in value)
        return np.array([_as_float(item) for item in value]) if is_numeric and value else None
    if isinstance(value, pd.Series | pd.Index | np.ndarray) and value.dtype.kind in "biuf":
        return np.array(value, dtype=float).ravel() if value.size <= MOST_NUMBERS else None
    return None


def _packed(values: list[float] | np.ndarray | None) -> dict[str, Any] | None:
    """Numbers as bytes, since JSON takes long to write thousands of them."""
    if values is None:
        return None
    numbers = np.asarray(values, dtype="<f8")[-MOST_NUMBERS:].tobytes()
    return {
        "numbers": base64.b64encode(numbers).decode(),
        "is_column": not isinstance(values, list),
    }
