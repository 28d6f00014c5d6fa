"""Keeping a class's release/ in step with its masters. nbgrader is imported only when needed."""

import hashlib
import json
from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.gate import Gate
from regmetrics.course.navigation import pages_in
from regmetrics.course.repeated_masters import require_distinct_masters
from regmetrics.errors import UserError
from regmetrics.files import Files, differences, read_files, replace_files


def write_release(folder: ClassFolder, assignment: str, files: Files) -> list[str]:
    """Make these files the assignment's release, and name those that changed."""
    names = replace_files(folder.path("release", ".", assignment), files)
    names += sweep_release(folder, assignment)
    _stamp(folder, assignment).parent.mkdir(parents=True, exist_ok=True)
    _stamp(folder, assignment).write_text(_digest(folder, assignment))
    return [f"release/{assignment}/{name}" for name in names]


def sweep_release(folder: ClassFolder, assignment: str) -> list[str]:
    """Remove and name what the gate refuses. nbgrader's exchange gives out hidden files too."""
    release = folder.path("release", ".", assignment)
    refused = Gate(folder, assignment).refused(every_file(release))
    for name in refused:
        (release / name).unlink()
    return list(refused)


def every_file(folder: Path) -> dict[str, bytes]:
    """All that someone gets who is given this folder, hidden files included."""
    paths = filter(Path.is_file, sorted(folder.rglob("*")))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def released_exercises(folder: ClassFolder, assignment: str) -> dict[str, bytes]:
    """The files to give to students, once they are known to be up to date and free of answers."""
    require_distinct_masters(folder, assignment)
    release, stamp = folder.path("release", ".", assignment), _stamp(folder, assignment)
    files = read_files(release)
    if not stamp.is_file() or stamp.read_text() != _digest(folder, assignment):
        _require_up_to_date(folder, assignment, files)
    return Gate(folder, assignment).let_through(files, release)


def _require_up_to_date(folder: ClassFolder, assignment: str, files: Files) -> None:
    from regmetrics.course.generation import release_files, release_masters

    source, release = (folder.path(step, ".", assignment) for step in ("source", "release"))
    fresh = release_files(folder, assignment, release_masters(folder, assignment))
    for name in differences(files, fresh):
        if not _is_harmless(release / name, source / name, fresh.get(name)):
            raise UserError(
                f"{release / name} does not match the masters; "
                f"run `regmetrics build` in {folder.root} first."
            )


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
