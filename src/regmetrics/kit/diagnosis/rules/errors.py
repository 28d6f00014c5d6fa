"""Rules for a function that meets an error."""

from dataclasses import replace

from regmetrics.kit.diagnosis import pointing, python_errors
from regmetrics.kit.diagnosis.evidence import Cause, Evidence
from regmetrics.kit.diagnosis.rules.results import is_constant


def error_of_notation(evidence: Evidence) -> Cause | None:
    return any_error(evidence) if evidence.wrong.has_error_of_notation else None


def any_error(evidence: Evidence) -> Cause | None:
    if not (error := evidence.wrong.call.error):
        return None
    cause = python_errors.cause_of(error, evidence.replay.failure)
    if cause.mistake == "any.dots-left-in/variable" and evidence.lookup.reads_notebook_data:
        # Filling in that blank would not mend the function.
        return replace(cause, mistake="any.notebook-variables")
    fault = evidence.fault if cause.mistake == "any.outside-domain" else None
    if fault and fault.place.syntax != "Return":
        # Add where the number that has no root comes from.
        return replace(cause, after=pointing.pointer(fault))
    return cause


def hidden_by_except(evidence: Evidence) -> Cause | None:
    failure = evidence.trace.failure
    if failure and failure.doing == "Caught" and is_constant(evidence):
        return Cause("any.hidden-error", python_errors.stops_at(failure))
    return None
