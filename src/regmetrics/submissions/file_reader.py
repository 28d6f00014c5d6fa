"""The files of a submission, those in its archives included. Nothing is unpacked to disk."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from regmetrics.files import is_ignored, walk
from regmetrics.submissions.archives import TooLarge, as_zip_file, files_in, is_archive, read_entry
from regmetrics.submissions.notes import Remark, remark

MOST_FILES = 5000
DEEPEST_ARCHIVE = 3
_CLUTTER = [".*", "__MACOSX", "__pycache__", "venv", "site-packages", "node_modules"]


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
        unseen = list(self.files.content)
        for depth in range(DEEPEST_ARCHIVE + 1):
            before = set(self.files.content)
            for name in unseen:
                if is_archive(name.name):
                    self._open_archive(name, is_too_deep=depth == DEEPEST_ARCHIVE)
            unseen = [name for name in self.files.content if name not in before]

    def _open_archive(self, name: PurePosixPath, is_too_deep: bool) -> None:
        """An archive with no notebook in it is a data file, which the notebook may read."""
        packed = self.files.content[name]
        try:
            zipped = as_zip_file(name.name, packed, self._room + len(packed))
            found = files_in(zipped)
            if not any(entry.is_named_as_work for entry in found):
                return
            del self.files.content[name]
            self._room += len(packed)
            if is_too_deep:
                self.files.remarks.append(remark("too-deep", file=name, count=DEEPEST_ARCHIVE))
                return
            for entry in found:
                if not any(is_ignored(p, self._ignored) for p in entry.parts):
                    self._reserve(entry.info.file_size)
                    self.files.content[name.joinpath(*entry.parts)] = read_entry(zipped, entry.info)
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
