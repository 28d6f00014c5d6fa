"""What the class offers its students: the handout by folder, and which assignments are open."""

import hashlib
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.course.handout.contents import handout_files
from regmetrics.course.secrecy.gate import Gate
from regmetrics.errors import UserError
from regmetrics.files import Files, write_if_changed
from regmetrics.hub.service.exchange.boxes import Exchange
from regmetrics.kit.language import _

LESSONS = "lessons"
GUIDE = "START-HERE.md"
LICENCE = "LICENSE.txt"
# Beside the notebooks, these folders check the answers. They are the course's, and follow it.
SUPPORT = ("regmetrics", "subject")
VERSION_FILE = "regmetrics/version.txt"


class HandoutPart:
    """One folder of the handout: the lessons, an assignment, or "" for the files at the top."""

    def __init__(self, name: str, files: Files) -> None:
        self.name = name
        supporting = tuple(f"{name}/{folder}/" for folder in SUPPORT)
        self.support = {path: files[path] for path in files if path.startswith(supporting)}
        self.work = {path: files[path] for path in sorted(files) if path not in self.support}
        self.notebooks = [path for path in self.work if path.endswith(".ipynb")]
        version = _digest(sorted(self.support.items()))
        # Written after the supporting files, so a delivery that is interrupted is made again.
        self.stamp = {f"{name}/{VERSION_FILE}": version} if self.support else {}


class Offer(msgspec.Struct, dict=True):
    handout: dict[str, bytes]
    assignments: list[str]
    exams: set[str]

    @classmethod
    def read(cls, folder: ClassFolder) -> "Offer":
        names, exams = folder.require_assignments(), set(folder.exams())
        handout = {} if exams >= set(names) else handout_files(folder)
        for exam in sorted(exams):
            handout |= handout_files(folder, exam)
        offer = cls(handout, names, exams)
        write_if_changed(Exchange(folder.root).root / "offered", msgspec.msgpack.encode(offer))
        return offer

    @classmethod
    def last_good(cls, folder: ClassFolder) -> "Offer":
        """A restart while the teacher is halfway through a change must not stop the hand-ins."""
        path = Exchange(folder.root).root / "offered"
        try:
            return cls.read(folder)
        except UserError:
            if not path.exists():
                raise
            saved = msgspec.msgpack.decode(path.read_bytes(), type=cls)
            # It may have been saved before there was a gate.
            for part in [LESSONS, *saved.assignments]:
                inside = (name for name in saved.handout if name.startswith(f"{part}/"))
                files = {name.partition("/")[2]: saved.handout[name] for name in inside}
                with suppress(UserError):
                    for name in Gate(folder, None if part == LESSONS else part).refused(files):
                        del saved.handout[f"{part}/{name}"]
            return saved

    @cached_property
    def parts(self) -> dict[str, HandoutPart]:
        """The handout by folder, without what only starts Jupyter on a student's own computer."""
        folders: dict[str, dict[str, bytes]] = {}
        for path, content in self.handout.items():
            folder, slash, _rest = path.partition("/")
            if (slash or path == LICENCE) and not path.startswith("."):
                folders.setdefault(folder if slash else "", {})[path] = content
        return {name: HandoutPart(name, files) for name, files in folders.items()}

    def handed_out(self, exchange: Exchange, student: str | None = None) -> list[HandoutPart]:
        """An exam goes only to a named student, and only while it is open for them."""
        return [
            part
            for name, part in self.parts.items()
            if name not in self.exams
            or (student and exchange.opening(name, is_exam=True).is_open(student))
        ]


def guide(class_page: str) -> HandoutPart:
    paragraphs = [
        "# " + _("Working on the class server"),
        _("Your work stays here when you log out. Save each notebook with Ctrl+S."),
        _(
            "On [your class page]({address}) you can hand in, see your receipts, read your "
            "feedback and get a fresh copy of any file."
        ).format(address=class_page),
        "## " + _("If a kernel dies or does not start"),
        _(
            "Each open notebook takes some of your memory. In the **Kernel** menu, shut down all "
            "kernels, then run again the notebook that you are working on."
        ),
    ]
    return HandoutPart("", {GUIDE: ("\n\n".join(paragraphs) + "\n").encode()})


def version_of(parts: list[HandoutPart]) -> str:
    """It changes when there is something new to deliver: another file, or other checks."""
    return _digest([(list(part.work), part.stamp) for part in parts]).decode()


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


def _digest(data: object) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode(data)).hexdigest().encode()
