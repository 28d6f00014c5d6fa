"""The addresses of the teacher's pages, to mount in any Tornado application."""

import re
from collections.abc import Sequence
from typing import Any

from regmetrics.web import marking_pages, reading_pages, round_pages
from regmetrics.web.page import Page
from regmetrics.web.site import Site

Pages = Sequence[tuple[str, type[Page]]]

_PAGES: Pages = [
    ("", round_pages.FrontPage),
    ("upload", round_pages.IncomingFile),
    ("grade", round_pages.GradingControl),
    ("agree", round_pages.ImportAgreement),
    ("file", round_pages.FileToUpload),
    ("mark", marking_pages.MarkingPage),
    ("answer", marking_pages.AnswerPanel),
    ("report", reading_pages.ReportPage),
    ("feedback", reading_pages.FeedbackPage),
    ("feedback.zip", reading_pages.AllFeedback),
    ("notebook", reading_pages.NotebookPage),
]


def routes(site: Site, login: type, pages: Pages = ()) -> list[Any]:
    """Our pages and the host's own, behind its login."""
    return mounted(site, login, [*((re.escape(path), page) for path, page in _PAGES), *pages])


def mounted(site: Site, login: type, pages: Pages) -> list[Any]:
    """`login` is a mixin with Tornado's `get_current_user` and `get_login_url`.

    Each page's address is a regular expression for what follows the site's prefix.
    """
    return [
        (re.escape(site.prefix) + path, type(page.__name__, (login, page), {}), {"site": site})
        for path, page in pages
    ]
