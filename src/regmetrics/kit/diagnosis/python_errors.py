"""The usual causes of Python's errors, each as the id of its mistake."""

import builtins
import math
import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import TypeVar

import numpy as np
import pandas as pd

from regmetrics.kit import cell_code, subject
from regmetrics.kit.diagnosis.as_text import quoted
from regmetrics.kit.diagnosis.evidence import Cause
from regmetrics.kit.diagnosis.mistakes import unnamed
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.records import ErrorRecord, ObjectKind
from regmetrics.kit.tracing.trace import FailedExpression

_Found = TypeVar("_Found")
_LIBRARIES = ("np", "numpy", "pd", "pandas", "math", "cmath", "statistics", "plt", "sklearn")
_COLUMNS = {ObjectKind.SERIES, ObjectKind.MASK, ObjectKind.ARRAY}
_LISTS = {ObjectKind.LIST, ObjectKind.TUPLE}
_FUNCTIONS = {ObjectKind.FUNCTION, ObjectKind.METHOD}
_FOR_ONE_NUMBER = ("float", "int", "round", "range")
_FOR_SEVERAL = ("sum", "len", "max", "min", "zip", "list", "mean", "fmean", "fsum")
# Code that Python cannot read has no objects, so it is known by its text.
_UNREADABLE = (
    (r"[²³−–—×÷·√“”‘’\u00a0]", "any.pasted-symbol"),
    (r"\.\.\.\s*[\w\"']|[\w\"'\])]\s*\.\.\.", "any.dots-left-in"),
    (r"\b\d+\.[a-z]+\(", "any.method-on-number"),
    (r"\d,0\d|\w=\d+,\d+[,)]", "any.decimal-comma"),
    (r"(^|[=(,*/+-]|return)\s*\|[^|]+\|", "any.bars"),
    (r"\[[^\]]*\d\s*;", "any.semicolons"),
    (r"[=\[,]\s*-?[\d.]+(\s*[€$%]| +[^\W\d]\w*)\s*($|[,\]])", "any.unit-after-number"),
)
_KEYWORDS = ("def", "return", "for", "while", "if", "import", "from", "raise")
# What NumPy, pandas and scikit-learn say of a call that they refuse.
_REFUSALS = (
    (r"No axis named|axis -?\d+ is out of bounds", "any.no-such-axis"),
    (r"(unexpected|invalid|takes no) keyword arg|parameter is not supported", "any.no-such-option"),
    (
        r"Cannot (losslessly cast|convert non-finite)|out of bounds for u?int",
        "any.does-not-fit-type",
    ),
    (r"with 0 sample", "any.no-rows"),
    (r"inconsistent numbers of samples", "any.unequal-lengths"),
    (r"Expected (a 2-dimensional container|2D array, got 1D)", "any.column-for-table"),
    (r"could not convert string to float", "any.text-for-numbers"),
    (r"got estimator class instead", "any.not-a-model/step-is-class"),
    (r"All intermediate steps should be|Last step of Pipeline should", "any.pipeline-steps"),
    (r"requires y to be passed|missing 1 required positional argument: 'y'", "any.no-y"),
    (r"instance is not fitted yet", "any.not-fitted/part"),
    (r"Found unknown categories", "any.unknown-category"),
    (r"(^|KeyError: )\('[^']+'(, '[^']+')+\)$", "any.columns-without-list"),
    (r"Input (\w+ )?contains NaN", "any.missing-values"),
    (r"'(PathCollection|list|BarContainer)' .* '(set_)?([xy]label|title)'", "any.label-on-dots"),
    (r"not found in axis", "any.drop-without-columns"),
)
# Tried last, on Python's words and the line under them: a replay does not enter a model or a plot.
_WORDINGS = (
    (r"^(ImportError|ModuleNotFoundError)", "any.missing-import/not-found"),
    (r"InvalidParameterError|is not a valid", "any.option-value"),
    (r"least populated class|Supported target types", "any.stratified-numbers"),
    (r"at least 1 dimension|Singleton array|Expected sequence or array", "any.value-for-data"),
    (r"missing (a|\d+) required|but [01] were given", "any.missing-argument"),
    (r"positional arguments? but|too many positional|multiple values for", "any.unnamed-arguments"),
    (r"feature names should match|X has \d+ features, but", "any.columns-unlike-fit"),
    (r"^RecursionError", "any.calls-itself"),
    (r"x and y must (be the same size|have same first)", "any.unequal-lengths/plot"),
    (r"Length of values", "any.unequal-lengths"),
    (r"agg function failed|not support operation|Could not convert .* numeric", "any.text-column"),
    (r"truth value of a", "any.series-as-number"),
    (r"GroupBy' object is not callable", "any.round-brackets"),
    (r"(function|method)' object is not subscriptable", "any.square-brackets"),
    (r"iterable.*\n.*(Pipeline|ColumnTransformer|column_transformer)\(", "any.step-not-a-tuple"),
    (r"not in index|are in the \[columns|Columns? not found|KeyError: '", "any.no-such-column"),
    (r"not (a column|columns) of", "any.no-such-column"),
)
# A method that an object lacks may be one of these others', with nothing misspelt.
_CONTAINERS = {
    ObjectKind.SERIES: (pd.Series, N_("a Series")),
    ObjectKind.ARRAY: (np.ndarray, N_("a NumPy array")),
    ObjectKind.TABLE: (pd.DataFrame, N_("a table")),
    ObjectKind.LIST: (list, N_("a plain list")),
}
# The line that asks whether a whole Series is true shows what to write in its place.
_TESTS = (
    (r"\b(if|elif|while)\b", "any.series-as-number/if"),
    (r"\b(and|or|not)\b|[<>].*[<>]", "any.series-as-number/and"),
)


def cause_of(error: ErrorRecord, failure: FailedExpression | None) -> Cause:
    """The mistake behind an error, if it or the expression at which a replay stopped shows one.

    The subject's own ERRORS, which are patterns to find in the error's text, are tried first.
    """
    described = f"{error.type}: {error.text}\n{error.line}"
    known = _first_match(subject.declared("ERRORS"), described)
    if error.is_unreadable:
        return Cause(known or _unreadable(error))
    failure = failure if failure and failure.error == error.own_type else None
    # A replay passes over what it may not run, and then misses the names that this would set.
    if failure and error.own_type == "NameError" and failure.code != error.name:
        failure = None
    earlier = {"NoReturn": "any.none/from-helper", "HiddenColumn": "any.hidden-column"}
    mistake = known or (failure and earlier.get(failure.doing)) or _evident(error)
    mistake = mistake or (failure and _in_expression(failure))
    if mistake == "any.dots-left-in" and "..." not in error.line:
        mistake = "any.dots-left-in/variable"
    if not mistake and "values to unpack" in error.text and "for " not in error.line:
        mistake = "any.unpacking/count"
    if not mistake and failure and failure.has_column_vector:
        mistake = "any.two-dimensions"
    mistake = mistake or _first_match(_WORDINGS, described)
    if mistake == "any.series-as-number" and "truth value" in error.text:
        mistake = _first_match(_TESTS, error.line) or mistake
    advice = N_(
        "The fault may be in the line that stops, or in a value that reaches it. Look at each of "
        "those values in a new cell."
    )
    shown = stops_at(failure) if failure else ""
    return Cause(mistake or unnamed(advice), shown, _containers(error))


def stops_at(failure: FailedExpression) -> str:
    return _("Python stops at {code}.").format(code=quoted(failure.code)) if failure.code else ""


def _unreadable(error: ErrorRecord) -> str:
    if error.type == "IndentationError" or "outside function" in error.text:
        return "any.indentation"
    if "Maybe you meant '=='" in error.text and re.search(r"(\[|^(el)?if )[^=]*=[^=]", error.line):
        return "any.one-equals"
    code = error.line.partition("#")[0]
    otherwise = "any.misspelt-keyword" if _has_misspelt_keyword(code) else "any.syntax"
    return _first_match(_UNREADABLE, code) or otherwise


def _has_misspelt_keyword(line: str) -> bool:
    """Whether Python can read the line once its first word is mended, as with `retrun x`."""
    word, _space, rest = line.strip().partition(" ")
    meant = get_close_matches(word.lower(), _KEYWORDS, cutoff=0.65)
    body = " pass" if rest.endswith(":") else ""
    return any(each != word and cell_code.parse(f"{each} {rest}{body}") for each in meant)


def refusal(error: ErrorRecord) -> str | None:
    return _first_match(_REFUSALS, error.text)


def _first_match(patterns: Iterable[tuple[str, _Found]], text: str) -> _Found | None:
    return next((each for pattern, each in patterns if re.search(pattern, text)), None)


def _evident(error: ErrorRecord) -> str | None:
    """The cause when the error itself shows it, as with a missing variable or attribute."""
    name, owner = error.name, error.owner
    if error.own_type == "UnboundLocalError":
        return "any.no-value-yet"
    if error.type == "NameError":
        is_known = hasattr(math, name) or hasattr(np, name) or name[:1].isupper()
        is_called = is_known and f"{name}(" in error.line
        return "any.missing-import" if name in _LIBRARIES or is_called else "any.unknown-name"
    if (refused := refusal(error)) or error.type != "AttributeError" or not name:
        return refused
    of_series, of_numpy = hasattr(pd.Series, name), isinstance(getattr(np, name, None), np.ufunc)
    if of_series and owner in _LISTS:
        return "any.list-as-series"
    if of_series and owner is ObjectKind.NUMBER:
        return "any.number-as-series"
    if of_numpy and owner in {ObjectKind.NUMBER, *_COLUMNS}:
        return "any.function-as-method"
    if _containers(error):
        return "any.method-of-another"
    return _out_of_place({owner}) or (
        "any.mask-as-table" if owner is ObjectKind.MASK else "any.no-such-method"
    )


def _containers(error: ErrorRecord) -> dict[str, str]:
    """The words for what a missing method was asked of, and for what does have it."""
    found = {
        kind: getattr(type_, error.name, None) for kind, (type_, _words) in _CONTAINERS.items()
    }
    # After a table's dot, a name such as `real` is more likely meant as a column.
    fits = callable if error.owner is ObjectKind.TABLE else bool
    others = [kind for kind, attribute in found.items() if fits(attribute)]
    if error.owner not in found or found[error.owner] or not others:
        return {}
    return {"owner": _(_CONTAINERS[error.owner][1]), "other": _(_CONTAINERS[others[0]][1])}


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
        case "Subscript", (_, ObjectKind.NUMBER) if failure.has_own_labels:
            return "any.no-such-label"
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
    # A function, a generator or None may be a sound argument, so Python must object to it.
    if cause := _out_of_place(set(failure.blamed) | (arguments & {ObjectKind.DOTS})):
        return cause
    if arguments & _COLUMNS and (failure.library == "math" or failure.name in _FOR_ONE_NUMBER):
        return "any.series-as-number"
    if failure.error == "KeyError" and ObjectKind.TEXT in arguments:
        return "any.no-such-column"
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
