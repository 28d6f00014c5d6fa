"""The files in DIR/hub/exchange, where each student has a box. Only the service writes to them.

regmetrics/students/<name>/hand-ins/<assignment>/<time>/   the files, and nbgrader's timestamp.txt
regmetrics/students/<name>/emptier/<assignment>/<time>     that hand-in lacks earlier answers
regmetrics/students/<name>/feedback/<assignment>/<time>/   pages returned for that hand-in
regmetrics/students/<name>/collected/<assignment>          the time of the one in submitted/
regmetrics/students/<name>/delivered                       the version of the course in their server
regmetrics/hand-ins-are/<assignment>                       "open" or "closed", once the teacher says
"""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from regmetrics.classroom.folder import TIMESTAMP
from regmetrics.files import Files, write_files, write_if_changed

# nbgrader's format, which also sorts by time.
TIME_FORMAT = "%Y-%m-%d %H:%M:%S.%f UTC"
KEPT_MB = 250
KEPT_HAND_INS = 100
ABANDONED_SECONDS = 3600


def now() -> str:
    return datetime.now(UTC).strftime(TIME_FORMAT)


def time_of(hand_in: Path) -> datetime:
    """In UTC with no zone, as nbgrader keeps times."""
    return datetime.strptime(hand_in.name, TIME_FORMAT)


def student_id(username: str) -> str:
    """The Hub's username, with %-escapes for whatever cannot be in a folder's name."""
    unsafe = r"[^\w@+.-]|^\.|\.$"
    return re.sub(unsafe, lambda found: quote(found[0], safe="").replace(".", "%2E"), username)


class Exchange:
    def __init__(self, class_root: Path) -> None:
        self.root = class_root / "hub" / "exchange"
        self._students = self.root / "regmetrics" / "students"
        self._states = self.root / "regmetrics" / "hand-ins-are"

    def create(self) -> None:
        """Also clears away the drafts that a killed process left."""
        self.root.parent.mkdir(mode=0o700, exist_ok=True)
        self._students.mkdir(parents=True, exist_ok=True)
        for draft in self.root.glob("tmp*"):
            if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(draft)

    def box(self, student: str) -> "Box":
        return Box(self, self._students / student)

    def boxes(self) -> list["Box"]:
        return [Box(self, root) for root in sorted(self._students.glob("*"))]

    def is_open(self, assignment: str, at_first: bool) -> bool:
        state = read_note(self._states / assignment)
        return state == "open" if state else at_first

    def set_open(self, assignment: str, is_open: bool) -> None:
        write_if_changed(self._states / assignment, b"open" if is_open else b"closed")

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder on the same filesystem, from which a rename puts a whole thing in place."""
        with tempfile.TemporaryDirectory(dir=self.root) as scratch:
            yield Path(scratch)

    def store(self, files: Files, destination: Path) -> None:
        """Make a folder of just these files, whole, and on the disk by the time this returns."""
        with self.scratch() as scratch:
            draft = scratch / "new"
            write_files(draft, files)
            for path in [*draft.rglob("*"), draft]:
                _flush(path)
            destination.parent.mkdir(parents=True, exist_ok=True)
            if destination.exists():
                destination.rename(scratch / "old")
            draft.rename(destination)
            for folder in destination.relative_to(self.root).parents:
                _flush(self.root / folder)


class Box:
    """One student's part of the exchange."""

    def __init__(self, exchange: Exchange, root: Path) -> None:
        self.exchange, self.root, self.student = exchange, root, root.name

    def assignments(self) -> list[str]:
        """Those for which something was handed in."""
        return sorted({path.parent.name for path in self.root.glob("hand-ins/*/*")})

    def hand_ins(self, assignment: str) -> list[Path]:
        """Oldest first."""
        return sorted((self.root / "hand-ins" / assignment).glob("*"))

    def keep(self, assignment: str, files: Files, timestamp: str, is_emptier: bool) -> Path:
        """Store a hand-in. The oldest go when there are more than the stated limits allow."""
        if is_emptier:
            write_if_changed(self.root / "emptier" / assignment / timestamp, b"")
        hand_in = self.root / "hand-ins" / assignment / timestamp
        self.exchange.store({**files, TIMESTAMP: timestamp.encode()}, hand_in)
        size = 0
        for count, kept in enumerate(reversed(self.hand_ins(assignment)), start=1):
            size += sum(path.stat().st_size for path in kept.rglob("*"))
            if count > KEPT_HAND_INS or size > KEPT_MB * 2**20:
                with self.exchange.scratch() as scratch:
                    kept.rename(scratch / "old")
        return hand_in

    def is_emptier(self, hand_in: Path) -> bool:
        return (self.root / "emptier" / hand_in.parent.name / hand_in.name).exists()

    def feedback(self, assignment: str) -> Path | None:
        """The folder of pages that was returned last."""
        returned = (self.root / "feedback" / assignment).glob("*")
        return max(returned, key=lambda folder: folder.stat().st_mtime_ns, default=None)

    def give_feedback(self, assignment: str, pages: Files) -> None:
        graded = self.collected(assignment) or "feedback"
        self.exchange.store(pages, self.root / "feedback" / assignment / graded)

    def collected(self, assignment: str) -> str:
        return read_note(self.root / "collected" / assignment)

    def note_collected(self, hand_in: Path) -> None:
        write_if_changed(self.root / "collected" / hand_in.parent.name, hand_in.name.encode())

    def delivered(self) -> str:
        return read_note(self.root / "delivered")

    def note_delivered(self, version: str) -> None:
        write_if_changed(self.root / "delivered", version.encode())


def read_note(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip() if path.is_file() else ""


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
