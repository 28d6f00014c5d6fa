"""What the service's own pages share, the students' and the teacher's."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from jupyterhub.services.auth import HubOAuth
from jupyterhub.utils import get_browser_protocol
from tornado.web import HTTPError

from regmetrics.classroom.folder import TIMESTAMP
from regmetrics.files import read_files
from regmetrics.hub.service.exchange.boxes import Box, time_of
from regmetrics.hub.service.state import Classroom
from regmetrics.web.page import Page
from regmetrics.zip_writer import as_zip

# These pages quote students, so they may run and fetch nothing.
NO_SCRIPTS = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


@dataclass(frozen=True)
class Receipt:
    hand_in: Path
    time: datetime
    is_late: bool
    is_emptier: bool

    @classmethod
    def of(cls, box: Box, hand_in: Path, due: datetime | None) -> "Receipt":
        time = time_of(hand_in)
        return cls(hand_in, time, bool(due and time > due), box.is_emptier(hand_in))

    @property
    def files(self) -> list[str]:
        paths = (path for path in self.hand_in.rglob("*") if path.is_file())
        names = (path.relative_to(self.hand_in).as_posix() for path in paths)
        return sorted(name for name in names if name != TIMESTAMP)


class ClassPage(Page):
    """Mounted behind `HubLogin`."""

    hub_auth: HubOAuth

    @property
    def room(self) -> Classroom:
        room: Classroom = self.settings["classroom"]
        return room

    def public_url(self, path: str) -> str:
        return f"{get_browser_protocol(self.request)}://{self.request.host}{path}"

    def send_document(self, path: Path) -> None:
        content = path.read_bytes()
        self.set_header("Content-Security-Policy", NO_SCRIPTS)
        self.finish(content)

    async def send_hand_in(self, box: Box) -> None:
        """The one that the request names, as a zip."""
        assignment, time = self.get_argument("assignment"), self.get_argument("time")
        kept = box.hand_ins(assignment) if assignment in box.assignments() else []
        hand_in = next((path for path in kept if path.name == time), None)
        if not hand_in:
            raise HTTPError(404)
        async with self.room.turn(self.current_user["name"]):
            archive = await asyncio.to_thread(_zipped, hand_in)
        name = f"{box.student}-{assignment}-{time_of(hand_in):%Y%m%d-%H%M%S}.zip"
        self.set_header("Content-Type", "application/zip")
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{quote(name)}")
        self.finish(archive)


def _zipped(folder: Path) -> bytes:
    return as_zip(read_files(folder), is_dated=True)
