"""The files that go back to the school's system, for the assignment that was imported last."""

from dataclasses import replace
from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.files import unless_open_elsewhere
from regmetrics.grading.results import AssignmentResults
from regmetrics.lms.archive import System
from regmetrics.lms.canvas_upload import GRADEBOOK, not_absent, write_for_canvas
from regmetrics.lms.import_log import AssignmentLog, Record
from regmetrics.lms.matching import match
from regmetrics.lms.moodle_upload import FEEDBACK, WORKSHEET, write_for_moodle
from regmetrics.lms.teachers_edits import note_grades
from regmetrics.reports.round_outcome import Uploads

_WRITERS = {System.MOODLE: write_for_moodle, System.CANVAS: write_for_canvas}


def write_uploads(
    folder: ClassFolder, record: Record, results: AssignmentResults, auto_only: bool
) -> list[Uploads]:
    """Call it after the feedback is written."""
    graded, sheet = {one.student: one for one in results.submissions}, record.sheet(results.name)
    of_graded = [upload for upload in record.uploads.values() if upload.student in graded]
    if sheet and not record.log.grades:
        note_grades(record, sheet, record.uploads)  # Format 1 kept the sheet alone.
    written = []
    for system, write in _WRITERS.items():
        if uploads := [upload for upload in of_graded if upload.system is system]:
            its_sheet = sheet if sheet and sheet.system is system else None
            written.append(
                write(folder, record.log, uploads, its_sheet, results, graded, auto_only)
            )
    record.save()
    current = {file.path for each in written for file in each.files}
    for path in set(upload_files(folder)) - current:
        with unless_open_elsewhere(path):
            path.unlink()  # It was written for another assignment.
    return written


def upload_files(folder: ClassFolder) -> list[Path]:
    """What is there to upload now, in the order to upload it."""
    paths = (folder.root / name for name in (FEEDBACK, WORKSHEET, GRADEBOOK))
    return [path for path in paths if path.is_file()]


def with_absent(record: Record, results: AssignmentResults) -> AssignmentResults:
    """Adds those whom the system lists with no work, and the class's gradebook does not know."""
    if not (sheet := record.sheet(results.name)):
        return results
    uploads = record.assignments.get(results.name, AssignmentLog()).uploads.values()
    with_work = {one.key for one, _upload in match(sheet, uploads)} | not_absent(sheet, uploads)
    known = set(results.absent.values())
    absent = {
        f"#{one.number}": one.name or sheet.label(one)
        for one in sheet.participants
        if one.key not in with_work and one.name not in known
    }
    return replace(results, absent=results.absent | absent)
