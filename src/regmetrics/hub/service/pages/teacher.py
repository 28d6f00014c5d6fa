"""What the Hub adds to the teacher's page: who has handed in, closing, and returning feedback."""

import asyncio
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tornado.web import HTTPError

from regmetrics.classroom.folder import TIMESTAMP, ClassFolder
from regmetrics.hub.host.machine.hub_folder import is_full
from regmetrics.hub.service.exchange.boxes import Box, read_note
from regmetrics.hub.service.exchange.rounds import hand_back
from regmetrics.hub.service.pages.base import ClassPage, Receipt
from regmetrics.hub.service.state import Classroom
from regmetrics.kit.language import N_, _, ngettext

SLIPS = "hub/slips.html"


@dataclass(frozen=True)
class Progress:
    """One student in one assignment. The newest receipt comes first."""

    student: str
    name: str
    receipts: list[Receipt]
    state: str
    has_no_room: bool


def panel_values(room: Classroom) -> dict[str, Any]:
    """For the two panels on the front page."""
    boxes, rounds = room.exchange.boxes(), []
    for name in room.offer.assignments:
        latest = [(box, kept[-1]) for box in boxes if (kept := box.hand_ins(name))]
        rounds.append(
            {
                "name": name,
                "is_open": room.offer.is_open(room.exchange, name),
                "handed_in": len(latest),
                "new": sum(not _is_graded(room, box, hand_in) for box, hand_in in latest),
                "emptier": [
                    _name(room, box.student) for box, last in latest if box.is_emptier(last)
                ],
                "returned": sum(box.feedback(name) is not None for box in boxes),
            }
        )
    homes = room.options.homes
    return {
        "rounds": rounds,
        "course_problem": room.problem,
        "no_room": [_name(room, b.student) for b in boxes if homes and is_full(homes / b.student)],
        # Our own Hub's proxy keeps the teacher's browser away from students' servers.
        "shares_origin": not homes and not os.environ.get("JUPYTERHUB_HOST"),
    }


class Students(ClassPage):
    async def get(self) -> None:
        students = await self.room.students(self.hub_auth)
        tables = {
            name: await asyncio.to_thread(_progress, self.room, name, students)
            for name in self.room.offer.assignments
        }
        link = self.public_url(self.hub_auth.base_url)
        self.show("hub/service/templates/students.html", tables=tables, link=link)


class SetOpen(ClassPage):
    def post(self) -> None:
        assignment = _assignment(self)
        self.room.exchange.set_open(assignment, self.get_argument("state") == "open")
        self.redirect(self.url(assignment=assignment), status=303)


class Return(ClassPage):
    def post(self) -> None:
        assignment = _assignment(self)

        def give(folder: ClassFolder) -> str:
            count = hand_back(folder, None, assignment)
            return ngettext(
                "{count} student can now read their feedback.",
                "{count} students can now read their feedback.",
                count,
            ).format(count=count)

        # If it is already running, as after a second press, the front page shows its progress.
        self.site.grading.start(then=give)
        self.redirect(self.url(assignment=assignment), status=303)


class AnyHandIn(ClassPage):
    async def get(self) -> None:
        student = self.get_argument("student")
        box = next((box for box in self.room.exchange.boxes() if box.student == student), None)
        if not box:
            raise HTTPError(404)
        await self.send_hand_in(box)


class Slips(ClassPage):
    def get(self) -> None:
        if not (self.folder.root / SLIPS).is_file():
            raise HTTPError(404)
        self.send_document(self.folder.root / SLIPS)


TEACHER_PAGES = [
    ("students", Students),
    ("hand-ins-are", SetOpen),
    ("return", Return),
    ("handed-in", AnyHandIn),
    ("slips", Slips),
]


def _assignment(page: ClassPage) -> str:
    if (name := page.get_argument("assignment", strip=False)) not in page.room.offer.assignments:
        raise HTTPError(404)
    return name


def _is_graded(room: Classroom, box: Box, hand_in: Path) -> bool:
    feedback = room.folder.path("feedback", box.student, hand_in.parent.name)
    return read_note(feedback / TIMESTAMP) == hand_in.name


def _name(room: Classroom, student: str) -> str:
    return room.names.get(student) or student


def _progress(room: Classroom, assignment: str, students: list[str]) -> list[Progress]:
    rows = []
    for student in students:
        box, due = room.exchange.box(student), room.due(student, assignment)
        receipts = [Receipt.of(box, hand_in, due) for hand_in in reversed(box.hand_ins(assignment))]
        feedback = box.feedback(assignment)
        if not receipts:
            state = N_("Started") if box.delivered() else N_("Not started")
        elif not _is_graded(room, box, receipts[0].hand_in):
            state = N_("Handed in")
        elif feedback and feedback.name == receipts[0].hand_in.name:
            state = N_("Feedback returned")
        else:
            state = N_("Graded")
        has_no_room = bool(room.options.homes and is_full(room.options.homes / student))
        rows.append(Progress(student, _name(room, student), receipts, _(state), has_no_room))
    return sorted(rows, key=lambda row: row.name.casefold())
