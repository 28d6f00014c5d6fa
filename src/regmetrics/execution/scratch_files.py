"""The folders that notebooks run in, and the room on their disk."""

import os
import shutil
import tempfile
from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.execution.jobs import MEGABYTE
from regmetrics.execution.problems import NO_SPACE

# One level down in the scratch folder, so that "../a.csv" can be written as it can at home.
WORKING_FOLDER = "notebook"


def make_scratch(files: dict[str, Path | bytes]) -> Path:
    """A new folder for one notebook's process, with these files in its working folder."""
    scratch = Path(tempfile.mkdtemp(prefix="regmetrics-")).resolve()
    try:
        (scratch / WORKING_FOLDER).mkdir()
        place_files(files, scratch / WORKING_FOLDER)
    except OSError:
        shutil.rmtree(scratch, ignore_errors=True)
        raise
    return scratch


def place_files(files: dict[str, Path | bytes], folder: Path) -> None:
    for name, content in files.items():
        target = folder / name
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copy(content, target)
            else:
                target.write_bytes(content)
        except (OSError, UnicodeError) as error:
            # An archive can hold names that no folder can. A full disk must not cost marks.
            if getattr(error, "errno", None) in NO_SPACE:
                raise


def is_disk_full() -> bool:
    return shutil.disk_usage(tempfile.gettempdir()).free < MEGABYTE


def require_room(megabytes: int) -> None:
    """Raise UserError unless this much can be written. Only writing shows a quota."""
    block = os.urandom(MEGABYTE)
    try:
        with tempfile.TemporaryFile() as trial:
            for _megabyte in range(megabytes):
                trial.write(block)
    except OSError as error:
        raise full_disk() from error


def full_disk() -> UserError:
    return UserError(
        f"The disk that holds {tempfile.gettempdir()} is too full to run notebooks in; free some "
        "space, or set TMPDIR to a folder on another disk, and run the command again."
    )
