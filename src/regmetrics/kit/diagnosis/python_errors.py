"""The usual causes of Python's errors, in words that a beginner can act on."""

import builtins
import math
import re

import numpy as np
import pandas as pd

from regmetrics.kit import subject, workspace
from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.language import N_
from regmetrics.kit.probe.records import Error, Kind, Scene

CARET = Mistake(
    "any.caret",
    N_("^ used for a power"),
    N_(
        "In Python `^` is not a power: it works on the bits of whole numbers. "
        "A power is written with two asterisks."
    ),
)
DECIMAL_COMMA = Mistake(
    "any.decimal-comma",
    N_("Decimal comma"),
    N_(
        "Python writes decimals with a point, as in `1.5`. With a comma it reads two separate "
        "numbers."
    ),
)
MISSING_IMPORT = Mistake(
    "any.missing-import",
    N_("Missing import"),
    N_(
        "It uses a library or a function that has not been imported under that name. Check the "
        "`import` line at the top of your cell, or add one, and run the cell again."
    ),
)
UNKNOWN_NAME = Mistake(
    "any.unknown-name",
    N_("A name that Python does not know"),
    N_(
        "It uses a name that Python does not know. Check its spelling, put text between quotes, "
        "and run the cells above: a name exists only after its cell has run."
    ),
)
BARE_COLUMN = Mistake(
    "any.bare-column",
    N_("A column without its table"),
    N_(
        "It uses the name of a column on its own. A column is reached through its table, with "
        'brackets and quotes, as in `table["name"]`.'
    ),
)
PARAMETERS = Mistake(
    "any.parameters",
    N_("Wrong number of arguments"),
    N_(
        "A function was called with more or fewer arguments than it takes. Compare the call with "
        "the function's `def` line."
    ),
)
NOT_CALLED = Mistake(
    "any.missing-brackets",
    N_("A method without its brackets"),
    N_("A function or a method is named but never called. It needs its brackets, as in `.sum()`."),
)
NOT_A_FUNCTION = Mistake(
    "any.not-callable",
    N_("A value called as a function"),
    N_(
        "It calls something that is not a function. Either a `*` is missing before a bracket, or "
        "a result was stored under a function's name, as in `sum = ...`. Give that result "
        "another name, then restart the kernel and run all the cells."
    ),
)
ONE_AT_A_TIME = Mistake(
    "any.series-as-number",
    N_("A whole Series used as one number"),
    N_(
        "A whole Series has gone where Python expects one value, as in `if`, `and` or "
        "`math.sqrt`. Use an operation that works on every row, such as `&` or `np.sqrt`, or "
        "reduce the Series to one number first. With `&`, put each comparison in its own brackets."
    ),
)
NUMBER_AS_SERIES = Mistake(
    "any.number-as-series",
    N_("One number used as a Series"),
    N_(
        "A method of Series is applied to something that is already a single number. Check the "
        "order of your steps: first what is done to each row, then the sum or the mean."
    ),
)
NUMPY_FUNCTION = Mistake(
    "any.function-as-method",
    N_("A NumPy function used as a method"),
    N_(
        "That value has no such method. NumPy has a function of the same name, which takes the "
        "value between its brackets, as in `np.sqrt(x)` or `np.abs(x)`."
    ),
)
METHOD_ON_EXPONENT = Mistake(
    "any.method-on-number",
    N_("A method straight after a number"),
    N_(
        "A method comes straight after a number, as in `2.mean()`, so Python takes the dot for a "
        "decimal point. Put brackets round the whole calculation that the method applies to."
    ),
)
NO_SUCH_METHOD = Mistake(
    "any.no-such-method",
    N_("A method that does not exist"),
    N_(
        "It asks for a method or a column that does not exist. Check the spelling. Type a dot "
        "after the variable and press Tab to see what it offers."
    ),
)
NO_SUCH_COLUMN = Mistake(
    "any.no-such-column",
    N_("A column that does not exist"),
    N_("It asks for a column that is not there. Check its spelling against the table."),
)
SYNTAX = Mistake(
    "any.syntax",
    N_("Python cannot read the cell"),
    N_(
        "Python cannot read it. Look for a bracket or a quote left open, a missing comma or "
        "colon, or text without quotes."
    ),
)
INDENTATION = Mistake(
    "any.indentation",
    N_("Indentation"),
    N_(
        "The spaces at the start of a line are wrong. The lines inside a function start with "
        "four spaces, and the others with none."
    ),
)
LONG_DASH = Mistake(
    "any.pasted-symbol",
    N_("A symbol that is not Python"),
    N_(
        "It holds a symbol pasted from text, such as a long minus, a raised 2 or a curly quote. "
        "Type it again with the keyboard."
    ),
)

_MISSING_TIMES = Mistake(
    "any.not-callable",
    N_("A missing *"),
    N_(
        "A value stands straight before a bracket, so Python tries to call it. To multiply, write "
        "the `*`."
    ),
)
_ROUND_BRACKETS = Mistake(
    "any.round-brackets",
    N_("Round brackets in place of square ones"),
    N_("Round brackets call a function. To take a column or an item, use square brackets."),
)
_SQUARE_BRACKETS = Mistake(
    "any.square-brackets",
    N_("Square brackets in place of round ones"),
    N_("Square brackets take an item. To call a function, use round brackets."),
)
_NOT_A_METHOD = Mistake(
    "any.not-a-method",
    N_("Brackets after a value"),
    N_("That name already gives a value, as `.size` and `.values` do. It takes no brackets."),
)
_MASK_AS_TABLE = Mistake(
    "any.mask-as-table",
    N_("A condition used as a table"),
    N_(
        "That variable holds only True or False for each row: it is a mask, not a table. Put the "
        "mask between the table's square brackets to get the rows."
    ),
)
_ALREADY_A_COLUMN = Mistake(
    "any.already-a-column",
    N_("A column asked of a column"),
    N_(
        "That is a single column or row, and it has no such label. A column is used as it is, and "
        "`apply` goes through a table's rows only with `axis=1`."
    ),
)
_NO_SUCH_ROW = Mistake(
    "any.no-such-row",
    N_("A row that does not exist"),
    N_(
        "It asks for a row that is not there. Positions go from 0 to one less than the length, and "
        "a `for` over a column gives its values, not their positions."
    ),
)
_LIST_AS_SERIES = Mistake(
    "any.list-as-series",
    N_("A list used as a Series"),
    N_(
        "That is a plain list, which has no methods such as `.mean()` and no arithmetic row by "
        "row. Use `sum` and `len`, or turn it into a Series first."
    ),
)
_TUPLE = Mistake(
    "any.tuple",
    N_("A tuple used as a number or a row"),
    N_(
        "One of its values is a tuple: a group in round brackets, as `.shape`, `iterrows` or a "
        "comma gives. Take the item that you need out of it first."
    ),
)
_OWN_CHECK = Mistake(
    "any.own-check",
    N_("The function refuses a valid input"),
    N_(
        "Your own check raises that error, on an input that is valid. See whether its test is the "
        "right way round."
    ),
)
_CALLS_ITSELF = Mistake(
    "any.calls-itself",
    N_("A function that calls itself"),
    N_(
        "A function calls itself, and so never ends. Check the name of each function that it calls."
    ),
)
_GENERATOR = Mistake(
    "any.generator",
    N_("A generator used as a list"),
    N_(
        "Without square brackets round it, that gives its values one by one and is not a list. "
        "Make a list of it first."
    ),
)
_NOTHING = Mistake(
    "any.none",
    N_("A value that is None"),
    N_(
        "One of its values is `None`. That is what comes from `print`, `append`, `inplace=True` "
        "and a function with no `return`."
    ),
)
_HELPER_GIVES_NOTHING = Mistake(
    "any.none",
    N_("A value that is None"),
    N_(
        "It uses the result of a function of yours that ends with no `return`, and so gives `None`."
    ),
)
_HIDDEN_COLUMN = Mistake(
    "any.hidden-column",
    N_("A column with the name of a method"),
    N_(
        "Tables have a method with the same name as that column, and the dot gives the method. "
        'Reach the column with brackets and quotes, as in `table["name"]`.'
    ),
)
_DOTS = Mistake(
    "any.dots-left-in",
    N_("The dots left in"),
    N_("The three dots `...` only mark the place for your answer. Delete them."),
)
_RAISED_DIGIT = Mistake(
    "any.raised-digit",
    N_("A raised digit for a power"),
    N_("Python cannot read a raised digit such as ². A power is written with two asterisks."),
)
_NO_VALUE_YET = Mistake(
    "any.no-value-yet",
    N_("A variable used before it has a value"),
    N_(
        "It uses a variable before giving it a value. Start a total before its loop, and do not "
        "give a variable the name of a function that you call."
    ),
)
_BY_ZERO = Mistake(
    "any.divides-by-zero",
    N_("Division by zero"),
    N_("It divides by zero. Look at how the value underneath is worked out."),
)
NEGATIVE_ROOT = Mistake(
    "any.outside-domain",
    N_("A root or logarithm that does not exist"),
    N_(
        "It takes the root or the logarithm of a number that has none, such as a negative one. "
        "Look at the step before."
    ),
)
_LOOP_OVER_NUMBER = Mistake(
    "any.loop-over-number",
    N_("A loop over one number"),
    N_(
        "A `for` needs several values to go through, and that is one number. `range` turns a count "
        "into positions."
    ),
)
_UNPACKING = Mistake(
    "any.unpacking",
    N_("Values that do not fit the names"),
    N_(
        "The values do not come in groups that match the names. To go through two columns side by "
        "side, use `zip`."
    ),
)
_UNEQUAL = Mistake(
    "any.unequal-lengths",
    N_("Columns of different lengths"),
    N_("It combines columns of different lengths. Both must have the same rows."),
)

_LIBRARIES = ("np", "numpy", "pd", "pandas", "math", "cmath", "statistics")
_COLUMNS = {Kind.SERIES, Kind.MASK, Kind.ARRAY}
_LISTS = {Kind.LIST, Kind.TUPLE}
_FUNCTIONS = {Kind.FUNCTION, Kind.METHOD}
_FOR_ONE_NUMBER = ("float", "int", "round", "range")
_FOR_SEVERAL = ("sum", "len", "max", "min", "zip", "list", "mean", "fmean", "fsum")
# Code that Python cannot read has no objects, so it is known by its text.
_UNREADABLE = (
    (r"[²³]", _RAISED_DIGIT),
    (r"[−–—×÷·√“”‘’\u00a0]", LONG_DASH),
    (r"\.\.\.\s*[\w\"']|[\w\"'\])]\s*\.\.\.", _DOTS),
    (r"\b\d+\.[a-z]+\(", METHOD_ON_EXPONENT),
    (r"\d,0\d", DECIMAL_COMMA),
)


def examine(error: Error) -> tuple[Mistake | None, str]:
    """The mistake behind an error, if the evidence shows one, and the expression that failed.

    The subject's own ERRORS, which are patterns to find in the error's text, are tried first.
    """
    described = f"{error.type}: {error.text}\n{error.line}"
    patterns = subject.declared("ERRORS")
    known = next((each for pattern, each in patterns if re.search(pattern, described)), None)
    if error.type in ("SyntaxError", "IndentationError"):
        return known or _unreadable(error), ""
    scene = workspace.trace(error.answer, error.arguments and [error.arguments]).scene
    if not scene or scene.error != error.own_type:
        return known or _evident(error), ""
    surprise = {"NoReturn": _HELPER_GIVES_NOTHING, "HiddenColumn": _HIDDEN_COLUMN}.get(scene.role)
    return known or surprise or _evident(error) or _at_the_scene(scene), scene.code


def _unreadable(error: Error) -> Mistake:
    if error.type == "IndentationError" or "outside function" in error.text:
        return INDENTATION
    code = error.line.partition("#")[0]
    return next((mistake for pattern, mistake in _UNREADABLE if re.search(pattern, code)), SYNTAX)


def _evident(error: Error) -> Mistake | None:
    """The cause when the error itself shows it, as with a missing variable or attribute."""
    name, owner = error.name, error.owner
    if error.type == "RecursionError":
        return _CALLS_ITSELF
    if error.own_type == "UnboundLocalError":
        return _NO_VALUE_YET
    if error.type == "NameError":
        is_called = f"{name}(" in error.line and (hasattr(math, name) or hasattr(np, name))
        return MISSING_IMPORT if name in _LIBRARIES or is_called else UNKNOWN_NAME
    if error.type != "AttributeError" or not name:
        return None
    of_series, of_numpy = hasattr(pd.Series, name), isinstance(getattr(np, name, None), np.ufunc)
    if of_series and owner in _LISTS:
        return _LIST_AS_SERIES
    if of_series and owner is Kind.NUMBER:
        return NUMBER_AS_SERIES
    if of_numpy and owner in {Kind.NUMBER, *_COLUMNS}:
        return NUMPY_FUNCTION
    return _out_of_place({owner}) or (_MASK_AS_TABLE if owner is Kind.MASK else NO_SUCH_METHOD)


def _out_of_place(kinds: set[Kind]) -> Mistake | None:
    """The cause when a value is of a kind that nothing can be computed from."""
    if kinds & _FUNCTIONS:
        return NOT_CALLED
    causes = {Kind.DOTS: _DOTS, Kind.NONE: _NOTHING, Kind.GENERATOR: _GENERATOR}
    return next((mistake for kind, mistake in causes.items() if kind in kinds), None)


def _at_the_scene(scene: Scene) -> Mistake | None:
    kinds = set(scene.kinds)
    match scene.role, scene.kinds:
        case "Arguments", _:
            return PARAMETERS
        case "Truth" | "Not", _:
            return ONE_AT_A_TIME if kinds & _COLUMNS else None
        case "Loop", _:
            return _LOOP_OVER_NUMBER if Kind.NUMBER in kinds else _out_of_place(kinds)
        case "Unpacking", _:
            return _UNPACKING
        case "OwnCheck", _:
            return _OWN_CHECK
        case "BitXor", _:
            return CARET
        case "Subscript", (owner, key):
            return _NO_SUCH_ROW if scene.error == "IndexError" else _in_brackets(owner, key)
        case "Call", (function, *arguments):
            return _in_call(scene, function, set(arguments))
    if scene.error == "ZeroDivisionError":
        return _BY_ZERO
    if scene.error == "TypeError" and kinds & _LISTS and not _out_of_place(kinds):
        return _LIST_AS_SERIES if Kind.LIST in kinds else _TUPLE
    return _UNEQUAL if len(set(scene.lengths)) > 1 else _out_of_place(kinds)


def _in_brackets(owner: Kind, key: Kind) -> Mistake | None:
    if owner in _FUNCTIONS:
        return _SQUARE_BRACKETS
    if owner is Kind.NUMBER:
        return NUMBER_AS_SERIES
    if key is Kind.TEXT:
        causes = {
            Kind.MASK: _MASK_AS_TABLE,
            Kind.SERIES: _ALREADY_A_COLUMN,
            Kind.TABLE: NO_SUCH_COLUMN,
            Kind.TUPLE: _TUPLE,
        }
        return causes.get(owner) or _out_of_place({owner})
    is_row = key is Kind.NUMBER and owner in _COLUMNS | _LISTS
    return _NO_SUCH_ROW if is_row else _out_of_place({owner, key})


def _in_call(scene: Scene, function: Kind, arguments: set[Kind]) -> Mistake | None:
    if function not in _FUNCTIONS:
        if function is Kind.DOTS:
            return _DOTS
        if scene.written_as == "Attribute":
            return _NOT_A_METHOD
        is_name = scene.written_as == "Name"
        if is_name and (hasattr(builtins, scene.name) or function is Kind.NUMBER):
            return NOT_A_FUNCTION
        is_indexable = function in {Kind.TABLE, Kind.DICT, *_COLUMNS, *_LISTS}
        is_key = bool(arguments) and arguments <= {Kind.TEXT, Kind.NUMBER, Kind.MASK}
        if is_indexable and is_key and (is_name or Kind.NUMBER not in arguments):
            return _ROUND_BRACKETS
        return _MISSING_TIMES if arguments and function in {Kind.NUMBER, *_COLUMNS} else None
    if scene.name in ("sum", "max", "min") and scene.written_as == "Name":
        # Python's own take a generator as they take a list.
        arguments = arguments - {Kind.GENERATOR}
    if scene.name not in ("apply", "map") and (cause := _out_of_place(arguments)):
        return cause
    if arguments & _COLUMNS and (scene.library == "math" or scene.name in _FOR_ONE_NUMBER):
        return ONE_AT_A_TIME
    if arguments == {Kind.NUMBER} and scene.library == "math" and scene.error == "ValueError":
        return NEGATIVE_ROOT
    if arguments == {Kind.NUMBER} and scene.name in _FOR_SEVERAL and function is Kind.FUNCTION:
        return NUMBER_AS_SERIES
    return _LIST_AS_SERIES if scene.name == "abs" and arguments & _LISTS else None
