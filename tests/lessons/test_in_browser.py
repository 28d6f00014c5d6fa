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
from regmetrics.kit.language import speaking

from subject.plots.summary import FILE_NAME

LANGUAGES = ["en", "ca", "es"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    # Tall enough for a whole lesson: JupyterLab draws only the cells in view.
    with browser.new_page(viewport={"width": 1200, "height": 9000}) as page:
        page.set_default_timeout(PATIENCE_MS)
        yield page


@pytest.fixture(scope="module")
def address_of(tmp_path_factory, forked_kernels):
    """Of a lesson, or of a notebook that shows the summary in each language."""
    root, cells = tmp_path_factory.mktemp("lab"), []
    shutil.copy(ROOT / "notebooks" / "03-rmse.ipynb", root)
    for language in LANGUAGES:
        with speaking(language):
            sheet = new_output("display_data", {"text/html": plots.summary_sheet()._repr_html_()})
        cells.append(new_code_cell(outputs=[sheet]))
    nbformat.write(new_notebook(cells=cells), root / "sheets.ipynb")
    with jupyter_server(OFFLINE_LAB, root, cwd=root) as (address, token):
        yield lambda name: f"{address}lab/workspaces/{name}/tree/{name}.ipynb?token={token}"


def test_an_explorer_moves_while_its_kernel_lives_and_is_otherwise_a_picture(page, address_of):
    page.goto(address_of("03-rmse"))
    saved = page.get_by_alt_text("Nine small errors and one of 15 minutes")
    expect(saved).to_have_js_property("naturalHeight", 504, timeout=PATIENCE_MS)
    expect(page.get_by_role("slider")).to_have_count(0)

    page.get_by_text("| Idle").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_alt_text("one of 16 minutes")).to_be_visible(timeout=PATIENCE_MS)
    expect(saved).to_be_hidden(timeout=PATIENCE_MS)

    last_prompt = page.locator(".jp-CodeCell .jp-InputPrompt").last
    expect(last_prompt).to_have_text(re.compile(r"\[\d+\]"), timeout=PATIENCE_MS)
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("Control+s")
    page.get_by_role("menuitem", name="Kernel", exact=True).click()
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.get_by_text("Shut Down Kernel", exact=True).click()
    page.reload()
    error = page.get_by_text("model not found")
    error.wait_for(state="attached")
    expect(saved).to_be_visible(timeout=PATIENCE_MS)
    expect(error).to_be_hidden()


def test_the_summary_fits_a_small_screen(page, address_of):
    page.goto(address_of("sheets"))
    outputs = page.locator(".jp-OutputArea-output:has(table)")
    expect(outputs).to_have_count(len(LANGUAGES), timeout=PATIENCE_MS)
    for output in outputs.all():
        assert output.evaluate("box => box.clientWidth > 0 && box.scrollWidth <= box.clientWidth")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_summary_prints_on_one_page(page, language, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with speaking(language):
        plots.summary_sheet().save()
    page.goto((tmp_path / FILE_NAME).as_uri())
    expect(page.get_by_text("root_mean_squared_error")).to_be_visible()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1
