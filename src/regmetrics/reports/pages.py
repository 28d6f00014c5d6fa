"""The Jinja environment of feedback and report, in the language that the class has chosen."""

import re
from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from regmetrics.grading.results import Status
from regmetrics.kit.language import N_, _, current_language, ngettext
from regmetrics.reports import formats
from regmetrics.safe_html import markdown_html

STATUS_NAMES = {
    Status.RIGHT: N_("Right"),
    Status.PARTIAL: N_("Partly right"),
    Status.WRONG: N_("Not right"),
    Status.UNANSWERED: N_("Not answered"),
    Status.WAITING: N_("Waiting for the teacher"),
}


def render(template: str, **values: Any) -> Markup:
    page = _environment().get_template(template)
    return Markup(page.render(language=current_language(), **values))


def encoded(page: str) -> bytes:
    """A notebook can hold half a character (a lone surrogate), which UTF-8 cannot."""
    return page.encode("utf-8", errors="replace")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("regmetrics.reports"),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"_": _, "ngettext": ngettext, "Status": Status}
    environment.filters |= {
        "points": formats.points,
        "local_time": formats.local_time,
        "lateness": formats.lateness,
        "status_name": lambda status: _(STATUS_NAMES[status]),
        "code_spans": _code_spans,
        "markdown": lambda text: Markup(markdown_html(encoded(text).decode())),
    }
    return environment


@lru_cache(maxsize=1024)
def _code_spans(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
