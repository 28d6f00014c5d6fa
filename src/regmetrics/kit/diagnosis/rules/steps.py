"""Rules for what the values inside the code show."""

from regmetrics.kit.diagnosis import pointing
from regmetrics.kit.diagnosis.as_text import quoted
from regmetrics.kit.diagnosis.evidence import Cause, Evidence
from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.language import _
from regmetrics.kit.tracing.fault import Departure
from regmetrics.kit.tracing.trace import Expression


def unused_step(evidence: Evidence) -> Cause | None:
    """The code works out a step that it lacks, and then leaves it aside."""
    if evidence.wrong.call.error or not (fault := evidence.fault) or fault.is_under_test:
        return None
    matches, working = fault.matches, fault.matches.working
    goal = working.final if fault.how is Departure.STOPS else fault.step
    lacking = ({goal} | working.before(goal)) - (matches.passed - matches.rescaled)
    for key in (key for key in reversed(working.steps) if key in lacking):
        # A number taken straight from the data, such as a mean, may be done again inside `.var()`.
        if not working.is_column(key) and working.before(key) <= set(working.inputs):
            continue
        for each in matches.expressions:
            is_aside = matches.gives[each] == key and each not in matches.used and each.values[0]
            if is_aside and not (key in matches.rescaled and matches.is_rescaled(each)):
                shown = _("`{name}` is right.").replace("`{name}`", quoted(each.code))
                return Cause("any.unused-step", shown)
    return None


def divides_by_one(evidence: Evidence) -> Cause | None:
    """The code divides by a count that is 1 on each of several inputs, as `len([errors])` is."""
    if not (evidence.fault and evidence.fault.matches.rescaled):
        return None
    for divisor in (each.sources[1] for each in _divisions(evidence) if len(each.sources) == 2):
        is_one = all(value and (value.numbers == 1).all() for value in divisor.values)
        if is_one and len(divisor.values) > 1 and divisor.syntax != "Constant":
            setters = divisor.upstream(lambda each: bool(each.name))
            lines = [*sorted(each.statement for each in setters if each.name), divisor.statement]
            return Cause("any.divides-by-one", pointing.start_with(lines))
    return None


def divides_in_loop(evidence: Evidence) -> Cause | None:
    """A division by the number of rows whose result goes round a loop and comes back to it."""
    for each in _divisions(evidence):
        values = (source.values[0] for source in each.sources)
        by_rows = any(value and (value.numbers == evidence.wrong.rows).all() for value in values)
        if by_rows and each.is_total and (not evidence.fault or each in evidence.fault.suspects):
            return pointing.located(evidence, "any.divides-in-loop")
    return None


def odd_loop(evidence: Evidence) -> Cause | None:
    fits = evidence.fault and evidence.fault.odd_loop
    return pointing.located(evidence, "any.odd-loop") if fits else None


def under_if(evidence: Evidence) -> Cause | None:
    fits = evidence.fault and evidence.fault.is_under_test
    return pointing.located(evidence, "any.under-if") if fits else None


def slip_at_a_step(evidence: Evidence) -> Cause | None:
    if not (fault := evidence.fault):
        return None
    step = fault.matches.working.steps[fault.lacking]
    if not fault.fits_the_steps:
        advice = _("Run your steps one at a time in a new cell, and compare with the formula.")
    elif fault.how is Departure.SPOILS:
        advice = _(
            "Just before that, your code already had {step}: the formula leaves that value as it "
            "is."
        )
    elif fault.how is Departure.STOPS:
        advice = _("The next step should give {step}.") + f" {_(step.advice)}"
    elif fault.lacking != fault.step:
        advice = _("On the way there, the formula needs {step}.") + f" {_(step.advice)}"
    else:
        advice = _("There the formula needs {step}.") + f" {_(step.advice)}"
    name = _("A slip at this step: {step}").format(step=_(step.name))
    advice = advice.replace("{step}", _(step.name)).strip()
    mistake = Mistake(f"step.{fault.lacking}", name, advice, reread=step.reread)
    return pointing.located(evidence, mistake)


def _divisions(evidence: Evidence) -> list[Expression]:
    return [each for each in evidence.trace.used if each.syntax == "Div"]
