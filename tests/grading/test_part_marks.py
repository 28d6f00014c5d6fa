"""The check, the summary, Validate, stock nbgrader and our grader agree on part marks."""

import shutil

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from support import other_course
from support.commands import marks, run
from support.other_course import KERNEL, answer, hidden, labelled

CHECKS = """
from regmetrics.kit.author import Ask, Function, Mistake, Numbers

ASKS = [Ask("a", lambda: 1, 0), Ask("b", lambda: 2, 0), Ask("c", lambda: 3, 0)]
TRAPS = [
    Mistake("negative", "Negative", "Mind the sign.", when=lambda trial: trial.arguments[0] < 0),
    Mistake("large", "Large", "Mind the size.", when=lambda trial: trial.arguments[0] > 99),
    Mistake("zero", "Zero", "Mind the zero.", when=lambda trial: trial.arguments[0] == 0),
]
EXERCISES = [
    *(Numbers(id=name, asks=ASKS, part_marks=True) for name in ("steps", "again")),
    Function(
        id="size", reference=abs, inputs=[(2,), (-2,), (100,), (0,)], mistakes=TRAPS, traps=TRAPS
    ),
]
"""
AGAIN = 'kit.check("again")'
SIZE = 'kit.check("size")\n'
# The source of each test, its points, and what the student earns.
TESTS = {
    "steps": ('kit.check("steps")', 2, 1.33),
    "quiet": (f"{AGAIN};", 6, 4),
    "own-result": (f"{AGAIN}\n'done'", 3, 2),
    "later-assert": (f"{AGAIN}\nassert c == 3", 3, 0),
    "hidden-agrees": (SIZE + hidden('kit.grade_function("size", cases=[(3,), (-3,)])'), 3, 2),
    "hidden-lower": (SIZE + hidden('kit.grade_function("size", cases=[(-3,), (555,)])'), 3, 1),
    "hidden-fails": (SIZE + hidden('kit.grade_function("size", cases=[(77,)])'), 3, 0),
    "after-hidden": (SIZE + hidden('kit.grade_function("size", cases=[(4,)])'), 3, 2),
}
KEEPS = "seen = []\ndef size(x):\n    seen.append(x)\n    return x if x >= 0 else -max(seen)"
WORK = "a, b, c = 1, 2, 4\ndef size(x):\n    return x if x < 50 or x == 100 else -1"


def graded(course, student):
    return {name: score for (_notebook, name), score in marks(course, "week")[student].items()}


@pytest.fixture(scope="module")
def courses(tmp_path_factory, forked_kernels):
    stock, ours = (tmp_path_factory.mktemp(name) for name in ("stock", "ours"))
    (stock / "source/week/subject/checks").mkdir(parents=True)
    (stock / "source/week/subject/checks/week.py").write_text(CHECKS)
    (stock / "nbgrader_config.py").touch()
    cells = [
        labelled(new_code_cell, "from regmetrics import kit", "setup", locked=True),
        answer("work", "a, b, c = 1, 2, 3\ndef size(x):\n    return abs(x)"),
        *(other_course.test(name, points, source) for name, (source, points, _) in TESTS.items()),
    ]
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), stock / "source/week/a.ipynb")
    run("nbgrader", "generate_assignment", "week", cwd=stock)
    shutil.copytree(stock / "release", stock / "submitted/ana")
    notebook = nbformat.read(stock / "release/week/a.ipynb", 4)
    notebook.cells[1].source = WORK
    nbformat.write(notebook, stock / "submitted/ana/week/a.ipynb")
    shutil.copytree(stock, ours, dirs_exist_ok=True)
    run("nbgrader", "autograde", "week", cwd=stock)
    # This student answers a step only further down, and her function keeps its inputs.
    notebook.cells[1].source = f"a = 1\n{KEEPS}"
    notebook.cells.append(new_code_cell("b = a + 1"))
    (ours / "submitted/bel/week").mkdir(parents=True)
    nbformat.write(notebook, ours / "submitted/bel/week/a.ipynb")
    run("regmetrics", "grade", ours)
    return stock, ours


def test_both_graders_give_the_parts(courses):
    earned = {name: mark for name, (_source, _points, mark) in TESTS.items()}
    assert [graded(course, "ana") for course in courses] == [earned, earned]


def test_a_step_answered_further_down_earns_its_part(courses):
    assert graded(courses[1], "bel")["steps"] == 1.33


def test_the_feedback_has_the_points_and_no_hidden_input(courses):
    page = BeautifulSoup((courses[1] / "feedback/ana/week/a.html").read_bytes(), "html.parser")
    steps = page.find(id="a/steps").get_text()
    assert "1.33 / 2" in steps and "Partly right" in steps and "`" not in steps
    assert "Traps passed: 1 of 3." in page.main.get_text()
    assert "555" not in page.main.get_text()


def test_a_partly_right_function_cannot_show_an_earlier_hidden_input(courses):
    page = BeautifulSoup((courses[1] / "feedback/bel/week/a.html").read_bytes(), "html.parser")
    assert graded(courses[1], "bel")["after-hidden"] == 2
    assert "Traps passed: 2 of 3." in page.main.get_text().rpartition("2 / 3")[2]
    assert "555" not in page.main.get_text()


def test_validate_does_not_pass_a_partly_right_answer(courses):
    said = run("nbgrader", "validate", "a.ipynb", cwd=courses[1] / "submitted/ana/week").stdout
    assert f"FAILED ON {len(TESTS)} CELL(S)" in said
    assert "Partly right. `a` is right. `b` is right." in said


def test_the_check_and_the_summary_have_the_points(courses, tmp_path):
    folder = shutil.copytree(courses[0] / "submitted/ana/week", tmp_path / "week")
    (folder / "damaged.ipynb").write_text("[1")
    unsaved = "import os\nos.remove('a.ipynb')\nkit.check('steps')"
    sources = ["from regmetrics import kit", WORK, "kit.check('steps')", "kit.progress()", unsaved]
    notebook = new_notebook(cells=list(map(new_code_cell, sources)), metadata=KERNEL)
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    check, summary, no_file = (cell.outputs[0].data["text/plain"] for cell in notebook.cells[2:])
    assert check.startswith("Partly right, 1.33 of 2 points. ")
    assert ": 0 of 1" in summary and "- steps: Partly right, 1.33 of 2 points" in summary
    assert no_file.startswith("Partly right, 67% of the points. ")
