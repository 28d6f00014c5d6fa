"""The shape of the committed lessons. nbval runs them and compares their outputs."""

import json
import re

import pytest
from support.lessons import CELLS, LESSONS, ROOT

from regmetrics.kit import exercises

pytestmark = pytest.mark.quick

METRIC_LESSONS = ["01-mae", "02-mse", "03-rmse", "04-r2"]
FIRST_SECTIONS = ["The idea", "The formula", "By hand", "In pandas", "In scikit-learn"]
MAX_PICTURE_BYTES = 40_000


def prose(name):
    return "\n".join(cell.source for cell in LESSONS[name].cells if cell.cell_type == "markdown")


def sections(name):
    return re.findall(r"^## (.*)", prose(name), re.MULTILINE)


def outputs(name):
    return [output for cell in LESSONS[name].cells for output in cell.get("outputs", [])]


@pytest.mark.parametrize("name", METRIC_LESSONS)
def test_each_metric_is_taught_in_the_same_order(name):
    assert sections(name)[:6] == [*FIRST_SECTIONS, "What it means"]
    assert sections(name)[-2:] == ["Try it", "Summary"]
    assert sum(cell.source.startswith("explore.") for cell in LESSONS[name].cells) == 1
    assert any("They agree: True" in output.get("text", "") for output in outputs(name))


@pytest.mark.parametrize("name", LESSONS)
def test_links_lead_to_notebooks_that_exist(name):
    links = re.findall(r"\]\(([^)]*\.ipynb)\)", prose(name))
    assert links
    assert [link for link in links if not (ROOT / "notebooks" / link).is_file()] == []


@pytest.mark.parametrize("name", LESSONS)
def test_every_picture_is_small_and_has_alt_text(name):
    pictures = [output.data for output in outputs(name) if "image/png" in output.get("data", {})]
    assert pictures
    for picture in pictures:
        assert re.search(r'<img [^>]*alt="[^"]{40,}"', picture["text/html"])
        assert len(picture["image/png"]) * 3 / 4 < MAX_PICTURE_BYTES


@pytest.mark.parametrize("name", LESSONS)
def test_lessons_are_saved_after_one_clean_run(name):
    counts = [cell.execution_count for cell in LESSONS[name].cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert not [o for o in outputs(name) if o.output_type == "error" or o.get("name") == "stderr"]
    # A saved widget has no kernel behind it, and would hide the explorer's picture.
    assert "vnd.jupyter.widget" not in json.dumps(LESSONS[name])


def test_no_lesson_stores_a_result_under_the_name_of_an_exercises_function():
    sources = [cell.source for lesson in LESSONS.values() for cell in lesson.cells]
    assert not re.findall(r"^ *(?:mae|mse|rmse|r2) = .*", "\n".join(sources), re.MULTILINE)


def test_cell_ids_are_unique_across_lessons():
    assert len(CELLS) == sum(len(lesson.cells) for lesson in LESSONS.values())


def test_every_section_to_reread_exists():
    for exercise in exercises.everything():
        assert exercise.reread.heading in sections(exercise.reread.lesson), exercise.id
