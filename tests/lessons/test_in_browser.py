"""A lesson in JupyterLab in Chromium, and its summary sheet on paper."""

import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect
from support.browser import OFFLINE_LAB, PATIENCE_MS, chromium, jupyter_server
from support.lessons import ROOT

from regmetrics.kit import plots
from regmetrics.kit.language import use_language

from subject.plots.summary import FILE_NAME


@pytest.fixture
def page():
    with chromium() as browser:
        # Tall enough for a whole lesson: JupyterLab draws only the cells in view.
        page = browser.new_page(viewport={"width": 1200, "height": 9000})
        page.set_default_timeout(PATIENCE_MS)
        yield page


@pytest.fixture
def lesson_address(tmp_path):
    shutil.copy(ROOT / "notebooks" / "03-rmse.ipynb", tmp_path)
    with jupyter_server(OFFLINE_LAB, tmp_path, cwd=tmp_path) as (address, token):
        yield f"{address}lab/tree/03-rmse.ipynb?token={token}"


def test_an_explorer_is_a_picture_until_it_runs_and_then_moves(page, lesson_address):
    page.goto(lesson_address)
    saved = page.get_by_alt_text("Nine small errors and one of 15 minutes")
    expect(saved).to_have_js_property("naturalHeight", 504, timeout=PATIENCE_MS)
    expect(page.get_by_role("slider")).to_have_count(0)

    page.get_by_text("| Idle").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_alt_text("one of 16 minutes")).to_be_visible(timeout=PATIENCE_MS)


@pytest.mark.parametrize("language", ["en", "ca", "es"])
def test_the_summary_fits_a_small_screen(page, language, tmp_path):
    use_language(language)
    try:
        sheet = new_output("display_data", {"text/html": plots.summary_sheet().body})
    finally:
        use_language("en")
    nbformat.write(new_notebook(cells=[new_code_cell(outputs=[sheet])]), tmp_path / "sheet.ipynb")
    with jupyter_server(OFFLINE_LAB, tmp_path, cwd=tmp_path) as (address, token):
        page.goto(f"{address}lab/tree/sheet.ipynb?token={token}")
        output = page.locator(".jp-OutputArea-output:has(table)")
        assert output.evaluate("box => box.clientWidth > 0 && box.scrollWidth <= box.clientWidth")


@pytest.mark.parametrize("language", ["en", "ca", "es"])
def test_the_summary_prints_on_one_page(page, language, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    use_language(language)
    try:
        plots.summary_sheet().save()
    finally:
        use_language("en")
    page.goto((tmp_path / FILE_NAME).as_uri())
    expect(page.get_by_text("root_mean_squared_error")).to_be_visible()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1
