"""Students' notebooks for the grader's tests, and the edits that students make to them."""

import json
import tarfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from support.commands import ASSIGNMENT

from regmetrics.authoring.new_class import create_class
from regmetrics.course.release.generation import release_masters, released_notebooks
from regmetrics.course.release.solutions import solution_files
from regmetrics.demo.sample_work import template_masters
from regmetrics.migration.upgrade import open_class

FIXTURES = Path(__file__).parents[1] / "fixtures"


def new_class(root, language="en", due=None):
    """A class whose tasks are those that `Notebook` answers."""
    return create_class(root, language, due).root


def stored_class(number, root, language="en", parts=None):
    """A graded class as the release of this format left it, or only these `parts` of it."""
    with tarfile.open(FIXTURES / f"classes-format-{number}.tar.xz") as archive:
        for member in archive:
            top, _, member.name = member.name.partition("/")
            is_wanted = parts is None or member.name.partition("/")[0] in parts
            if top == f"class-{language}" and member.name and is_wanted:
                archive.extract(member, root, filter="data")
    return root


def first_edition_class(root, language="en"):
    """An empty class with the exercises of af712ba, which `FirstEdition` answers."""
    stored_class(1, root, language, ["source", "release", "nbgrader_config.py"])
    return open_class(root).root


@cache
def sample_course(language):
    """The template's notebooks by file name: as released, and with their model answers."""
    masters = template_masters(language)
    return released_notebooks(masters), solution_files(masters)


@cache
def _first_edition(language):
    with TemporaryDirectory() as scratch:
        folder = open_class(first_edition_class(Path(scratch), language))
        masters = release_masters(folder, ASSIGNMENT)
    return released_notebooks(masters), solution_files(masters)


class Notebook:
    """Each edit returns the notebook, so that edits chain. Cells are named by their first id."""

    files = staticmethod(sample_course)

    def __init__(self, name="01-mae", solved=True, language="en"):
        self.name = name
        self.data = json.loads(self.files(language)[solved][f"{name}.ipynb"])
        self.cells = self.data["cells"]
        self._by_id = {cell["id"]: cell for cell in self.cells}
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])

    def __getitem__(self, cell_id):
        return self._by_id[cell_id]

    def __bytes__(self):
        return json.dumps(self.data, indent=1).encode()

    def place(self, cell_id):
        return next(place for place, cell in enumerate(self.cells) if cell is self[cell_id])

    def set(self, cell_id, source):
        self[cell_id]["source"] = source
        return self

    def append_to(self, cell_id, source):
        return self.set(cell_id, f"{self[cell_id]['source']}\n{source}")

    def add(self, after, source, cell_type="code"):
        cell = {"cell_type": cell_type, "id": uuid4().hex, "metadata": {}, "source": source}
        self.cells.insert(self.place(after) + 1, cell)
        return self

    def duplicate(self, cell_id, source=None):
        twin = json.loads(json.dumps(self[cell_id])) | {"id": uuid4().hex}
        self.cells.insert(self.place(cell_id) + 1, twin | ({"source": source} if source else {}))
        return self

    def split(self, cell_id, line):
        lines = self[cell_id]["source"].split("\n")
        return self.duplicate(cell_id, "\n".join(lines[line:])).set(
            cell_id, "\n".join(lines[:line])
        )

    def merge(self, kept, first, second):
        self.set(kept, f"{self[first]['source']}\n\n{self[second]['source']}")
        return self.delete(second if kept == first else first)

    def delete(self, cell_id):
        del self.cells[self.place(cell_id)]
        return self

    def move(self, cell_id, after):
        self.delete(cell_id).cells.insert(self.place(after) + 1, self[cell_id])
        return self

    def retype(self, cell_id, cell_type):
        self[cell_id]["cell_type"] = cell_type
        return self

    def strip(self, ids=False):
        for cell in self.cells:
            cell["metadata"] = {}
            if ids:
                cell.pop("id", None)
        return self

    def change(self, **fields):
        self.data.update(fields)
        return self


class FirstEdition(Notebook):
    """The exercises of af712ba never change, so a test may quote their names and numbers."""

    files = staticmethod(_first_edition)


def hand_in(root, student, work):
    """`work` is a Notebook, or maps file names to anything that `bytes` takes."""
    folder = root / "submitted" / student / ASSIGNMENT
    files = {f"{work.name}.ipynb": work} if isinstance(work, Notebook) else work
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(bytes(content))
    return folder
