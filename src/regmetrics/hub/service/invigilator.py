"""An exam's sitting: copy each student's saved work while it is open, and collect it at the close.

What is still to do is worked out each second from the files of the exchange. So no page need be
open, and a service that is started again simply goes on.
"""

import asyncio
import logging
import math
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from regmetrics.hub.service.exchange.boxes import Box
from regmetrics.hub.service.exchange.openings import utc_now
from regmetrics.hub.service.homes.collection import GRACE, SavedWork, keep_copy, keep_final
from regmetrics.hub.service.homes.saved_work import list_work, read_what_fits
from regmetrics.hub.service.homes.student_server import ServerTrouble, StudentServer
from regmetrics.hub.service.state import ServiceState

TICK_SECONDS = 1
COPY_SECONDS = 20
RETRY_SECONDS = 2
READ_SECONDS = 30
READS_AT_ONCE = 32
START_SECONDS = 300
# Reading a server counts as using it, and the Hub must be able to stop one that is idle.
IDLE_SECONDS = 3600
log = logging.getLogger(__name__)


@dataclass
class _Watch:
    """One student, up to one closing time. `unstored` is work that the disk had no room for."""

    task: asyncio.Task[None] | None = None
    next_look: float = 0
    is_closed: bool = False
    has_started_server: bool = False
    copied: SavedWork | None = None
    idle_from: float = math.inf
    unstored: SavedWork | None = None


class Invigilator:
    def __init__(self, state: ServiceState) -> None:
        self._state = state
        self._watches: dict[tuple[str, str, datetime], _Watch] = {}
        self._reads = asyncio.Semaphore(READS_AT_ONCE)
        self.disk_problem = ""

    async def run(self) -> None:
        while True:
            try:
                self._send_due()
            except Exception:
                log.exception("The exams could not be read")
            await asyncio.sleep(TICK_SECONDS)

    def try_again(self) -> None:
        for watch in self._watches.values():
            watch.next_look, watch.has_started_server = 0, False

    async def look_now(self, box: Box, exam: str, server: StudentServer) -> None:
        """For a student whose server can be reached only during their own requests."""
        if closes := self._state.opening(exam).closes_for(box.student):
            with suppress(ServerTrouble, TimeoutError, OSError):
                await self._look(box, exam, closes, server)

    def _send_due(self) -> None:
        state = self._state
        for exam in state.offer.exams:
            opening = state.opening(exam)
            for box in state.exchange.boxes():
                closes = opening.closes_for(box.student)
                if not (closes and state.awaits_collection(box, exam, opening)):
                    continue
                watch, is_closed = self._watch(box, exam, closes), closes <= utc_now()
                is_due = is_closed != watch.is_closed or time.monotonic() > watch.next_look
                if is_due and (not watch.task or watch.task.done()):
                    watch.is_closed = is_closed
                    watch.task = asyncio.create_task(self._attend(box, exam, closes))

    def _watch(self, box: Box, exam: str, closes: datetime) -> _Watch:
        return self._watches.setdefault((box.student, exam, closes), _Watch())

    async def _attend(self, box: Box, exam: str, closes: datetime) -> None:
        watch = self._watch(box, exam, closes)
        try:
            if watch.is_closed:
                await self._collect(box, exam, closes)
            elif not (server := await self._state.hub.server_of(box)):
                watch.idle_from = math.inf
            elif time.monotonic() < watch.idle_from:
                await self._look(box, exam, closes, server)
        except (ServerTrouble, TimeoutError):
            log.warning("The server of %s did not give its %s", box.student, exam)
        except OSError as error:
            self.disk_problem = error.strerror or str(error)
        except Exception:
            log.exception("The %s of %s could not be kept", exam, box.student)
        # A server that was stopping at the close can be started a moment later.
        is_just_closed = closes <= utc_now() < closes + GRACE
        watch.next_look = time.monotonic() + (RETRY_SECONDS if is_just_closed else COPY_SECONDS)

    async def _collect(self, box: Box, exam: str, closes: datetime) -> None:
        hub, watch = self._state.hub, self._watch(box, exam, closes)
        if watch.unstored:
            return await self._keep(box, exam, closes, watch.unstored)
        with suppress(ServerTrouble, TimeoutError):
            if server := await hub.server_of(box):
                return await self._look(box, exam, closes, server)
        with suppress(OSError):
            await self._keep(box, exam, closes, None)
        # Only once: a Hub may be set to shut down after a few starts that fail.
        if not watch.has_started_server:
            watch.has_started_server = await hub.start_server(box)
            async with asyncio.timeout(START_SECONDS):
                server = await hub.server_of(box, wait=True)
            if server:
                await self._look(box, exam, closes, server)
        return None

    async def _look(self, box: Box, exam: str, closes: datetime, server: StudentServer) -> None:
        watch, part = self._watch(box, exam, closes), self._state.offer.parts[exam]
        async with self._reads, asyncio.timeout(READ_SECONDS):
            work = SavedWork(utc_now(), await list_work(server, part))
            if work.time < closes and watch.copied and watch.copied.entries == work.entries:
                return
            work.files = await read_what_fits(server, part, work.entries)
        await self._keep(box, exam, closes, work)
        watch.copied = SavedWork(work.time, work.entries)
        watch.idle_from = time.monotonic() + IDLE_SECONDS

    async def _keep(self, box: Box, exam: str, closes: datetime, work: SavedWork | None) -> None:
        """With no work, the last copy counts until the server is reached."""
        watch, part = self._watch(box, exam, closes), self._state.offer.parts[exam]
        async with self._state.busy[box.student]:
            if work and work.time < closes:
                await asyncio.to_thread(keep_copy, box, part, closes, work)
            else:
                watch.unstored = work = watch.unstored or work
                await asyncio.to_thread(keep_final, box, part, closes, work)
                watch.unstored = None
        if work:
            self.disk_problem = ""
