"""Grading again: after a kill, a resubmission, a mark by hand, a mended test or an extension."""

import csv
import subprocess
import time
from datetime import timedelta

import nbformat
import psutil
import pytest
from support.commands import ASSIGNMENT, command, gradebook, marks, run
from support.course import refusal
from support.handing_in import Notebook, hand_in

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.new_class import create_class

ESSAY = ("project-recommendation", "05-project", ASSIGNMENT, "ana")


@pytest.fixture
def root(tmp_path):
    return create_class(tmp_path / "class", due="2027-03-15 12:00").root


def grade(root):
    return run("regmetrics", "grade", root).stdout


def total(root, student="ana"):
    with (root / "grades.csv").open(encoding="utf-8-sig") as file:
        return next(
            float(row["total"]) for row in csv.DictReader(file) if row["student"] == student
        )


def test_a_killed_run_leaves_no_process_and_the_next_gives_the_same_marks(root):
    students = [f"student-{number}" for number in range(20)]
    for student in students:
        hand_in(root, student, Notebook().add("mae", "import time\ntime.sleep(0.1)"))
    grading = psutil.Popen(command("regmetrics", "grade", root), stdout=subprocess.DEVNULL)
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
    with ClassFolder.open(root).lock():
        assert "Another command" in refusal("grade", root)
    assert marks(root) == {}


def test_bad_input_gets_one_sentence(root, tmp_path):
    assert "not a class folder" in refusal("grade", tmp_path)
    assert "Nothing has been submitted" in refusal("grade", root)
    hand_in(root, "ana", Notebook())
    (root / "source" / ASSIGNMENT / "02-mse.ipynb").write_text("{")
    assert "02-mse.ipynb cannot be used" in refusal("grade", root)
    (root / "gradebook.db").write_text("not a database, and long enough to be read as one" * 9)
    assert "gradebook" in refusal("grade", root)


def test_a_mark_by_hand_lasts_until_its_answer_changes(root):
    hand_in(root, "ana", Notebook("05-project"))
    grade(root)
    automatic = total(root)
    with gradebook(root) as book:
        assert book.find_grade(*ESSAY).needs_manual_grade
        book.find_grade(*ESSAY).manual_score = 9
        book.find_comment(*ESSAY).manual_comment = "Clear."
        book.db.commit()
    assert "Nothing new" in grade(root)
    assert total(root) == automatic + 9

    hand_in(root, "ana", Notebook())
    grade(root)
    assert total(root) == automatic + 9 + 16

    hand_in(root, "ana", Notebook("05-project").set("project-recommendation", "Use the tree."))
    grade(root)
    assert total(root) == automatic + 16
    with gradebook(root) as book:
        assert book.find_grade(*ESSAY).needs_manual_grade
        assert "Clear." in book.find_comment(*ESSAY).comment

    hand_in(root, "ana", Notebook("05-project"))
    grade(root)
    assert total(root) == automatic + 9 + 16


def test_nbgrader_autograde_gives_the_same_marks_to_messy_files(root):
    hand_in(root, "ana", {"01-mae.ipynb": b"{", "copy.ipynb": Notebook("02-mse")})
    hand_in(root, "bo", {"mine.ipynb": Notebook()})
    grade(root)
    ours = marks(root)
    run("nbgrader", "autograde", ASSIGNMENT, "--force", cwd=root)
    assert marks(root) == ours
    assert [sum(each.values()) for each in ours.values()] == [16, 16]
    assert (root / "autograded/ana" / ASSIGNMENT / "02-mse.ipynb").exists()


def test_a_mended_test_regrades_and_may_call_the_students_function(root):
    hand_in(root, "ana", Notebook())
    hand_in(root, "bo", Notebook().set("mae", "mae = lambda a, b: abs(a - b).mean()"))
    grade(root)
    master = root / "source" / ASSIGNMENT / "01-mae.ipynb"
    notebook = nbformat.read(master, 4)
    (test,) = [cell for cell in notebook.cells if cell.id == "mae-test"]
    test.source += "\nassert abs(mae(y_true, y_pred) - 2.75) < 1e-9\nmae(np.ones(2), np.ones(2))"
    test.metadata.nbgrader.points = 10
    nbformat.write(notebook, master)
    grade(root)
    assert (total(root, "ana"), total(root, "bo")) == (10, 20)


def test_lateness_goes_through_nbgraders_plugin_and_follows_an_extension(root):
    with (root / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    hand_in(root, "ana", {"01-mae.ipynb": Notebook(), "timestamp.txt": b"2027-03-17 09:00:00 UTC"})
    grade(root)
    assert total(root) == 0
    with gradebook(root) as book:
        submission = book.find_submission(ASSIGNMENT, "ana")
        assert submission.total_seconds_late > 0
        assert submission.late_submission_penalty == 16
        submission.extension = timedelta(days=7)
        book.db.commit()
    grade(root)
    assert total(root) == 16


def test_work_put_in_the_wrong_place_is_graded_or_named(root):
    (root / "submitted/ana").mkdir()
    (root / "submitted/ana/01-mae.ipynb").write_bytes(bytes(Notebook()))
    (root / "submitted/whose.ipynb").write_bytes(bytes(Notebook()))
    assert "whose.ipynb" in grade(root)
    assert total(root) == 16
