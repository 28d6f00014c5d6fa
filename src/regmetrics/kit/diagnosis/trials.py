"""The inputs on which an answer is tried, and what came of each."""

import math
from collections.abc import Callable, Sized
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from regmetrics.kit.diagnosis.labels import Difference, first_difference, is_table
from regmetrics.kit.diagnosis.mistakes import Formula
from regmetrics.kit.probe.plain import Opaque, encode, is_number
from regmetrics.kit.probe.records import CallRecord


@dataclass(frozen=True)
class Raises:
    """The outcome of a call that ends with this type of error."""

    type: str


@dataclass(frozen=True, eq=False)
class Case:
    """One input. What is worked out from it is kept, since every student gets the same."""

    arguments: tuple[Any, ...]
    reference: Formula
    convert: Callable[[Any], Any] = lambda argument: argument
    raises: type[Exception] | tuple[()] = ()
    # To how many decimals a typed value must agree.
    decimals: int = 0
    # Whether the order of a table's rows counts, or the column by which they are sorted.
    ordered: bool | str = False
    # To how many decimals a table's numbers may be rounded.
    rounding: int | None = None

    def agrees(self, given: Any, right: Any) -> bool:
        return not self.difference(given, right) if is_table(right) else agree(given, right)

    def difference(self, given: Any, right: Any) -> Difference | None:
        return first_difference(given, right, self._cells_agree, self.ordered)

    def _cells_agree(self, given: Any, right: Any) -> bool:
        if self.rounding is not None and is_number(given) and is_number(right):
            return bool(abs(given - right) <= 0.500001 * 10.0**-self.rounding)
        return agree(given, right)

    @cached_property
    def encoded(self) -> list[Any]:
        return [encode(argument) for argument in self.arguments]

    @cached_property
    def expected(self) -> Any:
        try:
            return self._value_of(self.reference)
        except self.raises as error:
            return Raises(getattr(self.raises, "__name__", type(error).__name__))

    @cached_property
    def is_perfect(self) -> bool:
        """Two equal columns tend to come out right whatever the slip."""
        return len(self.arguments) == 2 and agree(*self.arguments)

    def outcome_of(self, mistake: Formula) -> Any:
        """What a function with this mistake would give, be it an error."""
        try:
            return self._value_of(mistake)
        except (ArithmeticError, LookupError, ValueError) as error:
            return Raises(type(error).__name__)

    def on_other_data(self, data: list[Any]) -> Any:
        return self.outcome_of(lambda *_arguments: self.reference(*data))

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


@dataclass(frozen=True, eq=False)
class TypedCase(Case):
    """The data of a task whose answer is typed or computed, with its right value."""

    right: Any = None

    @cached_property
    def expected(self) -> Any:
        return self.right

    def agrees(self, given: Any, right: Any) -> bool:
        is_value = given is not None and not isinstance(right, Raises)
        return is_value and rounds_to(given, right, self.decimals)

    def _value_of(self, formula: Formula) -> Any:
        return formula(*self.arguments)


@dataclass(frozen=True, eq=False)
class Trial:
    """One call of the student's function, or the value that they gave for a task's data."""

    case: Case
    call: CallRecord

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

    @cached_property
    def is_right(self) -> bool:
        return self.gives(self.expected)

    @property
    def is_perfect(self) -> bool:
        return self.case.is_perfect

    @property
    def gives_no_number(self) -> bool:
        return is_number(self.expected) and not (self.call.error or is_number(self.call.value))

    @property
    def has_error_of_notation(self) -> bool:
        error = self.call.error
        return error is not None and error.type in ("TypeError", "AttributeError", "NameError")

    @property
    def was_refused(self) -> bool:
        """Whether the function turned its input down on purpose, in any way."""
        if error := self.call.error:
            return error.type == "AssertionError" or error.line.startswith("raise ")
        return isinstance(self.call.value, str | Opaque | None)

    def gives(self, outcome: Any) -> bool:
        if not (error := self.call.error):
            return self.case.agrees(self.call.value, outcome)
        # Where NumPy gives nan or inf, Python's own numbers stop.
        is_undefined = is_number(outcome) and not math.isfinite(outcome)
        return error.type == "ZeroDivisionError" if is_undefined else _raises(outcome, error.type)


def _raises(outcome: Any, error_type: str) -> bool:
    return isinstance(outcome, Raises) and outcome.type == error_type


def rounds_to(given: Any, value: Any, decimals: int) -> bool:
    """A tie may be rounded either way, and more decimals than asked for are welcome."""
    if np.shape(given) != np.shape(value):
        return False
    with np.errstate(all="ignore"):
        return bool(np.all(np.abs(given - np.asarray(value)) <= 0.500001 * 10.0**-decimals))


def agree(given: Any, right: Any) -> bool:
    """Whether two values are the same, but for their containers and floating point's noise."""
    if is_number(right):
        if not is_number(given) or math.isnan(right):
            return is_number(given) and math.isnan(given)
        return math.isclose(given, right, rel_tol=1e-6, abs_tol=0 if right else 1e-9)
    if is_table(right):
        return not first_difference(given, right, agree)
    if isinstance(right, dict):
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
