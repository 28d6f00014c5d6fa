"""Putting the course in a student's server. Their own work is never overwritten."""

from collections.abc import Collection
from contextlib import suppress
from itertools import count
from pathlib import PurePosixPath
from posixpath import basename, dirname

from regmetrics.hub.service.homes.offer import HandoutPart
from regmetrics.hub.service.homes.student_server import ServerTrouble, StudentServer

OLD_COPIES = "old-copies"
ARRIVING = ".arriving"
ROOM_BYTES = 2**19


class CourseDelivery:
    """For one action. It remembers what each folder held, since every question is a request."""

    def __init__(self, server: StudentServer) -> None:
        self._server = server
        self._listings: dict[str, Collection[str]] = {}

    async def deliver(self, parts: list[HandoutPart], repair: bool = False) -> None:
        """Add the files that are missing, and renew the supporting ones if they have changed."""
        for part in parts:
            for path, content in part.work.items():
                if not await self._exists(path):
                    # Jupyter's API cannot create a file only if it is new, but it renames so.
                    await self._write_draft(path, content)
                    await self._server.rename(path + ARRIVING, path)
            for stamp, version in part.stamp.items():
                if repair or await self._server.read(stamp, len(version)) != version:
                    for path, content in (part.support | part.stamp).items():
                        await self._ensure_folder(dirname(path))
                        await self._server.write(path, content)

    async def fresh_copy(self, path: str, content: bytes) -> str | None:
        """Put a file back as it was handed out. Returns where the student's own is now, if any."""
        has_own, kept = await self._exists(path), None
        # Written first, so that with no room for it the student's file stays where it is.
        await self._write_draft(path, content)
        if has_own:
            old = PurePosixPath(path)
            folder = (old.parent / OLD_COPIES).as_posix()
            taken = await self._ensure_folder(folder)
            names = (f"{old.stem}-{number}{old.suffix}" for number in count(1))
            kept = f"{folder}/{next(name for name in names if name not in taken)}"
            await self._server.rename(path, kept)
        await self._server.rename(path + ARRIVING, path)
        return kept

    async def require_room(self) -> None:
        """With none, JupyterLab opens no notebook, and does not say why."""
        await self._write_draft("room", bytes(ROOM_BYTES))
        await self._server.delete("room" + ARRIVING)

    async def _write_draft(self, path: str, content: bytes) -> None:
        try:
            await self._server.write(path + ARRIVING, content)
        except ServerTrouble:
            with suppress(ServerTrouble):
                await self._server.delete(path + ARRIVING)
            raise

    async def _exists(self, path: str) -> bool:
        return basename(path) in await self._ensure_folder(dirname(path))

    async def _ensure_folder(self, folder: str) -> Collection[str]:
        """Returns the names that were in it."""
        if folder not in self._listings:
            names = await self._server.listing(folder)
            if names is None:
                if folder:
                    await self._ensure_folder(dirname(folder))
                await self._server.make_folder(folder)
            self._listings[folder] = names or ()
        return self._listings[folder]
