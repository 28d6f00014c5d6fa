"""`regmetrics mark`: the teacher's pages on this computer alone, behind a token."""

import asyncio
import gc
import hashlib
import logging
import secrets
import socket
import webbrowser
from contextlib import suppress
from typing import Any

from tornado import web
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from regmetrics.course.handout.jupyter import has_browser
from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.kit.language import _
from regmetrics.web.page import Page
from regmetrics.web.routes import routes
from regmetrics.web.site import Site

LOOPBACK = "127.0.0.1"


class TokenLogin(Page):
    """The token in the address is exchanged for a cookie, and leaves the address at once."""

    def get_current_user(self) -> bytes | None:
        return self.get_signed_cookie(self.settings["login_cookie"], max_age_days=7)

    def prepare(self) -> Any:
        token = self.get_query_argument("token", "").encode()
        if secrets.compare_digest(token, self.settings["token"].encode()):
            name = self.settings["login_cookie"]
            self.set_signed_cookie(name, "teacher", None, httponly=True, samesite="Lax")
            self.redirect(self.request.path)
            return None
        return super().prepare()

    def ask_to_log_in(self) -> None:
        raise web.HTTPError(403)

    def refusal(self) -> str:
        return _("Open the whole address that `regmetrics mark` printed, with its token.")


def serve(site: Site, port: int | None) -> None:
    """Until interrupted. Every mark has been saved by then, so any way of stopping will do."""
    # Going over all that has been imported would hold up every tenth answer or so.
    gc.freeze()
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(site, port))


async def _serve(site: Site, wanted_port: int | None) -> None:
    sockets = _listen(site, wanted_port)
    port, token = sockets[0].getsockname()[1], secrets.token_hex(24)
    logging.getLogger("tornado.access").disabled = True
    application = web.Application(
        routes(site, TokenLogin),
        token=token,
        cookie_secret=_cookie_secret(site),
        # A browser shares its cookies among all the ports of this computer.
        login_cookie=f"regmetrics-{port}",
        xsrf_cookie_name=f"regmetrics-xsrf-{port}",
    )
    HTTPServer(application).add_sockets(sockets)
    address = f"http://{LOOPBACK}:{port}/?token={token}"
    print(f"The teacher's page, on this computer only:\n  {address}", flush=True)
    print("Marks are saved as you give them. To finish, press Ctrl+C.", flush=True)
    if has_browser():
        await asyncio.to_thread(webbrowser.open, address)
    await asyncio.Event().wait()


def _listen(site: Site, port: int | None) -> list[socket.socket]:
    """A class has the same port each time, so a tab left open can still save after a restart."""
    usual = 20_000 + int.from_bytes(hashlib.sha256(bytes(site.folder.root)).digest()) % 10_000
    try:
        return bind_sockets(usual if port is None else port, LOOPBACK)
    except OSError as error:
        if port is None:
            return bind_sockets(0, LOOPBACK)
        raise UserError(f"Port {port} cannot be used ({error.strerror}); choose another.") from None


def _cookie_secret(site: Site) -> bytes:
    path = site.folder.state / "cookie-secret"
    if not path.is_file() or not path.read_bytes():
        write_if_changed(path, secrets.token_bytes(), mode=0o600)
    return path.read_bytes()
