"""`regmetrics handout`: all that a student gets, in one zip or on the Hub."""

import stat
import time
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.exam import is_exam
from regmetrics.course.jupyter import SETTINGS, student_settings
from regmetrics.course.navigation import Page, linked_lessons, pages_in
from regmetrics.course.release import released_exercises
from regmetrics.course.start_page import start_files, start_text
from regmetrics.course.template import COURSE_ROOT, PACKAGE, START_TEXT, require_language
from regmetrics.files import Files, read_files, under, write_files, write_if_changed
from regmetrics.kit.language import speaking

_LICENCES = ["LICENSE-COURSE", "LICENSE"]


def handout_files(folder: ClassFolder, assignment: str | None = None) -> dict[str, bytes]:
    """All that a student gets for one assignment, or for every one, by relative path."""
    language, names = folder.settings.language, folder.require_assignments(assignment)
    require_language(language)
    # A copy beside the notebooks is importable in every editor, with nothing to install.
    kit = under("regmetrics/kit", read_files(PACKAGE / "kit"))
    kit["regmetrics/__init__.py"] = (PACKAGE / "__init__.py").read_bytes()
    files = {"LICENSE.txt": b"\n".join((COURSE_ROOT / name).read_bytes() for name in _LICENCES)}
    for name in names:
        files |= under(
            name, released_exercises(folder, name) | (kit if folder.subject(name) else {})
        )
    pages, own_text = _pages(folder, names), folder.root / START_TEXT
    text = own_text.read_text(encoding="utf-8-sig") if own_text.is_file() else start_text(language)
    with speaking(language):
        if lessons := linked_lessons(folder.lessons, _without_exams(folder, pages)):
            files |= under("lessons", read_files(folder.lessons) | lessons | kit)
        files |= start_files(text, pages, language)
    return files | under(SETTINGS, student_settings(language))


def write_handout(folder: ClassFolder, assignment: str | None = None) -> Path:
    packed = as_zip(handout_files(folder, assignment), is_dated=True)
    path = folder.root / "handout.zip"
    with folder.lock():
        write_if_changed(path, packed)
    return path


def as_zip(files: Files, is_dated: bool = False, level: int | None = None) -> bytes:
    """Pack the files. Unless they are dated now, the same files give the same bytes."""
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name, time.localtime()[:6]) if is_dated else ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED, level)
    return packed.getvalue()


def relink_lessons(folder: ClassFolder) -> None:
    """Make the links in the class's own lessons follow its outline."""
    pages = _without_exams(folder, _pages(folder, folder.assignments()))
    with speaking(folder.settings.language):
        write_files(folder.lessons, linked_lessons(folder.lessons, pages))


def _without_exams(folder: ClassFolder, pages: list[Page]) -> list[Page]:
    return [page for page in pages if not is_exam(folder.subject(page.place.parts[0]))]


def _pages(folder: ClassFolder, assignments: list[str]) -> list[Page]:
    has_lessons = not all(is_exam(folder.subject(name)) for name in assignments)
    pages = pages_in(folder.lessons, "lessons", is_lesson=True) if has_lessons else []
    for name in assignments:
        pages += pages_in(folder.path("source", ".", name), name, is_lesson=False)
    return pages
