"""Model answers for any student's own tasks.

A model answer types its task's figures and results as plain assignments, such as `low = 190`.
Those are rewritten, and the code that uses them stays as it is.
"""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from regmetrics.classroom.seeds import with_seed
from regmetrics.course.notebooks import (
    NotebookDict,
    labels_of,
    load,
    notebooks_in,
    text_of,
    to_bytes,
)
from regmetrics.errors import UserError
from regmetrics.kit import cell_code, exercises, subject, workspace
from regmetrics.kit.bank.paper import PaperQuestion
from regmetrics.kit.exercises.forms import right_values
from regmetrics.kit.own_tasks import find_task
from regmetrics.kit.verdict import Failed

SAMPLE_NAME = "Sample Student"


@contextmanager
def sitting_as(name: str, folder: Path | None) -> Iterator[None]:
    """Let this subject's checks see a notebook with only the student's name in it."""
    notebook = partial(workspace.answer, {cell_code.NAME_VARIABLE: name})
    with subject.using(folder) if folder else nullcontext(), workspace.redirect(notebook):
        try:
            yield
        except Exception as error:
            is_worded = isinstance(error, exercises.UnknownExercise | Failed)
            if fault := str(error) if is_worded else subject.fault(error):
                raise UserError(f"The checks cannot be used: {fault.rstrip('.')}.") from error
            raise


def masters_to_renew(source: Path) -> dict[str, bytes]:
    """Those of an assignment whose model answers are not for its seed and tasks, put right."""
    seed, renewed = subject.settings_of(source / subject.FOLDER).get("seed"), {}
    for path in notebooks_in(source) if seed else []:
        master = load(path)
        before = list(map(text_of, master["cells"]))
        if name := cell_code.typed_name("\n".join(before)):
            # The proof names the cell that asks for an unknown exercise.
            with sitting_as(name, source / subject.FOLDER), suppress(exercises.UnknownExercise):
                answer_for(name, master)
        for cell in master["cells"]:
            cell["source"] = with_seed(text_of(cell), str(seed))
        if before != list(map(text_of, master["cells"])):
            renewed[path.name] = to_bytes(master)
    return renewed


def answer_for(name: str, master: NotebookDict) -> None:
    """Rewrite the master's answers for this student. Call it within `sitting_as`."""
    values: dict[str, Any] = {}
    paper = {each.id: each for each in exercises.everything() if isinstance(each, PaperQuestion)}
    for cell in reversed(master["cells"]):
        labels, source = labels_of(cell), text_of(cell)
        if question := paper.get(labels.get("grade_id", "")):
            cell["source"] = as_solution(question.draw_for(name).model_answer(question.name))
        elif cell["cell_type"] == "code" and labels.get("solution"):
            cell["source"] = _with_values(source, values | {cell_code.NAME_VARIABLE: name})
        elif labels.get("grade"):
            ids = cell_code.exercise_ids(source, "check")
            values = {key: value for each in ids for key, value in _own_values(each, name, source)}


def as_solution(code: str) -> str:
    """The code between nbgrader's markers. A function's first line stays outside them."""
    head, body = code.split("\n", 1) if code.startswith("def ") else ("", code)
    indent = "    " if head else ""
    return f"{head}\n{indent}### BEGIN SOLUTION\n{body}\n{indent}### END SOLUTION".lstrip()


def _own_values(exercise_id: str, name: str, test: str) -> Iterator[tuple[str, Any]]:
    exercise, task = exercises.find(exercise_id), find_task(exercise_id)
    if task:
        own = task.for_student(name)
        # A stub leaves out a name that starts with an underscore, so the answer may use either.
        yield from ((mark + key, value) for key, value in own.figures.items() for mark in ("", "_"))
        key = re.search(r"""\bkey\s*=\s*["'](\w+)""", test)
        if isinstance(exercise, exercises.Choice) and key:
            yield from (
                (exercise.name, seen) for seen, own_key in own.letters.items() if own_key == key[1]
            )
    # Any other figure stays as its author typed it, and so puts the check to the proof.
    if _needs_a_name(exercise):
        yield from ((key, value.tolist()) for key, value in right_values(exercise).items())


def _needs_a_name(exercise: exercises.Exercise) -> bool:
    with workspace.redirect(partial(workspace.answer, {})):
        try:
            right_values(exercise)
        except Failed:
            return True
    return False


def _with_values(source: str, values: dict[str, Any]) -> str:
    tree, lines = cell_code.parse(source), source.split("\n")
    for statement in reversed(tree.body if tree else []):
        match statement:
            case ast.Assign([ast.Name(name)], value) if name in values and _is_typed(value):
                lines[statement.lineno - 1 : statement.end_lineno] = [
                    f"{name} = {as_typed(values[name])}"
                ]
    return "\n".join(lines)


def _is_typed(value: ast.expr) -> bool:
    return not any(isinstance(node, ast.Name | ast.BinOp) for node in ast.walk(value))


def as_typed(value: Any) -> str:
    """A number, a text or a list of them, as a student would type it."""
    if isinstance(value, list):
        return f"[{', '.join(map(as_typed, value))}]"
    return (
        f"{value + 0:.12g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
    )
