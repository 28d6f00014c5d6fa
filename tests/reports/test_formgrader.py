"""`regmetrics mark` in Chromium with no network, on a course that knows nothing of regmetrics."""

import shutil
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import nbformat
import psutil
import pytest
from playwright.sync_api import expect
from support import other_course
from support.browser import chromium, jupyter_server
from support.commands import command, run
from support.marks import read_csv
from support.moodle import download, row, worksheet

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


@pytest.fixture
def page():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def root(tmp_path):
    """Week 1 came through Moodle; week 2 was put in submitted/ by hand."""
    root = tmp_path / "course"
    other_course.make_course(root)
    other_course.submit(root, "pau", other_course.RIGHT | {"why": r"Since $\sqrt{x}$ grows."})
    words = root / "submitted/pau/week1/words.ipynb"
    entries = {"Ana Gil_101_assignsubmission_file/words.ipynb": words.read_bytes()}
    shutil.rmtree(words.parent)
    zipped = download(tmp_path / "all.zip", entries)
    sheet = worksheet(tmp_path / "sheet.csv", [row(101, "Ana Gil", maximum="22")])
    done = run("regmetrics", "grade", root, "--moodle", zipped, "--worksheet", sheet)
    assert "Grade left as it was" in done.stdout
    return root


def add_scripts(path):
    """As a notebook is left by stock `nbgrader autograde`, which keeps them."""
    notebook = nbformat.read(path, 4)
    kinds = {"text/html": SCRIPT, "application/javascript": "window.ran = 1"}
    outputs = [nbformat.v4.new_output("display_data", {kind: kinds[kind]}) for kind in kinds]
    notebook.cells += [
        nbformat.v4.new_markdown_cell(SCRIPT),
        nbformat.v4.new_raw_cell(SCRIPT),
        nbformat.v4.new_code_cell(outputs=outputs),
    ]
    nbformat.write(notebook, path)


def test_a_mark_given_in_formgrader_reaches_every_output(page, root, tmp_path):
    add_scripts(root / "autograded/ana-gil-101/week1/words.ipynb")
    requested, errors = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    with jupyter_server(command("regmetrics", "mark", root), tmp_path) as (address, token):
        page.goto(f"{address}?token={token}")
        page.get_by_text("Submission #1").click()
        expect(page.locator(".nbgrader_cell math msqrt")).to_be_visible()
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
        expect(page.locator("#why")).to_be_focused()
        for box, text in {"#why": "1.5", "#why-comment": "Say how fast", "#tidy": "1"}.items():
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(box, text)
                page.keyboard.press("Escape")
        page.screenshot(path=tmp_path / "formgrader.png", full_page=True)
        assert page.evaluate("window.ran") is None
        assert not errors
        assert all(url.startswith(address) for url in requested)

        [server] = [child for child in psutil.Process().children() if "mark" in child.cmdline()]
        listening = [one for one in server.net_connections() if one.status == psutil.CONN_LISTEN]
        assert listening and {one.laddr.ip for one in listening} <= {"127.0.0.1", "::1"}
        with pytest.raises(HTTPError, match="403"):
            build_opener(ProxyHandler({})).open(f"{address}api/contents/gradebook.db")

    assert "Nothing new" in run("regmetrics", "grade", root).stdout
    ana, pau = [row for row in read_csv(root / "grades.csv") if row["handed_in"] == "yes"]
    assert (ana["total"], ana["maximum"], ana["waiting"]) == ("10.5", "11", "0")
    assert (pau["assignment"], pau["waiting"]) == ("week2", "1")
    assert "<b>10.5</b>" in (root / "report.html").read_text(encoding="utf-8")
    [filled] = read_csv(root / "moodle/grades.csv")
    assert filled["Grade"] == "21.00" and "Say how fast" in filled["Feedback comments"]
    feedback = (root / "feedback/ana-gil-101/week1/feedback.html").read_bytes()
    assert b"Say how fast" in feedback
    with ZipFile(root / "moodle/feedback.zip") as archive:
        assert [archive.read(name) for name in archive.namelist()] == [feedback]


def test_mark_refuses_a_class_with_nothing_graded(folder):
    done = run("regmetrics", "mark", folder.root, check=False)
    assert done.returncode == 1 and done.stderr.endswith("run `regmetrics grade` first.\n")
