"""From a download and a worksheet to submitted/ and the gradebook's list of students."""

import re
import shutil
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.api import Student

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.due_dates import Deadlines
from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.lms.archive import Archive, Sorted, System, Upload, open_archive
from regmetrics.lms.download import sort_download
from regmetrics.lms.grade_sheet import GradeSheet
from regmetrics.lms.hand_in_times import record_times
from regmetrics.lms.import_log import Imported, Record
from regmetrics.lms.matching import is_of_group, is_same_assignment, match
from regmetrics.lms.person_names import is_anonymous
from regmetrics.lms.sheet_reader import is_moodles, read_columns, read_sheet
from regmetrics.lms.student_ids import student_ids
from regmetrics.lms.teachers_edits import note_grades
from regmetrics.lms.which_assignment import which_assignment
from regmetrics.reports.round_outcome import Reading
from regmetrics.safe_html import printable
from regmetrics.sentences import Sentence
from regmetrics.submissions.archives import megabytes

MAX_NAME = 128
NOT_IN_DOWNLOAD = N_("Not in this download, so their earlier work stands")
TOO_LARGE = N_("Left out, as their files are past the limit of {megabytes} MB (submission_mb)")


def import_files(
    folder: ClassFolder,
    download: Path | None = None,
    worksheet: Path | None = None,
    assignment: str | None = None,
) -> Reading | None:
    """Check both files, then bring in what is new or changed. A refusal changes nothing."""
    folder.require_assignments(assignment)
    record, limit = Record.load(folder), folder.settings.submission_mb
    table = read_columns(worksheet) if worksheet else None
    known = {key for log in record.assignments.values() for key in log.uploads}
    with open_archive(download) if download else nullcontext() as archive:
        found = Sorted("", [])
        if archive:
            found = sort_download(archive, limit, known, folder.assignments())
        file = worksheet.name if worksheet else ""
        given = read_sheet(table, file) if table and is_moodles(table) else None
        name = which_assignment(folder, record, assignment, archive, found.uploads, given)
        if not (download or name in record.assignments):
            if not worksheet:
                return None
            cause = N_("{file} needs the submissions too: give their download with it.")
            raise UserError(Sentence(cause, file=file))
        record.latest, given = name, given or (read_sheet(table, file, name) if table else None)
        if given:
            _require_same_assignment(given, file, found, record)
        sheet, before = given or record.sheet(name), dict(record.uploads)
        remarks, changed = found.remarks, set[str]()
        if archive:
            changed = _bring_in(folder, record, archive, found, sheet)
    in_download = {upload.key for upload in found.uploads}
    _enrol(folder, record, sheet)
    _claim_extensions(folder, record)
    record_times(folder, record, sheet, given is not None, in_download, changed)
    if given and worksheet:
        note_grades(record, given, before)
        write_if_changed(record.sheet_copy(name), worksheet.read_bytes())
    record.save()
    if not download:
        return None
    if missing := [one.name for key, one in before.items() if key not in in_download]:
        remarks[NOT_IN_DOWNLOAD] = missing
    return Reading(Sentence(found.layout, assignment=name, count=len(found.uploads)), remarks)


def _require_same_assignment(sheet: GradeSheet, file: str, found: Sorted, record: Record) -> None:
    if is_same_assignment(sheet, found.uploads or record.uploads.values()):
        return
    cause = N_(
        "{file} seems to be from another assignment or system: its participants are not those "
        "of the download."
    )
    raise UserError(Sentence(cause, file=file))


def _bring_in(
    folder: ClassFolder, record: Record, archive: Archive, found: Sorted, sheet: GradeSheet | None
) -> set[str]:
    """Unpack the uploads that count and have changed, and return their keys."""
    uploads = _that_count(folder, record, archive, found, sheet)
    ids, changed = student_ids(record, uploads, sheet), []
    for upload in uploads:
        earlier = record.uploads.get(upload.key)
        directory = folder.path("submitted", ids[upload.key], record.latest)
        if not (earlier and earlier.fingerprint == upload.fingerprint and directory.is_dir()):
            changed.append(upload)
        record.uploads[upload.key] = Imported(
            number=upload.number,
            name=upload.name,
            student=ids[upload.key],
            fingerprint=upload.fingerprint,
            system=upload.system,
            handed_in=earlier.handed_in if earlier else None,
            is_late=upload.is_late,
        )
    # All is unpacked aside first, so that a damaged download changes nothing.
    with TemporaryDirectory(dir=folder.state) as scratch:
        for upload in changed:
            archive.unpack(upload, Path(scratch, ids[upload.key]))
        for upload in changed:
            student = ids[upload.key]
            directory = folder.path("submitted", student, record.latest)
            if directory.exists():
                kept = folder.root / "replaced" / student / record.latest
                if upload.system is System.MOODLE:
                    kept = folder.root / "moodle" / "replaced" / upload.number
                kept.mkdir(parents=True, exist_ok=True)
                shutil.move(directory, kept / str(len(list(kept.iterdir())) + 1))
            directory.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(Path(scratch, student), directory)
    return {upload.key for upload in changed}


def _that_count(
    folder: ClassFolder, record: Record, archive: Archive, found: Sorted, sheet: GradeSheet | None
) -> list[Upload]:
    """Without drafts, which the files to upload remark on, and work past the size limit."""
    limit, pairs = folder.settings.submission_mb, match(sheet, found.uploads)
    held = {upload.key for _one, upload in pairs}
    held -= {upload.key for one, upload in pairs if not one.status.held}
    counted, too_large = [], []
    for upload in found.uploads:
        if megabytes(upload.files.values()) > limit:
            too_large.append(upload.name)
            if upload.key in record.uploads:
                record.uploads[upload.key].too_large = True
        elif upload.key not in held:
            counted.append(upload)
    if too_large:
        found.remarks[Sentence(TOO_LARGE, megabytes=limit)] = too_large
    if not (counted or record.uploads):
        cause = N_("{file} holds only work that Moodle does not have as submitted, such as drafts.")
        if too_large:
            cause = N_(
                "In {file}, the files of {names} are past the limit of {megabytes} MB "
                "(c.RegMetrics.submission_mb in nbgrader_config.py)."
            )
        raise archive.refusal(cause, names=", ".join(too_large[:3]), megabytes=limit)
    return counted


def _claim_extensions(folder: ClassFolder, record: Record) -> None:
    """An extension given by name, before its student had an id, goes to the one of that name."""
    deadlines, uploads = Deadlines.load(folder, record.latest), record.uploads.values()
    for name in deadlines.extensions.keys() - set(folder.students(record.latest)):
        named = [upload.student for upload in uploads if name_key(upload.name) == name_key(name)]
        if len(named) == 1:
            deadlines.extensions.setdefault(named[0], deadlines.extensions.pop(name))
            deadlines.save(folder, record.latest)


def _enrol(folder: ClassFolder, record: Record, sheet: GradeSheet | None) -> None:
    """Give the gradebook each name, in one transaction. The sheet spells them best."""
    spelled = {
        upload.student: one.group if is_of_group(one, upload) else one.name
        for one, upload in match(sheet, record.uploads.values())
    }
    with folder.gradebook() as gradebook:
        students = {student.id: student for student in gradebook.students}
        for upload in record.uploads.values():
            student = students.get(upload.student) or Student(id=upload.student)
            if student.last_name:
                continue  # A roster gave this name.
            name = upload.name
            if upload.system is System.MOODLE and is_anonymous(name):
                name = f"{name} {upload.number}"
            known = student.first_name if not is_anonymous(student.first_name or "") else ""
            # Students choose some of these names, and Formgrader prints them as HTML.
            name = spelled.get(upload.student) or known or name
            student.first_name = re.sub('[<>"]', "", printable(name))[:MAX_NAME]
            gradebook.db.add(student)
        gradebook.db.commit()
