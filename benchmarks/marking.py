"""Marking by keyboard in Chromium: the time from Enter until the next answer is painted.

Thirty answers are marked in a class of 30, and again once it has grown to 300. Each takes five
keys: a digit for each of the four criteria, and Enter, which saves and moves on.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measuring import measure
from playwright.sync_api import Page, sync_playwright
from sample_class import hand_in

from regmetrics.authoring.new_class import create_class

ANSWERS, KEYS, BUDGET_MS = 30, ["3", "2", "3", "1", "Enter"], 200
STOPWATCH = """
window.times = [];
const student = () => document.querySelector("#student").textContent;
let pressed, shown = student();
addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
new MutationObserver(() => {
  if (student() === shown) return;
  shown = student();
  requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - pressed)));
}).observe(document.querySelector("#panel"), { childList: true });
"""


def mark(page: Page, root: Path, count: int) -> list[float]:
    command = [sys.executable, "-m", "regmetrics", "mark", str(root)]
    no_browser = os.environ | dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"], "")
    with subprocess.Popen(command, env=no_browser, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://\S+", line) for line in server.stdout or [])
            page.goto(next(filter(None, found))[0])
            page.click("#mark .primary")
            page.wait_for_selector(".criterion input:focus")
            page.evaluate(f"() => {{ {STOPWATCH} }}")
            waiting = _waiting(page)
            for done in range(count):
                for key in KEYS:
                    page.keyboard.press(key)
                page.wait_for_function("(done) => times.length > done", arg=done)
            if _waiting(page) != waiting - count:
                raise SystemExit("Some marks were not saved")
            return list(page.evaluate("times"))
        finally:
            server.terminate()


def _waiting(page: Page) -> int:
    return int(page.get_attribute("#progress", "data-waiting") or 0)


def main() -> None:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        root, medians = create_class(Path(scratch, "class")).root, []
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for students in (range(30), range(30, 300)):
            hand_in(root, students, seed=1)
            measure("regmetrics", "grade", root)
            # The last answer of a class has none after it.
            times = mark(page, root, min(ANSWERS, len(students) - 1))
            medians.append(median(times))
            print(
                f"{students.stop:3} students, {len(KEYS)} keys an answer: median "
                f"{medians[-1]:.0f} ms, slowest {max(times):.0f} ms (budget {BUDGET_MS} ms)"
            )
    print(f"Ten times the students take {medians[1] / medians[0]:.1f} times as long")
    sys.exit(medians[1] > BUDGET_MS)


if __name__ == "__main__":
    main()
