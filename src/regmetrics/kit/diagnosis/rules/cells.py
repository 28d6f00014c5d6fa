"""Rules for a typed or computed value: what it shows, and what the cell behind it does."""

from collections.abc import Callable
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from regmetrics.kit.diagnosis import typed_values
from regmetrics.kit.diagnosis.as_text import quoted
from regmetrics.kit.diagnosis.evidence import Cause, Evidence
from regmetrics.kit.diagnosis.mistakes import unnamed
from regmetrics.kit.diagnosis.trials import Trial
from regmetrics.kit.language import N_, _
from regmetrics.kit.tracing.steps import same
from regmetrics.kit.tracing.trace import Expression, Rereading, Trace

_MOST_COLUMNS = 5
# What a slip in the last step makes of the right value.
LAST_STEPS: tuple[tuple[Callable[[Any], Any], str], ...] = (
    (np.negative, "any.opposite-sign"),
    (np.abs, "any.signs-lost"),
    *((partial(np.multiply, factor), "any.decimal-point") for factor in (100, 0.01, 1000, 0.001)),
    (np.sqrt, "any.spare-root"),
    (np.square, "any.missing-root"),
    (lambda squares: 2 * np.sqrt(squares), "any.doubled"),
)


def only_last_term(evidence: Evidence) -> Cause | None:
    """With brackets round a sum, code that gives a column would give the number that is due."""
    is_column = evidence.wrong.gives_no_number
    for rereading, value in evidence.trace.rereadings if is_column else ():
        if rereading is Rereading.SUM_IN_BRACKETS and _is_right(evidence, value):
            opening = _("`{name}` gives a value for each row.").format(name=evidence.name)
            return Cause(rereading.value, opening=opening)
    return None


def no_rows(evidence: Evidence) -> Cause | None:
    # An empty column gives `nan` or 0. With other values, it was only one round of a loop.
    if np.any(np.nan_to_num(evidence.wrong.call.value)):
        return None
    empty = next(
        (code for code, numbers in _columns_in(evidence.trace.used) if not numbers.size), ""
    )
    return Cause("any.no-rows", _("It uses {code}.").format(code=quoted(empty))) if empty else None


def misread_notation(evidence: Evidence) -> Cause | None:
    """The slip of notation without which the cell gives the right answer."""
    # A listed mistake comes first, unless the value is 0, which many slips give.
    if evidence.fitting and np.any(evidence.wrong.call.value):
        return None
    for rereading, value in evidence.trace.rereadings:
        if _is_right(evidence, value):
            return Cause(rereading.value)
    has_caret = any(each.syntax == "BitXor" for each in evidence.trace.used)
    return Cause("any.caret") if has_caret else None


def rounded_at_the_end(evidence: Evidence) -> Cause | None:
    """The cell had the right value before it rounded."""
    values = (each.values[0] for each in evidence.trace.expressions)
    cause = rounded_too_much(evidence)
    return cause if cause and any(v and _is_right(evidence, v.last) for v in values) else None


def rounded_too_much(evidence: Evidence) -> Cause | None:
    given, right = evidence.wrong.call.value, np.asarray(evidence.wrong.expected)
    if not (decimals := evidence.wrong.case.decimals) or np.shape(given) != right.shape:
        return None
    shortened = [np.trunc(right), *(np.round(right, fewer) for fewer in range(decimals))]
    too_few = np.any(given) and any(np.array_equal(given, short) for short in shortened)
    # A value that is computed from columns and has all its decimals is close for another reason.
    may_be_rounded = same(given, np.round(given, 6), 1e-12) or not _columns_in(evidence.trace.used)
    is_close = may_be_rounded and np.all(np.abs(given - right) < 1.5 * 10.0**-decimals)
    return Cause("any.typed-rounding") if too_few or is_close else None


def other_data(evidence: Evidence) -> Cause | None:
    """The right formula, on the columns that the cell uses, gives its answer."""
    trial, data = evidence.wrong, evidence.wrong.arguments
    due = {place: each for place, each in enumerate(data) if _is_needed_column(trial, place)}
    for columns in permutations(_columns_in(evidence.trace.used), len(due)) if due else ():
        own = {place: numbers for place, (_code, numbers) in zip(due, columns, strict=True)}
        odd = [
            code
            for place, (code, got) in zip(due, columns, strict=True)
            if not same(got, due[place])
        ]
        rows = {len(numbers) for numbers in own.values()}
        used = [own.get(place, each) for place, each in enumerate(data)]
        if not odd or len(rows) > 1 or not trial.gives(trial.case.on_other_data(used)):
            continue
        fields = {"code": quoted(odd[0]), "given": min(rows), "due": len(due[min(due)])}
        if fields["given"] != fields["due"]:
            counts = _("Rows in {code}: {given}. Rows in the task: {due}.")
            return Cause("any.other-rows", counts.format(**fields), after=_borrowed(evidence.trace))
        if len(odd) == 1 < len(due):
            shown = _("It uses {code}.").format(**fields)
            return Cause("any.other-column", shown, after=_borrowed(evidence.trace, odd[0]))
        if not any(same(one, other) for one in own.values() for other in due.values()):
            return Cause("any.other-data", _("It uses {code}.").format(**fields))
    return None


def part_on_more_rows(evidence: Evidence) -> Cause | None:
    """A number on the way, such as a mean, is taken from more rows than the task has."""
    trial = evidence.wrong
    due = max(len(each) for each in trial.arguments if isinstance(each, np.ndarray))
    for call in (each for each in evidence.trace.used if each.syntax == "Call" and each.times[0]):
        method = next(
            (each for each in call.sources if each.syntax == "Attribute" and not each.values[0]),
            None,
        )
        for code, numbers in _columns_in(method.sources if method else call.sources):
            if len(numbers) > due:
                counts = _("Rows in {code}: {given}. Rows in the task: {due}.")
                shown = counts.format(code=quoted(code), given=len(numbers), due=due)
                return Cause("any.other-rows/in-part", shown)
    return None


def same_as_another(evidence: Evidence) -> Cause | None:
    """As when a second model is scored with the first one's `y_pred`."""
    given = evidence.wrong.call.value
    twin = next((name for name, value in evidence.others.items() if same(given, value)), None)
    fits = twin and not evidence.trace.is_typed_in
    return Cause("any.same-as-another", fields={"other": str(twin)}) if fits else None


def last_step(evidence: Evidence) -> Cause | None:
    trial = evidence.wrong
    # Much closer than the task asks, or any small number would fit some slip.
    is_near = partial(np.allclose, trial.call.value, rtol=0.002, atol=0)
    # A near miss would fit any slip that leaves the right value as it is.
    slips = LAST_STEPS if np.any(trial.call.value) and not is_near(trial.expected) else ()
    return next((Cause(mistake) for slip, mistake in slips if is_near(slip(trial.expected))), None)


def all_alike(evidence: Evidence) -> Cause | None:
    given, right = evidence.wrong.call.value, evidence.wrong.expected
    fits = np.ndim(given) and np.ptp(given) == 0 < np.ptp(right) and not evidence.trace.is_typed_in
    return Cause("any.all-alike") if fits else None


def other_order(evidence: Evidence) -> Cause | None:
    trial, given = evidence.wrong, evidence.wrong.call.value
    fits = np.ndim(given) and trial.case.agrees(np.sort(given), np.sort(trial.expected))
    return Cause("any.other-order") if fits else None


def one_value_wrong(evidence: Evidence) -> Cause | None:
    trial = evidence.wrong
    pairs = zip(trial.call.value, trial.expected, strict=True) if np.ndim(trial.expected) else ()
    wrong = [place for place, pair in enumerate(pairs, start=1) if not trial.case.agrees(*pair)]
    advice = unnamed(N_("Every value is right except number {place}."))
    if len(wrong) > 1:
        advice = unnamed(N_("The wrong values are those in places {place}. The others are right."))
    # With fewer right, the places would let a list be guessed one value at a time.
    is_mostly_right = 0 < len(wrong) <= max(1, np.size(trial.expected) / 2)
    return Cause(advice, fields={"place": ", ".join(map(str, wrong))}) if is_mostly_right else None


def _is_needed_column(trial: Trial, place: int) -> bool:
    """Whether this argument is a column that the answer depends on. A baseline ignores one."""
    data = list(trial.arguments)
    if not (isinstance(column := data[place], np.ndarray) and column.ndim == 1):
        return False
    data[place] = column[::-1] * 2
    return not trial.case.agrees(trial.case.on_other_data(data), trial.expected)


def _borrowed(trace: Trace, column: str = "") -> str:
    """What the cell takes from others: that column, or numbers, as an earlier exercise's `low`."""
    read = [each for each in trace.used if each.syntax == "Notebook"]
    read = [each for each in read if (each.code == column if column else each.times[0])]
    names = ", ".join(dict.fromkeys(quoted(each.code) for each in read))
    return _("From other cells it takes {names}.").format(names=names) if names else ""


def _is_right(evidence: Evidence, value: Any) -> bool:
    trial = evidence.wrong
    return trial.case.agrees(typed_values.as_floats(value), trial.expected)


def _columns_in(expressions: list[Expression]) -> list[tuple[str, np.ndarray]]:
    """The different columns of tables among these, each with its code."""
    found: list[tuple[str, np.ndarray]] = []
    for each in expressions:
        value = each.values[0] if each.syntax in ("Subscript", "Attribute", "Notebook") else None
        if value and value.is_column and not any(same(value.numbers, n) for _code, n in found):
            found.append((each.code, value.numbers))
    return found[:_MOST_COLUMNS]
