"""What every page has: a login, the class's language, the layout, and errors as sentences.

The language belongs to the process, so a handler must not `await` between `prepare` and its
last translation, except by way of `show`, which sets the language again.
"""

import secrets
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote, urlencode, urljoin

from markupsafe import Markup
from tornado import web

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.kit.language import _, use_language
from regmetrics.lms.export import discard_uploads_of, with_absent
from regmetrics.lms.import_log import ImportLog
from regmetrics.marks.gradebook import open_gradebook
from regmetrics.marks.read_results import graded_assignments, open_marks, read_results
from regmetrics.marks.results import AssignmentResults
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
    def class_marks(self, only: str | None = None) -> Iterator[list[MarkStore]]:
        """Opened for each request, so that no page shows what another process has changed."""
        with open_gradebook(self.folder) as gradebook:
            names = [n for n in graded_assignments(self.folder, gradebook) if only in (None, n)]
            stores = [open_marks(self.folder, gradebook, name) for name in names]
            try:
                yield stores
            finally:
                for store in (store for store in stores if store.has_new_marks):
                    # The mark is saved, even if a spreadsheet has one of those files open.
                    with suppress(UserError):
                        discard_uploads_of(self.folder, store.outline.name)

    @contextmanager
    def marks(self) -> Iterator[MarkStore]:
        """The marks of the assignment that the address names."""
        with self.class_marks(self.get_argument("assignment", strip=False)) as stores:
            if not stores:
                raise web.HTTPError(404)
            yield stores[0]

    def results(self) -> dict[str, AssignmentResults]:
        """Of each assignment that has graded work."""
        log = ImportLog(self.folder)
        with self.class_marks() as stores:
            found = [with_absent(log, read_results(store)) for store in stores]
        return {results.name: results for results in found if results.submissions}

    def student_named(self, store: MarkStore) -> str:
        """The student whose submission the address names."""
        for student, row in store.ledger.submissions().items():
            if row.id == self.get_argument("submission"):
                return student
        raise web.HTTPError(404)

    def attach(self, name: str, content: bytes) -> None:
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{quote(name)}")
        self.finish(content)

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
