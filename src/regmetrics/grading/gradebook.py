"""Writing marks into nbgrader's gradebook: one transaction a submission.

It goes through nbgrader's tables and not its objects, each of which costs a dozen subqueries.
"""

from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import insert, select, update

from regmetrics.grading.records import ExerciseRecord, Record
from regmetrics.grading.results import EarlierMark
from regmetrics.kit.language import _

Key = tuple[str, str]
NO_RESPONSE = "No response."


class Ledger:
    """One assignment's part of the gradebook. Cells are keyed by notebook and grade_id."""

    def __init__(self, gradebook: api.Gradebook, name: str) -> None:
        self.db, self.name = gradebook.db, name
        assignment = gradebook.find_assignment(name)
        self.assignment_id: str = assignment.id
        self.due: datetime | None = assignment.duedate
        self.notebooks = {notebook.name: notebook.id for notebook in assignment.notebooks}
        self._graded: dict[Key, str] = {}
        self._commented: dict[Key, str] = {}
        for notebook in assignment.notebooks:
            for cell in [*notebook.grade_cells, *notebook.task_cells]:
                self._graded[notebook.name, cell.name] = cell.id
            for cell in [*notebook.solution_cells, *notebook.task_cells]:
                self._commented[notebook.name, cell.name] = cell.id

    def submissions(self) -> dict[str, Any]:
        table = api.SubmittedAssignment.__table__
        rows = self.db.execute(select(table).where(table.c.assignment_id == self.assignment_id))
        return {row.student_id: row for row in rows}

    def grades(self, submission_id: str | None = None) -> dict[str, dict[Key, Any]]:
        """The rows of one submission or of all, by the submission's id."""
        return self._rows(api.Grade, self._graded, submission_id)

    def comments(self, submission_id: str | None = None) -> dict[str, dict[Key, Any]]:
        return self._rows(api.Comment, self._commented, submission_id)

    def save(
        self,
        student: str,
        handed_in_at: datetime | None,
        record: Record,
        changed: dict[Key, str],
    ) -> None:
        """Write the marks, for the caller to commit.

        Marks given by hand stay, unless their answer is in `changed`, which has its old text.
        """
        submission_id = self._submission_id(student)
        if handed_in_at:
            self._update(
                api.SubmittedAssignment, [{"id": submission_id, "timestamp": handed_in_at}]
            )
        grades = self.grades(submission_id).get(submission_id, {})
        comments = self.comments(submission_id).get(submission_id, {})
        new_comments = {
            key: {"id": row.id, "manual_comment": row.manual_comment, "auto_comment": None}
            for key, row in comments.items()
        }
        new_grades = []
        for key, row in grades.items():
            exercise = record.notebooks[key[0]].exercises[key[1]]
            manual, extra = row.manual_score, row.extra_credit
            comment = new_comments.get(key, {})
            if key in changed:
                given = EarlierMark(
                    manual, comment.get("manual_comment") or "", extra, changed[key]
                )
                valid = _exchange_marks(exercise, given)
                manual, extra = valid.score, valid.extra_credit
                comment["manual_comment"] = valid.comment or None
            if exercise.earlier_mark and manual is None:
                comment["auto_comment"] = _reminder(exercise.earlier_mark)
            new_grades.append(
                {
                    "id": row.id,
                    "auto_score": exercise.auto_score,
                    "manual_score": manual,
                    "extra_credit": extra,
                    "needs_manual_grade": manual is None and exercise.auto_score is None,
                }
            )
        for (notebook, cell), comment in new_comments.items():
            if cell in record.notebooks[notebook].unanswered_cells:
                comment["auto_comment"] = comment["auto_comment"] or NO_RESPONSE
        self._update(api.Grade, new_grades)
        self._update(api.Comment, list(new_comments.values()))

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

    def _submission_id(self, student: str) -> str:
        submission = api.SubmittedAssignment
        existing = self.db.scalar(
            select(submission.id).filter_by(assignment_id=self.assignment_id, student_id=student)
        )
        if existing:
            return str(existing)
        if self.db.scalar(select(api.Student.id).filter_by(id=student)) is None:
            self._insert(api.Student, [{"id": student}])
        new_id: str = api.new_uuid()
        self._insert(
            submission, [{"id": new_id, "assignment_id": self.assignment_id, "student_id": student}]
        )
        ids = {name: api.new_uuid() for name in self.notebooks}
        self._insert(
            api.SubmittedNotebook,
            [
                {"id": ids[name], "assignment_id": new_id, "notebook_id": notebook_id}
                for name, notebook_id in self.notebooks.items()
            ],
        )
        for model, cells in ((api.Grade, self._graded), (api.Comment, self._commented)):
            self._insert(
                model,
                [{"cell_id": cell, "notebook_id": ids[key[0]]} for key, cell in cells.items()],
            )
        return new_id

    def _insert(self, model: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.db.execute(insert(model.__table__), rows)

    def _update(self, model: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.db.execute(update(model), rows)


def _exchange_marks(exercise: ExerciseRecord, given: EarlierMark) -> EarlierMark:
    """Put aside what was given to the old answer, and bring back what this one had, if any."""
    earlier, valid = exercise.earlier_mark, EarlierMark(None, "")
    if earlier and earlier.answer == exercise.text:
        valid, exercise.earlier_mark = earlier, None
    if given.score is not None or given.comment or given.extra_credit:
        exercise.earlier_mark = given
    return valid


def _reminder(earlier: EarlierMark) -> str:
    """Formgrader shows this in the empty comment box."""
    score = "–" if earlier.score is None else f"{earlier.score:g}"
    text = _("This answer has changed. Mark before: {score}. Comment before: {comment}")
    return text.format(score=score, comment=earlier.comment or "–")
