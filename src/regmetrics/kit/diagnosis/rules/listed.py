"""Rules for the mistakes that an exercise lists."""

from dataclasses import replace

from regmetrics.kit.diagnosis.evidence import Cause, Evidence
from regmetrics.kit.diagnosis.mistakes import common_mistake
from regmetrics.kit.diagnosis.rules import cells
from regmetrics.kit.diagnosis.trials import Raises
from regmetrics.kit.language import _
from regmetrics.kit.tracing.matches import has_values


def trap(evidence: Evidence) -> Cause | None:
    """The function is right, but for an input that is there to catch one mistake."""
    mistake = evidence.trap_in(evidence.wrong)
    must_raise = isinstance(evidence.wrong.expected, Raises)
    return Cause(mistake, opening="" if must_raise else None) if mistake else None


def function_mistake(evidence: Evidence) -> Cause | None:
    """A listed mistake fits the results. Its signs show whether it is what the student did."""
    if not evidence.fitting:
        return None
    mistake = evidence.fitting[0]
    signs = ([sign(*t.case.converted) for t in evidence.traced] for sign in mistake.signs)
    is_seen = any(has_values(e, values) for values in signs for e in evidence.trace.expressions)
    if is_seen or not mistake.signs:
        return Cause(mistake)
    alike = _("Your code may be written otherwise, but it gives the same as this slip:")
    return (
        None if evidence.fault else Cause(replace(mistake, advice=f"{alike} {_(mistake.advice)}"))
    )


def value_mistake(evidence: Evidence) -> Cause | None:
    """Where one value cannot tell two mistakes apart, both are given. It counts as the first."""
    mistakes = list(evidence.fitting)
    # Code that calls functions has not been rounded by hand.
    if mistakes and cells.rounded_too_much(evidence) and evidence.trace.is_typed_in:
        mistakes.append(common_mistake("any.typed-rounding"))
    if len(mistakes) < 2:
        return Cause(mistakes[0]) if mistakes else None
    first, second = (each.verdict().message for each in mistakes[:2])
    advice = _("More than one slip gives that value, so check each. (1) {first} (2) {second}")
    return Cause(replace(mistakes[0], advice=advice.format(first=first, second=second)))
