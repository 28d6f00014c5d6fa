"""What the service's pages share: the Hub's login, and sending what is kept in a box."""

import asyncio
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyterhub.services.auth import HubOAuth, HubOAuthenticated
from jupyterhub.utils import get_browser_protocol
from tornado.web import Finish, HTTPError

from regmetrics.files import read_files
from regmetrics.hub.service.exchange.boxes import SET_ASIDE, Box, time_of
from regmetrics.hub.service.invigilator import Invigilator
from regmetrics.hub.service.state import ServiceState
from regmetrics.kit.language import _
from regmetrics.web.page import Page
from regmetrics.zip_writer import as_zip

TEACH = "teach/"
# The front page, saying that the button which was pressed has done nothing.
AGAIN = "?again=1"
# These pages quote students, so they may run and fetch nothing.
NO_SCRIPTS = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


class ServicePage(Page):
    """Mounted behind `HubLogin`."""

    hub_auth: HubOAuth

    @property
    def state(self) -> ServiceState:
        state: ServiceState = self.settings["state"]
        return state

    @property
    def invigilator(self) -> Invigilator:
        invigilator: Invigilator = self.settings["invigilator"]
        return invigilator

    def done(self, address: str, notice: str = "") -> None:
        """End an action on another page, so that a reload does not repeat it."""
        self.state.notices[self.current_user["name"]] = notice
        self.redirect(address, status=303)

    def take_notice(self) -> str:
        is_update = "X-XSRFToken" in self.request.headers
        return "" if is_update else self.state.notices.pop(self.current_user["name"], "")

    def public_url(self, path: str) -> str:
        return f"{get_browser_protocol(self.request)}://{self.request.host}{path}"

    def send_document(self, path: Path) -> None:
        if not path.is_file():
            raise HTTPError(404)
        self.set_header("Content-Security-Policy", NO_SCRIPTS)
        self.finish(path.read_bytes())

    async def send_hand_in(self, box: Box) -> None:
        """The one that the request names, as a zip."""
        assignment, time = self.get_argument("assignment"), self.get_argument("time")
        if assignment not in [*box.assignments(), *self.state.offer.exams]:
            raise HTTPError(404)
        kept = [*box.hand_ins(assignment), box.only(SET_ASIDE, assignment)]
        hand_in = next((path for path in kept if path and path.name == time), None)
        if not hand_in:
            raise HTTPError(404)
        async with self.state.turn(self.current_user["name"]):
            archive = await asyncio.to_thread(lambda: as_zip(read_files(hand_in), is_dated=True))
        name = f"{box.student}-{assignment}-{time_of(hand_in):%Y%m%d-%H%M%S}.zip"
        self.set_header("Content-Type", "application/zip")
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{quote(name)}")
        self.finish(archive)


class HubLogin(HubOAuthenticated, ServicePage):
    """Goes before every page. The Hub says who is there, and its groups say who teaches."""

    async def prepare(self) -> None:
        # Asked here, without holding up other requests; `current_user` then finds it remembered.
        await self.hub_auth.get_user(self, sync=False)
        is_get = self.request.method == "GET"
        if not self.current_user:
            if not is_get or self._is_script:
                self._log_in_again()
            self.redirect(self.get_login_url())
            return
        groups, options = self.current_user.get("groups", []), self.state.options
        if options.teachers in groups and is_get and not self.site.is_teachers:
            self.redirect(self.site.prefix + TEACH)
            return
        if (options.teachers if self.site.is_teachers else options.students) not in groups:
            raise HTTPError(403)
        # A hand-in never waits for the class to be read.
        if is_get or self.site.is_teachers:
            await self.state.refresh()
        super().prepare()

    def refusal(self) -> str:
        user, options = self.current_user, self.state.options
        if not user or {options.teachers, options.students} & set(user.get("groups", [])):
            return super().refusal()
        return _(
            "You are logged in as {name}, who is not in this class. The Hub's administrator can "
            "add you to the group {teachers} or {students}."
        ).format(name=user["name"], teachers=options.teachers, students=options.students)

    def check_xsrf_cookie(self) -> None:
        try:
            super().check_xsrf_cookie()
        except HTTPError:
            self._log_in_again()

    def finish(self, chunk: Any = None) -> Any:
        # On a Hub with one origin, a student's page must not be able to open this one and read it.
        if not self._headers_written:
            self.set_header("Cross-Origin-Opener-Policy", "noopener-allow-popups")
        return super().finish(chunk)

    @property
    def _is_script(self) -> bool:
        # Browsers send this header only over HTTPS or to this computer.
        is_navigation = self.request.headers.get("Sec-Fetch-Mode", "navigate") == "navigate"
        return not is_navigation or self._is_from_script

    def _log_in_again(self) -> None:
        """A form from before a restart leads to the login page. A script's request is refused."""
        if self._is_script:
            raise HTTPError(403)
        self.redirect(self.site.prefix + AGAIN, status=303)
        raise Finish
