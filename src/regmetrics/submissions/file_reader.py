"""The files of a submission, those in its archives included. Nothing is unpacked to disk."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from regmetrics.files import is_ignored, walk
from regmetrics.submissions.archives import TooLarge, as_zip_file, files_in, is_archive, read_entry
from regmetrics.submissions.notes import Flagged, Note, note

MOST_FILES = 5000
DEEPEST_ARCHIVE = 3
_CLUTTER = [".*", "__MACOSX", "__pycache__", "venv", "site-packages", "node_modules"]


@dataclass
class SubmittedFiles:
    content: dict[PurePosixPath, bytes] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)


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
                self.files.notes.append(note(Flagged.UNREADABLE, file=name))
            else:
                self._reserve(path.stat().st_size)
                self.files.content[name] = path.read_bytes()

    def digest(self) -> str:
        digest = hashlib.sha256(ascii([each.kind for each in self.files.notes]).encode())
        for name, content in self.files.content.items():
            digest.update(ascii((str(name), len(content))).encode())
            digest.update(content)
        return digest.hexdigest()

    def open_archives(self) -> None:
        for name in list(self.files.content):
            self._open(name, depth=0)

    def _open(self, name: PurePosixPath, depth: int) -> None:
        """An archive with no notebook in it is a data file, which the notebook may read."""
        if not is_archive(name.name):
            return
        packed = self.files.content[name]
        try:
            zipped = as_zip_file(name.name, packed, self._room + len(packed))
            found = files_in(zipped)
            if not any(entry.is_named_as_work for entry in found):
                return
            del self.files.content[name]
            self._room += len(packed)
            if depth == DEEPEST_ARCHIVE:
                self.files.notes.append(note(Flagged.TOO_DEEP, file=name, count=DEEPEST_ARCHIVE))
                return
            for entry in found:
                if not any(is_ignored(p, self._ignored) for p in entry.parts):
                    self._reserve(entry.info.file_size)
                    inner = name.joinpath(*entry.parts)
                    self.files.content[inner] = read_entry(zipped, entry.info)
                    self._open(inner, depth + 1)
        except TooLarge:
            raise
        except Exception:
            self.files.notes.append(note(Flagged.BAD_ARCHIVE, file=name))

    def _reserve(self, size: int) -> None:
        self._room -= size
        if self._room < 0 or len(self.files.content) >= MOST_FILES:
            raise TooLarge
