"""Python's errors, and answers that are not there, in words that a beginner can act on."""

import re

from regmetrics.kit.checking.exercise import Section
from regmetrics.kit.checking.mistake import Mistake
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.records import Error, Lookup
from regmetrics.kit.verdict import Outcome, Verdict

CARET = Mistake(
    "any.caret",
    N_("^ used for a power"),
    N_(
        "In Python `^` is not a power: it works on the bits of whole numbers. "
        "A power is written with two asterisks."
    ),
    lambda y, p: ((y - p).astype(int) ^ 2).mean(),
    either_order=True,
)
DECIMAL_COMMA = Mistake(
    "any.decimal-comma",
    N_("Decimal comma"),
    N_(
        "Python writes decimals with a point, as in `1.5`. With a comma it reads two separate "
        "numbers."
    ),
)
_SQUARED_FALSE = Mistake(
    "any.squared-false",
    N_("squared=False no longer exists"),
    N_(
        "Old tutorials pass `squared=False` to `mean_squared_error`, but scikit-learn has removed "
        "that option. The RMSE now has a function of its own."
    ),
    reread=Section("03-rmse", N_("Old code: squared=False")),
)
_MISSING_IMPORT = Mistake(
    "any.missing-import",
    N_("Missing import"),
    N_(
        "It uses a library or a function that has not been imported. Add the `import` line at "
        "the top of your cell and run the cell again."
    ),
)
_UNKNOWN_NAME = Mistake(
    "any.unknown-name",
    N_("A name that Python does not know"),
    N_(
        "It uses a name that Python does not know. Check its spelling, put text between quotes, "
        "and run the cells above: a name exists only after its cell has run."
    ),
    reread=Section("00-start", N_("How a notebook works")),
)
_PARAMETERS = Mistake(
    "any.parameters",
    N_("Wrong number of arguments"),
    N_(
        "A function was called with more or fewer arguments than it takes. A metric takes two: "
        "first the actual values, then the predictions."
    ),
)
_NOT_CALLED = Mistake(
    "any.missing-brackets",
    N_("A method without its brackets"),
    N_("A method is named but never called. Methods such as `.sum()` need their brackets."),
)
_NOT_A_FUNCTION = Mistake(
    "any.not-callable",
    N_("A value called as a function"),
    N_(
        "It calls something that is not a function. Either a `*` is missing before a bracket, or "
        "a result was stored under a function's name, as in `sum = ...`. Give that result "
        "another name, then restart the kernel and run all the cells."
    ),
)
_ONE_AT_A_TIME = Mistake(
    "any.series-as-number",
    N_("A whole Series used as one number"),
    N_(
        "A whole Series has gone where Python expects one number, such as an `if` or "
        "`math.sqrt`. Use an operation that works on every row, or reduce the Series to one "
        "number first."
    ),
)
_NUMBER_AS_SERIES = Mistake(
    "any.number-as-series",
    N_("One number used as a Series"),
    N_(
        "A method of Series is applied to something that is already a single number. Check the "
        "order of your steps: first what is done to each row, then the sum or the mean."
    ),
)
_NO_SUCH_METHOD = Mistake(
    "any.no-such-method",
    N_("A method that does not exist"),
    N_(
        "It asks for a method or a column that does not exist. Check the spelling. Type a dot "
        "after the variable and press Tab to see what it offers."
    ),
)
_SYNTAX = Mistake(
    "any.syntax",
    N_("Python cannot read the cell"),
    N_(
        "Python cannot read it. Look for a bracket or a quote left open, a missing comma or "
        "colon, or text without quotes."
    ),
)
_INDENTATION = Mistake(
    "any.indentation",
    N_("Indentation"),
    N_(
        "The spaces at the start of a line are wrong. The lines inside a function start with "
        "four spaces, and the others with none."
    ),
)
_LONG_DASH = Mistake(
    "any.pasted-symbol",
    N_("A symbol that is not Python"),
    N_(
        "It holds a symbol pasted from text, such as a long minus, a raised 2 or a curly quote. "
        "Type it again with the keyboard."
    ),
)

_UNREADABLE = ("SyntaxError", "IndentationError")
_IMPORTED = "np|numpy|pd|pandas|math|sqrt|sklearn|metrics|statistics|r2_score|[a-z_]+_error"

# The first pattern found in "type: text" names the error.
_PATTERNS = (
    (r"keyword argument 'squared'", _SQUARED_FALSE),
    (r"^TypeError.*(xor|for \^)", CARET),
    (rf"^NameError.*name '({_IMPORTED})' is not", _MISSING_IMPORT),
    (r"^NameError", _UNKNOWN_NAME),
    (r"^TypeError.*(positional argument|required argument)", _PARAMETERS),
    (r"'(method|function|builtin_function_or_method)'|bound method", _NOT_CALLED),
    (r"^TypeError.*is not callable", _NOT_A_FUNCTION),
    (
        r"truth value of a|convert the series|real number, not Series|to Python scalars",
        _ONE_AT_A_TIME,
    ),
    (r"'(numpy\.)?(float|int)\d*' object (has no attr|is not iter)", _NUMBER_AS_SERIES),
    (r"^AttributeError", _NO_SUCH_METHOD),
    (r"^IndentationError|outside function", _INDENTATION),
    (r"^SyntaxError.*leading zeros", DECIMAL_COMMA),
    (r"^SyntaxError.*invalid character", _LONG_DASH),
    (r"^SyntaxError", _SYNTAX),
)


def cause(error: Error) -> Mistake | None:
    described = f"{error.type}: {error.text}"
    return next((mistake for pattern, mistake in _PATTERNS if re.search(pattern, described)), None)


def quote(error: Error) -> tuple[str, ...]:
    """The line that failed and Python's own words, for `Verdict.detail`."""
    return tuple(filter(None, (error.line, error.text)))


def explain(error: Error, what_happened: str, detail: tuple[str, ...] = ()) -> Verdict:
    detail += quote(error)
    if mistake := cause(error):
        return mistake.verdict(what_happened, detail)
    advice = _("Run that code in a new cell, one step at a time, to see which step fails.")
    return Verdict(Outcome.NOT_YET, f"{what_happened} {advice}", detail=detail)


def is_blank(found: Lookup) -> bool:
    value = found.value
    return not found.is_bound or value is ... or (isinstance(value, str) and not value.strip())


def stopped_cell(name: str, found: Lookup) -> Verdict | None:
    """Why a name has no answer, when its cell stopped with an error."""
    if found.cell_error is None or found.cell_error.type == "NotImplementedError":
        return None
    what_happened = _("The cell that sets `{name}` stopped with an error.").format(name=name)
    return explain(found.cell_error, what_happened)


def left_over(name: str, found: Lookup) -> Verdict | None:
    """Why a name still holds an earlier try: the line that sets it anew did not run."""
    error = found.cell_error
    if error and (error.type in _UNREADABLE or re.match(rf"{re.escape(name)}\s*=", error.line)):
        return stopped_cell(name, found)
    return None


def unanswered(name: str, found: Lookup) -> Verdict:
    if found.is_bound:
        message = _("Write your answer in `{name}` and run its cell with Shift+Enter.")
    else:
        message = _(
            "`{name}` does not exist yet. Write your answer under that exact name and run its "
            "cell with Shift+Enter."
        )
    return stopped_cell(name, found) or Verdict(Outcome.NOT_ATTEMPTED, message.format(name=name))
