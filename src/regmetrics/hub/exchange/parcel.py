"""A hand-in on its way to the Hub: a line of JSON that lists the files, then their bytes.

It cannot hold a link, a sender or a date. The Hub answers with one line, empty if all went well.
"""

import json
import os
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO

from regmetrics.errors import UserError
from regmetrics.hub.exchange.store import TIMESTAMP_FILE
from regmetrics.kit.language import _

MAX_MB = 25
MAX_FILES = 200
MAX_DEPTH = 6
MAX_LISTING_BYTES = 100_000
# The first is the Hub's to write, and nbgrader would obey the others.
RESERVED = {TIMESTAMP_FILE, "nbgrader_config.py", "nbgrader_config.json"}
NOT_WORK = {"feedback", "__pycache__"}


def is_work(name: PurePosixPath) -> bool:
    """Whether a file of this relative name belongs in a hand-in."""
    return (
        0 < len(name.parts) <= MAX_DEPTH
        and not name.is_absolute()
        and str(name).isprintable()
        and not any(part.startswith(".") or part in RESERVED | NOT_WORK for part in name.parts)
    )


def send(stream: BufferedIOBase, assignment: str, files: dict[str, Path]) -> None:
    _check_size({name: path.stat().st_size for name, path in files.items()})
    contents = {name: path.read_bytes() for name, path in files.items()}
    sizes = {name: len(content) for name, content in contents.items()}
    stream.write(json.dumps({"assignment": assignment, "files": sizes}).encode() + b"\n")
    stream.writelines(contents.values())
    stream.flush()


def receive(stream: IO[bytes], folder: Path) -> str:
    """Write the files of an untrusted parcel into an empty folder, and return its assignment."""
    listing = json.loads(stream.readline(MAX_LISTING_BYTES))
    assignment, sizes = str(listing["assignment"]), dict(listing["files"])
    if not all(is_work(PurePosixPath(name)) and size >= 0 for name, size in sizes.items()):
        raise ValueError("a name or size that no hand-in has")
    _check_size(sizes)
    for name, size in sizes.items():
        content = stream.read(size)
        if len(content) != size:
            raise ValueError("cut short")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    return assignment


def _check_size(sizes: dict[str, int]) -> None:
    if not any(name.endswith(".ipynb") for name in sizes):
        raise UserError(_("Nothing was handed in, because the folder has no notebooks."))
    if len(sizes) > MAX_FILES or sum(sizes.values()) > MAX_MB * 2**20:
        message = _(
            "Nothing was handed in, because the folder is too large. The limit is {files} files "
            "and {megabytes} MB: move out what the exercises do not need, and submit again."
        )
        raise UserError(message.format(files=MAX_FILES, megabytes=MAX_MB))


def not_received() -> str:
    return _("The hand-in did not arrive. Submit again, and tell your teacher if it still fails.")
