"""A made-up student's notebooks: the release, answered rightly but for the mistakes chosen."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache

import numpy as np
from nbformat import from_dict

from regmetrics.authoring.new_class import drafted_class
from regmetrics.authoring.selection import Selection
from regmetrics.course.notebooks import NotebookDict, text_of
from regmetrics.course.own_answers import answer_for, as_typed, sitting_as
from regmetrics.course.release.generation import MasterStates
from regmetrics.course.release.solutions import solution_files
from regmetrics.kit import exercises
from regmetrics.kit.exercises import Choice
from regmetrics.kit.own_tasks import own_task

# By the kit's id of each mistake: what the function of that metric returns.
MISTAKES = {
    "mae.no-abs": "(y_true - y_pred).mean()",
    "mae.abs-outside": "abs((y_true - y_pred).mean())",
    "mae.sum": "(y_true - y_pred).abs().sum()",
    "mse.square-of-mean": "(y_true - y_pred).mean() ** 2",
    "mse.sum": "((y_true - y_pred) ** 2).sum()",
    "mse.missing-brackets": "(y_true - y_pred ** 2).mean()",
    "rmse.no-root": "((y_true - y_pred) ** 2).mean()",
    "rmse.halved": "((y_true - y_pred) ** 2).mean() ** 1/2",
    "r2.no-one-minus": "((y_true - y_pred) ** 2).sum() / ((y_true - y_true.mean()) ** 2).sum()",
    "r2.sample-variance": "1 - ((y_true - y_pred) ** 2).mean() / y_true.var()",
}


def sample_notebooks(
    name: str,
    mistakes: Collection[str] = (),
    answers: Mapping[str, str | None] | None = None,
    language: str = "en",
    part: str | None = None,
) -> dict[str, NotebookDict]:
    """Each notebook by its name, such as "01-mae", answered for the own tasks of `name`.

    `mistakes` are keys of MISTAKES, made both by hand and in the function, or an option of a
    choice, such as "project-cost.a". `answers` gives the source of any answer cell by its
    grade_id; None leaves the cell unanswered.
    """
    notebooks, unused = {}, set(answers or {})
    with sitting_as(name, None):
        chosen = {**dict(_mistaken(mistakes)), **(answers or {})}
        for master in template_masters(language, part):
            solved = {"cells": [dict(cell) for cell in master.solved.cells]}
            answer_for(name, solved)
            own = replace(master, solved=from_dict(solved))
            notebook = notebooks[master.name] = json.loads(*solution_files([own]).values())
            for cell, stub in zip(notebook["cells"], master.released.cells, strict=True):
                grade_id = stub.metadata.nbgrader.grade_id
                source = chosen.get(grade_id, text_of(cell))
                cell["source"] = stub.source if source is None else source
                unused.discard(grade_id)
    if unused:
        raise KeyError(f"No answer cell has the grade_id {min(unused)!r}.")
    return notebooks


@cache
def template_masters(language: str, part: str | None = None) -> list[MasterStates]:
    with drafted_class(language, Selection(part)) as (_folder, masters):
        return masters


def _mistaken(mistakes: Collection[str]) -> Iterator[tuple[str, str]]:
    """The source of each answer cell that these mistakes change, by its grade_id."""
    for mistake in mistakes:
        exercise_id, _, kind = mistake.partition(".")
        if isinstance(choice := exercises.find(exercise_id), Choice):
            seen = {option: letter for letter, option in own_task(exercise_id).letters.items()}
            yield exercise_id, f'{choice.name} = "{seen[kind]}"'
            continue
        yield exercise_id, f"def {exercise_id}(y_true, y_pred):\n    return {MISTAKES[mistake]}"
        by_hand = exercises.find(f"{exercise_id}-by-hand")
        values = next(made for each, made in by_hand.wrong_answers() if each.id == mistake)
        lines = [f"{key} = {as_typed(np.round(values[key], 3).tolist())}" for key in values]
        yield by_hand.id, "\n".join(lines)
