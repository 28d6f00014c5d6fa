"""What every page has: a login, the class's language, the layout, and errors as sentences.

The language belongs to the process, so a handler must not `await` between `prepare` and its
last translation, except by way of `show`, which sets the language again.
"""

import secrets
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlencode, urljoin

from markupsafe import Markup
from nbgrader.api import Gradebook, MissingEntry
from sqlalchemy.exc import DatabaseError
from tornado import web

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.kit.language import _, use_language
from regmetrics.lms.export import discard_uploads_of
from regmetrics.marks.read_results import open_marks
from regmetrics.marks.store import MarkStore
from regmetrics.reports.pages import encoded, render
from regmetrics.sentences import translated
from regmetrics.web.site import Site

_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class Page(web.RequestHandler):
    """`routes.mounted` puts the host's login before it, with `get_current_user`."""

    def initialize(self, site: Site) -> None:
        self.site = site

    @property
    def folder(self) -> ClassFolder:
        return self.site.folder

    def set_default_headers(self) -> None:
        self.nonce = secrets.token_urlsafe()
        self.set_header("Content-Security-Policy", _POLICY.format(nonce=self.nonce))
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> Awaitable[None] | None:
        if not self.current_user:
            self.ask_to_log_in()
            raise web.Finish
        if self.request.method not in ("GET", "HEAD"):
            self.check_xsrf_cookie()
        use_language(self.site.current_folder().settings.language)
        return None

    def ask_to_log_in(self) -> None:
        """A script cannot follow the way to a login page, so it is refused."""
        if self._is_from_script:
            raise web.HTTPError(403)
        web.authenticated(lambda handler: None)(self)

    def url(self, path: str = "", /, **query: str | None) -> str:
        given = urlencode({key: value for key, value in query.items() if value}, errors="replace")
        return urljoin(self.site.prefix, path) + (f"?{given}" if given else "")

    def fill(self, template: str, **values: Any) -> Markup:
        use_language(self.folder.settings.language)
        common = {"site": self.site, "page": self, "url": self.url, "nonce": self.nonce}
        return render(template, **common, xsrf_field=Markup(self.xsrf_form_html()), **values)

    def show(self, template: str, **values: Any) -> None:
        self.finish(encoded(self.fill(template, **values)))

    @contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        """Opened for each request, so that no page shows what another process has changed."""
        try:
            with self.folder.gradebook() as gradebook:
                yield gradebook
        except DatabaseError as error:
            cause = str(error.orig).rstrip(".")
            raise UserError(
                _("The gradebook cannot be used: {cause}.").format(cause=cause)
            ) from None

    @contextmanager
    def marks(self) -> Iterator[MarkStore]:
        """The marks of the assignment that the address names."""
        name = self.get_argument("assignment", strip=False)
        if name not in self.folder.assignments():
            raise web.HTTPError(404)
        with self.gradebook() as gradebook:
            try:
                yield open_marks(self.folder, gradebook, name)
            except MissingEntry:
                raise web.HTTPError(404) from None
        if self.request.method == "POST":
            # The mark is saved, even if a spreadsheet has one of those files open.
            with suppress(UserError):
                discard_uploads_of(self.folder, name)

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if not isinstance(error, UserError | web.HTTPError):
            super().log_exception(kind, error, traceback)

    def write_error(self, status_code: int, **details: Any) -> None:
        use_language(self.folder.settings.language)
        error = details.get("exc_info", (None, None))[1]
        if isinstance(error, UserError | OSError):
            self.set_status(400 if isinstance(error, UserError) else 503)
            problem = translated(error)
        elif status_code == 403:
            problem = self.refusal()
        elif status_code < 500:
            problem = _("That is not here, or no longer. Go back to the first page.")
        else:
            problem = _("Something went wrong. The server's log has the details.")
        if self._is_from_script:
            self.finish({"problem": problem})
        else:
            self.show("web/templates/problem.html", problem=problem, is_refused=status_code == 403)

    def refusal(self) -> str:
        return _("You are not logged in, or may not see this page. Reload it to log in again.")

    @property
    def _is_from_script(self) -> bool:
        return self.request.headers.get("Accept") == "application/json"
