import pytest
from playwright.sync_api import expect
from support.browser import PATIENCE_MS, chromium


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS / 2)
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A tab that must raise no error, run no student's script and ask no other host."""
    context = browser.new_context(locale="en-US", viewport={"width": 1280, "height": 800})
    context.set_default_timeout(PATIENCE_MS / 2)
    faults, requested = [], []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", lambda dialog: dialog.accept())
    context.on("request", lambda request: requested.append(request.url))
    context.expose_function("ran", lambda: faults.append("a student's script ran"))
    yield context.new_page()
    context.close()
    assert faults == []
    assert [url for url in requested if not url.startswith(("http://127.0.0.1:", "file:"))] == []
