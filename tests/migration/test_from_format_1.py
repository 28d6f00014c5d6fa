"""Classes and practice copies of format 1, opened by today's commands."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.commands import ASSIGNMENT, marks, record, run
from support.course import dead_links, editing, handout, run_in_kernel, text_in
from support.handing_in import stored_class
from support.marks import read_csv

from regmetrics.execution import confinement
from regmetrics.files import read_files, write_files

pytestmark = pytest.mark.usefixtures("forked_kernels")

BY_HAND = """
    select id, manual_score, extra_credit from grade where manual_score or extra_credit
    union select id, manual_comment, null from comment where manual_comment != ''
"""
SAID = ("message", "mistake", "mistake_name", "reread")


def by_hand(root):
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        return set(database.execute(BY_HAND))


def verdicts_of_format_1(root):
    return {
        (path.stem, name): (exercise["auto_score"], *(exercise[field] for field in SAID))
        for path in root.glob(f".regmetrics/records/{ASSIGNMENT}/*.json")
        for notebook in json.loads(path.read_bytes())["notebooks"].values()
        for name, exercise in notebook["exercises"].items()
    }


def verdicts(root):
    return {
        (student, name): (each.auto_score, *(getattr(each.diagnosis, field) for field in SAID))
        for student in marks(root)
        for notebook in record(root, student).notebooks.values()
        for name, each in notebook.exercises.items()
    }


@pytest.mark.parametrize(("language", "is_afresh"), [("en", False), ("ca", True)])
def test_marks_comments_and_explanations_stay(tmp_path, language, is_afresh):
    root = stored_class(1, tmp_path, language)
    rows, said, given = read_csv(root / "grades.csv"), verdicts_of_format_1(root), by_hand(root)
    work = read_files(root / "submitted")
    assert given and any(verdict[2] for verdict in said.values())
    for made in ["autograded", "feedback", ".regmetrics/records"] if is_afresh else []:
        shutil.rmtree(root / made)
    run("regmetrics", "grade", root)
    # Whoever is on the worksheet and handed nothing in now has a row too.
    present = [row for row in read_csv(root / "grades.csv") if row["handed_in"] == "yes"]
    for before, after in zip(rows, present, strict=True):
        if before["student"] == "kim-sample":
            before["minutes_late"] = "unknown"  # Nothing says when this one was handed in.
        assert before.items() <= after.items()
    now = verdicts(root)
    assert now.keys() == said.keys()
    for key, (score, message, mistake, name, reread) in said.items():
        assert now[key][::2] == (score, mistake, reread)
        # An explanation may have gained a sentence, but has lost none.
        assert [part for part in message.split(". ") if part not in now[key][1]] == []
        assert name in now[key][3]
    assert (by_hand(root), read_files(root / "submitted")) == (given, work)


def test_it_keeps_its_own_tasks_and_can_be_changed(tmp_path):
    root = stored_class(1, tmp_path / "class", "ca")
    released = text_in((root / f"release/{ASSIGNMENT}/01-mae.ipynb").read_bytes())
    files = handout(root)
    tasks = released.partition("kit.progress")[0]
    assert text_in(files[f"{ASSIGNMENT}/01-mae.ipynb"]).startswith(tasks) and not dead_links(files)
    with editing(root / f"source/{ASSIGNMENT}/01-mae.ipynb") as cells:
        cells["mae-test"].metadata.nbgrader.points = 5
    run("regmetrics", "build", cwd=root)
    files = handout(root)
    text = text_in(files[f"{ASSIGNMENT}/01-mae.ipynb"])
    assert "**5 punts.**" in text and "15 punts" in text

    work = root / f"submitted/alba-sample-101/{ASSIGNMENT}"
    write_files(tmp_path / "student", files)
    old = shutil.copy(next(work.rglob("01-mae*.ipynb")), tmp_path / "student" / ASSIGNMENT)
    assert run_in_kernel(tmp_path / old)["mae-by-hand-test"].startswith("Correcte")


@pytest.mark.skipif(confinement.obstacle() is not None, reason="this system cannot confine")
def test_nbgrader_autograde_is_confined_before_any_migration(tmp_path):
    root, trace = stored_class(1, tmp_path / "class"), tmp_path / "trace"
    work = root / f"submitted/new-student/{ASSIGNMENT}"
    shutil.copytree(root / f"submitted/alba-sample-101/{ASSIGNMENT}", work)
    with editing(next(work.rglob("01-mae*.ipynb"))) as cells:
        cells["mae"].source += f"\nimport os\nos.system('touch {trace}')"
    run("nbgrader", "autograde", ASSIGNMENT, "--student", "new-student", cwd=root)
    assert marks(root)["new-student"]["01-mae", "mae-test"] == 6 and not trace.exists()
