"""Reading folders, and writing files so that an interruption never leaves half of one."""

import os
from collections.abc import Iterator, Mapping
from fnmatch import fnmatch
from pathlib import Path

Files = Mapping[str, bytes]
"""The content of some files, by relative path."""


def write_if_changed(path: Path, content: bytes, mode: int | None = None) -> None:
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # The class's lock allows one writer, so one name for the draft is enough.
    draft = path.with_name(".draft")
    draft.touch(0o666 if mode is None else mode)
    if mode is not None:
        draft.chmod(mode)
    draft.write_bytes(content)
    draft.replace(path)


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
