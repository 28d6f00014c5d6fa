"""Saying again what the last round found, where nothing that it read or wrote has changed.

That needs only the size and times of each file of the class. Any doubt means a whole round.
"""

import hashlib
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from regmetrics.classroom.folder import ClassFolder
from regmetrics.files import file_status, write_if_changed
from regmetrics.grading.rules import software_digest

_FILE = "last-round.txt"
_GRADEBOOK = "gradebook.db"
# A round changes none of these, so a change meanwhile is one that it may have missed.
_READ = ("source/", "release/", "submitted/", ".regmetrics/deadlines/", ".regmetrics/moodle/")
_IGNORED = {f".regmetrics/{_FILE}", ".regmetrics/lock", ".git", ".venv", "hub"}

Listing = dict[str, object]


class LastRound:
    """Make it with the class's lock held, before a round with these `options`."""

    def __init__(self, folder: ClassFolder, options: dict[str, Any]) -> None:
        self._folder, self._path = folder, folder.state / _FILE
        settings = {name: section for name, section in folder.config.items() if section}
        terminal = (shutil.get_terminal_size().columns, sys.stdout.encoding, sys.stdout.isatty())
        self._conditions = ascii((settings, options, terminal, time.tzname))
        self._before, self._marks = self._listing(), tuple[int, ...]()

    def summary(self) -> str:
        """What to print in place of a round. Empty if one is needed."""
        if not (self._before and self._path.is_file()):
            return ""
        digest, _, text = self._path.read_text("utf-8", "replace").partition("\n")
        return text if digest == self._digest(self._before) else ""

    def note_marks(self, _folder: ClassFolder) -> None:
        """Call it before the round reads the marks, as a teacher may give more at any time."""
        if self._before:
            self._marks = file_status(self._folder.root / _GRADEBOOK)

    def keep(self, summary: str) -> None:
        after = self._listing()
        changed = (name for name, _status in self._before.items() ^ after.items())
        is_current = after.get(_GRADEBOOK) == self._marks
        if self._before and is_current and not any(name.startswith(_READ) for name in changed):
            text = f"{self._digest(after)}\n{summary}"
            write_if_changed(self._path, text.encode(errors="replace"))

    def _digest(self, files: Listing) -> str:
        whole = ascii((software_digest(), self._conditions, sorted(files.items())))
        return hashlib.sha256(whole.encode()).hexdigest()

    def _listing(self) -> Listing:
        """Empty for a class whose marks may depend on something outside its folder."""
        config = self._folder.config
        has_own_layout = config.CourseDirectory.keys() - {"root", "course_id"}
        if not (has_own_layout or config.AssignLatePenalties or config.IncludeHeaderFooter):
            with suppress(OSError):
                return dict(_files_under(str(self._folder.root), ""))
        return {}


def _files_under(folder: str, prefix: str) -> Iterator[tuple[str, object]]:
    # pathlib would take several times as long over the 30,000 entries of a large class.
    for entry in list(os.scandir(folder)):
        name = prefix + entry.name
        if name in _IGNORED or entry.name in (".lock", "__pycache__"):
            continue
        if not entry.is_dir():
            yield name, file_status(entry.path)
        elif entry.is_symlink():
            raise OSError(f"{name} leads out of the class")
        else:
            yield name, ()
            yield from _files_under(entry.path, f"{name}/")
