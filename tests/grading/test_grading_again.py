"""`grade` skips a round that would change nothing, and never one that would."""

import shutil
from contextlib import nullcontext

import pytest
from support.commands import ASSIGNMENT, gradebook
from support.grading import feedback, row, total
from support.handing_in import Notebook, hand_in

from regmetrics import workflow
from regmetrics.classroom.deadlines import parse_due
from regmetrics.marks.due_dates import set_due_date
from regmetrics.migration.upgrade import open_class
from regmetrics.reports import report


@pytest.fixture
def needs_a_round(root, pool, monkeypatch):
    """Run the command in this process, and say whether it started the workers."""
    starts = []
    monkeypatch.setattr(workflow, "start_workers", lambda *_: starts.append(1) or nullcontext(pool))

    def grade():
        starts.clear()
        workflow.grade_and_report(open_class(root))
        return bool(starts)

    return grade


def give(root, score):
    with gradebook(root) as book:
        book.find_grade("mae-test", "01-mae", ASSIGNMENT, "ana").manual_score = score
        book.db.commit()


def test_every_change_is_noticed(root, needs_a_round, capsys):
    def settle():
        """The round after a change may itself write in the gradebook, and so be repeated once."""
        assert needs_a_round()
        needs_a_round()
        assert not needs_a_round()

    work = root / "submitted/ana" / ASSIGNMENT
    hand_in(root, "ana", Notebook())
    (work / "timestamp.txt").write_text("2027-03-15 01:00:00 UTC")
    assert needs_a_round()
    first = capsys.readouterr().out
    assert not needs_a_round()
    assert capsys.readouterr().out == first.replace(
        "Submissions graded: 1", "Nothing new to grade."
    )

    give(root, 1)
    settle()
    assert total(root) < 16 and f"{total(root):g} / 16" in feedback(root)

    set_due_date(open_class(root), ASSIGNMENT, parse_due("2027-03-01"))
    settle()
    assert "late" in row(root)["attention"] and "late" in feedback(root)

    with (root / "nbgrader_config.py").open("a") as config:
        config.write("c.RegMetrics.scale = 7\n")
    settle()
    assert "On a scale of 7" in feedback(root)

    master = root / "source" / ASSIGNMENT / "01-mae.ipynb"
    master.write_bytes(master.read_bytes().replace(b'"# ', b'"# Mended ', 1))
    settle()
    assert "Mended" in feedback(root)

    page = root / "feedback/ana" / ASSIGNMENT / "01-mae.html"
    for output in (page, root / "grades.csv", root / "autograded/ana"):
        shutil.rmtree(output) if output.is_dir() else output.unlink()
        assert needs_a_round() and output.exists()


@pytest.mark.parametrize("meanwhile", ["a mark", "a hand-in"])
def test_what_comes_during_a_round_is_in_the_next(root, needs_a_round, monkeypatch, meanwhile):
    hand_in(root, "ana", Notebook())
    write_report = report.write_report

    def interrupted(*arguments):
        give(root, 1) if meanwhile == "a mark" else hand_in(root, "bo", Notebook())
        return write_report(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(report, "write_report", interrupted)
        needs_a_round()
    assert needs_a_round()
    assert total(root) < 16 if meanwhile == "a mark" else total(root, "bo") == 16
