"""Whatever is typed on the marking page, and whenever, it goes to the answer on screen."""

import random
import shutil

import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect
from support import other_course
from support.commands import gradebook, run
from support.teachers_page import mark_server, press

STUDENTS = ("ana", "eva", "pau")
LEVELS = "| Criterion | 3 | 1 or 2 | 0 |\n|---|---|---|---|\n"
WORTH = "| Criterion | What | Points |\n|---|---|---|\n"
RUBRICS = {
    "essay": LEVELS + "".join(f"| {name} | All | Some | None |\n" for name in "ABCD"),
    "long": WORTH + "| A | Most | 10 |\n| B | Rest | 2 |",
}
WORDS = ["Give", "n", "N", "no", "baseline", "mètrica", "¿Why?", "(MAE)", "R²"]
FIGURES = ["0", "2", "3", "132.8", "2,5", "106", "2020", "7/12", "-", "+", "=", "?"]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root, cells = tmp_path_factory.mktemp("typing") / "course", list(other_course.WORDS)
    for name, rubric in RUBRICS.items():
        labels = {"solution": True, "grade": True, "points": 12}
        cells += [
            new_markdown_cell(rubric),
            other_course.labelled(new_markdown_cell, "So.", name, **labels),
        ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(other_course.NOTEBOOKS, ("week1", "words"), cells)
        other_course.make_course(root)
    for student in STUDENTS:
        hand_in(root, student, "First")
    run("regmetrics", "grade", root)
    return root


@pytest.fixture(scope="module")
def served(graded, tmp_path_factory):
    root = shutil.copytree(graded, tmp_path_factory.mktemp("served") / "course")
    with mark_server(root) as (_server, address):
        yield root, address


@pytest.fixture
def desk(page, served):
    return Desk(page, *served)


def hand_in(root, student, text):
    other_course.submit(root, student, other_course.RIGHT | dict.fromkeys(RUBRICS, text))


class Desk:
    """The page, open on Ana's answer, and the gradebook behind it."""

    def __init__(self, page, root, address):
        self.page, self.root, self.home = page, root, address.partition("?")[0]
        page.goto(address)

    def open(self, cell, score=None):
        """Ana's answer has this score and no comment. The others have neither."""
        self.cell, self.commented = cell, cell.removesuffix("-easy")
        with gradebook(self.root) as book:
            for student in STUDENTS:
                grade = book.find_grade(cell, "words", "week1", student)
                grade.manual_score = score if student == "ana" else None
                book.find_comment(self.commented, "words", "week1", student).manual_comment = None
            submission = book.find_submission("week1", "ana").id
            book.db.commit()
        question = f"assignment=week1&question=words/{cell}"
        self.page.goto(f"{self.home}mark?{question}&submission={submission}")

    def saved(self):
        with gradebook(self.root) as book:
            return [
                (
                    book.find_grade(self.cell, "words", "week1", student).manual_score,
                    book.find_comment(self.commented, "words", "week1", student).manual_comment,
                )
                for student in STUDENTS
            ]

    def go_on(self):
        """Click on to the next answer. Gives what was saved for Ana, as nobody else has a thing."""
        assert self.page.inner_text("#student") == "ana"
        self.page.click("#next")
        expect(self.page.locator("#student")).to_have_text("eva")
        ana, *others = self.saved()
        assert others == [(None, None)] * 2
        return ana

    def boxes(self):
        return [box.input_value() for box in self.page.locator(".criterion input").all()]

    def compose(self, text):
        """As a dead key or an input method types."""
        browser = self.page.context.new_cdp_session(self.page)
        browser.send(
            "Input.imeSetComposition", {"text": "^", "selectionStart": 1, "selectionEnd": 1}
        )
        browser.send("Input.insertText", {"text": text})

    def paste(self, text):
        self.page.context.grant_permissions(["clipboard-write"])
        self.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        press(self.page, "ControlOrMeta+v")


def type_prose(desk, chance):
    """A few lines as people type them, with figures, Enter, arrows and slips. Gives the text."""
    keyboard, typed = desk.page.keyboard, ""
    for _line in range(chance.randint(1, 3)):
        figures = chance.choices(FIGURES, k=chance.randint(0, 1))
        parts = [*figures, chance.choice(WORDS), *chance.choices(WORDS + FIGURES, k=2)]
        for part in parts:
            write = chance.choice([keyboard.type] * 4 + [desk.compose, desk.paste])
            write(f"{part} ")
        typed += "".join(parts)
        press(desk.page, *chance.choice([[], ["x", "Backspace"], ["ArrowLeft", "ArrowRight"]]))
        press(desk.page, *chance.choice([[], ["Shift+Enter"], ["Enter"], ["Enter", "Enter"]]))
        keyboard.type("so ")
        typed += "so"
    return typed


@pytest.mark.parametrize(
    ("cell", "score"),
    [("essay", None), ("essay", 9), ("why", None), ("why", 1), ("count-easy", None)],
)
def test_any_prose_goes_whole_to_the_comment_on_screen_and_changes_no_mark(desk, cell, score):
    # The page's clock stands still, so a busy machine cannot put a long pause between two keys.
    desk.page.clock.install(time=0)
    for seed in range(3):
        desk.open(cell, score)
        desk.page.clock.pause_at(3600 * (seed + 1))
        typed = type_prose(desk, random.Random(f"{cell} {score} {seed}"))
        desk.page.clock.run_for(5000)
        desk.page.clock.resume()
        mark, comment = desk.go_on()
        assert (mark, "".join((comment or "").split())) == (score, typed), seed


@pytest.mark.parametrize("cell", ["essay", "why", "count-easy"])
def test_no_jumble_of_keys_but_a_move_reaches_another_answer(desk, cell):
    keys = [*"0123456789,.+-=?nNa ", "ArrowUp", "ArrowDown", "Backspace", "Delete", "Home", "End"]
    for seed in range(3):
        desk.open(cell, 1)
        chance = random.Random(f"{cell} {seed}")
        # The arrows are moves only before anything is typed.
        press(desk.page, "2", *chance.choices([*keys, "ArrowLeft", "ArrowRight"], k=40))
        desk.page.wait_for_timeout(200)
        assert desk.page.inner_text("#student") == "ana"
        assert desk.saved()[1:] == [(None, None)] * 2
        desk.page.goto(desk.home)
        desk.page.evaluate("localStorage.clear()")


@pytest.mark.parametrize(
    ("cell", "keys", "saved"),
    [
        ("essay", "3231", (9, None)),
        ("essay", "2,51.533", (10, None)),
        ("essay", "3 3 3 2'5 Good, 2 figures", (11.5, "Good, 2 figures")),
        ("essay", "3231Good", (9, "Good")),
        ("essay", "32311 more", (None, "32311 more")),
        ("essay", "3 2 2 ++", (8, None)),
        ("long", "10 1,5", (11.5, None)),
        ("why", "1,5", (1.5, None)),
    ],
)
def test_points(desk, cell, keys, saved):
    desk.open(cell)
    desk.page.keyboard.type(keys)
    assert desk.go_on() == saved
    # The next test starts with no criteria.
    desk.open(cell, 0)


def test_a_refusal_stays_and_nothing_slides(desk):
    page = desk.page
    desk.open("essay")
    page.keyboard.type("3421Add 2 figures\n")
    expect(page.locator("#failure")).to_contain_text("B: “4” is not")
    page.keyboard.type("And a unit")
    assert desk.boxes() == ["3", "4", "2", "1"] and page.is_visible("#failure")
    assert desk.saved()[0] == (None, None)
    page.click("[aria-invalid=true]")
    page.keyboard.type("2\n")
    expect(page.locator("#student")).to_have_text("eva")
    assert desk.saved()[0] == (8, "Add 2 figures\nAnd a unit")


def test_a_total_then_down_then_a_comment(desk):
    desk.open("essay")
    desk.page.click("#score")
    desk.page.keyboard.type("7,5")
    press(desk.page, "ArrowDown")
    desk.page.keyboard.type("132.8 for RMSE")
    desk.page.click("#answer .written")
    desk.page.keyboard.type(", 106 for MAE")
    assert desk.go_on() == (7.5, "132.8 for RMSE, 106 for MAE")


def test_text_typed_while_the_next_answer_loads_stays_with_this_one(desk):
    page, held = desk.page, []
    desk.open("essay")
    page.route(
        "**/answer?*",
        lambda route: route.continue_() if route.request.post_data else held.append(route),
    )
    page.keyboard.type("3231\n")
    while not held:
        page.wait_for_timeout(20)
    page.keyboard.type("2 more figures")
    with page.expect_response(held[0].request.url):
        held[0].continue_()
    expect(page.locator("#saving")).to_contain_text("Saved")
    page.unroute("**/answer?*")
    assert desk.go_on() == (9, "2 more figures")


def test_enter_does_not_pass_over_an_answer_or_a_doubt(desk):
    page = desk.page
    desk.open("essay")
    page.keyboard.type("32311\n")
    expect(page.locator("#unfinished")).to_contain_text("only numbers")
    press(page, "ControlOrMeta+a", "Backspace", "Enter")
    expect(page.locator("#unfinished")).to_contain_text("all its points")
    assert desk.go_on() == (None, None)

    desk.open("count-easy")
    page.keyboard.type("0 as it is copied\n")
    expect(page.locator("#unfinished")).to_contain_text("Check the mark")
    assert desk.go_on() == (None, "0 as it is copied")

    desk.open("count-easy")
    page.keyboard.down("Enter")
    expect(page.locator("#student")).to_have_text("eva")
    page.wait_for_timeout(500)
    page.keyboard.down("Enter")
    page.wait_for_timeout(300)
    assert page.inner_text("#student") == "eva"


def test_a_total_typed_over_the_criteria_is_questioned(desk):
    page = desk.page
    desk.open("essay")
    page.keyboard.type("3231")
    assert desk.go_on() == (9, None)
    page.click("#previous")
    expect(page.locator("#student")).to_have_text("ana")
    page.keyboard.type("10\n")
    expect(page.locator("#unfinished")).to_contain_text("only some of the criteria")
    page.wait_for_timeout(800)
    assert desk.saved()[0] == (9, None)
    page.keyboard.type("3331")
    assert desk.go_on() == (10, None)
    page.click("#previous")
    expect(page.locator("#student")).to_have_text("ana")
    page.keyboard.type("2\n")
    page.wait_for_timeout(500)
    press(page, "Enter")
    expect(page.locator("#student")).to_have_text("eva")
    assert desk.saved()[0] == (9, None)
    desk.open("essay", 0)


def test_a_total_typed_twice_does_not_fill_the_criteria(desk):
    desk.open("essay")
    desk.page.keyboard.type("10\n10\n")
    expect(desk.page.locator("#unfinished")).to_contain_text("all its points")
    assert desk.go_on() == (None, None)
    desk.open("essay", 0)


def test_the_next_answers_points_typed_too_soon_reach_no_comment(desk):
    page = desk.page
    desk.open("essay")
    page.route("**/answer?*", lambda route: route.request.post_data and route.continue_())
    page.keyboard.type("2222\n3333\n")
    expect(page.locator("#unfinished")).to_contain_text("only numbers")
    page.unroute("**/answer?*")
    assert desk.go_on() == (8, None)
    desk.open("essay", 0)


def test_one_key_keeps_the_criteria_of_a_changed_answer_and_namesakes_differ(
    page, graded, tmp_path
):
    root = shutil.copytree(graded, tmp_path / "course")
    with mark_server(root) as (_server, address):
        desk = Desk(page, root, address)
        desk.open("essay")
        page.keyboard.type("32,531Vague")
        assert desk.go_on() == (9.5, "Vague")
        hand_in(root, "ana", "Second")
        run("regmetrics", "grade", root)
        desk.open("essay")
        press(page, "=")
        assert desk.boxes() == ["3", "2.5", "3", "1"]
        assert desk.go_on() == (9.5, None)

        with gradebook(root) as book:
            for student in ("ana", "eva"):
                book.update_or_create_student(student, first_name="Ana", last_name="Gil")
        page.reload()
        expect(page.locator("#student")).to_have_text("Ana Gil (eva)")
