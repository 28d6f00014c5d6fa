"""A student's own Jupyter server, reached through its REST API with that student's own token.

The student controls what it answers, so each answer is limited in size and checked for shape.
"""

import base64
from datetime import datetime
from http import HTTPStatus
from typing import Any, Generic, TypeVar
from urllib.parse import quote, urlsplit

import aiohttp
import msgspec

from regmetrics.errors import UserError
from regmetrics.kit.language import _

LISTING_BYTES = 2**20
Shape = TypeVar("Shape")


class DirectoryEntry(msgspec.Struct):
    name: str
    type: str
    last_modified: datetime
    size: int | None = None


class KernelState(msgspec.Struct):
    last_activity: datetime
    connections: int = 0


class _NotebookSession(msgspec.Struct):
    path: str
    kernel: KernelState | None = None


class _Contents(msgspec.Struct, Generic[Shape]):
    content: Shape


class ServerTrouble(UserError):
    """The server did not do what it was asked."""


class StudentServer:
    """Paths are relative to `root`, the class's folder in the server."""

    def __init__(
        self, http: aiohttp.ClientSession, proxy: str, url: str, token: str, root: str
    ) -> None:
        self._http, self._root = http, f"{root}/" if root else ""
        address = urlsplit(url)
        self._api = f"{proxy.rstrip('/')}{address.path}api/"
        self._headers = {"Authorization": f"token {token}"}
        if address.netloc:
            # A Hub that gives each server a domain of its own routes by this.
            self._headers["Host"] = address.netloc

    async def listing(self, folder: str) -> dict[str, DirectoryEntry] | None:
        """What is in a folder, by name, or None if there is no such folder."""
        address = self._contents(folder) + "?type=directory"
        found = await self._ask("GET", address, _Contents[list[DirectoryEntry]])
        return None if found is None else {entry.name: entry for entry in found.content}

    async def read(self, path: str, most_bytes: int) -> bytes | None:
        address = self._contents(path) + "?type=file&format=base64"
        found = await self._ask(
            "GET", address, _Contents[str], most_bytes=most_bytes * 3 // 2 + 4096
        )
        try:
            return None if found is None else base64.b64decode(found.content)
        except ValueError:
            raise _no_answer() from None

    async def make_folder(self, folder: str) -> None:
        await self._ask("PUT", self._contents(folder), msgspec.Raw, {"type": "directory"})

    async def write(self, path: str, content: bytes) -> None:
        body = {"type": "file", "format": "base64", "content": base64.b64encode(content).decode()}
        await self._ask("PUT", self._contents(path), msgspec.Raw, body)

    async def rename(self, old: str, new: str) -> None:
        """Jupyter refuses if `new` exists, so this can overwrite nothing."""
        await self._ask("PATCH", self._contents(old), msgspec.Raw, {"path": self._root + new})

    async def delete(self, path: str) -> None:
        await self._ask("DELETE", self._contents(path), msgspec.Raw)

    async def open_notebooks(self) -> dict[str, KernelState]:
        """The kernels that a browser is connected to, by the path of their notebook."""
        sessions = await self._ask("GET", "sessions", list[_NotebookSession]) or []
        return {
            session.path.removeprefix(self._root): session.kernel
            for session in sessions
            if session.kernel and session.kernel.connections and session.path.startswith(self._root)
        }

    def _contents(self, path: str) -> str:
        return f"contents/{quote((self._root + path).rstrip('/'))}"

    async def _ask(
        self,
        method: str,
        address: str,
        shape: type[Shape],
        body: Any = None,
        most_bytes: int = LISTING_BYTES,
    ) -> Shape | None:
        try:
            async with self._http.request(
                method, self._api + address, headers=self._headers, json=body, allow_redirects=False
            ) as response:
                answer = bytearray()
                async for chunk in response.content.iter_any():
                    answer += chunk
                    if len(answer) > most_bytes:
                        raise _no_answer()
            if response.status in (HTTPStatus.OK, HTTPStatus.CREATED):
                return msgspec.json.decode(answer, type=shape)
        except (aiohttp.ClientError, msgspec.DecodeError, RecursionError):
            raise _no_answer() from None
        if (method, response.status) in [
            ("GET", HTTPStatus.NOT_FOUND),
            ("DELETE", HTTPStatus.NO_CONTENT),
        ]:
            return None
        if b"No space left" in answer or b"quota exceeded" in answer:
            raise no_room()
        raise _no_answer()


def no_room() -> ServerTrouble:
    return ServerTrouble(
        _("There is no room left for your files. Delete some in JupyterLab, and try again.")
    )


def _no_answer() -> ServerTrouble:
    return ServerTrouble(
        _("Your server did not answer as it should. Try again, and tell your teacher if it fails.")
    )
