"""The files of a submission, those in its zip archives included. Nothing is unpacked to disk."""

import hashlib
import io
import os
import zipfile
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from regmetrics.files import is_ignored, walk
from regmetrics.submissions.notes import Remark, remark

MOST_FILES = 5000
DEEPEST_ARCHIVE = 3
_CLUTTER = [".*", "__MACOSX", "__pycache__", "venv", "site-packages", "node_modules"]
_OTHER_ARCHIVES = (".rar", ".7z", ".tgz", ".tar", ".tar.gz")


class TooLarge(Exception):
    pass


@dataclass
class SubmittedFiles:
    content: dict[PurePosixPath, bytes] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)


class FileReader:
    """Reads one submission, and raises TooLarge as soon as it passes the limits."""

    def __init__(self, ignored: list[str], megabytes: int) -> None:
        self._ignored = [*_CLUTTER, *ignored]
        self._room = megabytes * 2**20
        self.files = SubmittedFiles()

    def read_folder(self, folder: Path) -> None:
        for path in walk(folder, self._ignored):
            name = PurePosixPath(path.relative_to(folder).as_posix())
            if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
                self._remark("unreadable", name)
            else:
                self._reserve(path.stat().st_size)
                self.files.content[name] = path.read_bytes()

    def digest(self) -> str:
        digest = hashlib.sha256(ascii(self.files.remarks).encode())
        for name, content in self.files.content.items():
            digest.update(ascii((str(name), len(content))).encode())
            digest.update(content)
        return digest.hexdigest()

    def open_archives(self) -> None:
        content = self.files.content
        for _depth in range(DEEPEST_ARCHIVE):
            for name in [name for name in content if name.suffix.lower() == ".zip"]:
                if not self._is_data(name):
                    self._open_archive(name, content.pop(name))
        for name in content:
            if name.name.lower().endswith(_OTHER_ARCHIVES):
                self._remark("bad-archive", name)

    def _is_data(self, name: PurePosixPath) -> bool:
        """An archive with no notebook in it is a data file, which the notebook may read."""
        try:
            names = zipfile.ZipFile(io.BytesIO(self.files.content[name])).namelist()
        except Exception:
            return False
        return not any(".ipynb" in each.lower() or each.lower().endswith(".zip") for each in names)

    def _open_archive(self, name: PurePosixPath, packed: bytes) -> None:
        self._room += len(packed)
        try:
            archive = zipfile.ZipFile(io.BytesIO(packed))
            for entry in archive.infolist():
                parts = [part for part in _parts(entry.filename) if part not in ("", ".", "..")]
                if entry.is_dir() or not parts or any(is_ignored(p, self._ignored) for p in parts):
                    continue
                self._reserve(entry.file_size)
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    # zipfile unpacks the other methods with no bound on memory.
                    raise zipfile.BadZipFile
                with archive.open(entry) as member:
                    self.files.content[name.joinpath(*parts)] = member.read(entry.file_size)
        except TooLarge:
            raise
        except Exception:
            self._remark("bad-archive", name)

    def _reserve(self, size: int) -> None:
        self._room -= size
        if self._room < 0 or len(self.files.content) >= MOST_FILES:
            raise TooLarge

    def _remark(self, kind: str, name: PurePosixPath) -> None:
        self.files.remarks.append(remark(kind, file=name))


def _parts(name: str) -> list[str]:
    # Old Windows tools write backslashes, and a drive's colon would make the path absolute there.
    return name.replace("\\", "/").replace(":", "_").split("/")
