"""Reading a download and a sheet, and working out all that they would change. Nothing is stored."""

from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from regmetrics.classroom.folder import ClassFolder
from regmetrics.kit.language import N_
from regmetrics.lms.downloads.archive import Archive
from regmetrics.lms.downloads.uploads import Download, StudentUpload
from regmetrics.lms.grades.sheet import GradeSheet, match, table_digest
from regmetrics.lms.import_log import ImportLog
from regmetrics.lms.importing.which_assignment import which_assignment
from regmetrics.lms.student_identity import give_student_ids
from regmetrics.lms.systems import (
    numbers_each_assignment,
    read_download,
    read_sheet,
    recognise_sheet,
)
from regmetrics.sentences import Sentence
from regmetrics.submissions.archives import megabytes

NOT_IN_DOWNLOAD = N_("Not in this download, so their earlier work stands")
OUR_OWN = N_(
    "{file} is a file that was written here for you to upload; give the worksheet or gradebook "
    "as you download it from your school's system."
)
TOO_LARGE = N_("Left out, as their files are past the limit of {megabytes} MB (submission_mb)")


class ImportPlan:
    """The import of `files` into `assignment`. It lasts as long as `stack`.

    `log` is as the import would leave it. `before` has the assignment's earlier uploads, and
    `staged` the folder where each new or changed one is unpacked, both by key. `given` is the new
    sheet, and `sheet` is that or else the `earlier_sheet`.
    """

    def __init__(
        self,
        stack: ExitStack,
        folder: ClassFolder,
        zipped: Path | None,
        worksheet: Path | None,
        asked: str | None,
    ) -> None:
        self.folder, self.worksheet, self.log = folder, worksheet, ImportLog(folder)
        self.files = ", ".join(path.name for path in (zipped, worksheet) if path)
        self.archive, self.download = None, Download("", [])
        if worksheet and table_digest(table := recognise_sheet(worksheet)[1]) in self.log.written:
            raise table.refusal(OUR_OWN)
        if zipped:
            self.archive = stack.enter_context(
                closing(Archive(zipped, folder.settings.submission_mb))
            )
            known = {key for each in self.log.assignments.values() for key in each.uploads}
            self.download = read_download(self.archive, known, folder.assignments())
        for upload in self.download.uploads:
            upload.take_fingerprint()
        name = which_assignment(folder, self.log, asked, self.archive, self.download, worksheet)
        self.assignment = self.log.latest = name
        self.before, self.earlier_sheet = dict(self.log.uploads), self.log.sheet(name)
        self.given = self._read_sheet(worksheet) if worksheet else None
        self.sheet = self.given or self.earlier_sheet
        self.staged: dict[str, Path] = {}
        if self.archive:
            self._stage(
                self.archive, Path(stack.enter_context(TemporaryDirectory(dir=folder.state)))
            )

    def replaced_work(self, upload: StudentUpload) -> Path:
        """Where a student's earlier work is kept, in folders numbered from 1."""
        if numbers_each_assignment(upload.system):
            return self.folder.root / upload.system / "replaced" / upload.number
        return self.folder.root / "replaced" / upload.student / self.assignment

    def _read_sheet(self, path: Path) -> GradeSheet:
        sheet = read_sheet(path, self.assignment)
        if not (uploads := self.download.uploads or list(self.before.values())):
            cause = N_("{file} needs the submissions too: give their download with it.")
            raise sheet.table.refusal(cause)
        pairs = match(sheet, uploads)
        # Where each assignment numbers its students afresh, another's numbers can fit by chance.
        unlike = [one for one, upload in pairs if one.has_another_name(upload)]
        if not pairs or (numbers_each_assignment(sheet.system) and 2 * len(unlike) >= len(pairs)):
            cause = N_(
                "{file} seems to be from another assignment or system: its participants are not "
                "those of the download."
            )
            raise sheet.table.refusal(cause)
        return sheet

    def _stage(self, archive: Archive, scratch: Path) -> None:
        """Enter the uploads that count in the log, and unpack aside those that have changed."""
        uploads = self._uploads_that_count(archive)
        self.log.uploads.update({upload.key: upload for upload in uploads})
        for upload in uploads:
            if earlier := self.before.get(upload.key):
                upload.student, upload.handed_in = earlier.student, earlier.handed_in
        give_student_ids(self.log, self.sheet)
        for upload in uploads:
            earlier = self.before.get(upload.key)
            directory = self.folder.path("submitted", upload.student, self.assignment)
            if earlier and earlier.fingerprint == upload.fingerprint and directory.is_dir():
                upload.dated = earlier.dated or upload.dated
            else:
                self.staged[upload.key] = scratch / upload.student
                archive.unpack(upload, self.staged[upload.key])
        keys = {upload.key for upload in self.download.uploads}
        missing = [one.name for key, one in self.before.items() if key not in keys]
        self.download.notes[NOT_IN_DOWNLOAD] = missing

    def _uploads_that_count(self, archive: Archive) -> list[StudentUpload]:
        """Without drafts, which the files to upload mention, and work past the size limit."""
        limit, pairs = archive.submission_mb, match(self.sheet, self.download.uploads)
        held = {upload.key for _one, upload in pairs}
        held -= {upload.key for one, upload in pairs if not one.held}
        counted, too_large = [], []
        for upload in self.download.uploads:
            if megabytes(upload.files.values()) > limit:
                too_large.append(upload.name)
                if upload.key in self.before:
                    self.before[upload.key].too_large = True
            elif upload.key not in held:
                counted.append(upload)
        self.download.notes[Sentence(TOO_LARGE, megabytes=limit)] = too_large
        if counted or self.before:
            return counted
        cause = N_("{file} holds only work that Moodle does not have as submitted, such as drafts.")
        if too_large:
            cause = N_(
                "In {file}, the files of {names} are past the limit of {megabytes} MB "
                "(c.RegMetrics.submission_mb in nbgrader_config.py)."
            )
        raise archive.refusal(cause, names=", ".join(too_large[:3]), megabytes=limit)
