"""Edits that change no answer change no mark, alone or combined."""

from itertools import count

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from support.commands import record
from support.handing_in import Notebook, hand_in, new_class

from regmetrics.grading.pipeline import open_grader
from regmetrics.grading.workers import start_workers
from regmetrics.migration.upgrade import open_class

NAMES = ["01-mae", "02-mse", "03-rmse", "04-r2", "05-project"]
EDITS = ["duplicate", "move", "strip", "strip ids", "retype", "delete", "note", "scratch"]
_students = count()


def edit(notebook, kind, first, second):
    ids = [cell["id"] for cell in Notebook(notebook.name).cells]
    ids = [each for each in ids if any(cell is notebook[each] for cell in notebook.cells)]
    target, other = ids[first % len(ids)], ids[second % len(ids)]
    labels = Notebook(notebook.name)[target]["metadata"].get("nbgrader", {})
    if kind == "duplicate":
        notebook.duplicate(target)
    elif kind == "move" and target != other:
        notebook.move(target, other)
    elif kind.startswith("strip"):
        notebook.strip(ids=kind == "strip ids")
    elif kind == "retype" and notebook[target]["cell_type"] == "code":
        notebook.retype(target, "markdown")
    elif kind == "delete" and not labels.get("solution"):
        notebook.delete(target)
    elif kind == "note":
        notebook.add(target, "Ask about this.", "markdown")
    elif kind == "scratch":
        notebook.add(target, "print(undefined)")


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    folder = open_class(new_class(tmp_path_factory.mktemp("edits") / "class"))
    with start_workers(folder, 1, unconfined=True) as pool, open_grader(folder, pool) as grader:

        def grade(files):
            student = f"student-{next(_students):04}"
            hand_in(folder.root, student, files)
            grader.grade_students("regression-metrics", [student])
            scores = {
                name: [exercise.auto_score for exercise in notebook.exercises.values()]
                for name, notebook in record(folder.root, student).notebooks.items()
            }
            # An answer that waits for the teacher has no score.
            return [
                (name, sum(filter(None, each)), each.count(None))
                for name, each in scores.items()
                if any(each)
            ]

        yield grade


@seed(2027)
@settings(max_examples=80, deadline=None, database=None)
@given(
    name=st.sampled_from(NAMES),
    edits=st.lists(
        st.tuples(st.sampled_from(EDITS), st.integers(0, 99), st.integers(0, 99)),
        min_size=1,
        max_size=10,
    ),
    file=st.sampled_from(["{}.ipynb", "{} (1).ipynb", "a/b/Untitled.ipynb", "03-rmse.ipynb"]),
)
def test_harmless_edits_keep_every_mark(outcome, name, edits, file):
    notebook = Notebook(name)
    for each in edits:
        edit(notebook, *each)
    expected = (name, 24, 1) if name == "05-project" else (name, 16, 0)
    assert outcome({file.format(name): notebook}) == [expected]
