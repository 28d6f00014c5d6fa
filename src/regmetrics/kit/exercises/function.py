"""Exercises whose answer is a function. The visible check and the hidden test both end here."""

import builtins
import inspect
import math
import pickle
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from typing import Any

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import as_text, missing_answers, rules
from regmetrics.kit.diagnosis.evidence import MOST_ROWS_SHOWN, AnswerKind, Cause, Evidence
from regmetrics.kit.diagnosis.labels import is_table
from regmetrics.kit.diagnosis.mistakes import Formula, Mistake, unnamed
from regmetrics.kit.diagnosis.trials import Case, Raises, Trial, agree
from regmetrics.kit.exercises.base import Answers, Exercise
from regmetrics.kit.language import N_, _
from regmetrics.kit.probe.plain import encode
from regmetrics.kit.probe.records import CallRecord, CodeShape, Lookup
from regmetrics.kit.tracing.steps import Steps, Working
from regmetrics.kit.verdict import Failed, Outcome, Verdict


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
    # For part marks: those of `mistakes`, each with a `when`, that cost an equal part each.
    traps: Sequence[Mistake] = ()
    # What messages call the result and the arguments.
    label: str = ""
    parameters: Sequence[str] = ()
    praise: str = N_("Your `{name}` gives the right result on every input that was tried.")
    # A module that would do the work for the student.
    forbids: str = ""
    # Where the reference raises this, the student's function must too.
    raises: type[Exception] | tuple[()] = ()
    # For a table: True if the task asks for an order of rows, or the column to sort them by.
    ordered: bool | str = False
    # Each argument goes through one of these on its way to the student, or to a formula.
    student_gets: Callable[[Any], Any] = _unchanged
    formulas_get: Callable[[Any], Any] = _unchanged
    _hidden_cases: dict[tuple[Formula, bytes], list[Case]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_tuples(self.inputs)
        if not all(trap.when and trap in self.mistakes for trap in self.traps):
            raise TypeError("each of `traps` must have a `when`, and be among `mistakes`")

    def diagnose(self) -> Verdict:
        return self._judge(self.visible_cases, is_hidden=False)

    def against(self, reference: Formula, inputs: Sequence[tuple[Any, ...]]) -> Verdict:
        """Judge the function on other inputs, and show none of them nor any value."""
        key = (reference, pickle.dumps(inputs))
        if key not in self._hidden_cases:
            self._hidden_cases[key] = self._cases(reference, inputs)
        with workspace.hidden_inputs():
            return replace(self._judge(self._hidden_cases[key], is_hidden=True), detail=())

    def wrong_answers(self) -> Iterator[tuple[Mistake, Answers]]:
        cases = self.visible_cases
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
    def visible_cases(self) -> list[Case]:
        return self._cases(self.reference, self.inputs)

    def _cases(self, reference: Formula, inputs: Sequence[tuple[Any, ...]]) -> list[Case]:
        _require_tuples(inputs)
        given = [tuple(map(self.student_gets, arguments)) for arguments in inputs]
        return [
            Case(arguments, reference, self.formulas_get, self.raises, ordered=self.ordered)
            for arguments in given
        ]

    def _judge(self, cases: list[Case], is_hidden: bool) -> Verdict:
        found = workspace.call(self.id, [case.encoded for case in cases], watch=self.forbids)
        if is_hidden:
            # A function could name a variable after its input.
            found = replace(found, similar_names=(), left_over="")
        if verdict := missing_answers.missing(self.id, found):
            return verdict
        if not found.calls:
            return Cause("any.not-a-function").verdict(self.id)
        if self.forbids and any(_calls_library(call, self.forbids) for call in found.calls):
            return Cause("any.shortcut", fields={"library": self.forbids}).verdict(self.id)
        trials = list(map(Trial, cases, found.calls))
        if not all(trial.is_right for trial in trials):
            stopped = missing_answers.unfinished(self.id, found)
            verdict = stopped or self._wrong(trials, found, is_hidden)
            if passed := self._traps_passed(trials):
                count = _("Traps passed: {passed} of {total}.")
                message = f"{count.format(passed=passed, total=len(self.traps))} {verdict.message}"
                verdict = replace(verdict, message=message, share=passed / len(self.traps))
            if found.was_overwritten:
                return replace(verdict, message=f"{overwritten(self.id)} {verdict.message}")
            return verdict
        if any(call.changed_inputs for call in found.calls):
            return Cause("any.changes-inputs").verdict(self.id)
        if found.was_overwritten:
            keeps_marks = _("Your function is right and keeps its marks.")
            return Verdict(Outcome.RIGHT, f"{keeps_marks} {overwritten(self.id)}")
        return Verdict(Outcome.RIGHT, _(self.praise).replace("{name}", self.id))

    def _traps_passed(self, trials: list[Trial]) -> int:
        """None counts unless the function is right on ordinary inputs, and changes no input.

        An input may set two traps, as an array of small integers does. If one of them is failed
        by itself, that explains the failure, and the other is not lost for it.
        """
        wrong = [trial for trial in trials if not trial.is_right]
        sprung = [[trap for trap in self.traps if trap.when and trap.when(t)] for t in wrong]
        if not all(sprung) or any(trial.call.changed_inputs for trial in trials):
            return 0
        failed: list[Mistake] = []
        for traps in sorted(sprung, key=len):
            if not any(trap in failed for trap in traps):
                failed.append(traps[0])
        return len(self.traps) - len(failed)

    def _wrong(self, trials: list[Trial], found: Lookup, is_hidden: bool) -> Verdict:
        evidence = Evidence(
            AnswerKind.FUNCTION, self.id, found, trials, self.mistakes, self.steps, is_hidden
        )
        wrong, story = evidence.wrong, self._story(evidence.wrong, is_hidden)
        if CodeShape.CODE_AFTER_RETURN in found.shape and not wrong.call.error:
            story += " " + _("It ends at its first `return`, so the lines below that never run.")
        advice = N_("Run your steps one at a time in a new cell, and compare with the formula.")
        verdict = rules.diagnose(evidence, story, otherwise=Cause(unnamed(advice)))
        quote = wrong.call.error.quote if wrong.call.error else ()
        return replace(verdict, detail=self._as_code(wrong) + quote)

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
        elif is_table(trial.expected):
            message = _("{where} your `{name}` does not give the right table.")
        elif is_hidden or trial.call.value is None or trial.gives_no_number:
            fields["where"] = _("On other data")
            message = _("{where} your `{name}` does not give the {label}.")
        else:
            fields["given"], fields["right"] = as_text.apart(trial.call.value, trial.expected)
            message = _("{where} the {label} is {right}, but your `{name}` gives {given}.")
        return message.format(**fields)

    def _as_code(self, trial: Trial) -> tuple[str, ...]:
        """Lines that make the trial's arguments again, for the student to experiment with."""
        if trial.rows > MOST_ROWS_SHOWN:
            return ()
        values = [as_text.as_code(argument) for argument in trial.arguments]
        try:
            names = self.parameters or list(inspect.signature(self.reference).parameters)
        except ValueError:
            names = []
        if len(names) < len(values):
            return (f"{self.id}({', '.join(values)})",)
        return tuple(f"{name} = {value}" for name, value in zip(names, values, strict=False))


def _calls_library(call: CallRecord, library: str) -> bool:
    """Whether the function ran the library's code, or reached for it and failed on the way."""
    if call.used_library or not call.error:
        return call.used_library
    names = {*library.split("."), *getattr(import_module(library), "__all__", ())}
    if call.error.type == "NameError":
        return call.error.name in names
    called = re.findall(r"(\w+)\(", call.error.line)
    return "keyword argument" in call.error.text and bool(names.intersection(called))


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
