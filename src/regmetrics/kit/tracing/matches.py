"""Which step of a formula each of a student's expressions gives, or stands for.

An expression is right if it has the value of a step. It stands for a step if the rest of the
formula, carried on from its value, comes to the student's own result: then what follows it is
sound, and the fault lies between it and the right expressions that it comes from.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from regmetrics.kit.probe.records import Expression, Trace, Value
from regmetrics.kit.tracing.steps import Working, same

# In place of a step's id, for a count of the rows or their positions.
ROWS = "the number of rows"


def leading_to(
    end: Expression, stops_at: Callable[[Expression], bool] = lambda expression: False
) -> set[Expression]:
    """The expression, and all that it comes from."""
    found, pending = {end}, [end]
    while pending:
        for source in pending.pop().sources:
            if source not in found:
                found.add(source)
                pending += [] if stops_at(source) else [source]
    return found


def as_step(value: Value | None, like: Any) -> Any:
    """In a loop, an expression gives a column row by row, or a total by its last value."""
    return value and (value.numbers if np.ndim(like) else value.last)


class Matches:
    """One trace, held against the working of each of its inputs."""

    def __init__(self, trace: Trace, workings: Sequence[Working]) -> None:
        self.workings, self._first = workings, workings[0]
        self.result = trace.expressions[-1]
        used = leading_to(self.result)
        self.used = [each for each in trace.expressions if each in used]
        self.left_over = [each for each in trace.expressions if each not in used]
        self._forms = {key: list(self._right_forms(key)) for key in self._first.values}
        # The id of the step or argument that each used expression gives, or an empty one.
        self.known = {each: self.step_of(each) for each in self.used}
        self._reached = {key for each in self.used if (key := self.step_of(each, exactly=True))}
        self._reached |= set(self._first.inputs)
        known = set(self.known.values())
        # `np.dot` or `.var()` gets past a step without ever showing its value.
        self.passed = known.union(*map(self._first.before, known))
        # Steps that are there only as a mean for a sum, or as a sum for a mean.
        others = (known - self._reached) & self._first.steps.keys()
        self.rescaled = {key for key in others if len(self._first.scales(key)) > 1}

    def is_step(self, expression: Expression) -> bool:
        return self.known[expression] in self._first.steps

    def is_sound(self, expression: Expression) -> bool:
        return bool(self.known[expression])

    def is_sum(self, expression: Expression) -> bool:
        """Whether it gives only the sum, for a step that is a mean."""
        is_mean = self.is_step(expression) and self._first.scales(self.known[expression])[-1] > 1
        return is_mean and not self.step_of(expression, exactly=True)

    def is_count(self, expression: Expression) -> bool:
        return self.known[expression] == ROWS and expression.role != "Loop"

    def is_wrong_variable(self, expression: Expression) -> bool:
        """Whether it reads a variable that holds no step, argument or count."""
        is_read = expression.role == "Name" and any(expression.values)
        is_count = any(map(self.is_count, expression.sources))
        return is_read and not is_count and not self.is_sound(expression)

    def step_of(self, expression: Expression, exactly: bool = False) -> str:
        """The id of the step or argument whose value it has, if any."""
        if not any(expression.values) or expression.role == "Constant":
            return ""
        for key, forms in self._forms.items():
            if any(_has(expression, form) for form in forms[: 1 if exactly else None]):
                return key
        counts = [[float(w.rows) ** power for w in self.workings] for power in (1, -1, 0.5)]
        positions: list[Any] = [np.arange(working.rows) for working in self.workings]
        is_count = any(_has(expression, form) for form in (*counts, positions))
        return ROWS if is_count and not exactly and expression.role != "Name" else ""

    def next_step(self, goal: str) -> str:
        """The first step that the goal needs and the code has not reached."""
        for key in self._first.steps[goal].needs:
            if key in self._first.steps and key not in self.passed:
                return self.next_step(key)
        return goal

    def stand_ins(self) -> Iterator[tuple[Expression, str, Sequence[float]]]:
        """Each expression that stands for a step, the earliest first, with its scale each time."""
        reached = set(self.known.values())
        # A value with no sign stands both for a step and for its absolute value. The code may have
        # no `abs` after it, so only the later step is certain.
        steps = [key for key in reversed(self._first.steps) if key not in reached]
        # Of the steps already reached, a change most likely spoils the latest.
        steps += [key for key in reversed(self._first.steps) if key in reached]
        for each in self.used:
            if each.values[0] is None or each.role == "Loop":
                continue
            if (known := self.known[each]) in self._first.steps and known not in self._reached:
                # A sum where its mean is needed, or the other way round.
                if not self._first.is_column(known) and self._stands_for(each, known, 0):
                    yield each, known, [1] * len(self.workings)
            elif not known and not self._only_helps(each):
                for key in steps:
                    for form in range(len(self._first.scales(key))):
                        if self._stands_for(each, key, -form):
                            yield each, key, [w.scales(key)[-form] for w in self.workings]

    def misuse(self, expression: Expression) -> str:
        """The step, missing from the code, for which this right expression is used."""
        if not self.is_step(expression):
            return ""
        missing = (key for key in self._first.steps if key not in self.known.values())
        return next((key for key in missing if self._stands_for(expression, key, 0)), "")

    def does(self, expression: Expression, key: str) -> bool:
        """Whether it does to its operands, right or not, what the step does to earlier steps."""
        step = self._first.steps[key]
        takes_steps = self._first.steps.keys() >= set(step.needs)
        operands = [
            as_step(each.values[0], self._first.values[key]) for each in _operands(expression)
        ]
        if not takes_steps or len(operands) != len(step.needs):
            return False
        pairs = zip(operands, step.needs, strict=True)
        if any((np.size(each) > 1) != self._first.is_column(name) for each, name in pairs):
            return False
        return same(as_step(expression.values[0], self._first.values[key]), step.formula(*operands))

    def _right_forms(self, key: str) -> Iterator[list[Any]]:
        """A step's value on each input: first as declared, then in forms that serve as well."""
        values = [working.values[key] for working in self.workings]
        yield values
        if key not in self._first.steps or np.asarray(values[0]).dtype == bool:
            return
        pairs = list(zip(self.workings, values, strict=True))
        if all(same(w.result_with(key, -value), w.values[w.final]) for w, value in pairs):
            yield [-value for value in values]
        if len(self._first.scales(key)) > 1:
            yield [value * working.scales(key)[-1] for working, value in pairs]

    def _stands_for(self, expression: Expression, key: str, form: int) -> bool:
        runs = zip(expression.values, self.workings, self.result.values, strict=True)
        for value, working, result in runs:
            if value and result:
                given = as_step(value, working.values[key])
                if working.is_column(key) and not value.is_column and len(given) == 1:
                    return False
                # The False that ends a loop is no total, though it equals 0.
                if expression.role == "Compare" and not np.ndim(given):
                    return False
                carried_on = working.result_with(key, given / working.scales(key)[form])
                if not same(carried_on, result.last):
                    return False
        return True

    def _only_helps(self, expression: Expression) -> bool:
        """Whether it only serves to work a step out: a constant, a count, or a column over n."""
        sources = {self.known[each] for each in expression.sources}
        if expression.role == "Constant" or (expression.role == "Name" and sources == {ROWS}):
            return True
        return any(
            _has(expression, [w.values[key] / w.rows for w in self.workings])
            for key in self._first.steps
            if self._first.is_column(key)
        )


def hides_steps(expression: Expression) -> bool:
    """Whether it picks rows out, or makes one number by more than adding, as `.var()` does."""
    if expression.role == "Compare":
        return True
    value = expression.values[0]
    if not value or value.is_column or expression.role not in ("Call", "MatMult"):
        return False
    given = [each.values[0] for each in _operands(expression)]
    columns = [each.numbers for each in given if each and each.is_column and len(each.numbers)]
    plain = (np.sum, np.mean, np.nansum, np.nanmean, np.median, np.max, np.min, len)
    results = (float(reduce(column)) for column in columns for reduce in plain)
    return bool(columns) and not any(same(value.last, result) for result in results)


def _operands(expression: Expression) -> list[Expression]:
    """The numbers that it works on, from left to right. A method works on its owner."""
    found = []
    for source in expression.sources:
        if source.role == "Attribute" and not any(source.values):
            found += _operands(source)
        elif source.values[0] and source.role != "Constant":
            found.append(source)
    return found


def _has(expression: Expression, form: Sequence[Any]) -> bool:
    for value, right in zip(expression.values, form, strict=True):
        if not value:
            continue
        # Unlike a total, what is read or called in every round must be right from the first.
        is_steady = expression.role in ("Name", "Call") and not np.ndim(right)
        first = value.numbers[:1] if is_steady else ()
        if not all(same(each, right, 1e-11) for each in (as_step(value, right), *first)):
            return False
    return True
