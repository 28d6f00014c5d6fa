"""The time of a hand-in, as the worksheet spells it in the teacher's language."""

import re
from datetime import UTC, datetime
from functools import cache

from babel.dates import get_month_names

from regmetrics.course.template import LANGUAGES

# "Monday, 15 March 2027, 11:58 PM", "lunes, 15 de marzo de 2027, 23:58", "Monday, March 15, 2027…"
_DATE = re.compile(
    r"(?<!\d)(?P<day>\d\d?)\D+(?P<year>\d{4})\D+(?P<hour>\d\d?):(?P<minute>\d\d)\s*(?P<half>[ap])?"
)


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
        return local.astimezone(UTC)
    except (ValueError, OverflowError):
        return None


@cache
def _months() -> dict[str, int]:
    return {
        name.casefold(): number
        for language in LANGUAGES
        for number, name in get_month_names("wide", "stand-alone", language).items()
    }
