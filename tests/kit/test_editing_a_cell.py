"""An answer edited in place in JupyterLab, which tells the kernel what cell each run is from."""

import nbformat
from playwright.sync_api import expect
from support.browser import OFFLINE_LAB, PATIENCE_MS, chromium, jupyter_server
from support.exercises import CELLS, MASTERS, function

RIGHT = function("mae", "return (y - p).abs().mean()")
EDITS = [
    (function("mae", "raise NotImplementedError()\nreturn 1"), "before it reaches your code"),
    (RIGHT, "agrees with scikit-learn"),
    (RIGHT.replace("):", ")"), "will not count"),
    (RIGHT, "agrees with scikit-learn"),
    (RIGHT.replace("def", "df"), "will not count"),
    (RIGHT, "agrees with scikit-learn"),
    (RIGHT.replace("def mae", "def MAE"), "Is MAE meant to be mae?"),
    ("mae = 2.75", "Keep the line that starts with def mae"),
]


def test_the_check_follows_what_the_answer_cell_holds_now(tmp_path):
    sources = [CELLS["mae-ex-setup"].source, "", "kit.check('mae')"]
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=MASTERS["01-mae"].metadata)
    nbformat.write(notebook, tmp_path / "mae.ipynb")
    lab = jupyter_server(OFFLINE_LAB, tmp_path, cwd=tmp_path)
    with chromium() as browser, lab as (address, token):
        page = browser.new_page(viewport={"width": 1200, "height": 1200})
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{address}lab/tree/mae.ipynb?token={token}")
        page.get_by_text("| Idle").wait_for()
        set_up, answer, check = (page.locator(".jp-Cell .cm-content").nth(n) for n in range(3))
        set_up.click()
        set_up.press("Shift+Enter")
        for source, words in EDITS:
            answer.click()
            answer.fill(source)
            answer.press("Shift+Enter")
            check.click()
            check.press("Shift+Enter")
            expect(page.locator(".jp-Cell").nth(2)).to_contain_text(words, timeout=PATIENCE_MS)


def test_the_summary_stops_counting_an_answer_that_needs_a_deleted_cell(tmp_path):
    summary = "kit.progress({'mae-meaning': 'Meaning'})"
    set_up = CELLS["mae-ex-setup"].source + "\nstudent_name = 'Ana'"
    sources = [set_up, "letter = 'c'", "mae_choice = letter", summary]
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=MASTERS["01-mae"].metadata)
    nbformat.write(notebook, tmp_path / "mae.ipynb")
    lab = jupyter_server(OFFLINE_LAB, tmp_path, cwd=tmp_path)
    with chromium() as browser, lab as (address, token):
        page = browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{address}lab/tree/mae.ipynb?token={token}")
        page.get_by_text("| Idle").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        expect(page.locator(".jp-Notebook")).to_contain_text("Done: 1 of 1", timeout=PATIENCE_MS)
        page.locator(".jp-InputPrompt").nth(1).click()
        for key in ("d", "d", "ArrowDown", "Control+Enter"):
            page.keyboard.press(key)
        expect(page.locator(".jp-Notebook")).to_contain_text("So far: 0 of 1", timeout=PATIENCE_MS)
