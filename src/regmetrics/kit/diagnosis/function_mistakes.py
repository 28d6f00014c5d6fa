"""Mistakes that any function can have, each known by how the function behaves."""

import math
import re
from collections.abc import Sequence, Sized
from importlib import import_module

import numpy as np

from regmetrics.kit.diagnosis import typed_values
from regmetrics.kit.diagnosis.discrepancies import Miss, discrepancy
from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.diagnosis.trials import Trial, agree
from regmetrics.kit.language import N_
from regmetrics.kit.probe.records import Call, Kind, Lookup, Slip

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
        "It returns the same number whatever it is given. The value that reaches `return` must "
        "come from the parameters."
    ),
)
HIDDEN_ERROR = Mistake(
    "any.hidden-error",
    N_("An error that `except` hides"),
    N_("Your `except` hides an error. Take the `try` away for now, to read Python's message."),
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
CODE_BEFORE_RAISE = Mistake(
    "any.code-before-raise",
    N_("The line that raises is still there"),
    N_(
        "Your `{name}` has your code, but it still ends at `raise NotImplementedError()`. Replace "
        "that line with a `return` of your result."
    ),
)
_RETURNS_FUNCTION = Mistake(
    "any.returns-function",
    N_("Returns a function"),
    N_(
        "Your `{name}` returns a function, not a number. After `return`, put the variable that "
        "holds your result; a function gives a value only when it is called."
    ),
)
_RIGHT_BUT_COMPLEX = Mistake(
    "any.complex",
    N_("A complex number"),
    N_(
        "Your `{name}` gives the right value, but as a complex number, such as `(3+0j)`. `cmath` "
        "always does that: use `math` or NumPy."
    ),
)
_COMPLEX = Mistake(
    "any.returns-complex",
    N_("A complex number"),
    N_(
        "Your `{name}` returns a complex number. That comes from `cmath`, or from the root of a "
        "negative number."
    ),
)
WRONG_WHEN_TINY = Mistake(
    "any.tiny-values",
    N_("Wrong only on tiny values"),
    N_(
        "It is right, or very nearly, except on tiny values. That happens when a small number such "
        "as `1e-8` is added as a guard, or small values are taken for 0. Beside tiny data, such a "
        "number is not small."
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
_RETURN_NOT_REACHED = Mistake(
    "any.no-return",
    N_("Returns nothing"),
    N_(
        "Your `{name}` returns nothing on some inputs. Check how far each `return` is indented, "
        "and any `if` above it: every way must end at a `return` with the result."
    ),
)
_RETURNS_NONE = Mistake(
    "any.no-return",
    N_("Returns nothing"),
    N_(
        "What your `{name}` returns is `None`. That is what comes from `print`, from `append` and "
        "from a function with no `return` of its own."
    ),
)
RETURNS_SERIES = Mistake(
    "any.returns-series",
    N_("Returns several values"),
    N_(
        "Your `{name}` returns a Series, a list or a table, and the task asks for one number. "
        "Which step turns the values of all the rows into one?"
    ),
)
WRAPPED = Mistake(
    "any.not-a-plain-number",
    N_("Does not return a number"),
    N_(
        "Your `{name}` returns a Series, a list or the like, and the task asks for one plain "
        "number."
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
_RETURNS_METHOD = Mistake(
    "any.returns-other",
    N_("A method without its brackets"),
    N_(
        "Your `{name}` returns a method that is never called. Methods such as `.sum()` need their "
        "brackets."
    ),
)
_RETURNS_OTHER = Mistake(
    "any.returns-other",
    N_("Does not return a number"),
    N_(
        "Your `{name}` returns something that is not a number. Call it in a new cell to see what "
        "comes back."
    ),
)


def calls_library(call: Call, library: str) -> bool:
    """Whether the function ran the library's code, or reached for it and failed on the way."""
    if call.used_library or not call.error:
        return call.used_library
    names = {*library.split("."), *getattr(import_module(library), "__all__", ())}
    if call.error.type == "NameError":
        return call.error.name in names
    called = re.findall(r"(\w+)\(", call.error.line)
    return "keyword argument" in call.error.text and bool(names.intersection(called))


def has_decimal_comma(trials: list[Trial]) -> bool:
    """`x ** 0,5` returns a pair that always ends in 5."""
    values = [trial.call.value for trial in trials]
    is_pair = all(isinstance(v, tuple) and typed_values.has_decimal_comma(v) for v in values)
    return is_pair and len({value[1] for value in values}) == 1


def wrong_kind(trial: Trial, slips: Sequence[Slip] = ()) -> Mistake | None:
    """What a call returned in place of a result, or of a number where that is wanted."""
    call = trial.call
    if call.error:
        return None
    if call.value is None:
        if Slip.INDENTED_RETURN in slips:
            return _RETURN_NOT_REACHED
        if Slip.RETURNS_A_VALUE in slips:
            return _RETURNS_NONE
        return _PRINTS if call.printed else _NO_RETURN
    if typed_values.is_number(call.value) or not typed_values.is_number(trial.expected):
        return None
    if call.kind is Kind.COMPLEX:
        return _RIGHT_BUT_COMPLEX if agree(call.real_part, trial.expected) else _COMPLEX
    causes = {
        Kind.TEXT: _RETURNS_TEXT,
        Kind.FUNCTION: _RETURNS_FUNCTION,
        Kind.METHOD: _RETURNS_METHOD,
    }
    if call.kind in causes:
        return causes[call.kind]
    return RETURNS_SERIES if isinstance(call.value, typed_values.SEVERAL) else _RETURNS_OTHER


def is_wrapped(trials: list[Trial]) -> bool:
    """Whether it returns as many values on a long table as on a short one."""
    values = [trial.call.value for trial in trials]
    lengths = {len(value) if isinstance(value, Sized) else None for value in values}
    return len({trial.rows for trial in trials}) > 1 and len(lengths) == 1 and None not in lengths


def common_slip(trials: list[Trial], found: Lookup) -> Mistake | None:
    """The slip that explains wrong values, if one does."""
    if Slip.RETURN_IN_LOOP in found.slips:
        return _RETURN_IN_LOOP
    if not all(typed_values.is_number(trial.expected) for trial in trials):
        return None
    if typed_values.is_number(first := trials[0].call.value) and all(
        t.gives(first) for t in trials
    ):
        return None if math.isnan(first) or len(trials) == 1 else FIXED_NUMBER
    if any(all(_is_rounded(trial, decimals) for trial in trials) for decimals in range(14)):
        return ROUNDS
    if _is_wrong_when_tiny(trials):
        return WRONG_WHEN_TINY
    misses = [
        Miss(t.call.value, t.expected, t.rows, t.case.on_rows, t.case.on_all_pairs)
        for t in trials
        if 2 < t.rows < 20
        and t.expected
        and typed_values.is_number(t.call.value)
        and not _is_perfect(t)
    ]
    return discrepancy(misses) or (FIXED_COUNT if _right_at_one_length(trials) else None)


def _is_wrong_when_tiny(trials: list[Trial]) -> bool:
    def is_tiny(trial: Trial) -> bool:
        try:
            return all(np.abs(each).max() < 0.1 for each in trial.arguments)
        except (TypeError, ValueError):
            return False

    def is_near(trial: Trial) -> bool:
        value = trial.call.value
        is_number = typed_values.is_number(value)
        return is_number and math.isclose(value, trial.expected, rel_tol=1e-3, abs_tol=1e-3)

    usual = [trial for trial in trials if not is_tiny(trial)]
    fails = any(is_tiny(trial) and not trial.is_right for trial in trials)
    is_ever_right = any(trial.is_right and not _is_perfect(trial) for trial in usual)
    return fails and is_ever_right and all(map(is_near, usual))


def _is_perfect(trial: Trial) -> bool:
    """Two equal columns tend to come out right whatever the slip."""
    return len(trial.arguments) == 2 and agree(*trial.arguments)


def _is_rounded(trial: Trial, decimals: int) -> bool:
    """Up or down: NumPy and Python break ties differently, and `int` cuts."""
    scaled = trial.expected * 10**decimals
    return any(trial.gives(whole(scaled) / 10**decimals) for whole in (np.floor, np.ceil))


def _right_at_one_length(trials: list[Trial]) -> bool:
    telling = [trial for trial in trials if not _is_perfect(trial)]
    right = [trial for trial in telling if trial.is_right]
    return len(right) > 1 and all(t.is_right == (t.rows == right[0].rows) for t in telling)
