"""Keeping what the school's system says of when each student handed in, and how late."""

from collections import defaultdict
from collections.abc import Container

from nbgrader import api
from sqlalchemy import select, update

from regmetrics.classroom.deadlines import Deadlines, Reported
from regmetrics.classroom.folder import TIMESTAMP, ClassFolder
from regmetrics.files import write_if_changed
from regmetrics.lms.downloads.archive import System
from regmetrics.lms.grades.matching import match
from regmetrics.lms.grades.sheet import GradeSheet, Participant
from regmetrics.lms.import_log import Imported, ImportLog
from regmetrics.reports.formats import nbgrader_time


def record_times(
    folder: ClassFolder,
    record: ImportLog,
    sheet: GradeSheet | None,
    is_new_sheet: bool,
    in_download: Container[str],
    changed: Container[str],
) -> None:
    """A row's time is kept only for the work that it is about, which may be older or newer."""
    members = defaultdict(list)
    for one, upload in match(sheet, record.uploads.values()):
        if not one.status.held and not upload.too_large:
            members[upload.key].append(one)
    deadlines = Deadlines.load(folder, record.latest)
    is_first_word = not deadlines.reported
    undated, unextended = [], []
    for key, upload in record.uploads.items():
        # A group is as late as its least late member.
        row = min(members[key], key=lambda one: one.status.seconds_late or 0, default=None)
        if upload.system is System.CANVAS:
            word = None if upload.is_late else Reported(0)
        elif row and _is_about(row, upload, is_new_sheet, key in in_download, key in changed):
            word = _date_work(folder, record.latest, upload, row)
        elif key in changed:
            word, upload.handed_in = None, None
        else:
            continue
        if key in changed and not upload.handed_in:
            undated.append(upload.student)
        if _replace_word(deadlines, upload.student, word):
            unextended.append(upload.student)
    with folder.gradebook() as gradebook:
        assignments, table = api.Assignment.__table__, api.SubmittedAssignment.__table__
        query = select(assignments).where(assignments.c.name == record.latest)
        if assignment := gradebook.db.execute(query).first():
            for column, students in (("timestamp", undated), ("extension", unextended)):
                theirs = (table.c.assignment_id == assignment.id) & table.c.student_id.in_(students)
                gradebook.db.execute(update(table).where(theirs).values({column: None}))
            gradebook.db.commit()
            if is_first_word:
                deadlines.due_when_reported = assignment.duedate
    deadlines.save(folder, record.latest)


def has_newer_work(row: Participant, upload: Imported) -> bool:
    return bool(row.handed_in and upload.handed_in and row.handed_in > upload.handed_in)


def _is_about(
    row: Participant, upload: Imported, is_new_sheet: bool, is_in_download: bool, is_changed: bool
) -> bool:
    if is_new_sheet:
        return is_in_download or not has_newer_work(row, upload)
    return is_in_download and (has_newer_work(row, upload) or (is_changed and not upload.handed_in))


def _date_work(
    folder: ClassFolder, assignment: str, upload: Imported, row: Participant
) -> Reported | None:
    upload.handed_in = row.handed_in
    directory = folder.path("submitted", upload.student, assignment)
    if row.handed_in and directory.is_dir():
        write_if_changed(directory / TIMESTAMP, nbgrader_time(row.handed_in).encode())
    if (seconds := row.status.seconds_late) is None:
        return None
    return Reported(seconds, row.handed_in, None if seconds else row.status.extension)


def _replace_word(deadlines: Deadlines, student: str, word: Reported | None) -> bool:
    """Also follows the system's extension, and says whether that has just been withdrawn."""
    earlier = deadlines.reported.pop(student, None)
    granted = deadlines.extensions.get(student)
    was_theirs = bool(granted and earlier and earlier.extension == granted)
    if was_theirs:
        del deadlines.extensions[student]
    if word:
        deadlines.reported[student] = word
        if word.extension:
            deadlines.extensions.setdefault(student, word.extension)
    return was_theirs and student not in deadlines.extensions
