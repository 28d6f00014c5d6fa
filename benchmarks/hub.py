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
from support.hub import NOTEBOOK, grades, sample_hub
from support.hub_loop import run_all
from support.hub_member import PATIENCE_SECONDS, RIGHT_MAE


def megabytes(processes) -> float:
    """Pages that processes share are counted once."""
    return sum(process.memory_full_info().pss for process in processes) / 2**20


def answer_and_run(student, path=NOTEBOOK) -> float:
    """Returns the moment of the first output, which is that of the cell with the imports."""
    notebook = student.read(path)
    student.open_notebook(path)
    outputs = []
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == "mae":
            cell["source"] = (
                f"def mae(y_true, y_pred):  # {student.username}\n    return {RIGHT_MAE}"
            )
        if cell["cell_type"] == "code":
            assert student.run(f"{cell['source']}\nprint('ran')").endswith("ran")
            outputs.append(time.perf_counter())
    student.save(path, notebook)
    return outputs[0]


def alone(hub) -> float:
    with chromium() as browser:
        started = time.perf_counter()
        page = hub.member("Alone 0").log_in_with(browser, at=hub.url)
        run_all(page)
        page.locator(".jp-OutputArea-output").first.wait_for(state="attached")
        print(f"Alone, in Chromium, login to first output: {since(started)}")
    student, started = hub.member("Alone 1"), time.perf_counter()
    seconds = answer_and_run(student.log_in()) - started
    print(f"Alone, through the API, login to first output: {seconds:.1f} s")
    for name in ("Alone 0", "Alone 1"):
        hub.command("hub", hub.root, "--withdraw", hub.member(name).username)
    return seconds


def together(students, seconds_alone: float) -> None:
    bell = threading.Barrier(len(students), timeout=2 * PATIENCE_SECONDS)
    finished = []

    def work(student) -> tuple[float, float]:
        try:
            started = time.perf_counter()
            first_output = answer_and_run(student.log_in()) - started
            finished.append(time.perf_counter() - started)
            bell.wait()
        except BaseException:
            bell.abort()
            raise
        started = time.perf_counter()
        student.hand_in()
        return first_output, time.perf_counter() - started

    with ThreadPoolExecutor(len(students)) as pool:
        waits, hand_ins = zip(*pool.map(work, students), strict=True)
    print(
        f"{len(students)} together, login to first output: median {statistics.median(waits):.0f} s,"
        f" last {max(waits):.0f} s ({max(waits) / seconds_alone:.1f} times one alone)"
    )
    print(f"{len(students)} together, the whole notebook run: last after {max(finished):.0f} s")
    print(f"{len(students)} together, Hand in: last receipt after {max(hand_ins):.1f} s")


def memory(hub, students) -> None:
    each = statistics.median(megabytes(student.processes()) for student in students)
    command, names = psutil.Process(hub.process.pid), {student.username for student in students}
    own = [p for p in [command, *command.children(recursive=True)] if p.username() not in names]
    before = megabytes(students[0].processes())
    answer_and_run(students[0], NOTEBOOK.replace("01-mae", "02-mse"))
    more = megabytes(students[0].processes()) - before
    print(f"Memory: a student with one notebook {each:.0f} MB, each further notebook {more:.0f} MB")
    print(f"Memory: the Hub, its proxy, launcher and service {megabytes(own):.0f} MB")


def count_arrivals(hub, students) -> int:
    started = time.perf_counter()
    hub.command("grade", hub.root, env={})
    print(f"Collect and grade: {since(started)}")
    marks = grades(hub.root)

    def has_arrived(username: str) -> bool:
        notebook = (hub.root / "submitted" / username / NOTEBOOK).read_text(encoding="utf-8")
        return f"# {username}\\n" in notebook and float(marks[username]["total"]) > 0

    return sum(has_arrived(student.username) for student in students)


def since(started: float) -> str:
    return f"{time.perf_counter() - started:.1f} s"


def main(count: int) -> None:
    if os.geteuid() != 0:
        sys.exit("A real Hub needs root, to make its accounts.")
    names = [f"Sample {number}" for number in range(count)]
    with tempfile.TemporaryDirectory() as scratch, sample_hub(Path(scratch)) as hub:
        print(f"{os.cpu_count()} cores, {psutil.cpu_percent(2):.0f}% busy with other work")
        started = time.perf_counter()
        hub.start([*names, "Alone 0", "Alone 1"])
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
