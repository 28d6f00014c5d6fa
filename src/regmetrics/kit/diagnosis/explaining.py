"""Putting into words where a student's code goes astray."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from regmetrics.kit.diagnosis import as_text, pointing
from regmetrics.kit.diagnosis.discrepancies import (
    ONLY_LAST_ROW,
    OVER_N,
    RATIOS,
    TIMES_N,
    Miss,
    discrepancy,
)
from regmetrics.kit.diagnosis.mistakes import Mistake
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.records import Expression, Trace
from regmetrics.kit.tracing.fault import Finding, Search
from regmetrics.kit.tracing.matches import Matches, as_step, leading_to
from regmetrics.kit.tracing.steps import Steps, Working, same
from regmetrics.kit.verdict import Verdict

DIVIDES_IN_LOOP = Mistake(
    "any.divides-in-loop",
    N_("Divides inside the loop"),
    N_(
        "The total is divided in every round of the loop, so the first rows are divided again "
        "and again. Divide once, after the loop."
    ),
)
_ODD_LOOP = Mistake(
    "any.odd-loop",
    N_("A loop that misses or repeats rows"),
    N_(
        "A loop must take every row once. Check where it starts and stops, how it moves on, how "
        "far it is indented, and any `return` or `break` inside it."
    ),
)
_UNDER_TEST = Mistake(
    "any.under-if",
    N_("A slip at an `if`"),
    N_(
        "The result depends on an `if`. Check that its test is the one you mean, and what happens "
        "both when it holds and when it does not."
    ),
)
_BY_ONE = Mistake(
    "any.divides-by-one",
    N_("A count that is always 1"),
    N_("A count that the code divides by is always 1, so the division changes nothing."),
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
    # A step is written but has no effect, so a listed mistake would ask for what is there.
    is_undone: bool = False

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
    matches = Matches(trace, workings)
    if not (finding := Search(matches).finding()):
        return None
    working = workings[0]
    if (unused := finding.unused) and not finding.is_under_test:
        pointer = _("`{name}` is right.").replace("`{name}`", as_text.quoted(unused.code))
        return Explanation(pointer, "", _UNUSED, _UNUSED, finding, is_undone=True)
    mistake = _at_the_step(finding, working)
    if cause := _cause(finding, workings):
        finding = _widened(replace(finding, skipped_after=None), cause, working)
    lacks_division = cause.id == TIMES_N.id if cause else finding.lacking in matches.rescaled
    if lacks_division and (divisor := _idle_divisor(matches)):
        return Explanation(
            pointing.always_one(divisor), "", _BY_ONE, _BY_ONE, finding, is_undone=True
        )
    # With one round's value, an expression may be right as written, and only be out of its loop.
    place = pointing.place(finding, working, may_be_misplaced=cause is ONLY_LAST_ROW)
    pointer = " ".join(filter(None, [pointing.right_so_far(matches, finding), place]))
    # "It gives" needs one expression to refer to.
    quotes = set(re.findall(r"`[^`]*`", place)) - {as_text.quoted(finding.place.call)}
    is_one_place = quotes == {as_text.quoted(finding.place.code)}
    is_comparable = is_one_place and finding.fits_wording and not finding.is_under_test
    values = pointing.values(finding, working) if is_comparable else ""
    is_result = finding.step == working.final and set(finding.scales) <= {1}
    return Explanation(pointer, values, mistake, cause, finding, is_one_place, is_result)


def _at_the_step(finding: Finding, working: Working) -> Mistake:
    """What to say when the values show no more than the place."""
    if finding.odd_loop:
        return _ODD_LOOP
    if finding.is_under_test:
        return _UNDER_TEST
    step = working.steps[finding.lacking]
    if not finding.fits_wording:
        advice = _("Run your steps one at a time in a new cell, and compare with the formula.")
    elif finding.was_right:
        advice = _(
            "Just before that, your code already had {step}: the formula leaves that value as it "
            "is."
        )
    elif not finding.suspects:
        advice = _("The next step should give {step}.") + f" {_(step.advice)}"
    elif finding.lacking != finding.step and not finding.skipped_after:
        advice = _("On the way there, the formula needs {step}.") + f" {_(step.advice)}"
    else:
        advice = _("There the formula needs {step}.") + f" {_(step.advice)}"
    name = _("A slip at this step: {step}").format(step=_(step.name))
    advice = advice.replace("{step}", _(step.name)).strip()
    return Mistake(f"step.{finding.lacking}", name, advice, reread=step.reread)


def _widened(finding: Finding, cause: Mistake, working: Working) -> Finding:
    """A factor of n can be mended in two places, so a right expression is a suspect too."""
    also = []
    if cause.id == OVER_N.id:
        # Of two divisions by the number of rows, either may be the one too many.
        also = [each for each in finding.right[-1:] if _is_mean(each, working)]
    elif cause.id == TIMES_N.id and finding.place.role == "Mult":
        # What is multiplied by the number of rows may have been meant as a mean.
        also = [e for e in finding.right if any(e in s.sources for s in finding.place.sources)]
    return replace(finding, suspects=[*also, *finding.suspects])


def _idle_divisor(matches: Matches) -> Expression | None:
    """A count that the code divides by, and that is 1 on each of several inputs."""
    divisions = (each for each in matches.used if each.role == "Div" and len(each.sources) == 2)
    for divisor in (each.sources[1] for each in divisions):
        is_one = all(value and (value.numbers == 1).all() for value in divisor.values)
        if is_one and len(divisor.values) > 1 and divisor.role != "Constant":
            return divisor
    return None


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
