"""A lesson in JupyterLab in Chromium, and its summary sheet on paper."""

import json
import os
import re
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright
from support.lessons import ROOT

from regmetrics.kit import plots
from regmetrics.kit.language import use_language
from regmetrics.kit.plots.summary import FILE_NAME

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
PATIENCE_MS = 120_000


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking", "--disable-component-update"],
        )
        # Tall enough for a whole lesson: JupyterLab draws only the cells in view.
        page = browser.new_page(viewport={"width": 1200, "height": 9000})
        page.set_default_timeout(PATIENCE_MS)
        yield page
        browser.close()


@pytest.fixture
def lesson_address(tmp_path):
    shutil.copy(ROOT / "notebooks" / "03-rmse.ipynb", tmp_path)
    private = {
        f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--port=0",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | private) as server:
        while not any(tmp_path.glob("RUNTIME/jpserver-*-open.html")):
            assert server.poll() is None, "JupyterLab did not start"
            time.sleep(0.1)
        info = json.loads(next(tmp_path.glob("RUNTIME/jpserver-*.json")).read_bytes())
        yield f"{info['url']}lab/tree/03-rmse.ipynb?token={info['token']}"
        server.terminate()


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
