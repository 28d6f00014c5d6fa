"""The one number that says what shape a class's files have. No other file needs its own."""

from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.files import write_if_changed

FORMAT = 3


def stored_format(state: Path) -> int:
    """The format of the class with this .regmetrics/. Refuses one that we would misread."""
    found = (state / "format").read_bytes().strip() if (state / "format").is_file() else b""
    # Format 1 had no stamp.
    number = int(found) if found.isdigit() else 1
    if number > FORMAT:
        raise UserError(f"{state.parent} was made by a newer regmetrics; upgrade to open it.")
    return number


def write_stamp(state: Path) -> None:
    write_if_changed(state / "format", f"{FORMAT}\n".encode())
