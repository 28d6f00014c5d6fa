"""The teaching plan's tables against the lessons and the masters."""

import re

import nbformat
import pytest
from support.lessons import LESSONS, ROOT

pytestmark = pytest.mark.quick

PLAN = (ROOT / "docs" / "teaching-plan.md").read_text(encoding="utf-8")
MASTERS = {path.stem: nbformat.read(path, as_version=4) for path in ROOT.glob("source/*/*.ipynb")}


def table(heading):
    section = PLAN.split(f"## {heading}\n")[1].split("\n## ")[0]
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


def test_the_timings_are_those_that_the_notebooks_state():
    rows = table("Timings")
    assert {row[1]: int(row[2]) for row in rows} == minutes(LESSONS)
    assert {row[3] or "Total": int(row[4]) for row in rows if row[4]} == minutes(MASTERS)
    assert 160 <= minutes(LESSONS)["Total"] + minutes(MASTERS)["Total"] <= 200


def test_the_points_are_those_of_the_masters():
    expected = {}
    for name, master in MASTERS.items():
        automatic, written = points(master, False), points(master, True)
        expected[name] = [automatic, written, automatic + written]
    expected["Total"] = [sum(column) for column in zip(*expected.values(), strict=True)]
    assert {name: list(map(int, rest)) for name, *rest in table("Points")} == expected
