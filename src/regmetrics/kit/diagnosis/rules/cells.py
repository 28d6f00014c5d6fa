"""Rules for a typed or computed value: what it shows, and what the cell behind it does."""

from itertools import permutations
from typing import Any

import numpy as np

from regmetrics.kit.diagnosis import typed_values
from regmetrics.kit.diagnosis.as_text import quoted
from regmetrics.kit.diagnosis.evidence import Cause, Evidence
from regmetrics.kit.diagnosis.mistakes import unnamed
from regmetrics.kit.language import N_, _
from regmetrics.kit.tracing.steps import same
from regmetrics.kit.tracing.trace import Trace

_MOST_COLUMNS = 5


def misread_notation(evidence: Evidence) -> Cause | None:
    """The slip of notation without which the cell gives the right answer."""
    # A listed mistake comes first, unless the value is 0, which many slips give.
    if evidence.fitting and np.any(evidence.wrong.call.value):
        return None
    for rereading, value in evidence.trace.rereadings.items():
        if _is_right(evidence, value):
            return Cause(rereading.value)
    has_caret = any(each.syntax == "BitXor" for each in evidence.trace.expressions)
    return Cause("any.caret") if has_caret else None


def rounded_at_the_end(evidence: Evidence) -> Cause | None:
    """The cell had the right value before it rounded."""
    values = (each.values[0] for each in evidence.trace.expressions)
    cause = rounded_too_much(evidence)
    return cause if cause and any(v and _is_right(evidence, v.last) for v in values) else None


def rounded_too_much(evidence: Evidence) -> Cause | None:
    given, right = evidence.wrong.call.value, np.asarray(evidence.wrong.expected)
    if not (decimals := evidence.wrong.case.decimals):
        return None
    shortened = [np.trunc(right), *(np.round(right, fewer) for fewer in range(decimals))]
    too_few = np.any(given) and any(np.array_equal(given, short) for short in shortened)
    is_close = np.all(np.abs(given - right) < 1.5 * 10.0**-decimals)
    return Cause("any.typed-rounding") if too_few or is_close else None


def other_data(evidence: Evidence) -> Cause | None:
    """The right formula, on the columns that the cell uses, gives its answer."""
    trial, data = evidence.wrong, evidence.wrong.arguments
    due = {
        i: each for i, each in enumerate(data) if isinstance(each, np.ndarray) and each.ndim == 1
    }
    for columns in permutations(_columns_used(evidence.trace), len(due)) if due else ():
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
            return Cause("any.other-rows", counts.format(**fields))
        if len(odd) == 1:
            return Cause("any.other-column", _("It uses {code}.").format(**fields))
        if not any(same(one, other) for one in own.values() for other in due.values()):
            return Cause("any.other-data", _("It uses {code}.").format(**fields))
    return None


def all_alike(evidence: Evidence) -> Cause | None:
    given, right = evidence.wrong.call.value, evidence.wrong.expected
    fits = np.ndim(given) and np.ptp(given) == 0 < np.ptp(right) and not is_typed_in(evidence.trace)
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
    return Cause(advice, fields={"place": str(wrong[0])}) if len(wrong) == 1 else None


def is_typed_in(trace: Trace) -> bool:
    """Whether the values are written out in the cell, and not computed from other data."""
    return not any(each.syntax in ("Notebook", "Call", "Loop") for each in trace.used)


def _is_right(evidence: Evidence, value: Any) -> bool:
    trial = evidence.wrong
    return trial.case.agrees(typed_values.as_floats(value), trial.expected)


def _columns_used(trace: Trace) -> list[tuple[str, np.ndarray]]:
    """The different columns of tables that the result comes from, each with its code."""
    found: list[tuple[str, np.ndarray]] = []
    for each in trace.used:
        value = each.values[0] if each.syntax in ("Subscript", "Attribute", "Notebook") else None
        if value and value.is_column and not any(same(value.numbers, n) for _code, n in found):
            found.append((each.code, value.numbers))
    return found[:_MOST_COLUMNS]
