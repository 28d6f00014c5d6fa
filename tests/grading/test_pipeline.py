"""A round of grading: what it refuses, what it grades again, and what the teacher hears of it."""

import subprocess
import time

import nbformat
import psutil
import pytest
from support.commands import ASSIGNMENT, command, marks, record, run
from support.course import refusal
from support.grading import row, total
from support.handing_in import Notebook, hand_in

from regmetrics.errors import UserError
from regmetrics.migration.upgrade import open_class


def edit_master(root, old, new):
    master = root / "source" / ASSIGNMENT / "01-mae.ipynb"
    text = master.read_text(encoding="utf-8")
    assert old in text
    master.write_text(text.replace(old, new), encoding="utf-8")


def test_a_misspelt_test_stops_the_run_with_nothing_recorded(root, grade):
    hand_in(root, "ana", Notebook())
    edit_master(root, "cases=", "casse=")
    with pytest.raises(UserError, match=r"mae-test.*casse"):
        grade(root)
    assert record(root, "ana") is None and not (root / "grades.csv").exists()


def test_a_damaged_record_or_a_new_library_has_work_graded_again(root, tmp_path):
    choice = Notebook()["mae-meaning"]["source"]
    hand_in(root, "ana", Notebook().add("mae", "import later"))
    hand_in(root, "bo", Notebook().set("mae-meaning", "from later import mae_choice"))
    libraries = {"PYTHONPATH": str(tmp_path / "libraries")}
    (tmp_path / "libraries").mkdir()
    run("regmetrics", "grade", root, env=libraries)
    assert "library" in row(root)["attention"] and total(root, "bo") == 14

    (tmp_path / "libraries/later.py").write_text(choice)
    (root / ".regmetrics/records" / ASSIGNMENT / "ana.json").write_text("{}")
    run("regmetrics", "grade", root, env=libraries)
    assert "library" not in row(root)["attention"] and total(root, "bo") == 14

    (tmp_path / "libraries/later-1.0.dist-info").mkdir()
    run("regmetrics", "grade", root, env=libraries)
    assert (total(root), total(root, "bo")) == (16, 16)
    assert "mark-changed" in row(root, "bo")["attention"]
    assert "mark-changed" not in row(root)["attention"]


def test_a_killed_run_leaves_no_process_and_the_next_gives_the_same_marks(root, grade):
    students = [f"student-{number}" for number in range(8)]
    for student in students:
        hand_in(root, student, Notebook().add("mae", "import time\ntime.sleep(0.2)"))
    one_at_a_time = command("regmetrics", "grade", root, "--jobs", 1)
    grading = psutil.Popen(one_at_a_time, stdout=subprocess.DEVNULL)
    while not (root / "autograded").exists():
        assert grading.poll() is None
        time.sleep(0.01)
    family = grading.children(recursive=True)
    grading.kill()
    grading.wait()
    _gone, alive = psutil.wait_procs(family, timeout=20)
    assert not [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]
    assert len(marks(root)) < len(students)
    grade(root)
    assert [total(root, student) for student in students] == [16] * len(students)


def test_a_second_run_at_once_is_refused(root):
    hand_in(root, "ana", Notebook())
    with open_class(root).lock():
        assert "Another command" in refusal("grade", root)
    assert marks(root) == {}


def test_bad_input_gets_one_sentence(root, tmp_path):
    assert "not a class folder" in refusal("grade", tmp_path)
    assert "Nothing has been submitted" in refusal("grade", root)
    hand_in(root, "ana", Notebook())
    (root / "source" / ASSIGNMENT / "01-mae.ipynb").write_text("{")
    assert "01-mae.ipynb cannot be used" in refusal("grade", root)
    (root / "gradebook.db").write_text("not a database, and long enough to be read as one" * 9)
    assert "gradebook" in refusal("grade", root)


def test_nbgrader_autograde_gives_the_same_marks_to_messy_files(root, grade):
    hand_in(root, "ana", {"01-mae.ipynb": b"{", "copy.ipynb": Notebook()})
    hand_in(root, "bo", {"mine.ipynb": Notebook()})
    grade(root)
    ours = marks(root)
    run("nbgrader", "autograde", ASSIGNMENT, "--force", cwd=root)
    assert marks(root) == ours
    assert [sum(each.values()) for each in ours.values()] == [16, 16]
    assert (root / "autograded/ana" / ASSIGNMENT / "01-mae.ipynb").exists()


def test_a_mended_test_regrades_and_may_call_the_students_function(root, grade):
    hand_in(root, "ana", Notebook().set("mae", "mae = lambda a, b: abs(a - b.values).mean()"))
    hand_in(root, "bo", Notebook())
    grade(root)
    master = root / "source" / ASSIGNMENT / "01-mae.ipynb"
    notebook = nbformat.read(master, 4)
    (test,) = [cell for cell in notebook.cells if cell.id == "mae-test"]
    test.source += "\nassert abs(mae(y_true, y_pred) - 2.75) < 1e-9\nmae(y_true, 60)"
    test.metadata.nbgrader.points = 10
    nbformat.write(notebook, master)
    grade(root)
    assert (total(root, "ana"), total(root, "bo")) == (10, 20)
    # Bo's mark only followed the points.
    flagged = ["mark-changed" in row(root, student)["attention"] for student in ("ana", "bo")]
    assert flagged == [True, False]


def test_work_put_in_the_wrong_place_is_graded_or_named(root, grade):
    (root / "submitted/ana").mkdir()
    (root / "submitted/ana/01-mae.ipynb").write_bytes(bytes(Notebook()))
    (root / "submitted/whose.ipynb").write_bytes(bytes(Notebook()))
    assert "whose.ipynb" in str(grade(root).notes)
    assert total(root) == 16
