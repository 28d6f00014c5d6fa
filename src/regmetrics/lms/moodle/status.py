"""The status and the times in Moodle's worksheet, as it words them in the teacher's language."""

import re
import unicodedata
from datetime import UTC, datetime

from babel.dates import get_month_names

from regmetrics.course.template import LANGUAGES
from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key

DRAFT = N_("Held back, as Moodle has the work as a draft that was never submitted")
REOPENED = N_("Held back, as the attempt was reopened in Moodle and not submitted again")
NO_SUBMISSION = N_("Held back, as the worksheet says that nothing was submitted")
# How each status begins, in the language packs' several wordings.
_SUBMITTED = ("submitted", "enviad", "shatrames")
_HELD = {
    DRAFT: ("draft", "borrador", "esborrany"),
    REOPENED: ("reopened", "reabiert", "reobert"),
    NO_SUBMISSION: ("nosubmission", "sinentrega", "sinenvio", "noentregado", "nosha", "nohiha"),
}
_RESUBMITTED = ("resubmitted", "followupsubmission", "vueltoaentregar", "tramesaposterior")
# "2 days", "1 año", "3 hores", but neither "4 diciembre" nor "13:00 horas". Accents stand apart.
_AMOUNT = re.compile(r"(?<![\d:])(\d{1,4})\s*(year|an\W?[oy]|day|di\W?[ae]|ho[ur]|min|se[cg])")
# By the unit's first letter.
_SECONDS = {"y": 365 * 86400, "a": 365 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}
# "Monday, 15 March 2027, 11:58 PM", "lunes, 15 de marzo de 2027, 23:58", "Monday, March 15, 2027…"
_DATE = re.compile(
    r"(?<!\d)(?P<day>\d\d?)\D+(?P<year>\d{4})\D+(?P<hour>\d\d?):(?P<minute>\d\d)\s*(?P<half>[ap])?"
)
_MONTHS = {
    name.casefold(): number
    for language in LANGUAGES
    for number, name in get_month_names("wide", "stand-alone", language).items()
}


def why_held(status: str) -> str:
    """Why the work does not count as handed in, or "" if it does."""
    starts = name_key(status).startswith
    return next((why for why, beginnings in _HELD.items() if starts(beginnings)), "")


def is_resubmitted(status: str) -> bool:
    return any(words in name_key(status) for words in _RESUBMITTED)


def seconds_late(status: str) -> int | None:
    """From "Submitted for grading - 2 hours late". None unless it says that work was submitted.

    Moodle counts the lateness from the student's own due date, with any extension. Each part is
    found by its words, as a spreadsheet may have changed the dashes between them.
    """
    if not name_key(status).startswith(_SUBMITTED):
        return None
    amounts = _AMOUNT.findall(unicodedata.normalize("NFKD", status).casefold())
    return sum(int(count) * _SECONDS[unit[0]] for count, unit in amounts)


def read_time(text: str) -> datetime | None:
    """In UTC, taking Moodle's time zone for this computer's. None unless the month is a word."""
    text = text.casefold()
    found = _DATE.search(text)
    months = [_MONTHS[word] for word in re.findall(r"\w+", text) if word in _MONTHS]
    if not (found and months):
        return None
    year, day, hour, minute = map(int, found.group("year", "day", "hour", "minute"))
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    try:
        local = datetime(year, months[0], day, hour, minute)
        return local.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None
