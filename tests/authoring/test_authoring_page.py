"""The examples of the pages for authors, from the teacher's build to the class report."""

import re
import shutil

import pytest
from support.authoring_page import follow, run_page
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
    return follow("Precision and recall", root, "another-subject.md")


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


def test_adding_msle(root):
    follow("The exercise", root, "add-a-metric.md")
    run("regmetrics", "build", cwd=root)
    files, notebook = handout(root), f"{ASSIGNMENT}/06-msle.ipynb"
    assert "**6 points.**" in text_in(files[notebook]) and not dead_links(files)
    assert b"06-msle.ipynb" in files["START-HERE.html"]
    assert "06-msle.ipynb" in text_in(files[f"{ASSIGNMENT}/03-rmse.ipynb"])

    wrong = "def msle(a, b):\n    return (np.log(a / b) ** 2).mean()"
    shown = sit(root, files, notebook, {"msle": wrong})
    assert "What does the formula add first?" in shown["msle-test"]
    assert "Write the MSLE in pandas" in shown["msle-progress"]
    run("regmetrics", "grade", root)
    assert marks(root)["ana"]["06-msle", "msle-test"] == 0
    assert "No 1 added" in (root / "report.html").read_text(encoding="utf-8")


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


def test_rewording_and_a_resit(tmp_path):
    run_page("reword.md", tmp_path)
    files = handout(tmp_path / "my-class", "--assignment", "resit")
    assert all("Gandia" in text_in(files[f"{each}/01-mae.ipynb"]) for each in ("lessons", "resit"))


def test_next_year(tmp_path):
    run_page("next-year.md", tmp_path)
    lesson = text_in(handout(tmp_path / "class-2027")["lessons/01-mae.ipynb"])
    assert "a Gandia" in lesson and "Error absoluto medio" in lesson


def test_own_tasks(root):
    *_code, master = follow("The exercise", root, "own-tasks.md")
    assert "Updated source/" in run("regmetrics", "build", cwd=root).stdout
    [answer] = re.findall(r"my_bias = .*", text_in(master.read_bytes()))
    for name, word in {"Sample Student": "Right", "Ana Gil": "Not yet"}.items():
        answers = {"bias-name": f"student_name = {name!r}", "bias": answer}
        shown = sit(root, handout(root), f"{ASSIGNMENT}/06-bias.ipynb", answers)
        assert shown["bias-test"].startswith(word)


def test_an_ordinary_notebook_joins_as_it_is(root):
    [master] = follow("An example", root, "ordinary-notebook.md")
    before, said = master.read_bytes(), run("regmetrics", "build", cwd=root).stdout
    assert "06-lists.ipynb: a blank answer earns 1 of 1 points in undamaged." in said
    assert f"{ASSIGNMENT}/06-lists.ipynb" in handout(root) and master.read_bytes() == before

    with editing(master) as cells:
        list(cells.values())[-1].metadata.tags = ["judged"]
    assert "a blank answer earns 1 of 1" in refusal("build", cwd=root)


def test_a_course_that_fails_its_proof_is_not_built(root, classifiers):
    replace_in(classifiers[False], "found + missed", "found - 30")
    before = read_files(root / "source"), read_files(root / "release")
    assert "ZeroDivisionError" in refusal("build", cwd=root)
    assert (read_files(root / "source"), read_files(root / "release")) == before
