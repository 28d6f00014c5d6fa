"""Sitting a master's exercises in this process, with answers of the test's choosing."""

import json
import linecache
import re
from functools import cache
from pathlib import Path

import nbformat

from regmetrics.kit import exercises, workspace
from regmetrics.kit.verdict import Failed, Outcome

ROOT = Path(__file__).parents[2]
MASTERS_FOLDER = ROOT / "source" / "regression-metrics"


MASTERS = {path.stem: nbformat.read(path, 4) for path in sorted(MASTERS_FOLDER.glob("*.ipynb"))}
CELLS = {cell.id: cell for master in MASTERS.values() for cell in master.cells}
GRADED = [name.removesuffix("-test") for name in CELLS if name.endswith("-test")]
RES, TOT = "((y - p) ** 2).sum()", "((y - y.mean()) ** 2).sum()"


def function(name, body):
    return f"def {name}(y, p):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


@cache
def _given_cells(exercise_id):
    """The master's code down to this exercise, which a student has run by then."""
    master = next(nb for nb in MASTERS.values() if CELLS[exercise_id] in nb.cells)
    cells = master.cells[: master.cells.index(CELLS[exercise_id])]
    code = [cell for cell in cells if cell.cell_type == "code" and not cell.metadata.get("tags")]
    return [cell.source for cell in code if cell.metadata.nbgrader.locked]


class Sitting:
    """One student's try at one exercise. Requests cross as JSON, as they do under the grader."""

    def __init__(self, exercise_id, *cells, name="Sample Student"):
        self.id = exercise_id
        self.requests = []
        self.namespace = {"__name__": "__main__", "In": [], "student_name": name}
        for source in [*_given_cells(exercise_id), *cells]:
            self.namespace["In"].append(source)
            # As IPython does, so that an error can quote its line.
            file = f"<cell {hash(source)}>"
            linecache.cache[file] = (len(source), None, source.splitlines(True), file)
            exec(compile(source, file, "exec"), self.namespace)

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
        source = CELLS[f"{self.id}-test"].source
        if "BEGIN HIDDEN" not in source:
            return None if (verdict := self.visible()).outcome is Outcome.RIGHT else verdict
        region = re.search(r"BEGIN HIDDEN TESTS\n(.*)### END", source, re.DOTALL)[1]
        with workspace.redirect(self.ask):
            try:
                exec(f"from regmetrics import kit\n{region}", {})
            except Failed as failure:
                return failure.verdict
        return None
