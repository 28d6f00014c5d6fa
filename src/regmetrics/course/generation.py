"""Turn masters into what students get, through nbgrader."""

import logging
import os
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from regmetrics.course.notebooks import read_notebook, stubs
from regmetrics.course.steps import RELEASE_STEPS
from regmetrics.course.template import ASSIGNMENT
from regmetrics.course.translation.compiled import translator
from regmetrics.errors import UserError
from regmetrics.files import Files, read_files, under, write_files
from regmetrics.nbgrader_compat import call_alembic_in_process, take_literally_in_globs


def generate(config: Config, assignment: str, db_url: str | None = None) -> dict[str, bytes]:
    """The release of an assignment. Its cells are recorded in the gradebook, if one is given."""
    call_alembic_in_process()
    config = deepcopy(config)
    config.CourseDirectory.assignment_id = assignment
    config.CourseDirectory.db_url = db_url or "sqlite://"
    config.GenerateAssignment.no_database = db_url is None
    config.SaveCells.enabled = db_url is not None
    with TemporaryDirectory() as scratch:
        converter = _GenerateAside(config, Path(scratch))
        converter.start()
        # nbconvert ends lines as the platform does.
        return {
            name: content.replace(b"\r\n", b"\n") if name.endswith(".ipynb") else content
            for name, content in read_files(converter.destination).items()
        }


def release(masters: Files, language: str) -> dict[str, bytes]:
    """The release of this course's masters, outside any class."""
    config = Config()
    config.GenerateAssignment.preprocessors = RELEASE_STEPS
    config.ClearSolutions.text_stub, code_stub = stubs(translator(language))
    config.ClearSolutions.code_stub = {"python": code_stub}
    with TemporaryDirectory() as root:
        write_files(Path(root), under(f"source/{ASSIGNMENT}", masters))
        config.CourseDirectory.root = root
        return generate(config, ASSIGNMENT)


class _GenerateAside(GenerateAssignment):
    """Writes to a scratch folder, since nbgrader deletes the old release when it fails."""

    def __init__(self, config: Config, destination: Path) -> None:
        # Preprocessors inherit this logger, which keeps their tracebacks off the screen.
        log = logging.Logger("generate_assignment", level=logging.CRITICAL)
        super().__init__(CourseDirectory(config=config), config=config, log=log)
        self.destination = destination
        take_literally_in_globs(self.coursedir.root)

    def _format_dest(self, assignment_id: str, student_id: str, escape: bool = False) -> str:
        return str(self.destination)

    def init_notebooks(self) -> None:
        """Of the one assignment, whose name is not a pattern."""
        source = self._format_source(self.coursedir.assignment_id, ".")
        names = sorted(path.name for path in Path(source).glob("[!.]*.ipynb"))
        self.notebooks = [f"{source}{os.sep}{name}" for name in names]

    def convert_notebooks(self) -> None:
        """nbgrader's steps, but a failure is raised with its cause and not just logged."""
        assignment = subject = self.coursedir.assignment_id
        try:
            self.run_pre_convert_hook()
            self.init_assignment(assignment, ".")
            for subject in self.notebooks:
                self.convert_single_notebook(subject)
            self.run_post_convert_hook()
        except UserError:
            raise
        except Exception as error:
            # The first error names the cell; nbgrader replaces it with a vaguer one.
            reason = str(error.__context__ or error).partition("\n")[0].rstrip(".")
            raise UserError(f"{Path(subject).name} cannot be released: {reason}.") from error

    def convert_single_notebook(self, notebook_filename: str) -> None:
        path = Path(notebook_filename)
        resources = self.init_single_notebook_resources(notebook_filename)
        resources["metadata"] = {"name": path.stem, "path": str(path.parent)}
        self.write_single_notebook(
            *self.exporter.from_notebook_node(read_notebook(path), resources)
        )
