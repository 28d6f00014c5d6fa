"""Who is at the browser: the Hub says so through OAuth, and its groups say who teaches."""

from typing import TYPE_CHECKING, Any

from jupyterhub.services.auth import HubOAuthenticated
from tornado.web import Finish, HTTPError

TEACH = "teach/"
# The front page, saying that the button which was pressed has done nothing.
AGAIN = "?again=1"

if TYPE_CHECKING:
    from regmetrics.web.page import Page as _Page
else:
    _Page = object


class HubLogin(HubOAuthenticated, _Page):
    """Goes before `Page` in each handler. The site says whether it is the teacher's."""

    async def prepare(self) -> None:
        # Asked here, without holding up other requests; `current_user` then finds it remembered.
        await self.hub_auth.get_user(self, sync=False)
        if not self.current_user:
            if self.request.method != "GET" or self._is_script:
                self._log_in_again()
            self.redirect(self.get_login_url())
            return
        room = self.settings["classroom"]
        groups, options = self.current_user.get("groups", []), room.options
        is_teacher = options.teachers in groups
        if self.site.is_teachers:
            if not is_teacher:
                raise HTTPError(403)
            await room.refresh()
        elif is_teacher and self.request.method == "GET":
            self.redirect(self.site.prefix + TEACH)
            return
        elif options.students not in groups:
            raise HTTPError(403)
        super().prepare()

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
        # Browsers send the first header only over HTTPS or to this computer.
        headers = self.request.headers
        is_navigation = headers.get("Sec-Fetch-Mode", "navigate") == "navigate"
        return not is_navigation or headers.get("Accept") == "application/json"

    def _log_in_again(self) -> None:
        """A form from before a restart leads to the login page. A script's request is refused."""
        if self._is_script:
            raise HTTPError(403)
        self.redirect(self.site.prefix + AGAIN, status=303)
        raise Finish
