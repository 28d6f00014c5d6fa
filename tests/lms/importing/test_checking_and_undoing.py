"""Imports that must be agreed to, and taking one back, through the real grader."""

import errno
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support.commands import ASSIGNMENT, command, gradebook, marks
from support.downloads import cli
from support.handing_in import Notebook
from support.marks import read_csv
from support.moodle import row, worksheet
from support.rounds import PEOPLE, WRITTEN, sheet, small_class, work, zipped
from typer.testing import CliRunner

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.cli import app
from regmetrics.errors import UserError
from regmetrics.execution.pool import Pool
from regmetrics.files import naming_full_disk, read_files, write_if_changed
from regmetrics.lms.importing import apply, risks, undo
from regmetrics.migration.upgrade import open_class
from regmetrics.workflow import run_round

FIRST_DAYS = {101: 2, 102: 2}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, one_pool):
    """Ana and Pau have handed in, and Ana's written answer has its mark. Zoe is absent."""
    scratch = tmp_path_factory.mktemp("graded")
    folder = open_class(small_class(scratch / "class"))

    def mark(folder):
        with folder.gradebook() as book:
            book.find_grade(WRITTEN, "05-project", ASSIGNMENT, "ana-gil-101").manual_score = 6
            book.db.commit()

    run_round(
        folder,
        download=zipped(scratch / "first.zip", {101: work(), 102: work("No.")}, day=2),
        worksheet=sheet(scratch / "first.csv", FIRST_DAYS),
        after_grading=mark,
    )
    return folder.root


@pytest.fixture
def folder(graded, tmp_path):
    return open_class(shutil.copytree(graded, tmp_path / "class"))


def everything(folder):
    files = read_files(folder.root) | read_files(folder.state)
    return {name: content for name, content in files.items() if name != "lock"}


def outputs(folder):
    """What a teacher can see: all the files but the database, and nbgrader's view of that."""
    with gradebook(folder.root) as book:
        people = {one.id: one.first_name for one in book.students}
        scores = {
            one.student_id: (one.score, one.timestamp, one.extension)
            for one in book.find_assignment(ASSIGNMENT).submissions
        }
    files = read_files(folder.root)
    # A notebook's outputs name the scratch folder that it ran in.
    names = [name for name in files if not name.startswith(("gradebook", "autograded"))]
    return {name: files[name] for name in names}, set(files), people, scores


def asked(folder, **files):
    """What the teacher is asked. They say no, and nothing may have changed."""
    before, questions = everything(folder), []
    with pytest.raises(UserError, match="--yes"):
        run_round(folder, agree=questions.append, **files)
    assert everything(folder) == before
    return questions[0]


def wrong():
    notebooks = work()
    for cell in (cell for each in notebooks for cell in each.cells):
        if cell["metadata"].get("nbgrader", {}).get("solution") and cell["cell_type"] == "code":
            cell["source"] += "\nunfinished = ("
    return notebooks


def of_another_class():
    return [notebook.add(notebook.cells[0]["id"], "# tasks: 0000aaaa") for notebook in work()]


@pytest.mark.parametrize(
    ("notebooks", "day", "risk", "first"),
    [
        (lambda: {101: work("Draft")}, 1, risks.OLDER, "Ana Gil"),
        (lambda: {101: work()[:1]}, 3, risks.LOST, "Ana Gil (05-project)"),
        (lambda: {102: [Notebook(solved=False), work()[1]]}, 3, risks.LOST, "Pau Mas (01-mae)"),
        (lambda: {101: wrong(), 102: wrong()}, 3, risks.SINKING, "Ana Gil ("),
        (lambda: {102: of_another_class()}, 3, risks.OTHER_CLASS, "Pau Mas"),
        (lambda: {901: work()}, 3, risks.STRANGERS, "Stranger"),
    ],
)
def test_a_risky_download_changes_nothing_unasked(folder, tmp_path, notebooks, day, risk, first):
    question = asked(folder, download=zipped(tmp_path / "next.zip", notebooks(), day))
    assert question.risks[risk][0].startswith(first)
    assert "next.zip" in question.summary


def test_marks_that_fall_are_seen_wherever_they_are_in_the_class(folder, tmp_path):
    def everybody(day, last_two):
        notebooks = {number: work(f"Day {day}.") for number in range(101, 105)}
        notebooks |= {number: last_two() for number in (105, 106)}
        return zipped(tmp_path / "all.zip", notebooks, day)

    run_round(folder, download=everybody(3, work))
    assert len(asked(folder, download=everybody(4, wrong)).risks[risks.SINKING]) == 2


def test_the_check_and_the_grading_run_each_notebook_once(folder, tmp_path, monkeypatch):
    real, ran = Pool.run, []

    def counting(pool, batches):
        for owner, runs in real(pool, batches):
            ran.extend(runs)
            yield owner, runs

    monkeypatch.setattr(Pool, "run", counting)
    before = marks(folder.root)["ana-gil-101"]["01-mae", "mae-test"]
    run_round(folder, **second_round(tmp_path))
    assert sorted(ran) == ["01-mae", "01-mae", "05-project", "05-project"]
    assert before > marks(folder.root)["ana-gil-101"]["01-mae", "mae-test"] == 0


def test_an_undo_takes_back_only_the_extensions_that_the_import_gave(folder, tmp_path):
    def extend(student, date):
        cli("due", folder.root, date, "--student", student)

    def extensions():
        return set(Deadlines.load(folder, ASSIGNMENT).extensions)

    extend("Ana Gil", "2027-03-09")
    extend("Zoe Roig", "2027-03-09")
    status = "Submitted for grading - Extension granted until: 9 March 2027, 9:00 AM"
    rows = [row(n, name, time="3 March 2027, 9:00 AM", status=status) for n, name in PEOPLE.items()]
    files = second_round(tmp_path) | {"worksheet": worksheet(tmp_path / "more.csv", rows)}
    run_round(folder, **files)
    assert extensions() == {"ana-gil-101", "pau-mas-102", "zoe-roig-103"}
    extend("Ana Gil", "none")
    run_round(folder, undo="")
    assert extensions() == {"Zoe Roig"}
    assert [extension for _score, _time, extension in outputs(folder)[3].values()] == [None, None]


def test_an_older_or_shorter_worksheet_changes_nothing_unasked(folder, tmp_path):
    older = asked(folder, worksheet=sheet(tmp_path / "older.csv", {101: 1}))
    assert older.risks == {risks.OLDER_SHEET: ["Ana Gil", "Pau Mas"]}
    shorter = asked(folder, worksheet=sheet(tmp_path / "part.csv", FIRST_DAYS, {101: "Ana Gil"}))
    assert shorter.risks == {risks.DROPPED: ["Pau Mas"]}


def test_our_own_feedback_is_refused_even_if_agreed(folder):
    before = everything(folder)
    with pytest.raises(UserError, match="holds no notebook"):
        run_round(folder, download=folder.root / "moodle/feedback.zip", agree=lambda _: True)
    assert everything(folder) == before


def second_round(tmp_path):
    """Ana changes her marked answer and breaks a function, and Zoe hands in late."""
    notebooks = {101: work("Use the tree.", mae="mae = 1"), 102: work("No."), 103: work()}
    return {
        "download": zipped(tmp_path / "second.zip", notebooks, day=3),
        "worksheet": sheet(
            tmp_path / "second.csv", {101: 3, 102: 2, 103: 3}, PEOPLE | {102: "Pau Mas Gil"}
        ),
    }


def test_a_resubmission_goes_in_unasked_and_undoing_it_leaves_all_as_before(folder, tmp_path):
    before = outputs(folder)
    assert run_round(folder, **second_round(tmp_path)).graded == 2
    # Whatever its dates, work that has been replaced does not come back unasked.
    again = zipped(tmp_path / "again.zip", {101: work()}, day=9)
    assert asked(folder, download=again).risks == {risks.OLDER: ["Ana Gil"]}
    run_round(folder, **second_round(tmp_path))
    with pytest.raises(UserError, match="another import since"):
        run_round(folder, undo="what an old tab shows")

    assert "second.zip, second.csv" in cli("undo", folder.root)
    assert outputs(folder) == before
    with pytest.raises(UserError, match="no import to undo"):
        run_round(folder, undo="")


@pytest.mark.parametrize(
    ("module", "step", "calls"),
    [
        (apply, "move_folder", 1),
        (apply, "note_grades", 0),
        (undo, "move_folder", 1),
        (undo, "set_column", 1),
    ],
)
def test_the_next_round_mends_an_import_or_an_undoing_that_was_cut_short(
    folder, tmp_path, monkeypatch, module, step, calls
):
    before, real, left = outputs(folder), getattr(module, step), iter(range(calls))

    def cut_short(*arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        real(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(module, step, cut_short)
        run_round(folder, **second_round(tmp_path))
        run_round(folder, undo="")
    assert not (folder.root / "moodle/grades.csv").exists()
    assert "is undone" in run_round(folder).reading.summary
    assert outputs(folder) == before


def test_undoing_the_first_import_leaves_no_student_and_nothing_to_upload(folder):
    assert "no graded work" in cli("undo", folder.root)
    files, _names, people, scores = outputs(folder)
    assert not [name for name in files if name.startswith(("submitted", "feedback", "moodle"))]
    assert (people, scores, read_csv(folder.root / "grades.csv")) == ({}, {}, [])


def test_the_terminal_lists_the_risks_and_takes_a_flag_or_an_answer(folder, tmp_path):
    pty = pytest.importorskip("pty")
    grade = ("regmetrics", "grade", folder.root, "--download", tmp_path / "less.zip")
    zipped(tmp_path / "less.zip", {101: work()[:1]}, day=3)
    refused = CliRunner().invoke(app, list(map(str, grade[1:])))
    assert refused.exit_code == 1 and "--yes" in str(refused.exception)
    assert "Ana Gil (05-project)" in refused.stderr

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    subprocess.run(command(*grade), stdin=terminal, capture_output=True, check=True)
    os.close(keyboard), os.close(terminal)
    assert not list(folder.root.glob("submitted/ana*/*/05-project.ipynb"))

    zipped(tmp_path / "less.zip", {101: work()})
    assert f"For {ASSIGNMENT}: final marks." in cli(*grade[1:], "--yes")
    assert list(folder.root.glob("submitted/ana*/*/05-project.ipynb"))


def test_automatic_marks_alone_keep_a_written_mark_and_the_absent_have_a_row(folder):
    final = read_csv(folder.root / "moodle/grades.csv")
    [uploads] = run_round(folder, auto_only=True).uploads
    ana, pau = read_csv(folder.root / "moodle/grades.csv")
    assert [ana] == final and float(ana["Grade"]) < float(pau["Grade"]) == 10
    assert "automatic marks only" in uploads.contents and "(1)" in uploads.contents
    zoe = read_csv(folder.root / "grades.csv")[-1]
    assert (zoe["student"], zoe["total"], zoe["attention"]) == ("zoe-roig-103", "0", "absent")

    cli("due", folder.root, "2027-03-01")
    assert not (folder.root / "moodle/grades.csv").exists()


@pytest.mark.quick
def test_a_full_disk_names_the_folder(tmp_path, monkeypatch):
    def fill(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(OSError) as stopped, naming_full_disk():
        write_if_changed(tmp_path / "grades.csv", b"1")
    assert str(stopped.value).startswith(f"The disk that holds {tmp_path} is full")


def test_an_old_download_is_not_taken_for_the_work_of_a_new_worksheet(folder, graded, tmp_path):
    newer = sheet(tmp_path / "newer.csv", FIRST_DAYS | {101: 5})
    question = asked(folder, download=graded.with_name("first.zip"), worksheet=newer)
    assert question.risks == {risks.OLD_DOWNLOAD: ["Ana Gil"]}
    again = zipped(tmp_path / "again.zip", {101: work(), 102: work("No.")}, day=5)
    assert run_round(folder, download=again, worksheet=newer).uploads
