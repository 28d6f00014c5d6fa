"""Closing an exam that nobody has handed in. Each student saves just before, and some servers die.

The Hub, its proxy, the service and each student's server are real. The aim for 100 students is
under 30 s on 2 cores, with nothing lost.

As root: .venv/bin/python benchmarks/hub_exam.py [STUDENTS [DEAD_SERVERS]]
"""

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.hub import command, sample_hub
from support.hub_exam import EXAM, counted_work, write_in_exam
from support.hub_member import wait_for

from regmetrics.hub.service.exchange.boxes import Exchange

SITTING = f"teach/students?assignment={EXAM}"


def last_words(student) -> str:
    return f"last saved by {student.username}."


def main(class_size: int = 100, dead: int = 5) -> None:
    if os.geteuid() != 0:
        sys.exit("A real Hub needs root, to make its accounts.")
    names = [f"Sample {number}" for number in range(class_size)]
    with (
        tempfile.TemporaryDirectory() as scratch,
        sample_hub(Path(scratch)) as hub,
        ThreadPoolExecutor(4) as pool,
    ):
        command("add", hub.root, EXAM, "--exam")
        hub.start(names)
        students = list(pool.map(lambda name: hub.member(name).log_in(), names))
        teacher, exchange = hub.member("Teacher"), Exchange(hub.root)
        assert teacher.is_let_in()
        print(f"{os.cpu_count()} cores, {psutil.cpu_percent(2):.0f}% busy with other work")
        teacher.press("hand-ins-are", teacher.visit(SITTING))
        started = time.perf_counter()
        with ThreadPoolExecutor(class_size) as everybody:
            given = sum(page.ok for page in everybody.map(lambda one: one.visit(""), students))
        print(f"Given the exam at once: {given}, in {time.perf_counter() - started:.1f} s")
        list(pool.map(lambda student: student.visit(""), students))

        page = teacher.visit(SITTING)
        list(pool.map(lambda student: write_in_exam(student, last_words(student)), students))
        for process in [process for student in students[:dead] for process in student.processes()]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        started = time.perf_counter()
        teacher.press("hand-ins-are", page)
        boxes = [exchange.box(student.username) for student in students]
        wait_for(lambda: all(box.seat(EXAM).collected_for for box in boxes), "the close", 600)
        elapsed = time.perf_counter() - started
        whole = sum(last_words(each) in counted_work(hub.root, each) for each in students)
    print(f"Closing for {class_size} students, {dead} with a dead server: {elapsed:.1f} s")
    print(f"Handed in with their last save: {whole} of {class_size}")
    sys.exit(whole != class_size)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
