"""What one student handed in, read from submitted/ and made ready to run."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from nbgrader.utils import parse_utc

from regmetrics.classroom.folder import SECRET, TIMESTAMP, ClassFolder
from regmetrics.execution.jobs import Job
from regmetrics.grading.assignment import Assignment
from regmetrics.grading.rules import limits_for
from regmetrics.kit import subject
from regmetrics.submissions.archives import TooLarge
from regmetrics.submissions.choose_copy import Found, find_notebooks
from regmetrics.submissions.file_reader import MOST_FILES, FileReader, SubmittedFiles
from regmetrics.submissions.notes import Flagged, Note, note
from regmetrics.submissions.rebuild import Rebuilt, rebuild

_RECEIPTS = (PurePosixPath(TIMESTAMP), PurePosixPath(SECRET))
# The year first, or the month in letters: 03/11/2027 could be either of two days.
_WHOLE_DATE = re.compile(r"^\d{4}\W?\d\d?\W?\d|[A-Za-z]{3}.*\b\d{4}\b.*\d:")
# The subject's files are here in a handout; in one of the first edition they were in the kit.
_HANDOUT_FOLDERS = {
    subject.FOLDER: re.compile(rf"\b{subject.FOLDER}\b"),
    "regmetrics/kit": re.compile(r"regmetrics[/\\\"']"),
}


@dataclass
class HandIn:
    """`notes`, `rebuilt` and `jobs` go by a master's name; the last two, only if it was found.

    `receipts` are the files with which nbgrader's exchange dates and identifies a submission.
    """

    student: str
    files_digest: str
    time: datetime | None
    receipts: dict[str, bytes]
    general_notes: list[Note]
    notes: dict[str, list[Note]] = field(default_factory=dict)
    rebuilt: dict[str, Rebuilt] = field(default_factory=dict)
    jobs: dict[str, Job] = field(default_factory=dict)


def read_work(folder: ClassFolder, directory: Path) -> FileReader:
    """A student's files, with their archives still closed."""
    reader = FileReader(folder.coursedir.ignore, folder.settings.submission_mb)
    try:
        reader.read_folder(directory)
    except (TooLarge, OSError, RecursionError) as error:
        _refuse(folder, reader.files, error)
    return reader


def prepare(
    folder: ClassFolder, assignment: Assignment, student: str, reader: FileReader
) -> HandIn:
    """Find the student's notebook for each master, and make a job that runs it."""
    digest, files = reader.digest(), reader.files
    # The teacher may have mended a file since students got their copies.
    released = folder.path("release", ".", assignment.name)
    given = [*assignment.files.values(), *(released / name for name in assignment.files)]
    try:
        reader.open_archives()
        found = find_notebooks(files, assignment.masters, folder.lessons, given)
        rebuilt = {name: rebuild(each.match) for name, each in found.items() if each.match}
    except Exception as error:
        # Whatever is wrong with one submission, the rest of the class is graded.
        _refuse(folder, files, error)
        found, rebuilt = {master.name: Found() for master in assignment.masters}, {}
    time = _time_handed_in(files)
    receipts = {str(name): files.content[name] for name in _RECEIPTS if name in files.content}
    hand_in = HandIn(student, digest, time, receipts, files.notes, rebuilt=rebuilt)
    for master in assignment.masters:
        hand_in.notes[master.name] = found[master.name].notes
        if master.name in rebuilt:
            hand_in.jobs[master.name] = Job(
                assignment.teachers_steps.steps(master, rebuilt[master.name], student),
                _files_beside(assignment, found[master.name]),
                limits_for(folder, assignment.subject_settings.get("cell_seconds")),
                folder.settings.language,
                assignment.subject,
                assignment.files,
            )
    return hand_in


def _files_beside(assignment: Assignment, found: Found) -> dict[str, Path | bytes]:
    """The teacher's and the student's. Large ones are there only for code that names them."""
    assert found.match
    modules = (text for name, text in found.files.items() if name.endswith(".py"))
    cells = (piece.cell.source for piece in found.match.pieces if piece.cell.is_code)
    code = "\n".join([*cells, *(text.decode("latin-1") for text in modules)])
    wants_notebooks = not found.match.master.is_judged or "ipynb" in code
    own = found.files | (found.notebooks if wants_notebooks else {})
    files = assignment.files
    given = {name: files[name] for name in files if name not in assignment.for_judges}
    teachers = given | {
        f"{folder}/{name}": path
        for folder, mention in _HANDOUT_FOLDERS.items()
        if mention.search(code)
        for name, path in assignment.subject_data.items()
    }
    kept = {name: own[name] for name in assignment.editable if name in own}
    # Placed first, the teacher's files cannot be blocked by a folder of the same name.
    return {**teachers, **own, **teachers, **kept}


def _refuse(folder: ClassFolder, files: SubmittedFiles, error: Exception) -> None:
    """Leave only the receipts, and a note with the cause."""
    cause = note(Flagged.FAILURE, cause=f"{type(error).__name__}, {error}")
    if isinstance(error, TooLarge):
        cause = note(Flagged.TOO_LARGE, megabytes=folder.settings.submission_mb, count=MOST_FILES)
    files.content = {name: files.content[name] for name in _RECEIPTS if files.content.get(name)}
    files.notes.append(cause)


def _time_handed_in(files: SubmittedFiles) -> datetime | None:
    name = PurePosixPath(TIMESTAMP)
    if name not in files.content:
        return None
    text = files.content[name].decode("utf-8-sig", "replace").strip()
    if _WHOLE_DATE.search(text):
        with suppress(ValueError, OverflowError, TypeError):
            moment: datetime = parse_utc(text)
            return moment
    files.notes.append(note(Flagged.TIMESTAMP))
    # nbgrader's own commands stop at a timestamp that they cannot read.
    del files.content[name]
    return None
