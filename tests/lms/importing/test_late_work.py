"""Due dates and penalties, in a small course that is graded once and copied for each test."""

import shutil

import nbformat
import pytest
from support import other_course
from support.commands import gradebook, run
from support.downloads import cli
from support.marks import read_csv
from support.moodle import download, row, worksheet

from regmetrics.errors import UserError
from regmetrics.lms.importing.apply import import_files
from regmetrics.marks.lateness import settle_lateness
from regmetrics.migration.upgrade import open_class

CONFIG = """\
from regmetrics.grading.plugin import confine
confine(c)
c.RegMetrics.scale = 5
"""
TEN_PERCENT = "c.RegMetrics.late_percent_per_day = 10\n"
TIMES = {"ana": "2027-01-01 12:00:00 UTC", "pau": "2027-01-02 12:00:01 UTC", "eva": None}
DUE = "2027-01-01 12:00Z"
HOUR, DAY = 3600, 86400


@pytest.fixture(scope="module")
def graded(tmp_path_factory, one_pool):
    """Everybody earns 10 points. Noa was given an extension before she was first graded."""
    root = tmp_path_factory.mktemp("late") / "class"
    cells = [other_course.answer("one", "one = 1"), other_course.test("one-test", 10, "assert one")]
    (root / "source/week1").mkdir(parents=True)
    master = nbformat.v4.new_notebook(cells=cells, metadata=other_course.KERNEL)
    nbformat.write(master, root / "source/week1/sums.ipynb")
    master.cells[0].source = "one = 2 - 1"
    (root / "nbgrader_config.py").write_text(CONFIG + TEN_PERCENT)
    due(root, "2027-01-03 12:00Z", "--student", "noa")
    due(root, DUE)
    for student, time in (TIMES | {"noa": TIMES["pau"]}).items():
        (place := root / "submitted" / student / "week1").mkdir(parents=True)
        nbformat.write(master, place / "sums.ipynb")
        if time:
            (place / "timestamp.txt").write_text(time)
    work = {"Joan_1_assignsubmission_file/sums.ipynb": nbformat.writes(master)}
    cli("grade", root, "--moodle", download(root / "all.zip", work))
    return root


@pytest.fixture
def root(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "class")


def due(root, *arguments):
    return cli("due", root, *arguments)


def late(root, student):
    """Seconds late and points off, on which nbgrader's own gradebook must agree."""
    with gradebook(root) as book:
        ours = settle_lateness(open_class(root), book.db, "week1")[student]
        book.db.commit()
        theirs = book.find_submission("week1", student)
        assert theirs.late_submission_penalty == sum(ours.penalties.values())
        assert theirs.total_seconds_late == (ours.seconds or 0) or not theirs.duedate
        return ours.seconds, theirs.late_submission_penalty


def moodle_says(root, status, time="Friday, 8 January 2027, 9:00 AM"):
    rows = [row(1, "Joan", time=time, status=f"Submitted for grading - {status} -  - ")]
    import_files(open_class(root), root / "all.zip", worksheet(root / "sheet.csv", rows))
    return late(root, "joan-1")


def test_each_day_begun_costs_its_share_and_no_time_is_not_zero(graded):
    rows = {one["student"]: one for one in read_csv(graded / "grades.csv")}
    shown = {name: (one["total"], one["mark"], one["minutes_late"]) for name, one in rows.items()}
    assert shown["ana"] == shown["noa"] == ("10", "5", "0")
    assert shown["pau"] == ("8", "4", "1440.02")
    assert shown["eva"] == shown["joan-1"] == ("10", "5", "unknown")


def test_due_moves_the_date_and_gives_and_takes_back_an_extension(root):
    assert "Late now: 1 of 5" in due(root, "2027-01-02 11:00Z")
    assert late(root, "pau") == (HOUR + 1, 1)
    due(root, "2027-01-05", "--student", "PAU")
    due(root, "2026-12-01 12:00Z")
    assert (late(root, "pau"), late(root, "noa"), late(root, "ana")[1]) == ((0, 0), (0, 0), 10)
    due(root, DUE)
    due(root, "none", "--student", "pau")
    assert late(root, "pau") == (DAY + 1, 2)
    due(root, "none")
    assert late(root, "pau") == late(root, "noa") == (0, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["01/02/2027"], "not a due date"),
        (["2027-02-01", "--student", "paul"], "no student 'paul'"),
        (["2026-02-01", "--student", "pau"], "cannot end before"),
        (["2027-02-01", "--assignment", "week9"], "no assignment “week9”"),
    ],
)
def test_a_bad_due_changes_nothing(root, arguments, cause):
    with pytest.raises(UserError, match=cause):
        due(root, *arguments)
    assert late(root, "pau") == (DAY + 1, 2)


def test_the_penalty_follows_a_mark_by_hand_and_nbgraders_own_extension(root):
    with gradebook(root) as book:
        book.find_grade("one-test", "sums", "week1", "pau").manual_score = 5
        book.grant_extension("week1", "pau", hours=1)
    assert late(root, "pau") == (23 * HOUR + 1, 0.5)


def test_moodles_lateness_wins_over_the_clock_and_follows_its_extensions(root):
    assert moodle_says(root, "Graded") == (0, 0)
    assert moodle_says(root, "2 hours late") == (2 * HOUR, 1)
    extension = "Extension granted until: Sunday, 10 January 2027, 11:59 PM"
    assert moodle_says(root, extension) == (0, 0)
    assert moodle_says(root, "1 day 2 hours late") == (26 * HOUR, 2)
    assert moodle_says(root, "2 hours late", "Friday, 4 December 2026, 9:00 AM") == (2 * HOUR, 1)


def test_time_given_here_after_moodles_worksheet_can_only_forgive(root):
    moodle_says(root, "2 hours late")
    due(root, "2026-12-01")
    assert late(root, "joan-1") == (2 * HOUR, 1)
    due(root, "2027-01-20")
    assert moodle_says(root, "2 hours late") == (0, 0)
    due(root, "none")
    assert late(root, "joan-1") == (2 * HOUR, 1)
    due(root, "2027-01-20", "--student", "Joan")
    assert moodle_says(root, "2 hours late") == (0, 0)


def test_an_extension_waits_for_a_student_who_is_only_in_the_worksheet(root):
    time = "Sunday, 3 January 2027, 9:00 AM"
    sheet = worksheet(root / "sheet.csv", [row(1, "Joan"), row(2, "Iu Roig", time=time)])
    import_files(open_class(root), worksheet=sheet)
    due(root, "2027-01-09", "--student", "iu roig")
    work = (root / "submitted/ana/week1/sums.ipynb").read_text()
    names = ["Joan_1_assignsubmission_file", "Iu Roig_2_assignsubmission_file"]
    later = download(root / "later.zip", {f"{name}/sums.ipynb": work for name in names})
    cli("grade", root, "--download", later, "--worksheet", sheet)
    assert late(root, "iu-roig-2") == (0, 0)
    due(root, "none", "--student", "Iu Roig")
    assert late(root, "iu-roig-2")[1] == 2


def test_new_work_with_no_worksheet_does_not_inherit_the_old_time(root):
    moodle_says(root, "2 hours late")
    again = download(root / "again.zip", {"Joan_1_assignsubmission_file/sums.ipynb": "new"})
    import_files(open_class(root), again)
    assert late(root, "joan-1") == (None, 0)


def test_a_teachers_own_plugin_works_but_not_beside_the_setting(root):
    (root / "own_rule.py").write_text(
        "from nbgrader.plugins import BasePlugin\n"
        "class Rule(BasePlugin):\n"
        "    def late_submission_penalty(self, student_id, score, total_seconds_late):\n"
        "        return len(student_id)\n"
    )
    own = "c.AssignLatePenalties.plugin_class = 'own_rule.Rule'\n"
    (root / "nbgrader_config.py").write_text(CONFIG + own)
    assert late(root, "pau") == (DAY + 1, 3)
    (root / "nbgrader_config.py").write_text(CONFIG + own + TEN_PERCENT)
    with pytest.raises(UserError, match="keep one of them"):
        late(root, "pau")


def test_nbgrader_autograde_takes_the_penalty_too(root):
    shutil.copytree(root / "submitted/pau", root / "submitted/ot")
    run("nbgrader", "autograde", "week1", "--student", "ot", cwd=root)
    with gradebook(root) as book:
        assert book.find_submission("week1", "ot").late_submission_penalty == 2
