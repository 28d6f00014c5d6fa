"""What the class remembers of the school's system, so that a later `grade` needs no options."""

from pathlib import Path

import msgspec

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.lms.downloads.uploads import StudentUpload
from regmetrics.lms.grades.history import AssignmentLog
from regmetrics.lms.grades.sheet import GradeSheet
from regmetrics.lms.systems import read_sheet


class _StoredLog(msgspec.Struct, omit_defaults=True):
    latest: str
    assignments: dict[str, AssignmentLog] = {}
    written: list[str] = []
    """The digest of each file of grades that we have written, to know it if it is given back."""
    imported: dict[str, list[StudentUpload]] = {}
    """Format 1 has only this."""


class ImportLog:
    """As the class has it stored. The files to upload are for the assignment imported `latest`."""

    def __init__(self, folder: ClassFolder) -> None:
        self._path, stored = folder.state / "moodle" / "imported.json", _StoredLog("")
        try:
            if self._path.is_file():
                stored = msgspec.json.decode(self._path.read_bytes(), type=_StoredLog)
        except msgspec.DecodeError as error:
            cause = f"{self._path} is damaged; delete it, and give the download again."
            raise UserError(cause) from error
        self.latest, self.assignments = stored.latest, stored.assignments
        self.written = set(stored.written)
        for name, uploads in stored.imported.items():
            self.assignments[name] = AssignmentLog({one.key: one for one in uploads})

    def save(self) -> None:
        stored = msgspec.json.encode(
            _StoredLog(self.latest, self.assignments, sorted(self.written))
        )
        write_if_changed(self._path, msgspec.json.format(stored, indent=1))

    def of(self, assignment: str) -> AssignmentLog:
        return self.assignments.setdefault(assignment, AssignmentLog())

    @property
    def uploads(self) -> dict[str, StudentUpload]:
        """Those of the latest assignment."""
        return self.of(self.latest).uploads

    def sheet_copy(self, assignment: str) -> Path:
        return self._path.with_name(f"{assignment}.csv")

    def sheet(self, assignment: str) -> GradeSheet | None:
        """The last worksheet or gradebook given for an assignment."""
        path = self.sheet_copy(assignment)
        return read_sheet(path, assignment) if path.is_file() else None
