"""One assignment's rows in nbgrader's gradebook, and the table of histories that we add to it.

It goes through nbgrader's tables and not its objects, each of which costs a dozen subqueries.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Column, LargeBinary, MetaData, String, Table, insert, select, update
from sqlalchemy.exc import DatabaseError

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.kit.language import N_
from regmetrics.sentences import Sentence

Key = tuple[str, str]

# In the gradebook, so that a mark and the answer that it belongs to change in one transaction.
_HISTORIES = Table(
    "regmetrics_mark_history",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("history", LargeBinary(2**24), nullable=False),
)


@contextmanager
def open_gradebook(folder: ClassFolder) -> Iterator[api.Gradebook]:
    try:
        with folder.gradebook() as gradebook:
            yield gradebook
    except DatabaseError as error:
        problem = N_("The gradebook cannot be used: {cause}.")
        raise UserError(Sentence(problem, cause=str(error.orig).rstrip("."))) from error


def full_name(student: Any) -> str:
    return str(" ".join(filter(None, (student.first_name, student.last_name))) or student.id)


class Ledger:
    """Cells are keyed by notebook and grade_id. Nothing is kept until the caller commits."""

    def __init__(self, gradebook: api.Gradebook, name: str) -> None:
        self.db, self.name = gradebook.db, name
        _HISTORIES.create(gradebook.engine, checkfirst=True)
        assignment = self._select(api.Assignment, name=name)
        if not assignment:
            raise api.MissingEntry(f"No such assignment: {name}")
        self.assignment_id: str = assignment[0].id
        self.due: datetime | None = assignment[0].duedate
        notebooks = self._select(api.Notebook, assignment_id=self.assignment_id)
        self.notebooks: dict[str, str] = {row.name: row.id for row in notebooks}
        self.graded: dict[Key, str] = {}
        self.commented: dict[Key, str] = {}
        for notebook in notebooks:
            for cell in self._select(api.BaseCell, notebook_id=notebook.id):
                if cell.type in ("GradeCell", "TaskCell"):
                    self.graded[notebook.name, cell.name] = cell.id
                if cell.type in ("SolutionCell", "TaskCell"):
                    self.commented[notebook.name, cell.name] = cell.id

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction in which nobody else can change what has been read."""
        table = api.Assignment.__table__
        try:
            self.db.execute(update(table).filter_by(id=self.assignment_id).values(name=self.name))
            yield
            self.db.commit()
        finally:
            self.db.rollback()

    def students(self, student: str | None = None) -> dict[str, Any]:
        return {row.id: row for row in self._select(api.Student, id=student)}

    def submissions(self, student: str | None = None) -> dict[str, Any]:
        model = api.SubmittedAssignment
        rows = self._select(model, assignment_id=self.assignment_id, student_id=student)
        return {row.student_id: row for row in rows}

    def points(self) -> dict[Key, float]:
        rows = [*self._select(api.GradeCell), *self._select(api.TaskCell)]
        by_id = {row.id: row.max_score for row in rows}
        return {key: by_id[cell] for key, cell in self.graded.items()}

    def grades(
        self, submission_id: str | None = None, only: Key | None = None
    ) -> dict[str, dict[Key, Any]]:
        """The rows of one submission or of all, by the submission's id."""
        cells = {key: cell for key, cell in self.graded.items() if only in (None, key)}
        return self._rows(api.Grade, cells, submission_id)

    def comments(
        self, submission_id: str | None = None, only: list[Key] | None = None
    ) -> dict[str, dict[Key, Any]]:
        cells = {key: cell for key, cell in self.commented.items() if only is None or key in only}
        return self._rows(api.Comment, cells, submission_id)

    def histories(self, student: str | None = None) -> dict[str, bytes]:
        rows = self._select(_HISTORIES, assignment=self.name, student=student)
        return {row.student: row.history for row in rows}

    def write_history(self, student: str, history: bytes) -> None:
        key = {"assignment": self.name, "student": student}
        self.db.execute(_HISTORIES.delete().filter_by(**key))
        self.db.execute(insert(_HISTORIES), key | {"history": history})

    def add_submission(self, student: str) -> str:
        """The id of the student's submission, which is made, with empty rows, if there is none."""
        if existing := self.submissions(student):
            return str(existing[student].id)
        if not self.students(student):
            self._insert(api.Student, [{"id": student}])
        new_id: str = api.new_uuid()
        self._insert(
            api.SubmittedAssignment,
            [{"id": new_id, "assignment_id": self.assignment_id, "student_id": student}],
        )
        ids = {name: api.new_uuid() for name in self.notebooks}
        self._insert(
            api.SubmittedNotebook,
            [
                {"id": ids[name], "assignment_id": new_id, "notebook_id": notebook_id}
                for name, notebook_id in self.notebooks.items()
            ],
        )
        for model, cells in ((api.Grade, self.graded), (api.Comment, self.commented)):
            self._insert(
                model,
                [{"cell_id": cell, "notebook_id": ids[key[0]]} for key, cell in cells.items()],
            )
        return new_id

    def update(self, model: Any, rows: list[dict[str, Any]]) -> None:
        """Each row has its `id`, and the columns to change."""
        if rows:
            self.db.execute(update(model), rows)

    def _select(self, model: Any, **columns: str | None) -> list[Any]:
        wanted = {name: value for name, value in columns.items() if value is not None}
        return list(self.db.execute(select(getattr(model, "__table__", model)).filter_by(**wanted)))

    def _rows(
        self, model: Any, cells: dict[Key, str], submission_id: str | None
    ) -> dict[str, dict[Key, Any]]:
        table, notebooks = model.__table__, api.SubmittedNotebook.__table__
        query = select(table, notebooks.c.assignment_id.label("submission_id")).join(notebooks)
        if submission_id:
            # Naming both ids lets the database use its indexes, so 300 students cost ten times 30.
            query = query.where(notebooks.c.assignment_id == submission_id)
            query = query.where(notebooks.c.notebook_id.in_(self.notebooks.values()))
        keys = {cell_id: key for key, cell_id in cells.items()}
        found: dict[str, dict[Key, Any]] = {}
        for row in self.db.execute(query.where(table.c.cell_id.in_(keys))):
            found.setdefault(row.submission_id, {})[keys[row.cell_id]] = row
        return found

    def _insert(self, model: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.db.execute(insert(model.__table__), rows)
