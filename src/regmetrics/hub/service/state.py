"""The state of a running service: its class, what it offers, and who is doing what."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

from nbgrader.api import SubmittedAssignment

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.hub.service.exchange.boxes import Box, Exchange, Seat
from regmetrics.hub.service.exchange.openings import LONG_AGO, Opening
from regmetrics.hub.service.homes.disk_space import is_full
from regmetrics.hub.service.homes.offer import Offer, last_change
from regmetrics.hub.service.homes.student_server import ServerTrouble
from regmetrics.hub.service.hub_api import HubApi, ServiceOptions
from regmetrics.kit.language import _
from regmetrics.migration.upgrade import open_class

REFRESH_SECONDS = 1
ACTIONS_A_MINUTE = 20
ACTIONS_AT_ONCE = 64
ACTION_SECONDS = 60
log = logging.getLogger(__name__)


class ServiceState:
    """`notices` wait for a person's next page, and `pressed` hand-ins for their server to start."""

    def __init__(self, folder: ClassFolder, options: ServiceOptions, hub: HubApi) -> None:
        self.folder, self.options, self.hub = folder, options, hub
        self.exchange = Exchange(folder.root)
        self.exchange.create()
        self.offer = Offer.last_good(folder)
        self.problem = ""
        self.names: dict[str, str] = {}
        self.members: set[str] | None = None
        self.notices: dict[str, str] = {}
        self.pressed: dict[str, str] = {}
        self._due: dict[str, tuple[datetime | None, Deadlines]] = {}
        self._extensions: dict[tuple[str, str], timedelta | None] = {}
        self._changed, self._refreshed = 0, 0.0
        self._refreshing = asyncio.Lock()
        self.busy: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._actions: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=ACTIONS_A_MINUTE))
        self._turns = asyncio.Semaphore(ACTIONS_AT_ONCE)

    async def refresh(self) -> None:
        """Follow what the teacher has changed: the course, the students and the due dates."""
        if not self._refreshing.locked() and time.monotonic() > self._refreshed + REFRESH_SECONDS:
            async with self._refreshing:
                await asyncio.to_thread(self._read_class)
                self.members = await self.hub.students()
                self._refreshed = time.monotonic()

    def name_of(self, student: str) -> str:
        return self.names.get(student) or student

    def opening(self, assignment: str) -> Opening:
        return self.exchange.opening(assignment, assignment in self.offer.exams)

    def awaits_collection(self, box: Box, exam: str, opening: Opening) -> bool:
        """Whether the student has the exam, and it has not been read since it closed for them."""
        may_have_it = opening.anyone_may_have_it and not box.never_had(exam)
        seat = box.seat(exam) or (Seat() if may_have_it else None)
        closes = opening.closes_for(box.student) or LONG_AGO
        return bool(seat and closes > LONG_AGO and seat.collected_for != closes)

    def students(self) -> list[str]:
        """The ids of those in the Hub's group, and of anyone else who has a box."""
        return sorted({*(self.members or ()), *(box.student for box in self.exchange.boxes())})

    def has_left(self, student: str) -> bool:
        if self.options.homes:
            # Our own Hub's group holds only those who have logged in since it started.
            return not (self.options.homes / student).exists()
        return self.members is not None and student not in self.members

    def has_no_room(self, student: str) -> bool:
        return bool(self.options.homes and is_full(self.options.homes / student))

    def due(self, student: str, assignment: str) -> datetime | None:
        everyones, deadlines = self._due.get(assignment, (None, Deadlines()))
        return deadlines.due_for(student, everyones, self._extensions.get((assignment, student)))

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
            async with asyncio.timeout(ACTION_SECONDS) as limit, self.busy[student]:
                # Waiting behind classmates is not the student's doing.
                limit.reschedule(None)
                async with self._turns:
                    limit.reschedule(asyncio.get_running_loop().time() + ACTION_SECONDS)
                    yield
        except TimeoutError:
            message = _("Your server took too long to answer. Try again.")
            raise ServerTrouble(message) from None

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
