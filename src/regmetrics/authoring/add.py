"""`regmetrics add`: another assignment in the same class."""

import re
import shutil
from pathlib import Path

from regmetrics.authoring.build import build_class
from regmetrics.authoring.selection import Selection, write_selection
from regmetrics.classroom.deadlines import parse_due
from regmetrics.classroom.folder import ClassFolder
from regmetrics.classroom.seeds import class_seed
from regmetrics.course.handout.contents import relink_lessons
from regmetrics.course.release.writing import is_as_written
from regmetrics.course.template import SOURCE
from regmetrics.errors import UserError

# The name is that of a folder on students' computers, and nbgrader's exchange splits at "+".
_NAME = re.compile(r"\w([\w .-]{0,58}\w)?")


def add_assignment(
    folder: ClassFolder, name: str, selection: Selection, due: str | None = None
) -> list[Path]:
    """Add and release an assignment, and give its originals. If that fails, nothing changes."""
    due_utc = None if due is None else parse_due(due)
    if not _NAME.fullmatch(name) or name.casefold() in ("lessons", "regmetrics"):
        raise UserError(f"{name!r} cannot name an assignment; use a name such as week2.")
    source = folder.source(name)
    if source.exists() or name.casefold() in map(str.casefold, folder.assignments()):
        raise UserError(f"{folder.root} already has an assignment called {name}.")
    with folder.lock():
        loose = _loose_submissions(folder)
        had_lessons = set(folder.lessons.glob("*"))
        sound = {each for each in folder.assignments() if is_as_written(folder, each)}
        try:
            originals = write_selection(folder, name, selection, class_seed(folder))
            # As for `new`, the package's own masters need no proving.
            if not selection.own_table and all(each.parent.parent == SOURCE for each in originals):
                sound.add(name)
            build_class(folder, sound=sound)
        except BaseException:
            shutil.rmtree(source, ignore_errors=True)
            for lesson in set(folder.lessons.glob("*")) - had_lessons:
                lesson.unlink()
            raise
        relink_lessons(folder)
        for place, entries in loose.items():
            place.mkdir()
            for entry in entries:
                entry.rename(place / entry.name)
        with folder.gradebook() as gradebook:
            gradebook.update_or_create_assignment(name, duedate=due_utc)
    return originals


def _loose_submissions(folder: ClassFolder) -> dict[Path, list[Path]]:
    """The files straight in a student's folder, by where they go once there are two assignments."""
    return {
        place: list(place.parent.iterdir())
        for assignment in folder.assignments()
        for student in folder.students(assignment)
        if not (place := folder.path("submitted", student, assignment)).is_dir()
    }
