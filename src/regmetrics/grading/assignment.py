"""An assignment, read from source/ through nbgrader's own release steps."""

import copy
import hashlib
import logging
from contextlib import chdir, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbconvert.exporters.exporter import ResourcesDict
from nbformat import NotebookNode
from nbgrader import nbgraderformat, utils
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.preprocessors import SaveCells
from traitlets.utils.importstring import import_item

from regmetrics.course.class_folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.submissions.file_reader import walk
from regmetrics.submissions.masters import Master, describe
from regmetrics.submissions.notebook_reader import Unreadable, read_cells

QUIET = logging.getLogger("regmetrics.nbgrader")
QUIET.disabled = True


@dataclass
class Assignment:
    """`files` are the data files beside the masters; a student's copy replaces the `editable`."""

    name: str
    masters: list[Master]
    files: dict[str, Path]
    editable: list[str]
    digest: str


def load_assignment(folder: ClassFolder, gradebook: Gradebook, name: str) -> Assignment:
    """Also brings the gradebook up to date with the masters, so a mended test counts at once."""
    source = folder.path("source", ".", name)
    paths = sorted(source.glob("*.ipynb"))
    # nbgrader's own search lets the masters through under a path with brackets.
    data = filter(Path.is_file, walk(source, [*folder.coursedir.ignore, "*.ipynb"]))
    files = {path.relative_to(source).as_posix(): path for path in data}
    known = gradebook.update_or_create_assignment(name)
    if known.num_submissions and {each.name for each in known.notebooks} != {p.stem for p in paths}:
        raise UserError(
            f"The notebooks in {source} are not those already graded; put back the ones that "
            "were there, as nbgrader cannot add or remove a notebook once there are marks."
        )
    for gone in {each.name for each in known.notebooks} - {path.stem for path in paths}:
        gradebook.remove_notebook(gone, name)
    steps = _release_steps(folder)
    masters = [_load_master(folder, gradebook, name, path, steps) for path in paths]
    editable = Autograde(config=folder.config).exclude_overwriting.get(name, [])

    digest = hashlib.sha256(repr((list(files), editable)).encode())
    for master in masters:
        cells = [(slot.cell.source, slot.cell.metadata) for slot in master.slots]
        digest.update(ascii((master.name, cells)).encode())
    for path in files.values():
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return Assignment(name, masters, files, editable, digest.hexdigest())


def _release_steps(folder: ClassFolder) -> list[Any]:
    classes = GenerateAssignment(config=folder.config).preprocessors
    classes = [import_item(each) if isinstance(each, str) else each for each in classes]
    return [each(config=folder.config, log=QUIET) for each in classes]


def _load_master(
    folder: ClassFolder, gradebook: Gradebook, assignment: str, path: Path, steps: list[Any]
) -> Master:
    resources = ResourcesDict(
        metadata={"name": path.stem, "path": str(path.parent)},
        nbgrader={"assignment": assignment, "notebook": path.stem, "db_url": folder.db_url},
    )
    try:
        solved = nbgraderformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        notebook = copy.deepcopy(solved)
        with chdir(folder.root):
            for step in steps:
                if isinstance(step, SaveCells):
                    stubbed = copy.deepcopy(notebook)
                    if _is_recorded(gradebook, assignment, path.stem, stubbed):
                        continue
                notebook, resources = step.preprocess(notebook, resources)
    except Exception as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise UserError(f"The master {path} cannot be used: {cause}.") from error
    if solved.metadata.get("kernelspec", {}).get("language", "python") != "python":
        raise UserError(f"The master {path} is not a Python notebook, and only those are graded.")
    gradebook.db.expire_all()
    master = describe(path.stem, solved, stubbed, notebook)
    # The teacher may have mended the wording since students got their copies.
    with suppress(OSError, Unreadable):
        released = read_cells((folder.path("release", ".", assignment) / path.name).read_bytes())
        master.earlier_prose = [cell.source for cell in released if not cell.is_code]
    return master


def _is_recorded(gradebook: Gradebook, assignment: str, name: str, notebook: NotebookNode) -> bool:
    """Saving the cells is slow, and needless when the gradebook has these very ones."""
    wanted = {
        cell.metadata.nbgrader.grade_id: (cell.source, cell.metadata.nbgrader.get("checksum"))
        for cell in notebook.cells
        if utils.is_grade(cell) or utils.is_solution(cell) or utils.is_locked(cell)
    }
    tasks = {
        cell.metadata.nbgrader.grade_id: cell.metadata.nbgrader.points
        for cell in notebook.cells
        if utils.is_task(cell)
    }
    return any(
        saved.name == name
        and {cell.name: (cell.source, cell.checksum) for cell in saved.source_cells} == wanted
        and {cell.name: cell.max_score for cell in saved.task_cells} == tasks
        for saved in gradebook.find_assignment(assignment).notebooks
    )
