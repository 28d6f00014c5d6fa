"""Sitting a master's exercises in this process, with answers of the test's choosing."""

import atexit
import json
import linecache
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

import nbformat
import pytest
from support.handing_in import stored_class

from regmetrics.files import write_files
from regmetrics.kit import exercises, subject, workspace
from regmetrics.kit.verdict import Failed, Outcome
from regmetrics.migration import upgrade

ROOT = Path(__file__).parents[2]
MASTERS_FOLDER = ROOT / "source" / "regression-metrics"


def _masters(folder):
    return {path.stem: nbformat.read(path, 4) for path in sorted(folder.glob("*.ipynb"))}


def _cells(masters):
    return {cell.id: cell for master in masters.values() for cell in master.cells}


@cache
def first_edition_folder():
    """The masters of af712ba with their subject, unpacked for as long as the tests run."""
    root = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    folder = stored_class(1, root, parts=["source"]) / "source" / "regression-metrics"
    write_files(folder / "subject", upgrade.first_edition("subject"))
    return folder


@pytest.fixture(scope="module")
def first_edition():
    """Makes that edition's subject the kit's, for `FirstSitting`."""
    with subject.using(first_edition_folder() / "subject"):
        yield


MASTERS, FIRST_MASTERS = _masters(MASTERS_FOLDER), _masters(first_edition_folder())
CELLS, FIRST_CELLS = _cells(MASTERS), _cells(FIRST_MASTERS)
GRADED = [name.removesuffix("-test") for name in CELLS if name.endswith("-test")]


def function(name, body):
    return f"def {name}(y, p):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


class Sitting:
    """One student's try at one exercise. Requests cross as JSON, as they do under the grader."""

    masters, cells = MASTERS, CELLS

    def __init__(self, exercise_id, *cells, name="Sample Student"):
        self.id = exercise_id
        self.requests = []
        self.namespace = {"__name__": "__main__", "In": [], "student_name": name}
        for source in [*self._given_cells(), *cells]:
            self.namespace["In"].append(source)
            # As IPython does, so that an error can quote its line.
            file = f"<cell {hash(source)}>"
            linecache.cache[file] = (len(source), None, source.splitlines(True), file)
            exec(compile(source, file, "exec"), self.namespace)

    def _given_cells(self):
        """The master's code down to this exercise, which a student has run by then."""
        master = next(nb for nb in self.masters.values() if self.cells[self.id] in nb.cells)
        cells = master.cells[: master.cells.index(self.cells[self.id])]
        code = [
            cell for cell in cells if cell.cell_type == "code" and not cell.metadata.get("tags")
        ]
        return [cell.source for cell in code if cell.metadata.nbgrader.locked]

    def ask(self, request):
        self.requests.append(request)
        reply = workspace.answer(self.namespace, json.loads(json.dumps(request, allow_nan=False)))
        return json.loads(json.dumps(reply, allow_nan=False))

    def visible(self):
        with workspace.redirect(self.ask):
            return exercises.find(self.id).check()

    def hidden(self):
        """The verdict of the master's hidden region alone, or None if it passes.

        A test with no such region is its check.
        """
        source = self.cells[f"{self.id}-test"].source
        if "BEGIN HIDDEN" not in source:
            return None if (verdict := self.visible()).outcome is Outcome.RIGHT else verdict
        region = re.search(r"BEGIN HIDDEN TESTS\n(.*)### END", source, re.DOTALL)[1]
        with workspace.redirect(self.ask):
            try:
                exec(f"from regmetrics import kit\n{region}", {})
            except Failed as failure:
                return failure.verdict
        return None


class FirstSitting(Sitting):
    masters, cells = FIRST_MASTERS, FIRST_CELLS
