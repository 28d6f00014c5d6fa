"""The zip that a school's system gives, within limits, and one student's part of it."""

import shutil
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from regmetrics.course.class_folder import SECRET, TIMESTAMP
from regmetrics.errors import UserError
from regmetrics.kit.language import N_
from regmetrics.sentences import Sentence
from regmetrics.submissions.zip_names import entry_parts

MB = 2**20
MAX_MB = 2000
MAX_FILES = 50_000
MAX_DEPTH = 8
MAX_NAME = 60
UNREADABLE = (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)


class System(StrEnum):
    MOODLE = "moodle"
    CANVAS = "canvas"
    OTHER = "other"


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    info: ZipInfo

    @property
    def path(self) -> str:
        return "/".join(self.parts)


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
        archive = Archive(path, zipped)
        if len(zipped.filelist) > MAX_FILES or megabytes(zipped.filelist) > MAX_MB:
            raise archive.past_the_limit()
        yield archive


def files_in(zipped: ZipFile) -> list[Entry]:
    """In order of name, without folders or what macOS adds."""
    infos = sorted(zipped.filelist[:MAX_FILES], key=lambda info: info.filename)
    entries = []
    for info in infos:
        parts = entry_parts(info)
        if parts and "__MACOSX" not in parts and not info.filename.endswith(("/", "\\")):
            # Whose a file is shows near the top of its path, and what it is near the end.
            del parts[2 * MAX_DEPTH : -MAX_DEPTH]
            entries.append(Entry(tuple(parts), info))
    return entries


def open_entry(zipped: ZipFile, info: ZipInfo) -> IO[bytes]:
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile("zipfile unpacks the other methods with no bound on memory")
    return zipped.open(info)


def megabytes(infos: Iterable[ZipInfo]) -> float:
    """zipfile stops reading an entry at the size that it declares, so these sizes hold."""
    return sum(info.file_size for info in infos) / MB


def key_of(system: System, number: str) -> str:
    """What tells one upload from every other of its assignment."""
    return number if system is System.MOODLE else f"{system}-{number}"
