"""The data of each student's own tasks: their table, their rows, and lists that they make up."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from regmetrics.kit.author import (
    N_,
    Ask,
    Comparison,
    Formula,
    Mistake,
    Numbers,
    _,
    figures,
    number_as_typed,
)

from .. import data
from . import samples
from .metric import Metric
from .reference import Columns, columns, floats

Rows = Callable[..., Columns]
"""Gives the columns for a task's id, and takes `wider`: what to add to each end of the range."""

OWN_TASK = N_(
    "Use the task for the name that is in `student_name` now: another name gives another task."
)
FILTER_HINT = N_(
    '`table[table["x"].between(10, 20)]` keeps the rows whose `x` is from 10 to 20, both included.'
)
ERRORS_TYPED = Mistake(
    "example.errors-typed",
    N_("Errors typed in place of predictions"),
    N_(
        "These look like errors, and the task asks for predictions. Add each error to its actual "
        "value."
    ),
    lambda y, *targets: [4, -2, 3, 1, -5],
    when=lambda p, y, *targets: np.abs(p).mean() < y.min() / 3,
)
_LESSONS_TABLE = Mistake(
    "any.lessons-table",
    N_("The lesson's table in place of their own"),
    N_("That is what the example of four rows gives. Work on the table of your own task."),
)
WRONG_MAE = Mistake(
    "example.wrong-mae",
    N_("The errors do not give the MAE asked for"),
    N_(
        "Work backwards: what must the five absolute errors add up to, for their mean to be the "
        "MAE in your task?"
    ),
    lambda y, target, *more: y + (target + 1) * np.array([1, -1, 1, -1, 1]),
    when=lambda p, y, target, *more: differs(np.abs(y - p).mean(), target),
)


def on_paper(*asks: Ask, **details: Any) -> Numbers:
    """The exercise that is worked on paper, on the student's own table. Each step earns a part."""
    name = details["id"]

    def table() -> Columns:
        return columns(*zip(*figures(name, "pairs")[0], strict=True))

    def with_lessons_table(ask: Ask) -> Ask:
        mistake = _LESSONS_TABLE.giving(lambda y, p: ask.right(*samples.example()))
        return replace(ask, mistakes=(*ask.mistakes, mistake))

    asks = tuple(map(with_lessons_table, asks))
    return Numbers(data=table, asks=asks, advice=OWN_TASK, part_marks=True, **details)


def penguins(task_id: str, wider: tuple[int, int] = (0, 0)) -> Columns:
    return _between("penguins", "flipper_mm", "mass_g", "predicted_g", *_range(task_id, wider))


def hours(task_id: str, wider: tuple[int, int] = (0, 0), model: str = "") -> Columns:
    model = model or figures(task_id, "model")[0]
    return _between("bikes", "hour", "rentals", model, *_range(task_id, wider))


def nights(task_id: str, wider: tuple[int, int] = (0, 0)) -> Columns:
    return _between("nights", "day", "rentals", "linear", *_range(task_id, wider))


def other_rows(right: Formula, rows: Rows, task_id: str) -> Mistake:
    """The mistake of computing `right` well on the whole table, or with an end left out."""
    ranges = [(999, 999), (-1, -1), (0, -1), (-1, 0), (0, 999), (999, 0)]
    others = [partial(rows, task_id, wider) for wider in ranges]
    return samples.wrong_rows(right, *others, samples.example)


def against_sklearn(metric: Metric, rows: Rows, *also: Mistake, **details: Any) -> Comparison:
    """The exercise of scoring the student's own rows with scikit-learn and with their function."""
    name = details["id"]
    wrong_rows = other_rows(metric.reference, rows, name)
    return Comparison(
        data=partial(rows, name),
        asks=(metric.ask(f"sklearn_{metric.id}", also=(wrong_rows, *also)),),
        library="scikit-learn",
        function=metric.id,
        mine=f"pandas_{metric.id}",
        advice=OWN_TASK,
        **details,
    )


def targets(task_id: str, *names: str) -> Callable[[], tuple[Any, ...]]:
    """The `data` of an Example: the task's actual values, and then these figures of it."""
    return lambda: (floats(*figures(task_id, "actual")), *figures(task_id, *names))


def scores(*metrics: Metric) -> Callable[..., str]:
    """Says what these metrics make of the predictions that a student has made up."""

    def describe(p: np.ndarray, y: np.ndarray, *targets: float) -> str:
        values = [f"{each.label} = {number_as_typed(each.reference(y, p), 4)}" for each in metrics]
        return _("Your predictions give {scores}.").format(scores=", ".join(values))

    return describe


def differs(value: float, target: float) -> bool:
    """Whether a value misses its target by more than typing two decimals explains."""
    return bool(abs(value - target) > 0.005 * max(1, abs(target)))


def _range(task_id: str, wider: tuple[int, int]) -> tuple[int, int]:
    low, high = figures(task_id, "low", "high")
    return low - wider[0], high + wider[1]


def _between(table: str, by: str, actual: str, predicted: str, low: int, high: int) -> Columns:
    rows = _arrays(table)
    kept = (rows[by] >= low) & (rows[by] <= high)
    return columns(rows[actual][kept], rows[predicted][kept])


@cache
def _arrays(table: str) -> dict[str, np.ndarray]:
    rows = data.penguins() if table == "penguins" else data.bikes()
    rows = rows[rows["hour"] <= 5] if table == "nights" else rows
    return {name: column.to_numpy() for name, column in rows.items()}
