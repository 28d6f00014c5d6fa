"""A student's page: open the course, hand in, see receipts, get a fresh copy, read feedback."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import filterfalse
from pathlib import Path
from urllib.parse import quote

from tornado.httputil import url_concat
from tornado.web import Finish, HTTPError

from regmetrics.errors import UserError
from regmetrics.hub.service.exchange.boxes import Box, now, student_id
from regmetrics.hub.service.homes import warnings
from regmetrics.hub.service.homes.delivery import Part, deliver, fresh_copy, guide, version_of
from regmetrics.hub.service.homes.saved_work import MAX_FILES, MAX_MB, read_work
from regmetrics.hub.service.homes.student_server import ServerTrouble, StudentServer
from regmetrics.hub.service.pages.base import ClassPage, Receipt
from regmetrics.hub.service.pages.login import AGAIN
from regmetrics.kit.language import _


@dataclass(frozen=True)
class Standing:
    """One assignment, for this student. The newest receipt comes first."""

    name: str
    is_open: bool
    due: datetime | None
    receipts: list[Receipt]
    has_feedback: bool


class StudentPage(ClassPage):
    @property
    def token(self) -> str:
        return str(self.hub_auth.get_token(self))

    @property
    def hub_url(self) -> str:
        return str(self.hub_auth.hub_host + self.hub_auth.hub_prefix)

    @property
    def box(self) -> Box:
        return self.room.exchange.box(student_id(self.current_user["name"]))

    @property
    def parts(self) -> list[Part]:
        return self.room.offer.handed_out(self.room.exchange)

    async def running_server(self, then: str) -> StudentServer:
        """If it is stopped, the Hub starts it, and then sends the browser on to `then`."""
        server = self.room.server_of(self.current_user, self.token)
        if not server:
            # What is remembered of the user may be from just before the server started.
            user = await self.hub_auth.user_for_token(self.token, use_cache=False, sync=False)
            server = user and self.room.server_of(user, self.token)
        if not server:
            if self.hub_auth.hub_host:
                # The Hub sends nobody to a service's own domain, except at the end of a login.
                self.request.uri = then
                then = self.get_login_url()
            self.redirect(url_concat(f"{self.hub_url}spawn", {"next": then}), status=303)
            raise Finish
        return server

    async def deliver(self, server: StudentServer, repair: bool = False) -> None:
        parts = self.parts
        async with self.room.turn(self.box.student):
            await deliver(server, [guide(self.public_url(self.site.prefix)), *parts], repair)
        await asyncio.to_thread(self.box.note_delivered, version_of(parts))

    def show_home(self, problem: str = "", notice: str = "") -> None:
        room, box = self.room, self.box
        standings = [
            Standing(
                name,
                room.offer.is_open(room.exchange, name),
                due := room.due(box.student, name),
                [Receipt.of(box, hand_in, due) for hand_in in reversed(box.hand_ins(name))],
                box.feedback(name) is not None,
            )
            for name in room.offer.assignments
        ]
        self.show(
            "hub/service/templates/student.html",
            name=room.names.get(box.student) or self.current_user["name"],
            standings=standings,
            files=[path for part in self.parts if part.name for path in part.work],
            received=self.get_argument("received", ""),
            lab=f"{self.hub_url}user-redirect/lab",
            limits={"files": MAX_FILES, "megabytes": MAX_MB},
            problem=problem,
            notice=notice,
        )

    def refuse(self, error: UserError) -> None:
        self.set_status(400)
        self.show_home(problem=str(error))


class Home(StudentPage):
    async def get(self) -> None:
        await self.room.refresh()
        problem = ""
        if self.get_argument("again", ""):
            problem = _(
                "Nothing was done, because your session or your server had stopped. "
                "Press the button again."
            )
        delivered = self.box.delivered()
        if delivered != version_of(self.parts):
            # Only the first visit is worth starting the server for.
            server = self.room.server_of(self.current_user, self.token)
            try:
                if server or not delivered:
                    await self.deliver(await self.running_server(then=self.site.prefix))
            except UserError as error:
                problem = problem or str(error)
        self.show_home(problem)


class Open(StudentPage):
    async def get(self) -> None:
        await self.room.refresh()
        try:
            await self.deliver(await self.running_server(then=f"{self.site.prefix}open"))
        except UserError as error:
            self.refuse(error)
            return
        first = self.room.offer.first_notebook(self.room.exchange)
        path = "/".join(filter(None, [self.room.options.folder, first]))
        self.redirect(f"{self.hub_url}user-redirect/lab/tree/{quote(path)}")


class HandIn(StudentPage):
    async def post(self) -> None:
        # Taken first: time spent in the queue at a deadline is not held against the student.
        timestamp, name = now(), self.get_argument("assignment", strip=False)
        try:
            await self._take(name, timestamp)
        except UserError as error:
            self.refuse(error)

    async def _take(self, name: str, timestamp: str) -> None:
        offer, box = self.room.offer, self.box
        if name not in offer.assignments or not offer.is_open(self.room.exchange, name):
            raise UserError(_("Nothing was handed in, because this assignment is not open."))
        server, part = await self.running_server(then=self.site.prefix + AGAIN), offer.parts[name]
        async with self.room.turn(box.student):
            try:
                work = await read_work(server, part)
                found = warnings.unsaved(work, part, await server.open_notebooks())
            except ServerTrouble as error:
                raise UserError(_("Nothing was handed in.") + f" {error}") from error
            # Handing in blank notebooks twice must not hide that there were answers before.
            last = next(filterfalse(box.is_emptier, reversed(box.hand_ins(name))), None)
            found += await asyncio.to_thread(warnings.missing_answers, work.files, part, last)
            if not {doubt.key for doubt in found} <= set(self.get_arguments("accepted", False)):
                self.show("hub/service/templates/question.html", assignment=name, doubts=found)
                return
            is_emptier = any(doubt.kind == warnings.Kind.EMPTIER for doubt in found)
            try:
                await asyncio.to_thread(box.keep, name, work.files, timestamp, is_emptier)
            except OSError as error:
                message = _("Your hand-in could not be stored. Tell your teacher: {reason}")
                raise UserError(message.format(reason=error.strerror)) from error
        self.redirect(url_concat(self.site.prefix, {"received": timestamp}), status=303)


class FreshCopy(StudentPage):
    async def post(self) -> None:
        path = self.get_argument("file", strip=False)
        content = next((part.work[path] for part in self.parts if path in part.work), None)
        if content is None:
            raise HTTPError(404)
        try:
            server = await self.running_server(then=self.site.prefix + AGAIN)
            async with self.room.turn(self.box.student):
                kept = await fresh_copy(server, path, content)
        except UserError as error:
            self.refuse(error)
            return
        notice = _("You have a fresh copy of {file}.").format(file=path)
        if kept:
            message = _(
                "Yours is kept as {file}. If it is open in JupyterLab, close it without saving, "
                "and open it again."
            )
            notice += " " + message.format(file=kept)
        self.show_home(notice=notice)


class Repair(StudentPage):
    async def post(self) -> None:
        try:
            await self.deliver(
                await self.running_server(then=self.site.prefix + AGAIN), repair=True
            )
        except UserError as error:
            self.refuse(error)
            return
        self.show_home(notice=_("The checks are as new. Restart the kernel of any open notebook."))


class OwnHandIn(StudentPage):
    async def get(self) -> None:
        await self.send_hand_in(self.box)


class Feedback(StudentPage):
    def get(self, assignment: str, name: str) -> None:
        if assignment in self.room.offer.assignments and (pages := self.box.feedback(assignment)):
            with suppress(FileNotFoundError):
                self.send_document(pages / Path(name).name)
                return
        raise HTTPError(404)


STUDENT_PAGES = [
    ("", Home),
    ("open", Open),
    ("hand-in", HandIn),
    ("fresh-copy", FreshCopy),
    ("repair", Repair),
    ("handed-in", OwnHandIn),
    (r"feedback/([^/]+)/([^/]+\.html)", Feedback),
]
