"""Mistakes that any metric's function can have, each known by how the function behaves."""

import math

from regmetrics.kit.checking import shapes, symptoms
from regmetrics.kit.checking.cases import Trial
from regmetrics.kit.checking.mistake import Mistake
from regmetrics.kit.language import N_
from regmetrics.kit.probe.records import Call, Lookup, Slip

CALLS_SKLEARN = Mistake(
    "any.calls-sklearn",
    N_("scikit-learn used in place of pandas"),
    N_(
        "Your `{name}` calls scikit-learn, and this exercise asks you to build the metric "
        "yourself. Turn the formula into operations on the two columns, one step at a time."
    ),
)
CHANGES_INPUTS = Mistake(
    "any.changes-inputs",
    N_("The function changes its inputs"),
    N_(
        "Your `{name}` changes the data that it is given, so a second call would give another "
        "result. Look for `-=`, `inplace=True` or an assignment to part of a parameter, and keep "
        "each step in a new variable."
    ),
)
NOTEBOOK_VARIABLES = Mistake(
    "any.notebook-variables",
    N_("Notebook variables used in place of the parameters"),
    N_(
        "It reads data from the notebook, so it cannot follow what it is given. Inside the "
        "function, use only the two parameters, spelled as in the `def` line."
    ),
)
FIXED_NUMBER = Mistake(
    "any.fixed-number",
    N_("Always the same number"),
    N_(
        "It returns the same number whatever it is given. Compute the result from the two "
        "parameters, so that it works on any table."
    ),
)
FIXED_COUNT = Mistake(
    "any.fixed-n",
    N_("A fixed number of rows"),
    N_(
        "It is right only on tables of one length, so the number of rows seems to be written "
        "into the code. Let the function count the rows that it is given."
    ),
)
ROUNDS = Mistake(
    "any.rounds",
    N_("The result is rounded"),
    N_(
        "It rounds, and on small values that loses the whole answer. Return every decimal, and "
        "round only when you show a result."
    ),
)
CODE_AFTER_RAISE = Mistake(
    "any.code-after-raise",
    N_("Code below the line that raises"),
    N_(
        "The line `raise NotImplementedError()` stops your `{name}` before it reaches your code. "
        "Delete that line and run the cell again."
    ),
)
_RETURN_IN_LOOP = Mistake(
    "any.return-in-loop",
    N_("Returns inside the loop"),
    N_(
        "The `return` is inside the loop, so the function ends at the first row. Indent it less, "
        "so that it runs after the loop."
    ),
)
_PRINTS = Mistake(
    "any.prints",
    N_("Prints in place of returning"),
    N_(
        "Your `{name}` prints something but returns nothing. `print` shows a value to you; "
        "`return` hands it to the code that called the function."
    ),
)
_NO_RETURN = Mistake(
    "any.no-return",
    N_("Returns nothing"),
    N_("Your `{name}` returns nothing. Its last line should hand back the result with `return`."),
)
_RETURNS_SERIES = Mistake(
    "any.returns-series",
    N_("Returns several values"),
    N_(
        "Your `{name}` returns a Series, a list or a table, and a metric is one number. Which "
        "step turns the values of all the rows into one?"
    ),
)
_RETURNS_TEXT = Mistake(
    "any.returns-text",
    N_("Returns text"),
    N_(
        "Your `{name}` returns text. Return the number alone, so that other code can compute "
        "with it."
    ),
)
_RETURNS_OTHER = Mistake(
    "any.returns-other",
    N_("Does not return a number"),
    N_(
        "Your `{name}` returns something that is not a number. Check that every method has its "
        "brackets, as in `.sum()`, and call the function in a new cell to see what comes back."
    ),
)


def uses_sklearn(trials: list[Trial]) -> bool:
    calls = (trial.call for trial in trials)
    return any(c.used_sklearn or (c.error and symptoms.is_from_sklearn(c.error)) for c in calls)


def has_decimal_comma(trials: list[Trial]) -> bool:
    """`x ** 0,5` returns a pair that always ends in 5."""
    values = [trial.call.value for trial in trials]
    is_pair = all(isinstance(v, tuple) and shapes.has_decimal_comma(v) for v in values)
    return is_pair and len({value[1] for value in values}) == 1


def wrong_kind(call: Call) -> Mistake | None:
    """What a call returned in place of a number."""
    if call.error or shapes.is_number(call.value):
        return None
    if call.value is None:
        return _PRINTS if call.printed else _NO_RETURN
    if isinstance(call.value, str):
        return _RETURNS_TEXT
    return _RETURNS_SERIES if isinstance(call.value, shapes.SEVERAL) else _RETURNS_OTHER


def habit(trials: list[Trial], found: Lookup) -> Mistake | None:
    """The habit that explains wrong values, if one does."""
    if Slip.RETURN_IN_LOOP in found.slips:
        return _RETURN_IN_LOOP
    if found.reads_notebook_data:
        return NOTEBOOK_VARIABLES
    if shapes.is_number(first := trials[0].call.value) and all(t.gives(first) for t in trials):
        return None if math.isnan(first) else FIXED_NUMBER
    if any(all(_is_rounded(trial, decimals) for trial in trials) for decimals in range(14)):
        return ROUNDS
    return FIXED_COUNT if _right_at_one_length(trials) else None


def _is_rounded(trial: Trial, decimals: int) -> bool:
    """Up or down: NumPy and Python break ties differently, and `int` cuts."""
    scaled = trial.expected * 10**decimals
    return any(trial.gives(whole(scaled) / 10**decimals) for whole in (math.floor, math.ceil))


def _right_at_one_length(trials: list[Trial]) -> bool:
    # Perfect predictions are left out: they come out right whatever the count.
    telling = [trial for trial in trials if (trial.floats[0] != trial.floats[1]).any()]
    right = [trial for trial in telling if trial.is_right]
    return len(right) > 1 and all(t.is_right == (t.rows == right[0].rows) for t in telling)
