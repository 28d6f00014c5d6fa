"""Keeping what the school's system says of when each student handed in, and how late."""

from collections.abc import Mapping
from typing import Any

from nbgrader import api
from sqlalchemy import select, update

from regmetrics.classroom.deadlines import Deadlines, Reported
from regmetrics.kit.names import name_key
from regmetrics.lms.grades.sheet import match
from regmetrics.lms.importing.plan import ImportPlan
from regmetrics.lms.systems import SYSTEMS

_ASSIGNMENTS, _SUBMISSIONS = api.Assignment.__table__, api.SubmittedAssignment.__table__


def claim_extensions(plan: ImportPlan, deadlines: Deadlines) -> dict[str, str]:
    """An extension given by name, before its student had an id, goes to the one of that name.

    Returns those names, by id.
    """
    uploads, claimed = plan.log.uploads.values(), {}
    ids = {*plan.folder.students(plan.assignment), *(upload.student for upload in uploads)}
    for name in deadlines.extensions.keys() - ids:
        named = [upload.student for upload in uploads if name_key(upload.name) == name_key(name)]
        if len(named) == 1:
            deadlines.extensions.setdefault(named[0], deadlines.extensions.pop(name))
            claimed[named[0]] = name
    return claimed


def date_uploads(plan: ImportPlan, deadlines: Deadlines) -> list[str]:
    """Enter times in the plan's log and lateness in `deadlines`. Returns the keys of those dated.

    A row's time is kept only for the work that it is about, which may be older or newer.
    """
    pairs = match(plan.sheet, plan.log.uploads.values())
    # A group is as late as its least late member, who comes last here.
    pairs = sorted(pairs, key=lambda pair: pair[0].seconds_late or 0)[::-1]
    rows = {upload.key: one for one, upload in pairs if not (one.held or upload.too_large)}
    in_download, dated = {upload.key for upload in plan.download.uploads}, []
    for key, upload in plan.log.uploads.items():
        row, reported = rows.get(key), None
        if row and row.has_newer_work(upload):
            is_about_it = key in in_download
        else:
            is_about_it = bool(plan.given) or (key in plan.staged and not upload.handed_in)
        if upload.system in SYSTEMS and SYSTEMS[upload.system].download_marks_late:
            reported = None if upload.is_late else Reported(0)
        elif row and is_about_it:
            upload.handed_in = row.handed_in
            dated.append(key)
            if (seconds := row.seconds_late) is not None:
                reported = Reported(seconds, row.handed_in, None if seconds else row.extension)
        elif key in plan.staged:
            upload.handed_in = None
        else:
            continue
        _replace_report(deadlines, upload.student, reported)
    return dated


def _replace_report(deadlines: Deadlines, student: str, reported: Reported | None) -> None:
    """The system's extension comes and goes with its report. The teacher's own stays."""
    earlier = deadlines.reported.pop(student, None)
    if earlier and earlier.extension == deadlines.extensions.get(student):
        deadlines.extensions.pop(student, None)
    if reported:
        deadlines.reported[student] = reported
        if reported.extension:
            deadlines.extensions.setdefault(student, reported.extension)


def submission_rows(gradebook: api.Gradebook, assignment: str) -> dict[str, Any]:
    """By student. nbgrader's own objects would add up every score as they load."""
    query = select(_SUBMISSIONS).join(_ASSIGNMENTS).where(_ASSIGNMENTS.c.name == assignment)
    return {row.student_id: row for row in gradebook.db.execute(query)}


def set_column(
    gradebook: api.Gradebook, assignment: str, column: str, values: Mapping[str, object]
) -> None:
    """Change the "timestamp" or "extension" of these students' submissions, if they have one."""
    its_id = select(_ASSIGNMENTS.c.id).filter_by(name=assignment).scalar_subquery()
    for student, value in values.items():
        change = update(_SUBMISSIONS).filter_by(assignment_id=its_id, student_id=student)
        gradebook.db.execute(change.values({column: value}))


def due_date(gradebook: api.Gradebook, assignment: str) -> Any:
    return gradebook.db.scalar(select(_ASSIGNMENTS.c.duedate).filter_by(name=assignment))
