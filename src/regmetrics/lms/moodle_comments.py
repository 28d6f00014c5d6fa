"""The comment in Moodle's worksheet, which comes out as plain text and goes back as HTML."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from regmetrics.course.template import LANGUAGES
from regmetrics.kit.language import N_, _, catalogue
from regmetrics.kit.names import name_key
from regmetrics.lms.grade_sheet import read_number
from regmetrics.lms.mark_to_send import Mark
from regmetrics.reports.formats import local_points

_WHOLE = N_("{score} out of {maximum} points.")
_AUTOMATIC = N_("{score} out of {maximum} points in the automatically graded exercises.")
_CLOSING = N_("The details are in your feedback file.")


@dataclass(frozen=True)
class Comment:
    """A comment taken apart: what the teacher wrote in Moodle, and what an upload of ours did."""

    teachers: str
    stated: Mark | None = None
    details: str = ""

    def says(self, mark: Mark) -> bool:
        """Whether our part needs no change. A bare score is not worth an upload of its own."""
        if self.stated is None:
            return not mark.comments
        stated, now = ((round(one.score, 2), one.maximum) for one in (self.stated, mark))
        return stated == now and self.details == details_key(mark)


def details_key(mark: Mark) -> str:
    """The marker's comments, in a form that survives the way through Moodle."""
    return name_key("".join(mark.comments))


def read_comment(text: str, assignment: str, our_details: Iterable[str]) -> Comment:
    """What stands between our first and last lines is the teacher's, unless we sent just that."""
    found = _ours(assignment).search(text)
    score, maximum = (read_number(found[key]) for key in ("score", "maximum")) if found else (0, 0)
    if not (found and maximum):
        return Comment(text)
    details = found["details"] or ""
    added = "" if name_key(details) in {"", *our_details} else details
    parts = (text[: found.start()], added, text[found.end() :])
    teachers = "\n".join(filter(None, map(str.strip, parts)))
    return Comment(teachers, Mark(score or 0, maximum, False), name_key(details))


def write_comment(teachers: str, assignment: str, mark: Mark) -> str:
    """HTML, with the teacher's own words above ours."""
    total = _(_AUTOMATIC if mark.is_automatic_only else _WHOLE).format(
        score=local_points(mark.score), maximum=local_points(mark.maximum)
    )
    ours = [f"{assignment}: {total}", *mark.comments, _(_CLOSING)]
    # Moodle's plain text has a run of spaces where a paragraph ended.
    paragraphs = "".join(f"<p>{_html(part)}</p>" for part in re.split(r"\s{3,}", teachers) if part)
    return paragraphs + _html("\n".join(ours))


def _html(text: str) -> str:
    """PHP reads a backslash before a quote as an escape, and would reject the whole file."""
    escaped = html.escape(text, quote=False).replace("\\", "&#92;").replace('"', "&quot;")
    return "<br>".join(escaped.splitlines())


@cache
def _ours(assignment: str) -> re.Pattern[str]:
    """Our comment, in any language that the class has had."""

    def wordings(*messages: str) -> set[str]:
        return {catalogue(code).gettext(text) for code in LANGUAGES for text in messages}

    totals = [re.split("{score}|{maximum}", text) for text in wordings(_WHOLE, _AUTOMATIC)]
    before, between, after = (
        "|".join(map(re.escape, sorted(set(words), key=len, reverse=True)))
        for words in zip(*totals, strict=True)
    )
    closing, number = "|".join(map(re.escape, wordings(_CLOSING))), r"[0-9]+(?:[.,][0-9]+)?"
    return re.compile(
        rf"(?s){re.escape(assignment)}: (?:{before})(?P<score>{number})(?:{between})"
        rf"(?P<maximum>{number})(?:{after})(?:(?P<details>.*)(?:{closing}))?"
    )
