"""The usual causes of Python's errors, each as the id of its mistake."""

import builtins
import math
import re

import numpy as np
import pandas as pd

from regmetrics.kit import subject
from regmetrics.kit.diagnosis.as_text import quoted
from regmetrics.kit.diagnosis.evidence import Cause
from regmetrics.kit.diagnosis.mistakes import unnamed
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.records import ErrorRecord, ObjectKind
from regmetrics.kit.tracing.trace import FailedExpression

_LIBRARIES = ("np", "numpy", "pd", "pandas", "math", "cmath", "statistics")
_COLUMNS = {ObjectKind.SERIES, ObjectKind.MASK, ObjectKind.ARRAY}
_LISTS = {ObjectKind.LIST, ObjectKind.TUPLE}
_FUNCTIONS = {ObjectKind.FUNCTION, ObjectKind.METHOD}
_FOR_ONE_NUMBER = ("float", "int", "round", "range")
_FOR_SEVERAL = ("sum", "len", "max", "min", "zip", "list", "mean", "fmean", "fsum")
# Code that Python cannot read has no objects, so it is known by its text.
_UNREADABLE = (
    (r"[²³]", "any.raised-digit"),
    (r"[−–—×÷·√“”‘’\u00a0]", "any.pasted-symbol"),
    (r"\.\.\.\s*[\w\"']|[\w\"'\])]\s*\.\.\.", "any.dots-left-in"),
    (r"\b\d+\.[a-z]+\(", "any.method-on-number"),
    (r"\d,0\d", "any.decimal-comma"),
)


def cause_of(error: ErrorRecord, failure: FailedExpression | None) -> Cause:
    """The mistake behind an error, if it or the expression at which a replay stopped shows one.

    The subject's own ERRORS, which are patterns to find in the error's text, are tried first.
    """
    described = f"{error.type}: {error.text}\n{error.line}"
    patterns = subject.declared("ERRORS")
    known = next((each for pattern, each in patterns if re.search(pattern, described)), None)
    advice = unnamed(
        N_("Run that code in a new cell, one step at a time, to see which step fails.")
    )
    if error.is_unreadable:
        return Cause(known or _unreadable(error))
    if not failure or failure.error != error.own_type:
        return Cause(known or _evident(error) or advice)
    earlier = {"NoReturn": "any.none/from-helper", "HiddenColumn": "any.hidden-column"}.get(
        failure.doing
    )
    mistake = known or earlier or _evident(error) or _in_expression(failure) or advice
    return Cause(mistake, stops_at(failure))


def stops_at(failure: FailedExpression) -> str:
    return _("Python stops at {code}.").format(code=quoted(failure.code)) if failure.code else ""


def _unreadable(error: ErrorRecord) -> str:
    if error.type == "IndentationError" or "outside function" in error.text:
        return "any.indentation"
    code = error.line.partition("#")[0]
    return next(
        (mistake for pattern, mistake in _UNREADABLE if re.search(pattern, code)), "any.syntax"
    )


def _evident(error: ErrorRecord) -> str | None:
    """The cause when the error itself shows it, as with a missing variable or attribute."""
    name, owner = error.name, error.owner
    if error.type == "RecursionError":
        return "any.calls-itself"
    if error.own_type == "UnboundLocalError":
        return "any.no-value-yet"
    if error.type == "NameError":
        is_called = f"{name}(" in error.line and (hasattr(math, name) or hasattr(np, name))
        return "any.missing-import" if name in _LIBRARIES or is_called else "any.unknown-name"
    if error.type != "AttributeError" or not name:
        return None
    of_series, of_numpy = hasattr(pd.Series, name), isinstance(getattr(np, name, None), np.ufunc)
    if of_series and owner in _LISTS:
        return "any.list-as-series"
    if of_series and owner is ObjectKind.NUMBER:
        return "any.number-as-series"
    if of_numpy and owner in {ObjectKind.NUMBER, *_COLUMNS}:
        return "any.function-as-method"
    return _out_of_place({owner}) or (
        "any.mask-as-table" if owner is ObjectKind.MASK else "any.no-such-method"
    )


def _out_of_place(kinds: set[ObjectKind]) -> str | None:
    """The cause when a value is of a kind that nothing can be computed from."""
    if kinds & _FUNCTIONS:
        return "any.missing-brackets"
    causes = {
        ObjectKind.DOTS: "any.dots-left-in",
        ObjectKind.NONE: "any.none",
        ObjectKind.GENERATOR: "any.generator",
    }
    return next((mistake for kind, mistake in causes.items() if kind in kinds), None)


def _in_expression(failure: FailedExpression) -> str | None:
    kinds = set(failure.kinds)
    match failure.doing, failure.kinds:
        case "Arguments", _:
            return "any.parameters"
        case "Truth" | "Not", _:
            return "any.series-as-number" if kinds & _COLUMNS else None
        case "Loop", _:
            return "any.loop-over-number" if ObjectKind.NUMBER in kinds else _out_of_place(kinds)
        case "Unpacking", _:
            return "any.unpacking"
        case "OwnCheck", _:
            return "any.own-check"
        case "BitXor", _:
            return "any.caret"
        case "Subscript", (owner, key):
            return "any.no-such-row" if failure.error == "IndexError" else _in_brackets(owner, key)
        case "Call", (function, *arguments):
            return _in_call(failure, function, set(arguments))
    if failure.error == "ZeroDivisionError":
        return "any.divides-by-zero"
    if failure.error == "TypeError" and kinds & _LISTS and not _out_of_place(kinds):
        return "any.list-as-series" if ObjectKind.LIST in kinds else "any.tuple"
    return "any.unequal-lengths" if len(set(failure.lengths)) > 1 else _out_of_place(kinds)


def _in_brackets(owner: ObjectKind, key: ObjectKind) -> str | None:
    if owner in _FUNCTIONS:
        return "any.square-brackets"
    if owner is ObjectKind.NUMBER:
        return "any.number-as-series"
    if key is ObjectKind.TEXT:
        causes = {
            ObjectKind.MASK: "any.mask-as-table",
            ObjectKind.SERIES: "any.already-a-column",
            ObjectKind.TABLE: "any.no-such-column",
            ObjectKind.TUPLE: "any.tuple",
        }
        return causes.get(owner) or _out_of_place({owner})
    is_row = key is ObjectKind.NUMBER and owner in _COLUMNS | _LISTS
    return "any.no-such-row" if is_row else _out_of_place({owner, key})


def _in_call(
    failure: FailedExpression, function: ObjectKind, arguments: set[ObjectKind]
) -> str | None:
    if function not in _FUNCTIONS:
        if function is ObjectKind.DOTS:
            return "any.dots-left-in"
        if failure.written_as == "Attribute":
            return "any.not-a-method"
        is_name = failure.written_as == "Name"
        if is_name and (hasattr(builtins, failure.name) or function is ObjectKind.NUMBER):
            return "any.not-callable"
        is_indexable = function in {ObjectKind.TABLE, ObjectKind.DICT, *_COLUMNS, *_LISTS}
        is_key = bool(arguments) and arguments <= {
            ObjectKind.TEXT,
            ObjectKind.NUMBER,
            ObjectKind.MASK,
        }
        if is_indexable and is_key and (is_name or ObjectKind.NUMBER not in arguments):
            return "any.round-brackets"
        return (
            "any.not-callable/missing-times"
            if arguments and function in {ObjectKind.NUMBER, *_COLUMNS}
            else None
        )
    if failure.name in ("sum", "max", "min") and failure.written_as == "Name":
        # Python's own take a generator as they take a list.
        arguments = arguments - {ObjectKind.GENERATOR}
    if failure.name not in ("apply", "map") and (cause := _out_of_place(arguments)):
        return cause
    if arguments & _COLUMNS and (failure.library == "math" or failure.name in _FOR_ONE_NUMBER):
        return "any.series-as-number"
    if (
        arguments == {ObjectKind.NUMBER}
        and failure.library == "math"
        and failure.error == "ValueError"
    ):
        return "any.outside-domain"
    if (
        arguments == {ObjectKind.NUMBER}
        and failure.name in _FOR_SEVERAL
        and function is ObjectKind.FUNCTION
    ):
        return "any.number-as-series"
    return "any.list-as-series" if failure.name == "abs" and arguments & _LISTS else None
