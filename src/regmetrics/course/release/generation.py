"""Turning masters into what students get, through the class's nbgrader steps, in memory."""

import logging
import traceback
from contextlib import chdir
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbconvert.exporters.exporter import ResourcesDict
from nbformat import NotebookNode, from_dict, v4
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import SchemaTooOldError
from nbgrader.preprocessors import ClearHiddenTests, SaveCells
from traitlets.utils.importstring import import_item

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.notebooks import labels_of, load, notebooks_in
from regmetrics.course.release.exam import exam_subject, is_exam
from regmetrics.course.release.preprocessors import FollowTheCourse
from regmetrics.course.release.repeated_masters import require_distinct_masters
from regmetrics.course.secrecy.gate import EXAM_BANK, Gate
from regmetrics.course.secrecy.master_text import Regions
from regmetrics.errors import UserError
from regmetrics.files import under, walk
from regmetrics.nbgrader_compat import trust_the_labels_schema

# nbgrader's steps log a traceback where we say one sentence.
QUIET = logging.getLogger("regmetrics.nbgrader")
QUIET.disabled = True


@dataclass(frozen=True)
class MasterStates:
    """A master as written; with stubs in place of its answers; and without hidden tests too."""

    name: str
    solved: NotebookNode
    stubbed: NotebookNode
    released: NotebookNode
    regions: Regions


def release_masters(folder: ClassFolder, assignment: str) -> list[MasterStates]:
    require_distinct_masters(folder, assignment)
    trust_the_labels_schema()
    listed = GenerateAssignment(config=folder.config).preprocessors
    classes = [import_item(each) if isinstance(each, str) else each for each in listed]
    if FollowTheCourse not in classes:
        classes.insert(0, FollowTheCourse)
    steps = [each(config=folder.config, log=QUIET) for each in classes]
    paths = notebooks_in(folder.source(assignment))
    # nbgrader looks for a header or footer in the working folder.
    with chdir(folder.root):
        return [_release(path, assignment, steps, Regions(folder)) for path in paths]


def data_files(folder: ClassFolder, assignment: str) -> dict[str, Path]:
    """The files that go with the masters, the subject's included, by relative path."""
    source = folder.source(assignment)
    found = filter(Path.is_file, walk(source, [*folder.coursedir.ignore, "*.ipynb", ".*"]))
    return {path.relative_to(source).as_posix(): path for path in found}


def released_notebooks(masters: list[MasterStates]) -> dict[str, bytes]:
    return {f"{each.name}.ipynb": f"{v4.writes(each.released)}\n".encode() for each in masters}


def release_files(
    folder: ClassFolder, assignment: str, masters: list[MasterStates]
) -> dict[str, bytes]:
    """The content of the assignment's folder in release/."""
    gate = Gate(folder, assignment)
    paths = data_files(folder, assignment)
    files = {name: paths[name].read_bytes() for name in paths if not name.startswith(EXAM_BANK)}
    if (source := folder.subject(assignment)) and is_exam(source):
        parts = [name for name in files if name.startswith(f"{source.name}/")]
        whole = {name.partition("/")[2]: files.pop(name) for name in parts}
        files |= under(source.name, exam_subject(source, whole, gate, folder.settings.language))
    return gate.let_through(released_notebooks(masters) | files, folder.source(assignment))


def _release(path: Path, assignment: str, steps: list[Any], regions: Regions) -> MasterStates:
    resources = ResourcesDict(
        metadata={"name": path.stem, "path": str(path.parent)},
        nbgrader={"assignment": assignment, "notebook": path.stem},
    )
    solved, stubbed = load(path), None
    try:
        notebook = v4.to_notebook(deepcopy(solved))
        for step in steps:
            if stubbed is None and isinstance(step, SaveCells | ClearHiddenTests):
                stubbed = deepcopy(notebook)
            # `gradebook_cells` does the work of SaveCells, which cannot add or remove a cell.
            if not isinstance(step, SaveCells):
                notebook, resources = step(notebook, resources)
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"The master {path} cannot be used: {_cause(error, path)}.") from error
    return MasterStates(path.stem, from_dict(solved), stubbed or notebook, notebook, regions)


def _cause(error: BaseException, path: Path) -> str:
    # nbgrader replaces its first error with a vaguer one.
    error = error.__context__ or error
    if isinstance(error, SchemaTooOldError):
        return f'it is for an older nbgrader; run: nbgrader update "{path}"'
    # Most of its errors do not say which cell it was at.
    frames = (frame.f_locals for frame, _line in traceback.walk_tb(error.__traceback__))
    cell = next((names["cell"] for names in frames if "cell" in names), None)
    name = cell and labels_of(cell).get("grade_id")
    return str(error).partition("\n")[0].rstrip(".") + (f", in the cell {name}" if name else "")
