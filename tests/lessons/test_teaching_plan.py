"""The teaching plans' tables against the lessons and the masters."""

import re

import nbformat
import pytest
from support.lessons import LESSONS, ROOT

from regmetrics.course.template import PARTS, SOURCE, lessons_of

pytestmark = pytest.mark.quick

PLANS = dict(zip(PARTS, ["teaching-plan.md", "teaching-plan-second-part.md"], strict=True))


def masters_of(part):
    return {path.stem: nbformat.read(path, 4) for path in (SOURCE / part).glob("*.ipynb")}


def table(part, heading):
    plan = (ROOT / "docs" / PLANS[part]).read_text(encoding="utf-8")
    section = plan.split(f"## {heading}\n")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")][2:]
    return [[cell.strip(" `*") for cell in line.split("|")[1:-1]] for line in lines]


def minutes(notebooks):
    stated = {
        name: int(re.search(r"[Aa]bout (\d+) minutes", notebook.cells[0].source)[1])
        for name, notebook in notebooks.items()
    }
    return stated | {"Total": sum(stated.values())}


def points(master, by_teacher):
    marks = [cell.metadata.get("nbgrader", {}) for cell in master.cells]
    return sum(m["points"] for m in marks if m.get("grade") and m["solution"] == by_teacher)


@pytest.mark.parametrize("part", PARTS)
def test_the_timings_are_those_that_the_notebooks_state(part):
    rows, masters = table(part, "Timings"), masters_of(part)
    lessons = {name: LESSONS[name] for name in LESSONS if f"{name}.ipynb" in lessons_of(part)}
    assert {row[1]: int(row[2]) for row in rows} == minutes(lessons)
    assert {row[3] or "Total": int(row[4]) for row in rows if row[4]} == minutes(masters)
    assert 160 <= minutes(lessons)["Total"] + minutes(masters)["Total"] <= 200


@pytest.mark.parametrize("part", PARTS)
def test_the_points_are_those_of_the_masters(part):
    expected = {}
    for name, master in masters_of(part).items():
        automatic, written = points(master, False), points(master, True)
        expected[name] = [automatic, written, automatic + written]
    expected["Total"] = [sum(column) for column in zip(*expected.values(), strict=True)]
    assert {name: list(map(int, rest)) for name, *rest in table(part, "Points")} == expected
