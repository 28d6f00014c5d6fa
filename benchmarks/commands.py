"""The other things that a user waits for, each with its ratio to a floor from the same run."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np
import pandas as pd
import psutil
from downloads import SHAPES
from measuring import measure, show
from playwright.sync_api import sync_playwright
from sample_class import submission

from regmetrics.authoring.own_data.reading import MOST_ROWS
from regmetrics.course.template import COURSE_ROOT, PARTS
from regmetrics.kit.bank.question import ANSWER

# The fewest and the most rows that a challenge takes, roughly, with as many columns of numbers.
TABLES = {"small": (400, 3), "large": (MOST_ROWS, 18)}
PRACTICE_QUESTIONS = 40
_TIME_PRACTICE = f"""
from time import perf_counter
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

shell = InteractiveShell.instance()
shell.run_cell("from regmetrics import kit").raise_error()
for _ in range({PRACTICE_QUESTIONS}):
    with capture_output():
        started = perf_counter()
        shell.run_cell("kit.practice()").raise_error()
        seconds = perf_counter() - started
        shell.run_cell("{ANSWER} = '?'\\nkit.mark()").raise_error()
    print(seconds)
"""


def commands(scratch: Path) -> Iterator[tuple[str, list[object]]]:
    """Each label with its arguments. A command has run before the next is asked for."""
    root, both, handed_in = scratch / "class", scratch / "both", scratch / "all.zip"

    def copy(name: str) -> Path:
        return shutil.copytree(root, scratch / name)

    yield "--help", ["--help"]
    yield "new", ["new", root]
    yield "new --lang ca", ["new", scratch / "classe", "--lang", "ca"]
    yield "handout", ["handout", root]
    yield "handout --standalone", ["handout", root, "--standalone"]
    yield "solutions", ["solutions", root, scratch / "out", "--name", "A B"]
    yield "due", ["due", root, "2031-03-15"]
    yield "build, in a class", ["build", root]
    yield "add --exam", ["add", copy("exam"), "resit", "--exam"]
    yield "handout of that exam", ["handout", scratch / "exam", "--assignment", "resit"]
    for size, (rows, columns) in TABLES.items():
        data = ["--data", table(scratch / f"{size}.csv", rows, columns), "--target", "price"]
        yield f"add --data, {rows:,} rows", ["add", copy(size), "challenge", *data]
    yield f"add {PARTS[1]}", ["add", copy(both.name), PARTS[1]]
    yield "handout, both parts", ["handout", both]
    yield "build, both parts", ["build", both]
    yield "site, both parts", ["site", both]
    yield "the same again", ["site", both]
    yield "new --from, both parts", ["new", scratch / "next", "--from", both]
    # The samples are made from the repository's release, so the import asks first.
    first = download(handed_in, 30)
    yield "grade --download, 30 students", ["grade", root, "--download", first, "--yes"]
    again = download(scratch / "again.zip", 30, seed=2)
    yield "the same, with other work", ["grade", root, "--download", again, "--yes"]
    yield "undo of that import", ["undo", root]
    yield "demo", ["demo", scratch / "demo"]
    yield "build --check, in the repository", ["build", COURSE_ROOT, "--check"]


def table(path: Path, rows: int, columns: int) -> Path:
    chance = np.random.default_rng(0)
    features = pd.DataFrame(chance.normal(50, 10, (rows, columns))).add_prefix("measure_")
    price = features.sum(axis=1) + chance.normal(0, 20, rows)
    kind = chance.choice(["flat", "house", "studio"], rows)
    features.assign(kind=kind, price=price).round(1).to_csv(path, index=False)
    return path


def download(path: Path, students: int, seed: int = 1) -> Path:
    with ZipFile(path, "w") as archive:
        for number in range(1, students + 1):
            for file, content in submission(number, seed).items():
                archive.writestr(SHAPES["Moodle"].format(number=number, file=file), content)
    return path


def practice(scratch: Path) -> None:
    """Dealing questions in the lessons' folder of a handout with both parts."""
    shutil.unpack_archive(scratch / "both" / "handout.zip", home := scratch / "student")
    said = subprocess.check_output([sys.executable, "-c", _TIME_PRACTICE], cwd=home / "lessons")
    first, *others = map(float, said.split())
    later = f"then median {median(others) * 1000:.0f} ms, slowest {max(others) * 1000:.0f} ms"
    print(f"{'practice, the first question':46}{first:8.2f} s  {later}")


def learn(scratch: Path) -> None:
    if not shutil.which("chromium"):
        print("learn is not timed: it needs Chromium on PATH")
        return
    settings = {"JUPYTER_RUNTIME_DIR": str(scratch / "runtime"), "JUPYTER_PORT": "0"}
    settings |= dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"], "")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        server = psutil.Popen(
            [sys.executable, "-m", "regmetrics", "learn", scratch / "mine"],
            env=os.environ | settings | {"JUPYTER_CONFIG_DIR": str(scratch / "config")},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            while server.poll() is None and not any(scratch.glob("runtime/jpserver-*-open.html")):
                time.sleep(0.05)
            serving = time.perf_counter() - started
            page.goto(next(scratch.glob("runtime/jpserver-*-open.html")).as_uri())
            page.get_by_text("| Idle").wait_for()
            page.locator(".jp-CodeCell .cm-content").first.click()
            while not page.locator(".jp-OutputArea-output").count():
                page.keyboard.press("Shift+Enter")
                page.wait_for_timeout(50)
            total = time.perf_counter() - started
            print(f"{'learn, to the first output':46}{total:8.2f} s  serving after {serving:.2f} s")
        finally:
            server.terminate()
            server.wait()


def main() -> None:
    os.environ["BROWSER"] = "true"
    with TemporaryDirectory() as scratch:
        floor = measure("nbgrader", "--version")
        show("nbgrader --version", floor)
        for label, arguments in commands(Path(scratch)):
            cost = measure("regmetrics", *arguments)
            show(label, cost, f"{cost.wall / floor.wall:.2f}x nbgrader --version")
        practice(Path(scratch))
        learn(Path(scratch))


if __name__ == "__main__":
    main()
