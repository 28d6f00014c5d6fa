"""A class that logs in, runs a notebook and hands in, all at once, on a Hub on loopback.

As root: .venv/bin/python benchmarks/hub.py [STUDENTS]
"""

import os
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.browser import chromium
from support.hub import ASSIGNMENT, PATIENCE_SECONDS, hub_environment, run_all, sample_hub

NOTEBOOK = f"{ASSIGNMENT}/01-mae.ipynb"
ANSWER = "def mae(y_true, y_pred):  # {}\n    return (y_true - y_pred).abs().mean()"


def megabytes(processes) -> float:
    """Pages that processes share are counted once."""
    return sum(process.memory_full_info().pss for process in processes) / 2**20


def answer_and_run(student) -> float:
    """Returns the moment of the first output."""
    notebook = student.read(NOTEBOOK)
    student.start_kernel(ASSIGNMENT)
    outputs = []
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == "mae":
            cell["source"] = ANSWER.format(student.username)
        if cell["cell_type"] == "code":
            assert student.run(f"{cell['source']}\nprint('ran')").endswith("ran")
            outputs.append(time.perf_counter())
    student.save(NOTEBOOK, notebook)
    return outputs[0]


def alone(hub) -> float:
    with chromium() as browser:
        started = time.perf_counter()
        page = hub.member("Sample 0").log_in_with(browser)
        run_all(page)
        page.locator(".jp-OutputArea-output").first.wait_for(state="attached")
        print(f"Alone, in Chromium, login to first output: {since(started)}")
    student, started = hub.member("Sample 1"), time.perf_counter()
    seconds = answer_and_run(student.log_in()) - started
    print(f"Alone, through the API, login to first output: {seconds:.1f} s")
    for name in ("Sample 0", "Sample 1"):
        hub.command("hub", hub.root, "--reset-password", hub.member(name).username)
    return seconds


def together(students, seconds_alone: float) -> None:
    bell = threading.Barrier(len(students), timeout=2 * PATIENCE_SECONDS)

    def work(student) -> tuple[float, float]:
        try:
            started = time.perf_counter()
            first_output = answer_and_run(student.log_in()) - started
            bell.wait()
        except BaseException:
            bell.abort()
            raise
        started = time.perf_counter()
        assert student.assignment_list("submit")["success"]
        return first_output, time.perf_counter() - started

    with ThreadPoolExecutor(len(students)) as pool:
        waits, submits = zip(*pool.map(work, students), strict=True)
    print(
        f"{len(students)} together, login to first output: median {statistics.median(waits):.0f} s,"
        f" last {max(waits):.0f} s ({max(waits) / seconds_alone:.1f} times one alone)"
    )
    print(f"{len(students)} together, Submit: last answered after {max(submits):.1f} s")


def memory(hub, students) -> None:
    each = statistics.median(megabytes(student.processes()) for student in students)
    command = psutil.Process(hub.process.pid)
    own = [p for p in [command, *command.children(recursive=True)] if p.username() == "root"]
    before = megabytes(students[0].processes())
    answer_and_run(students[0])
    more = megabytes(students[0].processes()) - before
    print(f"Memory: a student with one notebook {each:.0f} MB, each further notebook {more:.0f} MB")
    print(f"Memory: the Hub, its proxy and the command {megabytes(own):.0f} MB")


def count_arrivals(hub, students) -> int:
    started = time.perf_counter()
    hub.command("grade", hub.root)
    print(f"Collect and grade: {since(started)}")
    grades = hub.grades()

    def has_arrived(username: str) -> bool:
        notebook = (hub.root / "submitted" / username / NOTEBOOK).read_text(encoding="utf-8")
        return f"# {username}\\n" in notebook and float(grades[username]["total"]) > 0

    return sum(has_arrived(student.username) for student in students)


def since(started: float) -> str:
    return f"{time.perf_counter() - started:.1f} s"


def main(count: int) -> None:
    if os.geteuid() != 0:
        sys.exit("A real Hub needs root, to make its accounts.")
    names = [f"Sample {number}" for number in range(max(count, 2))]
    with (
        hub_environment() as environment,
        tempfile.TemporaryDirectory() as scratch,
        sample_hub(environment, Path(scratch)) as hub,
    ):
        print(f"{os.cpu_count()} cores, {psutil.cpu_percent(2):.0f}% busy with other work")
        started = time.perf_counter()
        hub.start(names)
        print(f"Making the accounts and starting the Hub: {since(started)}")
        seconds_alone = alone(hub)
        students = [hub.member(name) for name in names]
        together(students, seconds_alone)
        memory(hub, students)
        arrived = count_arrivals(hub, students)
    print(f"Hand-ins collected and graded under the right name: {arrived} of {len(students)}")
    sys.exit(arrived != len(students))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30)
