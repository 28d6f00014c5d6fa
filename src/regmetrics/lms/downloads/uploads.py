"""A download shared out: what each student or group handed in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from pathlib import PurePosixPath
from zipfile import ZipInfo

import msgspec

from regmetrics.classroom.folder import SECRET, TIMESTAMP
from regmetrics.submissions.archives import MAX_DEPTH

MAX_NAME = 60
# The `system` of work that is known only by a folder's name, or by a name typed in it.
OTHER = "other"


class StudentUpload(msgspec.Struct, dict=True):
    """One student's or group's work, as the download names it and the import log keeps it.

    `number` is the system's id for them, or their name where it gives none, and `student` ours.
    """

    number: str
    name: str
    system: str = "moodle"  # Format 1 knew no other.
    student: str = ""
    fingerprint: str = ""
    handed_in: datetime | None = None
    is_late: bool = False
    too_large: bool = False
    """Later work came that was past the size limit."""
    dated: tuple[int, ...] = ()
    """The time of its newest file, as the zip gives it: year, month, day and so on."""

    @property
    def key(self) -> str:
        return key_of(self.system, self.number)

    @cached_property
    def files(self) -> dict[PurePosixPath, ZipInfo]:
        """By path in the student's folder. Empty for text typed into the system, and in the log."""
        return {}

    @cached_property
    def _is_folder(self) -> dict[str, bool]:
        """For each path given out. A student's own timestamp.txt must not pass for ours."""
        return {TIMESTAMP: False, SECRET: False}

    def add(self, parts: Sequence[str], info: ZipInfo) -> None:
        """Give a file a path in the student's folder that is short and that no other has."""
        parts = [part[-MAX_NAME:] for part in parts if part][-MAX_DEPTH:] or ["file"]
        path, taken = PurePosixPath(), self._is_folder
        for depth, part in enumerate(parts, start=1):
            is_folder, free, copy = depth < len(parts), path / part, 1
            while (key := str(free).casefold()) in taken and not (is_folder and taken[key]):
                copy = max(copy + 1, len(taken) if copy > 9 else 0)
                free = path / f"{copy}-{part}"
            taken[key], path = is_folder, free
        self.files[path] = info
        self.dated = max(self.dated, info.date_time)

    def take_fingerprint(self) -> None:
        contents = [(str(path), entry.CRC, entry.file_size) for path, entry in self.files.items()]
        self.fingerprint = sha256(ascii(sorted(contents)).encode()).hexdigest()


@dataclass
class Download:
    """`layout` tells the teacher how it was read, given the `count` and the `assignment`."""

    layout: str
    uploads: list[StudentUpload]
    notes: dict[str, list[str]] = field(default_factory=dict)


def key_of(system: str, number: str) -> str:
    """What tells one upload from every other of its assignment. Stored logs have Moodle's bare."""
    return f"{system}-{number}".removeprefix("moodle-")
