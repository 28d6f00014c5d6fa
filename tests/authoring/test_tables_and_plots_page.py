"""The page's example: built, sat in a real kernel, and marked by our grader and by nbgrader."""

import os
import re
import shutil
import sysconfig
from pathlib import Path

import pytest
from support.authoring_page import follow
from support.commands import ASSIGNMENT, marks, run
from support.course import editing, handout, refusal, replace_in, run_in_kernel

from regmetrics.authoring.new_class import create_class
from regmetrics.authoring.selection import Selection
from regmetrics.files import write_files

pytestmark = pytest.mark.usefixtures("forked_kernels")

PAGE = (Path(__file__).parents[2] / "docs/how-to/tables-and-plots.md").read_text(encoding="utf-8")
NOTEBOOK = f"{ASSIGNMENT}/06-misses.ipynb"
RIGHT = {
    "hours": "mae_by_hour = bikes.groupby('hour').error.mean().round(1).sort_values()",
    "residuals": "from sklearn.metrics import PredictionErrorDisplay as Display\n"
    "residual_plot = Display.from_predictions(bikes.rentals, bikes.linear)",
}
WRONG = {
    "hours": "mae_by_hour = bikes.groupby('hour').error.sum()",
    "residuals": "residual_plot = bikes.plot.scatter('linear', 'rentals')",
}
EARNED = {"ana": [2, 3], "bruno": [0, 0]}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = create_class(
        tmp_path_factory.mktemp("made") / "class", selection=Selection("03-rmse")
    ).root
    follow("Where a model misses", root, "tables-and-plots.md")
    run("regmetrics", "build", cwd=root)
    return root


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built, tmp_path / "class")


def answered(home, files, answers):
    write_files(home, files)
    with editing(home / NOTEBOOK) as cells:
        for name, source in answers.items():
            cells[name].source = source
    return home / NOTEBOOK


def earned(root):
    tests = [("06-misses", "hours-test"), ("06-misses", "residuals-test")]
    return {student: [scores[test] for test in tests] for student, scores in marks(root).items()}


def test_the_check_and_both_graders_agree(root, tmp_path, monkeypatch):
    files, shown = handout(root), {}
    for student, answers in (("ana", RIGHT), ("bruno", WRONG)):
        path = answered(tmp_path / student, files, answers)
        write_files(root / "submitted" / student, {NOTEBOOK: path.read_bytes()})
        shown[student] = run_in_kernel(path)
    assert "right labels and values" in shown["ana"]["hours-test"]
    assert "draws the right data" in shown["ana"]["residuals-test"]
    quoted = " ".join(re.findall(r"(?m)^> (.*)", PAGE))
    assert quoted.replace("`", "") in shown["bruno"]["hours-test"].replace("`", "")
    assert "The y axis has the rentals" in shown["bruno"]["residuals-test"]

    stock = tmp_path / "stock"
    for part in ("source", "submitted"):
        shutil.copytree(root / part, stock / part)
    run("regmetrics", "grade", root)
    assert earned(root) == EARNED
    assert "The wrong aggregate" in (root / "report.html").read_text(encoding="utf-8")

    # Stock nbgrader runs `alembic`.
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    for step in ("generate_assignment", "autograde"):
        run("nbgrader", step, ASSIGNMENT, cwd=stock)
    assert earned(stock) == EARNED


def test_an_exam_confirms_only_the_form(root, tmp_path):
    settings = root / "source" / ASSIGNMENT / "subject/settings.toml"
    replace_in(settings, "exam = false", "exam = true")
    run("regmetrics", "build", cwd=root)
    shown = run_in_kernel(answered(tmp_path / "bruno", handout(root), WRONG))
    assert all("Answer recorded" in shown[test] for test in ("hours-test", "residuals-test"))


def test_the_solutions_are_right(root, tmp_path):
    run("regmetrics", "solutions", root, tmp_path / "worked", "--name", "Ana Sample")
    shown = run_in_kernel(tmp_path / "worked" / NOTEBOOK)
    assert "right labels" in shown["hours-test"] and "right data" in shown["residuals-test"]


def test_build_refuses_a_mistake_that_draws_the_right_plot(root):
    checks = root / "source" / ASSIGNMENT / "subject/checks/misses.py"
    replace_in(checks, 'bikes["rentals"]),', 'bikes["rentals"] - bikes["linear"]),')
    assert "residual-plot.actual gives the right answer" in refusal("build", cwd=root)
