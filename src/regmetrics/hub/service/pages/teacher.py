"""What the Hub adds to the teacher's page: who has handed in, closing, and returning feedback."""

import asyncio
import os
from typing import Any

from tornado.web import HTTPError

from regmetrics.classroom.folder import ClassFolder
from regmetrics.hub.service.exchange.rounds import hand_back
from regmetrics.hub.service.pages.base import ServicePage
from regmetrics.hub.service.pages.standing import Standing
from regmetrics.kit.language import ngettext

SLIPS = "hub/slips.html"


def panel_values(page: ServicePage) -> dict[str, Any]:
    """For the two panels on the front page."""
    state, boxes = page.state, page.state.exchange.boxes()
    return {
        "standings": lambda name: [Standing(state, box.student, name) for box in boxes],
        "no_room": [state.name_of(box.student) for box in boxes if state.has_no_room(box.student)],
        # Our own Hub's proxy keeps the teacher's browser away from students' servers.
        "shares_origin": not state.options.homes and not os.environ.get("JUPYTERHUB_HOST"),
    }


class StudentList(ServicePage):
    async def get(self) -> None:
        students = await self.state.students(self.hub_auth)

        def table(assignment: str) -> list[Standing]:
            return [Standing(self.state, student, assignment) for student in students]

        tables = {
            name: await asyncio.to_thread(table, name) for name in self.state.offer.assignments
        }
        link = self.public_url(self.hub_auth.base_url)
        self.show("hub/service/templates/students.html", tables=tables, link=link)


class SetOpen(ServicePage):
    def post(self) -> None:
        assignment = _assignment(self)
        self.state.exchange.set_open(assignment, self.get_argument("state") == "open")
        self.redirect(self.url(assignment=assignment), status=303)


class ReturnFeedback(ServicePage):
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


class AnyHandIn(ServicePage):
    async def get(self) -> None:
        boxes = {box.student: box for box in self.state.exchange.boxes()}
        if not (box := boxes.get(self.get_argument("student"))):
            raise HTTPError(404)
        await self.send_hand_in(box)


class Slips(ServicePage):
    def get(self) -> None:
        self.send_document(self.folder.root / SLIPS)


TEACHER_PAGES = [
    ("students", StudentList),
    ("hand-ins-are", SetOpen),
    ("return", ReturnFeedback),
    ("handed-in", AnyHandIn),
    ("slips", Slips),
]


def _assignment(page: ServicePage) -> str:
    if (name := page.get_argument("assignment", strip=False)) not in page.state.offer.assignments:
        raise HTTPError(404)
    return name
