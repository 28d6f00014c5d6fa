"""An assignment, read from source/ through nbgrader's own release steps."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.notebooks import load
from regmetrics.course.release.generation import QUIET, MasterStates, data_files, release_masters
from regmetrics.course.release.gradebook_cells import record_cells
from regmetrics.course.secrecy.gate import (
    CHECKS,
    EXAM_QUESTIONS,
    HIDDEN_INPUT,
    HIDDEN_TEST,
    MASTER,
    SOLUTION,
    Gate,
)
from regmetrics.grading.teachers_steps import TeachersSteps
from regmetrics.kit.subject import FOLDER, WITHHELD
from regmetrics.marks.store import keep_marks_by_hand
from regmetrics.submissions.masters import Master, describe
from regmetrics.submissions.notebook_reader import Unreadable, read_cells

# Reading large data files at every grading would slow it.
LARGEST_GUARDED = 4 * 2**20
_NEVER_READ = tuple(f"{FOLDER}/{part}/" for part in WITHHELD)


@dataclass
class Assignment:
    """`files` are the data files beside the masters; a student's copy replaces the `editable`.

    Students' code may read them, but for those in `for_judges`, and the subject's `subject_data`.
    It may read the `hidden_files` too, though students are not given them.
    """

    name: str
    states: list[MasterStates]
    masters: list[Master]
    files: dict[str, Path]
    editable: list[str]
    subject: Path | None
    subject_settings: dict[str, Any]
    subject_data: dict[str, Path]
    teachers_steps: TeachersSteps
    digest: str
    for_judges: set[str]
    hidden_files: list[str]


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
    secrets = _secrets_in(folder, name, files)
    # Students' code can read these files, so no copy of a master or of the checks may be one.
    copies = (MASTER, CHECKS, EXAM_QUESTIONS)
    files = {key: path for key, path in files.items() if secrets.get(key) not in copies}
    hidden = [key for key in secrets if secrets[key] == HIDDEN_INPUT]
    for_judges = {key for key in hidden if _only_judges_read(key, masters)}
    withheld = (HIDDEN_INPUT, HIDDEN_TEST, SOLUTION)
    in_reach = [key for key in files if secrets.get(key) in withheld and key not in for_judges]
    editable = Autograde(config=folder.config, log=QUIET).exclude_overwriting.get(name, [])
    steps = TeachersSteps(folder, name)
    digest = _digest(states, files, [*editable, steps.digest])
    beside = {key: path for key, path in files.items() if subject not in path.parents}
    settings = folder.subject_settings(name) if subject else {}
    data = _open_files(subject, files) if subject else {}
    return Assignment(
        name,
        states,
        masters,
        beside,
        editable,
        subject,
        settings,
        data,
        steps,
        digest,
        for_judges,
        in_reach,
    )


def record_assignment(folder: ClassFolder, gradebook: Gradebook, assignment: Assignment) -> None:
    """Give the gradebook the masters' cells and points as they now are."""
    keep_marks = partial(keep_marks_by_hand, folder, gradebook, assignment.name)
    record_cells(gradebook, assignment.name, assignment.states, before_changing=keep_marks)


def is_all_python(folder: ClassFolder, assignment: str) -> bool:
    paths = folder.path("source", ".", assignment).glob("[!.]*.ipynb")
    kernels = (load(path).get("metadata", {}).get("kernelspec", {}) for path in paths)
    return all(str(each.get("language", "python")).lower().startswith("python") for each in kernels)


def _open_files(subject: Path, files: dict[str, Path]) -> dict[str, Path]:
    inside = {path.relative_to(subject): path for path in files.values() if subject in path.parents}
    return {name.as_posix(): inside[name] for name in inside if name.parts[0] not in WITHHELD}


def _secrets_in(folder: ClassFolder, name: str, files: dict[str, Path]) -> dict[str, str]:
    small = {
        key: path.read_bytes()
        for key, path in files.items()
        if path.stat().st_size < LARGEST_GUARDED and not key.startswith(_NEVER_READ)
    }
    return Gate(folder, name).refused(small) if small else {}


def _only_judges_read(file: str, masters: list[Master]) -> bool:
    """Any other test runs among the student's cells, and needs its files there."""
    naming = re.compile(rf"\b{re.escape(Path(file).stem)}\b")
    slots = (slot for master in masters for slot in master.slots)
    return {slot.is_judged for slot in slots if naming.search(slot.cell.source)} == {True}


def _digest(masters: list[MasterStates], files: dict[str, Path], settings: list[str]) -> str:
    digest = hashlib.sha256(ascii((list(files), settings)).encode())
    for master in masters:
        cells = [(cell.source, cell.metadata) for cell in master.stubbed.cells]
        answers = [cell.source for cell in master.solved.cells if cell.cell_type == "code"]
        digest.update(ascii((master.name, cells, answers)).encode())
    for path in files.values():
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
