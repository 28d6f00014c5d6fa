"""Feedback on a plain nbgrader course shows the student's work, and nothing of a hidden test."""

import shutil

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sklearn.linear_model import LinearRegression
from sklearn.utils import estimator_html_repr
from support import other_course
from support.commands import marks, record, run
from support.other_course import answer, hidden, labelled

from regmetrics.reports.pages import output_html
from regmetrics.safe_html import safe_outputs

# In every hidden input, and nowhere else.
SECRET = "7351"


def solution(name, parameters, result):
    body = f"    ### BEGIN SOLUTION\n    return {result}\n    ### END SOLUTION"
    return answer(name, f"def {name}({parameters}):\n{body}")


def graded(grade_id, source, tags=()):
    cell = other_course.test(grade_id, 1, source)
    cell.metadata.tags = list(tags)
    return cell


CELLS = [
    new_markdown_cell("# Shop\n\n## Prices"),
    new_code_cell("import matplotlib.pyplot as plt\nPRICES = {'tea': 2}\nbasket = []"),
    labelled(new_code_cell, "print(PRICES)", "look", solution=True, grade=True, points=2),
    solution("price", "item", "PRICES.get(item, 0)"),
    graded("message", "assert price('tea') == 2, 'tea costs two'"),
    graded("error", "assert price('milk') == 0"),
    graded(
        "mixed", "assert price('tea') > 0, 'free tea'\n" + hidden(f"assert not price('x{SECRET}')")
    ),
    graded("hidden-error", "assert price\n" + hidden(f"assert price('x{SECRET}') == 0")),
    graded("judged", "assert price('tea') == 2, 'judged tea'", ["judged"]),
    new_markdown_cell("## Doubling"),
    solution("double", "n", "2 * n"),
    graded("told", hidden(f"n = {SECRET}\nassert double(n) == 2 * n, f'double({{n}}) is wrong'")),
    graded("magic", "%%time\nassert double\n" + hidden(f"assert double(3) == 6, {SECRET} + 0")),
    graded("fills", hidden(f"basket.append({SECRET})")),
    graded("after", "assert double(3) == 6, basket"),
    new_markdown_cell("## A plot"),
    solution("draw", "", "plt.bar(PRICES.keys(), PRICES.values())"),
    new_code_cell("draw();"),
    graded("draws", hidden("assert draw() and open('cases.txt').read()")),
]
WRONG = {
    "look": "print('my look')",
    "price": "def price(item):\n    print('asked for', item)\n    return PRICES[item] - 2",
    "double": "def double(n):\n    return n + 2",
    "draw": "def draw():\n    return [1]",
}
STUDENTS = {
    "ana": (
        WRONG | {"draw": "def draw():\n    return plt.bar(['tea', 'milk'], [2, 1])"},
        [
            "from IPython.display import HTML\nHTML('<b>mine</b><script>alert(1)</script>')",
            "total = 0\nshare = 1 / total",
        ],
    ),
    "plain": (WRONG, []),
    "reads": (WRONG, ["print(open('cases.txt').read())"]),
    "floods": (WRONG, [f"display({{'text/html': 500_000 * '{n}'}}, raw=True)" for n in range(10)]),
}


def submit(root, student, answers, added):
    notebook = nbformat.read(root / "release/week1/shop.ipynb", 4)
    for cell in notebook.cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    notebook.cells += map(new_code_cell, added)
    shutil.copytree(root / "release/week1", folder := root / "submitted" / student / "week1")
    nbformat.write(notebook, folder / "shop.ipynb")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    (source := root / "source/week1").mkdir(parents=True)
    nbformat.write(new_notebook(cells=CELLS, metadata=other_course.KERNEL), source / "shop.ipynb")
    (source / "cases.txt").write_text(SECRET)
    (source / "helpers.py").write_text("TAX = 21\n")
    (root / "nbgrader_config.py").touch()
    run("nbgrader", "generate_assignment", "week1", cwd=root)
    (root / "release/week1/cases.txt").unlink()
    for student, work in STUDENTS.items():
        submit(root, student, *work)
    for student in ("damaged", "blank", "script"):
        submit(root, student, {}, [])
    (root / "submitted/damaged/week1/shop.ipynb").write_text('{"cells": [')
    (root / "submitted/blank/week1/helpers.py").write_bytes(b"TAX = 21\r\n")
    (root / "submitted/script/week1/helpers.py").write_text("def price(item): return 2")
    run("regmetrics", "grade", root)
    return root


def feedback(root, student):
    page = (root / "feedback" / student / "week1/feedback.html").read_bytes()
    return BeautifulSoup(page, "html.parser").main


def said_by(page, test):
    """The text from this test's line to the next one's."""
    parts = []
    for part in page.find(id=f"shop/{test}").find_next_siblings():
        if "test" in part.get("class", []):
            break
        parts.append(part.get_text())
    return " ".join(parts)


def test_each_answer_stands_once_under_its_own_heading(course):
    page = feedback(course, "ana")
    look, price, _double, _draw = page.select("article")
    assert "print('my look')" in look.text and look.select_one(".output").text.strip() == "my look"
    assert page.text.count("print('my look')") == page.text.count("def price(item)") == 1
    assert len(price.select("h3")) == 1 and len(price.select(".test")) == 5


def test_plots_added_cells_and_their_errors_are_shown(course):
    draw = feedback(course, "ana").select("article")[-1]
    assert "draw();" not in draw.text and "Output of a given cell" in draw.text
    assert draw.img["src"].startswith("data:image/png")
    assert draw.select_one(".output b").text == "mine" and not draw.script
    assert (
        draw.select_one(".error").text == "share = 1 / total\nZeroDivisionError: division by zero"
    )


def test_a_visible_test_says_all_that_it_said(course):
    page = feedback(course, "plain")
    assert "AssertionError: tea costs two" in page.text
    assert "AssertionError: free tea" in said_by(page, "mixed")
    assert "AssertionError: judged tea" in said_by(page, "judged")
    assert "return PRICES[item] - 2\nKeyError: 'milk'" in said_by(page, "error")
    assert "AssertionError: []" in said_by(page, "after")


def test_a_hidden_test_gives_only_the_error_and_the_students_line(course):
    said = said_by(feedback(course, "plain"), "hidden-error")
    assert "KeyError" in said and "return PRICES[item] - 2" in said and "assert" not in said
    for student in STUDENTS:
        text = feedback(course, student).text
        assert SECRET not in text and "is wrong" not in text, student
    assert marks(course, "week1")["reads"] == marks(course, "week1")["plain"]


def test_the_teacher_can_allow_its_message_but_not_its_inputs(course, tmp_path):
    root = shutil.copytree(course, tmp_path / "course")
    (root / "nbgrader_config.py").write_text("c.RegMetrics.show_hidden_messages = True")
    run("regmetrics", "grade", root)
    text = feedback(root, "plain").text
    assert "The test says: double(…) is wrong" in text and SECRET not in text


def test_a_notebooks_outputs_stay_within_their_size(course):
    page = feedback(course, "floods")
    assert 3 * 2**20 < len(str(page)) < 4.1 * 2**20 and "output is not shown" in page.text


def test_a_damaged_file_is_named_at_the_top(course):
    page = feedback(course, "damaged")
    assert "cut short or damaged" in page.header.text and "Not answered" not in page.text


def test_only_a_changed_file_of_the_teachers_may_hold_work(course):
    kinds = {
        who: [n.kind for n in record(course, who, "week1").notes] for who in ("blank", "script")
    }
    assert kinds == {"blank": [], "script": ["other-files"]}


def test_a_model_is_shown_as_its_text():
    model = LinearRegression()
    data = {"text/plain": repr(model), "text/html": estimator_html_repr(model)}
    [output] = safe_outputs([{"output_type": "execute_result", "data": data}])
    assert output_html(output) == "<pre>LinearRegression()</pre>"
