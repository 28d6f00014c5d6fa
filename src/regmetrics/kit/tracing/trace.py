"""What a replay reports, read without trusting it."""

import base64
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

import numpy as np

from regmetrics.kit.probe.plain import decode
from regmetrics.kit.probe.records import ObjectKind, parse

MOST_EXPRESSIONS = 400
MOST_NUMBERS = 10_000

# The name of a node or an operator in `ast`, of which these matter, or else of a special part.
_Node = Literal["Attribute", "BitXor", "Call", "Compare", "Constant", "Div", "MatMult", "Name"]
Syntax = Literal[_Node, "Subscript", "Loop", "Notebook", "Return"]


class Rereading(StrEnum):
    """A way to read a cell as its author may have meant it. Each is the id of its mistake."""

    CARET_AS_POWER = "any.caret"
    DOUBLE_AS_SQUARE = "any.doubled"
    MINUS_IN_BRACKETS = "any.minus-outside-power"
    SUM_IN_BRACKETS = "any.only-last-term"


@dataclass(frozen=True)
class TracedValue:
    """A whole column, or a single number for each time that an expression was worked out."""

    numbers: np.ndarray
    is_column: bool

    @property
    def last(self) -> Any:
        """What the expression gave the last time."""
        return self.numbers if self.is_column else self.numbers[-1]

    def shaped_like(self, step: Any) -> Any:
        """In a loop, an expression gives a column row by row, or a total by its last value."""
        return self.numbers if np.ndim(step) else self.last


@dataclass(frozen=True, eq=False)
class Expression:
    """A piece of the student's code. Its texts are untrusted."""

    code: str
    statement: str
    # The call that led into the student's helper function, if it stands in one.
    call: str
    # "Notebook" is a global variable, and "Return" is the result.
    syntax: Syntax
    # The variable that keeps it, and whether that is a parameter, whose argument is then lost.
    name: str
    replaces_argument: bool
    # For each input. None where it was not reached or gave no numbers. A loop gives its rounds.
    values: list[TracedValue | None] = field(default_factory=list, init=False)
    sources: list["Expression"] = field(default_factory=list, init=False, repr=False)

    def upstream(self, stops_at: Callable[["Expression"], bool] | None = None) -> set["Expression"]:
        """Itself, and all that it comes from."""
        found, pending = {self}, [self]
        while pending:
            sources = set(pending.pop().sources) - found
            found |= sources
            pending += (each for each in sources if not (stops_at and stops_at(each)))
        return found

    @property
    def is_total(self) -> bool:
        """Whether its value goes round a loop and comes back to it."""
        return any(self in each.upstream() for each in self.sources)

    @property
    def times(self) -> list[int]:
        """How often it gave a single number, on each input."""
        return [len(each.numbers) if each and not each.is_column else 0 for each in self.values]


@dataclass(frozen=True)
class FailedExpression:
    """Where the code stopped, and the kinds of the objects there, from left to right."""

    error: str
    code: str
    # Its syntax, or what the code was doing with it, as "Unpacking" or "Truth".
    doing: str
    # How the function that it calls is written, its name, and the library that it is from.
    written_as: str
    name: str
    library: str
    kinds: tuple[ObjectKind, ...]
    lengths: tuple[int, ...]
    # The kinds of those whose type Python's message names.
    blamed: tuple[ObjectKind, ...] = ()
    # A label was not found, among rows whose index is other than 0, 1, 2…
    has_own_labels: bool = False
    # One is a column held in two dimensions.
    has_column_vector: bool = False


@dataclass(frozen=True)
class Trace:
    """The expressions stand in the order in which they were worked out, and then the result."""

    expressions: tuple[Expression, ...] = ()
    failure: FailedExpression | None = None
    # Each with the result that the code would then give.
    rereadings: tuple[tuple[Rereading, Any], ...] = ()

    @property
    def used(self) -> list[Expression]:
        """The expressions that the result comes from, in order."""
        used = self.expressions[-1].upstream() if self.expressions else set()
        return [each for each in self.expressions if each in used]

    @property
    def is_typed_in(self) -> bool:
        """Whether the values are written out in the cell, and not computed from other data."""
        return not any(each.syntax in ("Notebook", "Call", "Loop") for each in self.used)


def parse_trace(reply: Any, runs: int) -> Trace:
    """A reply that is malformed reads as an empty trace."""
    with suppress(LookupError, TypeError, ValueError, AttributeError, OverflowError):
        records = reply.get("expressions", [])[:MOST_EXPRESSIONS]
        expressions = tuple(parse(Expression, record) for record in records)
        for expression, record in zip(expressions, records, strict=True):
            expression.values.extend(_unpacked(record["values"][run]) for run in range(runs))
            places = record["sources"][:MOST_EXPRESSIONS]
            expression.sources.extend(expressions[place] for place in places)
        reread = tuple((Rereading(key), decode(v)) for key, v in reply.get("rereadings", ()))
        return Trace(expressions, parse(FailedExpression | None, reply.get("failure")), reread)
    return Trace()


def _unpacked(record: Any) -> TracedValue | None:
    if record is None:
        return None
    numbers = np.frombuffer(base64.b64decode(record["numbers"]), "<f8")[:MOST_NUMBERS]
    is_column = bool(record["is_column"])
    return TracedValue(numbers, is_column) if is_column or len(numbers) else None
