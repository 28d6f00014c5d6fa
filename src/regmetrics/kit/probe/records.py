"""What the student's process reports, read without trusting it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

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


class Slip(StrEnum):
    """A fault that shows in the text of a function."""

    CODE_AFTER_RAISE = "code after raise"
    RETURN_IN_LOOP = "return in loop"


@dataclass(frozen=True)
class Error:
    """`type` is one of ERROR_TYPES. `text` and `line` are the student's, so untrusted."""

    type: str
    text: str
    line: str = ""


@dataclass(frozen=True)
class Call:
    value: Any
    error: Error | None
    printed: bool
    changed_inputs: bool
    used_library: bool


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


def parse_reply(reply: Any, calls: int) -> Lookup:
    """A reply that is malformed, or that skips a call, reads as an object of no use."""
    try:
        found = Lookup(
            is_bound=bool(reply["is_bound"]),
            value=decode(reply["value"]),
            is_function=bool(reply["is_function"]),
            was_overwritten=bool(reply["was_overwritten"]),
            reads_notebook_data=bool(reply["reads_notebook_data"]),
            cell_error=_error(reply["cell_error"]),
            is_stale=bool(reply["is_stale"]),
            slips=tuple(slip for slip in Slip if slip in reply["slips"]),
            calls=tuple(_call(record) for record in reply["calls"][:calls]),
        )
    except (LookupError, TypeError, ValueError):
        return Lookup(is_bound=True, value=Opaque())
    return found if len(found.calls) in (0, calls) else Lookup(is_bound=True, value=Opaque())


def _call(record: Any) -> Call:
    return Call(
        value=decode(record["value"]),
        error=_error(record["error"]),
        printed=bool(record["printed"]),
        changed_inputs=bool(record["changed_inputs"]),
        used_library=bool(record["used_library"]),
    )


def _error(record: Any) -> Error | None:
    if record is None:
        return None
    known_type = ERROR_TYPES[ERROR_TYPES.index(record["type"])]
    return Error(known_type, _text(record["text"]), _text(record["line"]))


def _text(text: Any) -> str:
    if not isinstance(text, str):
        raise TypeError("not text")
    return text[:MAX_TEXT]
