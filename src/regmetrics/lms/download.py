"""Moodle's "Download all submissions", in each of its layouts."""

import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from regmetrics.course.class_folder import SECRET, TIMESTAMP
from regmetrics.errors import UserError

MAX_MB = 2000
MAX_FILES = 50_000
MAX_DEPTH = 8
MAX_NAME = 60

# The first such mark counts: the student chose all that follows it. Only the group of those
# who are in no group has no number.
_ENTRY = re.compile(
    r"(?:^|/)(?P<name>[^/]*?)(?:_(?P<number>[0-9]{1,18}))?_assignsubmission_(?P<kind>[a-z]+)"
    r"(?:[_/](?P<file>.*))?$",
    re.DOTALL,
)
_UNREADABLE = (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)


@dataclass(frozen=True)
class Upload:
    """What one participant or group handed in. `files` is empty for text typed into Moodle."""

    number: str
    name: str
    files: dict[PurePosixPath, ZipInfo] = field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        contents = [(str(path), entry.CRC, entry.file_size) for path, entry in self.files.items()]
        return sha256(ascii(sorted(contents)).encode()).hexdigest()


@dataclass(frozen=True)
class Download:
    path: Path
    archive: ZipFile
    uploads: list[Upload]

    def unpack(self, upload: Upload, directory: Path) -> None:
        for name, entry in upload.files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                with self.archive.open(entry) as packed, (directory / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
            except _UNREADABLE as error:
                raise UserError(
                    f"{self.path} is damaged or has a password; download it from Moodle again."
                ) from error


@contextmanager
def open_download(path: Path, submission_mb: int) -> Iterator[Download]:
    if not path.is_file():
        raise UserError(f"There is no file {path}; --moodle takes the zip that Moodle downloads.")
    try:
        archive = ZipFile(path)
    except _UNREADABLE as error:
        raise UserError(f"{path} is not a zip file, or was cut short.") from error
    with archive:
        entries = archive.infolist()
        if len(entries) > MAX_FILES or _megabytes(entries) > MAX_MB:
            raise UserError(
                f"{path} is past the limit of {MAX_MB} MB unpacked and {MAX_FILES} files; "
                "download the submissions in parts."
            )
        uploads = _uploads(entries)
        if not any(upload.files for upload in uploads):
            raise UserError(
                f"{path} holds no file named as Moodle names submissions; "
                'use "Download all submissions".'
            )
        for upload in uploads:
            if _megabytes(list(upload.files.values())) > submission_mb:
                raise UserError(
                    f"In {path}, the files of {upload.name!r} are past the limit of "
                    f"{submission_mb} MB (c.RegMetrics.submission_mb in nbgrader_config.py)."
                )
        yield Download(path, archive, uploads)


def _megabytes(entries: list[ZipInfo]) -> float:
    """zipfile stops reading an entry at the size that it declares, so these sizes hold."""
    return sum(entry.file_size for entry in entries) / 2**20


def _uploads(entries: list[ZipInfo]) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    taken: dict[str, dict[str, bool]] = {}
    for entry in sorted(entries, key=lambda entry: entry.filename):
        name = entry.filename.replace("\\", "/")
        found = _ENTRY.search(name)
        if not found or name.endswith("/") or name.startswith("__MACOSX/"):
            continue
        number = str(int(found["number"] or 0))
        upload = uploads.setdefault(number, Upload(number, found["name"]))
        if found["kind"] == "file":
            # A student's own timestamp.txt must not pass for nbgrader's.
            names = taken.setdefault(number, {TIMESTAMP: False, SECRET: False})
            upload.files[_free_path(found["file"] or "", names)] = entry
    return list(uploads.values())


def _free_path(name: str, taken: dict[str, bool]) -> PurePosixPath:
    """A path inside the student's folder that any system can hold and no other entry has.

    `taken` says of each path given out so far whether it is a folder.
    """
    parts = [_portable(part) for part in name.split("/") if part.strip(". ")][-MAX_DEPTH:]
    parts = parts or ["file"]
    path = PurePosixPath()
    for depth, part in enumerate(parts, start=1):
        is_folder, free, copy = depth < len(parts), path / part, 1
        while (key := str(free).casefold()) in taken and not (is_folder and taken[key]):
            copy = max(copy + 1, len(taken) if copy > 9 else 0)
            free = path / f"{copy}-{part}"
        taken[key], path = is_folder, free
    return path


def _portable(part: str) -> str:
    return re.sub(r'[\x00-\x1f<>:"|?*]', "_", part).rstrip(". ")[-MAX_NAME:]
