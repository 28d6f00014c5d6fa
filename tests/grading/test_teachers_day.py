"""Grading again: after a kill, a resubmission, a mark by hand, a mended test or an extension."""

import shutil
import subprocess
import time
from datetime import timedelta

import nbformat
import psutil
import pytest
from bs4 import BeautifulSoup
from support.commands import ASSIGNMENT, command, gradebook, marks, run
from support.course import refusal
from support.handing_in import FirstEdition, Notebook, hand_in, new_class, stored_class
from support.marks import read_csv

from regmetrics.migration.upgrade import open_class

ESSAY = ("project-recommendation", "05-project", ASSIGNMENT, "ana")


@pytest.fixture
def root(tmp_path):
    return new_class(tmp_path / "class", due="2027-03-15 12:00")


def grade(root):
    return run("regmetrics", "grade", root).stdout


def total(root, student="ana"):
    return float(row(root, student)["total"])


def row(root, student="ana"):
    return next(row for row in read_csv(root / "grades.csv") if row["student"] == student)


def feedback(root, student="ana"):
    page = (root / "feedback" / student / ASSIGNMENT / "feedback.html").read_bytes()
    return BeautifulSoup(page, "html.parser").main.get_text()


def give(root, cell, score, comment, comment_cell=None):
    with gradebook(root) as book:
        book.find_grade(*cell).manual_score = score
        book.find_comment(comment_cell or cell[0], *cell[1:]).manual_comment = comment
        book.db.commit()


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
    with open_class(root).lock():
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


def test_a_comment_on_wrong_code_goes_with_its_mark_and_comes_back_with_it(root):
    wrong = Notebook().set("mae", "def mae(y_true, y_pred):\n    return (y_true - y_pred).mean()")
    hand_in(root, "ana", wrong)
    grade(root)
    without = total(root)
    give(root, ("mae-test", "01-mae", ASSIGNMENT, "ana"), 2, "Mind the signs", "mae")
    hand_in(root, "ana", Notebook())
    grade(root)
    assert total(root) == 16 and "Mind the signs" not in feedback(root)
    assert "answer-changed" in row(root)["attention"].split()
    hand_in(root, "ana", wrong)
    grade(root)
    assert total(root) == without + 2 and "Mind the signs" in feedback(root)


def test_marks_by_hand_follow_a_master_that_changes(root):
    hand_in(root, "ana", Notebook("05-project"))
    grade(root)
    automatic = total(root)
    give(root, ESSAY, 9, "Clear.")
    master = root / "source" / ASSIGNMENT / "05-project.ipynb"
    original, notebook = master.read_bytes(), nbformat.read(master, 4)

    [essay] = [cell for cell in notebook.cells if cell.id == ESSAY[0]]
    essay.metadata.nbgrader.points = 6
    nbformat.write(notebook, master)
    grade(root)
    assert total(root) == automatic + 6 and "capped" in row(root)["attention"]

    master.unlink()
    grade(root)
    assert total(root) == 0
    master.write_bytes(original)
    grade(root)
    assert total(root) == automatic + 9 and "Clear." in feedback(root)


def test_a_class_of_format_1_keeps_its_marks_through_every_loss(tmp_path):
    def marks_and_names():
        columns = ("name", "total", "waiting")
        return [[each[column] for column in columns] for each in read_csv(root / "grades.csv")]

    root, kim = stored_class(1, tmp_path / "class"), "kim-sample"
    before = marks_and_names()
    database = (root / "gradebook.db").rename(tmp_path / "gradebook.db")
    assert "put it back from a backup" in refusal("grade", root)
    database.replace(root / "gradebook.db")
    records = root / ".regmetrics/records" / ASSIGNMENT
    (records / "alba-sample-101.json").write_text("{}")
    (half := records / "ines-sample-109.json").write_bytes(half.read_bytes()[:999])
    grade(root)
    assert marks_and_names() == before
    assert "Good, but say the unit." in feedback(root, kim)

    shutil.rmtree(root / "submitted/dani-sample-104")
    (root / "gradebook.db").write_bytes(b"")
    grade(root)
    assert marks_and_names() == before
    assert row(root, "elena-sample-105")["minutes_late"] == "540"
    assert {"removed", "restored"} <= set(row(root, "dani-sample-104")["attention"].split())

    shutil.rmtree(root / ".regmetrics")
    hand_in(root, kim, FirstEdition("05-project"))
    hand_in(root, "alba-sample-101", FirstEdition("05-project").set(ESSAY[0], "Use the tree."))
    grade(root)
    assert (row(root, kim)["waiting"], row(root, "alba-sample-101")["waiting"]) == ("0", "1")
    assert "Good, but say the unit." in feedback(root, kim)
