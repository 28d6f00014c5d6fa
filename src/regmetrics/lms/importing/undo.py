"""Undoing the last import, from a note of all that it changes, written before it changes any.

Marks need no note: each belongs to its answer, and comes back when that answer is graded again.
Every step of putting things back can be repeated, so the next round finishes one that was cut
short, and takes back an import that was.
"""

import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec
from nbgrader import api
from sqlalchemy import select, update

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.classroom.folder import TIMESTAMP, ClassFolder
from regmetrics.errors import UserError
from regmetrics.files import move_folder, remove_folder, write_if_changed
from regmetrics.kit.language import N_
from regmetrics.lms.export import discard_uploads
from regmetrics.lms.import_log import AssignmentLog, GradeHistory, ImportLog
from regmetrics.marks import state_files
from regmetrics.reports.round_outcome import Reading
from regmetrics.sentences import Sentence

UNDONE = N_("The import of {files} into {assignment} is undone.")
_STUDENTS, _SUBMISSIONS = api.Student.__table__, api.SubmittedAssignment.__table__


class LastImport(msgspec.Struct):
    """The class as it was before the import of `files`. Paths are from the class's folder.

    `kept` says where each changed student's earlier work went, and is empty for one who had none.
    `contents` has the small files that an import rewrites, with None for one that was not there.
    """

    id: str
    assignment: str
    files: str
    kept: dict[str, str]
    contents: dict[str, bytes | None]
    latest: str
    log: AssignmentLog
    deadlines: Deadlines
    names: dict[str, str | None]
    times: dict[str, tuple[datetime | None, timedelta | None]]
    is_whole: bool = False
    """The import ran to its end, and no undoing of it has begun."""

    @classmethod
    def load(cls, folder: ClassFolder) -> "LastImport | None":
        return state_files.decode(state_files.read_bytes(_path(folder)), cls)

    def save(self, folder: ClassFolder, is_whole: bool) -> None:
        self.is_whole = is_whole
        write_if_changed(_path(folder), state_files.encode(self))


@contextmanager
def undoable(
    folder: ClassFolder,
    assignment: str,
    files: str,
    students: Iterable[str],
    kept: Mapping[str, Path],
) -> Iterator[None]:
    """Around an import that changes the work of `students`, and moves what they had to `kept`."""
    record = ImportLog.load(folder)
    log = record.assignments.get(assignment, AssignmentLog())
    rewritten = [record.sheet_copy(assignment)]
    for upload in log.uploads.values():
        rewritten.append(folder.path("submitted", upload.student, assignment) / TIMESTAMP)
    with folder.gradebook() as gradebook:
        names = {row.id: row.first_name for row in gradebook.db.execute(select(_STUDENTS))}
        rows = _submissions(gradebook, assignment)
    last = LastImport(
        id=secrets.token_hex(8),
        assignment=assignment,
        files=files,
        kept={who: _relative(folder, kept[who]) if who in kept else "" for who in students},
        contents={
            _relative(folder, path): path.read_bytes() if path.is_file() else None
            for path in rewritten
        },
        latest=record.latest,
        log=log,
        deadlines=Deadlines.load(folder, assignment),
        names=names,
        times={row.student_id: (row.timestamp, row.extension) for row in rows},
    )
    discard_uploads(folder)
    last.save(folder, is_whole=False)
    yield
    last.save(folder, is_whole=True)


def begin_undo(folder: ClassFolder, shown: str = "") -> None:
    """`shown` is the id of the import that the teacher was looking at, if it was on a page."""
    if not (last := LastImport.load(folder)):
        raise UserError(Sentence(N_("There is no import to undo.")))
    if shown not in ("", last.id):
        raise UserError(Sentence(N_("There has been another import since, so nothing was undone.")))
    if last.is_whole:
        for place in filter(None, last.kept.values()):
            if not (folder.root / place).is_dir():
                cause = N_("The import cannot be undone, as the earlier work has left {folder}.")
                raise UserError(Sentence(cause, folder=folder.root / place))
        discard_uploads(folder)
        remove_folder(folder.state / "undone")
        last.save(folder, is_whole=False)


def finish_undo(folder: ClassFolder) -> Reading | None:
    """Put back what an import changed, if it is being undone or was cut short. Then grade."""
    if not (last := LastImport.load(folder)) or last.is_whole:
        return None
    _put_back_work(folder, last)
    _put_back_gradebook(folder, last)
    _put_back_record(folder, last)
    _put_back_deadlines(folder, last)
    return Reading(Sentence(UNDONE, files=last.files, assignment=last.assignment))


def forget_undone(folder: ClassFolder) -> None:
    """Call it once every output has followed."""
    if (last := LastImport.load(folder)) and not last.is_whole:
        _path(folder).unlink()


def _put_back_work(folder: ClassFolder, last: LastImport) -> None:
    for student, place in last.kept.items():
        directory = folder.path("submitted", student, last.assignment)
        if place and not (folder.root / place).is_dir():
            continue  # It had not been moved yet, or is back already.
        if directory.exists():
            # The teacher may have put files there since, so it is set aside and not deleted.
            remove_folder(aside := folder.state / "undone" / student)
            move_folder(directory, aside)
        if place:
            move_folder(folder.root / place, directory)
        else:
            _remove_if_empty(directory.parent)
    for name, content in last.contents.items():
        if content is None:
            (folder.root / name).unlink(missing_ok=True)
        else:
            write_if_changed(folder.root / name, content)


def _put_back_gradebook(folder: ClassFolder, last: LastImport) -> None:
    name = last.assignment
    imported = {*last.kept, *(upload.student for upload in last.log.uploads.values())}
    newcomers = [who for who, place in last.kept.items() if not place and who not in last.times]
    with folder.gradebook() as gradebook:
        for student in newcomers:
            # Their marks by hand stay in the history, should the same answers come again.
            with suppress(api.MissingEntry):
                gradebook.remove_submission(name, student)
            with suppress(api.MissingEntry):
                if student not in last.names and not gradebook.find_student(student).submissions:
                    gradebook.remove_student(student)
            state_files.record_path(folder, name, student).unlink(missing_ok=True)
            for step in ("autograded", "feedback"):
                remove_folder(output := folder.path(step, student, name))
                _remove_if_empty(output.parent)
        for student in imported & last.names.keys():
            change = update(_STUDENTS).filter_by(id=student)
            gradebook.db.execute(change.values(first_name=last.names[student]))
        for row in _submissions(gradebook, name):
            if row.student_id in imported and row.student_id in last.times:
                timestamp, extension = last.times[row.student_id]
                change = update(_SUBMISSIONS).filter_by(id=row.id)
                gradebook.db.execute(change.values(timestamp=timestamp, extension=extension))
        gradebook.db.commit()


def _put_back_record(folder: ClassFolder, last: LastImport) -> None:
    """Grades written since may have been uploaded, and must not then pass for the teacher's own."""
    record = ImportLog.load(folder)
    for key, since in record.assignments.get(last.assignment, AssignmentLog()).grades.items():
        history = last.log.grades.setdefault(key, GradeHistory())
        history.offered += [grade for grade in since.offered if grade not in history.offered]
        history.is_in_a_file |= since.is_in_a_file
    record.latest, record.assignments[last.assignment] = last.latest, last.log
    record.save()


def _put_back_deadlines(folder: ClassFolder, last: LastImport) -> None:
    """An extension that the teacher has given since is no part of the import."""
    now = Deadlines.load(folder, last.assignment)
    for student, granted in now.extensions.items():
        if not (student in now.reported and now.reported[student].extension == granted):
            last.deadlines.extensions[student] = granted
    last.deadlines.save(folder, last.assignment)


def _submissions(gradebook: api.Gradebook, assignment: str) -> list[Any]:
    assignments = api.Assignment.__table__
    query = select(_SUBMISSIONS).join(assignments).where(assignments.c.name == assignment)
    return list(gradebook.db.execute(query))


def _remove_if_empty(directory: Path) -> None:
    with suppress(OSError):
        directory.rmdir()


def _relative(folder: ClassFolder, path: Path) -> str:
    return os.path.relpath(path, folder.root)


def _path(folder: ClassFolder) -> Path:
    return folder.state / "last-import.json"
