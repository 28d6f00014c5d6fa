"""How late each submission is and what that costs, kept in step with nbgrader's gradebook."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from math import ceil
from typing import Any

from nbgrader import api
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session
from traitlets import Float

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.course.release.generation import QUIET
from regmetrics.errors import UserError

DAY = 86400


@dataclass(frozen=True)
class Lateness:
    """Times are UTC, and `due` is the student's own. `seconds` is None where nobody knows.

    `penalties` holds the points taken off each notebook that loses any, by its name.
    """

    handed_in_at: datetime | None
    due: datetime | None
    seconds: float | None
    penalties: dict[str, float] = field(default_factory=dict)


class PercentPerDay(LateSubmissionPlugin):
    """The late plugin behind `c.RegMetrics.late_percent_per_day`."""

    percent = Float(0)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float:
        return round(score * self.percent / 100 * ceil(total_seconds_late / DAY), 9)


def settle_lateness(
    folder: ClassFolder, db: Session, assignment: str, student: str | None = None
) -> dict[str, Lateness]:
    """The lateness of one student's submission or of all, by student.

    Extensions and penalties are worked out afresh from the marks in the gradebook and written to
    it. Nothing is written where nothing has changed.
    """
    assignments, submissions = api.Assignment.__table__, api.SubmittedAssignment.__table__
    query = select(submissions, assignments.c.duedate).join(assignments)
    query = query.where(assignments.c.name == assignment)
    if student is not None:
        query = query.where(submissions.c.student_id == student)
    rows = db.execute(query).all()
    deadlines = Deadlines.load(folder, assignment)
    settled = {row.id: _settle_dates(db, row, deadlines) for row in rows}

    plugin, students = _late_plugin(folder), {row.id: row.student_id for row in rows}
    for notebook in _notebooks(db, query.with_only_columns(submissions.c.id)):
        lateness, penalty = settled[notebook.assignment_id], None
        if lateness.seconds:
            owner, score = students[notebook.assignment_id], _score(db, notebook.id)
            penalty = plugin.late_submission_penalty(owner, score, lateness.seconds)
        if penalty is not None:
            penalty = lateness.penalties[notebook.name] = float(max(0, min(penalty, score)))
        if penalty != notebook.late_submission_penalty:
            change = {"id": notebook.id, "late_submission_penalty": penalty}
            db.execute(update(api.SubmittedNotebook), [change])
    db.commit()
    return {students[key]: lateness for key, lateness in settled.items()}


def _settle_dates(db: Session, row: Any, deadlines: Deadlines) -> Lateness:
    due = deadlines.due_for(row.student_id, row.duedate, row.extension)
    extension = (due - row.duedate or None) if due and row.duedate else row.extension

    reported = deadlines.reported.get(row.student_id)
    handed_in = (reported and reported.handed_in) or row.timestamp
    seconds = None
    if handed_in:
        seconds = max(0.0, (handed_in - due).total_seconds()) if due else 0.0
    timestamp = handed_in
    if reported:
        # The school's system knows its own time zone and exceptions, so its word stands, unless
        # the teacher has given more time here.
        is_granted = row.student_id in deadlines.extensions
        is_extended = is_granted or extension or row.duedate != deadlines.due_when_reported
        by_clock = seconds
        seconds = reported.seconds_late
        if is_extended and due and by_clock is not None:
            seconds = min(seconds, by_clock)
        if due and reported.handed_in and seconds != by_clock:
            # nbgrader knows lateness only as the distance from the due date to this time.
            timestamp = due + timedelta(seconds=seconds)

    if (extension, timestamp) != (row.extension, row.timestamp):
        change = {"id": row.id, "extension": extension, "timestamp": timestamp}
        db.execute(update(api.SubmittedAssignment), [change])
    return Lateness(_in_utc(handed_in), _in_utc(due), seconds)


def _late_plugin(folder: ClassFolder) -> Any:
    try:
        step = AssignLatePenalties(config=folder.config, log=QUIET)
        step.init_plugin()
    except Exception as error:
        cause = str(error).rstrip(".")
        raise UserError(f"The late plugin in {CONFIG_FILE} cannot be used: {cause}.") from error
    plugin = step.plugin_inst
    if percent := folder.settings.late_percent_per_day:
        if type(plugin) is not LateSubmissionPlugin or plugin.penalty_method != "none":
            raise UserError(
                f"{CONFIG_FILE} sets both late_percent_per_day and a penalty of nbgrader's late "
                "plugin; keep one of them."
            )
        plugin = PercentPerDay(parent=step, percent=percent)
    plugin.log = QUIET
    return plugin


def _notebooks(db: Session, submission_ids: Any) -> Any:
    submitted, masters = api.SubmittedNotebook.__table__, api.Notebook.__table__
    query = select(submitted, masters.c.name).join(masters)
    return db.execute(query.where(submitted.c.assignment_id.in_(submission_ids))).all()


def _score(db: Session, notebook_id: str) -> float:
    grades = api.Grade.__table__.c
    earned = func.coalesce(grades.manual_score, grades.auto_score)
    total = func.sum(earned + func.coalesce(grades.extra_credit, 0))
    return db.scalar(select(total).where(grades.notebook_id == notebook_id)) or 0.0


def _in_utc(moment: datetime | None) -> datetime | None:
    return moment and moment.replace(tzinfo=UTC)
