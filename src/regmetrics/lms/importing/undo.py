"""Undoing the last import, from a note of all that it changes, written before it changes any.

Marks need no note: each belongs to its answer, and comes back when that answer is graded again.
Every step of putting things back can be repeated, so the next round finishes one that was cut
short, and takes back an import that was.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path

import msgspec
from nbgrader import api

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.classroom.folder import TIMESTAMP, ClassFolder
from regmetrics.errors import UserError
from regmetrics.files import move_folder, remove_folder, write_if_changed
from regmetrics.kit.language import N_
from regmetrics.lms.export import discard_uploads
from regmetrics.lms.grades.history import AssignmentLog
from regmetrics.lms.import_log import ImportLog
from regmetrics.lms.importing.hand_in_times import set_column, submission_rows
from regmetrics.lms.importing.plan import ImportPlan
from regmetrics.marks import state_files
from regmetrics.marks.shown_work import work_path
from regmetrics.reports.round_outcome import Reading
from regmetrics.sentences import Sentence

UNDONE = N_("The import of {files} into {assignment} is undone.")
_NOTE = "last-import.json"

ExtensionChanges = dict[str, tuple[datetime | None, datetime | None]]
"""Each extension that an import gives, moves or withdraws, as it was before and after."""


class LastImport(msgspec.Struct):
    """The class as it was before the import of `files`, by student. Paths are from its folder."""

    id: str
    assignment: str
    files: str
    kept: dict[str, str]
    """Where each changed student's earlier work went, or "" if they had none."""
    contents: dict[str, bytes]
    """The small files that an import rewrites, by path. Empty for one that was not there."""
    latest: str
    log: AssignmentLog
    deadlines: Deadlines
    extensions: ExtensionChanges
    claimed: dict[str, str]
    """The name under which an extension waited until the import gave its student an id."""
    names: dict[str, str | None]
    times: dict[str, tuple[datetime | None, timedelta | None]]
    is_whole: bool = False
    """The import ran to its end, and no undoing of it has begun."""

    @classmethod
    def load(cls, folder: ClassFolder) -> "LastImport | None":
        return state_files.decode(state_files.read_bytes(folder.state / _NOTE), cls)

    def save(self, folder: ClassFolder, is_whole: bool) -> None:
        self.is_whole = is_whole
        write_if_changed(folder.state / _NOTE, state_files.encode(self))


@contextmanager
def undoable(
    plan: ImportPlan, kept: dict[str, Path], extensions: ExtensionChanges, claimed: dict[str, str]
) -> Iterator[None]:
    """Around an import, which moves the earlier work of some uploads to `kept`."""
    folder, name, stored = plan.folder, plan.assignment, ImportLog(plan.folder)
    places = (folder.path("submitted", one.student, name) for one in plan.before.values())
    rewritten = [stored.sheet_copy(name), *(place / TIMESTAMP for place in places)]
    moved = {key: os.path.relpath(path, folder.root) for key, path in kept.items()}
    with folder.gradebook() as gradebook:
        names = {student.id: student.first_name for student in gradebook.students}
        rows = submission_rows(gradebook, name)
    last = LastImport(
        id=secrets.token_hex(8),
        assignment=name,
        files=plan.files,
        kept={plan.log.uploads[key].student: moved.get(key, "") for key in plan.staged},
        contents={os.path.relpath(p, folder.root): state_files.read_bytes(p) for p in rewritten},
        latest=stored.latest,
        log=stored.of(name),
        deadlines=Deadlines.load(folder, name),
        extensions=extensions,
        claimed=claimed,
        names=names,
        times={student: (row.timestamp, row.extension) for student, row in rows.items()},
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
    with folder.gradebook() as gradebook:
        _put_back_students(folder, gradebook, last)
        _put_back_times(folder, gradebook, last)
    # Grades written since may have been uploaded, and must not then pass for the teacher's own.
    log = ImportLog(folder)
    for key, since in log.of(last.assignment).grades.items():
        history = last.log.history(key)
        history.offered += [grade for grade in since.offered if grade not in history.offered]
        history.is_in_a_file |= since.is_in_a_file
    log.latest, log.assignments[last.assignment] = last.latest, last.log
    log.save()
    return Reading(Sentence(UNDONE, files=last.files, assignment=last.assignment))


def forget_undone(folder: ClassFolder) -> None:
    """Call it once every output has followed."""
    if (last := LastImport.load(folder)) and not last.is_whole:
        (folder.state / _NOTE).unlink()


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
    for name, content in last.contents.items():
        if content:
            write_if_changed(folder.root / name, content)
        else:
            (folder.root / name).unlink(missing_ok=True)


def _put_back_students(folder: ClassFolder, gradebook: api.Gradebook, last: LastImport) -> None:
    newcomers = {who for who, place in last.kept.items() if not place and who not in last.times}
    for who in newcomers:
        # Their marks by hand stay in the history, should the same answers come again.
        with suppress(api.MissingEntry):
            gradebook.remove_submission(last.assignment, who)
        state_files.record_path(folder, last.assignment, who).unlink(missing_ok=True)
        work_path(folder, last.assignment, who).unlink(missing_ok=True)
        for step in ("submitted", "autograded", "feedback"):
            remove_folder(directory := folder.path(step, who, last.assignment))
            with suppress(OSError):
                directory.parent.rmdir()
    imported = {*last.kept, *(upload.student for upload in last.log.uploads.values())}
    for student in (one for one in gradebook.students if one.id in imported):
        if student.id in last.names:
            student.first_name = last.names[student.id]
        elif student.id in newcomers and not student.submissions:
            gradebook.remove_student(student.id)
    timestamps = {who: last.times[who][0] for who in imported & last.times.keys()}
    set_column(gradebook, last.assignment, "timestamp", timestamps)


def _put_back_times(folder: ClassFolder, gradebook: api.Gradebook, last: LastImport) -> None:
    """An extension that the teacher has given or removed since is no part of the import."""
    extensions, in_gradebook = Deadlines.load(folder, last.assignment).extensions, {}
    for who, (before, after) in last.extensions.items():
        if extensions.get(who) == after:
            extensions.pop(who, None)
            extensions |= {who: before} if before else {}
            in_gradebook[who] = last.times[who][1] if who in last.times else None
    last.deadlines.extensions = {last.claimed.get(who, who): day for who, day in extensions.items()}
    set_column(gradebook, last.assignment, "extension", in_gradebook)
    gradebook.db.commit()
    last.deadlines.save(folder, last.assignment)
