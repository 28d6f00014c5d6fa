"""The state of a running service: its class, what it offers, and who is doing what."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import aiohttp
from jupyterhub.services.auth import HubOAuth
from nbgrader.api import SubmittedAssignment

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.hub.service.exchange.boxes import Exchange, student_id
from regmetrics.hub.service.homes.disk_space import is_full
from regmetrics.hub.service.homes.offer import Offer, last_change
from regmetrics.hub.service.homes.student_server import ServerTrouble, StudentServer
from regmetrics.kit.language import _
from regmetrics.migration.upgrade import open_class

REFRESH_SECONDS = 1
ACTIONS_A_MINUTE = 20
ACTIONS_AT_ONCE = 64
ACTION_SECONDS = 60
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServiceOptions:
    """`folder` is where the course goes in a home. `homes` is known only on our own Hub."""

    proxy: str
    teachers: str
    students: str
    folder: str
    homes: Path | None = None


class ServiceState:
    def __init__(self, folder: ClassFolder, options: ServiceOptions) -> None:
        self.folder, self.options = folder, options
        self.exchange = Exchange(folder.root)
        self.exchange.create()
        self.offer = Offer.last_good(folder)
        self.problem = ""
        self.names: dict[str, str] = {}
        self._due: dict[str, tuple[datetime | None, Deadlines]] = {}
        self._extensions: dict[tuple[str, str], timedelta | None] = {}
        self._changed, self._refreshed = 0, 0.0
        self._refreshing = asyncio.Lock()
        self._busy: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._actions: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=ACTIONS_A_MINUTE))
        self._turns = asyncio.Semaphore(ACTIONS_AT_ONCE)
        # The Hub's certificate is for its public name, and loopback needs none.
        is_local = urlsplit(options.proxy).hostname in ("127.0.0.1", "::1", "localhost")
        self.http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=not is_local),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=["Accept-Encoding"],
        )

    async def refresh(self) -> None:
        """Follow what the teacher has changed: the course, the names and the due dates."""
        if not self._refreshing.locked() and time.monotonic() > self._refreshed + REFRESH_SECONDS:
            async with self._refreshing:
                await asyncio.to_thread(self._read_class)
                self._refreshed = time.monotonic()

    def name_of(self, student: str) -> str:
        return self.names.get(student) or student

    def is_open(self, assignment: str) -> bool:
        return self.offer.is_open(self.exchange, assignment)

    def has_no_room(self, student: str) -> bool:
        return bool(self.options.homes and is_full(self.options.homes / student))

    def due(self, student: str, assignment: str) -> datetime | None:
        everyones, deadlines = self._due.get(assignment, (None, Deadlines()))
        return deadlines.due_for(student, everyones, self._extensions.get((assignment, student)))

    def server_of(self, user: dict[str, Any], token: str) -> StudentServer | None:
        """None if it is not running. `user` is the Hub's model of the token's owner."""
        if "servers" not in user:
            raise UserError(
                "The Hub does not let this service reach your server; its administrator must "
                "set oauth_client_allowed_scopes as the service's manual shows."
            )
        server = user["servers"].get("")
        if not (server and server["ready"]):
            return None
        options = self.options
        return StudentServer(self.http, options.proxy, server["url"], token, options.folder)

    @asynccontextmanager
    async def turn(self, student: str) -> AsyncIterator[None]:
        """One action at a time for a student, and not for long, so nobody holds up the rest."""
        recent, now = self._actions[student], time.monotonic()
        if len(recent) == ACTIONS_A_MINUTE and now - recent[0] < 60:
            raise UserError(
                _("That is too many tries in one minute. Wait a little, and try again.")
            )
        recent.append(now)
        try:
            async with asyncio.timeout(ACTION_SECONDS) as limit, self._busy[student]:
                # Waiting behind classmates is not the student's doing.
                limit.reschedule(None)
                async with self._turns:
                    limit.reschedule(asyncio.get_running_loop().time() + ACTION_SECONDS)
                    yield
        except TimeoutError:
            message = _("Your server took too long to answer. Try again.")
            raise ServerTrouble(message) from None

    async def students(self, hub: HubOAuth) -> list[str]:
        """The ids of those in the Hub's group, and of anyone else who has a box."""
        address = f"{hub.api_url}/groups/{quote(self.options.students, safe='')}"
        members = []
        try:
            headers = {"Authorization": f"token {hub.api_token}"}
            async with self.http.get(address, headers=headers) as response:
                if response.status == HTTPStatus.OK:
                    members = (await response.json())["users"]
        except aiohttp.ClientError as error:
            log.warning("The Hub did not list the students: %s", error)
        return sorted({*map(student_id, members), *(box.student for box in self.exchange.boxes())})

    def _read_class(self) -> None:
        """Students keep what was last read while the class is being changed, or is broken."""
        try:
            if (changed := last_change(self.folder)) != self._changed:
                self._changed = changed
                self.offer, self.problem = Offer.read(open_class(self.folder.root)), ""
        except (UserError, OSError) as error:
            self.problem = str(error)
        try:
            self._read_gradebook()
        except Exception:
            log.exception("The gradebook could not be read")

    def _read_gradebook(self) -> None:
        with self.folder.gradebook() as gradebook:
            dates = {assignment.name: assignment.duedate for assignment in gradebook.assignments}
            extended = gradebook.db.query(SubmittedAssignment).filter(
                SubmittedAssignment.extension.is_not(None)
            )
            self._extensions = {(each.name, each.student_id): each.extension for each in extended}
            self.names = {
                student.id: " ".join(filter(None, [student.first_name, student.last_name]))
                for student in gradebook.students
            }
        self._due = {
            name: (date, Deadlines.load(self.folder, name)) for name, date in dates.items()
        }
