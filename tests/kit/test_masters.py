"""The masters keep the conventions that the grader relies on, and quote true figures."""

import re
import subprocess
import sys

import nbformat
import pytest
from sklearn import metrics
from support.exercises import CELLS, GRADED, MASTERS, ROOT, Sitting

from regmetrics import kit
from regmetrics.kit import data, exercises
from regmetrics.kit.exercises import Section
from regmetrics.kit.verdict import Outcome

KIT = ROOT / "src" / "regmetrics" / "kit"


def points(master):
    return sum(cell.metadata.nbgrader.get("points", 0) for cell in master.cells)


def test_the_points_add_up_to_100_as_each_notebook_says():
    assert sum(map(points, MASTERS.values())) == 100
    for master in MASTERS.values():
        assert f" {points(master)} points" in master.cells[0].source


@pytest.mark.parametrize("name", MASTERS)
def test_the_kit_declares_the_notebooks_exercises_in_order(name):
    ids = [cell.id for cell in MASTERS[name].cells if cell.id in GRADED]
    assert ids == [exercise.id for exercise in exercises.of(name.partition("-")[2])]


@pytest.mark.parametrize("name", GRADED)
def test_an_exercise_has_its_title_points_hints_and_tags(name):
    exercise, test = exercises.find(name), CELLS[f"{name}-test"]
    heading = f"## {exercise.title}\n\n**{test.metadata.nbgrader.points} points"
    assert CELLS[f"{name}-task"].source.startswith(heading)
    assert test.source.startswith(f'kit.check("{name}")\n')
    assert test.metadata.tags == ["judged"]
    assert CELLS[f"{name}-hint"].source == f'kit.hint("{name}")'
    assert len(exercise.hints) in (2, 3)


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


def test_every_section_to_reread_is_a_heading_of_its_lesson():
    source = "".join(path.read_text(encoding="utf-8") for path in KIT.rglob("*.py"))
    written = re.findall(r'Section\("([\w-]+)", N_\("([^"]+)"\)\)', source)
    sections = {Section(*found) for found in written}
    sections |= {exercise.reread for exercise in exercises.everything().values()}
    assert len(written) > len(GRADED)
    for section in sections:
        lesson = nbformat.read(ROOT / "notebooks" / f"{section.lesson}.ipynb", 4)
        lines = [line for cell in lesson.cells for line in cell.source.splitlines()]
        assert f"## {section.heading}" in lines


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
        "big": ((y - p).abs() > 200).sum(),
    }


def test_the_figures_about_penguins_are_true():
    penguins = data.penguins()
    penguins["median"] = penguins.groupby("species")["mass_g"].transform("median")
    rows = dict(list(penguins.groupby("species")))
    model = {name: scores(table, "mass_g", "predicted_g") for name, table in rows.items()}
    baseline = scores(rows["Chinstrap"], "mass_g", "median")
    adelie = f"{model['Adelie']['mae']:.0f} g"
    assert adelie in CELLS["mae-baseline-task"].source
    assert adelie in exercises.find("mae-baseline").praise
    meaning = CELLS["mae-meaning-task"].source
    assert f"MAE of the model | {model['Chinstrap']['mae']:.0f} g" in meaning
    assert f"residual of the model | −{-model['Chinstrap']['bias']:.0f} g" in meaning
    assert f"median | {baseline['mae']:.0f} g" in meaning
    assert f"{len(rows['Gentoo'])} Gentoo" in CELLS["mse-typo-task"].source
    assert f"in {len(rows['Gentoo'])} " in exercises.find("mse-typo").praise
    assert f"about {round(model['Gentoo']['mse'], -3):.0f}." in CELLS["mse-meaning-task"].source


def test_the_figures_about_bicycles_are_true():
    bikes = data.bikes()
    rush = bikes[bikes["hour"].isin([8, 17, 18]) & (bikes["working_day"] == 1)]
    for model in ("linear", "last_week"):
        score = scores(rush, "rentals", model)
        row = f"`{model}` | {score['mae']:.0f} | {score['rmse']:.0f} |"
        assert row in CELLS["rmse-meaning-task"].source
    night, days_off = bikes[bikes["hour"] <= 5], bikes[bikes["working_day"] == 0]
    for label, rows in (("At night", night), ("On days off", days_off)):
        score = scores(rows, "rentals", "last_week")
        row = f"{label} | {score['rmse']:.0f} | {score['r2']:.2f} |"
        assert row in CELLS["r2-meaning-task"].source
    assert scores(night, "rentals", "linear")["r2"] < 0
    assert f"{len(bikes)} exact hits" in CELLS["project-perfect-test"].source


def test_the_projects_answers_follow_from_the_data():
    score = {model: scores(data.bikes(), "rentals", model) for model in data.BIKE_MODELS}
    assert score.pop("rider_types")["mae"] == 0
    assert min(score, key=lambda model: score[model]["mae"]) == "last_week"
    assert min(score, key=lambda model: score[model]["rmse"]) == "linear"
    assert "**b)** `last_week`" in CELLS["project-cost-task"].source
    assert Sitting("project-cost", "cost_choice = 'b'").hidden() is None
    written = CELLS["project-recommendation"].source
    for model in ("linear", "always_mean", "tree"):
        assert f"{score[model]['rmse']:.1f}" in written
    for model in ("linear", "last_week"):
        assert f"{score[model]['mae']:.1f}" in written and f" {score[model]['big']} " in written
    at_four, at_five_pm = (data.bikes().query(f"hour == {hour}") for hour in (4, 17))
    assert scores(at_four, "rentals", "linear")["mae"] > at_four["rentals"].mean()
    assert scores(at_five_pm, "rentals", "linear")["mae"] >= 100
    assert f"there are {at_five_pm['rentals'].mean():.0f}," in kit.errors_by_hour().alt
    assert 100 <= len(written.split()) <= 150
