"""The usual causes of Python's errors, in words that a beginner can act on."""

import re

from regmetrics.kit import subject
from regmetrics.kit.language import N_
from regmetrics.kit.mistakes import Mistake
from regmetrics.kit.probe.records import Error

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
        "It uses a library or a function that has not been imported. Add the `import` line at "
        "the top of your cell and run the cell again."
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
    N_("A method is named but never called. Methods such as `.sum()` need their brackets."),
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
    N_(
        "It asks for a column that is not there. Check its spelling against the table. Inside "
        "your function, the parameters are already single columns."
    ),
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

# The first pattern found in "type: text", with the line below it, names the error.
_PATTERNS = (
    (r"^TypeError.*(xor|for \^)", CARET),
    (r"^NameError.*name '(np|numpy|pd|pandas|math|sqrt|statistics)' is not", MISSING_IMPORT),
    (r"^NameError", UNKNOWN_NAME),
    (r"^TypeError.*(positional argument|required argument)", PARAMETERS),
    (r"'(method|function|builtin_function_or_method)'|bound method", NOT_CALLED),
    (r"^TypeError.*is not callable", NOT_A_FUNCTION),
    (
        r"truth value of a|convert the series|real number, not Series|to Python scalars",
        ONE_AT_A_TIME,
    ),
    (r"no attribute '(sqrt|square)'|ndarray' object has no attribute 'abs'", NUMPY_FUNCTION),
    (r"'(numpy\.)?(float|int)\d*' object (has no attr|is not iter)", NUMBER_AS_SERIES),
    (r"^AttributeError", NO_SUCH_METHOD),
    (r"^KeyError: KeyError: '", NO_SUCH_COLUMN),
    (r"^IndentationError|outside function", INDENTATION),
    (r"^SyntaxError.*leading zeros", DECIMAL_COMMA),
    (r"^SyntaxError.*invalid character", LONG_DASH),
    (r"^SyntaxError.*invalid decimal literal.*\n.*\b\d+\.[a-z]+\(", METHOD_ON_EXPONENT),
    (r"^SyntaxError", SYNTAX),
)


def cause(error: Error) -> Mistake | None:
    """The mistake behind an error. The subject's own ERRORS are tried first."""
    described = f"{error.type}: {error.text}\n{error.line}"
    patterns = [*subject.declared("ERRORS"), *_PATTERNS]
    return next((mistake for pattern, mistake in patterns if re.search(pattern, described)), None)
