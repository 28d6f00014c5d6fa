"""Finding where a student's code leaves the formula, and which step to ask for there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regmetrics.kit.probe.records import Expression
from regmetrics.kit.tracing.matches import Matches, hides_steps
from regmetrics.kit.tracing.suspects import Suspects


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
    # A loop that leaves rows out or repeats them, which is cause enough.
    odd_loop: Expression | None = None
    # An `if` decides the value, and a branch that is never run may hold the step.
    is_under_test: bool = False


class Search:
    def __init__(self, matches: Matches) -> None:
        self._matches, self._known, self._used = matches, matches.known, matches.used
        self._working = matches.workings[0]

    def finding(self) -> Finding | None:
        result = self._matches.result
        if result.values[0] is None:
            return None
        if self._matches.is_step(result) and self._known[result] != self._working.final:
            return self._stopped_early(result)
        return self._gone_astray(result)

    def _stopped_early(self, result: Expression) -> Finding:
        final, known, rescaled = self._working.final, self._known[result], self._matches.rescaled
        is_half_done = known in rescaled and self._matches.is_sum(result)
        lacking = known if is_half_done else self._matches.next_step(final)
        return Finding(
            final,
            result if result.code else result.sources[-1],
            self._right_ones(self._used, set()),
            [],
            lacking,
            fits_wording=self._working.is_column(lacking) or rescaled <= {lacking},
            unused=self._unused(final, lacking),
        )

    def _gone_astray(self, result: Expression) -> Finding:
        matches, working = self._matches, self._working
        place, step, scales = next(matches.stand_ins(), (result, working.final, ()))
        blame = Suspects(matches, place, step)
        around, upstream = blame.around, blame.upstream
        # `nan` and infinity come out at any scale.
        is_finite = any(value and np.isfinite(value.last) for value in result.values)
        is_to_scale = set(scales) <= {1} and (is_finite or working.is_column(step))
        exact_steps = {matches.step_of(each, exactly=True) for each in around - {place}}
        was_right = is_to_scale and step in exact_steps

        uses = ((each, matches.misuse(each)) for each in upstream if each in around)
        # Almost anything comes to `nan`, so that shows no step to be skipped.
        is_nan = all(np.isnan(value.last) for value in result.values if value)
        misused = {each: key for each, key in uses if key and not is_nan}
        skipped_after = self._skipped_after(misused)
        lacking = step if was_right else [self._first_lacking(step, place), *misused.values()][-1]

        doubted = set() if skipped_after else set(misused)
        doubted |= set() if was_right else blame.doubted_inputs()
        suspects = blame.gather(lacking, doubted)

        if lacking in misused.values() or (lacking == step and is_to_scale):
            fits_wording = was_right or working.is_column(lacking) or matches.rescaled <= {lacking}
        else:
            # Any arrangement works row by row first, but may do so out of sight or on other values.
            is_there = any(hides_steps(each) or matches.does(each, lacking) for each in suspects)
            fits_wording = working.is_column(lacking) and not is_there
        earlier = [*upstream, *self._used[: self._used.index(place)]]
        return Finding(
            step,
            place,
            self._right_ones(earlier, {self._known[each] for each in doubted}),
            suspects,
            lacking,
            scales,
            skipped_after,
            was_right,
            fits_wording,
            self._unused(step, lacking),
            blame.odd_loop(suspects),
            bool(blame.filters()) or any(each.statement.startswith("if ") for each in suspects),
        )

    def _first_lacking(self, step: str, place: Expression) -> str:
        """The step to ask for. Code may do `step` itself well, only on the wrong values."""
        working, first = self._working, self._matches.next_step(step)
        if working.is_column(step) and step != working.final:
            missing = working.before(step) - self._matches.passed
            columns = (key for key in working.steps if key in missing and working.is_column(key))
            return next(columns, step)
        # The result stands for the last step whatever it is, and 0 stands for many.
        says_little = step == working.final or not any(v.numbers.any() for v in place.values if v)
        is_last_but_one = first in working.steps[step].needs and working.is_column(first)
        return first if says_little or is_last_but_one or self._matches.does(place, step) else step

    def _skipped_after(self, misused: dict[Expression, str]) -> tuple[Expression, str] | None:
        """The one right expression that is used in place of a later step, with its own step."""
        if len(misused) != 1:
            return None
        [(expression, later)] = misused.items()
        key = self._known[expression]
        is_named = self._working.is_column(key) or self._matches.step_of(expression, exactly=True)
        return (expression, key) if is_named and key in self._working.before(later) else None

    def _unused(self, goal: str, lacking: str) -> Expression | None:
        """The furthest step towards the goal that the code works out and then leaves aside."""
        matches, working = self._matches, self._working
        # A cell has a single input, and may well work out other answers too.
        if len(matches.workings) == 1:
            return None
        if lacking in matches.rescaled:
            # The sum is used and its mean is left aside, or the other way round.
            exact = (e for e in matches.left_over if matches.step_of(e, exactly=True) == lacking)
            return next(exact, None)
        wanted = ({goal} | working.before(goal)) - matches.passed
        # A first step, such as a mean, may be done over again inside `.var()`.
        near = {goal, *working.steps[goal].needs}
        wanted = {key for key in wanted if key in near or working.before(key) - {*working.inputs}}
        found = {matches.step_of(each): each for each in reversed(matches.left_over)}
        keys = (key for key in reversed(working.steps) if key in wanted and key in found)
        return next((found[key] for key in keys if found[key].values[0]), None)

    def _right_ones(self, among: list[Expression], doubted: set[str]) -> list[Expression]:
        """One expression for each step that is right: those with a name, and the furthest."""
        by_step: dict[str, Expression] = {}
        for each in self._used:
            key = self._known[each]
            if each in among and self._matches.is_step(each) and key not in doubted:
                by_step[key] = max(by_step.get(key, each), each, key=self._worth_quoting)
        passed = set().union(*map(self._working.before, by_step))
        return [each for key, each in by_step.items() if each.name or key not in passed]

    def _worth_quoting(self, expression: Expression) -> tuple[bool, bool, bool]:
        """A helper's line may serve several calls, so the call itself is better to quote."""
        return not self._matches.is_sum(expression), not expression.call, bool(expression.name)
