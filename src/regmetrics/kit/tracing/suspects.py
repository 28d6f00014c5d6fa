"""The expressions that may be to blame when a place in a student's code has a wrong value."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from regmetrics.kit.probe.records import Expression
from regmetrics.kit.tracing.matches import Matches, leading_to

_COPIES = ("Name", "Notebook", "Return")


class Suspects:
    """`place` should give the value of `step`."""

    def __init__(self, matches: Matches, place: Expression, step: str) -> None:
        self._matches, self._place, self._step = matches, place, step
        self._known, self._working = matches.known, matches.workings[0]
        # What the place comes from: as far as the right expressions, and all the way.
        self.around = leading_to(place, matches.is_sound)
        sources = leading_to(place) - {place}
        self.upstream = [each for each in matches.used if each in sources]

    def gather(self, lacking: str, doubted: set[Expression]) -> list[Expression]:
        """All of them, the place included. `doubted` have right values that may be misused."""
        found = {self._place, *filter(self._is_unverified, self.around), *self.filters()}
        found |= {*self._put_together(), *self._kept_in_variables(lacking)}
        if self._matches.next_step(self._step) != self._step:
            # With a whole step missing, `1 / n` may be standing alone where it should multiply.
            found |= {e for e in self.around if self._matches.is_count(e) and e.role == "Div"}
        for each in doubted:
            found.update(self._copies_of(each))
        return [each for each in self._matches.left_over + self._matches.used if each in found]

    def doubted_inputs(self) -> set[Expression]:
        """The arguments and positions that are used, if an argument that the step needs is not."""
        inputs, steps = set(self._working.inputs), self._working.steps
        needs = {*steps[self._step].needs, *steps[self._matches.next_step(self._step)].needs}
        if inputs & needs <= {self._known[each] for each in self.around}:
            return set()
        counts = set(filter(self._matches.is_count, self._behind_operands()))
        return counts | {each for each in self.around if self._known[each] in inputs}

    def filters(self) -> set[Expression]:
        """The tests that a loop makes on every row, if the place gets only some of the rows."""
        rows = [min(working.column_lengths) for working in self._matches.workings]
        if not any(1 < times < all_ for times, all_ in zip(_times(self._place), rows, strict=True)):
            return set()
        expressions = self._matches.used + self._matches.left_over
        return {each for each in expressions if each.role == "Compare" and _times(each) == rows}

    def odd_loop(self, suspects: list[Expression]) -> Expression | None:
        """A loop that does not make a round a row, if the place is under it or lacks it."""
        lengths = [working.column_lengths for working in self._matches.workings]
        for loop in self._matches.used + self._matches.left_over:
            if loop.role != "Loop" or not all(loop.values):
                continue
            rounds = [value.last for value in loop.values if value]
            is_under = rounds == _times(self._place)
            never_runs = len(rounds) > 1 and not any(rounds)
            if np.less(rounds, list(map(min, lengths))).any():
                if is_under or never_runs or loop in suspects:
                    return loop
            # A right helper's loop repeats too, each time that it is called.
            elif is_under and not loop.call and np.greater(rounds, list(map(max, lengths))).all():
                return loop
        return None

    def _is_unverified(self, expression: Expression) -> bool:
        value = next(filter(None, expression.values), None)
        if self._matches.is_sound(expression):
            return False
        if expression.role in ("Constant", "List"):
            return bool(value and value.numbers.any())
        if value:
            return bool(expression.name) or expression.role not in _COPIES
        # A table has no value to compare. It is cleared by a right step that comes from it.
        return bool(expression.name) and expression not in self._behind_steps

    @cached_property
    def _behind_steps(self) -> set[Expression]:
        return set().union(*map(leading_to, filter(self._matches.is_step, self._matches.used)))

    def _behind_operands(self) -> Iterator[Expression]:
        """What set the variables that the place works on."""
        return (
            part for each in self._place.sources if each.role == "Name" for part in each.sources
        )

    def _put_together(self) -> Iterator[Expression]:
        """Right values that reach the place in the wrong variable, or joined in the wrong way."""
        matches = self._matches
        # Under a test, a variable is wrong only for lacking some rows.
        if not any(each.role == "Compare" for each in self.around):
            for variable in filter(matches.is_wrong_variable, self.around):
                yield from (e for e in variable.sources if matches.is_step(e) or e.role == "List")
        if not self._working.is_column(self._step) and matches.does(self._place, self._step):
            # The operation is the step's own, so the fault is in what it is given.
            yield from (
                e for e in self._behind_operands() if matches.is_step(e) or e.role == "Compare"
            )

    def _kept_in_variables(self, lacking: str) -> Iterator[Expression]:
        """What overwrites a parameter, and what a total starts from."""
        needed = {lacking, *self._working.before(lacking), *self._working.inputs}
        for each in self.upstream:
            if each.replaces_argument and self._known[each] not in needed:
                yield each
            if each.name and each.name == (self._place.name or self._place.code):
                # Starting once from 0 is right, unless the total is of something else.
                is_doubtful = _times(each)[0] > 1 or lacking != self._step
                if each.role == "Name" or (each.role == "Constant" and is_doubtful):
                    yield each

    def _copies_of(self, expression: Expression) -> Iterator[Expression]:
        """It, and the earlier expressions with its value: any of them may be the slip."""

        def differs(other: Expression) -> bool:
            return any(other.values) and self._known[other] != self._known[expression]

        for each in leading_to(expression, differs):
            yield from () if differs(each) else [each]
            # A sum that is divided by a count of the rows passes for a mean.
            yield from filter(self._matches.is_count, each.sources)


def _times(expression: Expression) -> list[int]:
    """How often it gave a single number, on each input."""
    return [len(v.numbers) if v and not v.is_column else 0 for v in expression.values]
