"""How marks, times and names are written, the same in every view."""

from collections import Counter
from datetime import UTC, datetime
from math import ceil

from regmetrics.grading.results import AssignmentResults
from regmetrics.kit.language import ngettext

MINUTE, HOUR, DAY = 60, 3600, 86400


def points(value: float) -> str:
    """Up to two decimals, with no trailing zeros."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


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
    return f"{moment:%Y-%m-%d %H:%M}"


def lateness(seconds: float) -> str:
    if seconds < 2 * HOUR:
        count = ceil(seconds / MINUTE)
        text = ngettext("{count} minute late", "{count} minutes late", count)
    elif seconds < 2 * DAY:
        count = int(seconds // HOUR)
        text = ngettext("{count} hour late", "{count} hours late", count)
    else:
        count = int(seconds // DAY)
        text = ngettext("{count} day late", "{count} days late", count)
    return text.format(count=count)


def display_names(results: AssignmentResults) -> dict[str, str]:
    """Each student's name by id. Namesakes carry their id, to tell them apart."""
    names = {submission.student: submission.name for submission in results.submissions}
    names |= results.absent
    uses = Counter(names.values())
    return {
        student: name if uses[name] == 1 else f"{name} ({student})"
        for student, name in names.items()
    }
