"""How marks, times and names are written, the same in every view."""

from collections import Counter
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from math import ceil

from regmetrics.kit.language import _, current_language, ngettext
from regmetrics.marks.results import AssignmentResults

MINUTE, HOUR, DAY = 60, 3600, 86400


def rounded(value: float, decimals: int = 2) -> float:
    """With halves going up, as on paper: 7.695 is 7.7. Every mark is rounded here."""
    # In binary 7.695 is 7.69499..., so first drop the digits that only the arithmetic made.
    exact = Decimal(f"{value:.9f}").scaleb(decimals)
    return float(exact.to_integral_value(ROUND_HALF_UP).scaleb(-decimals))


def points(value: float, decimals: int = 2) -> str:
    """With no trailing zeros. For files and the terminal."""
    return f"{rounded(value, decimals):.{max(decimals, 1)}f}".rstrip("0").rstrip(".")


def local_points(value: float, decimals: int = 2) -> str:
    """As `points`, with the decimal sign of the class's language."""
    return points(value, decimals).replace(".", _decimal_sign(current_language()))


def local_figure(value: float) -> str:
    """A figure of any size, to four digits or to its units."""
    text = f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
    return text.replace(".", _decimal_sign(current_language()))


@cache
def _decimal_sign(language: str) -> str:
    from babel.numbers import get_decimal_symbol

    return get_decimal_symbol(language)


def in_utc(moment: datetime) -> datetime:
    """nbgrader keeps UTC times without their zone."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def nbgrader_time(moment: datetime) -> str:
    """As in timestamp.txt."""
    return f"{in_utc(moment):%Y-%m-%d %H:%M:%S.%f} UTC"


def local_time(moment: datetime) -> str:
    try:
        moment = in_utc(moment).astimezone()
    except (OverflowError, OSError, ValueError):
        return moment.isoformat(" ", "minutes")  # A year that this system's clock cannot hold.
    # English is read day first in some countries and month first in others.
    day = "%Y-%m-%d" if current_language() == "en" else "%d/%m/%Y"
    return moment.strftime(f"{day} %H:%M")


def lateness(seconds: float, penalty: float = 0) -> str:
    if seconds < 2 * HOUR:
        count = ceil(seconds / MINUTE)
        text = ngettext("{count} minute late", "{count} minutes late", count)
    elif seconds < 2 * DAY:
        count = int(seconds // HOUR)
        text = ngettext("{count} hour late", "{count} hours late", count)
    else:
        count = int(seconds // DAY)
        text = ngettext("{count} day late", "{count} days late", count)
    if not penalty:
        return text.format(count=count)
    both = _("{lateness}; points taken off: {points}")
    return both.format(lateness=text.format(count=count), points=local_points(penalty))


def display_names(results: AssignmentResults) -> dict[str, str]:
    """Each student's name by id, the absent included."""
    names = {submission.student: submission.name for submission in results.submissions}
    return told_apart(names | results.absent)


def told_apart(names: dict[str, str]) -> dict[str, str]:
    """These names by id, where namesakes carry their id."""
    uses = Counter(names.values())
    return {
        student: name if uses[name] == 1 else f"{name} ({student})"
        for student, name in names.items()
    }
