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
from regmetrics.course.translation.in_language import stubs, translator
from regmetrics.errors import UserError
from regmetrics.files import write_files
from regmetrics.migration.upgrade import open_class

_CONFIG = """\
from regmetrics.classroom.any_path import allow_any_path
from regmetrics.course.steps import RELEASE_STEPS
from regmetrics.grading.plugin import confine

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "regmetrics"
c.RegMetrics.language = {language!r}
allow_any_path(c, __file__)

# What students see in place of the answers.
c.GenerateAssignment.preprocessors = RELEASE_STEPS
c.ClearSolutions.text_stub = {text_stub!r}
c.ClearSolutions.code_stub = {{"python": {code_stub!r}}}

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
    _require_unused(directory)
    with drafted_class(language, selection, seed) as (draft, masters):
        (draft.root / "submitted").mkdir()
        with draft.gradebook() as gradebook:
            gradebook.update_or_create_assignment(ASSIGNMENT, duedate=due_utc)
            record_cells(gradebook, ASSIGNMENT, masters)
        _move_in(draft.root, directory)
    return open_class(directory)


@contextmanager
def drafted_class(
    language: str, selection: Selection = WHOLE_COURSE, seed: str | None = PRACTICE_SEED
) -> Iterator[tuple[ClassFolder, list[MasterStates]]]:
    """A released class with no gradebook, in a scratch folder, and its masters."""
    text_stub, code_stub = stubs(translator(language))
    config = _CONFIG.format(language=language, text_stub=text_stub, code_stub=code_stub)
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        write_files(root, {CONFIG_FILE: config.encode(), START_TEXT: start_text(language).encode()})
        folder = open_class(root)
        write_selection(folder, ASSIGNMENT, selection, class_seed(folder, seed))
        relink_lessons(folder)
        masters = release_masters(folder, ASSIGNMENT)
        write_release(folder, ASSIGNMENT, release_files(folder, ASSIGNMENT, masters))
        yield folder, masters


def _require_unused(directory: Path) -> None:
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise UserError(f"{directory} is already in use; name a new or empty folder.")


def _move_in(draft: Path, directory: Path) -> None:
    _require_unused(directory)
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
