"""`regmetrics service`: the web application, at the address that JupyterHub gives it."""

import asyncio
import logging
import os
import secrets
import signal
import socket
from pathlib import Path

from jupyterhub.log import log_request
from jupyterhub.services.auth import HubOAuth, HubOAuthCallbackHandler
from tornado.httpserver import HTTPServer
from tornado.web import Application

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.hub.service.exchange.rounds import collect
from regmetrics.hub.service.hub_api import HubApi, ServiceOptions
from regmetrics.hub.service.invigilator import Invigilator
from regmetrics.hub.service.pages.base import TEACH, HubLogin
from regmetrics.hub.service.pages.student import STUDENT_PAGES
from regmetrics.hub.service.pages.teacher import SLIPS, TEACHER_PAGES, panel_values
from regmetrics.hub.service.state import ServiceState
from regmetrics.kit.language import N_, use_language
from regmetrics.migration.upgrade import open_class
from regmetrics.web.routes import mounted, routes
from regmetrics.web.site import Link, Site

# For so long after the Hub ends a session, the service may still take it.
REMEMBER_SECONDS = 2
# Only forms are sent here. The teacher's upload raises this for itself, after the login.
FORM_BYTES = 2**20


def run_service(directory: Path, options: ServiceOptions, port: list[socket.socket]) -> None:
    if options.folder.startswith(".") or "/" in options.folder:
        raise UserError("--folder takes the name of one folder, which is not hidden.")
    logging.basicConfig(format="[%(levelname)1.1s %(asctime)s service] %(message)s", level="INFO")
    asyncio.run(_serve(open_class(directory), options, port))


async def _serve(folder: ClassFolder, options: ServiceOptions, port: list[socket.socket]) -> None:
    use_language(folder.settings.language)
    hub = HubOAuth.instance(cache_max_age=REMEMBER_SECONDS)
    # The grader is a child of this process, and has no use for the token.
    hub.api_token = os.environ.pop("JUPYTERHUB_API_TOKEN")
    os.environ.pop("JPY_API_TOKEN", None)
    state, stop = ServiceState(folder, options, HubApi(hub, options)), asyncio.Event()
    invigilator = Invigilator(state)
    async with state.hub.http:
        await state.refresh()
        application = _application(state, invigilator, hub)
        HTTPServer(application, xheaders=True, max_body_size=FORM_BYTES).add_sockets(port)
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        invigilating = asyncio.create_task(invigilator.run())
        await stop.wait()
        invigilating.cancel()


def _application(state: ServiceState, invigilator: Invigilator, hub: HubOAuth) -> Application:
    prefix, hub_url = hub.base_url, hub.hub_host + hub.hub_prefix
    log_out = Link(N_("Log out"), f"{hub_url}logout")
    links = [Link(N_("Students"), "students")]
    if (state.folder.root / SLIPS).is_file():
        links += [Link(N_("Login slips"), "slips"), Link("JupyterLab", f"{hub_url}spawn")]
    teachers = Site(
        state.folder,
        prefix=prefix + TEACH,
        links=[*links, log_out],
        before_grading=collect,
        hand_in_panel="hub/service/templates/hand_in_panel.html",
        return_panel="hub/service/templates/return_panel.html",
        panel_values=panel_values,
    )
    students = Site(state.folder, prefix=prefix, is_teachers=False, links=[log_out])
    return Application(
        [
            (f"{prefix}oauth_callback", HubOAuthCallbackHandler),
            *routes(teachers, HubLogin, pages=TEACHER_PAGES),
            *mounted(students, HubLogin, STUDENT_PAGES),
        ],
        state=state,
        invigilator=invigilator,
        cookie_secret=_cookie_secret(state.folder),
        log_function=log_request,
    )


def _cookie_secret(folder: ClassFolder) -> bytes:
    """Kept, so that nobody is logged out by a restart of the service."""
    path = folder.root / "hub" / "cookie-secret"
    if not path.exists():
        write_if_changed(path, secrets.token_bytes(32), 0o600)
    return path.read_bytes()
