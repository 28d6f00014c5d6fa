"""A student's page: open the course, hand in, see receipts, get a fresh copy, read feedback."""

import asyncio
from itertools import filterfalse
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tornado.httputil import url_concat
from tornado.web import Finish, HTTPError

from regmetrics.errors import UserError
from regmetrics.hub.service.exchange.boxes import Box, now, student_id
from regmetrics.hub.service.homes.delivery import CourseDelivery
from regmetrics.hub.service.homes.offer import HandoutPart, guide, version_of
from regmetrics.hub.service.homes.saved_work import MAX_FILES, MAX_MB, read_work
from regmetrics.hub.service.homes.student_server import ServerTrouble, StudentServer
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
        return self.state.offer.handed_out(self.state.exchange)

    async def running_server(self, then: str = AGAIN) -> StudentServer:
        """If it is stopped, the Hub starts it, and then sends the browser on to the page `then`."""
        server, hub = self.state.server_of(self.current_user, self.token), self.hub_auth
        if not server:
            # What is remembered of the user may be from just before the server started.
            user = await hub.user_for_token(self.token, use_cache=False, sync=False)
            server = user and self.state.server_of(user, self.token)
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
            await CourseDelivery(server).deliver(
                [guide(self.public_url(self.site.prefix)), *parts], repair
            )
        self.box.note_delivered(version_of(parts))

    def show_class_page(self, problem: str = "", notice: str = "") -> None:
        state, student = self.state, self.box.student
        self.show(
            "hub/service/templates/student.html",
            name=state.names.get(student) or self.current_user["name"],
            standings=[Standing(state, student, name) for name in state.offer.assignments],
            files=[path for part in self.parts if part.name for path in part.work],
            limits={"files": MAX_FILES, "megabytes": MAX_MB},
            problem=problem,
            notice=notice,
        )

    def write_error(self, status_code: int, **details: Any) -> None:
        """Whatever is refused, the student is back on their page, with the reason at its top."""
        if isinstance(error := details.get("exc_info", (None, None))[1], UserError):
            self.set_status(400)
            self.show_class_page(problem=translated(error))
        else:
            super().write_error(status_code, **details)


class ClassPage(StudentPage):
    async def get(self) -> None:
        delivered = self.box.delivered()
        is_behind = delivered != version_of(self.parts)
        # Only the first visit is worth starting the server for.
        if is_behind and (not delivered or self.state.server_of(self.current_user, self.token)):
            await self.deliver(then="")
        self.show_class_page()


class OpenCourse(StudentPage):
    async def get(self) -> None:
        await self.deliver(then="open")
        first = self.state.offer.first_notebook(self.state.exchange)
        path = "/".join(filter(None, [self.state.options.folder, first]))
        self.redirect(f"{self.lab_url}/tree/{quote(path)}")


class TakeHandIn(StudentPage):
    async def post(self) -> None:
        # Taken first: time spent in the queue at a deadline is not held against the student.
        timestamp, name = now(), self.get_argument("assignment", strip=False)
        offer, box = self.state.offer, self.box
        if name not in offer.assignments or not self.state.is_open(name):
            raise UserError(_("Nothing was handed in, because this assignment is not open."))
        server, part = await self.running_server(), offer.parts[name]
        async with self.state.turn(box.student):
            try:
                files, entries = await read_work(server, part)
                found = unsaved(entries, part, await server.open_notebooks())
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
        self.show_class_page(notice=notice)


class RepairChecks(StudentPage):
    async def post(self) -> None:
        await self.deliver(repair=True)
        notice = _("The checks are as new. Restart the kernel of any open notebook.")
        self.show_class_page(notice=notice)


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
