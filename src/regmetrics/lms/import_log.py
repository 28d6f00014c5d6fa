"""What the class remembers of the school's system, so that a later `grade` needs no options."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.lms.downloads.archive import System, key_of
from regmetrics.lms.grades.sheet import GradeSheet
from regmetrics.lms.sheet_reader import read_columns, read_sheet

FORMAT = 3


class Imported(msgspec.Struct):
    """An upload that is in submitted/. `number` and `name` are the download's."""

    number: str
    name: str
    student: str
    fingerprint: str
    system: System = System.MOODLE
    handed_in: datetime | None = None
    is_late: bool = False
    too_large: bool = False
    """Later work came that was past the size limit."""
    dated: tuple[int, ...] = ()
    """The time of its newest file, as the zip gives it: year, month, day and so on."""

    @property
    def key(self) -> str:
        return key_of(self.system, self.number)


class GradeHistory(msgspec.Struct):
    """What tells a grade of ours from the teacher's own, in one row of the sheet."""

    offered: list[float] = []
    is_in_a_file: bool = False
    """The row has been written for upload since the sheet was given."""
    seen_work: str | None = None
    """The fingerprint of the work that the sheet's grade was given to, "" if to none."""
    is_taken_back: bool = False
    """The row has no grade because the teacher removed it."""
    deducted_from: float | None = None
    """The grade of ours from which Canvas's late policy made the sheet's."""


class AssignmentLog(msgspec.Struct):
    uploads: dict[str, Imported] = {}
    grades: dict[str, GradeHistory] = {}


class _Saved(msgspec.Struct, omit_defaults=True):
    latest: str
    format: int = 1
    assignments: dict[str, AssignmentLog] = {}
    imported: dict[str, list[Imported]] = {}
    """Format 1 has only this."""


@dataclass
class ImportLog:
    """The files to upload are for the assignment imported `latest`."""

    directory: Path
    latest: str
    assignments: dict[str, AssignmentLog]

    @classmethod
    def load(cls, folder: ClassFolder) -> "ImportLog":
        record = cls(folder.state / "moodle", "", {})
        if not record._path.is_file():
            return record
        try:
            saved = msgspec.json.decode(record._path.read_bytes(), type=_Saved)
        except msgspec.DecodeError as error:
            raise UserError(
                f"{record._path} is damaged; delete it, and give the download again."
            ) from error
        if saved.format > FORMAT:
            raise UserError(f"{folder.root} was graded by a newer regmetrics; upgrade to open it.")
        record.latest, record.assignments = saved.latest, saved.assignments
        for name, uploads in saved.imported.items():
            record.assignments[name] = AssignmentLog({one.key: one for one in uploads})
        return record

    def save(self) -> None:
        saved = msgspec.json.encode(_Saved(self.latest, FORMAT, self.assignments))
        write_if_changed(self._path, msgspec.json.format(saved, indent=1))

    @property
    def log(self) -> AssignmentLog:
        """That of the latest assignment."""
        return self.assignments.setdefault(self.latest, AssignmentLog())

    @property
    def uploads(self) -> dict[str, Imported]:
        return self.log.uploads

    def sheet_copy(self, assignment: str) -> Path:
        return self.directory / f"{assignment}.csv"

    def sheet(self, assignment: str) -> GradeSheet | None:
        """The last worksheet or gradebook given for an assignment."""
        path = self.sheet_copy(assignment)
        return read_sheet(read_columns(path), path.name, assignment) if path.is_file() else None

    @property
    def _path(self) -> Path:
        return self.directory / "imported.json"
