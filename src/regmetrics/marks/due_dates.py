"""`regmetrics due`: a new due date for the class, or an extension for one student."""

from collections.abc import Sequence
from datetime import UTC, datetime

from nbgrader import api

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.kit.names import name_key
from regmetrics.marks.gradebook import full_name
from regmetrics.marks.lateness import settle_lateness


def set_due_date(
    folder: ClassFolder,
    assignment: str,
    due: datetime | None,
    student: str | None = None,
    listed: Sequence[str] = (),
) -> list[str]:
    """Set the date, in UTC, or remove it. Returns lines for the teacher.

    `listed` are the names in the school's worksheet, of whom some are yet to hand in.
    """
    with folder.lock(), folder.gradebook() as gradebook:
        deadlines = Deadlines.load(folder, assignment)
        entry = gradebook.update_or_create_assignment(assignment)
        if student is None:
            entry.duedate = due
            if due is None:
                # nbgrader fails on an extension of no due date.
                for submission in entry.submissions:
                    submission.extension = None
            lines = [f"{assignment} {_is_due(due)}."]
        else:
            student = _student_id(folder, gradebook, assignment, student, listed)
            _extend(entry, deadlines, student, due)
            deadlines.save(folder, assignment)
            lines = [f"For {student}, {assignment} {_is_due(due or entry.duedate)}."]
        gradebook.db.flush()
        lateness = settle_lateness(folder, gradebook.db, assignment, student)
    if deadlines.reported and student is None:
        lines.append("Work that the school's system has as on time stays on time.")
    if lateness:
        late = sum(bool(one.seconds) for one in lateness.values())
        lines.append(f"Late now: {late} of {len(lateness)} graded.")
        lines.append("Next: `regmetrics grade` brings marks, feedback and the report up to date.")
    return lines


def _extend(
    entry: api.Assignment, deadlines: Deadlines, student: str, due: datetime | None
) -> None:
    if due and entry.duedate and due < entry.duedate:
        raise UserError(
            f"An extension cannot end before the class's date: {entry.name} "
            f"{_is_due(entry.duedate)}."
        )
    deadlines.extensions.pop(student, None)
    if due:
        deadlines.extensions[student] = due
    for submission in entry.submissions:
        if submission.student_id == student:
            submission.extension = None


def _student_id(
    folder: ClassFolder,
    gradebook: api.Gradebook,
    assignment: str,
    typed: str,
    listed: Sequence[str],
) -> str:
    """An id or a full name. Any id will do while the class knows no student."""
    names = {student: student for name in folder.assignments() for student in folder.students(name)}
    names |= {student.id: full_name(student) for student in gradebook.students}
    if typed in names or not names or typed in Deadlines.load(folder, assignment).extensions:
        return typed
    found = [one for one, name in names.items() if name_key(typed) in map(name_key, (one, name))]
    found = found or [name for name in listed if name_key(name) == name_key(typed)]
    if len(found) > 1:
        raise UserError(f"{typed!r} is more than one student; give one of: {', '.join(found)}.")
    if not found:
        raise UserError(
            f"The class has no student {typed!r}; use an id from grades.csv, or enrol one who is "
            "yet to hand in with `nbgrader db student add ID` in the class folder."
        )
    return found[0]


def _is_due(due: datetime | None) -> str:
    if due is None:
        return "has no due date"
    return f"is due on {due.replace(tzinfo=UTC).astimezone():%A %d %B %Y at %H:%M %Z}"
