"""What `confine` puts into nbgrader's own converters, which run in the course's root."""

from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.converters.base import NbGraderException

from regmetrics.errors import UserError
from regmetrics.grading.pipeline import open_grader
from regmetrics.grading.workers import start_workers
from regmetrics.marks.lateness import settle_lateness
from regmetrics.migration.upgrade import open_class

Resources = dict[str, Any]


class ConfinedExporter(NotebookExporter):
    """Autograde asks it for each notebook; the first request grades the whole submission."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._graded: set[tuple[str, str]] = set()

    def from_filename(
        self, filename: str, resources: Resources | None = None, **_options: Any
    ) -> tuple[Any, Resources]:
        assert resources
        names = resources["nbgrader"]
        student, assignment = names["student"], names["assignment"]
        folder = open_class(Path.cwd(), self.config)
        if (assignment, student) not in self._graded:
            try:
                with (
                    folder.lock(),
                    start_workers(folder) as pool,
                    open_grader(folder, pool) as grader,
                ):
                    grader.grade_students(assignment, [student])
                    with folder.gradebook() as gradebook:
                        settle_lateness(folder, gradebook.db, assignment, student)
            except UserError as error:
                raise NbGraderException(str(error)) from None
            self._graded.add((assignment, student))
        graded = folder.path("autograded", student, assignment) / f"{names['notebook']}.ipynb"
        # nbgrader must be given a notebook, even for a file that held none.
        empty = nbformat.writes(nbformat.v4.new_notebook())
        content = graded.read_text(encoding="utf-8") if graded.exists() else empty
        return content, resources | {"output_extension": ".ipynb"}


def accept_any_name(assignment: str, student: str, notebooks: list[str]) -> None:
    """Autograde gives up on a submission in which no file has a master's name."""
    source = open_class(Path.cwd()).path("source", ".", assignment)
    names = sorted(master.name for master in source.glob("*.ipynb"))
    if names and not any(Path(notebook).name in names for notebook in notebooks):
        notebooks.append(str(Path(notebooks[0]).with_name(names[0])))
