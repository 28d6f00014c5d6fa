"""The files that go back to the school's system, for the assignment that was imported last."""

from collections import Counter
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.files import unless_open_elsewhere
from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.lms.grades.outgoing import Outgoing, automatic_points
from regmetrics.lms.grades.sheet import match, table_digest
from regmetrics.lms.grades.teachers_edits import note_grades
from regmetrics.lms.import_log import ImportLog
from regmetrics.lms.student_identity import first_listed, new_id
from regmetrics.lms.systems import SYSTEMS, recognise_sheet
from regmetrics.marks.results import AssignmentResults
from regmetrics.reports.formats import points
from regmetrics.reports.round_outcome import Uploads
from regmetrics.sentences import Sentence

FINAL = N_("For {assignment}: final marks.")
NONE_FINAL = N_("For {assignment}: no final mark yet, as written answers are waiting.")
AUTOMATIC = N_(
    "For {assignment}: automatic marks only, where {points} points are the full grade. The final "
    "grade may be lower."
)
PARTLY_AUTOMATIC = N_(
    "For {assignment}: automatic marks only, where {points} points are the full grade, but for "
    "those whose written answers you have marked ({count}). The final grade may be lower."
)


def write_uploads(
    folder: ClassFolder, log: ImportLog, results: AssignmentResults, auto_only: bool
) -> list[Uploads]:
    """Call it after the feedback is written."""
    name, graded = results.name, {one.student for one in results.submissions}
    entries, sheet = log.of(name), log.sheet(name)
    if sheet and not entries.grades:
        note_grades(entries, name, sheet, sheet, entries.uploads)  # Format 1 kept the sheet alone.
    marked = sum(one.has_written_mark for one in results.submissions)
    if marked and not any(one.waiting for one in results.submissions):
        auto_only = False  # The marking is done, so every mark is final.
    contents = NONE_FINAL if all(one.waiting for one in results.submissions) else FINAL
    if auto_only:
        contents = PARTLY_AUTOMATIC if marked else AUTOMATIC
    full = points(max(map(automatic_points, results.submissions), default=0))
    written = []
    for key, system in SYSTEMS.items():
        uploads = [
            up for up in entries.uploads.values() if up.system == key and up.student in graded
        ]
        if uploads:
            its_sheet = sheet if sheet and sheet.system == key else None
            outgoing = Outgoing(folder, entries, uploads, its_sheet, results, auto_only)
            written.append(system.write_uploads(outgoing))
            written[-1].contents = Sentence(contents, assignment=name, points=full, count=marked)
            written[-1].is_automatic_only = auto_only
    paths = {file.path for each in written for file in each.files}
    log.written |= {table_digest(recognise_sheet(p)[1]) for p in paths if p.suffix == ".csv"}
    if sheet:
        log.written.discard(table_digest(sheet.table))  # Ours may say just what theirs did.
    log.save()
    discard_uploads(folder, but=paths)
    return written


def discard_uploads(folder: ClassFolder, but: Container[Path] = ()) -> None:
    """Call it when work or marks change: a file that is out of date looks like any other."""
    for path in upload_files(folder):
        if path not in but:
            with unless_open_elsewhere(path):
                path.unlink(missing_ok=True)


def discard_uploads_of(folder: ClassFolder, assignment: str) -> None:
    if upload_files(folder) and ImportLog(folder).latest == assignment:
        discard_uploads(folder)


def upload_files(folder: ClassFolder) -> list[Path]:
    """What is there to upload now, in the order to upload it."""
    paths = (folder.root / name for system in SYSTEMS.values() for name in system.upload_files)
    return [path for path in paths if path.is_file()]


def with_absent(log: ImportLog, results: AssignmentResults) -> AssignmentResults:
    """Adds those whom the system lists with no work, and the class's gradebook does not know."""
    if not (sheet := log.sheet(results.name)):
        return results
    uploads = log.of(results.name).uploads.values()
    pairs, present = match(sheet, uploads), {one.student: one.name for one in results.submissions}
    excused = SYSTEMS[sheet.system].not_absent(sheet, uploads)
    with_work = {one.key for one, _upload in pairs} | excused
    known = results.absent | present
    # Each student that the gradebook has, and no row accounts for, is one of those listed by name.
    matched = {upload.student for _one, upload in pairs}
    unmatched = Counter(name_key(known[student]) for student in known.keys() - matched)
    absent, first_row = dict(results.absent), first_listed(log, sheet)
    for one in (one for one in sheet.participants if one.key not in with_work):
        if unmatched[name_key(one.name)]:
            unmatched[name_key(one.name)] -= 1
        else:
            absent[new_id(first_row[one.key], {*known, *absent})] = one.name or sheet.label(one)
    return replace(results, absent=absent)
