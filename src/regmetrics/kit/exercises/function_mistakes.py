"""Mistakes that any function can have, each known by how the function behaves."""

import math
import re
from importlib import import_module

import numpy as np

from regmetrics.kit import typed_values
from regmetrics.kit.exercises.trials import Trial, agree
from regmetrics.kit.language import N_
from regmetrics.kit.mistakes import Mistake
from regmetrics.kit.probe.records import Call, Lookup, Slip

SHORTCUT = Mistake(
    "any.shortcut",
    N_("A ready-made function used"),
    N_(
        "Your `{name}` calls `{library}`, and this exercise asks you to work the result out "
        "yourself, one step at a time."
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
        "function, use only the parameters, spelled as in the `def` line."
    ),
)
FIXED_NUMBER = Mistake(
    "any.fixed-number",
    N_("Always the same number"),
    N_(
        "It returns the same number whatever it is given. Compute the result from the "
        "parameters, so that it works on any input."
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
RETURNS_SERIES = Mistake(
    "any.returns-series",
    N_("Returns several values"),
    N_(
        "Your `{name}` returns a Series, a list or a table, and the task asks for one number. "
        "Which step turns the values of all the rows into one?"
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


def calls_library(call: Call, library: str) -> bool:
    """Whether the function ran the library's code, or reached for it and failed on the way."""
    if call.used_library or not call.error:
        return call.used_library
    names = {*library.split("."), *getattr(import_module(library), "__all__", ())}
    if call.error.type == "NameError":
        return bool(names.intersection(re.findall(r"name '(\w+)' is not", call.error.text)))
    called = re.findall(r"(\w+)\(", call.error.line)
    return "keyword argument" in call.error.text and bool(names.intersection(called))


def has_decimal_comma(trials: list[Trial]) -> bool:
    """`x ** 0,5` returns a pair that always ends in 5."""
    values = [trial.call.value for trial in trials]
    is_pair = all(isinstance(v, tuple) and typed_values.has_decimal_comma(v) for v in values)
    return is_pair and len({value[1] for value in values}) == 1


def wrong_kind(trial: Trial) -> Mistake | None:
    """What a call returned in place of a result, or of a number where that is wanted."""
    call = trial.call
    if call.error:
        return None
    if call.value is None:
        return _PRINTS if call.printed else _NO_RETURN
    if typed_values.is_number(call.value) or not typed_values.is_number(trial.expected):
        return None
    if isinstance(call.value, str):
        return _RETURNS_TEXT
    return RETURNS_SERIES if isinstance(call.value, typed_values.SEVERAL) else _RETURNS_OTHER


def common_slip(trials: list[Trial], found: Lookup) -> Mistake | None:
    """The slip that explains wrong values, if one does."""
    if Slip.RETURN_IN_LOOP in found.slips:
        return _RETURN_IN_LOOP
    if found.reads_notebook_data:
        return NOTEBOOK_VARIABLES
    if not all(typed_values.is_number(trial.expected) for trial in trials):
        return None
    if typed_values.is_number(first := trials[0].call.value) and all(
        t.gives(first) for t in trials
    ):
        return None if math.isnan(first) or len(trials) == 1 else FIXED_NUMBER
    if any(all(_is_rounded(trial, decimals) for trial in trials) for decimals in range(14)):
        return ROUNDS
    return FIXED_COUNT if _right_at_one_length(trials) else None


def _is_rounded(trial: Trial, decimals: int) -> bool:
    """Up or down: NumPy and Python break ties differently, and `int` cuts."""
    scaled = trial.expected * 10**decimals
    return any(trial.gives(whole(scaled) / 10**decimals) for whole in (np.floor, np.ceil))


def _right_at_one_length(trials: list[Trial]) -> bool:
    # Two equal columns are left out: they tend to come out right whatever the count.
    telling = [t for t in trials if not (len(t.arguments) == 2 and agree(*t.arguments))]
    right = [trial for trial in telling if trial.is_right]
    return len(right) > 1 and all(t.is_right == (t.rows == right[0].rows) for t in telling)
