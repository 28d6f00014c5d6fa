"""An existing class folder: its configuration, its paths, its gradebook and its lock."""

import glob
import os
import sys
import tomllib
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from traitlets import TraitError
from traitlets.config import Config, PyFileConfigLoader

from regmetrics.classroom.settings import RegMetrics
from regmetrics.classroom.stamp import stored_format
from regmetrics.errors import UserError
from regmetrics.kit import subject
from regmetrics.kit.language import N_
from regmetrics.nbgrader_compat import call_alembic_in_process
from regmetrics.sentences import Sentence

if TYPE_CHECKING:
    from nbgrader.api import Gradebook
    from nbgrader.coursedir import CourseDirectory

CONFIG_FILE = "nbgrader_config.py"
# What nbgrader's exchange puts in a submission, and expects again beside its feedback.
TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"


class ClassFolder:
    """Any nbgrader course. Opening one does not import nbgrader, which is slow to load."""

    def __init__(self, root: Path, config: Config) -> None:
        self.root = root.resolve()
        self.config = config
        self.config.CourseDirectory.root = str(self.root)
        try:
            self.settings = RegMetrics(config=config)
        except TraitError as error:
            raise UserError(f"{CONFIG_FILE} has a wrong setting: {error}") from error
        self.state = self.root / ".regmetrics"
        self.lessons = self.root / "lessons"
        self._lock = FileLock(self.state / "lock")

    @classmethod
    def read(cls, root: Path) -> "ClassFolder":
        """The class in whatever format it has. Commands call the migration's `open_class`."""
        config = _read_config(root.resolve()) if root.is_dir() else Config()
        source = config.CourseDirectory.get("source_directory", "source")
        is_course = (root / CONFIG_FILE).is_file() or (root / "gradebook.db").is_file()
        is_laid_out = (root / source).is_dir() or "directory_structure" in config.CourseDirectory
        if not (is_course and is_laid_out):
            raise UserError(f"{root} is not a class folder; make one with `regmetrics new`.")
        return cls(root, config)

    @cached_property
    def coursedir(self) -> "CourseDirectory":
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config)

    @property
    def db_url(self) -> str:
        import sqlalchemy

        # SQLAlchemy unquotes the path since 2.1; nbgrader's own URL breaks on "%" and "?".
        is_unquoted = sqlalchemy.make_url("sqlite:///%20").database == " "
        root = quote(self.root.as_posix(), safe="/:") if is_unquoted else self.root.as_posix()
        url = str(self.config.CourseDirectory.get("db_url", "sqlite:///gradebook.db"))
        scheme, _, path = url.partition(":///")
        # nbgrader runs in the course's folder, so a relative path starts there.
        is_relative = scheme.startswith("sqlite") and path and not Path(path).anchor
        return f"{scheme}:///{root}/{path}" if is_relative else url

    def gradebook(self) -> "Gradebook":
        """nbgrader's gradebook, to use in a `with` block."""
        from nbgrader.api import Gradebook

        call_alembic_in_process()
        return Gradebook(self.db_url, self.coursedir.course_id or "default_course")

    def path(self, step: str, student: str, assignment: str) -> Path:
        """A folder of `step`: "source", "release", "submitted", "autograded" or "feedback"."""
        layout = self.config.CourseDirectory
        structure = layout.get(
            "directory_structure", "{nbgrader_step}/{student_id}/{assignment_id}"
        )
        directory = layout.get(f"{step}_directory", step)
        parts = {"nbgrader_step": directory, "student_id": student, "assignment_id": assignment}
        return Path(os.path.normpath(self.root / structure.format(**parts)))

    def source(self, assignment: str) -> Path:
        return self.path("source", ".", assignment)

    def release(self, assignment: str) -> Path:
        return self.path("release", ".", assignment)

    def subject(self, assignment: str) -> Path | None:
        """The assignment's folder of checks, data and plots, if it has one."""
        path = self.source(assignment) / subject.FOLDER
        return path if (path / "checks").is_dir() else None

    def assignments(self) -> list[str]:
        names = self._names("source", student=".", assignment=None)
        return [name for name in names if any(self.source(name).glob("*.ipynb"))]

    def require_assignments(self, only: str | None = None) -> list[str]:
        """Every assignment, or `only` that one. Refuses a class with none, and an unknown name."""
        if not (names := self.assignments()):
            cause = N_("{folder} has no masters in source/.")
            raise UserError(Sentence(cause, folder=self.root))
        if only not in (None, *names):
            cause = N_("{folder} has no assignment “{name}”; it has {names}.")
            raise UserError(Sentence(cause, folder=self.root, name=only, names=", ".join(names)))
        return [only] if only else names

    def exams(self) -> list[str]:
        return [name for name in self.assignments() if self.subject_settings(name).get("exam")]

    def subject_settings(self, assignment: str) -> dict[str, Any]:
        place = self.source(assignment) / subject.FOLDER
        try:
            return subject.settings_of(place)
        except (tomllib.TOMLDecodeError, UnicodeError) as error:
            raise UserError(f"{place / subject.SETTINGS} cannot be read: {error}.") from error

    def assignments_to_give(self, only: str | None = None) -> list[str]:
        """`only` that one, or all but the exams. An exam needs no naming if it is all there is."""
        names, exams = self.require_assignments(only), self.exams()
        given = names if len(names) == 1 else [name for name in names if name not in exams]
        if not given:
            raise UserError(
                f"An exam goes out by itself; name one of {', '.join(exams)} with --assignment."
            )
        return given

    def students(self, assignment: str) -> list[str]:
        """Those who have a folder in submitted/."""
        excluded = self.coursedir.student_id_exclude.split(",")
        names = set(self._names("submitted", student=None, assignment=assignment))
        if self._is_one_folder_a_student:
            names |= {path.parent.name for path in self._submitted.glob("[!.]*/[!.]*")}
        return sorted(names.difference(excluded))

    def submission(self, student: str, assignment: str) -> Path:
        """Where the work is. With one assignment, a student's folder may hold it directly."""
        path = self.path("submitted", student, assignment)
        return path.parent if not path.is_dir() and self._is_one_folder_a_student else path

    def strays(self) -> list[str]:
        """Notebooks and archives in submitted/ that are in nobody's submission."""
        taken = {
            self.submission(student, assignment)
            for assignment in self.assignments()
            for student in self.students(assignment)
        }
        found, unreadable = [], list[OSError]()
        for folder, subfolders, files in os.walk(self._submitted, onerror=unreadable.append):
            subfolders[:] = [
                name for name in subfolders if Path(folder, name) not in taken and name[0] != "."
            ]
            work = [name for name in files if name.lower().endswith((".ipynb", ".zip", ".tar.gz"))]
            found += [Path(folder, name).relative_to(self._submitted).as_posix() for name in work]
        found += [
            f"{os.path.relpath(e.filename, self._submitted)} ({e.strerror})" for e in unreadable
        ]
        excluded = self.coursedir.student_id_exclude.split(",")
        return sorted(name for name in found if name.partition("/")[0] not in excluded)

    @property
    def _submitted(self) -> Path:
        return self.root / str(self.coursedir.submitted_directory)

    @cached_property
    def _is_one_folder_a_student(self) -> bool:
        is_usual_layout = "directory_structure" not in self.config.CourseDirectory
        return is_usual_layout and len(self.assignments()) == 1

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold the class for one writer. The same object may take it again."""
        stored_format(self.state)
        self.state.mkdir(exist_ok=True)
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            cause = N_("Another command is working on {folder}; try again when it has finished.")
            raise UserError(Sentence(cause, folder=self.root)) from None
        try:
            yield
        finally:
            self._lock.release()

    def _names(self, step: str, student: str | None, assignment: str | None) -> list[str]:
        """The values that the missing part of a path takes on disk, whatever their characters."""
        blank = "\0"
        before, after = str(self.path(step, student or blank, assignment or blank)).split(blank)
        found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")  # noqa: PTH207
        return sorted(
            path.removeprefix(before).removesuffix(after) for path in found if Path(path).is_dir()
        )


def _require_known_settings(config: Config, path: Path) -> None:
    """traitlets would pass over a misspelt setting, such as a late penalty."""
    known = [f"RegMetrics.{name}" for name in RegMetrics.class_trait_names(config=True)]
    for section in get_close_matches("RegMetrics", config, n=9, cutoff=0.7):
        for name in config[section] if isinstance(config[section], dict) else ():
            if (typed := f"{section}.{name}") not in known:
                [nearest] = get_close_matches(typed, known, n=1, cutoff=0)
                raise UserError(f"{path} sets c.{typed}, which is no setting; is it c.{nearest}?")


def _read_config(root: Path) -> Config:
    """The settings as nbgrader reads them: the system's, then the user's, then the course's."""
    # A course's plugins and preprocessors may be modules in its folder.
    if str(root) not in sys.path:
        sys.path.append(str(root))
    config = Config()
    for path in (Path(folder, CONFIG_FILE) for folder in [*jupyter_config_path()[::-1], str(root)]):
        if not os.path.isfile(path):  # noqa: PTH113 (it is false, too, where we may not look)
            continue
        try:
            # nbgrader runs it there. A service may not be allowed back into its own folder.
            with chdir(root) if os.access(Path.cwd(), os.X_OK) else nullcontext():
                config.merge(PyFileConfigLoader(path.name, path=str(path.parent)).load_config())
        except Exception as error:
            raise UserError(f"{path} cannot be read: {error}.") from error
        _require_known_settings(config, path)
    return config
