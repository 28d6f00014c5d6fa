"""Marks from round to round: by hand, on late work, under a changed master and after a loss."""

import shutil
from datetime import timedelta

import nbformat
import pytest
from support.commands import ASSIGNMENT, gradebook
from support.grading import feedback, row, total
from support.handing_in import FirstEdition, Notebook, hand_in, stored_class
from support.marks import read_csv

from regmetrics.errors import UserError

ESSAY = ("project-recommendation", "05-project", ASSIGNMENT, "ana")


def give(root, cell, score, comment, comment_cell=None):
    with gradebook(root) as book:
        book.find_grade(*cell).manual_score = score
        book.find_comment(comment_cell or cell[0], *cell[1:]).manual_comment = comment
        book.db.commit()


def test_a_mark_by_hand_lasts_until_its_answer_changes(root, grade):
    hand_in(root, "ana", Notebook("05-project"))
    grade(root)
    automatic = total(root)
    with gradebook(root) as book:
        assert book.find_grade(*ESSAY).needs_manual_grade
        book.find_grade(*ESSAY).manual_score = 9
        book.find_comment(*ESSAY).manual_comment = "Clear."
        book.db.commit()
    assert grade(root).graded == 0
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


def test_lateness_goes_through_nbgraders_plugin_and_follows_an_extension(root, grade):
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


def test_a_comment_on_wrong_code_goes_with_its_mark_and_comes_back_with_it(root, grade):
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


def test_marks_by_hand_follow_a_master_that_changes(root, grade):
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


def test_a_class_of_format_1_keeps_its_marks_through_every_loss(tmp_path, grade):
    def marks_and_names():
        columns = ("name", "total", "waiting")
        rows = [each for each in read_csv(root / "grades.csv") if each["handed_in"] == "yes"]
        return [[each[column] for column in columns] for each in rows]

    root, kim = stored_class(1, tmp_path / "class"), "kim-sample"
    before = marks_and_names()
    database = (root / "gradebook.db").rename(tmp_path / "gradebook.db")
    with pytest.raises(UserError, match="put it back from a backup"):
        grade(root)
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
    assert "What should you tell the team?" in feedback(root, kim)
