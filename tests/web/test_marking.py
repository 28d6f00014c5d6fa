"""Marking in Chromium when things go wrong, on a course that knows nothing of regmetrics."""

import shutil
import subprocess
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect
from support import other_course
from support.accessibility import barriers
from support.browser import OFFLINE_LAB, jupyter_server
from support.commands import command, gradebook, run
from support.handing_in import stored_class
from support.teachers_page import SCRIPT, mark_server, press

WHY = ("why", "words", "week1")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("marking") / "course"
    other_course.make_course(root)
    (root / "nbgrader_config.py").write_text(
        "from regmetrics.grading.plugin import confine\nconfine(get_config())"
    )
    shown = f"from IPython.display import HTML, display\ndisplay(HTML({SCRIPT!r}))\n"
    for student, answers in {
        "ana": {"why": r"First $\sqrt{x}$"},
        "pau": {"why": SCRIPT, "count": shown + "def count(text):\n    return {}"},
    }.items():
        other_course.submit(root, student, other_course.RIGHT | answers)
    run("regmetrics", "grade", root)
    return root


@pytest.fixture
def root(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def open_question(page, address, cell="why"):
    page.goto(address)
    page.goto(f"{address.partition('?')[0]}mark?assignment=week1&question=words/{cell}")


def saved(root, student="ana", cell=WHY):
    with gradebook(root) as book:
        grade = book.find_grade(*cell, student)
        return grade.manual_score, book.find_comment(*WHY, student).manual_comment


def test_added_cells_are_shown_with_their_output(page, root):
    path = root / "submitted/ana/week1/words.ipynb"
    notebook = nbformat.read(path, 4)
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nprint(6 * 7)"
    large = "import pandas as pd\nprint('row\\n' * 40)\npd.DataFrame([[10**12] * 15])"
    for source in (large, plot):
        notebook.cells.insert(4, nbformat.from_dict(notebook.cells[1] | {"source": source}))
    nbformat.write(notebook, path)
    run("regmetrics", "grade", root)
    with mark_server(root) as (_server, address):
        for question in ("count-poem", "tidy"):
            open_question(page, address, question)
            expect(page.locator("#answer")).to_contain_text("print(6 * 7)")
            expect(page.locator("#answer .output").first).to_have_text("42")
            expect(page.locator("#answer .output img")).to_be_visible()
        assert barriers(page) == []
        # On a wide table the arrows scroll it, and do not lead to the next answer.
        table = page.locator("#answer table")
        table.press("ArrowRight")
        expect(table).not_to_have_js_property("scrollLeft", 0)


def test_a_stale_tab_and_a_second_tab_are_refused(page, root):
    with mark_server(root) as (_server, address):
        open_question(page, address)
        expect(page.locator("#answer msqrt")).to_be_visible()
        other = page.context.new_page()
        other.goto(page.url)

        page.keyboard.type("2,5\n")
        expect(page.locator("#failure")).to_contain_text("2,5 is not between 0 and 2")
        assert saved(root) == (None, None)
        page.fill("#score", "0,5")
        expect(page.locator("#failure")).to_be_visible()
        page.fill("#comment", "Thin")
        expect(page.locator("#saving")).to_contain_text("Saved")

        other.keyboard.type("2\n")
        expect(other.locator("#refused")).to_contain_text("changed elsewhere")
        expect(other.locator("#score")).to_have_value("0.5")
        other.keyboard.press("Escape")
        other.keyboard.press("Enter")
        expect(other.locator("#unfinished")).to_contain_text("use or discard")
        other.click("#discard-typed")

        other_course.submit(root, "ana", other_course.RIGHT | {"why": "Second thoughts"})
        run("regmetrics", "grade", root)
        page.fill("#comment", "Meant for the first")
        expect(page.locator("#refused")).to_contain_text("answer has changed")
        expect(page.locator("#refused")).to_contain_text("Meant for the first")
        expect(page.locator("#answer .written")).to_have_text("Second thoughts")
        expect(page.locator("#score")).to_be_empty()
        expect(page.locator(".earlier")).to_contain_text("had 0.5 out of 2. Thin")
        assert barriers(page) == []
        assert saved(root) == (None, None)


def test_a_failed_save_is_shown_and_keeps_the_text(page, root):
    with mark_server(root) as (_server, address):
        open_question(page, address)
    page.keyboard.type("1,5")
    press(page, "ArrowDown")
    page.keyboard.type("Typed in the dark\n")
    expect(page.locator("#failure")).to_contain_text("Not saved")
    expect(page.locator("#student")).to_have_text("ana")
    expect(page.locator("#comment")).to_have_value("Typed in the dark\n")

    port = ["--port", urlsplit(address).port]
    with mark_server(root, *port):
        expect(page.locator("#saving")).to_contain_text("Saved")
        assert saved(root) == (1.5, "Typed in the dark")
    page.keyboard.type("Twice")
    expect(page.locator("#failure")).to_be_visible()
    context, url = page.context, page.url
    page.close()
    with mark_server(root, *port):
        page = context.new_page()
        page.goto(url)
        expect(page.locator("#refused")).to_contain_text("Typed in the dark Twice")
        page.click("#use-typed")
        expect(page.locator("#saving")).to_contain_text("Saved")
    assert saved(root) == (1.5, "Typed in the dark\nTwice")


def test_marking_while_the_class_is_graded_loses_nothing(page, root):
    for student in ("ana", *(f"new-{number}" for number in range(6))):
        answers = {"why": r"First $\sqrt{x}$", "numbers": "numbers = [3, 1, 2]  # Again"}
        other_course.submit(root, student, other_course.RIGHT | answers)
    with mark_server(root) as (_server, address):
        open_question(page, address)
        page.fill("#score", "1")
        with subprocess.Popen(command("regmetrics", "grade", root)) as grading:
            while grading.poll() is None:
                page.type("#comment", "x")
                expect(page.locator("#saving")).to_contain_text("Saved")
        assert grading.returncode == 0
        assert saved(root) == (1, page.input_value("#comment"))


def test_overruling_with_names_hidden(page, root):
    with mark_server(root) as (_server, address):
        open_question(page, address, "count-easy")
        press(page, "ArrowRight")
        expect(page.locator("#answer")).to_contain_text("return {}")
        expect(page.locator(".verdict")).to_contain_text("KeyError")
        with page.context.expect_page() as opened:
            page.get_by_text("The whole notebook").click()
        expect(opened.value.locator("main")).to_contain_text("<script>")
        assert barriers(opened.value) == []
        press(page, "ArrowLeft")
        expect(page.locator("#student")).to_have_text("ana")
        page.keyboard.type("0\n")
        expect(page.locator("#student")).to_have_text("pau")
        press(page, "Alt+n")
        expect(page.locator("#student")).to_have_text("Answer 1")
        page.reload()
        labels = page.locator(".strip i").evaluate_all("all => all.map(each => each.title)")
        assert sorted(labels) == ["Answer 1: 0", "Answer 2: 0"]
        assert barriers(page) == []

    run("nbgrader", "generate_feedback", "week1", "--force", cwd=root)
    page.goto((root / "feedback/ana/week1/feedback.html").as_uri())
    expect(page.locator("article").first).to_contain_text("The teacher's decision")
    expect(page.locator("article").first).not_to_contain_text("Not right")


def test_a_small_laptop_shows_the_whole_rubric_and_the_button(page, tmp_path):
    page.set_viewport_size({"width": 1366, "height": 650})
    with mark_server(stored_class(1, tmp_path / "class")) as (_server, address):
        page.goto(address)
        page.goto(f"{address.partition('?')[0]}mark")
        expect(page.locator(".criterion")).to_have_count(4)
        expect(page.locator(".level").last).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".foot button")).to_be_in_viewport(ratio=0.99)
        assert barriers(page) == []
        page.press("#questions summary", "Enter")
        expect(page.locator("#questions nav")).to_be_visible()
        assert barriers(page) == []
        page.press("#show-keys", "Enter")
        expect(page.locator("#keys")).to_be_visible()
        assert barriers(page) == []


def test_stock_formgrader_opens_the_class_and_runs_no_students_script(page, root, tmp_path):
    lab = [*OFFLINE_LAB, "--IdentityProvider.cookie_options=path=/", "--log-level=ERROR"]
    with gradebook(root) as book:
        notebook = book.find_submission_notebook("words", "week1", "pau").id
        book.find_comment(*WHY, "pau").manual_comment = SCRIPT
        book.db.commit()
    with jupyter_server(lab, tmp_path, cwd=root) as (address, token):
        tab = page.context.browser.new_page()
        ran = []
        tab.expose_function("ran", lambda: ran.append(True))
        tab.route(lambda url: not url.startswith(address), lambda route: route.abort())
        tab.goto(f"{address}formgrader/submissions/{notebook}/?token={token}")
        expect(tab.locator("#why-comment")).to_have_value(SCRIPT)
        button = f"{address}formgrader/api/assignment/week1/generate_feedback?token={token}"
        assert tab.request.post(button).json()["success"]
        assert not ran
    for name in ("feedback.html", "words.html"):
        page.goto((root / "feedback/pau/week1" / name).as_uri())
        expect(page.locator(".comment")).to_contain_text(SCRIPT)
