"""The causes of a wrong answer, in the order in which they are tried.

A rule takes the evidence and returns a Cause, or None if it does not fit. What the code shows for
certain comes before what the results only suggest, and a named cause before a mere place.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from regmetrics.kit.diagnosis.evidence import AnswerKind, Cause, Evidence
from regmetrics.kit.diagnosis.rules import (
    cells,
    discrepancies,
    errors,
    form,
    listed,
    results,
    steps,
    tables,
)
from regmetrics.kit.verdict import Verdict

FUNCTION, NUMBERS, ANY = AnswerKind.FUNCTION, AnswerKind.NUMBERS, AnswerKind.ANY
TABLE = AnswerKind.TABLE

RULES: tuple[tuple[AnswerKind, Callable[[Evidence], Cause | None]], ...] = (
    (FUNCTION, listed.trap),
    # It is not the kind of thing that was asked for.
    (ANY, cells.only_last_term),
    (NUMBERS, form.typed_otherwise),
    (FUNCTION, form.decimal_comma),
    (FUNCTION, form.turns_input_away),
    (FUNCTION, form.returns_nothing),
    (FUNCTION, form.returns_wrapped_number),
    (FUNCTION, form.returns_no_number),
    # The working is there, and a slip undoes it. A listed mistake would ask for it again.
    (FUNCTION, errors.error_of_notation),
    (NUMBERS, cells.no_rows),
    (NUMBERS, cells.misread_notation),
    (NUMBERS, cells.rounded_at_the_end),
    (FUNCTION, errors.hidden_by_except),
    (FUNCTION, steps.unused_step),
    (FUNCTION, steps.divides_by_one),
    # The exercise's own mistakes.
    (FUNCTION | TABLE, listed.function_mistake),
    (NUMBERS, listed.value_mistake),
    # It does not work on the data that it should.
    (FUNCTION, results.return_in_loop),
    (FUNCTION, results.notebook_variables),
    (FUNCTION, results.fixed_number),
    (NUMBERS, cells.same_as_another),
    (NUMBERS, cells.other_data),
    (NUMBERS, cells.part_on_more_rows),
    (FUNCTION | TABLE, tables.first_difference),
    # It misses by a rule.
    (ANY, steps.divides_in_loop),
    (FUNCTION, discrepancies.at_the_step),
    (FUNCTION, results.rounds),
    (FUNCTION, results.wrong_when_tiny),
    (FUNCTION, discrepancies.of_the_result),
    (FUNCTION, results.fixed_count),
    (NUMBERS, cells.rounded_too_much),
    (NUMBERS, cells.all_alike),
    # Only the place is known.
    (FUNCTION, errors.any_error),
    (ANY, steps.odd_loop),
    (ANY, steps.under_if),
    (ANY, steps.slip_at_a_step),
    (NUMBERS, cells.last_step),
    (NUMBERS, cells.other_order),
    (NUMBERS, cells.one_value_wrong),
    (FUNCTION, results.undefined),
)


def diagnose(evidence: Evidence, what_happened: str, otherwise: Cause) -> Verdict:
    """The verdict of the first rule that fits."""
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        causes = (_tried(rule, evidence) for kinds, rule in RULES if evidence.kind in kinds)
        cause = next(filter(None, causes), otherwise)
    return cause.verdict(evidence.name, what_happened, evidence.is_hidden)


def _tried(rule: Callable[[Evidence], Cause | None], evidence: Evidence) -> Cause | None:
    # The evidence is untrusted, and a step may be undefined on an input. Neither may stop a test.
    with suppress(ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return rule(evidence)
    return None
