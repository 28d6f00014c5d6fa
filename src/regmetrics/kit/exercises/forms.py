"""What an exam's handout has in place of an exercise, and what `solutions` types for one."""

from string import ascii_lowercase
from typing import Any

import numpy as np

from regmetrics.kit.diagnosis import labelled_lists
from regmetrics.kit.diagnosis.trials import Raises
from regmetrics.kit.exercises.base import Exercise, arguments_in
from regmetrics.kit.exercises.choice import Choice, PracticeChoice
from regmetrics.kit.exercises.example import Example
from regmetrics.kit.exercises.function import Function
from regmetrics.kit.exercises.labelled.plot import Plot
from regmetrics.kit.exercises.labelled.table import Table
from regmetrics.kit.exercises.modelling.model import Model
from regmetrics.kit.exercises.modelling.open_model import OpenModel
from regmetrics.kit.exercises.modelling.split import Split
from regmetrics.kit.exercises.numbers import Numbers
from regmetrics.kit.own_tasks import find_task
from regmetrics.kit.probe.plain import is_number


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
