"""Writing a class's release/, with a digest that tells later whether it is still up to date."""

import hashlib
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.navigation import pages_in
from regmetrics.course.secrecy.gate import Gate
from regmetrics.files import Files, read_files, replace_files


def write_release(folder: ClassFolder, assignment: str, files: Files) -> list[str]:
    """Make these files the assignment's release, and name those that changed."""
    names = replace_files(folder.release(assignment), files)
    names += sweep_release(folder, assignment)
    _stamp(folder, assignment).parent.mkdir(parents=True, exist_ok=True)
    _stamp(folder, assignment).write_text(_digest(folder, assignment))
    return names


def sweep_release(folder: ClassFolder, assignment: str) -> list[str]:
    """Remove and name what the gate refuses. nbgrader's exchange gives out hidden files too."""
    release = folder.release(assignment)
    refused = Gate(folder, assignment).refused(every_file(release))
    for name in refused:
        (release / name).unlink()
    return list(refused)


def every_file(folder: Path) -> dict[str, bytes]:
    """All that someone gets who is given this folder, hidden files included."""
    paths = filter(Path.is_file, sorted(folder.rglob("*")))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def is_as_written(folder: ClassFolder, assignment: str) -> bool:
    """Whether the release, and all that it is made from, are as `write_release` left them."""
    stamp = _stamp(folder, assignment)
    return stamp.is_file() and stamp.read_text() == _digest(folder, assignment)


def _stamp(folder: ClassFolder, assignment: str) -> Path:
    return folder.state / "built" / assignment


def _digest(folder: ClassFolder, assignment: str) -> str:
    """A digest of the release and of all that it is made from."""
    files = [read_files(folder.path(step, ".", assignment)) for step in ("source", "release")]
    digest = hashlib.sha256(repr(pages_in(folder.lessons, "lessons", True)).encode())
    for name, content in (each for step in files for each in step.items()):
        digest.update(f"{name!r} {len(content)}".encode() + content)
    return digest.hexdigest()
