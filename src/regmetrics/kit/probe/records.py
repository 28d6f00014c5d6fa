"""What the student's process reports, read without trusting it."""

from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from enum import StrEnum
from numbers import Complex, Real
from types import BuiltinMethodType, GeneratorType, MethodType, ModuleType, UnionType
from typing import Any, Literal, get_origin

import numpy as np
import pandas as pd

from regmetrics.kit.probe.plain import Opaque, decode

# Each type stands before those it inherits from.
ERROR_TYPES = (
    "NotImplementedError",
    "IndentationError",
    "SyntaxError",
    "NameError",
    "ImportError",
    "AttributeError",
    "TypeError",
    "ValueError",
    "KeyError",
    "IndexError",
    "ZeroDivisionError",
    "RecursionError",
    "AssertionError",
    "Exception",
)
MAX_TEXT = 300
MOST_NAMES = 5


class CodeShape(StrEnum):
    """What the text of a function shows about how it ends."""

    CODE_AFTER_RAISE = "code after raise"
    CODE_BEFORE_RAISE = "code before raise"
    CODE_AFTER_RETURN = "code after return"
    RETURN_IN_LOOP = "return in loop"
    INDENTED_RETURN = "indented return"
    RETURNS_A_VALUE = "returns a value"


class ObjectKind(StrEnum):
    """What sort of thing an object is."""

    NONE = "none"
    DOTS = "dots"
    NUMBER = "number"
    COMPLEX = "complex"
    TEXT = "text"
    LIST = "list"
    TUPLE = "tuple"
    DICT = "dict"
    ARRAY = "array"
    SERIES = "series"
    # A Series of True and False.
    MASK = "mask"
    TABLE = "table"
    GENERATOR = "generator"
    MODULE = "module"
    FUNCTION = "function"
    METHOD = "method"
    OTHER = "other"


_KINDS = (
    (type(None), ObjectKind.NONE),
    (type(...), ObjectKind.DOTS),
    (Real | np.bool_, ObjectKind.NUMBER),
    (Complex, ObjectKind.COMPLEX),
    (str, ObjectKind.TEXT),
    (list, ObjectKind.LIST),
    (tuple, ObjectKind.TUPLE),
    (dict, ObjectKind.DICT),
    (np.ndarray, ObjectKind.ARRAY),
    (pd.Series, ObjectKind.SERIES),
    (pd.DataFrame, ObjectKind.TABLE),
    (GeneratorType | map | zip, ObjectKind.GENERATOR),
    (ModuleType, ObjectKind.MODULE),
)


def kind_of(value: Any) -> ObjectKind:
    if isinstance(value, pd.Series) and value.dtype == bool:
        return ObjectKind.MASK
    for types, kind in _KINDS:
        if isinstance(value, types):
            return kind
    if isinstance(value, MethodType | BuiltinMethodType):
        return ObjectKind.FUNCTION if isinstance(value.__self__, ModuleType) else ObjectKind.METHOD
    # pandas' `iloc` can be called, but it is there to be indexed.
    is_function = callable(value) and not hasattr(type(value), "__getitem__")
    return ObjectKind.FUNCTION if is_function else ObjectKind.OTHER


@dataclass(frozen=True)
class ErrorRecord:
    """`type` is one of ERROR_TYPES. `text` and `line` are the student's, so untrusted."""

    type: str
    text: str
    line: str = ""
    # The variable or attribute that was not found, and what the attribute was asked of.
    name: str = ""
    owner: ObjectKind = ObjectKind.OTHER

    def __post_init__(self) -> None:
        if self.type not in ERROR_TYPES:
            raise ValueError("not a type of error that is reported")

    @property
    def is_unreadable(self) -> bool:
        return self.type in ("SyntaxError", "IndentationError")

    @property
    def quote(self) -> tuple[str, ...]:
        """The line that failed and Python's own words, for `Verdict.detail`."""
        return tuple(filter(None, (self.line, self.text)))

    @property
    def own_type(self) -> str:
        """The name of its own class, which may inherit from `type`."""
        return self.text.partition(":")[0]


@dataclass(frozen=True)
class CallRecord:
    value: Any
    error: ErrorRecord | None = None
    printed: bool = False
    changed_inputs: bool = False
    used_library: bool = False
    kind: ObjectKind = ObjectKind.OTHER


@dataclass(frozen=True)
class Lookup:
    """One name in the student's notebook."""

    is_bound: bool
    value: Any = None
    is_function: bool = False
    # A model of scikit-learn's, or a class of them.
    is_estimator: bool = False
    # The name held a function until `mae = mae(...)`; the calls went to that function.
    was_overwritten: bool = False
    # The function reads a table, a list or a number from the notebook.
    reads_notebook_data: bool = False
    # What stopped the last cell that should have set the name.
    cell_error: ErrorRecord | None = None
    # That cell stopped before setting it, so any value is from an earlier run.
    is_stale: bool = False
    # This name, or one that it is worked out from, whose value is from code that is gone.
    left_over: str = ""
    shape: tuple[CodeShape, ...] = ()
    calls: tuple[CallRecord, ...] = ()
    # Where there is no answer: names in the notebook that look like this one.
    similar_names: tuple[str, ...] = ()

    @property
    def is_blank(self) -> bool:
        is_empty_text = isinstance(self.value, str) and not self.value.strip()
        return not self.is_bound or self.value is ... or is_empty_text


def parse_lookup(reply: Any, calls: int) -> Lookup:
    """A reply that is malformed, or that skips a call, reads as an object of no use."""
    with suppress(LookupError, TypeError, ValueError):
        found: Lookup = parse(Lookup, reply)
        if len(found.calls) in (0, calls):
            return found
    return Lookup(is_bound=True, value=Opaque())


def parse(annotation: Any, data: Any) -> Any:
    """JSON as a value of this type. A record's fields that are left out have their defaults."""
    if annotation is Any:
        return decode(data)
    if isinstance(annotation, UnionType):
        return None if data is None else parse(annotation.__args__[0], data)
    if isinstance(annotation, type) and is_dataclass(annotation):
        given = (each for each in fields(annotation) if each.init and each.name in data)
        return annotation(**{each.name: parse(each.type, data[each.name]) for each in given})
    if get_origin(annotation) is tuple:
        return tuple(parse(annotation.__args__[0], each) for each in data)
    if annotation is str or get_origin(annotation) is Literal:
        # Unlike `str(data)`, this refuses what is not text.
        return str.__str__(data)[:MAX_TEXT]
    return annotation(data)
