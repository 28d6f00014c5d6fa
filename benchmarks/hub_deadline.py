"""A deadline's last minute: hand-ins arrive at a steady rate, whether or not the last are done.

The Hub, its proxy, the service and each student's server are real. A machine holds fewer servers
than there are hand-ins, so each student hands in several times.

As root: .venv/bin/python benchmarks/hub_deadline.py [HAND_INS [STUDENTS]]
"""

import json
import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.hub import ASSIGNMENT, NOTEBOOK, hand_ins, sample_hub
from support.hub_member import RIGHT_MAE

SECONDS = 60


def get_ready(student):
    student.log_in().answer_mae(NOTEBOOK, f"{RIGHT_MAE}  # {student.username}")
    student.visit("")
    return student


def hand_in(student, at: float) -> tuple[str | None, float]:
    """The time on the receipt, if there is one, and the wait for the page that shows it."""
    time.sleep(max(0, at - time.perf_counter()))
    token = student.session.cookies.get("_xsrf", path=urlsplit(student.class_url).path)
    form = {"_xsrf": token, "assignment": ASSIGNMENT}
    page = student.session.post(f"{student.class_url}hand-in", form)
    return parse_qs(urlsplit(page.url).query).get("received", [None])[0], time.perf_counter() - at


def is_stored(hub, student, receipt: str | None) -> bool:
    released = sorted(path.name for path in (hub.root / "release" / ASSIGNMENT).glob("*.ipynb"))
    kept = [path for path in hand_ins(hub.root, student.username) if path.name == receipt]
    files = {path.name: json.loads(path.read_bytes()) for k in kept for path in k.glob("*.ipynb")}
    return sorted(files) == released and f"# {student.username}" in str(files["01-mae.ipynb"])


def main(count: int = 1000, class_size: int = 100) -> None:
    if os.geteuid() != 0:
        sys.exit("A real Hub needs root, to make its accounts.")
    names = [f"Sample {number}" for number in range(class_size)]
    with tempfile.TemporaryDirectory() as scratch, sample_hub(Path(scratch)) as hub:
        hub.start(names)
        with ThreadPoolExecutor(4) as pool:
            students = list(pool.map(get_ready, map(hub.member, names)))
        print(f"{os.cpu_count()} cores, {psutil.cpu_percent(2):.0f}% busy with other work")
        senders = [students[number % class_size] for number in range(count)]
        started = time.perf_counter()
        moments = [started + SECONDS * number / count for number in range(count)]
        with ThreadPoolExecutor(class_size) as pool:
            receipts, waits = zip(*pool.map(hand_in, senders, moments), strict=True)
        elapsed = time.perf_counter() - started
        stored = sum(is_stored(hub, *pair) for pair in zip(senders, receipts, strict=True))
    print(f"{count} hand-ins by {class_size} students in {SECONDS} s: done after {elapsed:.0f} s")
    print(
        f"Wait for a receipt: median {statistics.median(waits):.2f} s, longest {max(waits):.1f} s"
    )
    print(f"With a receipt, and stored whole under the right name: {stored} of {count}")
    sys.exit(stored != count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
