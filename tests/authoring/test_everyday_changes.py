"""What a teacher changes in a class folder, before and after marking."""

import shutil

import pytest
from support.authoring_page import cell
from support.commands import ASSIGNMENT, gradebook, marks, run
from support.course import dead_links, editing, handout, refusal, replace_in, text_in
from support.handing_in import Notebook, hand_in
from support.marks import read_csv

from regmetrics.authoring.new_class import create_class
from regmetrics.authoring.selection import Selection
from regmetrics.files import read_files

WRITTEN = ("project-recommendation", "05-project", ASSIGNMENT, "ana")


def notebooks(files):
    return sorted(name.removesuffix(".ipynb") for name in files if name.endswith(".ipynb"))


def drop(cells, exercise):
    for name in [name for name in cells if name.startswith(exercise)]:
        del cells[name]


def test_what_students_read_follows(tmp_path):
    root = create_class(tmp_path / "class", selection=Selection("01-mae,02-mse,03-rmse")).root
    source = root / "source" / ASSIGNMENT
    with editing(source / "01-mae.ipynb") as cells:
        cells["mae-test"].metadata.nbgrader.points = 3
        drop(cells, "mae-baseline")
    (source / "02-mse.ipynb").unlink()
    (root / "lessons/02-mse.ipynb").unlink()
    replace_in(root / "lessons/01-mae.ipynb", "## By hand", "## On paper")
    replace_in(root / "source/START-HERE.md", "You will learn", "Group B will learn")
    assert "regmetrics build" in refusal("handout", root)
    assert "send students to “By hand”" in run("regmetrics", "build", cwd=root).stdout

    files = handout(root)
    text = text_in(files[f"{ASSIGNMENT}/01-mae.ipynb"])
    assert "minutes, 11 points" in text and "**3 points.** Five rows" in text
    assert "## 4. Expose" in text and "baseline" not in text.rpartition("kit.progress")[2]
    assert "## On paper" in text_in(files["lessons/01-mae.ipynb"]) and not dead_links(files)
    start = files["START-HERE.html"].decode()
    assert "Group B" in start and "03-rmse" in start and "02-mse" not in start


def test_a_course_over_two_weeks(tmp_path):
    root = tmp_path / "class"
    run("regmetrics", "new", root, "--only", "01-MAE.ipynb")
    first = handout(root)
    lessons = ["lessons/00-start", "lessons/01-mae", "lessons/practice"]
    assert notebooks(first) == [*lessons, f"{ASSIGNMENT}/01-mae"]
    run("regmetrics", "add", root, "week 2", "--only", "04-r2", "--due", "2031-03-15 23:59")
    both, second = handout(root), handout(root, "--assignment", "week 2")
    assert {"lessons/04-r2", "week 2/04-r2", *notebooks(first)} <= set(notebooks(both))
    assert "week 2/04-r2" in notebooks(second) and f"{ASSIGNMENT}/01-mae" not in notebooks(second)
    assert not dead_links(first) + dead_links(both) + dead_links(second)
    with gradebook(root) as book:
        assert book.find_assignment("week 2").duedate.year == 2031

    before = read_files(root / "source")
    assert "already" in refusal("add", root, "Week 2")
    assert "cannot name" in refusal("add", root, "../x")
    assert "choose among 01-mae" in refusal("add", root, "week3", "--only", "smape")
    assert "it has regression-metrics, week 2" in refusal("handout", root, "--assignment", "w")
    assert read_files(root / "source") == before


@pytest.fixture(scope="module")
def marked_once(tmp_path_factory):
    """A class in which Ana has everything right, and 10 of 12 by hand."""
    root = create_class(
        tmp_path_factory.mktemp("marked"), selection=Selection("01-mae,05-project")
    ).root
    hand_in(root, "ana", Notebook("01-mae"))
    hand_in(root, "ana", Notebook("05-project").set(WRITTEN[0], "The forest, I think."))
    run("regmetrics", "grade", root)
    with gradebook(root) as book:
        grade = book.find_grade(*WRITTEN)
        grade.manual_score, grade.needs_manual_grade = 10, False
        book.find_comment(*WRITTEN).manual_comment = "Say why."
        book.db.commit()
    return root


@pytest.fixture
def marked(marked_once, tmp_path):
    return shutil.copytree(marked_once, tmp_path / "class")


def regraded(root, is_built=True):
    if is_built:
        run("regmetrics", "build", cwd=root)
    run("regmetrics", "grade", root)
    [row] = read_csv(root / "grades.csv")
    assert "Say why." in (root / f"feedback/ana/{ASSIGNMENT}/feedback.html").read_text("utf-8")
    return float(row["total"]), float(row["maximum"])


def test_cells_and_notebooks_come_and_go_after_marking(marked):
    source = marked / "source" / ASSIGNMENT
    (source / "houses.csv").write_text("price,guess\n100,90\n200,230\n")
    test = "import pandas\nh = pandas.read_csv('houses.csv')\nassert mae(h.price, h.guess) == 20"
    with editing(source / "01-mae.ipynb") as cells:
        drop(cells, "mae-expose")
        cells["houses"] = cell("houses", "autograder tests", test, 5, ["judged"])
    assert regraded(marked) == (52, 54)

    master = (source / "01-mae.ipynb").rename(marked / "aside.ipynb")
    assert regraded(marked) == (34, 36)
    master.rename(source / "01-mae.ipynb")
    with editing(source / "05-project.ipynb") as cells:
        cells[WRITTEN[0]].metadata.nbgrader.points = 8
    assert regraded(marked, is_built=False) == (50, 50)


def test_an_exam_to_come_reaches_nobody_by_accident(marked):
    run("regmetrics", "add", marked, "resit", "--only", "01-mae", "--exam")
    run("regmetrics", "solutions", marked, marked / "worked")
    for name in ("resit", ASSIGNMENT):
        run("regmetrics", "handout", marked, "--standalone", "--assignment", name)
    assert not [
        name
        for each in ("worked", "standalone")
        for name in read_files(marked / each)
        if "resit" in name
    ]


def test_slips_that_would_cost_marks_are_named(marked):
    hand_in(marked, "ana", Notebook("01-mae").set("mae-name", 'student_name = "Sample Studnet"'))
    run("regmetrics", "grade", marked)
    assert "two-names" in read_csv(marked / "grades.csv")[0]["attention"]
    (marked / "source" / ASSIGNMENT).rename(marked / "source/unit1")
    assert "give it its old name back" in run("regmetrics", "grade", marked, check=False).stderr
    for typed in ("Regmetrics.scale", "RegMetrics.scales"):
        (marked / "nbgrader_config.py").write_text(f"c.{typed} = 10")
        assert refusal("grade", marked).endswith("is it c.RegMetrics.scale?")


def test_a_mended_check_regrades_and_a_bare_check_is_a_real_test(marked):
    source = marked / "source" / ASSIGNMENT
    with editing(source / "01-mae.ipynb") as cells:
        cells["mae-test"].source, cells["mae-test"].metadata.tags = 'kit.check("mae")', []
    hand_in(marked, "ana", Notebook("01-mae").set("mae", "def mae(a, b):\n    return 42"))
    assert regraded(marked, is_built=False) == (44, 52)

    mended = 'Mistake("mae.42", "Always 42", "Why 42?", lambda y, p: 42)'
    replace_in(
        source / "subject/checks/mae.py", "MAE.function(", f"MAE.function(mistakes=[{mended}],"
    )
    run("regmetrics", "grade", marked)
    assert marks(marked)["ana"]["01-mae", "mae-test"] == 0
    assert "Always 42" in (marked / "report.html").read_text(encoding="utf-8")
