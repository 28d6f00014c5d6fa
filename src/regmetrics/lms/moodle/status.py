"""The status and the times in Moodle's worksheet, as it words them in the teacher's language."""

import re
import unicodedata
from datetime import UTC, datetime
from functools import cache

from babel.dates import get_month_names

from regmetrics.course.template import LANGUAGES
from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.lms.grades.sheet import Status

DRAFT = N_("Held back, as Moodle has the work as a draft that was never submitted")
REOPENED = N_("Held back, as the attempt was reopened in Moodle and not submitted again")
NO_SUBMISSION = N_("Held back, as the worksheet says that nothing was submitted")
# How each status begins, in the language packs' several wordings.
_BEGINNINGS = {
    "": ("submitted", "enviad", "shatrames"),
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


def read_status(text: str) -> Status:
    """From "Submitted for grading - 2 hours late - Extension granted until: Sunday, 3 …".

    Moodle counts the lateness from the student's own due date, with any extension. Each part is
    found by its words, as a spreadsheet may have changed the dashes between them.
    """
    letters = name_key(text)
    held = [why for why, starts in _BEGINNINGS.items() if letters.startswith(starts)]
    is_resubmitted = any(words in letters for words in _RESUBMITTED)
    if held != [""]:
        return Status(held[0] if held else "", is_resubmitted=is_resubmitted)
    amounts = _AMOUNT.findall(unicodedata.normalize("NFKD", text).casefold())
    seconds = sum(int(count) * _SECONDS[unit[0]] for count, unit in amounts)
    return Status("", seconds, read_time(text), is_resubmitted)


def read_time(text: str) -> datetime | None:
    """In UTC, taking Moodle's time zone for this computer's. None unless the month is a word."""
    text = text.casefold()
    found = _DATE.search(text)
    months = [_months()[word] for word in re.findall(r"\w+", text) if word in _months()]
    if not (found and months):
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    try:
        local = datetime(
            int(found["year"]), months[0], int(found["day"]), hour, int(found["minute"])
        )
        return local.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None


@cache
def _months() -> dict[str, int]:
    return {
        name.casefold(): number
        for language in LANGUAGES
        for number, name in get_month_names("wide", "stand-alone", language).items()
    }
