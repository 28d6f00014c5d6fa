"""The step that stands in for nbgrader's own sanitising, running and recording."""

import copy
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.converters.base import NbGraderException
from nbgrader.preprocessors import NbGraderPreprocessor

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.grading.grader import Grader


class GradeConfined(NbGraderPreprocessor):
    """nbgrader calls it for each notebook; the first call grades the whole submission."""

    def preprocess(
        self, nb: nbformat.NotebookNode, resources: dict[str, Any]
    ) -> tuple[nbformat.NotebookNode, dict[str, Any]]:
        names = resources["nbgrader"]
        student, assignment = names["student"], names["assignment"]
        # nbgrader's converters run in the course's root.
        folder = ClassFolder(Path.cwd(), copy.deepcopy(self.config))
        try:
            with folder.lock(), Grader(folder) as grader:
                grader.grade_one(assignment, student)
        except UserError as error:
            raise NbGraderException(str(error)) from None
        graded = folder.path("autograded", student, assignment) / f"{names['notebook']}.ipynb"
        if not graded.exists():
            # The file has this notebook's name but holds something else, such as a lesson.
            return nbformat.v4.new_notebook(metadata=nb.metadata), resources
        return nbformat.read(graded, as_version=4), resources
