"""The masters keep the conventions that the grader relies on, and quote true figures."""

import subprocess
import sys

import nbformat
import pytest
from sklearn import metrics
from support.exercises import CELLS, GRADED, MASTERS, MASTERS_FOLDER, ROOT, Sitting

from regmetrics import kit
from regmetrics.authoring.selection import sections_to_reread
from regmetrics.course.template import SOURCE
from regmetrics.kit import cell_code, data, exercises
from regmetrics.kit.own_tasks import find_task
from regmetrics.kit.verdict import Outcome

pytestmark = pytest.mark.quick


def points(master):
    return sum(cell.metadata.nbgrader.get("points", 0) for cell in master.cells)


def test_the_points_add_up_to_100():
    assert sum(map(points, MASTERS.values())) == 100


def test_the_subject_declares_just_the_masters_exercises():
    declared = [each.id for each in exercises.everything() if not each.id.startswith("try-")]
    masters = [nbformat.read(path, 4) for path in SOURCE.glob("*/*.ipynb")]
    code = "\n".join(cell.source for master in masters for cell in master.cells)
    assert sorted(declared) == sorted(cell_code.exercise_ids(code, "check"))


@pytest.mark.parametrize("name", GRADED)
def test_an_exercise_has_its_points_own_task_and_hints(name):
    assert "{{ points }}" in CELLS[f"{name}-task"].source
    assert CELLS[f"{name}-test"].source.startswith(f'kit.check("{name}")')
    assert (f"{name}-own" in CELLS) == bool(find_task(name))
    assert CELLS[f"{name}-hint"].source == f'kit.hint("{name}")'
    assert len(exercises.find(name).hints) in (2, 3)


def test_every_section_to_reread_is_a_heading_of_its_lesson():
    sections = sections_to_reread(MASTERS_FOLDER, list(MASTERS.values()))
    assert len(sections) > 15
    for lesson, heading in sections:
        cells = nbformat.read(ROOT / "notebooks" / f"{lesson}.ipynb", 4).cells
        assert f"## {heading}" in [line for cell in cells for line in cell.source.splitlines()]


@pytest.mark.parametrize("name", GRADED)
def test_the_task_names_every_variable_that_is_read(name):
    """Under stock nbgrader the stub does not name them."""
    own_function = "mae = mse = rmse = r2 = lambda y, p: 0"
    sitting = Sitting(name, own_function, CELLS[name].source)
    assert sitting.visible().outcome is Outcome.RIGHT
    assert sitting.hidden() is None
    for variable in {request["name"] for request in sitting.requests} - {"student_name"}:
        assert f"`{variable}`" in CELLS[f"{name}-task"].source


def test_every_cell_is_an_answer_or_locked_and_has_no_outputs():
    assert len(CELLS) == sum(len(master.cells) for master in MASTERS.values())
    for name, cell in CELLS.items():
        assert cell.metadata.nbgrader.grade_id == name
        assert cell.metadata.nbgrader.locked != cell.metadata.nbgrader.solution
        assert not cell.get("outputs")


def test_the_teachers_tools_can_import_the_light_modules_without_pandas():
    script = (
        "import sys, regmetrics.kit.verdict, regmetrics.kit.names\n"
        "assert 'pandas' not in sys.modules\n"
        "from regmetrics.kit import check, exercises\n"
        "exercises.everything()\n"
        "assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def scores(rows, actual, predicted):
    y, p = rows[actual], rows[predicted]
    return {
        "mae": metrics.mean_absolute_error(y, p),
        "mse": metrics.mean_squared_error(y, p),
        "rmse": metrics.root_mean_squared_error(y, p),
        "r2": metrics.r2_score(y, p),
        "bias": (y - p).mean(),
        "big": ((y - p).abs() > 250).sum(),
    }


def test_the_projects_answers_follow_from_the_data():
    score = {model: scores(data.bikes(), "rentals", model) for model in data.BIKE_MODELS}
    assert score.pop("rider_types")["mae"] == 0
    assert min(score, key=lambda model: score[model]["mae"]) == "last_week"
    assert min(score, key=lambda model: score[model]["rmse"]) == "linear"
    assert find_task("project-cost").options[1] == "`last_week`"
    assert 'key="b"' in CELLS["project-cost-test"].source
    assert f"{len(data.bikes())} exact hits" in CELLS["project-perfect-test"].source
    written = CELLS["project-recommendation"].source
    for model in ("linear", "always_mean", "tree"):
        assert f"{score[model]['rmse']:.1f}" in written
    for model in ("linear", "last_week"):
        assert f"{score[model]['mae']:.1f}" in written and f" in {score[model]['big']}" in written
    at_four, at_five_pm = (data.bikes().query(f"hour == {hour}") for hour in (4, 17))
    assert scores(at_four, "rentals", "linear")["mae"] > at_four["rentals"].mean()
    assert scores(at_five_pm, "rentals", "linear")["mae"] >= 100
    assert f"there are {at_five_pm['rentals'].mean():.0f}," in kit.errors_by_hour().alt
    assert 100 <= len(written.split()) <= 150
