"""Keeping a class's release/ in step with its masters. nbgrader is imported only when needed."""

import hashlib
import json
from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.navigation import pages_in
from regmetrics.errors import UserError
from regmetrics.files import Files, differences, read_files, replace_files


def write_release(folder: ClassFolder, assignment: str, files: Files) -> list[str]:
    """Make these files the assignment's release, and name those that changed."""
    names = replace_files(folder.path("release", ".", assignment), files)
    _stamp(folder, assignment).parent.mkdir(parents=True, exist_ok=True)
    _stamp(folder, assignment).write_text(_digest(folder, assignment))
    return [f"release/{assignment}/{name}" for name in names]


def released_exercises(folder: ClassFolder, assignment: str) -> dict[str, bytes]:
    """The files to give to students, once they are known to be up to date and free of answers."""
    source, release = (folder.path(step, ".", assignment) for step in ("source", "release"))
    files, stamp = read_files(release), _stamp(folder, assignment)
    if stamp.is_file() and stamp.read_text() == _digest(folder, assignment):
        return files

    from regmetrics.course.generation import release_files, release_masters

    fresh = release_files(folder, assignment, release_masters(folder, assignment))
    for name in differences(files, fresh):
        if not _is_harmless(release / name, source / name, fresh.get(name)):
            raise UserError(
                f"{release / name} does not match the masters; "
                f"run `regmetrics build` in {folder.root} first."
            )
    return files


def _is_harmless(released: Path, master: Path, fresh: bytes | None) -> bool:
    """A teacher may add a file to release/ or touch up its text, but not its answers or tests."""
    if fresh is None:
        return released.suffix != ".ipynb"
    if not released.is_file() or master.stat().st_mtime > released.stat().st_mtime:
        return False
    try:
        return released.suffix != ".ipynb" or _graded(released.read_bytes()) == _graded(fresh)
    except (ValueError, KeyError):
        return False


def _graded(notebook: bytes) -> list[str]:
    cells = [(cell, cell["metadata"].get("nbgrader", {})) for cell in json.loads(notebook)["cells"]]
    kinds = ["solution", "grade", "task"]
    return ["".join(cell["source"]) for cell, flags in cells if any(map(flags.get, kinds))]


def _stamp(folder: ClassFolder, assignment: str) -> Path:
    return folder.state / "built" / assignment


def _digest(folder: ClassFolder, assignment: str) -> str:
    """A digest of the release and of all that it is made from."""
    files = [read_files(folder.path(step, ".", assignment)) for step in ("source", "release")]
    digest = hashlib.sha256(repr(pages_in(folder.lessons, "lessons", True)).encode())
    for name, content in (each for step in files for each in step.items()):
        digest.update(f"{name!r} {len(content)}".encode() + content)
    return digest.hexdigest()
