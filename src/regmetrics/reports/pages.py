"""The one Jinja environment, for feedback, the report and every page, in the current language.

A template outside reports/templates/ is named by its path in the package.
"""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from regmetrics.kit.cell_code import NAME_VARIABLE
from regmetrics.kit.language import N_, _, current_language, ngettext
from regmetrics.marks.results import Answer, ExerciseResult, Status
from regmetrics.reports import formats
from regmetrics.reports.markdown_html import UNDESCRIBED, markdown_html, without_pictures
from regmetrics.safe_html import clean_html, picture_url

MAX_ANSWER = 20_000
# A little less than an output's box shows on a phone.
_PHONE_COLUMNS, _OUTPUT_LINES = 25, 16
STATUS_NAMES = {
    Status.RIGHT: N_("Right"),
    Status.PARTIAL: N_("Partly right"),
    Status.WRONG: N_("Not right"),
    Status.UNANSWERED: N_("Not answered"),
    Status.WAITING: N_("Waiting for the teacher"),
}
_TYPED_NAME = re.compile(rf"^{NAME_VARIABLE} *=.*\n?", re.MULTILINE)


def render(template: str, **values: Any) -> Markup:
    page = _environment().get_template(template)
    return Markup(page.render({"language": current_language(), **values}))


def compile_templates() -> None:
    """Do now what the first feedback page and report would have to."""
    for path in Path(__file__).with_name("templates").glob("[!.]*"):
        _environment().get_template(path.name)


def encoded(page: str) -> bytes:
    """A notebook can hold half a character (a lone surrogate), which UTF-8 cannot."""
    return page.encode("utf-8", errors="replace")


def answer_html(answer: Answer, longest: int = MAX_ANSWER) -> Markup:
    """Empty for a cell that only types the student's name, which marking may have to hide."""
    if answer.is_code:
        text = _without_name(answer.text)
        shown = Markup("<pre><code>{}</code></pre>").format(text[:longest])
    else:
        text, embedded = without_pictures(answer.text)
        shown = Markup(markdown_html(text[:longest], answer.pictures | embedded))
    if len(text) > longest:
        cut = _("Only the start of this long answer is shown.")
        shown += Markup('<p class="soft">{}</p>').format(cut)
    return shown if text.strip() else Markup()


def output_html(output: dict[str, Any]) -> Markup:
    """What a cell showed, from `safe_outputs`."""
    data = output.get("data", {})
    if url := picture_url(data):
        alt = data["text/plain"][:200].strip() or _(UNDESCRIBED)
        return Markup('<img src="{}" alt="{}">').format(url, alt)
    if "text/html" in data:
        return Markup(clean_html(data["text/html"], alt=_(UNDESCRIBED)))
    text = (
        "\n".join(output.get("traceback", [])) or output.get("text") or data.get("text/plain", "")
    )
    text = text[:MAX_ANSWER] + "…" * (len(text) > MAX_ANSWER)
    # A long output scrolls, which by keyboard needs the focus.
    may_scroll = text.count("\n") + len(text) / _PHONE_COLUMNS > _OUTPUT_LINES
    return Markup('<pre tabindex="0">{}</pre>' if may_scroll else "<pre>{}</pre>").format(text)


def outcome_name(exercise: ExerciseResult) -> str:
    if exercise.overruled_score is not None:
        return _("The teacher's decision")
    if exercise.status is Status.UNANSWERED and any(map(answer_html, exercise.answers)):
        return _("Not finished")
    return _(STATUS_NAMES[exercise.status])


@cache
def _environment() -> Environment:
    here = Path(__file__).parent
    environment = Environment(
        loader=FileSystemLoader([here / "templates", here.parent]),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"_": _, "gettext": _, "ngettext": ngettext, "Status": Status}
    environment.filters |= {
        "points": formats.local_points,
        "figure": formats.local_figure,
        "local_time": formats.local_time,
        "lateness": formats.lateness,
        "status_name": lambda status: _(STATUS_NAMES[status]),
        "outcome_name": outcome_name,
        "tone": lambda one: one.status if one.overruled_score is None else "decided",
        "code_spans": _code_spans,
        # Every student's page quotes the same questions.
        "markdown": lru_cache(maxsize=1024)(lambda text: Markup(markdown_html(text))),
        "without_name": _without_name,
        "answer_html": answer_html,
        "output_html": output_html,
    }
    return environment


def _without_name(code: str) -> str:
    return _TYPED_NAME.sub("", code).strip("\n")


@lru_cache(maxsize=1024)
def _code_spans(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
