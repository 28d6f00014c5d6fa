"""The sentences that quote a student's code: what is right, where it goes astray, and its value."""

import re

import numpy as np

from regmetrics.kit.diagnosis import as_text
from regmetrics.kit.language import _
from regmetrics.kit.probe.records import Expression
from regmetrics.kit.tracing.fault import Finding
from regmetrics.kit.tracing.matches import Matches, as_step, leading_to
from regmetrics.kit.tracing.steps import Working, same

MOST_VALUES_SHOWN = 8
MOST_QUOTED = 3


def right_so_far(matches: Matches, finding: Finding) -> str:
    """What is right before the place or, where that is not certain, only what it gives."""
    right = [each for each in finding.right if each not in finding.suspects]
    if finding.place.role == "Name" and finding.suspects:
        right = [each for each in right if each not in finding.place.sources]
        right = [each for each in right if each.name != finding.place.code]
    if finding.skipped_after:
        skipped, key = finding.skipped_after
        right = [each for each in right if matches.known[each] != key and each.name != skipped.code]
    # A sum in place of a mean is right only where its division is what goes wrong.
    divided = finding.step if finding.fits_wording else ""
    right = [each for each in right if matches.known[each] == divided or not matches.is_sum(each)]
    labelled = {label: each for each in right if (label := _label(each, matches))}
    quotes = list(map(as_text.quoted, labelled))[-MOST_QUOTED:]
    if finding.suspects and finding.lacking != finding.step and not finding.skipped_after:
        # With a step missing, a step's value may have been meant as another's.
        steps = matches.workings[0].steps
        keys = {label: matches.step_of(each, exactly=True) for label, each in labelled.items()}
        sentences = [
            _("{code} gives {step}.").format(code=as_text.quoted(label), step=_(steps[key].name))
            for label, key in keys.items()
            if key
        ]
        return " ".join(sentences[-2:])
    if len(quotes) < 2:
        return _("`{name}` is right.").replace("`{name}`", quotes[0]) if quotes else ""
    return _("{first} and {last} are right.").format(first=", ".join(quotes[:-1]), last=quotes[-1])


def _label(expression: Expression, matches: Matches) -> str:
    """Its variable, if that has this value wherever it is read, or else its code."""
    name, before = expression.name, leading_to(expression)
    is_total = any(expression in leading_to(each) for each in expression.sources)
    names = [each.name for each in matches.used + matches.left_over]
    is_spoilt = any(
        each.code == name and each not in before and matches.is_wrong_variable(each)
        for each in matches.used
    )
    if name and not is_spoilt and (is_total or names.count(name) == 1):
        return name
    return "" if is_total else expression.code


def place(finding: Finding, working: Working, may_be_misplaced: bool) -> str:
    """Where to look. It names one expression only if no other line can be to blame."""
    if not finding.suspects:
        return _("But your code stops there.") if finding.right else ""
    if finding.odd_loop and not may_be_misplaced:
        return _odd_loop(finding.odd_loop, finding.suspects, working.rows)
    if finding.skipped_after:
        expression, key = finding.skipped_after
        message = _("{code} gives {step}, and a step is missing after it.")
        return message.format(code=as_text.quoted(expression.code), step=_(working.steps[key].name))
    wrong, lines = finding.place, _suspect_lines(finding, may_be_misplaced)
    # A helper may be right, and only be given the wrong arguments.
    call = wrong.call if wrong.code not in wrong.call else ""
    outside = {each.statement for each in finding.suspects if each.code not in call}
    others = [line for line in lines if not (call and call in line) or line in outside]
    if len(others) == 1 and wrong.role != "Name" and not may_be_misplaced:
        in_helper = _("It goes astray in the call {call}, at {code}.")
        message = in_helper if call else _("{code} is where it goes astray.")
        return message.format(code=as_text.quoted(others[0]), call=as_text.quoted(call))
    # The fault may be a line that is missing or misplaced, so only the wrong value is certain.
    subject = wrong.code if wrong.role == "Name" else wrong.name or wrong.code
    if may_be_misplaced and (total := re.match(r"(\w+) *\+=", wrong.statement)):
        subject = total[1]
    message = _("{code} does not have the value that the formula needs.")
    message = (
        message.format(code=as_text.quoted(subject))
        if subject and not finding.is_under_test
        else ""
    )
    lines += [call] if call and others == lines else []
    return f"{message} {_start_with(lines)}".strip()


def always_one(divisor: Expression) -> str:
    setters = (each for each in leading_to(divisor, lambda each: bool(each.name)) if each.name)
    lines = dict.fromkeys([*sorted(each.statement for each in setters), divisor.statement])
    return _start_with(list(lines))


def _odd_loop(loop: Expression, suspects: list[Expression], rows: int) -> str:
    if any(value and value.last > rows for value in loop.values[:1]):
        return _("The loop {code} goes through the rows more than once.").format(
            code=as_text.quoted(loop.code)
        )
    message = _("The loop {code} does not make one round for each row.")
    message = message.format(code=as_text.quoted(loop.code))
    # A counter, or a count, may be set on other lines.
    lines = [each.statement for each in suspects if each in leading_to(loop)]
    others = [line for line in dict.fromkeys(lines) if line != loop.statement]
    return f"{message} {_start_with([*others, loop.code])}" if others else message


def _suspect_lines(finding: Finding, may_be_misplaced: bool) -> list[str]:
    """Each line that may hold the fault. Of the place's own line, only the part that may."""
    wrong, suspects = finding.place, finding.suspects
    lines = [each.statement for each in suspects if each is not wrong]
    if wrong.role in ("Name", "Return"):
        # A bare name went wrong where it got its value, or else where it is used.
        lines += [each.statement for each in wrong.sources if each.role != "Loop"]
        lines.append(wrong.statement)
    else:
        beside = (each for each in suspects if each.statement == wrong.statement)
        is_alone = all(each.code in wrong.code for each in beside) and not may_be_misplaced
        lines = [line for line in lines if line != wrong.statement]
        lines.append(wrong.code if is_alone else wrong.statement)
    return [line for line in dict.fromkeys(lines) if line and not line.startswith("def ")]


def _start_with(lines: list[str]) -> str:
    quotes = ", ".join(map(as_text.quoted, lines))
    return _("Start by looking at {lines}.").format(lines=quotes) if lines else ""


def values(finding: Finding, working: Working) -> str:
    if (
        finding.skipped_after
        or finding.lacking != finding.step
        or list(finding.scales[:1]) != [1]
        or finding.place.role in ("Name", "Return")
    ):
        return ""
    right = working.values[finding.step]
    given = as_step(finding.place.values[0], right)
    # The result has been shown already.
    is_long = max(np.size(given), np.size(right)) > MOST_VALUES_SHOWN
    if is_long or finding.step == working.final or same(given, right, 1e-4):
        return ""
    message = _("It gives {given} in place of {right}.")
    return message.format(given=as_text.number(given), right=as_text.number(right))
