"""Finding where a student's code leaves the formula, from the values of its expressions.

An expression is right if it has the value of a step. It stands for a step if the rest of the
formula, carried on from its value, comes to the student's own result: then what follows it is
sound, and the fault lies between it and the right expressions that it comes from.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from regmetrics.kit.formula_steps import Working, same
from regmetrics.kit.probe.records import Expression, Trace, Value

_ROWS = "the number of rows"
_COPIES = ("Name", "Notebook", "Return")


@dataclass(frozen=True)
class Finding:
    """`place` should give the value of `step`, times `scale`. `suspects` are all that lead to it
    from the right expressions, itself included. There are none if the code only stops early."""

    step: str
    place: Expression
    right: list[Expression]
    suspects: list[Expression]
    # The step to tell the student about, which may be one before `step`.
    lacking: str
    scales: Sequence[float] = ()
    # A right expression, with its step, that is used as if it were the step `lacking`.
    skipped_after: tuple[Expression, str] | None = None
    # It changes a value that was already the step's.
    was_right: bool = False
    # Whether the name and advice of `lacking` hold for the way that the student arranges things.
    fits_wording: bool = True
    # A right expression that the place needs, and that the result does not come from.
    unused: Expression | None = None
    # A loop that leaves rows out, which is cause enough.
    short_loop: Expression | None = None
    # An `if` decides the value, and a branch that is never run may hold the step.
    is_under_test: bool = False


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


def _resets(expression: Expression, name: str) -> bool:
    """Whether it gives the variable its starting value more than once."""
    value = expression.values[0]
    is_start = expression.role == "Constant" and expression.name == name
    return bool(is_start and value and len(value.numbers) > 1)


def _ease_of_finding(expression: Expression) -> tuple[bool, bool]:
    """A helper's line may serve several calls, so the call itself is the better one to quote."""
    return not expression.call, bool(expression.name)


class Search:
    """One trace, held against the working of each of its inputs."""

    def __init__(self, trace: Trace, workings: Sequence[Working]) -> None:
        self._workings, self._first = workings, workings[0]
        self._result = trace.expressions[-1]
        used = leading_to(self._result)
        self._used = [each for each in trace.expressions if each in used]
        self._left_over = [each for each in trace.expressions if each not in used]
        self._forms = {key: list(self._right_forms(key)) for key in self._first.values}
        self._known = {each: self._step_of(each) for each in self._used}
        self._reached = {key for each in self._used if (key := self._step_of(each, exactly=True))}
        self._reached |= set(self._first.inputs)
        known = set(self._known.values())
        # `np.dot` or `.var()` gets past a step without ever showing its value.
        self._passed = known.union(*map(self._first.before, known))
        # Steps that are there only as a mean for a sum, or as a sum for a mean.
        self._rescaled = {key for key in known - self._reached if len(self._scales(key)) > 1}

    def finding(self) -> Finding | None:
        if self._result.values[0] is None:
            return None
        if self._is_step(self._result) and self._known[self._result] != self._first.final:
            return self._stopped_early()
        return self._gone_astray()

    def _stopped_early(self) -> Finding:
        final, known = self._first.final, self._known[self._result]
        is_half_done = known in self._rescaled and self._first.scales(known)[-1] > 1
        lacking = known if is_half_done else self._next_step(final)
        return Finding(
            final,
            self._written(self._result),
            self._right_ones(self._used, set()),
            [],
            lacking,
            fits_wording=self._is_column(lacking) or self._rescaled <= {lacking},
            unused=self._unused(final),
        )

    def _gone_astray(self) -> Finding:
        place, step, scales = next(self._stand_ins(), (self._result, self._first.final, ()))
        around = leading_to(place, self._is_sound)
        upstream = [each for each in self._used if each in leading_to(place) - {place}]
        # `nan` and infinity come out at any scale.
        is_finite = any(value and np.isfinite(value.last) for value in self._result.values)
        is_to_scale = set(scales) <= {1} and (is_finite or self._is_column(step))
        was_right = is_to_scale and any(
            self._step_of(each, exactly=True) == step for each in around - {place}
        )
        lacking, skipped_after = self._first_lacking(step, place), None
        misused = {each: key for each in upstream if each in around and (key := self._misuse(each))}
        # Anything comes to `nan`, so a step that the place attempts is not one that is skipped.
        misused = {each: key for each, key in misused.items() if key != step or not scales}
        for each, key in misused.items():
            lacking = key
            is_named = self._is_column(self._known[each]) or self._step_of(each, exactly=True)
            if is_named and self._known[each] in self._first.before(key) and len(misused) == 1:
                skipped_after = each, self._known[each]
        lacking = step if was_right else lacking
        # Two names for one value, or an alias of the wrong argument: any of them may be the slip.
        doubted = set(misused) if not skipped_after else set()
        doubted |= set() if was_right else self._doubted_inputs(step, around)
        suspects = self._suspects(place, step, around, doubted)
        suspects |= {each for each in upstream if _resets(each, place.name or place.code)}
        if lacking in misused.values() or (lacking == step and is_to_scale):
            fits_wording = was_right or self._is_column(lacking) or self._rescaled <= {lacking}
        else:
            # Any arrangement works row by row first, but may do so out of sight.
            fits_wording = self._is_column(lacking) and not any(map(self._hides_steps, suspects))
        return Finding(
            step,
            place,
            self._right_ones([*upstream, *self._beside(place)], {self._known[e] for e in doubted}),
            [each for each in self._used if each in suspects],
            lacking,
            scales,
            skipped_after,
            was_right,
            fits_wording,
            self._unused(step),
            self._short_loop(place, suspects),
            any(each.statement.startswith("if ") for each in suspects),
        )

    def _first_lacking(self, step: str, place: Expression) -> str:
        """The step to ask for. Code may do `step` itself well, only on the wrong values."""
        if step == self._first.final or self._joins_as(step, place):
            return self._next_step(step)
        missing = self._first.before(step) - self._passed if self._is_column(step) else set()
        columns = (key for key in self._first.steps if key in missing and self._is_column(key))
        return next(columns, step)

    def _joins_as(self, step: str, place: Expression) -> bool:
        """Whether it joins its operands just as the step joins the earlier ones."""
        declared = self._first.steps[step]
        operands = [value.last for each in place.sources if (value := each.values[0])]
        if self._is_column(step) or not 1 < len(operands) == len(declared.needs):
            return False
        return bool(place.values[0] and same(place.values[0].last, declared.formula(*operands)))

    def _doubted_inputs(self, step: str, around: set[Expression]) -> set[Expression]:
        """The arguments that are used, if one that the step needs is not."""
        needs = (self._first.steps[key].needs for key in (step, self._next_step(step)))
        needed = set().union(*needs) & set(self._first.inputs)
        if needed <= {self._known[each] for each in around}:
            return set()
        return {each for each in around if self._known[each] in self._first.inputs}

    def _suspects(
        self, place: Expression, step: str, around: set[Expression], doubted: set[Expression]
    ) -> set[Expression]:
        suspects = {each for each in around if self._is_suspect(each)} | {place}
        if self._next_step(step) != step:
            # With a whole step missing, `1 / n` may be standing alone where it should multiply.
            suspects |= {e for e in around if self._known[e] == _ROWS and e.role == "Div"}
        for each in doubted:
            alike = leading_to(each, partial(self._is_other, than=each))
            suspects |= {other for other in alike if not self._is_other(other, each)}
        return suspects

    def _short_loop(self, place: Expression, suspects: set[Expression]) -> Expression | None:
        """A loop with fewer rounds than there are rows, if the place is under it or lacks it."""
        times = [len(value.numbers) for value in place.values if value and not value.is_column]
        for loop in (each for each in self._used + self._left_over if each.role == "Loop"):
            runs = [(v.last, w) for v, w in zip(loop.values, self._workings, strict=True) if v]
            counts = [rounds for rounds, _working in runs]
            is_near = loop in suspects or counts == times or (len(runs) > 1 and not any(counts))
            if is_near and any(rounds < working.shortest_column for rounds, working in runs):
                return loop
        return None

    def _hides_steps(self, expression: Expression) -> bool:
        """Whether it picks rows out, or makes one number by more than adding, as `.var()` does."""
        if expression.role == "Compare":
            return True
        value = expression.values[0]
        if not value or value.is_column or expression.role not in ("Call", "MatMult"):
            return False
        operands = leading_to(expression, lambda other: any(other.values)) - {expression}
        given = [each.values[0] for each in operands]
        columns = [each.numbers for each in given if each and each.is_column and len(each.numbers)]
        plain = (np.sum, np.mean, np.nansum, np.nanmean, np.median, np.max, np.min, len)
        results = (float(reduce(column)) for column in columns for reduce in plain)
        return bool(columns) and not any(same(value.last, result) for result in results)

    def _unused(self, goal: str) -> Expression | None:
        """The furthest step towards the goal that the code works out and then leaves aside."""
        # A cell has a single input, and may well work out other answers too.
        if len(self._workings) == 1:
            return None
        inputs = set(self._first.inputs)
        wanted = ({goal} | self._first.before(goal)) - self._passed
        # A first step, such as a mean, may be done over again inside `.var()`.
        near = {goal, *self._first.steps[goal].needs}
        wanted = {key for key in wanted if key in near or self._first.before(key) - inputs}
        found = {self._step_of(each): each for each in reversed(self._left_over)}
        keys = (key for key in reversed(self._first.steps) if key in wanted and key in found)
        return next((found[key] for key in keys if found[key].values[0]), None)

    def _is_column(self, key: str) -> bool:
        return bool(np.ndim(self._first.values[key]))

    def _scales(self, key: str) -> tuple[float, ...]:
        return self._first.scales(key) if key in self._first.steps else ()

    def _right_forms(self, key: str) -> Iterator[list[Any]]:
        """A step's value on each input: first as declared, then in forms that serve as well."""
        values = [working.values[key] for working in self._workings]
        yield values
        if key not in self._first.steps or np.asarray(values[0]).dtype == bool:
            return
        pairs = list(zip(self._workings, values, strict=True))
        if all(same(w.result_with(key, -value), w.values[w.final]) for w, value in pairs):
            yield [-value for value in values]
        if len(self._first.scales(key)) > 1:
            yield [value * working.scales(key)[-1] for working, value in pairs]

    def _step_of(self, expression: Expression, exactly: bool = False) -> str:
        """The id of the step or argument whose value it has, if any."""
        if not any(expression.values) or expression.role == "Constant":
            return ""
        for key, forms in self._forms.items():
            if any(self._has(expression, form) for form in forms[: 1 if exactly else None]):
                return key
        counts = [[float(w.rows) ** power for w in self._workings] for power in (1, -1, 0.5)]
        positions: list[Any] = [np.arange(working.rows) for working in self._workings]
        is_count = any(self._has(expression, form) for form in (*counts, positions))
        return _ROWS if is_count and not exactly and expression.role != "Name" else ""

    def _has(self, expression: Expression, form: Sequence[Any]) -> bool:
        pairs = zip(expression.values, form, strict=True)
        return all(same(as_step(value, right), right, 1e-11) for value, right in pairs if value)

    def _is_step(self, expression: Expression) -> bool:
        return self._known[expression] in self._first.steps

    def _is_other(self, expression: Expression, than: Expression) -> bool:
        return bool(any(expression.values) and self._known[expression] != self._known[than])

    def _is_sound(self, expression: Expression) -> bool:
        return bool(self._known[expression])

    def _is_suspect(self, expression: Expression) -> bool:
        value = next(filter(None, expression.values), None)
        if self._is_sound(expression):
            return False
        if expression.role in ("Constant", "List"):
            return bool(value and value.numbers.any())
        if value:
            return bool(expression.name) or expression.role not in _COPIES
        # A table has no value to compare. It is cleared by a right step that comes from it.
        steps = filter(self._is_step, self._used)
        return bool(expression.name) and not any(expression in leading_to(each) for each in steps)

    def _stand_ins(self) -> Iterator[tuple[Expression, str, Sequence[float]]]:
        """Each expression that stands for a step, the earliest first."""
        reached = set(self._known.values())
        # A value with no sign stands both for a step and for its absolute value. The code may have
        # no `abs` after it, so the later step is the safe one to ask for.
        steps = [key for key in reversed(self._first.steps) if key not in reached]
        # Of the steps already reached, a change most likely spoils the latest.
        steps += [key for key in reversed(self._first.steps) if key in reached]
        for each in self._used:
            if each.values[0] is None or each.role == "Loop":
                continue
            if (known := self._known[each]) in self._first.steps and known not in self._reached:
                # A sum where its mean is needed, or the other way round.
                if np.ndim(self._first.values[known]) == 0 and self._stands_for(each, known, 0):
                    yield each, known, [1] * len(self._workings)
            elif not known and not self._only_helps(each):
                for key in steps:
                    for form in range(len(self._first.scales(key))):
                        if self._stands_for(each, key, -form):
                            yield each, key, [w.scales(key)[-form] for w in self._workings]

    def _stands_for(self, expression: Expression, key: str, form: int) -> bool:
        runs = zip(expression.values, self._workings, self._result.values, strict=True)
        for value, working, result in runs:
            if value and result:
                given = as_step(value, working.values[key])
                if np.ndim(working.values[key]) and not value.is_column and len(given) == 1:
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
        sources = {self._known[each] for each in expression.sources}
        if expression.role == "Constant" or (expression.role == "Name" and sources == {_ROWS}):
            return True
        return any(
            self._has(expression, [w.values[key] / w.rows for w in self._workings])
            for key in self._first.steps
            if np.ndim(self._first.values[key])
        )

    def _misuse(self, expression: Expression) -> str:
        """The step, missing from the code, for which this right expression is used."""
        if not self._is_step(expression):
            return ""
        missing = (key for key in self._first.steps if key not in self._known.values())
        forms = ((key, form) for key in missing for form in range(len(self._first.scales(key))))
        return next((key for key, form in forms if self._stands_for(expression, key, -form)), "")

    def _next_step(self, goal: str) -> str:
        """The first step that the goal needs and the code has not reached."""
        for key in self._first.steps[goal].needs:
            if key in self._first.steps and key not in self._passed:
                return self._next_step(key)
        return goal

    def _beside(self, place: Expression) -> Iterable[Expression]:
        return self._used[: self._used.index(place)]

    def _right_ones(self, among: list[Expression], doubted: set[str]) -> list[Expression]:
        """One expression for each step that is right: those with a name, and the furthest."""
        by_step: dict[str, Expression] = {}
        for each in self._used:
            key = self._known[each]
            is_new = key not in by_step or _ease_of_finding(each) > _ease_of_finding(by_step[key])
            if each in among and self._is_step(each) and key not in doubted and is_new:
                by_step[key] = each
        passed = set().union(*map(self._first.before, by_step))
        return [each for key, each in by_step.items() if each.name or key not in passed]

    def _written(self, expression: Expression) -> Expression:
        return expression if expression.code else expression.sources[-1]
