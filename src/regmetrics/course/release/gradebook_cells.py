"""Keeping the gradebook's notebooks and cells in step with the masters.

nbgrader refuses to add or remove either once there are marks. Here each submission gets empty
rows for what is new, and loses only those of what is gone.
"""

import json
from collections.abc import Callable, Iterator
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from regmetrics.course.release.generation import MasterStates

Cells = dict[tuple[Any, str], dict[str, Any]]
"""The columns of each cell, by its table's class and its grade_id."""

# What each submission holds for a cell of each kind.
_ROWS = {
    api.GradeCell: [api.Grade],
    api.SolutionCell: [api.Comment],
    api.TaskCell: [api.Grade, api.Comment],
    api.SourceCell: [],
}


def record_cells(
    gradebook: api.Gradebook,
    assignment: str,
    masters: list[MasterStates],
    before_changing: Callable[[], None] = lambda: None,
) -> None:
    """Make the gradebook's cells those of the masters, in one transaction."""
    db, known = gradebook.db, gradebook.update_or_create_assignment(assignment)
    wanted = {master.name: dict(_cells_of(master.stubbed)) for master in masters}
    saved = {notebook.name: notebook for notebook in known.notebooks}
    if saved.keys() == wanted.keys() and all(_holds(saved[name], wanted[name]) for name in saved):
        return
    before_changing()
    for master in masters:
        if master.name not in saved:
            saved[master.name] = _add_notebook(db, known.id, master)
        _update_cells(db, saved[master.name], wanted[master.name])
    for name in saved.keys() - wanted.keys():
        _update_cells(db, saved[name], {})
        db.execute(delete(api.SubmittedNotebook).filter_by(notebook_id=saved[name].id))
        db.execute(delete(api.Notebook).filter_by(id=saved[name].id))
    db.commit()


def _cells_of(notebook: NotebookNode) -> Iterator[tuple[tuple[Any, str], dict[str, Any]]]:
    for cell in notebook.cells:
        labels = cell.metadata.get("nbgrader", {})
        name, kind = labels.get("grade_id"), {"cell_type": cell.cell_type}
        for table, is_one in ((api.GradeCell, utils.is_grade), (api.TaskCell, utils.is_task)):
            if is_one(cell):
                yield (table, name), kind | {"max_score": float(labels["points"])}
        if utils.is_solution(cell):
            yield (api.SolutionCell, name), {}
        if any(labels.get(flag) for flag in ("grade", "solution", "locked", "task")):
            text = {"source": cell.source, "checksum": labels.get("checksum")}
            yield (api.SourceCell, name), kind | text | {"locked": utils.is_locked(cell)}


def _saved_cells(notebook: api.Notebook) -> dict[tuple[Any, str], Any]:
    cells = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    return {(type(cell), cell.name): cell for cell in [*cells, *notebook.source_cells]}


def _holds(notebook: api.Notebook, wanted: Cells) -> bool:
    saved = _saved_cells(notebook)
    return saved.keys() == wanted.keys() and all(
        getattr(saved[key], column) == value
        for key in saved
        for column, value in wanted[key].items()
    )


def _add_notebook(db: Session, assignment_id: str, master: MasterStates) -> api.Notebook:
    kernel = json.dumps(master.stubbed.metadata.get("kernelspec", {}))
    notebook = api.Notebook(name=master.name, assignment_id=assignment_id, kernelspec=kernel)
    db.add(notebook)
    db.flush()
    submissions = select(api.SubmittedAssignment.id).filter_by(assignment_id=assignment_id)
    rows = [{"assignment_id": each, "notebook_id": notebook.id} for each in db.scalars(submissions)]
    _insert(db, api.SubmittedNotebook, rows)
    return notebook


def _update_cells(db: Session, notebook: api.Notebook, wanted: Cells) -> None:
    saved = _saved_cells(notebook)
    handed_in = db.scalars(
        select(api.SubmittedNotebook.id).filter_by(notebook_id=notebook.id)
    ).all()
    for table, name in saved.keys() - wanted.keys():
        for rows in _ROWS[table]:
            db.execute(delete(rows).filter_by(cell_id=saved[table, name].id))
        db.delete(saved[table, name])
    for (table, name), columns in wanted.items():
        if (table, name) in saved:
            for column, value in columns.items():
                setattr(saved[table, name], column, value)
            continue
        cell_id = api.new_uuid()
        db.add(table(id=cell_id, name=name, notebook_id=notebook.id, **columns))
        for rows in _ROWS[table]:
            _insert(db, rows, [{"cell_id": cell_id, "notebook_id": each} for each in handed_in])
    db.flush()


def _insert(db: Session, table: Any, rows: list[dict[str, Any]]) -> None:
    if rows:
        db.flush()
        db.execute(insert(table.__table__), rows)
