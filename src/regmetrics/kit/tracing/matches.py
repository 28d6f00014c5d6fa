"""Which step of a formula each of a student's expressions gives, or stands for."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from regmetrics.kit.tracing.steps import Working, same
from regmetrics.kit.tracing.trace import Expression, Trace

# In place of a step's id, for a count of the rows or their positions.
ROWS = "the number of rows"
_SUMMARIES = (np.sum, np.mean, np.nansum, np.nanmean, np.median, np.max, np.min, len)


class Matches:
    """One trace, held against the working of each of its inputs. The first is the one to show."""

    def __init__(self, trace: Trace, workings: Sequence[Working]) -> None:
        self.workings, self.working = workings, workings[0]
        self.expressions, self.used, self.result = (
            trace.expressions,
            trace.used,
            trace.expressions[-1],
        )
        forms = [(key, [w.values[key] for w in workings]) for key in self.working.values]
        exact = {each: _first_match(each, forms) for each in self.expressions}
        self.exact = {each for each, key in exact.items() if key}
        forms = list(self._other_forms())
        # The id of the step or argument that each expression gives, or an empty one.
        self.gives = {each: key or _first_match(each, forms) for each, key in exact.items()}
        self.reached = {self.gives[each] for each in self.used}
        # `np.dot` or `.var()` gets past a step without ever showing its value.
        self.passed = self.reached.union(*map(self.working.before, self.reached))
        # Steps that are there only as a mean for a sum, or as a sum for a mean.
        others = (self.reached & self.working.steps.keys()) - {exact[each] for each in self.used}
        self.rescaled = {key for key in others if len(self.working.scales(key)) > 1}

    def is_step(self, expression: Expression) -> bool:
        return self.gives[expression] in self.working.steps

    def is_right(self, expression: Expression) -> bool:
        return bool(self.gives[expression])

    def is_rescaled(self, expression: Expression) -> bool:
        """Whether it gives a sum for a step that is a mean, or the other way round."""
        is_number = self.is_step(expression) and not self.working.is_column(self.gives[expression])
        return is_number and expression not in self.exact

    def is_sum(self, expression: Expression) -> bool:
        """Whether it gives only the sum, for a step that is a mean."""
        return self.is_rescaled(expression) and self.working.scales(self.gives[expression])[-1] > 1

    def may_do(self, expression: Expression, key: str) -> bool:
        """Whether it does this step to other values, or may hide it, as `.var()` hides squares."""
        step, value = self.working.steps[key], expression.values[0]
        sources = (
            each.sources if each.syntax == "Attribute" else [] for each in expression.sources
        )
        operands = [each.values[0] for each in chain(expression.sources, *sources)]
        columns = [each.numbers for each in operands if each and len(each.numbers) > 1]
        if not (value and columns) or expression.syntax == "Compare":
            return expression.syntax == "Compare"
        if expression.times[0] == 1 and expression.syntax in ("Call", "MatMult"):
            return not any(same(value.last, plain(c)) for c in columns for plain in _SUMMARIES)
        takes_one_step = len(step.needs) == 1 and step.needs[0] in self.working.steps
        return takes_one_step and same(value.numbers, step.formula(columns[0]))

    def next_step(self, goal: str) -> str:
        """The first step that the goal needs and the code has not reached."""
        for key in self.working.steps[goal].needs:
            if key in self.working.steps and key not in self.passed:
                return self.next_step(key)
        return goal

    def stand_ins(self) -> Iterator[tuple[Expression, str, list[float]]]:
        """Each expression that stands for a step, the earliest first, with its scale each time."""
        for each in self.used:
            if each.values[0] and each.syntax not in ("Loop", "Constant"):
                for key, form in self._candidates(each):
                    scales = [working.scales(key)[form] for working in self.workings]
                    if self._stands_for(each, key, scales):
                        yield each, key, scales

    def _candidates(self, expression: Expression) -> list[tuple[str, int]]:
        """The steps that it might stand for, each with the place of a scale."""
        working, own = self.working, self.gives[expression]
        missing = [key for key in working.steps if key not in self.reached]
        if self.is_rescaled(expression):
            return [(own, 0)] if own in self.rescaled else []
        if self.is_step(expression):
            # Almost anything comes to `nan`, so that shows no step to be skipped.
            is_nan = all(np.isnan(value.last).all() for value in self.result.values if value)
            # Nor does the last round of a loop, used as a total.
            is_by_round = expression.times[0] > 1 and working.is_column(own)
            later = (key for key in missing if working.is_column(key) or not is_by_round)
            return [(key, 0) for key in later if own in working.before(key) and not is_nan]
        if own:
            return []
        # A value with no sign stands both for a step and for its absolute value, and only the later
        # is certain. Of the steps already reached, a change most likely spoils the latest.
        keys = [*missing[::-1], *(key for key in reversed(working.steps) if key in self.reached)]
        return [(key, -form) for key in keys for form in range(len(working.scales(key)))]

    def _stands_for(self, expression: Expression, key: str, scales: list[float]) -> bool:
        runs = zip(expression.values, self.workings, self.result.values, scales, strict=True)
        for value, working, result, scale in runs:
            if value and result:
                given = value.shaped_like(working.values[key])
                if working.is_column(key) and not value.is_column and len(given) == 1:
                    return False
                # The False that ends a loop is no total, though it equals 0.
                if expression.syntax == "Compare" and not np.ndim(given):
                    return False
                if not same(working.result_with(key, given / scale), result.last):
                    return False
        return True

    def _other_forms(self) -> Iterator[tuple[str, list[Any]]]:
        """Values that serve as well as a step's own, on each input."""
        for key in self.working.steps:
            pairs = [(working, working.values[key]) for working in self.workings]
            if np.asarray(pairs[0][1]).dtype == bool:
                continue
            # Predictions minus actual values, where the sign is lost later.
            if all(same(w.result_with(key, -value), w.values[w.final]) for w, value in pairs):
                yield key, [-value for _working, value in pairs]
            if len(self.working.scales(key)) > 1:
                yield key, [value * working.scales(key)[-1] for working, value in pairs]
        for power in (1, -1, 0.5):
            yield ROWS, [float(working.rows) ** power for working in self.workings]
        yield ROWS, [np.arange(working.rows) for working in self.workings]


def has_values(expression: Expression, values: Sequence[Any]) -> bool:
    """Whether it gives these, one for each input on which it was reached."""
    for value, right in zip(expression.values, values, strict=True):
        # Unlike a total, what is read or called in every round must be right from the first.
        is_steady = expression.syntax in ("Name", "Call") and not np.ndim(right)
        given = [value.shaped_like(right), *value.numbers[: int(is_steady)]] if value else []
        if not all(same(each, right, 1e-11) for each in given):
            return False
    return any(expression.values)


def _first_match(expression: Expression, forms: Sequence[tuple[str, list[Any]]]) -> str:
    keys = (key for key, values in forms if has_values(expression, values))
    return "" if expression.syntax == "Constant" else next(keys, "")
