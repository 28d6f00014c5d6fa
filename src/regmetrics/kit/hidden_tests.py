"""What a master's hidden tests call. Each fails its test unless the answer is right."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

import pandas as pd

from regmetrics.kit import exercises
from regmetrics.kit.diagnosis.mistakes import Formula
from regmetrics.kit.exercises import Choice, Exercise, Function, Model, Numbers, OpenModel
from regmetrics.kit.own_tasks import find_task, own_task
from regmetrics.kit.part_marks import held
from regmetrics.kit.verdict import Outcome, Verdict

# A test that passes raises nothing, so the grader takes its verdict for the feedback from here.
passed: deque[Verdict] = deque(maxlen=1)


def grade_function(
    exercise_id: str, *, cases: Sequence[Sequence[Any]], reference: Formula | None = None
) -> None:
    """The student's function must agree with its declared reference, or this one, on `cases`."""
    exercise = exercises.find(exercise_id)
    assert isinstance(exercise, Function), f"{exercise_id} does not ask for a function"
    inputs = [tuple(arguments) for arguments in cases]
    _require(exercise, lambda: exercise.against(reference or exercise.reference, inputs))


def grade_numbers(exercise_id: str, **expected: Any) -> None:
    """Each of the exercise's variables must round to the value given here under its name."""
    exercise = exercises.find(exercise_id)
    assert isinstance(exercise, Numbers), f"{exercise_id} does not ask for numbers"
    names = [ask.name for ask in exercise.asks]
    assert set(expected) == set(names), f"{exercise_id} asks for {names}"
    _require(exercise, lambda: exercise.against(expected))


def grade_model(exercise_id: str, *, rows: Any, beats: Any = None) -> None:
    """The model must pass on `rows`, a table with the target. `beats` replaces its declared bar."""
    exercise = exercises.find(exercise_id)
    assert isinstance(exercise, Model | OpenModel), f"{exercise_id} does not ask for a model"
    bar = () if beats is None else (beats,)
    _require(exercise, lambda: exercise.against(pd.DataFrame(rows), *bar))


def grade_choice(
    exercise_id: str,
    *,
    key: str,
    wrong: dict[str, tuple[str, str]],
    reread_as: dict[str, str] | None = None,
) -> None:
    """The choice must be `key`. `wrong` gives each other option a name and an explanation.

    `reread_as` sends those who chose an option to the lesson section of another exercise.
    """
    verdict = choice_verdict(exercise_id, key=key, wrong=wrong, reread_as=reread_as)
    _require(exercises.find(exercise_id), lambda: verdict)


def choice_verdict(
    exercise_id: str,
    *,
    key: str,
    wrong: dict[str, tuple[str, str]],
    reread_as: dict[str, str] | None = None,
) -> Verdict:
    exercise = exercises.find(exercise_id)
    assert isinstance(exercise, Choice), f"{exercise_id} does not ask for a choice"
    task = find_task(exercise_id)
    options = list(ascii_lowercase[: len(task.options)] if task else "") or exercise.options
    assert sorted([key, *wrong]) == sorted(options), f"cover each of {options}"

    def diagnose() -> Verdict:
        option, quoted = exercise.chosen(), Verdict(Outcome.RIGHT, "", final=True)
        if task and task.options:
            own = own_task(exercise_id)
            quoted = replace(quoted, question=own.question, option=own.option(option))
            option = own.letters[option]
        if option == key:
            return quoted
        name, explanation = wrong[option]
        section = exercises.find((reread_as or {}).get(option, exercise_id)).reread
        return replace(
            quoted,
            outcome=Outcome.NOT_YET,
            message=explanation,
            mistake=f"{exercise_id}.{option}",
            mistake_name=name,
            reread=str(section or ""),
        )

    return exercise.conclude(diagnose)


def _require(exercise: Exercise, diagnose: Callable[[], Verdict]) -> None:
    verdict = exercise.conclude(diagnose)
    if verdict.outcome is not Outcome.RIGHT:
        held.fail(verdict)
    elif verdict.final or verdict.measured is not None:
        passed.append(replace(verdict, final=True))
