"""The page's two examples, from the teacher's build to the class report."""

import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from support import other_course
from support.authoring_page import KERNEL, follow
from support.commands import ASSIGNMENT, marks, run
from support.course import dead_links, editing, handout, refusal, replace_in, run_in_kernel, text_in

from regmetrics.authoring.new_class import create_class
from regmetrics.authoring.prove import proved_assignments
from regmetrics.authoring.selection import Selection
from regmetrics.errors import UserError
from regmetrics.files import read_files, write_files
from regmetrics.grading.workers import start_workers
from regmetrics.migration.upgrade import open_class

pytestmark = pytest.mark.usefixtures("forked_kernels")


@pytest.fixture(scope="module")
def small_class(tmp_path_factory):
    return create_class(
        tmp_path_factory.mktemp("made") / "class", selection=Selection("03-rmse")
    ).root


@pytest.fixture
def root(small_class, tmp_path):
    return shutil.copytree(small_class, tmp_path / "class")


@pytest.fixture
def classifiers(root):
    shutil.rmtree(root / "lessons")
    shutil.rmtree(root / "source" / ASSIGNMENT)
    return follow("Teach another subject", root)


@pytest.fixture(scope="module")
def pool(small_class):
    with start_workers(open_class(small_class), jobs=1, unconfined=True) as pool:
        yield pool


def sit(root, files, notebook, answers):
    """Answer a notebook of the handout, run it and hand it in. Gives what its cells showed."""
    home = root.parent / "student"
    write_files(home, files)
    with editing(home / notebook) as cells:
        for name, source in answers.items():
            cells[name].source = source
    write_files(root / "submitted" / "ana", {notebook: (home / notebook).read_bytes()})
    return run_in_kernel(home / notebook)


def test_adding_mape(root):
    follow("Add a metric: MAPE", root)
    run("regmetrics", "build", cwd=root)
    files, notebook = handout(root), f"{ASSIGNMENT}/06-mape.ipynb"
    assert "**6 points.**" in text_in(files[notebook]) and not dead_links(files)
    assert b"06-mape.ipynb" in files["START-HERE.html"]
    assert "06-mape.ipynb" in text_in(files[f"{ASSIGNMENT}/03-rmse.ipynb"])

    wrong = "def mape(a, b):\n    return (abs(a - b) / abs(b)).mean()"
    shown = sit(root, files, notebook, {"mape": wrong})
    assert "What did you divide by?" in shown["mape-test"]
    assert "Write the MAPE in pandas" in shown["mape-progress"]
    run("regmetrics", "grade", root)
    assert marks(root)["ana"]["06-mape", "mape-test"] == 0
    assert "Divided by the prediction" in (root / "report.html").read_text(encoding="utf-8")


def test_a_second_subject(root, classifiers):
    run("regmetrics", "build", cwd=root)
    files = handout(root)
    assert not [name for name in files if "penguins" in name or ASSIGNMENT in name]

    recall = "def precision(t, g, p):\n    return list(zip(t, g)).count((p, p)) / t.count(p)"
    answers = {
        "precision": recall,
        "recall": "my_recall = 3 / 4",
        "screening": "screening='Recall'",
    }
    shown = sit(root, files, "classifiers/01-precision.ipynb", answers)
    assert "You divided by the real positives" in shown["precision-test"]
    run("regmetrics", "grade", root)
    earned = {name: mark for (_, name), mark in marks(root, "classifiers")["ana"].items()}
    assert earned == {"precision-test": 0, "recall-test": 1, "screening-test": 1}
    feedback = root / "feedback/ana/classifiers/feedback.html"
    assert "You divided by the real positives" in feedback.read_text(encoding="utf-8")
    assert "Recall in place of precision" in (root / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("in_master", "old", "new", "said"),
    [
        (
            True,
            "my_recall = 0.75",
            "my_recall = 0.25",
            "value. Change the answer to my_recall = 0.75",
        ),
        (True, "my_recall = 0.75", "recall = 0.75", "precision.py, line 27"),
        (True, "my_recall = 0.75", "my_recall = 3 / f", "cell recall stops with NameError"),
        (True, "if g ==", "if t ==", "or the check in "),
        (True, "kit.grade_choice(", "dict(a=", "screening"),
        (True, r"kit.check(\"recall\")", r"kit.check(\"recal\")", "no exercise called recal"),
        (False, "recall_score(*", "precision_score(*", "precision.recall gives the right answer"),
        (False, "decimals=2", "decimls=2", "precision.py, line 30: TypeError"),
        (False, "EXERCISES = [", "EXERCISES = [,", "precision.py, line 10: "),
        (False, "found + missed", "found - 30", "precision.py, line 30: ZeroDivisionError"),
        (False, 'id="recall"', 'id="precision"', "declared more than once"),
    ],
)
def test_a_course_that_would_mark_wrongly_fails_its_proof(
    root, classifiers, pool, in_master, old, new, said
):
    replace_in(classifiers[in_master], old, new)
    with pytest.raises(UserError, match=re.escape(said)):
        proved_assignments(open_class(root), pool)


def test_an_ordinary_notebook_joins_as_it_is(root):
    cells = [
        other_course.answer("total", "### BEGIN SOLUTION\ntotal = sum(df)\n### END SOLUTION"),
        other_course.test("total-test", 2, "assert total == 3"),
        other_course.test("undamaged", 1, "assert df == [1, 2]"),
    ]
    notebook = new_notebook(cells=[new_code_cell("df = [1, 2]"), *cells], metadata=KERNEL)
    nbformat.write(notebook, master := root / "source" / ASSIGNMENT / "lists.ipynb")
    before, said = master.read_bytes(), run("regmetrics", "build", cwd=root).stdout
    assert "a blank answer earns 1 of 1 points in undamaged" in said
    assert f"{ASSIGNMENT}/lists.ipynb" in handout(root) and master.read_bytes() == before

    with editing(master) as cells:
        list(cells.values())[-1].metadata.tags = ["judged"]
    assert "a blank answer earns 1 of 1" in refusal("build", cwd=root)


def test_a_course_that_fails_its_proof_is_not_built(root, classifiers):
    replace_in(classifiers[False], "found + missed", "found - 30")
    before = read_files(root / "source"), read_files(root / "release")
    assert "ZeroDivisionError" in refusal("build", cwd=root)
    assert (read_files(root / "source"), read_files(root / "release")) == before
