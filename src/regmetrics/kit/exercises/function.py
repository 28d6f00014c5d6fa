"""Exercises whose answer is a function. The visible check and the hidden test both end here."""

import builtins
import inspect
import math
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import as_text, explaining, function_mistakes, missing_answers
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake, recognise
from regmetrics.kit.diagnosis.python_errors import DECIMAL_COMMA, NEGATIVE_ROOT
from regmetrics.kit.diagnosis.trials import Case, Raises, Trial, agree
from regmetrics.kit.diagnosis.typed_values import is_number
from regmetrics.kit.exercises.base import Answers, Exercise
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.plain import encode
from regmetrics.kit.probe.records import Expression, Lookup, Slip, Trace
from regmetrics.kit.tracing.matches import as_step, leading_to
from regmetrics.kit.tracing.steps import Steps, Working, same
from regmetrics.kit.verdict import Failed, Outcome, Verdict

MAX_ROWS_SHOWN = 12
# One input can match a step by chance; three do not.
INPUTS_TRACED = 3
# Their words hold a figure or a name that the function may have taken from its input.
_TELLING = ("any.constant-factor", "any.misnamed")

_NOT_A_FUNCTION = Mistake(
    "any.not-a-function",
    N_("A value in place of a function"),
    N_(
        "`{name}` is now a number or another value, and the task asks for a function. Keep the "
        "line that starts with `def {name}`, and write your code under it, indented."
    ),
)


def overwritten(name: str) -> str:
    return _(
        "A line that starts with `{name} =` has replaced your function with a result, so you can "
        "no longer call it. Keep the `def {name}` line, give the result another name, and run "
        "the function's cell again."
    ).format(name=name)


def _unchanged(value: Any) -> Any:
    return value


@dataclass(frozen=True, kw_only=True, eq=False)
class Function(Exercise):
    """The student defines the function named `id`. It must agree with `reference` on `inputs`."""

    reference: Formula
    # A tuple of arguments for each call.
    inputs: Sequence[tuple[Any, ...]]
    mistakes: Sequence[Mistake] = ()
    # With these, a mistake that is on no list is traced to its step.
    steps: Steps = field(default_factory=dict)
    # What messages call the result and the arguments.
    label: str = ""
    parameters: Sequence[str] = ()
    praise: str = N_("Your `{name}` gives the right result on every input that was tried.")
    # A module that would do the work for the student.
    forbids: str = ""
    # Where the reference raises this, the student's function must too.
    raises: type[Exception] | tuple[()] = ()
    # Each argument goes through one of these on its way to the student, or to a formula.
    student_gets: Callable[[Any], Any] = _unchanged
    formulas_get: Callable[[Any], Any] = _unchanged
    _hidden_cases: dict[tuple[Formula, bytes], list[Case]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_tuples(self.inputs)

    def diagnose(self) -> Verdict:
        return self._judge(self._visible_cases, is_hidden=False)

    def against(self, reference: Formula, inputs: Sequence[tuple[Any, ...]]) -> Verdict:
        """Judge the function on other inputs, and show none of them nor any value."""
        key = (reference, pickle.dumps(inputs))
        if key not in self._hidden_cases:
            self._hidden_cases[key] = self._cases(reference, inputs)
        with workspace.hidden_inputs():
            verdict = self._judge(self._hidden_cases[key], is_hidden=True)
        if verdict.mistake in _TELLING:
            message = _("{where} your `{name}` does not give the {label}.").format(
                where=_("On other data"), name=self.id, label=_(self.label) or self.id
            )
            verdict = replace(verdict, message=message)
        return replace(verdict, detail=())

    def wrong_answers(self) -> Iterator[tuple[Mistake, Answers]]:
        cases = self._visible_cases
        for case in cases if self.steps else ():
            if not isinstance(case.expected, Raises):
                working = Working(self.steps, case.converted)
                if not agree(working.values[working.final], case.expected):
                    message = f"{self.place}: the steps of {self.id} do not give its reference"
                    raise Failed(Verdict(Outcome.NOT_YET, message))
        for mistake in self.mistakes:
            if mistake.formula:
                outcomes = [case.outcome_of(mistake.formula) for case in cases]
                yield mistake, {self.id: _replaying(cases, outcomes)}
                continue
            for odd_one in cases:
                for wrong in (math.inf, None):
                    outcomes = [wrong if case is odd_one else case.expected for case in cases]
                    yield mistake, {self.id: _replaying(cases, outcomes)}

    @cached_property
    def _visible_cases(self) -> list[Case]:
        return self._cases(self.reference, self.inputs)

    def _cases(self, reference: Formula, inputs: Sequence[tuple[Any, ...]]) -> list[Case]:
        _require_tuples(inputs)
        given = [tuple(map(self.student_gets, arguments)) for arguments in inputs]
        return [Case(arguments, reference, self.formulas_get, self.raises) for arguments in given]

    def _judge(self, cases: list[Case], is_hidden: bool) -> Verdict:
        found, trials = self._run(cases)
        calls = [trial.call for trial in trials]
        if self.forbids and any(function_mistakes.calls_library(c, self.forbids) for c in calls):
            return function_mistakes.SHORTCUT.verdict(name=self.id, library=self.forbids)
        if not all(trial.is_right for trial in trials):
            stopped = missing_answers.unfinished(self.id, found)
            verdict = stopped or self._wrong(trials, found, is_hidden)
            if found.was_overwritten:
                return replace(verdict, message=f"{overwritten(self.id)} {verdict.message}")
            return verdict
        if any(call.changed_inputs for call in calls):
            return function_mistakes.CHANGES_INPUTS.verdict(name=self.id)
        if found.was_overwritten:
            keeps_marks = _("Your function is right and keeps its marks.")
            return Verdict(Outcome.RIGHT, f"{keeps_marks} {overwritten(self.id)}")
        return Verdict(Outcome.RIGHT, _(self.praise).replace("{name}", self.id))

    def _run(self, cases: list[Case]) -> tuple[Lookup, list[Trial]]:
        """Call the function on each case. Raises Failed if there is no function to judge."""
        found = workspace.call(self.id, [case.encoded for case in cases], watch=self.forbids)
        stale = missing_answers.stale(self.id, found)
        if not found.calls:
            if missing_answers.is_blank(found):
                raise Failed(missing_answers.unanswered(self.id, found))
            raise Failed(stale or _NOT_A_FUNCTION.verdict(name=self.id))
        if all(call.error and call.error.type == "NotImplementedError" for call in found.calls):
            raise Failed(missing_answers.stopped_cell(self.id, found) or self._still_raises(found))
        if stale:
            raise Failed(stale)
        return found, list(map(Trial, cases, found.calls))

    def _still_raises(self, found: Lookup) -> Verdict:
        if Slip.CODE_AFTER_RAISE in found.slips:
            return function_mistakes.CODE_AFTER_RAISE.verdict(name=self.id)
        if Slip.CODE_BEFORE_RAISE in found.slips:
            return function_mistakes.CODE_BEFORE_RAISE.verdict(name=self.id)
        if misnamed := missing_answers.misnamed(self.id, found):
            return misnamed
        if found.was_overwritten:
            return _NOT_A_FUNCTION.verdict(name=self.id)
        message = _(
            "Replace the line `raise NotImplementedError()` in `{name}` with your code, and "
            "run its cell with Shift+Enter."
        )
        return Verdict(Outcome.NOT_ATTEMPTED, message.format(name=self.id))

    def _wrong(self, trials: list[Trial], found: Lookup, is_hidden: bool) -> Verdict:
        """A wrong formula is explained before any trap, which only some inputs set."""
        ordinary = [trial for trial in trials if not self._trap_in(trial)]
        if not all(trial.is_right for trial in ordinary):
            with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                return self._wrong_formula(ordinary, found, is_hidden)
        wrong = next(trial for trial in trials if not trial.is_right)
        trap, error = self._trap_in(wrong), wrong.call.error
        assert trap
        detail = self._as_code(wrong) + (missing_answers.quote(error) if error else ())
        must_raise = isinstance(wrong.expected, Raises)
        return trap.verdict(
            "" if must_raise else self._story(wrong, is_hidden), detail, name=self.id
        )

    def _trap_in(self, trial: Trial) -> Mistake | None:
        return next((each for each in self.mistakes if each.when and each.when(trial)), None)

    def _wrong_formula(self, trials: list[Trial], found: Lookup, is_hidden: bool) -> Verdict:
        wrong = next(trial for trial in trials if not trial.is_right)
        if is_number(wrong.expected) and function_mistakes.has_decimal_comma(trials):
            return DECIMAL_COMMA.verdict(_("`{name}` has a comma in it.").format(name=self.id))
        if kind := function_mistakes.wrong_kind(wrong, found.slips):
            if kind is function_mistakes.RETURNS_SERIES and function_mistakes.is_wrapped(trials):
                return self._wrapped(wrong, is_hidden)
            return kind.verdict(name=self.id)
        story, detail = self._story(wrong, is_hidden), self._as_code(wrong)
        if Slip.CODE_AFTER_RETURN in found.slips:
            story += " " + _("It ends at its first `return`, so the lines below that never run.")
        failures = [(t, t.call.error) for t in trials if t.call.error and not t.is_right]
        # A fault of notation also explains wrong values, as `^` does on whole numbers.
        for trial, error in failures[:1]:
            if error.type in ("TypeError", "AttributeError", "NameError"):
                story = self._story(trial, is_hidden)
                return missing_answers.explain(error, story, self._as_code(trial), is_hidden)

        def fits(formula: Formula) -> bool:
            return all(trial.gives(trial.case.outcome_of(formula)) for trial in trials)

        if mistake := recognise(self.mistakes, fits):
            return replace(self._listed(mistake, trials, story, is_hidden), detail=detail)
        slip = function_mistakes.common_slip(trials, found)
        if wrong.call.error:
            if found.reads_notebook_data and Slip.RETURN_IN_LOOP not in found.slips:
                slip = function_mistakes.NOTEBOOK_VARIABLES
            if slip:
                return slip.verdict(story, detail)
            verdict = missing_answers.explain(wrong.call.error, story, detail, is_hidden)
            if verdict.mistake == NEGATIVE_ROOT.id and not is_hidden:
                return self._with_earlier_step(verdict, trials)
            return verdict
        if traced := self._traced(trials, found, slip, story, is_hidden):
            return replace(traced, detail=detail)
        if is_number(wrong.call.value) and math.isnan(wrong.call.value):
            advice = _(
                "`nan` means that a step had no answer, such as the root of a negative number. "
                "Try each step on this input in a new cell."
            )
        else:
            advice = _("Run your steps one at a time in a new cell, and compare with the formula.")
        return Verdict(Outcome.NOT_YET, f"{story} {advice}", detail=detail)

    def _listed(
        self, mistake: Mistake, trials: list[Trial], story: str, is_hidden: bool
    ) -> Verdict:
        """A listed mistake fits the results. The code shows whether it is what the student did."""
        traced = _worth_tracing(trials)
        trace = self._trace(traced) if traced else Trace()
        inputs = [trial.case.converted for trial in traced]
        explanation = explaining.explain(trace, self.steps, inputs)
        if explanation and explanation.is_undone:
            return explanation.verdict(story, quotes=not is_hidden)
        if mistake.signs and not any(_works_out(trace, sign, inputs) for sign in mistake.signs):
            if explanation:
                return explanation.verdict(story, quotes=not is_hidden)
            alike = _("Your code may be written otherwise, but it gives the same as this slip:")
            story = f"{story} {alike}"
        return mistake.verdict(story)

    def _wrapped(self, trial: Trial, is_hidden: bool) -> Verdict:
        """The rows have been reduced, but not to a plain number. Say from where, if that shows."""
        verdict = function_mistakes.WRAPPED.verdict(name=self.id)
        trace = Trace() if is_hidden else workspace.trace(self.id, [trial.case.encoded])
        if not trace.expressions:
            return verdict

        def is_other(expression: Expression) -> bool:
            value = expression.values[0]
            return not (value and value.is_column and value.numbers.size == len(trial.call.value))

        chain = leading_to(trace.expressions[-1], is_other)
        alike = (each for each in trace.expressions if each in chain and not is_other(each))
        if len(trial.call.value) == trial.rows or not (first := next(alike, None)):
            return verdict
        pointer = _("That starts at {code}.").format(code=as_text.quoted(first.code))
        return replace(verdict, message=f"{verdict.message} {pointer}")

    def _with_earlier_step(self, verdict: Verdict, trials: list[Trial]) -> Verdict:
        """Add where the number that has no root comes from."""
        stopped = [t for t in trials if t.call.error and t.rows <= MAX_ROWS_SHOWN][:INPUTS_TRACED]
        trace = workspace.trace(self.id, [t.case.encoded for t in stopped]) if stopped else Trace()
        explanation = explaining.explain(trace, self.steps, [t.case.converted for t in stopped])
        if not explanation or explanation.finding.place.role == "Return":
            return verdict
        return replace(verdict, message=f"{verdict.message} {explanation.pointer}")

    def _traced(
        self, trials: list[Trial], found: Lookup, slip: Mistake | None, story: str, is_hidden: bool
    ) -> Verdict | None:
        """What the values inside the function show, together with any slip already known."""
        if Slip.RETURN_IN_LOOP in found.slips and slip:
            return slip.verdict(story)
        if not (traced := _worth_tracing(trials)):
            return slip.verdict(story) if slip else None
        trace = self._trace(traced)
        explanation = explaining.explain(trace, self.steps, [t.case.converted for t in traced])
        if found.reads_notebook_data and _depends_on_notebook(trace, explanation, slip):
            return function_mistakes.NOTEBOOK_VARIABLES.verdict(story)
        is_constant = slip is function_mistakes.FIXED_NUMBER
        if is_constant and trace.scene and trace.scene.role == "Caught":
            stop = _("Python stops at {code}.").format(code=as_text.quoted(trace.scene.code))
            return function_mistakes.HIDDEN_ERROR.verdict(story if is_hidden else f"{story} {stop}")
        if explanation:
            if is_constant and not _reads_parameters(trace):
                return function_mistakes.FIXED_NUMBER.verdict(story)
            return explanation.verdict(
                story, cause=None if is_constant else slip, quotes=not is_hidden
            )
        if not slip and explaining.divides_in_loop(trace.expressions, traced[0].rows):
            slip = explaining.DIVIDES_IN_LOOP
        return slip.verdict(story) if slip else None

    def _trace(self, trials: list[Trial]) -> Trace:
        """A replay counts only if it comes to the results that the function itself gave."""
        trace = workspace.trace(self.id, [trial.case.encoded for trial in trials])
        results = trace.expressions[-1].values if trace.expressions else ()
        for result, trial in zip(results, trials, strict=False):
            if not (result and is_number(trial.call.value) and same(result.last, trial.call.value)):
                return Trace()
        return trace

    def _story(self, trial: Trial, is_hidden: bool) -> str:
        """What happened in this trial, in one sentence."""
        where = _("On a table of {rows} rows") if trial.rows else _("On this input")
        fields = {
            "name": self.id,
            "label": _(self.label) or self.id,
            "where": where.format(rows=trial.rows),
        }
        if is_hidden:
            fields["where"] = _("On other data")
        if isinstance(trial.expected, Raises):
            fields["error"] = trial.expected.type
            message = _("{where} your `{name}` should raise `{error}`, and it does not.")
        elif trial.call.error:
            message = _("{where} your `{name}` stops with an error.")
        elif is_hidden or function_mistakes.wrong_kind(trial):
            fields["where"] = _("On other data")
            message = _("{where} your `{name}` does not give the {label}.")
        else:
            fields["given"], fields["right"] = as_text.apart(trial.call.value, trial.expected)
            message = _("{where} the {label} is {right}, but your `{name}` gives {given}.")
        return message.format(**fields)

    def _as_code(self, trial: Trial) -> tuple[str, ...]:
        """Lines that make the trial's arguments again, for the student to experiment with."""
        if trial.rows > MAX_ROWS_SHOWN:
            return ()
        values = [as_text.as_code(argument) for argument in trial.arguments]
        try:
            names = self.parameters or list(inspect.signature(self.reference).parameters)
        except ValueError:
            names = []
        if len(names) < len(values):
            return (f"{self.id}({', '.join(values)})",)
        return tuple(f"{name} = {value}" for name, value in zip(names, values, strict=False))


def _worth_tracing(trials: list[Trial]) -> list[Trial]:
    """The first trial with a wrong result, and a few short ones more."""
    ended = [t for t in trials if not (t.call.error or isinstance(t.expected, Raises))]
    first = next((trial for trial in ended if not trial.is_right), None)
    if first is None:
        return []
    others = [trial for trial in ended if trial is not first and trial.rows <= MAX_ROWS_SHOWN]
    return [first, *sorted(others, key=lambda trial: trial.is_right)][:INPUTS_TRACED]


def _works_out(trace: Trace, formula: Formula, inputs: Sequence[Sequence[Any]]) -> bool:
    values = [formula(*arguments) for arguments in inputs]
    return any(
        all(same(as_step(v, right), right) for v, right in zip(each.values, values, strict=True))
        for each in trace.expressions
    )


def _depends_on_notebook(
    trace: Trace, explanation: explaining.Explanation | None, slip: Mistake | None
) -> bool:
    """Whether the notebook's data is to blame. A constant kept there, such as a power, is not."""
    if not trace.expressions:
        return True
    used = leading_to(trace.expressions[-1])
    read = {each for each in used if each.role == "Notebook" and not each.code.isupper()}
    values = [value for each in read if (value := each.values[0])]
    if not values or slip is function_mistakes.WRONG_WHEN_TINY:
        return False
    if explanation is None or any(value.is_column for value in values):
        return True
    return any(read & {each, *each.sources} for each in explanation.finding.suspects)


def _reads_parameters(trace: Trace) -> bool:
    used = leading_to(trace.expressions[-1])
    return any(value and value.is_column for each in used for value in each.values)


def _require_tuples(inputs: Sequence[Any]) -> None:
    if not inputs or not all(isinstance(arguments, tuple) for arguments in inputs):
        raise TypeError("give a tuple of arguments for each call, as in [(1, 2), (3, 4)] or [(5,)]")


def _replaying(cases: list[Case], outcomes: list[Any]) -> Callable[..., Any]:
    """A function that gives each case the outcome in the same place."""
    inputs = [case.encoded for case in cases]

    def function(*arguments: Any) -> Any:
        outcome = outcomes[inputs.index([encode(argument) for argument in arguments])]
        if isinstance(outcome, Raises):
            raise getattr(builtins, outcome.type, Exception)
        return outcome

    return function
