"""Due dates: typed in local time, kept in UTC as nbgrader keeps them."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.files import write_if_changed


class Reported(msgspec.Struct, frozen=True):
    """What the school's system says of one hand-in."""

    seconds_late: float
    handed_in: datetime | None = None
    extension: datetime | None = None


class Deadlines(msgspec.Struct):
    """What nbgrader's gradebook has no place for, about one assignment's dates, by student.

    It cannot hold an extension for a student who is yet to be graded, nor the word of the school's
    system. `due_when_reported` is the class's due date when that word first came.
    """

    extensions: dict[str, datetime] = {}
    reported: dict[str, Reported] = {}
    due_when_reported: datetime | None = None

    def due_for(
        self, student: str, due: datetime | None, extension: timedelta | None = None
    ) -> datetime | None:
        """The student's own date, from the class's and any extension in nbgrader's gradebook."""
        if granted := self.extensions.get(student):
            return max(granted, due or granted)
        return due and due + (extension or timedelta())

    @classmethod
    def load(cls, folder: ClassFolder, assignment: str) -> "Deadlines":
        path = _path(folder, assignment)
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls) if path.is_file() else cls()
        except msgspec.DecodeError as error:
            raise UserError(
                f"{path} is damaged; delete it, then set the extensions again."
            ) from error

    def save(self, folder: ClassFolder, assignment: str) -> None:
        write_if_changed(_path(folder, assignment), msgspec.json.encode(self))


def _path(folder: ClassFolder, assignment: str) -> Path:
    return folder.state / "deadlines" / f"{assignment}.json"


def parse_due(text: str) -> datetime:
    """A date with no time means the end of that day. Year first: 01/02 reads two ways."""
    refusal = UserError(
        f"{text!r} is not a due date; write it as 2027-03-15 or '2027-03-15 23:59'."
    )
    found = re.fullmatch(
        r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:(?:\s+|T)(\d\d?)(:\d\d.*))?", text.strip()
    )
    if not found:
        raise refusal
    year, month, day, hour, rest = found.groups()
    time = f"{hour:0>2}{rest}" if hour else "23:59:59"
    try:
        due = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2} {time}")
        return due.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        raise refusal from None
