"""The check of an exam: it confirms that an answer has the right form, and no more."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from regmetrics.kit import workspace
from regmetrics.kit.diagnosis import labelled_lists, missing_answers, typed_values
from regmetrics.kit.diagnosis.mistakes import common_mistake
from regmetrics.kit.exercises.base import Exercise
from regmetrics.kit.exercises.choice import Choice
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
from regmetrics.kit.probe.plain import encode
from regmetrics.kit.verdict import Failed, Outcome, Verdict


def form_of(exercise: Exercise) -> dict[str, Any]:
    """The arguments of the FormOnly that stands for an exercise. They hold no right value."""
    if isinstance(exercise, Function):
        arguments = map(exercise.student_gets, exercise.inputs[0])
        return {"arguments": [encode(argument) for argument in arguments]}
    if isinstance(exercise, Split):
        return {"split": list(exercise.names)}
    if isinstance(exercise, OpenModel) and exercise.estimate:
        return {"lengths": {exercise.estimate: 0}}
    if isinstance(exercise, Model | OpenModel):
        return {"model": exercise.name if isinstance(exercise, OpenModel) else exercise.id}
    if isinstance(exercise, Choice):
        return {"choice": exercise.name, "options": list(exercise.options)}
    if isinstance(exercise, Table | Plot):
        return {"is_table" if isinstance(exercise, Table) else "is_plot": True}
    values = right_values(exercise)
    data = exercise.data() if isinstance(exercise, Numbers) else ()
    return {
        "lengths": {name: np.ndim(value) and len(value) for name, value in values.items()},
        "lists": [name for name in values if labelled_lists.needs_a_list(values[name], data)],
    }


def right_values(exercise: Exercise) -> dict[str, Any]:
    """What a student might type in each variable, to the decimals that are asked for."""
    if isinstance(exercise, Example):
        return {exercise.name: np.round(exercise.sample(*exercise.data()), 6)}
    if isinstance(exercise, Numbers):
        data = exercise.data()
        return {ask.name: np.round(ask.right(*data), ask.decimals) for ask in exercise.asks}
    return {}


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
    arguments: list[Any] | None = None
    split: tuple[str, ...] = ()
    model: str = ""

    def diagnose(self) -> Verdict:
        if self.choice:
            return Choice(id=self.id, name=self.choice, options=self.options).diagnose()
        if self.arguments is not None:
            self._require_function(self.arguments)
        read_parts(self.split)
        if self.model:
            read_model(self.model)
        for name, length in self.lengths.items():
            value = missing_answers.read_answer(name).value
            typed_values.as_numbers(name, value, like=range(length) if length else 0)
            if name in self.lists:
                labelled_lists.require_no_labels(name, value)
        if self.is_table:
            require_table(self.id)
        if self.is_plot:
            read_plot(self.id)
        if find_task(self.id):
            typed_name()
        message = _(
            "It has the form that is asked for. The check does not say whether it is right."
        )
        return Verdict(Outcome.RIGHT, message, provisional=True)

    def _require_function(self, arguments: list[Any]) -> None:
        found = workspace.call(self.id, [arguments])
        if verdict := missing_answers.missing(self.id, found):
            raise Failed(verdict)
        if not found.calls:
            raise Failed(common_mistake("any.not-a-function").verdict(name=self.id))
        if error := found.calls[0].error:
            message = _("Your `{name}` stops with an error.").format(name=self.id)
            raise Failed(Verdict(Outcome.NOT_YET, message, detail=error.quote))
        if found.calls[0].value is None:
            message = _("Your `{name}` returns nothing.").format(name=self.id)
            raise Failed(Verdict(Outcome.NOT_YET, message))
