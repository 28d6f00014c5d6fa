"""What the student's process reports, read without trusting it."""

import base64
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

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
MOST_EXPRESSIONS = 400
MOST_NUMBERS = 10_000


class Slip(StrEnum):
    """What the text of a function shows about how it ends."""

    CODE_AFTER_RAISE = "code after raise"
    CODE_BEFORE_RAISE = "code before raise"
    CODE_AFTER_RETURN = "code after return"
    RETURN_IN_LOOP = "return in loop"
    INDENTED_RETURN = "indented return"
    RETURNS_A_VALUE = "returns a value"


class Rereading(StrEnum):
    """A way to read a cell as its author may have meant it."""

    CARET_AS_POWER = "caret as power"
    DOUBLE_AS_SQUARE = "double as square"
    MINUS_IN_BRACKETS = "minus in brackets"


class Kind(StrEnum):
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


@dataclass(frozen=True)
class Error:
    """`type` is one of ERROR_TYPES. `text` and `line` are the student's, so untrusted."""

    type: str
    text: str
    line: str = ""
    # The variable or attribute that was not found, and what the attribute was asked of.
    name: str = ""
    owner: Kind = Kind.OTHER
    # How to meet it again: the answer's name and, for a function, the encoded arguments.
    answer: str = ""
    arguments: list[Any] | None = None

    @property
    def own_type(self) -> str:
        """The name of its own class, which may inherit from `type`."""
        return self.text.partition(":")[0]


@dataclass(frozen=True)
class Call:
    value: Any
    error: Error | None
    printed: bool
    changed_inputs: bool
    used_library: bool
    kind: Kind = Kind.OTHER
    # The value of a complex result that has no imaginary part.
    real_part: Any = None


@dataclass(frozen=True)
class Lookup:
    """One name in the student's notebook."""

    is_bound: bool
    value: Any = None
    is_function: bool = False
    # The name held a function until `mae = mae(...)`; the calls went to that function.
    was_overwritten: bool = False
    # The function reads a table, a list or a number from the notebook.
    reads_notebook_data: bool = False
    # What stopped the last cell that should have set the name.
    cell_error: Error | None = None
    # That cell stopped before setting it, so any value is from an earlier run.
    is_stale: bool = False
    slips: tuple[Slip, ...] = ()
    calls: tuple[Call, ...] = ()
    # Where there is no answer: names in the notebook that look like this one.
    similar_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Value:
    """A whole column, or a single number for each time that an expression was worked out."""

    numbers: np.ndarray
    is_column: bool

    @property
    def last(self) -> Any:
        """What the expression gave the last time."""
        return self.numbers if self.is_column else self.numbers[-1]


@dataclass(frozen=True, eq=False)
class Expression:
    """A piece of the student's code. Its texts are untrusted."""

    code: str
    statement: str
    # The call that led into the student's helper function, if it stands in one.
    call: str
    # The name of its operator or node in `ast`; or "Loop", or "Notebook" for a global variable.
    role: str
    # The variable that keeps it, and the name of the column that it gave.
    name: str
    column: str
    # That variable is a parameter, whose argument is then lost.
    replaces_argument: bool
    # For each input. None where it was not reached or gave no numbers. A loop gives its rounds.
    values: tuple[Value | None, ...]
    sources: list["Expression"] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Scene:
    """The expression that failed, and the kinds of the objects in it, from left to right."""

    error: str
    code: str
    role: str
    # How the function that it calls is written, its name, and the library that it is from.
    written_as: str
    name: str
    library: str
    kinds: tuple[Kind, ...]
    lengths: tuple[int, ...]


@dataclass(frozen=True)
class Trace:
    """The expressions stand in the order in which they were worked out, and then the result."""

    expressions: tuple[Expression, ...] = ()
    scene: Scene | None = None
    rereadings: dict[Rereading, Any] = field(default_factory=dict)


def parse_reply(reply: Any, name: str, inputs: list[list[Any]]) -> Lookup:
    """A reply that is malformed, or that skips a call, reads as an object of no use."""
    try:
        found = Lookup(
            is_bound=bool(reply["is_bound"]),
            value=decode(reply["value"]),
            is_function=bool(reply["is_function"]),
            was_overwritten=bool(reply["was_overwritten"]),
            reads_notebook_data=bool(reply["reads_notebook_data"]),
            cell_error=_error(reply["cell_error"], name, None),
            is_stale=bool(reply["is_stale"]),
            slips=tuple(slip for slip in Slip if slip in reply["slips"]),
            calls=tuple(_call(*each, name) for each in zip(reply["calls"], inputs, strict=False)),
            similar_names=tuple(map(_text, reply["similar_names"][:MOST_NAMES])),
        )
    except (LookupError, TypeError, ValueError):
        return Lookup(is_bound=True, value=Opaque())
    is_whole = len(found.calls) in (0, len(inputs))
    return found if is_whole else Lookup(is_bound=True, value=Opaque())


def parse_trace(reply: Any, runs: int) -> Trace:
    """A reply that is malformed reads as an empty trace."""
    with suppress(LookupError, TypeError, ValueError, AttributeError, OverflowError):
        records = reply.get("expressions", [])[:MOST_EXPRESSIONS]
        expressions = tuple(_expression(record, runs) for record in records)
        for expression, record in zip(expressions, records, strict=True):
            places = record["sources"][:MOST_EXPRESSIONS]
            expression.sources.extend(expressions[place] for place in places)
        rereadings = reply.get("rereadings", {})
        return Trace(
            expressions,
            _scene(reply["failure"]) if "failure" in reply else None,
            {each: decode(rereadings[each]) for each in Rereading if each in rereadings},
        )
    return Trace()


def _expression(record: Any, runs: int) -> Expression:
    code, statement, call, role, name, column = (
        _text(record[key]) for key in ("code", "statement", "call", "role", "name", "column")
    )
    values = tuple(_value(record["values"][run]) for run in range(runs))
    return Expression(code, statement, call, role, name, column, bool(record["replaces"]), values)


def _value(record: Any) -> Value | None:
    if record is None:
        return None
    numbers = np.frombuffer(base64.b64decode(record["numbers"]), "<f8")[:MOST_NUMBERS]
    is_column = bool(record["is_column"])
    return Value(numbers, is_column) if is_column or len(numbers) else None


def _scene(record: Any) -> Scene:
    error, code, role, written_as, name, library = (
        _text(record[key]) for key in ("error", "code", "role", "written_as", "name", "library")
    )
    kinds, lengths = tuple(map(Kind, record["kinds"])), tuple(map(int, record["lengths"]))
    return Scene(error, code, role, written_as, name, library, kinds, lengths)


def _call(record: Any, arguments: list[Any], name: str) -> Call:
    return Call(
        value=decode(record["value"]),
        error=_error(record["error"], name, arguments),
        printed=bool(record["printed"]),
        changed_inputs=bool(record["changed_inputs"]),
        used_library=bool(record["used_library"]),
        kind=Kind(record["kind"]),
        real_part=decode(record["real_part"]),
    )


def _error(record: Any, answer: str, arguments: list[Any] | None) -> Error | None:
    if record is None:
        return None
    known_type = ERROR_TYPES[ERROR_TYPES.index(record["type"])]
    text, line, name = (_text(record[key]) for key in ("text", "line", "name"))
    return Error(known_type, text, line, name, Kind(record["owner"]), answer, arguments)


def _text(text: Any) -> str:
    if not isinstance(text, str):
        raise TypeError("not text")
    return text[:MAX_TEXT]
