"""The machine's troubles never become a student's marks."""

import os
import shutil
import subprocess
import time

import psutil
import pytest
from support.commands import command, marks, record
from support.grading import feedback
from support.handing_in import Notebook, hand_in

from regmetrics.execution.jobs import NotebookRun


def starting_with(source):
    return Notebook().set("mae", f"{source}\n{Notebook()['mae']['source']}")


def totals(root):
    return {student: sum(scores.values()) for student, scores in marks(root).items()}


def notes(root, student):
    return {note.kind for note in record(root, student).notebooks["01-mae"].notes}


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


def test_marks_lost_to_a_killer_that_strikes_twice_are_not_final(root, grade):
    hand_in(root, "ana", Notebook().set("mae", "import os\nos.kill(os.getpid(), 9)"))
    grade(root)
    assert {"crash", "machine"} <= notes(root, "ana")
    assert grade(root).graded == 1


def test_the_graders_own_failure_is_not_taken_for_a_missing_name(root, grade, pool, monkeypatch):
    def failing(work):
        for owner, runs in really_run(work):
            failure = NotebookRun(is_final=False, failure="no worker")
            yield owner, dict.fromkeys(runs, failure) if owner.student == "ana" else runs

    hand_in(root, "pau", Notebook())
    grade(root)
    hand_in(root, "ana", Notebook())
    really_run = pool.run
    monkeypatch.setattr(pool, "run", failing)
    grade(root)
    assert notes(root, "ana") == {"failure", "machine"}
    assert feedback(root).index("could not finish") < feedback(root).index("1. The MAE")


@pytest.mark.skipif(not shutil.which("unshare") or os.geteuid(), reason="it mounts a small disk")
def test_a_full_disk_stops_the_run_and_is_named(root, grade, tmp_path):
    saving = "open('a.csv', 'w').write('c' * 2**23)"
    answer = f"{saving}\nmae_choice = open('a.csv').read()[8_000_000]"
    hand_in(root, "ana", Notebook().set("mae-meaning", answer))
    (disk := tmp_path / "small").mkdir()
    script = 'mount -t tmpfs -o size=4m none "$0" && TMPDIR="$0" exec "$@"'
    on_it = ["unshare", "-m", "sh", "-c", script, disk, *command("regmetrics", "grade", root)]
    done = subprocess.run(on_it, capture_output=True)
    assert done.returncode and b"too full" in done.stderr and record(root, "ana") is None
    grade(root)
    assert totals(root) == {"ana": 16}
