"""The zip that a school's system gives, within limits, and one student's part of it."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZipFile, ZipInfo

from regmetrics.classroom.folder import SECRET, TIMESTAMP
from regmetrics.errors import UserError
from regmetrics.kit.language import N_
from regmetrics.sentences import Sentence
from regmetrics.submissions.archives import MAX_DEPTH, UNREADABLE, files_in, megabytes, open_entry

MAX_MB = 2000
MAX_FILES = 50_000
MAX_NAME = 60


class System(StrEnum):
    MOODLE = "moodle"
    CANVAS = "canvas"
    OTHER = "other"


@dataclass
class Upload:
    """What one student or group handed in. `files` is empty for text typed into the system.

    `number` is the system's own id for them, or their name where it gives none.
    """

    system: System
    number: str
    name: str
    is_late: bool = False
    files: dict[PurePosixPath, ZipInfo] = field(default_factory=dict)
    # Whether each path given out is a folder. A student's own timestamp.txt must not pass for ours.
    _taken: dict[str, bool] = field(default_factory=lambda: {TIMESTAMP: False, SECRET: False})

    @property
    def key(self) -> str:
        return key_of(self.system, self.number)

    @property
    def fingerprint(self) -> str:
        contents = [(str(path), entry.CRC, entry.file_size) for path, entry in self.files.items()]
        return sha256(ascii(sorted(contents)).encode()).hexdigest()

    def add(self, parts: Sequence[str], info: ZipInfo) -> None:
        """Give a file a path in the student's folder that is short and that no other has."""
        parts = [part[-MAX_NAME:] for part in parts if part][-MAX_DEPTH:] or ["file"]
        path, taken = PurePosixPath(), self._taken
        for depth, part in enumerate(parts, start=1):
            is_folder, free, copy = depth < len(parts), path / part, 1
            while (key := str(free).casefold()) in taken and not (is_folder and taken[key]):
                copy = max(copy + 1, len(taken) if copy > 9 else 0)
                free = path / f"{copy}-{part}"
            taken[key], path = is_folder, free
        self.files[path] = info


@dataclass
class Sorted:
    """A download sorted by student. `layout` says how, given the `count` and the `assignment`."""

    layout: str
    uploads: list[Upload]
    remarks: dict[str, list[str]] = field(default_factory=dict)


class Archive:
    def __init__(self, path: Path, zipped: ZipFile) -> None:
        self.path, self._zipped = path, zipped
        if len(zipped.filelist) > MAX_FILES or megabytes(zipped.filelist) > MAX_MB:
            raise self.past_the_limit()
        self.entries = files_in(zipped)

    @contextmanager
    def open(self, info: ZipInfo) -> Iterator[IO[bytes]]:
        try:
            with open_entry(self._zipped, info) as packed:
                yield packed
        except UNREADABLE as error:
            raise self.refusal(
                N_("{file} is damaged or has a password; download it again.")
            ) from error

    def unpack(self, upload: Upload, directory: Path) -> None:
        for name, info in upload.files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            with self.open(info) as packed, (directory / name).open("wb") as file:
                shutil.copyfileobj(packed, file)

    def refusal(self, template: str, in_terminal: str = "", **values: object) -> UserError:
        return UserError(Sentence(template, in_terminal, file=self.path.name, **values))

    def past_the_limit(self) -> UserError:
        return self.refusal(
            N_(
                "{file} is past the limit of {megabytes} MB unpacked and {count} files; "
                "download the submissions in parts."
            ),
            megabytes=MAX_MB,
            count=MAX_FILES,
        )


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    if path.is_dir():
        raise UserError(f"{path} is a folder; give the zip, as it was downloaded.")
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    try:
        zipped = ZipFile(path)
    except UNREADABLE as error:
        cause = N_("{file} is not a zip file, or was cut short.")
        raise UserError(Sentence(cause, file=path.name)) from error
    with zipped:
        yield Archive(path, zipped)


def key_of(system: System, number: str) -> str:
    """What tells one upload from every other of its assignment."""
    return number if system is System.MOODLE else f"{system}-{number}"
