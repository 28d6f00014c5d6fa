"""The sentences that quote a student's code: what is right, where it goes wrong, and its value."""

import numpy as np

from regmetrics.kit.diagnosis import as_text
from regmetrics.kit.diagnosis.as_text import quoted
from regmetrics.kit.diagnosis.evidence import Cause, Evidence
from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.language import _
from regmetrics.kit.tracing.fault import Departure, Fault
from regmetrics.kit.tracing.matches import Matches
from regmetrics.kit.tracing.steps import same
from regmetrics.kit.tracing.trace import Expression

_MOST_VALUES_SHOWN = 8
_MOST_QUOTED = 3


def located(evidence: Evidence, mistake: Mistake | str, is_certain: bool = True) -> Cause:
    """The mistake, with the place where the code leaves the formula if that is known."""
    if evidence.wrong.call.error or not (fault := evidence.fault):
        return Cause(mistake)
    values = _values(fault) if is_certain and evidence.may_show_right_values else ""
    return Cause(mistake, f"{pointer(fault, is_certain)} {values}".strip())


def pointer(fault: Fault, is_certain: bool = True) -> str:
    return f"{_right_so_far(fault)} {_where(fault, is_certain)}".strip()


def is_one_place(fault: Fault) -> bool:
    """Whether no line but the place's own can be to blame."""
    is_alone = len(_suspect_lines(fault)) == 1 and fault.place.syntax not in ("Name", "Return")
    return is_alone and bool(fault.suspects) and not fault.odd_loop


def start_with(lines: list[str]) -> str:
    quotes = ", ".join(map(quoted, dict.fromkeys(lines)))
    return _("Start by looking at {lines}.").format(lines=quotes) if lines else ""


def _right_so_far(fault: Fault) -> str:
    """What is right before the place or, where that is not certain, only what it gives."""
    matches = fault.matches
    # A sum in place of a mean is right only where its division is what goes wrong.
    divided = fault.step if fault.fits_the_steps else ""
    right = [e for e in fault.right if matches.gives[e] == divided or not matches.is_sum(e)]
    labelled = {quoted(label): each for each in right if (label := _label(each, matches))}
    if fault.lacking != fault.step:
        # With a step missing, a step's value may have been meant as another's.
        steps = matches.working.steps
        sentences = [
            _("{code} gives {step}.").format(code=label, step=_(steps[matches.gives[each]].name))
            for label, each in labelled.items()
            if each in matches.exact
        ]
        return " ".join(sentences[-2:])
    quotes = list(labelled)[-_MOST_QUOTED:]
    if len(quotes) < 2:
        return _("`{name}` is right.").replace("`{name}`", quotes[0]) if quotes else ""
    return _("{first} and {last} are right.").format(first=", ".join(quotes[:-1]), last=quotes[-1])


def _label(expression: Expression, matches: Matches) -> str:
    """Its variable, if that has no other value, or else its code."""
    name, before = expression.name, expression.upstream()
    uses = (e for e in matches.expressions if e not in before and name in (e.name, e.code))
    is_reused = any(e.name == name or (any(e.values) and not matches.is_right(e)) for e in uses)
    is_only = expression.is_total or [each.name for each in before].count(name) == 1
    if name and is_only and not is_reused:
        return name
    return "" if expression.is_total else expression.code


def _where(fault: Fault, is_certain: bool) -> str:
    place, matches = fault.place, fault.matches
    if fault.how is Departure.STOPS:
        return _("But your code stops there.") if fault.right else ""
    if fault.how is Departure.SKIPS:
        step = matches.working.steps[matches.gives[place]]
        message = _("{code} gives {step}, and a step is missing after it.")
        return message.format(code=quoted(place.code), step=_(step.name))
    if fault.odd_loop and is_certain:
        return _odd_loop(fault.odd_loop, fault)
    # A helper may be right, and only be given the wrong arguments.
    lines, call = _suspect_lines(fault), place.call if place.code not in place.call else ""
    if is_one_place(fault) and is_certain:
        in_helper = _("It goes astray in the call {call}, at {code}.")
        message = in_helper if call else _("{code} is where it goes astray.")
        return message.format(code=quoted(lines[0]), call=quoted(call))
    # The fault may be a line that is missing or misplaced, so only the wrong value is certain.
    subject = place.code if place.syntax == "Name" else place.name or place.code
    message = _("{code} does not have the value that the formula needs.")
    lines = lines if is_certain else [e.statement for e in fault.suspects if e.syntax != "Loop"]
    start = start_with([line for line in (*lines, call) if line])
    is_named = subject and is_certain and not fault.is_under_test
    return f"{message.format(code=quoted(subject))} {start}" if is_named else start


def _odd_loop(loop: Expression, fault: Fault) -> str:
    code = quoted(loop.code)
    if any(value and value.last > fault.matches.working.rows for value in loop.values[:1]):
        return _("The loop {code} goes through the rows more than once.").format(code=code)
    message = _("The loop {code} does not make one round for each row.").format(code=code)
    # A counter, or a count, may be set on other lines.
    lines = [each.statement for each in fault.suspects if each in loop.upstream()]
    others = [line for line in lines if line != loop.statement]
    return f"{message} {start_with([*others, loop.code])}" if others else message


def _suspect_lines(fault: Fault) -> list[str]:
    """Each line that may hold the fault. Of the place's own line, only the part that may."""
    place = fault.place
    # What is written in the call of a helper is quoted with that call.
    suspects = [e for e in fault.suspects if not (e.code and not e.call and e.code in place.call)]
    beside = (each for each in suspects if each.statement == place.statement)
    is_alone = place.syntax != "Name" and all(each.code in place.code for each in beside)
    lines = [each.statement for each in suspects if each.statement != place.statement]
    lines.append(place.code if is_alone else place.statement)
    return [line for line in dict.fromkeys(lines) if line and not line.startswith("def ")]


def _values(fault: Fault) -> str:
    """The place's value beside the step's. The result has been shown already."""
    working, value = fault.matches.working, fault.place.values[0]
    is_comparable = fault.fits_the_steps and fault.lacking == fault.step != working.final
    is_alone = is_one_place(fault) and fault.place.code in _suspect_lines(fault)
    if not (value and is_comparable and is_alone) or fault.is_under_test:
        return ""
    right = working.values[fault.step]
    given = value.shaped_like(right)
    if max(np.size(given), np.size(right)) > _MOST_VALUES_SHOWN or same(given, right, 1e-4):
        return ""
    message = _("It gives {given} in place of {right}.")
    return message.format(given=as_text.number(given), right=as_text.number(right))
