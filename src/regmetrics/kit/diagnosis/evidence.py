"""All that is known about one wrong answer, and what a rule concludes from it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from functools import cached_property
from typing import Any

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake, common_mistake
from regmetrics.kit.diagnosis.trials import Raises, Trial
from regmetrics.kit.probe.plain import is_number
from regmetrics.kit.probe.records import Lookup
from regmetrics.kit.tracing.fault import Fault, find_fault
from regmetrics.kit.tracing.matches import Matches
from regmetrics.kit.tracing.steps import Steps, Working, same
from regmetrics.kit.tracing.trace import Trace
from regmetrics.kit.verdict import Verdict

MOST_ROWS_SHOWN = 12
# One input can match a step by chance; three do not.
_INPUTS_TRACED = 3


class AnswerKind(Flag):
    FUNCTION = auto()
    NUMBERS = auto()
    TABLE = auto()
    ANY = FUNCTION | NUMBERS


@dataclass(frozen=True)
class Cause:
    """A mistake, or the id of a common one. The message is: what happened, `shown`, its advice."""

    mistake: Mistake | str
    # Sentences that quote the student's code or values. A hidden test leaves them out.
    shown: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    # In place of the exercise's account of what happened.
    opening: str | None = None
    # As `shown`, to follow the advice.
    after: str = ""

    def verdict(self, name: str, what_happened: str = "", is_hidden: bool = False) -> Verdict:
        mistake = common_mistake(self.mistake) if isinstance(self.mistake, str) else self.mistake
        opening = what_happened if self.opening is None else self.opening
        shown, after = ("", "") if is_hidden else (self.shown, self.after)
        verdict = mistake.verdict(f"{opening} {shown}".strip(), (), name=name, **self.fields)
        return replace(verdict, message=f"{verdict.message} {after}".strip())


@dataclass(frozen=True, eq=False)
class Evidence:
    """A function has a trial for each input. A typed or computed value has one, on the task's data.

    What takes work, such as a replay, is done when a rule first asks for it.
    """

    kind: AnswerKind
    name: str
    lookup: Lookup
    all_trials: Sequence[Trial]
    mistakes: Sequence[Mistake]
    steps: Steps
    is_hidden: bool = False
    may_show_right_values: bool = True
    # The values of the exercise's earlier variables, by name.
    others: dict[str, Any] = field(default_factory=dict)

    def trap_in(self, trial: Trial) -> Mistake | None:
        """The listed mistake that this input is there to catch, in an otherwise right function."""
        traps = self.mistakes if self.kind is AnswerKind.FUNCTION else ()
        return next((each for each in traps if each.when and each.when(trial)), None)

    @cached_property
    def trials(self) -> Sequence[Trial]:
        """A wrong formula is explained before any trap, which only some inputs set."""
        ordinary = [trial for trial in self.all_trials if not self.trap_in(trial)]
        return self.all_trials if all(trial.is_right for trial in ordinary) else ordinary

    @cached_property
    def wrong(self) -> Trial:
        """The trial to tell of. An error of notation explains wrong values too, as `^` does."""
        wrong = [trial for trial in self.trials if not trial.is_right]
        stopped = next((trial for trial in wrong if trial.call.error), wrong[0])
        is_telling = wrong[0].call.value is not None and not self.trap_in(wrong[0])
        return stopped if stopped.has_error_of_notation and is_telling else wrong[0]

    @cached_property
    def fitting(self) -> list[Mistake]:
        """The listed mistakes that give these results, by their usual forms and then the rarer."""

        def fits(formula: Formula) -> bool:
            outcomes = ((trial, trial.case.outcome_of(formula)) for trial in self.trials)
            return all(trial.gives(_rounded(each, self._decimals)) for trial, each in outcomes)

        found: dict[str, Mistake] = {}
        for forms in (slice(1), slice(1, None)):
            found |= {m.id: m for m in self.mistakes if any(map(fits, m.formulas[forms]))}
        return list(found.values())

    @cached_property
    def _decimals(self) -> int | None:
        """To how many decimals a function rounds, if it does and that is not its only fault."""
        values = [trial.call.value for trial in self.trials]
        if not all(map(is_number, values)) or len(set(values)) < _INPUTS_TRACED:
            return None
        decimals = next((n for n in range(9) if all(round(v, n) == v for v in values)), None)
        is_only_fault = all(t.gives(_rounded(t.expected, decimals)) for t in self.trials)
        return None if is_only_fault else decimals

    @cached_property
    def traced(self) -> list[Trial]:
        """The wrong trial, and a few short ones that ended as it did."""
        others = [
            trial
            for trial in self.trials
            if trial is not self.wrong and trial.rows <= MOST_ROWS_SHOWN
            if bool(trial.call.error) == bool(self.wrong.call.error)
            if not isinstance(trial.expected, Raises)
        ]
        return [self.wrong, *sorted(others, key=lambda trial: trial.is_right)][:_INPUTS_TRACED]

    @cached_property
    def replay(self) -> Trace:
        """The replay of the function, or of the value's cell, whatever it came to."""
        is_function = self.kind is AnswerKind.FUNCTION
        inputs = [trial.case.encoded for trial in self.traced] if is_function else None
        return workspace.trace(self.name, inputs)

    @cached_property
    def trace(self) -> Trace:
        """The replay counts only if it comes to the results that the code itself gave."""
        with suppress(IndexError, TypeError, ValueError):
            results = zip(self.replay.expressions[-1].values, self.traced, strict=True)
            if all(v and (t.call.error or same(v.last, t.call.value)) for v, t in results):
                return self.replay
        return Trace()

    @cached_property
    def fault(self) -> Fault | None:
        """Where the code leaves the exercise's steps."""
        if not (self.steps and self.trace.expressions):
            return None
        workings = [Working(self.steps, trial.case.converted) for trial in self.traced]
        fault = find_fault(Matches(self.trace, workings))
        # Numbers that are typed in match no step, so they leave nothing to point from.
        has_start = fault.right or fault.matches.is_step(fault.place)
        return fault if has_start or self.kind is AnswerKind.FUNCTION else None


def _rounded(outcome: Any, decimals: int | None) -> Any:
    return round(outcome, decimals) if decimals is not None and is_number(outcome) else outcome
