"""The teacher's page at /class: a Jupyter server extension that runs in their account."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web

from regmetrics.course.template import ASSIGNMENT
from regmetrics.hub.exchange.rounds import uncollected
from regmetrics.hub.exchange.store import Box, Store
from regmetrics.hub.exchange.teacher import run_command
from regmetrics.hub.pages import render
from regmetrics.hub.people.register import Register
from regmetrics.reports.formats import local_time

# These pages quote students, so they may run and fetch nothing.
NO_SCRIPTS = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
DOCUMENTS = r"report\.html|grades\.csv|hub/slips\.html|feedback/[^/.][^/]*/[^/.][^/]*/[^/]+\.html"


@dataclass(frozen=True)
class Progress:
    name: str
    username: str
    handed_in: str
    state: str


class DeskHandler(JupyterHandler):
    @property
    def content_security_policy(self) -> str:
        return NO_SCRIPTS

    @property
    def class_root(self) -> Path:
        return Path(self.contents_manager.root_dir)


class Desk(DeskHandler):
    @web.authenticated
    def get(self) -> None:
        store = Store.of_class(self.class_root)
        students = [
            Progress(member.person.name, member.username, *_progress(store.box(member.username)))
            for member in Register.load(self.class_root).students
        ]
        page = render(
            "desk.html",
            "en",
            title=self.class_root.name,
            base=self.base_url,
            xsrf=self.xsrf_token.decode(),
            students=students,
            has_report=(self.class_root / "report.html").exists(),
            result=self.settings.pop("regmetrics_result", None),
        )
        self.finish(page)


class Command(DeskHandler):
    @web.authenticated
    async def post(self, command: str) -> None:
        result = await asyncio.to_thread(run_command, self.class_root, command)
        self.settings["regmetrics_result"] = result
        self.redirect(url_path_join(self.base_url, "class"), status=303)


class Document(DeskHandler):
    """Jupyter's /files/ sandboxes a page, and a link followed from there is no longer logged in."""

    @web.authenticated
    def get(self, name: str) -> None:
        path = self.class_root / name
        if ".." in path.parts or not path.is_file():
            raise web.HTTPError(404)
        self.set_header("Content-Type", f"text/{path.suffix[1:]}; charset=utf-8")
        self.set_header("Cache-Control", "no-store")
        self.finish(path.read_bytes())


def _progress(box: Box) -> tuple[str, str]:
    hand_ins = box.hand_ins(ASSIGNMENT)
    if not hand_ins:
        return "", "Nothing handed in"
    latest = hand_ins[-1]
    time = datetime.fromisoformat(latest.name.removesuffix(" UTC"))
    if latest in uncollected(box):
        state = "New"
    elif latest.name in [feedback.name for feedback in box.feedback(ASSIGNMENT)]:
        state = "Feedback returned"
    else:
        state = "Collected"
    return local_time(time), state


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    routes: list[tuple[str, Any]] = [
        ("class/?", Desk),
        ("class/(grade|return)", Command),
        (f"class/({DOCUMENTS})", Document),
    ]
    server.web_app.add_handlers(
        ".*$", [(url_path_join(server.base_url, path), handler) for path, handler in routes]
    )
