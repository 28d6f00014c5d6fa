"""The check of an exam: it confirms that an answer has the right form, and no more."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from string import ascii_lowercase
from typing import Any

import numpy as np

from regmetrics.kit import subject, workspace
from regmetrics.kit.diagnosis import labelled_lists, missing_answers, typed_values
from regmetrics.kit.diagnosis.mistakes import common_mistake
from regmetrics.kit.diagnosis.trials import Raises
from regmetrics.kit.exercises.base import Exercise, arguments_in
from regmetrics.kit.exercises.choice import Choice, PracticeChoice
from regmetrics.kit.exercises.example import Example
from regmetrics.kit.exercises.function import Function
from regmetrics.kit.exercises.labelled.plot import Plot, read_plot
from regmetrics.kit.exercises.labelled.table import Table, require_table
from regmetrics.kit.exercises.modelling.model import Model, read_model
from regmetrics.kit.exercises.modelling.open_model import OpenModel
from regmetrics.kit.exercises.modelling.split import Split, read_parts
from regmetrics.kit.exercises.numbers import Numbers
from regmetrics.kit.language import _
from regmetrics.kit.own_tasks import find_task, typed_name
from regmetrics.kit.probe.plain import is_number
from regmetrics.kit.verdict import Failed, Outcome, Verdict

SLIPS_OF_TYPING = {
    f"any.{slip}"
    for slip in (
        *("no-name", "not-an-option", "decimal-comma", "number-as-text", "list-length"),
        *("not-a-list", "not-a-function", "left-over", "unasked-labels"),
        *("misnamed", "dots-left-in", "code-before-raise", "code-after-raise"),
    )
}


def form_of(exercise: Exercise) -> dict[str, Any] | None:
    """The arguments of the FormOnly that stands for an exercise, if its kind has a form.

    They hold no right value.
    """
    if isinstance(exercise, Function):
        cases = exercise.visible_cases
        case = next((each for each in cases if not isinstance(each.expected, Raises)), cases[0])
        return {
            "function": exercise.id,
            "arguments": case.encoded,
            "returns_number": is_number(case.expected),
            "forbids": exercise.forbids,
        }
    if isinstance(exercise, Split):
        return {"split": list(exercise.names)}
    if isinstance(exercise, OpenModel) and exercise.estimate:
        return {"lengths": {exercise.estimate: 0}}
    if isinstance(exercise, Model | OpenModel):
        return {"model": exercise.name if isinstance(exercise, OpenModel) else exercise.id}
    if isinstance(exercise, Choice):
        task = find_task(exercise.id)
        letters = ascii_lowercase[: len(task.options)] if task else ""
        return {"choice": exercise.name, "options": list(letters or exercise.options)}
    if isinstance(exercise, PracticeChoice):
        return {"choice": exercise.name, "options": list(exercise.replies)}
    if isinstance(exercise, Table | Plot):
        return {"is_table" if isinstance(exercise, Table) else "is_plot": True}
    if not (values := right_values(exercise)):
        return None
    data = arguments_in(exercise.data()) if isinstance(exercise, Numbers) else ()
    return {
        "lengths": {name: np.ndim(value) and len(value) for name, value in values.items()},
        "lists": [name for name in values if labelled_lists.needs_a_list(values[name], data)],
    }


def right_values(exercise: Exercise) -> dict[str, Any]:
    """What a student might type in each variable, to the decimals that are asked for."""
    if isinstance(exercise, Example):
        return {exercise.name: np.round(exercise.sample(*arguments_in(exercise.data())), 6)}
    if isinstance(exercise, Numbers):
        data = arguments_in(exercise.data())
        return {ask.name: np.round(ask.right(*data), ask.decimals) for ask in exercise.asks}
    return {}


def _require_numbers(name: str, value: Any, length: int) -> None:
    """Say what is asked for, where the usual advice would help with the working."""
    cause = typed_values.wrong_form(name, value, like=range(length) if length else 0)
    if cause and cause.mistake in SLIPS_OF_TYPING:
        raise Failed(cause.verdict(name))
    if cause and length:
        raise Failed(common_mistake("any.not-a-list").verdict(name=name, count=str(length)))
    if cause or not (length or -np.inf < value < np.inf):
        message = _("`{name}` must be one number, and it is not.")
        raise Failed(Verdict(Outcome.NOT_YET, message.format(name=name)))


@dataclass(frozen=True, kw_only=True, eq=False)
class FormOnly(Exercise):
    """Each kind sets its own fields, such as the length of each variable (0 for a number)."""

    lengths: dict[str, int] = field(default_factory=dict)
    is_table: bool = False
    is_plot: bool = False
    # The variables that may not have labels.
    lists: Sequence[str] = ()
    choice: str = ""
    options: tuple[str, ...] = ()
    function: str = ""
    arguments: list[Any] | None = None
    returns_number: bool = False
    forbids: str = ""
    split: tuple[str, ...] = ()
    model: str = ""

    def check(self) -> Verdict:
        """It names no mistake, which would be help, but for a slip in typing the answer."""
        verdict = super().check()
        if verdict.mistake in SLIPS_OF_TYPING:
            return verdict
        if verdict.outcome is not Outcome.RIGHT and (verdict.mistake or verdict.detail):
            message = _("The answer is missing, or does not have the form that is asked for.")
            if verdict.detail and self.choice:
                message = _("Write one letter between the quotes.")
            elif verdict.detail:
                message = _("Your code stops with an error.")
            return Verdict(Outcome.NOT_YET, message, detail=verdict.detail)
        return replace(verdict, mistake_name="")

    def diagnose(self) -> Verdict:
        if self.id in subject.versions() or find_task(self.id):
            typed_name()
        if self.choice:
            return Choice(id=self.id, name=self.choice, options=self.options).diagnose()
        if self.arguments is not None:
            self._require_function(self.arguments)
        read_parts(self.split)
        if self.model:
            read_model(self.model)
        for name, length in self.lengths.items():
            value = missing_answers.read_answer(name).value
            _require_numbers(name, value, length)
            if name in self.lists:
                labelled_lists.require_no_labels(name, value)
        if self.is_table:
            require_table(self.id)
        if self.is_plot:
            read_plot(self.id)
        message = _("It has the form that is asked for.")
        is_in_part = self.arguments is not None and not self.returns_number
        if is_in_part or self.is_table or self.is_plot or self.model or self.split:
            message = _("It is the right kind of object. Check for yourself what it holds.")
        message += " " + _("The check does not say whether it is right.")
        return Verdict(Outcome.RIGHT, message, provisional=True)

    def _require_function(self, arguments: list[Any]) -> None:
        name = self.function or self.id
        found = workspace.call(name, [arguments], watch=self.forbids)
        if verdict := missing_answers.missing(name, found):
            raise Failed(verdict)
        if not found.calls:
            raise Failed(common_mistake("any.not-a-function").verdict(name=name))
        call = found.calls[0]
        if call.error:
            message = _("Your code stops with an error.")
            raise Failed(Verdict(Outcome.NOT_YET, message, detail=call.error.quote))
        if call.value is None:
            message = _("Your `{name}` returns nothing.")
        elif self.returns_number and not is_number(call.value):
            message = _("Your `{name}` must return one number, and it does not.")
        elif call.used_library:
            message = _("Your `{name}` must not call `{library}`.")
        elif call.changed_inputs:
            message = _("Your `{name}` must not change its arguments.")
        else:
            return
        raise Failed(Verdict(Outcome.NOT_YET, message.format(name=name, library=self.forbids)))
