"""What the service asks of JupyterHub: who is in the class, and the way to a student's server.

A student controls their server and can read any token that is sent to it. So it is sent only
tokens of that student's own, never the service's. The one kept for an exam is their "key".
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import aiohttp
from jupyterhub.services.auth import HubOAuth

from regmetrics.errors import UserError
from regmetrics.hub.service.exchange.boxes import Box, read_note, student_id
from regmetrics.hub.service.homes.student_server import StudentServer

KEY = {"note": "To collect an exam", "scopes": ["access:servers!user", "servers!user"]}
KEY_LASTS_SECONDS = 7 * 24 * 3600
KEY_RENEWED_SECONDS = 3600
PATIENCE = aiohttp.ClientTimeout(total=30)


@dataclass(frozen=True)
class ServiceOptions:
    """`folder` is where the course goes in a home. `homes` is known only on our own Hub."""

    proxy: str
    teachers: str
    students: str
    folder: str
    homes: Path | None = None


class HubApi:
    def __init__(self, auth: HubOAuth, options: ServiceOptions) -> None:
        self._auth, self._options = auth, options
        # The Hub's certificate is for its public name, and loopback needs none.
        is_local = urlsplit(options.proxy).hostname in ("127.0.0.1", "::1", "localhost")
        self.http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=not is_local, limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=["Accept-Encoding"],
        )

    async def students(self) -> set[str] | None:
        """The ids of those in the Hub's group. None if the Hub does not say."""
        path = f"groups/{quote(self._options.students, safe='')}"
        _status, group = await self._ask("GET", path, self._auth.api_token)
        return set(map(student_id, group["users"])) if "users" in group else None

    def own_server(self, user: dict[str, Any], token: str) -> StudentServer | None:
        """None if it is not running. `user` is the Hub's model of the token's owner."""
        if "servers" not in user:
            raise UserError(
                "The Hub does not let this service reach your server; its administrator must "
                "set oauth_client_allowed_scopes as the service's manual shows."
            )
        server = user["servers"].get("")
        if not (server and server["ready"]):
            return None
        options = self._options
        return StudentServer(self.http, options.proxy, server["url"], token, options.folder)

    def can_reach(self, box: Box) -> bool:
        """Whether that student's server can be read while they are away."""
        return bool(self._options.homes) or box.key.exists()

    async def renew_key(self, box: Box, token: str) -> None:
        """With a token that may make one. It outlasts the student's logging out."""
        if box.key.exists() and time.time() - box.key.stat().st_mtime < KEY_RENEWED_SECONDS:
            return
        # With no length, a Hub that allows less than ours gives the most that it allows.
        for seconds in (KEY_LASTS_SECONDS, None):
            body = KEY | {"expires_in": seconds}
            status, made = await self._ask("POST", f"{_user(box)}/tokens", token, body)
            if status == HTTPStatus.CREATED:
                box.exchange.write(box.key, made["token"].encode())
            if status != HTTPStatus.BAD_REQUEST:
                break

    async def server_of(self, box: Box, wait: bool = False) -> StudentServer | None:
        """By the student's key. None if it is not running; `wait` is for one that is starting."""
        status, user = await self._ask("GET", "user", read_note(box.key))
        if status == HTTPStatus.FORBIDDEN:
            box.key.unlink(missing_ok=True)
            if self._options.homes:
                # Our own Hub forgets all tokens when it stops, so it lets the service make them.
                await self.renew_key(box, self._auth.api_token)
                status, user = await self._ask("GET", "user", read_note(box.key))
        while wait and user.get("pending"):
            await asyncio.sleep(1)
            status, user = await self._ask("GET", "user", read_note(box.key))
        return self.own_server(user, read_note(box.key)) if "servers" in user else None

    async def start_server(self, box: Box) -> bool:
        """Whether the Hub tried. Asking also makes it notice a server that has died."""
        status, _answer = await self._ask("POST", f"{_user(box)}/server", read_note(box.key))
        return status in (HTTPStatus.CREATED, HTTPStatus.ACCEPTED, HTTPStatus.INTERNAL_SERVER_ERROR)

    async def _ask(
        self, method: str, path: str, token: str, body: object = None
    ) -> tuple[int, dict[str, Any]]:
        if not token:
            return HTTPStatus.FORBIDDEN, {}
        address, headers = f"{self._auth.api_url}/{path}", {"Authorization": f"token {token}"}
        with suppress(aiohttp.ClientError, TimeoutError, ValueError):
            async with self.http.request(
                method, address, headers=headers, json=body, timeout=PATIENCE
            ) as response:
                answer = await response.json(content_type=None) if response.ok else None
                return response.status, answer or {}
        return HTTPStatus.SERVICE_UNAVAILABLE, {}


def _user(box: Box) -> str:
    return f"users/{quote(unquote(box.student), safe='')}"
