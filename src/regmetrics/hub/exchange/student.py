"""nbgrader's exchange as a student's Assignment List and `nbgrader submit` use it."""

import filecmp
import os
import pwd
import shutil
import socket
from collections import defaultdict
from pathlib import Path, PurePosixPath
from typing import Any

from nbgrader.exchange import default
from traitlets import Unicode
from traitlets import default as default_for

from regmetrics.errors import UserError
from regmetrics.hub.exchange import parcel
from regmetrics.hub.exchange.store import COURSE_ID, Box, Store
from regmetrics.kit.language import _, use_language


class StudentExchange(default.Exchange):
    address = Unicode(help="The socket on which the Hub takes hand-ins.").tag(config=True)
    language = Unicode("en", help="The language of messages.").tag(config=True)

    @default_for("assignment_dir")
    def _home(self) -> str:
        return str(Path.home())

    @property
    def box(self) -> Box:
        return Store(Path(self.root)).box(pwd.getpwuid(os.getuid()).pw_name)

    def ensure_root(self) -> None:
        """nbgrader insists on an exchange that it can write to, and this one is read-only."""

    def fetched_copy(self, feedback: Path) -> Path:
        return Path(self.assignment_dir, feedback.parent.name, "feedback", feedback.name)


class FetchAssignment(StudentExchange, default.ExchangeFetchAssignment):
    pass


class Submit(StudentExchange, default.ExchangeSubmit):
    def init_dest(self) -> None:
        use_language(self.language)
        if self.coursedir.student_id not in ("*", self.box.student):
            self.fail(_("You can only hand in under your own name."))

    def copy_files(self) -> None:
        try:
            refusal = self._send()
        except UserError as error:
            refusal = str(error)
        except OSError as error:
            refusal = f"{parcel.not_received()} ({error})"
        if refusal:
            self.fail(refusal)
        self.log.info("Submitted %s", self.coursedir.assignment_id)

    def _send(self) -> str:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(self.address)
            with connection.makefile("rwb") as stream:
                parcel.send(stream, self.coursedir.assignment_id, self._work())
                answer = stream.readline()
        return answer.decode().strip() if answer else parcel.not_received()

    def _work(self) -> dict[str, Path]:
        folder, home = Path(self.src_path), Path(self.assignment_dir).resolve()
        files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
        return {
            name: path
            for name, path in files.items()
            if parcel.is_work(PurePosixPath(name))
            and os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on a link it cannot follow)
            and path.resolve().is_relative_to(home)
        }


class FetchFeedback(StudentExchange, default.ExchangeFetchFeedback):
    def init_src(self) -> None:
        """The feedback is in the student's box, whichever notebooks were handed in."""

    def copy_files(self) -> None:
        for feedback in self.box.feedback(self.coursedir.assignment_id or "*"):
            shutil.copytree(feedback, self.fetched_copy(feedback), dirs_exist_ok=True)


class List(StudentExchange, default.ExchangeList):
    """Lists the hand-ins that the Hub holds, so a line in the list is a receipt."""

    def parse_assignments(self) -> list[dict[str, Any]]:
        if not (self.cached or self.inbound):
            return list(super().parse_assignments())
        times = defaultdict(set)
        for folder in self.box.hand_ins() + self.box.feedback():
            times[folder.parent.name].add(folder.name)
        return [
            self._entry(assignment)
            | {"submissions": [self._hand_in(assignment, time) for time in sorted(timestamps)]}
            for assignment, timestamps in times.items()
        ]

    def _entry(self, assignment: str) -> dict[str, Any]:
        return {
            "course_id": COURSE_ID,
            "student_id": self.box.student,
            "assignment_id": assignment,
            "status": "submitted",
        }

    def _hand_in(self, assignment: str, timestamp: str) -> dict[str, Any]:
        feedback = self.box.root / "feedback" / assignment / timestamp
        copy = self.fetched_copy(feedback)
        pages = [page.name for page in feedback.glob("*.html")]
        is_fetched = bool(pages) and copy.is_dir()
        unchanged, *_others = filecmp.cmpfiles(feedback, copy, pages, shallow=False)
        return self._entry(assignment) | {
            "timestamp": timestamp,
            "has_exchange_feedback": bool(pages),
            "has_local_feedback": is_fetched,
            "feedback_updated": is_fetched and unchanged != pages,
            "local_feedback_path": str(copy) if is_fetched else None,
        }
