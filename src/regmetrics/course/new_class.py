"""`regmetrics new`: a class folder, released and ready to take submissions."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from regmetrics.course.class_folder import CONFIG_FILE, ClassFolder
from regmetrics.course.due_dates import parse_due
from regmetrics.course.notebooks import MASTERS, notebook_files, stubs
from regmetrics.course.release import update_release
from regmetrics.course.template import ASSIGNMENT, require_language
from regmetrics.course.translation.compiled import translator
from regmetrics.errors import UserError
from regmetrics.files import write_files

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


def create_class(directory: Path, language: str = "en", due: str | None = None) -> ClassFolder:
    """The class is made aside and moved in whole, so a failure leaves nothing behind."""
    require_language(language)
    due_utc = None if due is None else parse_due(due)
    _require_unused(directory)
    text_stub, code_stub = stubs(translator(language))
    config = _CONFIG.format(language=language, text_stub=text_stub, code_stub=code_stub)
    with TemporaryDirectory() as scratch:
        draft = Path(scratch)
        write_files(draft, {CONFIG_FILE: config.encode()})
        write_files(draft / "source" / ASSIGNMENT, notebook_files(MASTERS, language))
        (draft / "submitted").mkdir()
        folder = ClassFolder.open(draft)
        update_release(folder)
        with folder.gradebook() as gradebook:
            gradebook.update_or_create_assignment(ASSIGNMENT, duedate=due_utc)
        _move_in(draft, directory)
    return ClassFolder.open(directory)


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
