"""Reading folders, and writing files so that an interruption never leaves half of one."""

import errno
import os
import shutil
import stat
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.kit.language import N_
from regmetrics.sentences import Sentence

Files = Mapping[str, bytes]
"""The content of some files, by relative path."""

# On Windows a virus scanner, or the teacher's page, holds a file for the moment that it reads it.
_PAUSES = [0.01, 0.05, 0.2, 1] if sys.platform == "win32" else []


def write_if_changed(path: Path, content: bytes, mode: int | None = None) -> None:
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # The class's lock allows one writer, so one name for the draft is enough.
    draft = path.with_name(".draft")
    with naming_full_disk(path.parent):
        draft.touch(0o666 if mode is None else mode)
        if mode is not None:
            draft.chmod(mode)
        draft.write_bytes(content)
    with unless_open_elsewhere(path):
        _replace(path, draft)


def _replace(path: Path, draft: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(path)
            return
        _allow_removal(path)
        time.sleep(pause)
    try:
        draft.replace(path)
    except OSError:
        draft.unlink()
        raise


@contextmanager
def unless_open_elsewhere(path: Path) -> Iterator[None]:
    """Windows lets nobody replace or delete a file that Excel has open."""
    try:
        yield
    except PermissionError as error:
        cause = N_(
            "{file} cannot be written: if it is open in a spreadsheet or another program, close "
            "it and try again."
        )
        raise UserError(Sentence(cause, file=str(path))) from error


@contextmanager
def naming_full_disk(folder: Path | None = None) -> Iterator[None]:
    """A write that finds the disk full names no path, so this names the folder being written."""
    try:
        yield
    except OSError as error:
        place = folder or (error.filename and Path(error.filename).parent)
        if error.errno not in (errno.ENOSPC, errno.EDQUOT) or not place:
            raise
        cause = N_("The disk that holds {folder} is full; make room on it and try again.")
        raise OSError(Sentence(cause, folder=str(place))) from error


def move_folder(folder: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, place)


def remove_folder(folder: Path) -> None:
    """Remove as much of a folder as can be, read-only files included."""
    shutil.rmtree(folder, ignore_errors=True)
    if sys.platform == "win32" and folder.exists():
        for path in folder.rglob("*"):
            _allow_removal(path)
        shutil.rmtree(folder, ignore_errors=True)


def _allow_removal(path: Path) -> None:
    """Windows neither deletes nor replaces a read-only file, and nbgrader leaves many."""
    with suppress(OSError):
        path.chmod(stat.S_IREAD | stat.S_IWRITE)


def file_status(path: Path | str) -> tuple[int, ...]:
    """It changes when a file is edited, replaced or deleted, or a folder gains or loses one."""
    with suppress(OSError):
        found = os.stat(path)  # noqa: PTH116 (making a Path would take longer than this)
        return found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return ()


def read_files(folder: Path) -> dict[str, bytes]:
    """All the files under a folder, but for hidden ones and Python's caches."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    }


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        write_if_changed(folder / name, content)


def under(folder: str, files: Files) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def differences(old: Files, new: Files) -> list[str]:
    return sorted(name for name in {*old, *new} if old.get(name) != new.get(name))


def replace_files(folder: Path, files: Files) -> list[str]:
    """Make a generated folder hold just these files, and name those that changed."""
    changed = differences(read_files(folder), files)
    for name in set(changed) - set(files):
        (folder / name).unlink()
    write_files(folder, files)
    return changed


def walk(folder: Path, ignored: list[str]) -> Iterator[Path]:
    """All under a folder but what is ignored. A link or unreadable folder is given, not entered."""
    for path in sorted(folder.iterdir()):
        if is_ignored(path.name, ignored):
            continue
        if path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK):
            yield from walk(path, ignored)
        else:
            yield path


def is_ignored(name: str, patterns: list[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)
