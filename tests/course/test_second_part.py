"""The second part in a class, through the real grader."""

import shutil
from statistics import mean

import pytest
from support.commands import ASSIGNMENT, marks, run
from support.course import dead_links, handout
from support.handing_in import hand_in, stored_class
from support.marks import read_csv

from regmetrics.course.notebooks import to_bytes
from regmetrics.course.template import MASTERS, PARTS, SOURCE, lessons_of
from regmetrics.demo.sample_work import sample_notebooks
from regmetrics.files import read_files

PART, AUTOMATIC = PARTS[1], 92


def test_the_two_subjects_can_share_a_folder():
    shared = read_files(MASTERS / "subject").keys() & read_files(SOURCE / PART / "subject").keys()
    assert {name for name in shared if "translations/" not in name} == {"settings.toml"}


@pytest.mark.quick
def test_every_master_has_the_mark_of_the_templates_seed():
    for master in SOURCE.glob("*/*.ipynb"):
        assert master.read_text("utf-8").count('"# tasks: 8e3ca6e8"') == 1, master


def test_own_work_earns_everything_and_a_renamed_copy_under_half(tmp_path):
    root = tmp_path / "class"
    run("regmetrics", "new", root, "--only", PART, "--seed", "practice")
    notebooks = sample_notebooks("Sample Owner", part=PART)
    own = {f"{name}.ipynb": to_bytes(notebook) for name, notebook in notebooks.items()}
    hand_in(root, "owner", own)
    for name in ("Ban", "Kert", "Los"):
        hand_in(root, name, {file: own[file].replace(b"Owner", name.encode()) for file in own})
    run("regmetrics", "grade", root)
    totals = {name: sum(filter(None, each.values())) for name, each in marks(root).items()}
    assert totals.pop("owner") == AUTOMATIC
    assert mean(totals.values()) < AUTOMATIC / 2
    assert "Estimates against true scores" in (root / "report.html").read_text("utf-8")


def test_a_class_made_earlier_takes_it(tmp_path):
    root = stored_class(2, tmp_path / "class")
    before = marks(root)
    run("regmetrics", "add", root, PART)
    files = handout(root, "--assignment", PART)
    lessons = {name.partition("/")[2] for name in files if name.startswith("lessons/")}
    assert lessons >= set(lessons_of(PART)) and "01-mae.ipynb" not in lessons
    hidden = (SOURCE / PART / "hidden-rows.csv").read_bytes().splitlines()[1:6]
    assert not [name for name in files if all(row in files[name] for row in hidden)]
    assert not dead_links(files)

    run("regmetrics", "solutions", root, tmp_path / "worked", "--assignment", PART, "--name", "Eva")
    shutil.copytree(tmp_path / "worked" / PART, root / "submitted/eva" / PART)
    run("regmetrics", "grade", root)
    rows = {(row["student"], row["assignment"]): row for row in read_csv(root / "grades.csv")}
    assert float(rows["eva", PART]["total"]) == AUTOMATIC
    assert {name: marks(root, ASSIGNMENT)[name] for name in before} == before
