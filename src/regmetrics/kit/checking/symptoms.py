"""Which cause each of Python's error messages points to."""

import re

from regmetrics.kit.checking import causes
from regmetrics.kit.checking.mistake import Mistake
from regmetrics.kit.probe.records import Error

_SKLEARN = r"sklearn|metrics|r2_score|(root_)?(mean|median)_(absolute|squared)_error"
_SQUARED = "keyword argument 'squared'"
_IMPORTED = f"np|numpy|pd|pandas|math|sqrt|statistics|{_SKLEARN}"
_COLUMNS = "mass_g|predicted_g|typed_g|rentals|hour|working_day|linear|last_week"

# The first pattern found in "type: text", with the line below it, names the error.
_PATTERNS = (
    (_SQUARED, causes.SQUARED_FALSE),
    (r"^TypeError.*(xor|for \^)", causes.CARET),
    (rf"^NameError.*name '({_IMPORTED})' is not", causes.MISSING_IMPORT),
    (rf"^NameError.*name '({_COLUMNS})' is not", causes.BARE_COLUMN),
    (r"^NameError", causes.UNKNOWN_NAME),
    (r"^TypeError.*(positional argument|required argument)", causes.PARAMETERS),
    (r"'(method|function|builtin_function_or_method)'|bound method", causes.NOT_CALLED),
    (r"^TypeError.*is not callable", causes.NOT_A_FUNCTION),
    (
        r"truth value of a|convert the series|real number, not Series|to Python scalars",
        causes.ONE_AT_A_TIME,
    ),
    (r"no attribute '(sqrt|square)'|ndarray' object has no attribute 'abs'", causes.NUMPY_FUNCTION),
    (r"'(numpy\.)?(float|int)\d*' object (has no attr|is not iter)", causes.NUMBER_AS_SERIES),
    (r"^AttributeError", causes.NO_SUCH_METHOD),
    (r"^KeyError: KeyError: '", causes.NO_SUCH_COLUMN),
    (r"must be an array-like|inconsistent numbers of samples", causes.NOT_TWO_COLUMNS),
    (r"^IndentationError|outside function", causes.INDENTATION),
    (r"^SyntaxError.*leading zeros", causes.DECIMAL_COMMA),
    (r"^SyntaxError.*invalid character", causes.LONG_DASH),
    (r"^SyntaxError.*invalid decimal literal.*\n.*\b\d+\.[a-z]+\(", causes.METHOD_ON_EXPONENT),
    (r"^SyntaxError", causes.SYNTAX),
)


def cause(error: Error) -> Mistake | None:
    described = f"{error.type}: {error.text}\n{error.line}"
    return next((mistake for pattern, mistake in _PATTERNS if re.search(pattern, described)), None)


def is_from_sklearn(error: Error) -> bool:
    """Whether the code reached for scikit-learn and failed before it got there."""
    return bool(re.search(rf"^NameError: name '({_SKLEARN})' is not|{_SQUARED}", error.text))
