"""What the class offers its students: the handout by folder, and which assignments are open."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.course.handout.contents import handout_files
from regmetrics.course.secrecy.gate import Gate
from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.hub.service.exchange.boxes import Exchange
from regmetrics.hub.service.homes.delivery import LESSONS, Part, parts_of


class _Saved(msgspec.Struct):
    handout: dict[str, bytes]
    assignments: list[str]
    exams: set[str]


@dataclass(frozen=True)
class Offer:
    parts: dict[str, Part]
    assignments: list[str]
    exams: set[str]

    @classmethod
    def read(cls, folder: ClassFolder) -> "Offer":
        names, exams = folder.require_assignments(), set(folder.exams())
        handout = {} if exams >= set(names) else handout_files(folder)
        for exam in sorted(exams):
            handout |= handout_files(folder, exam)
        saved = _Saved(handout, names, exams)
        write_if_changed(Exchange(folder.root).root / "offered", msgspec.msgpack.encode(saved))
        return cls._of(saved)

    @classmethod
    def last_good(cls, folder: ClassFolder) -> "Offer":
        """A restart while the teacher is halfway through a change must not stop the hand-ins."""
        path = Exchange(folder.root).root / "offered"
        try:
            return cls.read(folder)
        except UserError:
            if not path.exists():
                raise
            saved = msgspec.msgpack.decode(path.read_bytes(), type=_Saved)
            # It may have been saved before there was a gate.
            for part in [LESSONS, *saved.assignments]:
                inside = (name for name in saved.handout if name.startswith(f"{part}/"))
                files = {name.partition("/")[2]: saved.handout[name] for name in inside}
                with suppress(UserError):
                    for name in Gate(folder, None if part == LESSONS else part).refused(files):
                        del saved.handout[f"{part}/{name}"]
            return cls._of(saved)

    @classmethod
    def _of(cls, saved: _Saved) -> "Offer":
        parts = parts_of(saved.handout)
        return cls(parts, [name for name in saved.assignments if name in parts], saved.exams)

    def is_open(self, exchange: Exchange, assignment: str) -> bool:
        """An exam is closed until the teacher opens it."""
        return exchange.is_open(assignment, at_first=assignment not in self.exams)

    def handed_out(self, exchange: Exchange) -> list[Part]:
        """All but the exams that are closed."""
        held_back = {name for name in self.exams if not self.is_open(exchange, name)}
        return [part for name, part in self.parts.items() if name not in held_back]

    def first_notebook(self, exchange: Exchange) -> str:
        parts = sorted(self.handed_out(exchange), key=lambda part: part.name != LESSONS)
        return next((path for part in parts for path in part.notebooks), "")


def last_change(folder: ClassFolder) -> int:
    """A number that changes whenever the handout may have."""
    release = folder.config.CourseDirectory.get("release_directory", "release")
    source = folder.config.CourseDirectory.get("source_directory", "source")
    paths = [folder.root / CONFIG_FILE]
    for top in (LESSONS, release, source):
        for parent, folders, files in os.walk(folder.root / top):
            folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
            paths += [Path(parent, name) for name in files]
    return hash(tuple((path, path.stat().st_mtime_ns) for path in paths if path.exists()))
