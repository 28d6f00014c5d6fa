"""`regmetrics handout`: all that a student gets, in one zip or on the Hub."""

import re
from fnmatch import fnmatch
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.handout.jupyter import SETTINGS, student_settings
from regmetrics.course.handout.practice import practice_files
from regmetrics.course.handout.start_page import start_files, start_text
from regmetrics.course.navigation import Chapter, linked_lessons, pages_in
from regmetrics.course.notebooks import PRACTICE_NOTEBOOK, notebooks_in
from regmetrics.course.release.reading import released_exercises
from regmetrics.course.secrecy.gate import Gate
from regmetrics.course.template import COURSE_ROOT, PACKAGE, START_TEXT, require_language
from regmetrics.errors import UserError
from regmetrics.files import read_files, under, write_files, write_if_changed
from regmetrics.kit import subject
from regmetrics.kit.language import speaking
from regmetrics.zip_writer import as_zip

_LICENCES = ["LICENSE-COURSE", "LICENSE"]


def handout_files(folder: ClassFolder, assignment: str | None = None) -> dict[str, bytes]:
    """All that a student gets for one assignment, or for all but the exams, by relative path."""
    language, names = folder.settings.language, folder.assignments_to_give(assignment)
    require_language(language)
    # A copy beside the notebooks is importable in every editor, with nothing to install.
    kit = under("regmetrics/kit", read_files(PACKAGE / "kit"))
    kit["regmetrics/__init__.py"] = (PACKAGE / "__init__.py").read_bytes()
    files = {"LICENSE.txt": b"\n".join((COURSE_ROOT / name).read_bytes() for name in _LICENCES)}
    for name in names:
        files |= under(name, released_exercises(folder, name))
    if is_exam := set(names) <= set(folder.exams()):
        from regmetrics.course.handout.exam_kit import exam_kit

        kit = exam_kit(kit, files, language)
    for name in filter(folder.subject, names):
        files |= under(name, kit)
    pages, own_text = _pages(folder, names), folder.root / START_TEXT
    text = own_text.read_text(encoding="utf-8-sig") if own_text.is_file() else start_text(language)
    if is_exam:
        text = start_text(language, is_exam)
    gate = Gate(folder)
    for secret in gate.refused({START_TEXT: text.encode()}).values():
        raise UserError(f"{own_text} holds {secret}, so students cannot be given it.")
    with speaking(language):
        if lessons := linked_lessons(folder.lessons, _without_exams(folder, pages)):
            beside = read_files(folder.lessons)
            for path in notebooks_in(folder.lessons):
                del beside[path.name]
            lessons = gate.let_through(beside | lessons, folder.lessons)
        if any(fnmatch(name, f"*/{subject.FOLDER}/{subject.BANK}/*.py") for name in files):
            taught = [page for page in pages if page.is_lesson] or pages
            lessons = practice_files(page.place.stem for page in taught) | lessons
        if lessons:
            files |= under("lessons", lessons | kit)
        files |= start_files(text, pages, language, PRACTICE_NOTEBOOK in lessons, is_exam)
    return files | under(SETTINGS, student_settings(language))


def write_handout(folder: ClassFolder, assignment: str | None = None) -> Path:
    packed = as_zip(handout_files(folder, assignment), is_dated=True)
    path = folder.root / "handout.zip"
    with folder.lock():
        write_if_changed(path, packed)
    return path


def relink_lessons(folder: ClassFolder) -> None:
    """Make the links in the class's own lessons follow its outline."""
    pages = _without_exams(folder, _pages(folder, folder.assignments()))
    with speaking(folder.settings.language):
        write_files(folder.lessons, linked_lessons(folder.lessons, pages))


def _without_exams(folder: ClassFolder, pages: list[Chapter]) -> list[Chapter]:
    exams = folder.exams()
    return [page for page in pages if page.place.parts[0] not in exams]


def _pages(folder: ClassFolder, assignments: list[str]) -> list[Chapter]:
    has_lessons = not set(assignments) <= set(folder.exams())
    pages = pages_in(folder.lessons, "lessons", is_lesson=True) if has_lessons else []
    absent = _packages(folder, folder.assignments()) - _packages(folder, assignments)
    pages = [page for page in pages if not absent & _taken_from_the_kit(folder.root / page.place)]
    for name in assignments:
        pages += pages_in(folder.source(name), name, is_lesson=False)
    return pages


def _packages(folder: ClassFolder, assignments: list[str]) -> set[str]:
    """What these assignments' subjects offer to a lesson, such as `data`. It needs them to run."""
    subjects = filter(None, map(folder.subject, assignments))
    return {path.parent.name for each in subjects for path in each.glob("*/__init__.py")}


def _taken_from_the_kit(lesson: Path) -> set[str]:
    uses = re.findall(r"\bkit(?:\.\w+| import [\w, ]+)", lesson.read_text(encoding="utf-8-sig"))
    return set(re.findall(r"\w+", " ".join(uses)))
