"""Courses that lean on nbgrader's finer points get the marks that stock nbgrader gives."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from support import other_course
from support.commands import gradebook, marks, record, run
from support.other_course import KERNEL, answer, labelled

check = other_course.test
SOLUTION = "### BEGIN SOLUTION\n{}\n### END SOLUTION"
CELLS = [
    answer("first", "data = [1, 2]\n" + SOLUTION.format("total = sum(data)")),
    check("first-test", 1, "assert total == 3"),
    answer("second", "data = [x * 2 for x in data]"),
    check("second-test", 1, "assert data == [2, 4]"),
    new_code_cell("y = 3"),
    answer("y", "y = None\n" + SOLUTION.format("y = 3")),
    check("y-test", 1, "assert y == 3"),
    answer("pool", "squares = [1, 4]"),
    check("pool-test", 1, "assert squares == [1, 4]"),
    answer("script", "said = 'hi'"),
    check("script-test", 1, "assert said == 'hi'"),
    check(
        "own-file-test", 1, "import glob\nassert 'cells' in open(glob.glob('*.ipynb')[0]).read()"
    ),
    check("ignored-test", 1, "import sys\nprint('harmless', file=sys.stderr)"),
    check("edited-test", 1, "assert 'BEFORE' == 'after'"),
    check("broken-test", 1, "assert misspelt"),
    labelled(new_markdown_cell, "Because.", "why", solution=True, grade=True, points=2),
    new_code_cell("# That is all for this week, so well done."),
]
ANSWERS = {
    "second": "data = [x * 2 for x in data]",
    "pool": "import multiprocessing\ndef square(x):\n    return x * x\n"
    "with multiprocessing.get_context('fork').Pool(2) as pool:\n"
    "    squares = pool.map(square, [1, 2])",
    "script": "import os, subprocess\nopen('a.sh', 'w').write('#!/bin/sh\\necho hi')\n"
    "os.chmod('a.sh', 0o755)\nsaid = subprocess.getoutput('./a.sh')",
}
MODULE = """
from nbgrader.plugins import BasePlugin
from nbgrader.preprocessors import NbGraderPreprocessor

class Half(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return score / 2

class Edit(NbGraderPreprocessor):
    def preprocess_cell(self, cell, resources, index):
        cell.source = cell.source.replace("BEFORE", "after")
        return cell, resources
"""
CONFIG = """
c.CourseDirectory.db_url = "sqlite:///marks.db"
c.IgnorePattern.pattern = "harmless"
c.IgnorePattern.enabled = True
c.Autograde.autograde_preprocessors.prepend(["mine.Edit"])
"""


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    home = tmp_path_factory.mktemp("parity")
    stock, ours, env = home / "stock", home / "ours", {"JUPYTER_CONFIG_DIR": str(home / "global")}
    for folder in (stock / "source/week", stock / "submitted/ana/week", home / "global"):
        folder.mkdir(parents=True)
    (home / "global/nbgrader_config.py").write_text(
        "c.AssignLatePenalties.plugin_class='mine.Half'"
    )
    (stock / "nbgrader_config.py").write_text(CONFIG)
    (stock / "mine.py").write_text(MODULE)
    nbformat.write(new_notebook(cells=CELLS, metadata=KERNEL), stock / "source/week/a.ipynb")
    with gradebook(stock) as book:
        book.add_assignment("week", duedate="2026-01-01")
    run("nbgrader", "generate_assignment", "week", cwd=stock, env=env)
    notebook = nbformat.read(stock / "release/week/a.ipynb", 4)
    notebook.nbformat_minor = 0
    for cell in notebook.cells:
        cell.source = ANSWERS.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
        del cell["id"]
    nbformat.write(notebook, stock / "submitted/ana/week/a.ipynb")
    (stock / "submitted/ana/week/timestamp.txt").write_text("2026-01-03 10:00:00")
    shutil.copytree(stock, ours)
    in_r = new_notebook(
        metadata={"kernelspec": {"name": "ir", "display_name": "R", "language": "R"}}
    )
    for folder in (ours / "source/in-r", ours / "submitted/ana/in-r"):
        folder.mkdir()
        nbformat.write(in_r, folder / "r.ipynb")
    run("nbgrader", "autograde", "week", cwd=stock, env=env)
    return stock, ours, run("regmetrics", "grade", ours, cwd=home, env=env)


def test_the_marks_are_stocks(courses):
    stock, ours = (marks(root, "week")["ana"] for root in courses[:2])
    assert ours == stock
    lost = {cell for (_notebook, cell), score in ours.items() if score == 0}
    assert lost == {"first-test", "y-test", "broken-test", "why"}


def test_a_late_plugin_in_the_course_is_named_by_the_global_configuration(courses):
    for root in courses[:2]:
        with gradebook(root) as book:
            assert book.find_submission("week", "ana").late_submission_penalty == 3


def test_a_relative_database_is_in_the_course(courses):
    assert not list(courses[1].parent.glob("*.db"))


def test_the_teacher_is_told_of_a_failing_master_and_of_an_assignment_in_r(courses):
    said = " ".join((courses[2].stdout + courses[2].stderr).split())
    assert "broken-test: NameError" in said and "in-r is not in Python" in said
    notes = record(courses[1], "ana", "week").notebooks["a"].notes
    assert [note.kind for note in notes] == ["model-fails"]


# Each is worth 2 points, and the student's `half` is wrong on odd numbers.
ENDINGS = {
    "2 * (half(3) == 1.5)": 0,
    "sum(half(n) == n / 2 for n in (3, 4))": 1,
    "### BEGIN HIDDEN TESTS\n2 if half(3) == 1.5 else 0.25\n### END HIDDEN TESTS": 0.25,
    "2 * (half(4) == 2)": 2,
    "2 * (half(3) == 1.5);  # not shown": 2,
    "half(3) == 1.5": 2,
    "'0'": 2,
    "if half(3) != 1.5:\n    0": 2,
    "assert half(3) == 1.5\n2": 0,
    "import sys\nif half(3) != 1.5:\n    print('odd', file=sys.stderr)\n2": 0,
}


def test_a_judged_test_is_scored_by_its_ending_as_any_other(tmp_path):
    stock, ours = tmp_path / "stock", tmp_path / "ours"
    cells = [answer("half", "def half(n):\n    return n / 2")]
    for place, source in enumerate(ENDINGS):
        cells += [check(f"plain-{place}", 2, source), check(f"judged-{place}", 2, source)]
        cells[-1].metadata.tags = ["judged"]
    for folder in (stock / "source/week", stock / "submitted/ana/week"):
        folder.mkdir(parents=True)
    (stock / "nbgrader_config.py").touch()
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), stock / "source/week/a.ipynb")
    run("nbgrader", "generate_assignment", "week", cwd=stock)
    notebook = nbformat.read(stock / "release/week/a.ipynb", 4)
    notebook.cells[0].source = "def half(n):\n    return n // 2"
    nbformat.write(notebook, stock / "submitted/ana/week/a.ipynb")
    shutil.copytree(stock, ours)
    run("nbgrader", "autograde", "week", cwd=stock)
    run("regmetrics", "grade", ours)
    earned = marks(ours, "week")["ana"]
    assert earned == marks(stock, "week")["ana"]
    assert [earned["a", f"judged-{place}"] for place in range(len(ENDINGS))] == [*ENDINGS.values()]
