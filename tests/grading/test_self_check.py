"""The grader checks itself, and the machine's troubles never become a student's marks."""

import os
import shutil
import subprocess
import time

import psutil
import pytest
from support.commands import ASSIGNMENT, command, marks, record, run
from support.handing_in import FirstEdition, first_edition_class, hand_in


@pytest.fixture
def root(tmp_path):
    root = first_edition_class(tmp_path / "class")
    for master in (root / "source" / ASSIGNMENT).glob("0[2-5]*.ipynb"):
        master.unlink()
    return root


def edit_master(root, old, new):
    master = root / "source" / ASSIGNMENT / "01-mae.ipynb"
    text = master.read_text(encoding="utf-8")
    assert old in text
    master.write_text(text.replace(old, new), encoding="utf-8")


def starting_with(source):
    return FirstEdition().set("mae", f"{source}\n{FirstEdition()['mae']['source']}")


def totals(root):
    return {student: sum(scores.values()) for student, scores in marks(root).items()}


def notes(root, student):
    return {note.kind for note in record(root, student).notebooks["01-mae"].notes}


def test_a_misspelt_test_stops_the_run_with_nothing_recorded(root):
    hand_in(root, "ana", FirstEdition())
    edit_master(root, "cases=", "casse=")
    done = run("regmetrics", "grade", root, check=False)
    assert done.returncode and "mae-test" in done.stderr and "casse" in done.stderr
    assert record(root, "ana") is None and not (root / "grades.csv").exists()


def test_what_is_graded_again_and_what_the_teacher_hears_of_it(root, tmp_path):
    hand_in(root, "ana", starting_with("import later\nlater.go()").set("mae-meaning", "x = 1"))
    hand_in(root, "bo", FirstEdition().set("mae-meaning", "from later import mae_choice"))
    libraries = {"PYTHONPATH": str(tmp_path / "libraries")}
    (tmp_path / "libraries").mkdir()
    run("regmetrics", "grade", root, env=libraries)
    before = totals(root)

    (tmp_path / "libraries/later.py").write_text("mae_choice = 'c'\ngo = int")
    (root / ".regmetrics/records" / ASSIGNMENT / "ana.json").write_text("{}")
    run("regmetrics", "grade", root, env=libraries)
    assert totals(root) == before and notes(root, "ana") == set()

    (tmp_path / "libraries/later-1.0.dist-info").mkdir()
    run("regmetrics", "grade", root, env=libraries)
    assert totals(root)["bo"] == 16 > before["bo"]
    assert (root / "grades.csv").read_text(encoding="utf-8").count("mark-changed") == 1


def test_a_change_of_points_flags_only_a_mark_that_changed_for_another_reason(root, tmp_path):
    hand_in(root, "ana", FirstEdition())
    hand_in(root, "bo", FirstEdition().set("mae", "from gone import mae"))
    (tmp_path / "libraries").mkdir()
    (tmp_path / "libraries/gone.py").write_text(FirstEdition()["mae"]["source"], encoding="utf-8")
    run("regmetrics", "grade", root, env={"PYTHONPATH": str(tmp_path / "libraries")})
    edit_master(root, '"points": 6', '"points": 2.5')
    run("regmetrics", "grade", root)
    assert totals(root)["ana"] < 16 and notes(root, "ana") == set()
    assert "mark-changed" in notes(root, "bo")


def grading(root, jobs):
    """Start to grade, and return once a student's code is running, with its process."""
    (root.parent / "tmp").mkdir()
    environment = os.environ | {"TMPDIR": str(root.parent / "tmp")}
    grader = subprocess.Popen(command("regmetrics", "grade", root, "--jobs", jobs), env=environment)
    while grader.poll() is None:
        for path in (root.parent / "tmp").glob("regmetrics-*/notebook/pid-*"):
            return grader, psutil.Process(int(path.name.removeprefix("pid-")))
        time.sleep(0.02)
    raise AssertionError("no student's code ran")


BUSY = """import os, time
open(f"pid-{os.getpid()}", "w").close()
until = time.process_time() + 0.6
while time.process_time() < until: pass
done = True"""


def needing_time():
    return starting_with(BUSY).append_to("mae-meaning", "if 'done' not in dir(): mae_choice = 'a'")


def test_a_crowded_and_suspended_machine_costs_no_marks(root):
    with (root / "nbgrader_config.py").open("a") as config:
        config.write("c.RegMetrics.cell_seconds = 1\n")
    for number in range(8):
        hand_in(root, f"student-{number}", needing_time())
    grader, _student = grading(root, jobs=8)
    everything = psutil.Process(grader.pid).children(recursive=True)
    for action, pause in (("suspend", 4), ("resume", 0)):
        for process in everything:
            if process.is_running():
                getattr(process, action)()
        time.sleep(pause)
    assert grader.wait() == 0
    assert set(totals(root).values()) == {16}
    assert not any(notes(root, student) for student in totals(root))


@pytest.mark.parametrize("generation", [0, 1, 2], ids=["student", "fork-server", "worker"])
def test_a_process_killed_from_outside_costs_no_marks(root, generation):
    hand_in(root, "ana", needing_time())
    grader, student = grading(root, jobs=1)
    for process in [student, *student.parents()][: generation + 1][::-1]:
        process.kill()
    assert grader.wait() == 0
    assert totals(root) == {"ana": 16}


def test_marks_lost_to_a_killer_that_strikes_twice_are_not_final(root):
    hand_in(root, "ana", FirstEdition().set("mae", "import os\nos.kill(os.getpid(), 9)"))
    run("regmetrics", "grade", root)
    assert {"crash", "machine"} <= notes(root, "ana")
    assert record(root, "ana").digest == "not final"


@pytest.mark.skipif(not shutil.which("unshare") or os.geteuid(), reason="it mounts a small disk")
def test_a_full_disk_stops_the_run_and_is_named(root, tmp_path):
    saving = "open('a.csv', 'w').write('c' * 2**23)"
    answer = f"{saving}\nmae_choice = open('a.csv').read()[8_000_000]"
    hand_in(root, "ana", FirstEdition().set("mae-meaning", answer))
    (disk := tmp_path / "small").mkdir()
    script = 'mount -t tmpfs -o size=4m none "$0" && TMPDIR="$0" exec "$@"'
    grade = command("regmetrics", "grade", root)
    done = subprocess.run(["unshare", "-m", "sh", "-c", script, disk, *grade], capture_output=True)
    assert done.returncode and b"too full" in done.stderr and record(root, "ana") is None
    run("regmetrics", "grade", root)
    assert totals(root) == {"ana": 16}
