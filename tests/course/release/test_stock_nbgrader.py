"""The masters in a teacher's own nbgrader course, with an empty configuration."""

import os
import shutil
import sysconfig

import nbformat
import pytest
from support.commands import marks, run
from support.handing_in import hand_in

from regmetrics.course.notebooks import to_bytes
from regmetrics.course.template import ASSIGNMENT, COURSE_ROOT
from regmetrics.demo.sample_work import sample_notebooks

# Stock nbgrader runs `alembic`.
ACTIVATED = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])

TWO_TRAPS = "def safe_mae(y, p):\n    return np.abs(np.array(y) - np.array(p)).mean()"


@pytest.fixture(scope="module")
def course(tmp_path_factory, forked_kernels):
    root = tmp_path_factory.mktemp("stock")
    shutil.copytree(COURSE_ROOT / "source", root / "source")
    shutil.copytree(COURSE_ROOT / "solutions", root / "submitted" / "model")
    shutil.copytree(COURSE_ROOT / "release", root / "submitted" / "untouched")
    mistakes = [
        "mae.no-abs",
        "mse.missing-brackets",
        "rmse.halved",
        "r2.sample-variance",
        "mae-meaning.a",
    ]
    slips = {"project-r2": "test_r2 = 1 / 0", "safe_mae": TWO_TRAPS}
    for name, notebook in sample_notebooks("Ana Sample", mistakes, slips).items():
        hand_in(root, "mistaken", {f"{name}.ipynb": to_bytes(notebook)})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", ACTIVATED)
        for step in ["generate_assignment", "autograde"]:
            run("nbgrader", step, ASSIGNMENT, cwd=root)
    return root


def cells_with_tests(root, student):
    for path in (root / "autograded" / student / ASSIGNMENT).glob("*.ipynb"):
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "code" and cell.metadata.nbgrader.grade:
                yield (path.stem, cell.metadata.nbgrader.grade_id), cell


def test_the_model_answers_earn_every_automatic_mark(course):
    points = {key: cell.metadata.nbgrader.points for key, cell in cells_with_tests(course, "model")}
    earned = marks(course)["model"]
    assert sum(points.values()) > 0
    assert {key: earned[key] for key in points} == points


def test_an_untouched_release_is_not_attempted(course):
    earned = marks(course)["untouched"]
    outcomes = {
        (earned[key], "not attempted" in str(cell.outputs).lower())
        for key, cell in cells_with_tests(course, "untouched")
    }
    assert outcomes == {(0, True)}


def test_our_grader_gives_the_same_marks(course, tmp_path):
    for step in ("source", "submitted"):
        shutil.copytree(course / step, tmp_path / step)
    (tmp_path / "nbgrader_config.py").touch()
    run("regmetrics", "grade", tmp_path, "--unconfined")
    stock = marks(course)
    assert marks(tmp_path) == stock
    assert 0 < sum(filter(None, stock["mistaken"].values())) < 60
    assert stock["mistaken"]["04-r2", "r2-by-hand-test"] == 2.25
    assert stock["mistaken"]["05-project", "safe_mae-test"] == 3
