"""The inputs on which a function is tried, and what came of each."""

import math
from collections.abc import Callable, Sized
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.diagnosis.mistakes import Formula
from regmetrics.kit.diagnosis.typed_values import is_number
from regmetrics.kit.probe.plain import Opaque, encode
from regmetrics.kit.probe.records import Call


@dataclass(frozen=True)
class Raises:
    """The outcome of a call that ends with this type of error."""

    type: str


@dataclass(frozen=True, eq=False)
class Case:
    """One input. What is worked out from it is kept, since every student gets the same."""

    arguments: tuple[Any, ...]
    reference: Formula
    convert: Callable[[Any], Any]
    raises: type[Exception] | tuple[()]

    @cached_property
    def encoded(self) -> list[Any]:
        return [encode(argument) for argument in self.arguments]

    @cached_property
    def expected(self) -> Any:
        try:
            return self._value_of(self.reference)
        except self.raises as error:
            return Raises(getattr(self.raises, "__name__", type(error).__name__))

    def outcome_of(self, mistake: Formula) -> Any:
        """What a function with this mistake would give, be it an error."""
        try:
            return self._value_of(mistake)
        except (ArithmeticError, LookupError, ValueError) as error:
            return Raises(type(error).__name__)

    def on_rows(self, rows: Any) -> Any:
        """The right value for only these rows of each argument."""
        return self.reference(*(np.asarray(each)[rows] for each in self.converted))

    def on_all_pairs(self) -> Any:
        """The right value if each row of one argument met every row of the other."""
        return self.reference(*(grid.ravel() for grid in np.meshgrid(*self.converted)))

    def _value_of(self, formula: Formula) -> Any:
        return formula(*deepcopy(self.converted))

    @cached_property
    def converted(self) -> list[Any]:
        return [self.convert(argument) for argument in self.arguments]


@dataclass(frozen=True)
class Trial:
    """One call of the student's function."""

    case: Case
    call: Call

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self.case.arguments

    @property
    def expected(self) -> Any:
        return self.case.expected

    @property
    def rows(self) -> int:
        """The length of the first argument, or 0 if that is no column or table."""
        first = self.arguments[0] if self.arguments else None
        return len(first) if isinstance(first, Sized) and not isinstance(first, str | dict) else 0

    @property
    def is_right(self) -> bool:
        return self.gives(self.expected)

    @property
    def was_refused(self) -> bool:
        """Whether the function turned its input down on purpose, in any way."""
        if error := self.call.error:
            return error.type == "AssertionError" or error.line.startswith("raise ")
        return isinstance(self.call.value, str | Opaque | None)

    def gives(self, outcome: Any) -> bool:
        if not (error := self.call.error):
            return agree(self.call.value, outcome)
        # Where NumPy gives nan or inf, Python's own numbers stop.
        is_undefined = is_number(outcome) and not math.isfinite(outcome)
        return error.type == "ZeroDivisionError" if is_undefined else _raises(outcome, error.type)


def _raises(outcome: Any, error_type: str) -> bool:
    return isinstance(outcome, Raises) and outcome.type == error_type


def agree(given: Any, right: Any) -> bool:
    """Whether two values are the same, but for their containers and floating point's noise."""
    if is_number(right):
        if not is_number(given) or math.isnan(right):
            return is_number(given) and math.isnan(given)
        return math.isclose(given, right, rel_tol=1e-6, abs_tol=0 if right else 1e-9)
    if isinstance(right, dict | pd.DataFrame):
        has_its_keys = isinstance(given, dict | pd.DataFrame | pd.Series) and (
            set(given.keys()) == set(right.keys())
        )
        return has_its_keys and all(agree(given[key], right[key]) for key in right)
    if isinstance(right, np.ndarray) and right.ndim == 0:
        return agree(given, right.item())
    if isinstance(right, sequences := list | tuple | np.ndarray | pd.Series | pd.Index):
        is_as_long = isinstance(given, sequences) and len(given) == len(right)
        return is_as_long and all(map(agree, given, right))
    return bool(encode(given) == encode(right) != encode(Opaque())) or (
        isinstance(given, set) and given == right
    )
