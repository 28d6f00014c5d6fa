"""Where a student's code leaves the formula, and which of their lines may be to blame."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from regmetrics.kit.tracing.matches import ROWS, Matches
from regmetrics.kit.tracing.trace import Expression


class Departure(Enum):
    """How the code leaves the formula, with an example from the RMSE."""

    STOPS = auto()  # It returns the MSE.
    SKIPS = auto()  # It averages the errors, and not their squares.
    SPOILS = auto()  # It has the squares, and then rounds them.
    DIFFERS = auto()  # It doubles the errors in place of squaring them.


@dataclass(frozen=True)
class Fault:
    """`place` should give the value of `step`, times the scale of each input."""

    matches: Matches
    how: Departure
    place: Expression
    step: str
    scales: list[float]

    @cached_property
    def lacking(self) -> str:
        """The step to tell the student about: the first that is missing on the way to `step`."""
        matches, working = self.matches, self.matches.working
        if self.how in (Departure.SKIPS, Departure.SPOILS):
            return self.step
        if working.is_column(self.step):
            missing = working.before(self.step) - matches.passed
            columns = (key for key in working.steps if key in missing and working.is_column(key))
            return next(columns, self.step)
        first, needs = matches.next_step(self.step), working.steps[self.step].needs
        # The result stands for the last step whatever it is, and 0 stands for many.
        is_zero = not any(value.numbers.any() for value in self.place.values if value)
        # As `a / b` does for a fraction, the place may do the step well, only on the wrong values.
        is_written = len(needs) == len([e for e in self.place.sources if e.times[0]]) > 1
        is_just_before = first in needs and working.is_column(first)
        says_little = self.step == working.final or is_zero or is_written
        return first if says_little or is_just_before else self.step

    @property
    def fits_the_steps(self) -> bool:
        """Whether the words of `lacking` hold for the way that the student arranges the formula.

        Any arrangement works row by row first. After that, code with `.var()`, or with means in
        place of sums, may do a step well without ever showing its value.
        """
        matches, working = self.matches, self.matches.working
        if self.how is Departure.SPOILS:
            return True
        if self.lacking != self.step or not set(self.scales) <= {1}:
            is_there = any(matches.may_do(each, self.lacking) for each in self.suspects)
            return working.is_column(self.lacking) and not is_there
        # `nan` and infinity come out at any scale.
        is_finite = any(value and np.isfinite(value.last).all() for value in matches.result.values)
        return working.is_column(self.step) or (is_finite and matches.rescaled <= {self.step})

    @cached_property
    def suspects(self) -> list[Expression]:
        """All that leads from the right expressions to the place, itself included."""
        matches, working = self.matches, self.matches.working
        if self.how in (Departure.STOPS, Departure.SKIPS):
            return []
        between = self.place.upstream(self._is_settled)
        found = {self.place, *filter(self._is_unverified, between), *self._filters()}
        needs = {*working.steps[self.step].needs, *working.steps[self.lacking].needs}
        unread = needs.intersection(working.inputs) - {matches.gives[each] for each in between}
        # A right value may be in the wrong variable, so the line that put it there is not cleared.
        for each in between:
            is_position = matches.gives[each] == ROWS and each in self.place.sources
            is_data = is_position or matches.gives[each] in working.inputs
            if unread and is_data and self.how is Departure.DIFFERS:
                earlier = each.upstream() - {each}
                found.update(e for e in earlier if e.name or matches.gives[e] in working.inputs)
            elif self._is_doubtful(each):
                found.update(e for e in each.sources if not _is_routine(e, each))
        for each in self.place.upstream():
            is_needed = matches.gives[each] in working.before(self.lacking)
            starts_again = each.syntax == "Constant" and each.name and each.times[0] > 1
            if starts_again or (each.replaces_argument and not is_needed):
                found.add(each)
        return [each for each in matches.expressions if each in found]

    @cached_property
    def right(self) -> list[Expression]:
        """One expression for each step that is right by then: those with a name, and the last."""
        matches = self.matches
        end = len(matches.used) if self.how is Departure.STOPS else matches.used.index(self.place)
        earlier = {*matches.used[:end], *self.place.upstream()} - {self.place, *self.suspects}
        if self.how is Departure.SKIPS:
            earlier = {e for e in earlier if matches.gives[e] != matches.gives[self.place]}
        by_step: dict[str, Expression] = {}
        for each in (each for each in matches.used if each in earlier and matches.is_step(each)):
            if each.syntax == "Name" and not each.name:
                continue
            key = matches.gives[each]
            by_step[key] = max(by_step.get(key, each), each, key=self._worth_quoting)
        passed = set().union(*map(matches.working.before, by_step))
        return [each for key, each in by_step.items() if each.name or key not in passed]

    @property
    def is_at_the_result(self) -> bool:
        return self.step == self.matches.working.final and set(self.scales) <= {1}

    @property
    def is_under_test(self) -> bool:
        """An `if` decides the value, and a branch that is never run may hold the step."""
        return bool(self._filters()) or any(e.statement.startswith("if ") for e in self.suspects)

    @cached_property
    def odd_loop(self) -> Expression | None:
        """A loop that does not make one round a row, if the place is under it or lacks it."""
        lengths = [working.column_lengths for working in self.matches.workings]
        for loop in self.matches.expressions if self.suspects else ():
            if loop.syntax != "Loop" or not all(loop.values):
                continue
            rounds = [value.last for value in loop.values if value]
            is_under = rounds == self.place.times
            never_runs = len(rounds) > 1 and not any(rounds)
            if np.less(rounds, list(map(min, lengths))).any():
                if is_under or never_runs or loop in self.suspects:
                    return loop
            # A right helper's loop repeats too, each time that it is called.
            elif is_under and not loop.call and np.greater(rounds, list(map(max, lengths))).all():
                return loop
        return None

    def _filters(self) -> list[Expression]:
        """The tests that a loop makes on every row, if the place gets only some of the rows."""
        rows = [min(working.column_lengths) for working in self.matches.workings]
        if not any(1 < times < all_ for times, all_ in zip(self.place.times, rows, strict=True)):
            return []
        return [e for e in self.matches.expressions if e.syntax == "Compare" and e.times == rows]

    def _is_settled(self, expression: Expression) -> bool:
        """With a step missing, a sum that is divided by some count may only pass for a mean."""
        may_pass = self.lacking != self.step and self.matches.is_rescaled(expression)
        return self.matches.is_right(expression) and not may_pass

    def _is_doubtful(self, read: Expression) -> bool:
        """Whether it reads a variable or a column that may hold the wrong thing."""
        if read.syntax not in ("Name", "Subscript", "Return") or not any(read.values):
            return False
        # A number that is right may have been meant as a missing one, or be swapped under an `if`.
        is_chosen = any(each.statement.startswith("if ") for each in read.sources)
        # Of two divisions by the number of rows, either may be the one too many.
        is_by_rows = any(self.matches.gives[each] == ROWS for each in self.place.sources)
        is_twice = is_by_rows and self.how is Departure.SPOILS
        is_instead = read.times[0] == 1 and (self.lacking != self.step or is_chosen or is_twice)
        return is_instead or not self.matches.is_right(read)

    def _is_unverified(self, expression: Expression) -> bool:
        matches = self.matches
        if matches.is_right(expression):
            return False
        if expression.syntax == "Constant":
            return any(value and value.numbers.any() for value in expression.values)
        if any(expression.values):
            return bool(expression.name) or expression.syntax not in ("Name", "Notebook", "Return")
        # A table has no value to compare. It is cleared by a right step that comes from it.
        steps = filter(matches.is_step, matches.used)
        return bool(expression.name) and not any(expression in each.upstream() for each in steps)

    def _worth_quoting(self, expression: Expression) -> tuple[bool, bool, bool]:
        """A helper's line may serve several calls, so the call itself is better to quote."""
        return expression in self.matches.exact, not expression.call, bool(expression.name)


def _is_routine(source: Expression, read: Expression) -> bool:
    """A loop is judged by its rounds. Starting from 0 is right, if anything is added later."""
    is_zero = source.syntax == "Constant" and not any(v and v.numbers.any() for v in source.values)
    return source.syntax == "Loop" or (is_zero and bool(source.name) and len(read.sources) > 1)


def find_fault(matches: Matches) -> Fault:
    result, final = matches.result, matches.working.final
    if matches.is_step(result) and matches.gives[result] != final:
        return Fault(matches, Departure.STOPS, result, matches.next_step(final), [])
    place, step, scales = next(matches.stand_ins(), (result, final, []))
    sources = (place.upstream(matches.is_right) - {place}) & matches.exact
    if matches.is_step(place) and matches.gives[place] != step:
        how = Departure.SKIPS
        # The step is missing after the last use of that value, which may be in a variable.
        copies = (each for each in matches.used if matches.gives[each] == matches.gives[place])
        place = [each for each in copies if place in each.upstream()][-1]
    elif set(scales) <= {1} and any(matches.gives[each] == step for each in sources):
        how = Departure.SPOILS
    else:
        how = Departure.DIFFERS
    return Fault(matches, how, place, step, scales)
