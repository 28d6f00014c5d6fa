"""Putting into words where a student's code goes astray."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from regmetrics.kit import as_text
from regmetrics.kit.astray import Finding, Search, as_step, leading_to
from regmetrics.kit.discrepancies import ONLY_LAST_ROW, OVER_N, RATIOS, TIMES_N, Miss, discrepancy
from regmetrics.kit.formula_steps import Steps, Working, same
from regmetrics.kit.language import N_, _
from regmetrics.kit.mistakes import Mistake
from regmetrics.kit.probe.records import Expression, Trace
from regmetrics.kit.verdict import Verdict

MOST_VALUES_SHOWN = 8
MOST_QUOTED = 3

DIVIDES_IN_LOOP = Mistake(
    "any.divides-in-loop",
    N_("Divides inside the loop"),
    N_(
        "The total is divided in every round of the loop, so the first rows are divided again "
        "and again. Divide once, after the loop."
    ),
)
_UNUSED = Mistake(
    "any.unused-step",
    N_("A right step that is not used"),
    N_(
        "Your code works out a step that the formula needs, but the result does not come from it. "
        "Check that its value is kept, and that the lines after it use that value."
    ),
)


@dataclass(frozen=True)
class Explanation:
    """`pointer` quotes the student's code, and `values` may give a right value away."""

    pointer: str
    values: str
    step: Mistake
    # What is wrong with that step, if the values tell.
    cause: Mistake | None
    finding: Finding
    # Whether the pointer ends on one expression, and whether that has the value of the result.
    is_one_place: bool = False
    is_result: bool = False

    def verdict(
        self, opening: str, cause: Mistake | None = None, quotes: bool = True, values: bool = True
    ) -> Verdict:
        parts = [opening, self.pointer if quotes else "", self.values if quotes and values else ""]
        # A ratio is said of "it": the expression that is quoted, or else the result.
        own_holds = self.is_result or (quotes and self.is_one_place)
        causes = ((self.cause, own_holds), (cause, self.is_result or not quotes))
        true = (each for each, holds in causes if each and (holds or each.id not in RATIOS))
        return next(true, self.step).verdict(" ".join(filter(None, parts)))


def explain(trace: Trace, steps: Steps, inputs: Sequence[Sequence[Any]]) -> Explanation | None:
    """Where the traced code leaves the steps. The first of the inputs is the one to show."""
    # A trace is untrusted, and steps may be undefined on an input. Neither may stop a test.
    with suppress(ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        if steps and trace.expressions:
            return _explanation(trace, [Working(steps, arguments) for arguments in inputs])
    return None


def _explanation(trace: Trace, workings: Sequence[Working]) -> Explanation | None:
    if not (finding := Search(trace, workings).finding()):
        return None
    step = workings[0].steps[finding.lacking]
    if unused := finding.unused:
        pointer = _("`{name}` is right.").replace("`{name}`", as_text.quoted(unused.code))
        return Explanation(pointer, "", _UNUSED, _UNUSED, finding)
    if not finding.suspects:
        lead = _("The next step should give {step}.")
    elif finding.was_right:
        lead = _(
            "Just before that, your code already had {step}: the formula leaves that value as it "
            "is."
        )
    elif finding.lacking != finding.step and not finding.skipped_after:
        lead = _("On the way there, the formula needs {step}.")
    else:
        lead = _("There the formula needs {step}.")
    advice = [lead.replace("{step}", _(step.name)), "" if finding.was_right else _(step.advice)]
    if not finding.fits_wording:
        advice = [_("Run your steps one at a time in a new cell, and compare with the formula.")]
    name = _("A slip at this step: {step}").format(step=_(step.name))
    mistake = Mistake(f"step.{finding.lacking}", name, " ".join(advice).strip(), reread=step.reread)
    if cause := _cause(finding, workings):
        finding = replace(finding, skipped_after=None)
    if cause and cause.id == OVER_N.id:
        # Of two divisions by the number of rows, either may be the one too many.
        divided = [each for each in finding.right[-1:] if _is_mean(each, workings[0])]
        finding = replace(finding, suspects=[*divided, *finding.suspects])
    if cause and cause.id == TIMES_N.id and finding.place.role == "Mult":
        # What is multiplied by the number of rows may have been meant as a mean.
        totals = [e for e in finding.right if any(e in s.sources for s in finding.place.sources)]
        finding = replace(finding, suspects=[*totals, *finding.suspects])
    # With one round's value, an expression may be right as written, and only be out of its loop.
    place = _place(finding, workings, may_be_misplaced=cause is ONLY_LAST_ROW)
    pointer = " ".join(filter(None, [_right_so_far(trace, finding), place]))
    # "It gives" needs one expression to refer to.
    is_one_place = as_text.quoted(finding.place.code) in place and place.count("`") == 2
    values = _values(finding, workings[0]) if is_one_place and finding.fits_wording else ""
    is_result = finding.step == workings[0].final and set(finding.scales) <= {1}
    return Explanation(pointer, values, mistake, cause, finding, is_one_place, is_result)


def _is_mean(expression: Expression, working: Working) -> bool:
    value = expression.values[0]
    means = (np.mean(column) for column in working.values.values() if np.ndim(column))
    return any(value and same(value.last, mean) for mean in means)


def divides_in_loop(expressions: Sequence[Expression], rows: int) -> Expression | None:
    """A division by the number of rows whose result goes round a loop and comes back to it."""
    for each in expressions:
        values = (source.values[0] for source in each.sources)
        by_rows = any(value and (value.numbers == rows).all() for value in values)
        if each.role == "Div" and by_rows and any(each in leading_to(s) for s in each.sources):
            return each
    return None


def _cause(finding: Finding, workings: Sequence[Working]) -> Mistake | None:
    if divides_in_loop(finding.suspects, workings[0].rows):
        return DIVIDES_IN_LOOP
    misses = []
    runs = zip(finding.place.values, workings, finding.scales, strict=False)
    for value, working, scale in runs:
        right = working.values[finding.step]
        if value:
            on_rows = partial(working.on_rows, finding.step)
            misses.append(Miss(as_step(value, right) / scale, right, working.rows, on_rows))
    return discrepancy(misses)


def _right_so_far(trace: Trace, finding: Finding) -> str:
    names = [each.name for each in trace.expressions]
    right = [each for each in finding.right if each not in finding.suspects]
    if finding.place.role == "Name" and finding.suspects:
        right = [each for each in right if each not in finding.place.sources]
        right = [each for each in right if each.name != finding.place.code]
    if finding.skipped_after:
        right = [each for each in right if each.name != finding.skipped_after[0].code]
        right = [each for each in right if each is not finding.skipped_after[0]]
    quotes = [as_text.quoted(_label(each, names)) for each in right[-MOST_QUOTED:]]
    if len(quotes) < 2:
        return _("`{name}` is right.").replace("`{name}`", quotes[0]) if quotes else ""
    return _("{first} and {last} are right.").format(first=", ".join(quotes[:-1]), last=quotes[-1])


def _label(expression: Expression, names: list[str]) -> str:
    """A name that is given several values would not say which is meant, unless it is a total."""
    name = expression.name
    is_total = expression.code.startswith(f"{name} +=")
    return name if name and (is_total or names.count(name) == 1) else expression.code


def _place(finding: Finding, workings: Sequence[Working], may_be_misplaced: bool) -> str:
    place, steps = finding.place, workings[0].steps
    if not finding.suspects:
        return _("But your code stops there.") if finding.right else ""
    for loop in finding.suspects:
        if loop.role == "Loop" and _miscounts(loop, workings):
            message = _("The loop {code} does not make one round for each row.")
            message = message.format(code=as_text.quoted(loop.code))
            # A counter, or a count, may be set on other lines.
            lines = [each.statement for each in finding.suspects if each in leading_to(loop)]
            others = [line for line in dict.fromkeys(lines) if line != loop.statement]
            return f"{message} {_start_with([*others, loop.code])}" if others else message
    if finding.skipped_after:
        expression, key = finding.skipped_after
        message = _("{code} gives {step}, and a step is missing after it.")
        return message.format(code=as_text.quoted(expression.code), step=_(steps[key].name))
    is_written = place.role not in ("Name", "Return")
    lines = [each.statement for each in finding.suspects if each is not place]
    if not is_written:
        # A bare name went wrong where it got its value, or else where it is used.
        lines += [each.statement for each in place.sources if each.role != "Loop"]
        lines += [place.statement] if len(finding.suspects) == 1 else []
    lines = [line for line in dict.fromkeys(lines) if not (is_written and line == place.statement)]
    if is_written:
        is_alone = all(
            each.code in place.code
            for each in finding.suspects
            if each.statement == place.statement
        )
        lines.append(place.code if is_alone and not may_be_misplaced else place.statement)
    beside_the_point = ("def ", "return ") if may_be_misplaced else ("def ",)
    lines = [line for line in lines if line and not line.startswith(beside_the_point)]
    if len(lines) == 1 and place.role != "Name" and not may_be_misplaced:
        return _("{code} is where it goes astray.").format(code=as_text.quoted(lines[0]))
    # The fault may be a line that is missing or misplaced, so only the wrong value is certain.
    subject = place.code if place.role == "Name" else place.name or place.code
    if may_be_misplaced and (total := re.match(r"(\w+) *\+=", place.statement)):
        subject = total[1]
    message = _("{code} does not have the value that the formula needs.")
    message = message.format(code=as_text.quoted(subject)) if subject else ""
    return f"{message} {_start_with(lines)}".strip()


def _start_with(lines: list[str]) -> str:
    quotes = ", ".join(map(as_text.quoted, lines))
    return _("Start by looking at {lines}.").format(lines=quotes) if lines else ""


def _miscounts(loop: Expression, workings: Sequence[Working]) -> bool:
    runs = [(value.last, w.rows) for value, w in zip(loop.values, workings, strict=True) if value]
    return all(rounds in (n - 2, n - 1, (n + 1) // 2) for rounds, n in runs)


def _values(finding: Finding, working: Working) -> str:
    if (
        finding.skipped_after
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
