"""`regmetrics new`: a class folder, released and ready to take submissions."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from regmetrics.authoring.selection import WHOLE_COURSE, Selection, write_selection
from regmetrics.classroom.deadlines import parse_due
from regmetrics.classroom.folder import CONFIG_FILE, ClassFolder
from regmetrics.classroom.seeds import PRACTICE_SEED, class_seed
from regmetrics.course.handout.contents import relink_lessons
from regmetrics.course.handout.start_page import start_text
from regmetrics.course.release.generation import MasterStates, release_files, release_masters
from regmetrics.course.release.gradebook_cells import record_cells
from regmetrics.course.release.writing import write_release
from regmetrics.course.template import ASSIGNMENT, START_TEXT, require_language
from regmetrics.course.translation.in_language import language_settings
from regmetrics.errors import UserError
from regmetrics.files import write_files
from regmetrics.migration.upgrade import open_class
from regmetrics.reports.exam_key import write_key

_CONFIG = """\
from regmetrics.classroom.any_path import allow_any_path
from regmetrics.course.steps import RELEASE_STEPS
from regmetrics.grading.plugin import confine

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "regmetrics"
allow_any_path(c, __file__)
c.GenerateAssignment.preprocessors = RELEASE_STEPS

# The language, and what students see in place of the answers.
{language}

# `nbgrader autograde` and Formgrader's Autograde button confine students' code too.
confine(c)
"""


def create_class(
    directory: Path,
    language: str = "en",
    due: str | None = None,
    selection: Selection = WHOLE_COURSE,
    seed: str | None = PRACTICE_SEED,
) -> ClassFolder:
    """Make the class aside and move it in whole, so that a failure leaves nothing behind.

    With no `seed`, it gets a random one.
    """
    require_language(language)
    due_utc = None if due is None else parse_due(due)
    require_unused(directory)
    with drafted_class(language, selection, seed) as (draft, masters):
        (draft.root / "submitted").mkdir()
        with draft.gradebook() as gradebook:
            gradebook.update_or_create_assignment(ASSIGNMENT, duedate=due_utc)
            record_cells(gradebook, ASSIGNMENT, masters)
        move_in(draft.root, directory)
    return open_class(directory)


@contextmanager
def drafted_class(
    language: str, selection: Selection = WHOLE_COURSE, seed: str | None = PRACTICE_SEED
) -> Iterator[tuple[ClassFolder, list[MasterStates]]]:
    """A released class with no gradebook, in a scratch folder, and its masters."""
    lines = [f"c.{name} = {value!r}" for name, value in language_settings(language).items()]
    config = _CONFIG.format(language="\n".join(lines))
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        write_files(root, {CONFIG_FILE: config.encode(), START_TEXT: start_text(language).encode()})
        folder = open_class(root)
        class_seed(folder, seed)
        yield folder, draft_assignment(folder, ASSIGNMENT, selection)


def draft_assignment(
    folder: ClassFolder, name: str, selection: Selection = WHOLE_COURSE
) -> list[MasterStates]:
    """Write and release the package's own masters, which need no proving."""
    write_selection(folder, name, selection, class_seed(folder))
    relink_lessons(folder)
    masters = release_masters(folder, name)
    write_release(folder, name, release_files(folder, name, masters))
    write_key(folder, name)
    return masters


def require_unused(directory: Path) -> None:
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise UserError(f"{directory} is already in use; name a new or empty folder.")


def move_in(draft: Path, directory: Path) -> None:
    require_unused(directory)
    existed = directory.exists()
    directory.mkdir(parents=True, exist_ok=True)
    # The class holds answers and students' marks.
    directory.chmod(0o700)
    try:
        for entry in sorted(draft.iterdir()):
            shutil.move(entry, directory / entry.name)
    except BaseException:
        shutil.rmtree(directory, ignore_errors=True)
        if existed:
            directory.mkdir(exist_ok=True)
        raise
