"""A teacher's and a student's day on Windows: the real one, or Wine's on Linux. A Mac runs it too.

Each notebook starts a Python from cold there, so the tests share one small class, in order.
"""

import html
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from threading import Thread
from zipfile import ZipFile

import nbformat
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright
from support.browser import chromium
from support.commands import ASSIGNMENT, marks, record, run
from support.handing_in import Notebook
from support.marks import read_csv
from support.moodle import download, row, worksheet
from support.teachers_page import press

from regmetrics.course.template import COURSE_ROOT
from regmetrics.files import read_files

IS_WINE = sys.platform == "linux"
WINE = ["sh", COURSE_ROOT / "scripts/wine.sh"]
PYTHON = [*WINE, "python"] if IS_WINE else [sys.executable]
PATIENCE_SECONDS = 600
HANDOUT = ["-m", "regmetrics", "handout", "."]
# Windows's own encoding has the accent and lacks the rest.
CLASS, NOTE = "Classe d'Àlex 100% 数", "L'error és ≤ 3 € 数"
NAMES = {101: "Núria Gil", 102: "Łukasz Mas", 103: "Zoe Roig"}
NURIA, LUKASZ, ZOE = "nuria-gil-101", "mas-102", "zoe-roig-103"
CROWD = """import os, subprocess
program = "cmd" if os.name == "nt" else "cat"
[one.wait() for one in [subprocess.Popen(program, stdin=subprocess.PIPE) for _ in range(6)]]
"""

only_windows = pytest.mark.skipif(sys.platform == "darwin", reason="a Mac locks no file")


@contextmanager
def started(*arguments, cwd, in_wine=None):
    """Python, running in `cwd`. Paths in its arguments must be relative, as Wine's are not ours."""
    # Wine takes the encoding of file names from the locale, and needs pipes for Python's streams.
    with subprocess.Popen(
        [*PYTHON, *arguments],
        cwd=cwd,
        env=os.environ | {"LC_ALL": "C.UTF-8"} | (in_wine or {}) if IS_WINE else None,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="cp1252",
        errors="replace",
    ) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                _end(process)


def _end(process):
    if IS_WINE:
        subprocess.run([*WINE, "stop"], check=True)
        return
    for each in [*psutil.Process(process.pid).children(recursive=True), process]:
        with suppress(psutil.Error):
            each.kill()


def python(*arguments, cwd, status=0):
    with started(*arguments, cwd=cwd) as process:
        said, _ = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == status and "Traceback" not in said, said
    return said


def grade(root, *options, status=0):
    return python(
        "-m", "regmetrics", "grade", ".", "--unconfined", *options, cwd=root, status=status
    )


def address_from(server):
    said = []
    for line in server.stdout:
        said.append(line)
        if found := re.search(r"http://127\.0\.0\.1:\d+/\S*token=\w+", line):
            # A server stops when nobody reads what it prints.
            Thread(target=server.stdout.read, daemon=True).start()
            return found[0]
    raise AssertionError("".join(said))


@contextmanager
def held_open(name, cwd):
    """Another program has the file open until the block ends."""
    hold = f"file = open({name!r}); print('open', flush=True); input()"
    with started("-c", hold, cwd=cwd) as holder:
        assert holder.stdout.readline().strip() == "open"
        yield
        holder.communicate("\n")


def work(number, notebook):
    return {
        f"{NAMES[number]}_{number}_assignsubmission_file/{notebook.name}.ipynb": bytes(notebook)
    }


def mae(body):
    notebook = Notebook(language="ca")
    return notebook.set("mae", f"def mae(y_true, y_pred):\n    {body}")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    options = ["--lang", "ca", "--seed", "practice", "--due", "2027-03-22 23:59"]
    python("-m", "regmetrics", "new", CLASS, *options, cwd=folder)
    yield folder / CLASS
    if IS_WINE:
        subprocess.run([*WINE, "stop"], check=True)


@pytest.fixture(scope="module")
def graded(root):
    project = Notebook("05-project", language="ca").set("project-recommendation", NOTE)
    endless = mae("while True: pass")
    entries = work(101, project) | work(102, endless)
    entries |= work(103, mae("return (y_true - y_pred).mean()").add("mae", CROWD))
    download(root.parent / "all.zip", entries)
    rows = [row(number, name, maximum="100") for number, name in NAMES.items()]
    worksheet(root.parent / "sheet.csv", rows, "ca")
    # One process at most, since Wine misreports the processor time of several.
    with (root / "nbgrader_config.py").open("a") as config:
        config.write("c.RegMetrics.cell_seconds = 3\nc.RegMetrics.processes = 1\n")
    shutil.copytree(root, root.parent / "untouched")
    grade(root, "--download", "../all.zip", "--worksheet", "../sheet.csv")
    return root


@pytest.fixture(scope="module")
def page():
    expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 2)
    with chromium() if IS_WINE else sync_playwright() as opened:
        browser = opened if IS_WINE else opened.chromium.launch()
        page = browser.new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000 / 2)
        yield page


def test_a_new_class_is_the_one_that_linux_makes(root, tmp_path):
    run("regmetrics", "new", tmp_path, "--lang", "ca", "--seed", "practice")
    for part in ("source", "release", "lessons"):
        assert read_files(root / part) == read_files(tmp_path / part)


def test_the_marks_are_those_of_linux(graded):
    ours, other = marks(graded), graded.parent / "untouched"
    assert set(ours) == {NURIA, LUKASZ, ZOE}
    assert sum(filter(None, ours[NURIA].values())) > sum(filter(None, ours[ZOE].values())) > 0
    if IS_WINE:
        files = ["--download", "../all.zip", "--worksheet", "../sheet.csv"]
        run("regmetrics", "grade", ".", *files, cwd=other)
        assert ours == marks(other)
        for name in ("grades.csv", "moodle/grades.csv"):
            assert read_csv(graded / name) == read_csv(other / name)


def test_the_limits_hold(graded):
    def notes(student):
        return {note.kind for note in record(graded, student).notebooks["01-mae"].notes}

    assert "time" in notes(LUKASZ) and "processes" in notes(ZOE)


def test_a_function_that_never_returned_is_stopped_sooner_the_next_time(tmp_path):
    script = """if True:
        import time
        from regmetrics.execution.alarm import Alarm, TimeLimit
        def endless():
            while True: pass
        alarm = Alarm({"<string>"})
        for seconds in (1, 10_000):
            try:
                with alarm.after(seconds):
                    endless()
            except TimeLimit:
                print("stopped")
        with alarm.after(0.3):
            time.sleep(1)
    """
    assert python("-c", script, cwd=tmp_path).split() == ["stopped", "stopped"]


def test_read_only_files_give_way_to_new_work(graded):
    for part in ("autograded", "feedback"):
        for path in (graded / part / ZOE).rglob("*.*"):
            path.chmod(0o444)
    download(graded.parent / "again.zip", work(103, mae(f"return 0  # {NOTE}")))
    grade(graded, "--download", "../again.zip")
    kept = nbformat.read(graded / "autograded" / ZOE / ASSIGNMENT / "01-mae.ipynb", 4)
    assert any(NOTE in cell.source for cell in kept.cells)


@only_windows
def test_a_file_that_is_open_elsewhere_is_named_and_kept(graded):
    (graded / "grades.csv").write_text("As Excel has it")
    with held_open("grades.csv", cwd=graded):
        said = grade(graded, status=1)
    assert "grades.csv cannot be written: if it is open" in said
    assert (graded / "grades.csv").read_text() == "As Excel has it"
    assert not (graded / ".draft").exists()


def test_the_teacher_grades_marks_and_takes_the_files_on_the_page(graded, page):
    with started("-m", "regmetrics", "mark", ".", "--unconfined", cwd=graded) as server:
        page.goto(address_from(server))
        download(graded.parent / "més.zip", work(102, Notebook(language="ca")))
        page.set_input_files("#files", [graded.parent / name for name in ("més.zip", "sheet.csv")])
        page.click("#start")
        expect(page.locator("progress")).to_be_visible()
        assert "Another command is working" in python(*HANDOUT, cwd=graded, status=1)
        expect(page.locator("#return a.button").first).to_be_visible()

        page.click("#mark .primary")
        expect(page.locator("#student")).to_have_text(NAMES[101])
        expect(page.locator("#answer")).to_contain_text(NOTE)
        press(page, "3", "2", "1", "0")
        page.keyboard.type(NOTE)
        press(page, "Enter")
        page.click("#finished a")
        page.click("#prepare")
        with page.expect_download() as taken:
            page.click("#return a.button[href*='moodle'][href*='grades.csv']")
        assert [one["Nom complet"] for one in read_csv(taken.value.path())] == [*NAMES.values()]
    assert sum(filter(None, marks(graded)[LUKASZ].values())) == 16
    feedback = graded / "feedback" / NURIA / ASSIGNMENT / "feedback.html"
    assert NOTE in html.unescape(feedback.read_text(encoding="utf-8"))


def test_a_student_starts_the_handout_and_has_an_answer_checked(root, page):
    python(*HANDOUT, cwd=root)
    with ZipFile(root / "handout.zip") as archive:
        archive.extractall(home := root.parent / "El curs de Núria")
    (home / ASSIGNMENT / "01-mae.ipynb").write_bytes(bytes(Notebook(language="ca")))
    # Under Wine pip takes many minutes to unpack the libraries, so it is shown a copy of them.
    libraries = {
        "PYTHONPATH": r"C:\venv\Lib\site-packages",
        "JUPYTER_PATH": r"C:\venv\share\jupyter",
        "JUPYTERLAB_DIR": r"C:\venv\share\jupyter\lab",
        "PIP_NO_INDEX": "1",
    }
    options = ["--no-browser", "--LabApp.news_url=None"]
    with started("start.py", *options, cwd=home, in_wine=libraries) as server:
        address = address_from(server)
        page.set_viewport_size({"width": 1200, "height": 9000})
        page.goto(re.sub(r"/lab\S*\?", f"/lab/tree/{ASSIGNMENT}/01-mae.ipynb?", address))
        page.locator(".jp-Toolbar-kernelName", has_text="ipykernel").wait_for()
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
        page.locator(".lm-MenuBar-item").nth(3).click()
        page.locator(".lm-Menu-item[data-command='runmenu:run-all']").click()
        expect(page.locator(".jp-OutputArea-output").last).to_contain_text("6 de 6")
        expect(page.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(0)
