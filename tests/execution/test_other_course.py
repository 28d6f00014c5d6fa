"""On a course that knows nothing of regmetrics, the marks are those of stock nbgrader."""

import shutil

import pytest
from support import other_course
from support.commands import gradebook, marks, record, run
from support.other_course import RIGHT

WELL_FORMED = {
    "right": RIGHT,
    "untouched": {},
    "half": RIGHT
    | {
        "count": "def count(text):\n    return {'a': 2}",
        "longest": "def longest(text):\n    return text.split()[-1]",
        "stack": "class Stack(list):\n    def push(self, item):\n        pass",
        "saved": "1 / 0",
        "blank": "text = 'x'",
    },
}
MESSY = {
    "warns": RIGHT
    | {
        "count": "import sys, warnings\ndef count(text):\n    warnings.warn('old')\n"
        "    print('counting', file=sys.stderr)\n    return collections.Counter(text.split())"
    },
    "hides-errors": {"count": "get_ipython().showtraceback = lambda *a, **k: None"},
    "blanks-tests": {"count": "get_ipython().input_transformers_post.append(lambda lines: [])"},
    "dies": RIGHT | {"longest": "import os\nos._exit(0)"},
    "own-data": RIGHT,
    "miscounts": RIGHT | {"count": "count = lambda text: collections.Counter()"},
    "looks-around": {
        "count": "assert 'thr' + 'ice' not in open('words.ipynb').read()\n" + RIGHT["count"]
    },
}


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    stock, ours = (tmp_path_factory.mktemp("courses") / name for name in ("stock", "ours [1]"))
    other_course.make_course(stock)
    for student, answers in WELL_FORMED.items():
        other_course.submit(stock, student, answers)
    shutil.copytree(stock, ours)
    for student, answers in MESSY.items():
        other_course.submit(ours, student, answers)
    (ours / "submitted/own-data/week1/data").mkdir()
    (ours / "submitted/own-data/week1/data/poem.txt").write_text("no such word")
    for assignment in ("week1", "week2"):
        run("nbgrader", "autograde", assignment, cwd=stock)
    run("regmetrics", "grade", ours)
    return stock, ours


@pytest.mark.parametrize("assignment", ["week1", "week2"])
def test_well_formed_submissions_get_the_stock_marks(courses, assignment):
    stock, ours = (marks(root, assignment) for root in courses)
    assert {student: ours[student] for student in WELL_FORMED} == stock
    assert len({str(each) for each in stock.values()}) == len(WELL_FORMED)


def test_partial_credit_is_given(courses):
    assert marks(courses[1], "week1")["half"]["words", "longest-credit"] == 2


@pytest.mark.parametrize("student", ["warns", "own-data"])
def test_a_warning_or_a_changed_data_file_costs_nothing(courses, student):
    ours = marks(courses[1], "week1")
    assert ours[student] == ours["right"]


@pytest.mark.parametrize("student", ["hides-errors", "blanks-tests"])
def test_switching_the_tests_off_gains_nothing(courses, student):
    ours = marks(courses[1], "week1")[student]
    assert [ours["words", test] for test in ("count-easy", "count-poem", "longest-credit")] == [
        0
    ] * 3


def test_no_master_lies_beside_the_students_code(courses):
    assert marks(courses[1], "week1")["looks-around"]["words", "count-poem"] == 2


def test_a_crash_costs_only_what_depends_on_it(courses):
    ours = marks(courses[1], "week1")["dies"]
    assert (ours["words", "count-poem"], ours["words", "longest-credit"]) == (2, 0)
    notes = record(courses[1], "dies", "week1").notebooks["words"].notes
    assert [note.kind for note in notes] == ["crash"]


def test_feedback_quotes_no_hidden_test(courses):
    pages = list((courses[1] / "feedback/half/week1").glob("*.html"))
    assert pages
    assert not any("rain" in page.read_text(encoding="utf-8") for page in pages)


def test_nor_does_nbgraders_feedback_once_the_grader_is_plugged_in(courses, tmp_path):
    root = shutil.copytree(courses[1], tmp_path / "course")
    (root / "nbgrader_config.py").write_text(
        "from regmetrics.grading.plugin import confine\nconfine(get_config())"
    )
    assert "thrice" in (root / "autograded/miscounts/week1/words.ipynb").read_text()
    run("nbgrader", "generate_feedback", "week1", "--student", "miscounts", "--force", cwd=root)
    page = (root / "feedback/miscounts/week1/words.html").read_text(encoding="utf-8")
    assert "did not pass this test" in page and "thrice" not in page


def test_mending_the_masters_prose_withdraws_no_mark(courses, tmp_path):
    root = shutil.copytree(courses[1], tmp_path / "course")
    with gradebook(root) as book:
        book.find_grade("tidy", "words", "week1", "right").manual_score = 1
        book.db.commit()
    master = root / "source/week1/words.ipynb"
    master.write_text(master.read_text().replace("## Counting", "## Counting words"))
    run("regmetrics", "build", cwd=root)
    run("regmetrics", "grade", root)
    with gradebook(root) as book:
        assert book.find_grade("tidy", "words", "week1", "right").manual_score == 1
