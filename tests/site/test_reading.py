"""The site and its slides in Chromium, opened from a folder with no network."""

import pytest
from playwright.sync_api import expect
from support.accessibility import barriers, serious_findings
from support.browser import chromium

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, school):
    faults = []

    def open_page(name, viewport=DESKTOP, **options):
        page = browser.new_page(viewport=viewport, offline=True, **options)
        page.on("pageerror", faults.append)
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.goto((school / "site" / name).as_uri())
        return page

    yield open_page
    assert faults == []
    for context in browser.contexts:
        context.close()


@pytest.mark.parametrize("name", ["index.html", "01-mae.html", "slides/index.html"])
@pytest.mark.parametrize(("viewport", "colours"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_a_page_fits_its_screen_and_everybody_can_use_it(visit, name, viewport, colours):
    page = visit(name, viewport, color_scheme=colours)
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    assert barriers(page) == []


def test_search_finds_a_teachers_word_typed_without_its_accent(visit):
    page = visit("index.html")
    page.keyboard.press("Control+k")
    page.keyboard.type("camion\n")
    expect(page.locator("#search-results li a").first).to_contain_text("Mean absolute error")


def test_a_slider_moves_by_keyboard_and_its_picture_is_described(visit):
    page = visit("01-mae.html")
    picture = page.locator(".explorer img")
    first = picture.get_attribute("src")
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.locator(".explorer output")).to_have_text("89")
    assert "89" in picture.get_attribute("alt") and picture.get_attribute("src") != first
    page.wait_for_function("document.querySelector('.explorer img').naturalWidth > 0")


@pytest.mark.parametrize(
    ("typed", "reply"),
    [("3", "Right"), ("3,0", "Right"), ("12", "total"), ("7", "not the right"), ("", "one number")],
)
def test_a_typed_answer_is_checked_on_the_page(visit, typed, reply):
    page = visit("01-mae.html")
    form = page.locator("form", has_text="practice_mae")
    form.locator("input").fill(typed)
    form.locator("input").press("Enter")
    expect(form.locator(".reply")).to_contain_text(reply)
    assert serious_findings(page) == []


def test_each_option_of_a_choice_has_its_own_reply_and_one_is_right(visit):
    form = visit("00-start.html").locator("form:has(.option)")
    replies = []
    for option in form.locator(".option").all():
        option.press("Enter")
        replies.append(form.locator(".reply").inner_text())
    assert len(set(replies)) == len(replies) > 1
    assert sum("Right" in each for each in replies) == 1


def test_a_check_that_earns_marks_is_left_to_the_notebook(visit):
    page = visit("01-mae.html")
    expect(page.locator(".question")).to_have_count(2)
    expect(page.get_by_text("download the notebook and run it")).to_have_count(1)


@pytest.mark.parametrize("name", ["01-mae.html", "slides/01-mae.html"])
def test_a_teachers_text_runs_nothing_and_includes_nothing(visit, name):
    page = visit(name)
    assert page.evaluate("window.ran") is None
    text = page.locator("main").text_content()
    assert "/etc/hostname" in text and "html_theme" not in text


def test_every_slide_fits_and_an_answer_waits_for_a_key(visit):
    page = visit("slides/01-mae.html")
    page.wait_for_function("Reveal.isReady()")
    answers_waited = 0
    while not page.evaluate("Reveal.isLastSlide()"):
        slide = page.locator("section.present")
        assert slide.locator(".room").evaluate("room => room.scrollHeight <= room.clientHeight")
        if slide.locator(".question").count() and not slide.locator(".fragment.visible").count():
            assert slide.locator("details[open]").count() == 0
            assert serious_findings(page) == []
            answers_waited += 1
        page.keyboard.press("PageDown")
    assert answers_waited == 2
    with page.expect_popup() as notes:
        page.keyboard.press("s")
    expect(notes.value.locator(".speaker-controls-notes")).to_contain_text("Listen for:")
