"""An assignment, read from source/ through nbgrader's own release steps."""

import hashlib
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.generation import QUIET, MasterStates, data_files, release_masters
from regmetrics.course.gradebook_cells import record_cells
from regmetrics.errors import UserError
from regmetrics.grading.store import keep_marks_by_hand
from regmetrics.kit.subject import SETTINGS, settings_of
from regmetrics.submissions.masters import Master, describe
from regmetrics.submissions.notebook_reader import Unreadable, read_cells


@dataclass
class Assignment:
    """`files` are the data files beside the masters; a student's copy replaces the `editable`."""

    name: str
    states: list[MasterStates]
    masters: list[Master]
    files: dict[str, Path]
    editable: list[str]
    subject: Path | None
    subject_settings: dict[str, Any]
    digest: str


def load_assignment(folder: ClassFolder, gradebook: Gradebook, name: str) -> Assignment:
    """Read the assignment and bring the gradebook up to date, so a mended test counts at once."""
    assignment = read_assignment(folder, name)
    for master in assignment.masters:
        if not is_python(master):
            raise UserError(
                f"The master {master.name} is not in Python, and only those are graded."
            )
    record_assignment(folder, gradebook, assignment)
    return assignment


def read_assignment(folder: ClassFolder, name: str) -> Assignment:
    states, subject = release_masters(folder, name), folder.subject(name)
    masters = [describe(each) for each in states]
    for master in masters:
        # The teacher may have mended the wording since students got their copies.
        with suppress(OSError, Unreadable):
            path = folder.path("release", ".", name) / f"{master.name}.ipynb"
            cells = read_cells(path.read_bytes())
            master.earlier_prose = [cell.source for cell in cells if not cell.is_code]
    files = data_files(folder, name)
    editable = Autograde(config=folder.config, log=QUIET).exclude_overwriting.get(name, [])
    digest = _digest(masters, files, editable)
    beside = {key: path for key, path in files.items() if subject not in path.parents}
    return Assignment(name, states, masters, beside, editable, subject, _settings(subject), digest)


def record_assignment(folder: ClassFolder, gradebook: Gradebook, assignment: Assignment) -> None:
    """Give the gradebook the masters' cells and points as they now are."""
    keep_marks = partial(keep_marks_by_hand, folder, gradebook, assignment.name)
    record_cells(gradebook, assignment.name, assignment.states, before_changing=keep_marks)


def is_python(master: Master) -> bool:
    return bool(
        master.notebook.metadata.get("kernelspec", {}).get("language", "python") == "python"
    )


def _settings(subject: Path | None) -> dict[str, Any]:
    try:
        return settings_of(subject) if subject else {}
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{subject}/{SETTINGS} cannot be read: {error}.") from error


def _digest(masters: list[Master], files: dict[str, Path], editable: list[str]) -> str:
    digest = hashlib.sha256(repr((list(files), editable)).encode())
    for master in masters:
        cells = [(slot.cell.source, slot.cell.metadata) for slot in master.slots]
        digest.update(ascii((master.name, cells)).encode())
    for path in files.values():
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
