"""A made-up student's notebooks: the release, answered rightly but for the mistakes chosen."""

import json
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from regmetrics.course.new_class import drafted_class
from regmetrics.course.notebooks import Notebook, to_bytes
from regmetrics.course.parts import choose_part
from regmetrics.course.solutions import solution_files
from regmetrics.files import Files
from regmetrics.kit import exercises
from regmetrics.kit.checks.own_tables import OwnTable, table_for
from regmetrics.kit.exercises import Numbers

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
) -> dict[str, Notebook]:
    """Each notebook by its name, such as "01-mae", with `name` typed in it.

    `mistakes` are keys of MISTAKES, made both by hand and in the function. `answers` gives the
    source of any answer cell by its grade_id; None leaves the cell unanswered.
    """
    chosen = {**_by_hand(name, mistakes), **_functions(mistakes), **(answers or {})}
    released, solved = sample_course(language)
    notebooks, unused = {}, set(chosen)
    for file in solved:
        notebook = notebooks[Path(file).stem] = json.loads(solved[file])
        for cell, stub in zip(notebook["cells"], json.loads(released[file])["cells"], strict=True):
            labels = cell["metadata"].get("nbgrader", {})
            source: str | None = "".join(cell["source"])
            if labels.get("solution"):
                if "student_name =" in str(source):
                    source = f"student_name = {json.dumps(name, ensure_ascii=False)}"
                source = chosen.get(labels["grade_id"], source)
                unused.discard(labels["grade_id"])
            cell["source"] = "".join(stub["source"]) if source is None else source
    if unused:
        raise KeyError(f"No answer cell has the grade_id {min(unused)!r}.")
    return notebooks


@cache
def sample_course(language: str) -> tuple[Files, Files]:
    """The template's notebooks by file name: as released, and with their model answers."""
    with drafted_class(language, choose_part(language)) as (_folder, masters):
        released = {f"{master.name}.ipynb": to_bytes(master.released) for master in masters}
        return released, solution_files(masters)


def _functions(mistakes: Collection[str]) -> dict[str, str]:
    return {
        metric: f"def {metric}(y_true, y_pred):\n    return {MISTAKES[mistake]}"
        for mistake in mistakes
        for metric in [mistake.partition(".")[0]]
    }


def _by_hand(name: str, mistakes: Collection[str]) -> dict[str, str]:
    """The numbers that this name's own tables give."""
    answers = {}
    for exercise in exercises.everything():
        if isinstance(exercise, Numbers) and isinstance(exercise.data, OwnTable):
            actual, predicted = np.array(table_for(name, exercise.data.metric), dtype=float)
            lines = []
            for ask in exercise.asks:
                made = (one.formula for one in ask.mistakes if one.formula and one.id in mistakes)
                value = next(made, ask.right)(actual, predicted)
                lines.append(f"{ask.name} = {_typed(np.round(value, ask.decimals))}")
            answers[exercise.id] = "\n".join(lines)
    return answers


def _typed(value: Any) -> str:
    return f"[{', '.join(map(_typed, value))}]" if value.ndim else f"{value:.10g}"
