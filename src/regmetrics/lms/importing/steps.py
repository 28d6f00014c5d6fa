"""From a download and a worksheet to submitted/ and the gradebook's list of students."""

import re
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.api import Student

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.files import move_folder, write_if_changed
from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.lms.downloads.archive import Archive, Sorted, System, Upload, open_archive
from regmetrics.lms.downloads.recognising import sort_download
from regmetrics.lms.grades.matching import is_of_group, is_same_assignment, match
from regmetrics.lms.grades.sheet import GradeSheet
from regmetrics.lms.grades.teachers_edits import note_grades
from regmetrics.lms.import_log import Imported, ImportLog
from regmetrics.lms.importing.hand_in_times import record_times
from regmetrics.lms.importing.student_ids import student_ids
from regmetrics.lms.importing.undo import undoable
from regmetrics.lms.importing.which_assignment import which_assignment
from regmetrics.lms.sheet_reader import is_moodles, read_columns, read_sheet
from regmetrics.marks.state_files import read_bytes
from regmetrics.reports.round_outcome import Reading
from regmetrics.safe_html import printable
from regmetrics.sentences import Sentence
from regmetrics.submissions.archives import megabytes
from regmetrics.submissions.person_names import is_anonymous

MAX_NAME = 128
NOT_IN_DOWNLOAD = N_("Not in this download, so their earlier work stands")
TOO_LARGE = N_("Left out, as their files are past the limit of {megabytes} MB (submission_mb)")


@dataclass
class Plan:
    """An import that has been read and has changed nothing yet. `record` is as it would leave it.

    `before` has the assignment's earlier uploads, and `staged` the folder of each that is new or
    changed, both by key. `given` is the new worksheet, and `earlier_sheet` the one it replaces.
    """

    record: ImportLog
    before: dict[str, Imported]
    archive: Archive | None
    found: Sorted
    worksheet: Path | None
    given: GradeSheet | None
    earlier_sheet: GradeSheet | None
    staged: dict[str, Path] = field(default_factory=dict)

    @property
    def sheet(self) -> GradeSheet | None:
        return self.given or self.earlier_sheet

    @property
    def files(self) -> str:
        paths = (self.archive.path if self.archive else None, self.worksheet)
        return ", ".join(path.name for path in paths if path)


def import_files(
    folder: ClassFolder,
    download: Path | None = None,
    worksheet: Path | None = None,
    assignment: str | None = None,
    check: Callable[[Plan], None] = lambda plan: None,
) -> Reading | None:
    """Plan the import, let `check` see it, then apply it. A refusal changes nothing."""
    folder.require_assignments(assignment)
    record, limit = ImportLog.load(folder), folder.settings.submission_mb
    table = read_columns(worksheet) if worksheet else None
    known = {key for log in record.assignments.values() for key in log.uploads}
    with ExitStack() as stack:
        archive, found = None, Sorted("", [])
        if download:
            archive = stack.enter_context(open_archive(download))
            found = sort_download(archive, limit, known, folder.assignments())
        file = worksheet.name if worksheet else ""
        given = read_sheet(table, file) if table and is_moodles(table) else None
        name = which_assignment(folder, record, assignment, archive, found.uploads, given)
        record.latest = name
        if not (download or record.uploads):
            if not worksheet:
                return None
            cause = N_("{file} needs the submissions too: give their download with it.")
            raise UserError(Sentence(cause, file=file))
        given = given or (read_sheet(table, file, name) if table else None)
        if given:
            _require_same_assignment(given, file, found, record)
        before = dict(record.uploads)
        plan = Plan(record, before, archive, found, worksheet, given, record.sheet(name))
        if archive:
            scratch = stack.enter_context(TemporaryDirectory(dir=folder.state))
            _stage(folder, plan, archive, Path(scratch))
        check(plan)
        _apply(folder, plan)
    if not download:
        return None
    in_download = {upload.key for upload in found.uploads}
    if missing := [one.name for key, one in before.items() if key not in in_download]:
        found.remarks[NOT_IN_DOWNLOAD] = missing
    return Reading(Sentence(found.layout, assignment=name, count=len(found.uploads)), found.remarks)


def replaced_work(folder: ClassFolder, assignment: str, upload: Imported) -> Path:
    """Where a student's earlier work is kept, in folders numbered from 1."""
    if upload.system is System.MOODLE:
        return folder.root / "moodle" / "replaced" / upload.number
    return folder.root / "replaced" / upload.student / assignment


def _require_same_assignment(
    sheet: GradeSheet, file: str, found: Sorted, record: ImportLog
) -> None:
    if is_same_assignment(sheet, found.uploads or record.uploads.values()):
        return
    cause = N_(
        "{file} seems to be from another assignment or system: its participants are not those "
        "of the download."
    )
    raise UserError(Sentence(cause, file=file))


def _stage(folder: ClassFolder, plan: Plan, archive: Archive, scratch: Path) -> None:
    """Unpack aside the uploads that count and have changed."""
    record = plan.record
    uploads = _that_count(folder, record, archive, plan.found, plan.sheet)
    ids = student_ids(record, uploads, plan.sheet)
    for upload in uploads:
        earlier = record.uploads.get(upload.key)
        directory = folder.path("submitted", ids[upload.key], record.latest)
        dated: tuple[int, ...] = max(info.date_time for info in upload.files.values())
        if earlier and earlier.fingerprint == upload.fingerprint and directory.is_dir():
            dated = earlier.dated or dated
        else:
            plan.staged[upload.key] = scratch / ids[upload.key]
            archive.unpack(upload, plan.staged[upload.key])
        record.uploads[upload.key] = Imported(
            number=upload.number,
            name=upload.name,
            student=ids[upload.key],
            fingerprint=upload.fingerprint,
            system=upload.system,
            handed_in=earlier.handed_in if earlier else None,
            is_late=upload.is_late,
            dated=dated,
        )


def _apply(folder: ClassFolder, plan: Plan) -> None:
    record, name, sheet = plan.record, plan.record.latest, plan.sheet
    students = {key: record.uploads[key].student for key in plan.staged}
    kept = {}
    for key, student in students.items():
        if folder.path("submitted", student, name).exists():
            versions = replaced_work(folder, name, record.uploads[key])
            kept[student] = next(path for n in count(1) if not (path := versions / str(n)).exists())
    content, copy = plan.worksheet and plan.worksheet.read_bytes(), record.sheet_copy(name)
    is_new = bool(students) or bool(content and content != read_bytes(copy))
    # The same files given again must not take the place of the import that can be undone.
    with undoable(folder, name, plan.files, students.values(), kept) if is_new else nullcontext():
        for key, student in students.items():
            directory = folder.path("submitted", student, name)
            if student in kept:
                move_folder(directory, kept[student])
            move_folder(plan.staged[key], directory)
        _enrol(folder, record, sheet)
        _claim_extensions(folder, record)
        in_download = {upload.key for upload in plan.found.uploads}
        record_times(folder, record, sheet, plan.given is not None, in_download, plan.staged)
        if plan.given and content:
            note_grades(record, plan.given, plan.before)
            write_if_changed(copy, content)
        record.save()


def _that_count(
    folder: ClassFolder,
    record: ImportLog,
    archive: Archive,
    found: Sorted,
    sheet: GradeSheet | None,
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


def _claim_extensions(folder: ClassFolder, record: ImportLog) -> None:
    """An extension given by name, before its student had an id, goes to the one of that name."""
    deadlines, uploads = Deadlines.load(folder, record.latest), record.uploads.values()
    for name in deadlines.extensions.keys() - set(folder.students(record.latest)):
        named = [upload.student for upload in uploads if name_key(upload.name) == name_key(name)]
        if len(named) == 1:
            deadlines.extensions.setdefault(named[0], deadlines.extensions.pop(name))
            deadlines.save(folder, record.latest)


def _enrol(folder: ClassFolder, record: ImportLog, sheet: GradeSheet | None) -> None:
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
