"""What the Hub adds to the teacher's page: who has handed in, exams, and returning feedback."""

import asyncio
import os
from datetime import timedelta
from typing import Any

from tornado.web import HTTPError

from regmetrics.errors import UserError
from regmetrics.hub.service.exchange.boxes import SET_ASIDE, Box, files_of, time_of
from regmetrics.hub.service.exchange.rounds import graded_digest, held_back, return_feedback
from regmetrics.hub.service.pages.base import ServicePage
from regmetrics.hub.service.pages.standing import Standing
from regmetrics.kit.language import _, ngettext

SLIPS = "hub/slips.html"
MOST_MINUTES = 10_000


def panel_values(page: ServicePage) -> dict[str, Any]:
    """For the two panels on the front page."""
    state = page.state
    present = [student for student in state.students() if not state.has_left(student)]
    return {
        "standings": lambda name: [Standing(state, student, name) for student in present],
        "held_back": held_back,
        "graded_digest": graded_digest,
        "notice": page.take_notice(),
        "no_room": [state.name_of(student) for student in present if state.has_no_room(student)],
        # Our own Hub's proxy keeps the teacher's browser away from students' servers.
        "shares_origin": not state.options.homes and not os.environ.get("JUPYTERHUB_HOST"),
    }


class StudentList(ServicePage):
    async def get(self) -> None:
        students, names = self.state.students(), self.state.offer.assignments
        if self.get_argument("assignment", ""):
            names = [_assignment(self)]

        def table(assignment: str) -> list[Standing]:
            return [Standing(self.state, student, assignment) for student in students]

        self.show(
            "hub/service/templates/students.html",
            tables={name: await asyncio.to_thread(table, name) for name in names},
            link=self.public_url(self.hub_auth.base_url),
            notice=self.take_notice(),
        )


class ChangeOpening(ServicePage):
    """Open, give time or close: for the class, or for one student in an exam."""

    def post(self) -> None:
        state, name, change = self.state, _assignment(self), self.get_argument("state")
        opening, student = state.opening(name), self.get_argument("student", "")
        is_exam = name in state.offer.exams
        back = self.url("students" if is_exam else "", assignment=name)
        if student and not (is_exam and student in state.students()):
            raise HTTPError(404)
        if self.get_argument("version") != str(opening.version):
            return self.done(back, _("That page was out of date, so nothing more was changed."))
        if change == "open":
            # Whoever can read their feedback has the answers.
            told = [box.student for box in state.exchange.boxes() if is_exam and box.feedback(name)]
            opening.open(self._length() if self.get_argument("minutes", "") else None, told)
        elif change == "longer":
            opening.give_time(self._length(), student)
        elif change == "usual":
            opening.take_back(student)
        else:
            opening.close(student)
        state.exchange.note_opening(name, opening)
        return self.done(back)

    def _length(self) -> timedelta:
        typed = self.get_argument("minutes", "")
        if not (typed.isdecimal() and len(typed) < 9 and 1 <= int(typed) <= MOST_MINUTES):
            message = _("Nothing was changed. Give a whole number of minutes, from 1 to {most}.")
            raise UserError(message.format(most=MOST_MINUTES))
        return timedelta(minutes=int(typed))


class CollectAgain(ServicePage):
    def post(self) -> None:
        self.invigilator.try_again()
        self.done(self.url("students", assignment=_assignment(self)))


class CountSetAside(ServicePage):
    async def post(self) -> None:
        exam, box = _assignment(self), _box(self)
        async with self.state.busy[box.student]:
            if work := box.only(SET_ASIDE, exam):
                # Dated at the close, so that it is not late.
                closes = self.state.opening(exam).closes_for(box.student) or time_of(work)
                timestamp = box.as_latest(exam, min(closes, time_of(work)))
                await asyncio.to_thread(box.keep, exam, files_of(work), timestamp, False)
                box.discard(work)
        self.done(self.url("students", assignment=exam))


class ReturnFeedback(ServicePage):
    async def post(self) -> None:
        assignment = _assignment(self)
        async with self.state.busy[self.current_user["name"]]:
            results = self.results().get(assignment)
            if not results or graded_digest(results) != self.get_argument("graded", ""):
                raise UserError(
                    _("Nothing was returned: more work has been graded. Look at the round first.")
                )
            count = await asyncio.to_thread(return_feedback, self.folder, None, assignment)
        notice = ngettext(
            "{count} student can now read their feedback.",
            "{count} students can now read their feedback.",
            count,
        )
        self.done(self.url(assignment=assignment), notice.format(count=count))


class AnyHandIn(ServicePage):
    async def get(self) -> None:
        await self.send_hand_in(_box(self))


class Slips(ServicePage):
    def get(self) -> None:
        self.send_document(self.folder.root / SLIPS)


TEACHER_PAGES = [
    ("students", StudentList),
    ("hand-ins-are", ChangeOpening),
    ("collect", CollectAgain),
    ("count", CountSetAside),
    ("return", ReturnFeedback),
    ("handed-in", AnyHandIn),
    ("slips", Slips),
]


def _box(page: ServicePage) -> Box:
    if (student := page.get_argument("student")) not in page.state.students():
        raise HTTPError(404)
    return page.state.exchange.box(student)


def _assignment(page: ServicePage) -> str:
    if (name := page.get_argument("assignment", strip=False)) not in page.state.offer.assignments:
        raise HTTPError(404)
    return name
