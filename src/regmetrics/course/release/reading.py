"""Reading a class's release/ for students, which must be in step with its masters."""

import json
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.notebooks import is_graded, text_of
from regmetrics.course.release.repeated_masters import require_distinct_masters
from regmetrics.course.release.writing import is_as_written
from regmetrics.course.secrecy.gate import Gate
from regmetrics.errors import UserError
from regmetrics.files import Files, differences, read_files


def released_exercises(folder: ClassFolder, assignment: str) -> dict[str, bytes]:
    """The files to give to students, once they are known to be up to date and free of answers."""
    require_distinct_masters(folder, assignment)
    release = folder.release(assignment)
    files = read_files(release)
    if not is_as_written(folder, assignment):
        _require_up_to_date(folder, assignment, files)
    return Gate(folder, assignment).let_through(files, release)


def _require_up_to_date(folder: ClassFolder, assignment: str, files: Files) -> None:
    # nbgrader is slow to import, and is needed only when something has changed.
    from regmetrics.course.paper.versions import paper_to_renew
    from regmetrics.course.release.generation import release_files, release_masters

    source, release = folder.source(assignment), folder.release(assignment)
    if paper_to_renew(source, folder.settings.language):
        raise UserError(
            f"The questions of {assignment} have changed; run `regmetrics build` in "
            f"{folder.root} first."
        )
    fresh = release_files(folder, assignment, release_masters(folder, assignment))
    for name in differences(files, fresh):
        if not _is_teachers_touch(release / name, source / name, fresh.get(name)):
            raise UserError(
                f"{release / name} does not match the masters; "
                f"run `regmetrics build` in {folder.root} first."
            )


def _is_teachers_touch(released: Path, master: Path, fresh: bytes | None) -> bool:
    """A teacher may add a file to release/ or touch up its text, but not its answers or tests."""
    if fresh is None:
        return released.suffix != ".ipynb"
    # A file that the build makes, such as an exam's forms, has no master.
    if not (released.is_file() and master.is_file()):
        return False
    if master.stat().st_mtime > released.stat().st_mtime:
        return False
    try:
        return released.suffix != ".ipynb" or _graded(released.read_bytes()) == _graded(fresh)
    except (ValueError, KeyError):
        return False


def _graded(notebook: bytes) -> list[str]:
    return [text_of(cell) for cell in json.loads(notebook)["cells"] if is_graded(cell)]
