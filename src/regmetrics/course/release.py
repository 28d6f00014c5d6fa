"""Keep a class's release/ in step with its masters. nbgrader is imported only when needed."""

import hashlib
import json
from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.template import ASSIGNMENT
from regmetrics.errors import UserError
from regmetrics.files import differences, read_files, replace_files


def update_release(folder: ClassFolder) -> list[str]:
    """Regenerate release/ and the gradebook's copy of the cells; name the files that changed."""
    from regmetrics.course.generation import generate

    changed = []
    with folder.lock():
        for assignment in folder.assignments():
            files = generate(folder.config, assignment, folder.db_url)
            names = replace_files(folder.path("release", ".", assignment), files)
            changed += [f"release/{assignment}/{name}" for name in names]
        (folder.state / "released").write_bytes(_digest(folder))
    return changed


def stale_release(folder: ClassFolder) -> list[str]:
    """The files of release/ that are not what the masters give."""
    from regmetrics.course.generation import generate

    stale = []
    for assignment in folder.assignments():
        found = read_files(folder.path("release", ".", assignment))
        names = differences(found, generate(folder.config, assignment))
        stale += [f"release/{assignment}/{name}" for name in names]
    return stale


def released_exercises(folder: ClassFolder) -> Path:
    """The folder to give to students, once it is known to be up to date and free of answers."""
    source, release = _folders(folder)
    if not any(source.glob("*.ipynb")):
        raise UserError(f"{folder.root} is not a class of this course: it has no {ASSIGNMENT}.")
    stamp = folder.state / "released"
    if stamp.is_file() and stamp.read_bytes() == _digest(folder):
        return release

    from regmetrics.course.generation import generate

    fresh = generate(folder.config, ASSIGNMENT)
    for name in differences(read_files(release), fresh):
        if not _is_harmless(release / name, source / name, fresh.get(name)):
            raise UserError(
                f"{release / name} does not match the masters; "
                f"run `regmetrics build` in {folder.root} first."
            )
    return release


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


def _folders(folder: ClassFolder) -> tuple[Path, Path]:
    # Not folder.path(), which imports nbgrader.
    names = folder.config.CourseDirectory
    return (
        folder.root / names.get("source_directory", "source") / ASSIGNMENT,
        folder.root / names.get("release_directory", "release") / ASSIGNMENT,
    )


def _digest(folder: ClassFolder) -> bytes:
    return hashlib.sha256(repr([read_files(path) for path in _folders(folder)]).encode()).digest()
