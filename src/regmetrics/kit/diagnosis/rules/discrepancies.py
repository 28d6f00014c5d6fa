"""Rules for values that miss the right ones by a rule, such as n times too large."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from regmetrics.kit.diagnosis import as_text, pointing
from regmetrics.kit.diagnosis.evidence import Cause, Evidence
from regmetrics.kit.probe.plain import is_number
from regmetrics.kit.tracing.steps import same

_TIMES_N, _OVER_N = "any.n-times-too-large", "any.n-times-too-small"
# These say "it is", which is true of one value and need not be of those before or after it.
_RATIOS = (_TIMES_N, _OVER_N, "any.opposite-sign", "any.constant-factor")
_PARTS = (
    (slice(1, None), "any.first-row-left-out"),
    (slice(-1), "any.last-row-left-out"),
    (slice(-1, None), "any.only-last-row"),
    (slice(1), "any.only-first-row"),
)


@dataclass(frozen=True)
class Miss:
    """A value beside the right one. `on_rows` works out the right one from some of the rows."""

    given: Any
    right: Any
    rows: int
    on_rows: Callable[[Any], Any]
    on_all_pairs: Callable[[], Any] = lambda: None


def at_the_step(evidence: Evidence) -> Cause | None:
    if not (fault := evidence.fault) or evidence.wrong.call.error:
        return None
    misses = []
    runs = zip(fault.place.values, fault.matches.workings, fault.scales, strict=False)
    for value, working, scale in runs:
        right, on_rows = working.values[fault.step], partial(working.on_rows, fault.step)
        if value:
            misses.append(Miss(value.shaped_like(right) / scale, right, working.rows, on_rows))
    cause = _discrepancy(misses, evidence.is_hidden)
    is_quoted = pointing.is_one_place(fault) and not evidence.is_hidden
    if not cause or (cause.mistake in _RATIOS and not (is_quoted or fault.is_at_the_result)):
        return None
    # With one round's value, an expression may be right as written, and only be out of its loop.
    is_certain = cause.mistake != "any.only-last-row"
    return replace(pointing.located(evidence, cause.mistake, is_certain), fields=cause.fields)


def of_the_result(evidence: Evidence) -> Cause | None:
    misses = [
        Miss(t.call.value, t.expected, t.rows, t.case.on_rows, t.case.on_all_pairs)
        for t in evidence.trials
        if 2 < t.rows < 20 and is_number(t.expected) and is_number(t.call.value)
        if t.expected and not t.is_perfect
    ]
    if not (cause := _discrepancy(misses, evidence.is_hidden)):
        return None
    fault = evidence.fault
    if cause.mistake in _RATIOS and fault and not (fault.is_at_the_result or evidence.is_hidden):
        return None
    return replace(pointing.located(evidence, cause.mistake), fields=cause.fields)


def _discrepancy(misses: Sequence[Miss], is_hidden: bool) -> Cause | None:
    """The one rule that turns each right value into the given one. It takes several to tell."""
    if len({miss.rows for miss in misses}) < 2 or min(miss.rows for miss in misses) < 2:
        return None

    def always(rule: Callable[[Miss], Any]) -> bool:
        try:
            return all(same(miss.given, rule(miss)) for miss in misses)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return False

    if always(lambda miss: miss.right) or not all(np.any(miss.given) for miss in misses):
        return None
    for power, factor in ((1, "n"), (0.5, "√n"), (2, "n²")):
        for sign, mistake in ((1, _TIMES_N), (-1, _OVER_N)):
            if always(lambda miss: miss.right * miss.rows ** (sign * power)):  # noqa: B023
                return Cause(mistake, fields={"factor": factor})
    # Under a root, the share of the rows counts by its root.
    for power in (0, 1, 0.5):
        for rows, mistake in _PARTS:
            if always(lambda m: m.on_rows(rows) * (len(range(m.rows)[rows]) / m.rows) ** power):  # noqa: B023
                return Cause(mistake)
        if always(lambda miss: miss.on_all_pairs() * miss.rows**power):  # noqa: B023
            return Cause("any.all-pairs")
        for shift, count in ((-1, "n − 1"), (-2, "n − 2"), (1, "n + 1")):
            if power and always(lambda m: m.right * (m.rows / (m.rows + shift)) ** power):  # noqa: B023
                return Cause("any.wrong-count", fields={"factor": count})
    ratio = np.sum(misses[0].given) / np.sum(misses[0].right)
    if not (np.isfinite(ratio) and always(lambda miss: miss.right * ratio)):
        return None
    if same(ratio, -1.0):
        return Cause("any.opposite-sign")
    # The function may have taken the factor from a hidden input.
    factor = as_text.number(ratio, 4)
    return None if is_hidden else Cause("any.constant-factor", fields={"factor": factor})
