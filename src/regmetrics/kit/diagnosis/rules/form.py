"""Rules for an answer that is not the kind of thing asked for."""

from collections.abc import Sized

from regmetrics.kit.diagnosis import pointing, typed_values
from regmetrics.kit.diagnosis.as_text import quoted
from regmetrics.kit.diagnosis.evidence import Cause, Evidence
from regmetrics.kit.language import _
from regmetrics.kit.probe.plain import is_number
from regmetrics.kit.probe.records import CodeShape, ObjectKind
from regmetrics.kit.tracing.trace import Expression

_RETURNED = {
    ObjectKind.TEXT: "any.returns-text",
    ObjectKind.FUNCTION: "any.returns-function",
    ObjectKind.METHOD: "any.returns-other/method",
    ObjectKind.COMPLEX: "any.returns-complex",
}


def typed_otherwise(evidence: Evidence) -> Cause | None:
    # A listed mistake may give another length, as the training rows do in place of the test rows.
    if evidence.fitting:
        return None
    value = evidence.lookup.value
    return typed_values.wrong_form(evidence.name, value, like=evidence.wrong.expected)


def decimal_comma(evidence: Evidence) -> Cause | None:
    """`x ** 0,5` returns a pair that always ends in 5."""
    values = [trial.call.value for trial in evidence.trials]
    is_pair = all(isinstance(v, tuple) and typed_values.has_decimal_comma(v) for v in values)
    if is_pair and len({value[1] for value in values}) == 1 and is_number(evidence.wrong.expected):
        return typed_values.wrong_form(evidence.name, values[0], like=0)
    return None


def turns_input_away(evidence: Evidence) -> Cause | None:
    """An `if` leads to a bare `return`, or to `return None`."""
    call = evidence.wrong.call
    if call.error or call.value is not None or not (expressions := evidence.replay.expressions):
        return None
    sources = [each for each in expressions[-1].sources if each.syntax != "Constant"]
    if not sources or not all(each.statement.startswith("if ") for each in sources):
        return None
    tests = pointing.start_with([each.statement for each in sources])
    return Cause("any.no-return/turned-away", opening="", after=tests)


def returns_nothing(evidence: Evidence) -> Cause | None:
    call = evidence.wrong.call
    if call.error or call.value is not None:
        return None
    if CodeShape.INDENTED_RETURN in evidence.lookup.shape:
        return Cause("any.no-return/not-reached", opening="")
    if CodeShape.RETURNS_A_VALUE in evidence.lookup.shape:
        return Cause("any.no-return/returns-none", opening="")
    return Cause("any.prints" if call.printed else "any.no-return", opening="")


def returns_wrapped_number(evidence: Evidence) -> Cause | None:
    """It returns as many values on a long table as on a short one, as `table.mean()` does."""
    wrong, values = evidence.wrong, [trial.call.value for trial in evidence.trials]
    lengths = {len(value) if isinstance(value, Sized) else None for value in values}
    is_several = wrong.gives_no_number and isinstance(wrong.call.value, typed_values.SEVERAL)
    if not is_several or len(lengths) > 1 or len({trial.rows for trial in evidence.trials}) < 2:
        return None

    def is_other(expression: Expression) -> bool:
        value = expression.values[0]
        return not (value and value.is_column and value.numbers.size == len(wrong.call.value))

    expressions = evidence.replay.expressions
    chain = expressions[-1].upstream(is_other) if expressions else set()
    first = next((each for each in expressions if each in chain and not is_other(each)), None)
    if not first or len(wrong.call.value) == wrong.rows:
        return Cause("any.not-a-plain-number", opening="")
    after = _("That starts at {code}.").format(code=quoted(first.code))
    return Cause("any.not-a-plain-number", opening="", after=after)


def returns_no_number(evidence: Evidence) -> Cause | None:
    wrong, call = evidence.wrong, evidence.wrong.call
    if not wrong.gives_no_number:
        return None
    is_several = isinstance(call.value, typed_values.SEVERAL)
    other = "any.returns-series" if is_several else "any.returns-other"
    return Cause(_RETURNED.get(call.kind, other), opening="")
