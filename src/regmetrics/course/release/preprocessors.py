"""The two nbgrader preprocessors that a class adds to the release of its masters."""

import ast
import re
from copy import deepcopy
from pathlib import Path, PurePosixPath
from typing import Any

from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor
from nbgrader.utils import is_solution

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.navigation import Chapter, follow_outline, pages_in
from regmetrics.course.placeholders import fill_in
from regmetrics.course.release.exam import exam_subject, is_exam
from regmetrics.course.release.repeated_masters import require_distinct_masters
from regmetrics.course.release.writing import sweep_release
from regmetrics.course.secrecy.gate import EXAM_BANK, Gate
from regmetrics.files import read_files, remove_folder, replace_files
from regmetrics.kit import cell_code, subject
from regmetrics.kit.language import speaking

Resources = dict[str, Any]


class FollowTheCourse(NbGraderPreprocessor):
    """Fills in a master's points, summary and links from the course as it now is.

    It also puts what `nbgrader generate_assignment` releases through the gate.
    """

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        folder = Path(resources["metadata"]["path"]).resolve()
        with speaking(self.config.RegMetrics.get("language", "en")):
            fill_in(nb)
            if (folder / subject.FOLDER).is_dir():
                place = PurePosixPath(folder.name, f"{resources['metadata']['name']}.ipynb")
                follow_outline(nb, place, pages_around(folder))
        # Only nbgrader's own command gives a gradebook. It has just copied all that is in source/.
        if "db_url" in resources["nbgrader"]:
            root = Path(CourseDirectory(config=self.config).root)
            _guard_release(
                ClassFolder(root, deepcopy(self.config)), resources["nbgrader"]["assignment"]
            )
        return nb, resources


def _guard_release(folder: ClassFolder, assignment: str) -> None:
    require_distinct_masters(folder, assignment)
    release = folder.release(assignment)
    remove_folder(release / EXAM_BANK)
    if (source := folder.subject(assignment)) and is_exam(source):
        gate, language = Gate(folder, assignment), folder.settings.language
        files = exam_subject(source, read_files(source), gate, language)
        replace_files(release / subject.FOLDER, files)
    for name in sweep_release(folder, assignment):
        print(f"Left out {release / name}: students may not have what it holds.")


def pages_around(masters: Path) -> list[Chapter]:
    """The notebooks that a master can link to: its own assignment's, and the lessons."""
    root, own = masters.parents[1], pages_in(masters, masters.name, is_lesson=False)
    if is_exam(masters / subject.FOLDER):
        return own
    # The repository calls its lessons notebooks/, and has them one folder further up.
    lessons = (
        ("lessons", "lessons") if (root / "lessons").is_dir() else ("notebooks", "../notebooks")
    )
    return own + pages_in(root / lessons[0], lessons[1], True)


class StubAnswers(ClearSolutions):
    """Like ClearSolutions, but a region of plain assignments keeps its names: `total = ...`.

    So an untouched notebook runs from top to bottom. For the same reason no other region outside
    a function raises an error, in a notebook whose checks say what is still to be answered.
    """

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        self._has_checks = any(cell_code.exercise_ids(cell.source, "check") for cell in nb.cells)
        return super().preprocess(nb, resources)

    def preprocess_cell(
        self, cell: NotebookNode, resources: Resources, cell_index: int
    ) -> tuple[NotebookNode, Resources]:
        if cell.cell_type == "code" and resources["language"] == "python" and is_solution(cell):
            begin, end = self.begin_solution_delimeter, self.end_solution_delimeter
            region = rf"(?m)^#.*{re.escape(begin)}.*\n((?s:.*?))^#.*{re.escape(end)}.*"
            original, cell.source = (
                cell.source,
                re.sub(region, self._blank_assignments, cell.source),
            )
            if cell.source != original and begin not in cell.source:
                return cell, resources
        return super().preprocess_cell(cell, resources, cell_index)

    def _blank_assignments(self, region: re.Match[str]) -> str:
        """Any other region is left for ClearSolutions, which also reports misplaced markers."""
        try:
            statements = ast.parse(region[1]).body
        except SyntaxError:
            return region[0]
        blanks = {}
        for statement in statements:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=str())):
                    blanks[name] = '""'
                case ast.Assign(targets=[ast.Name(id=name)]):
                    blanks[name] = "..."
                case _:
                    comment = self.code_stub["python"].partition("\n")[0]
                    return comment if self._has_checks and comment.startswith("#") else region[0]
        asked = [name for name in blanks if not name.startswith("_")]
        lines = [f"{name} = {blanks[name]}  # {self.text_stub}" for name in asked]
        return "\n".join(lines) or region[0]
