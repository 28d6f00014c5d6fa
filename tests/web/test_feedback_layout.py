"""Feedback in Chromium, on a phone and on paper, after the real grader has read the answers."""

import base64
import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect
from support.accessibility import barriers
from support.commands import ASSIGNMENT, run
from support.grading import class_of
from support.handing_in import Notebook, hand_in

COLUMNS = range(14)
TABLE = "\n".join(
    [
        "| model | " + " | ".join(f"hour_{n}" for n in COLUMNS) + " |",
        "|--|" + "--|" * len(COLUMNS),
        "| linear | " + " | ".join(f"1234.5{n:02}" for n in COLUMNS) + " |",
    ]
)
SQUARES = " + ".join(f"({n}12 - {n}09)^2" for n in range(1, 13))
FORMULAS = rf"$$RMSE = \sqrt{{\frac{{{SQUARES}}}{{12}}}}$$ and in a line, $S = {SQUARES} < 5$."
# Whatever reaches past the answer's box, or breaks a figure over two lines.
FAULTS = """answer => {
  const edge = answer.getBoundingClientRect().right + 1;
  const lines = (cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
  };
  const parts = matchMedia("print").matches ? "td, mn, img" : "table, mn, img";
  return [
    ...[...answer.querySelectorAll(parts)].filter((e) => e.getBoundingClientRect().right > edge),
    ...[...answer.querySelectorAll("td")].filter((cell) => lines(cell) > 1),
  ].map((each) => each.outerHTML.slice(0, 60));
}"""


def picture():
    content = io.BytesIO()
    Image.new("RGB", (1600, 300), "steelblue").save(content, "PNG")
    return content.getvalue()


@pytest.fixture(scope="module")
def feedback(tmp_path_factory):
    root, png = class_of(tmp_path_factory.mktemp("layout"), "02-mse,05-project"), picture()
    encoded = base64.b64encode(png).decode()
    pictures = "![a](attachment:my%20plot.png) ![b](plots/b.png) <img src='plots/b.png'>"
    pictures += f" ![d](data:image/png;base64,{encoded})"
    project = Notebook("05-project").set("project-perfect", 'perfect_choice = "B"')
    project.set("project-recommendation", f"{TABLE}\n\n{FORMULAS}\n\n{pictures}")
    project["project-recommendation"]["attachments"] = {"my plot.png": {"image/png": encoded}}
    misnamed = Notebook("02-mse").set("mse", "def MSE(a, b):\n    return ((a - b)**2).mean()")
    hand_in(
        root, "ana", {"05-project.ipynb": project, "02-mse.ipynb": misnamed, "plots/b.png": png}
    )
    run("regmetrics", "grade", root)
    return (root / "feedback/ana" / ASSIGNMENT / "feedback.html").as_uri()


@pytest.mark.parametrize(("media", "width"), [("screen", 360), ("print", 680)])
def test_a_wide_table_a_long_formula_and_pictures_can_be_read(page, feedback, media, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    page.goto(feedback)
    answer = page.locator(".answer").last
    assert answer.evaluate(FAULTS) == []
    assert all(f"1234.5{n:02}" in answer.inner_text() for n in COLUMNS)
    widths = answer.locator("img").evaluate_all("all => all.map(each => each.naturalWidth)")
    assert widths == [1600] * 4
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if media == "screen":
        assert barriers(page) == []


def test_it_quotes_a_choice_and_shows_any_code_that_was_written(page, feedback):
    page.goto(feedback)
    choice = page.locator('[id="05-project/project-perfect-test"]')
    expect(choice).to_contain_text("What should you tell the team?")
    expect(choice.locator(".answer")).to_contain_text(re.compile(r"b\) (Use|Do not use|Test) it"))
    misnamed = page.locator('[id="02-mse/mse-test"]')
    expect(misnamed).to_contain_text("def MSE(a, b):")
    assert "Not answered" not in misnamed.inner_text()
