"""The kinds of exercise that a subject's checks declare, and how to find one by its id."""

from regmetrics.kit import subject
from regmetrics.kit.diagnosis.mistakes import Mistake, wrong_value
from regmetrics.kit.exercises.base import Exercise
from regmetrics.kit.exercises.choice import Choice, PracticeChoice
from regmetrics.kit.exercises.comparison import Comparison
from regmetrics.kit.exercises.example import Example
from regmetrics.kit.exercises.function import Function
from regmetrics.kit.exercises.labelled.plot import Plot
from regmetrics.kit.exercises.labelled.table import Table
from regmetrics.kit.exercises.modelling.model import Model
from regmetrics.kit.exercises.modelling.open_model import OpenModel
from regmetrics.kit.exercises.modelling.split import Split
from regmetrics.kit.exercises.numbers import Ask, Numbers
from regmetrics.kit.language import _
from regmetrics.kit.tracing.steps import Step
from regmetrics.kit.verdict import Section

__all__ = [
    "Ask",
    "Choice",
    "Comparison",
    "Example",
    "Exercise",
    "Function",
    "Mistake",
    "Model",
    "Numbers",
    "OpenModel",
    "Plot",
    "PracticeChoice",
    "Section",
    "Split",
    "Step",
    "Table",
    "everything",
    "find",
    "wrong_value",
]


class UnknownExercise(LookupError):
    """No file of checks declares the id, or more than one does."""


def everything() -> list[Exercise]:
    return subject.declared("EXERCISES")


def find(exercise_id: str) -> Exercise:
    found = [exercise for exercise in everything() if exercise.id == exercise_id]
    if len(found) > 1:
        places = " and ".join(exercise.place for exercise in found)
        raise UnknownExercise(f"The id {exercise_id} is declared more than once: {places}.")
    if not found:
        message = _("There is no exercise called {id} in the folder `subject` beside the notebook.")
        raise UnknownExercise(message.format(id=exercise_id))
    return found[0]
