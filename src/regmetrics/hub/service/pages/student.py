"""A student's page: open the course, hand in, see receipts, get a fresh copy, read feedback."""

import asyncio
import re
from itertools import filterfalse
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from tornado.httputil import url_concat
from tornado.web import Finish, HTTPError

from regmetrics.errors import UserError
from regmetrics.hub.service.exchange.boxes import Box, Seat, now, student_id
from regmetrics.hub.service.homes.delivery import CourseDelivery
from regmetrics.hub.service.homes.offer import LESSONS, HandoutPart, guide, version_of
from regmetrics.hub.service.homes.saved_work import MAX_FILES, MAX_MB, read_work
from regmetrics.hub.service.homes.student_server import ServerTrouble, StudentServer, no_room
from regmetrics.hub.service.homes.warnings import WarningKind, missing_answers, unsaved
from regmetrics.hub.service.pages.base import AGAIN, ServicePage
from regmetrics.hub.service.pages.standing import Standing
from regmetrics.kit.language import _
from regmetrics.sentences import translated


class StudentPage(ServicePage):
    @property
    def token(self) -> str:
        return str(self.hub_auth.get_token(self))

    @property
    def lab_url(self) -> str:
        return f"{self.hub_auth.hub_host}{self.hub_auth.hub_prefix}user-redirect/lab"

    @property
    def box(self) -> Box:
        return self.state.exchange.box(student_id(self.current_user["name"]))

    @property
    def parts(self) -> list[HandoutPart]:
        return self.state.offer.handed_out(self.state.exchange, self.box.student)

    @property
    def open_exams(self) -> list[str]:
        return [part.name for part in self.parts if part.name in self.state.offer.exams]

    @property
    def server(self) -> StudentServer | None:
        return self.state.hub.own_server(self.current_user, self.token)

    async def running_server(self, then: str = AGAIN) -> StudentServer:
        """If it is stopped, the Hub starts it, and then sends the browser on to the page `then`."""
        server, hub = self.server, self.hub_auth
        if not server:
            # What is remembered of the user may be from just before the server started.
            user = await hub.user_for_token(self.token, use_cache=False, sync=False)
            server = user and self.state.hub.own_server(user, self.token)
        if not server:
            then = self.site.prefix + then
            if hub.hub_host:
                # The Hub sends nobody to a service's own domain, except at the end of a login.
                self.request.uri = then
                then = self.get_login_url()
            spawn = f"{hub.hub_host}{hub.hub_prefix}spawn"
            self.redirect(url_concat(spawn, {"next": then}), status=303)
            raise Finish
        return server

    async def deliver(self, then: str = AGAIN, repair: bool = False) -> None:
        server, parts = await self.running_server(then), self.parts
        async with self.state.turn(self.box.student):
            # Noted first, so that an exam whose delivery is cut short is still collected.
            for exam in self.state.offer.exams & {part.name for part in parts}:
                if not self.box.seat(exam):
                    self.box.note_seat(exam, Seat())
            await self.renew_key()
            await CourseDelivery(server).deliver(
                [guide(self.public_url(self.site.prefix)), *parts], repair
            )
        self.box.note_delivered(version_of(parts))

    async def renew_key(self) -> None:
        if self.open_exams and not self.state.options.homes:
            await self.state.hub.renew_key(self.box, self.token)

    def show_class_page(self, problem: str = "") -> None:
        state, student = self.state, self.box.student
        standings = [Standing(state, student, name) for name in state.offer.assignments]
        self.show(
            "hub/service/templates/student.html",
            name=state.names.get(student) or self.current_user["name"],
            standings=sorted(standings, key=lambda each: not (each.is_exam and each.seat)),
            files=[path for part in self.parts if part.name for path in part.work],
            limits={"files": MAX_FILES, "megabytes": MAX_MB},
            problem=problem,
            notice=self.take_notice(),
        )

    def write_error(self, status_code: int, **details: Any) -> None:
        """Whatever is refused, the student is back on their page, with the reason at its top."""
        if isinstance(error := details.get("exc_info", (None, None))[1], UserError):
            self.set_status(400)
            if isinstance(error, ServerTrouble) and self.state.has_no_room(self.box.student):
                error = no_room()
            self.show_class_page(problem=translated(error))
        else:
            super().write_error(status_code, **details)


class ClassPage(StudentPage):
    async def get(self) -> None:
        state, box, delivered = self.state, self.box, self.box.delivered()
        is_behind = delivered != version_of(self.parts)
        # Only the first visit is worth starting the server for.
        if is_behind and (not delivered or self.server):
            await self.deliver(then="")
        await self.renew_key()
        for exam in state.offer.exams:
            if Standing(state, box.student, exam).is_out_of_reach and self.server:
                await self.invigilator.look_now(box, exam, self.server)
        self.show_class_page()


class OpenCourse(StudentPage):
    """Where a login lands. During an exam that is the class page, which shows the time left."""

    async def get(self) -> None:
        wanted = self.get_argument("part", "", strip=False)
        await self.deliver(then=url_concat("open", {"part": wanted}))
        if self.state.has_no_room(self.box.student):
            await CourseDelivery(await self.running_server()).require_room()
        if self.open_exams and not wanted:
            self.redirect(self.site.prefix)
            return
        parts = sorted(self.parts, key=lambda part: part.name != (wanted or LESSONS))
        first = next((path for part in parts for path in part.notebooks), "")
        path = "/".join(filter(None, [self.state.options.folder, first]))
        self.redirect(f"{self.lab_url}/tree/{quote(path)}")


class TakeHandIn(StudentPage):
    async def post(self) -> None:
        await self._hand_in(self.get_argument("assignment", strip=False))

    async def get(self) -> None:
        """Go on with a hand-in that waited for the server, or take that of JupyterLab's button."""
        if self.get_argument("waited", ""):
            if name := self.state.pressed.pop(self.box.student, ""):
                await self._hand_in(name)
            else:
                self.redirect(self.site.prefix + AGAIN)
        elif (name := self._folder_on_screen()) in self.state.offer.assignments:
            await self._hand_in(name, is_just_saved=True)
        else:
            notice = _("That notebook is in no assignment. Choose below what to hand in.")
            self.done(self.site.prefix, notice)

    def _folder_on_screen(self) -> str:
        """JupyterLab's address names the notebook in use. No other site can give that address."""
        came_from = urlsplit(self.request.headers.get("Referer", ""))
        own = f"{self.hub_auth.hub_prefix.removesuffix('hub/')}user/{self.current_user['name']}/"
        course = f"{self.state.options.folder}/".lstrip("/")
        page = rf"{re.escape(own)}(lab|doc)(/workspaces/[^/]+)?/tree/{re.escape(course)}"
        found = re.match(rf"{page}(?P<folder>[^/]+)/", unquote(came_from.path))
        return found["folder"] if found and came_from.netloc == self.request.host else ""

    async def _hand_in(self, name: str, is_just_saved: bool = False) -> None:
        # Taken first: time spent in the queue at a deadline is not held against the student.
        timestamp, state, box = now(), self.state, self.box
        if name not in state.offer.assignments or not state.opening(name).is_open(box.student):
            raise UserError(_("Nothing was handed in, because this assignment is not open."))
        state.pressed[box.student] = name
        server, part = await self.running_server("hand-in?waited=1"), state.offer.parts[name]
        state.pressed.pop(box.student, None)
        async with self.state.turn(box.student):
            try:
                files, entries = await read_work(server, part)
                found = unsaved(
                    entries, part, {} if is_just_saved else await server.open_notebooks()
                )
            except ServerTrouble as error:
                raise UserError(_("Nothing was handed in.") + f" {error}") from error
            # Handing in blank notebooks twice must not hide that there were answers before.
            last = next(filterfalse(box.is_emptier, reversed(box.hand_ins(name))), None)
            found += await asyncio.to_thread(missing_answers, files, part, last)
            if not {warning.key for warning in found} <= set(self.get_arguments("accepted", False)):
                template = "hub/service/templates/warnings.html"
                self.show(template, assignment=name, warnings=found, Kind=WarningKind)
                return
            is_emptier = any(warning.kind is WarningKind.EMPTIER for warning in found)
            try:
                await asyncio.to_thread(box.keep, name, files, timestamp, is_emptier)
            except OSError as error:
                message = _("Your hand-in could not be stored. Tell your teacher: {reason}")
                raise UserError(message.format(reason=error.strerror)) from error
        self.redirect(self.url(received=timestamp), status=303)


class FreshCopy(StudentPage):
    async def post(self) -> None:
        path = self.get_argument("file", strip=False)
        content = next((part.work[path] for part in self.parts if path in part.work), None)
        if content is None:
            raise HTTPError(404)
        server = await self.running_server()
        async with self.state.turn(self.box.student):
            kept = await CourseDelivery(server).fresh_copy(path, content)
        notice = _("You have a fresh copy of {file}.").format(file=path)
        if kept:
            message = _(
                "Yours is kept as {file}. If it is open in JupyterLab, close it without saving, "
                "and open it again."
            )
            notice += " " + message.format(file=kept)
        self.done(self.site.prefix, notice)


class RepairChecks(StudentPage):
    async def post(self) -> None:
        await self.deliver(repair=True)
        notice = _("The checks are as new. Restart the kernel of any open notebook.")
        self.done(self.site.prefix, notice)


class OwnHandIn(StudentPage):
    async def get(self) -> None:
        await self.send_hand_in(self.box)


class OwnFeedback(StudentPage):
    def get(self, assignment: str, name: str) -> None:
        pages = assignment in self.state.offer.assignments and self.box.feedback(assignment)
        if not pages:
            raise HTTPError(404)
        self.send_document(pages / Path(name).name)


STUDENT_PAGES = [
    ("", ClassPage),
    ("open", OpenCourse),
    ("hand-in", TakeHandIn),
    ("fresh-copy", FreshCopy),
    ("repair", RepairChecks),
    ("handed-in", OwnHandIn),
    (r"feedback/([^/]+)/([^/]+\.html)", OwnFeedback),
]
