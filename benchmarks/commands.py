"""The other things that a user waits for, each with its ratio to a floor from the same run."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from measuring import measure, show
from playwright.sync_api import sync_playwright

from regmetrics.course.template import COURSE_ROOT


def commands(scratch: Path) -> None:
    floor = measure("nbgrader", "--version")
    show("nbgrader --version", floor)
    costs = {
        "--help": measure("regmetrics", "--help"),
        "new": measure("regmetrics", "new", scratch / "class"),
        "new --lang ca": measure("regmetrics", "new", scratch / "classe", "--lang", "ca"),
        "handout": measure("regmetrics", "handout", scratch / "class"),
        "handout --standalone": measure("regmetrics", "handout", scratch / "class", "--standalone"),
        "solutions": measure(
            "regmetrics", "solutions", scratch / "class", scratch / "out", "--name", "A B"
        ),
        "due": measure("regmetrics", "due", scratch / "class", "2031-03-15"),
        "add --exam": measure("regmetrics", "add", scratch / "classe", "resit", "--exam"),
        "build, in a class": measure("regmetrics", "build", cwd=scratch / "class"),
        "build --check, in the repository": measure(
            "regmetrics", "build", "--check", cwd=COURSE_ROOT
        ),
        "demo": measure("regmetrics", "demo", scratch / "demo"),
    }
    for label, cost in costs.items():
        show(label, cost, f"{cost.wall / floor.wall:.2f}x nbgrader --version")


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
        commands(Path(scratch))
        learn(Path(scratch))


if __name__ == "__main__":
    main()
