"""The whole loop in Chromium, for a teacher and two students. Screenshots go to tmp_path."""

import pytest

pytest.importorskip("jupyterhub", reason="a real Hub needs the extra `hub`")
from playwright.sync_api import expect
from support.browser import chromium
from support.hub import ASSIGNMENT, PATIENCE_SECONDS, run_all, sample_hub, wait_for, wait_for_kernel

from regmetrics.course.notebooks import lessons
from regmetrics.kit.language import catalogue

LANGUAGE = "ca"
ROSTER = ["Nom;Cognoms", "Núria;Sample", "", "Omar;Sample"]
COMMENT = "Say in which units the error is."


@pytest.fixture
def hub(environment, tmp_path):
    with sample_hub(environment, tmp_path, LANGUAGE) as hub:
        hub.start(ROSTER)
        yield hub


@pytest.fixture
def browser():
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with chromium() as browser:
        yield browser


def follow(page, link):
    with page.context.expect_page() as opened:
        page.get_by_role("link", name=link).click()
    return opened.value


def open_from_file_browser(page, *names):
    for name in names:
        page.locator(".jp-DirListing-itemText").get_by_text(name, exact=True).dblclick()


def answer_mae(page, member, body):
    page.locator(".jp-BreadCrumbs-home").click()
    open_from_file_browser(page, ASSIGNMENT, "01-mae.ipynb")
    cell = page.locator(".jp-Notebook:visible .cm-content", has_text="def mae(")
    cell.fill(f"def mae(y_true, y_pred):\n    return {body}")
    run_all(page)

    def saved_cells():
        page.keyboard.press("Control+s")
        page.wait_for_timeout(1000)
        cells = [c for c in member.notebook("01-mae")["cells"] if c["cell_type"] == "code"]
        return cells[-1]["outputs"] and cells

    outputs = [output for cell in wait_for(saved_cells, "the run") for output in cell["outputs"]]
    assert "error" not in [output["output_type"] for output in outputs]


def hand_in(page):
    page.get_by_role("menuitem", name="Nbgrader").click()
    menu = page.locator(".lm-Menu")
    expect(menu.get_by_role("menuitem")).to_have_text(["Assignment List"])
    menu.get_by_text("Assignment List").click()
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#submitted_assignments_list")).to_contain_text("UTC")


def test_from_login_to_feedback(hub, browser, tmp_path):
    def screenshot(page, name):
        page.screenshot(path=tmp_path / f"{name}.png")

    nuria, omar = hub.member("Núria Sample"), hub.member("Omar Sample")
    title = lessons(LANGUAGE)["00-start"].cells[0].source.splitlines()[0].lstrip("# ")
    pages = {}
    for student, body in [
        (nuria, "(y_true - y_pred).abs().mean()"),
        (omar, "(y_true - y_pred).mean()"),
    ]:
        page = pages[student] = student.log_in_with(browser)
        expect(page.locator(".jp-Notebook h1").first).to_contain_text(title)
        expect(page.get_by_role("menuitem", name="Fitxer")).to_be_visible()
        wait_for_kernel(page)
        screenshot(page, "0-first-lesson")
        answer_mae(page, student, body)
        screenshot(page, "1-exercises")
        hand_in(page)
        screenshot(page, "2-handed-in")

    desk = hub.member("Teacher").log_in_with(browser)
    expect(desk.get_by_text("2 of 2 have handed in")).to_be_visible()
    slips = follow(desk, "Login slips")
    expect(slips.get_by_text(nuria.password)).to_be_visible()
    expect(slips.get_by_text(catalogue(LANGUAGE).gettext("Password"), exact=True)).to_have_count(2)
    screenshot(slips, "3-slips")
    desk.get_by_role("button", name="Collect and grade").click()
    expect(desk.get_by_role("status")).to_contain_text("Submissions graded: 2")
    screenshot(desk, "4-graded")
    automatic = float(hub.grades()[nuria.username]["total"])
    assert automatic > float(hub.grades()[omar.username]["total"]) == 0

    formgrader = follow(desk, "Mark the written answers")
    formgrader.get_by_role("link", name=ASSIGNMENT).click()
    formgrader.get_by_role("link", name="05-project").click()
    her_row = formgrader.locator("tr", has_text="Sample, Núria")
    her_row.get_by_role("link", name="Submission #").click()
    formgrader.wait_for_load_state("networkidle")
    for field, text in [("input.score", "1"), ("textarea.comment", COMMENT)]:
        with formgrader.expect_response(lambda response: response.request.method == "PUT"):
            formgrader.locator(field).last.fill(text)
            formgrader.locator(field).last.blur()
    screenshot(formgrader, "5-marking")

    desk.get_by_role("button", name="Return feedback").click()
    expect(desk.get_by_role("status")).to_contain_text("fetch their feedback: 2")
    assert float(hub.grades()[nuria.username]["total"]) == automatic + 1
    report = follow(desk, "Class report")
    expect(report.get_by_role("link", name="Núria Sample").first).to_be_visible()
    screenshot(report, "6-report")
    report.get_by_role("link", name="Núria Sample").first.click()
    expect(report.get_by_text(COMMENT)).to_be_visible()

    for student, page in pages.items():
        page.get_by_role("button", name="Fetch Feedback").click()
        page.get_by_text("view feedback").click()
        open_from_file_browser(page, "feedback.html")
        feedback = page.frame_locator(".jp-HTMLViewer iframe").locator("body")
        expect(feedback).to_contain_text("Núria Sample" if student is nuria else "Omar Sample")
        assert (COMMENT in feedback.inner_text()) == (student is nuria)
        screenshot(page, "7-feedback")
