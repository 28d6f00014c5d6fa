"""Rules for what a function's results show over all its inputs, whatever the formula is."""

import math

import numpy as np

from regmetrics.kit.diagnosis import pointing
from regmetrics.kit.diagnosis.evidence import Cause, Evidence
from regmetrics.kit.diagnosis.mistakes import unnamed
from regmetrics.kit.diagnosis.trials import Trial
from regmetrics.kit.language import N_
from regmetrics.kit.probe.plain import is_number
from regmetrics.kit.probe.records import CodeShape


def return_in_loop(evidence: Evidence) -> Cause | None:
    return (
        Cause("any.return-in-loop") if CodeShape.RETURN_IN_LOOP in evidence.lookup.shape else None
    )


def notebook_variables(evidence: Evidence) -> Cause | None:
    """The notebook's data is to blame. A constant that is kept there, such as a power, is not."""
    if not evidence.lookup.reads_notebook_data:
        return None
    if evidence.wrong.call.error or not evidence.trace.expressions:
        return Cause("any.notebook-variables")
    read = {e for e in evidence.trace.used if e.syntax == "Notebook" and not e.code.isupper()}
    values = [value for each in read if (value := each.values[0])]
    if not values or wrong_when_tiny(evidence):
        return None
    fault = evidence.fault
    is_near = not fault or any(read & {each, *each.sources} for each in fault.suspects)
    return Cause("any.notebook-variables") if is_near or any(v.is_column for v in values) else None


def is_constant(evidence: Evidence) -> bool:
    first, trials = evidence.trials[0].call.value, evidence.trials
    is_ordinary = is_number(first) and not math.isnan(first) and is_number(trials[0].expected)
    return is_ordinary and len(trials) > 1 and all(trial.gives(first) for trial in trials)


def fixed_number(evidence: Evidence) -> Cause | None:
    """Working that always cancels out, as `y - y` does, is traced to its step instead."""
    if not is_constant(evidence):
        return None
    is_worked_out = any(v and v.is_column for each in evidence.trace.used for v in each.values)
    return None if is_worked_out and evidence.fault else Cause("any.fixed-number")


def rounds(evidence: Evidence) -> Cause | None:
    def is_rounded(trial: Trial, decimals: int) -> bool:
        # Up or down: NumPy and Python break ties differently, and `int` cuts.
        scaled = trial.expected * 10**decimals
        return any(trial.gives(whole(scaled) / 10**decimals) for whole in (np.floor, np.ceil))

    # A list times a power of ten is a list that fills the memory.
    if not _on_numbers(evidence):
        return None
    fits = any(all(is_rounded(t, decimals) for t in evidence.trials) for decimals in range(14))
    return pointing.located(evidence, "any.rounds") if fits else None


def wrong_when_tiny(evidence: Evidence) -> Cause | None:
    def is_tiny(trial: Trial) -> bool:
        return all(np.abs(each).max() < 0.1 for each in trial.arguments)

    def is_near(trial: Trial) -> bool:
        value = trial.call.value
        return is_number(value) and math.isclose(value, trial.expected, rel_tol=1e-3, abs_tol=1e-3)

    if not _on_numbers(evidence):
        return None
    usual = [trial for trial in evidence.trials if not is_tiny(trial)]
    fails = any(trial not in usual and not trial.is_right for trial in evidence.trials)
    is_ever_right = any(trial.is_right and not trial.is_perfect for trial in usual)
    fits = fails and is_ever_right and all(map(is_near, usual))
    return pointing.located(evidence, "any.tiny-values") if fits else None


def fixed_count(evidence: Evidence) -> Cause | None:
    telling = [trial for trial in evidence.trials if not trial.is_perfect]
    right = [trial for trial in telling if trial.is_right]
    fits = len(right) > 1 and all(t.is_right == (t.rows == right[0].rows) for t in telling)
    return pointing.located(evidence, "any.fixed-n") if fits and _on_numbers(evidence) else None


def undefined(evidence: Evidence) -> Cause | None:
    advice = N_(
        "`nan` means that a step had no answer, such as the root of a negative number. "
        "Try each step on this input in a new cell."
    )
    value = evidence.wrong.call.value
    return Cause(unnamed(advice)) if is_number(value) and math.isnan(value) else None


def _on_numbers(evidence: Evidence) -> bool:
    return all(is_number(trial.expected) for trial in evidence.trials) and not is_constant(evidence)
