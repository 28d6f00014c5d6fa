"""The files in DIR/hub/exchange, where each student has a box. Only the service writes to them.

regmetrics/students/<name>/hand-ins/<assignment>/<time>/   the files, and nbgrader's timestamp.txt
regmetrics/students/<name>/emptier/<assignment>/<time>     that hand-in lacks earlier answers
regmetrics/students/<name>/feedback/<assignment>/<time>/   pages returned for that hand-in
regmetrics/students/<name>/collected/<assignment>          the time of the one in submitted/
regmetrics/students/<name>/delivered                       the version of the course in their server
regmetrics/students/<name>/seats/<exam>                    their `Seat`, once they have that exam
regmetrics/students/<name>/never-had/<exam>                see `Opening.anyone_may_have_it`
regmetrics/students/<name>/copy/<exam>/<time>/             their saved work, as last read
regmetrics/students/<name>/set-aside/<exam>/<time>/        found at the close, and not counted
regmetrics/students/<name>/key                             their token, to collect an exam with
regmetrics/hand-ins-are/<assignment>                       its `Opening`, once the teacher says
"""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import quote

import msgspec

from regmetrics.classroom.folder import TIMESTAMP
from regmetrics.files import Files, read_files, write_files, write_if_changed
from regmetrics.hub.service.exchange.openings import LONG_AGO, NEVER, Opening, utc_now

# nbgrader's format, which also sorts by time.
TIME_FORMAT = "%Y-%m-%d %H:%M:%S.%f UTC"
KEPT_MB = 250
KEPT_HAND_INS = 100
ABANDONED_SECONDS = 3600
COPY = "copy"
SET_ASIDE = "set-aside"


class Seat(msgspec.Struct):
    """What is known of a student's work on an exam. `unread` names files not taken as saved."""

    saved: datetime | None = None
    answers: int = 0
    unread: list[str] = []
    collected_for: datetime | None = None


def stamp(moment: datetime) -> str:
    return moment.strftime(TIME_FORMAT)


def now() -> str:
    return stamp(utc_now())


def files_of(hand_in: Path) -> Files:
    return {name: content for name, content in read_files(hand_in).items() if name != TIMESTAMP}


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

    def opening(self, assignment: str, is_exam: bool) -> Opening:
        """An exam is closed until the teacher opens it. Formats 1 and 2 kept a single word."""
        match read_note(self._states / assignment):
            case "":
                return Opening(None if is_exam else NEVER)
            case "open":
                return Opening(NEVER, anyone_may_have_it=True)
            case "closed":
                return Opening(LONG_AGO)
            case text:
                return msgspec.json.decode(text, type=Opening)

    def note_opening(self, assignment: str, opening: Opening) -> None:
        opening.version += 1
        self.write(self._states / assignment, msgspec.json.encode(opening))

    def write(self, path: Path, content: bytes) -> None:
        """One private file, whole, and on the disk by the time this returns."""
        with self.scratch() as scratch:
            write_if_changed(scratch / "new", content, 0o600)
            _flush(scratch / "new")
            path.parent.mkdir(parents=True, exist_ok=True)
            (scratch / "new").replace(path)
        _flush(path.parent)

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
        self.key = root / "key"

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
                self.discard(kept)
        return hand_in

    def as_latest(self, assignment: str, moment: datetime) -> str:
        """The timestamp nearest to `moment` that makes a hand-in the one that counts."""
        last = max(map(time_of, self.hand_ins(assignment)), default=LONG_AGO)
        return stamp(max(moment, last + timedelta(microseconds=1)))

    def discard(self, folder: Path) -> None:
        with self.exchange.scratch() as scratch:
            folder.rename(scratch / "old")

    def only(self, kind: str, exam: str) -> Path | None:
        """The `COPY`, or what is `SET_ASIDE`."""
        return max((self.root / kind / exam).glob("*"), default=None)

    def keep_only(self, kind: str, exam: str, files: Files, timestamp: str) -> None:
        self.exchange.store(files, self.root / kind / exam / timestamp)
        for older in sorted((self.root / kind / exam).glob("*"))[:-1]:
            self.discard(older)

    def seat(self, exam: str) -> Seat | None:
        text = read_note(self.root / "seats" / exam)
        return msgspec.json.decode(text, type=Seat) if text else None

    def note_seat(self, exam: str, seat: Seat) -> None:
        self.exchange.write(self.root / "seats" / exam, msgspec.json.encode(seat))

    def never_had(self, exam: str) -> bool:
        return (self.root / "never-had" / exam).exists()

    def note_never_had(self, exam: str) -> None:
        write_if_changed(self.root / "never-had" / exam, b"")

    def is_emptier(self, hand_in: Path) -> bool:
        return (self.root / "emptier" / hand_in.parent.name / hand_in.name).exists()

    def feedback(self, assignment: str) -> Path | None:
        """The folder of pages that was returned last."""
        returned = (self.root / "feedback" / assignment).glob("*")
        return max(returned, key=lambda folder: folder.stat().st_mtime_ns, default=None)

    def give_feedback(self, assignment: str, pages: Files, graded: str) -> None:
        """`graded` is the time of the hand-in that the pages are about."""
        name = graded if graded in [kept.name for kept in self.hand_ins(assignment)] else "feedback"
        self.exchange.store(pages, self.root / "feedback" / assignment / name)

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
