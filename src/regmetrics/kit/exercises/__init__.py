"""The exercises, declared. Each module here lists those of one notebook in EXERCISES."""

import pkgutil
from functools import cache
from importlib import import_module

from regmetrics.kit.checking import Exercise
from regmetrics.kit.language import _


def of(notebook: str) -> tuple[Exercise, ...]:
    """The exercises of the module with this name, in order."""
    return import_module(f"{__name__}.{notebook}").EXERCISES


@cache
def everything() -> dict[str, Exercise]:
    found: dict[str, Exercise] = {}
    for module in pkgutil.iter_modules(__path__):
        for exercise in of(module.name):
            if found.setdefault(exercise.id, exercise) is not exercise:
                raise ValueError(f"Two exercises have the id {exercise.id!r}.")
    return found


def find(exercise_id: str) -> Exercise:
    try:
        return everything()[exercise_id]
    except KeyError:
        raise LookupError(_("There is no exercise called {id}.").format(id=exercise_id)) from None
