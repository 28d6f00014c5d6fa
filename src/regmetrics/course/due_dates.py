"""Due dates: typed in local time, kept in UTC as nbgrader keeps them."""

import re
from datetime import UTC, datetime

from regmetrics.errors import UserError


def parse_due(text: str) -> datetime:
    """A date with no time means the end of that day. Year first: 01/02 reads two ways."""
    refusal = UserError(
        f"{text!r} is not a due date; write it as 2027-03-15 or '2027-03-15 23:59'."
    )
    found = re.fullmatch(
        r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:(?:\s+|T)(\d\d?)(:\d\d.*))?", text.strip()
    )
    if not found:
        raise refusal
    year, month, day, hour, rest = found.groups()
    time = f"{hour:0>2}{rest}" if hour else "23:59:59"
    try:
        due = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2} {time}")
        return due.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        raise refusal from None
