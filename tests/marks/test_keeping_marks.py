"""Marks by hand in a real gradebook, through any run of hand-ins, marks and losses."""

import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat import v4
from support.marks import ASSIGNMENT, empty_class

from regmetrics.errors import UserError
from regmetrics.kit.language import use_language
from regmetrics.marks.gradebook import Ledger
from regmetrics.marks.outline import Outline, Question
from regmetrics.marks.read_results import read_results
from regmetrics.marks.results import Answer, ExerciseRecord, NotebookRecord, Record
from regmetrics.marks.store import MarkStore
from regmetrics.marks.task_text import Criterion, Level
from regmetrics.web.typed_marks import Outdated, TypedMark, read_number, save_mark, shown_mark

RUBRIC = [Criterion(name, [Level([2, 1], "Some"), Level([0], "None")]) for name in "AB"]
WHY = Question("sums", "why", 4, ["why"], stubs={"why": "YOUR ANSWER HERE"}, rubric=RUBRIC)
CELL = ("why", "sums", ASSIGNMENT, "ana")
NO_CRITERIA = ["", ""]


class Class:
    """One student and one written answer."""

    def __init__(self, root):
        use_language("en")
        self.folder = empty_class(root)
        self.open()

    def open(self):
        self.book = self.folder.gradebook()
        if not self.book.assignments:
            self.book.add_assignment(ASSIGNMENT)
            self.book.add_notebook("sums", ASSIGNMENT)
            self.book.add_grade_cell(*CELL[:3], max_score=4, cell_type="markdown")
            self.book.add_solution_cell(*CELL[:3])
        outline = Outline(ASSIGNMENT, [WHY], {"sums": "Sums"})
        self.store = MarkStore(self.folder, Ledger(self.book, ASSIGNMENT), outline)

    def grade(self, text, is_code=False, auto_score=None, pictures=()):
        self.store.recover()
        exercise = ExerciseRecord(auto_score, True, [Answer(text, is_code, dict(pictures))])
        record = Record("done", {"sums": NotebookRecord({"why": exercise})}, [], repr(exercise))
        self.store.store("ana", None, record)

    def version(self):
        return shown_mark(self.store.sheets("ana")[0].history.cell(WHY), WHY).version

    def mark(self, score="", version=None, criteria=NO_CRITERIA, **typed):
        typed = TypedMark(version or self.version(), score, criteria=criteria, **typed)
        return save_mark(self.store, "ana", WHY, typed)

    def mark_in_formgrader(self, score, comment, extra_credit):
        grade = self.book.find_grade(*CELL)
        grade.manual_score, grade.extra_credit = score, extra_credit
        self.book.find_comment(*CELL).manual_comment = comment
        self.book.db.commit()

    def in_gradebook(self):
        self.book.db.expire_all()
        grade = self.book.find_grade(*CELL)
        return grade.manual_score, self.book.find_comment(*CELL).manual_comment, grade.extra_credit

    def result(self):
        return read_results(self.store).submissions[0]

    def replace_gradebook(self, content):
        self.book.close()
        (self.folder.root / "gradebook.db").write_bytes(content)
        self.open()


@pytest.fixture
def sample(tmp_path):
    sample = Class(tmp_path)
    sample.grade("A")
    yield sample
    sample.book.close()


STEPS = st.one_of(
    st.tuples(st.just("hand in"), st.sampled_from("ABC")),
    st.tuples(st.sampled_from(["page", "formgrader"]), st.integers(0, 4)),
    st.tuples(st.sampled_from(["lose gradebook", "lose ours"]), st.sampled_from("ABC")),
)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.lists(STEPS, min_size=6, max_size=14))
def test_an_answer_always_has_the_last_mark_that_it_was_given(steps):
    with TemporaryDirectory() as scratch:
        sample, answer, marks = Class(Path(scratch)), "A", {}
        sample.grade(answer)
        for number, (step, value) in enumerate(steps):
            if step == "page":
                sample.mark(str(value), comment=f"On {number}", extra_credit="0,5")
                marks[answer] = (value, f"On {number}", 0.5)
            elif step == "formgrader":
                marks[answer] = (value, f"On {number}", None)
                sample.mark_in_formgrader(*marks[answer])
            else:
                if step == "lose gradebook":
                    sample.result()
                    sample.replace_gradebook(b"")
                elif step == "lose ours":
                    shutil.rmtree(sample.folder.state)
                sample.grade(answer := value)
            assert sample.in_gradebook() == marks.get(answer, (None, None, None))
        assert sample.result().waiting == (answer not in marks)
        sample.book.close()


LOOP = "for x in xs:\n    total += x\n    print(total)"


@pytest.mark.parametrize(
    ("is_code", "first", "second", "is_kept"),
    [
        (False, "Use the MAE,as 4.5 is low.", "Use  the\u00a0MAE, as\r\n\n4.5 is low .", True),
        pytest.param(False, "Long words. " * 2000, "Long  words.\n" * 2000, True, id="long"),
        pytest.param(False, "Long. " * 2000 + "Yes", "Long. " * 2000 + "No", False, id="its-end"),
        (False, "It is 12", "It is 1 2", False),
        (False, "It is 1,5", "It is 1, 5", False),
        (False, f"```\n{LOOP}\n```", f"``` \n{LOOP} \n\n```", True),
        (False, f"```\n{LOOP}\n```", f"```\n{LOOP.replace('    p', 'p')}\n```", False),
        (True, LOOP, LOOP.replace("    ", "\t").replace(" += ", "+="), True),
        (True, LOOP, LOOP.replace("    p", "p"), False),
        (True, LOOP, LOOP.replace("    p", "     p"), False),
        (True, LOOP, f"{LOOP}  # Now explained", False),
        (True, "sep = ' '", "sep = ''", False),
        (True, "!ls -l\nx = 1", "!ls -l \n\nx = 1", True),
        (True, "!ls -l", "!ls - l", False),
    ],
)
def test_spacing_that_means_nothing_keeps_the_mark(sample, is_code, first, second, is_kept):
    sample.grade(first, is_code)
    sample.mark("3", comment="Fine")
    sample.grade(second, is_code)
    assert sample.in_gradebook()[:2] == ((3, "Fine") if is_kept else (None, None))
    assert bool(sample.result().notebooks[0].exercises[0].earlier_mark) != is_kept
    sample.grade("Something else", is_code)
    sample.grade(first, is_code)
    assert sample.in_gradebook()[:2] == (3, "Fine")


@pytest.mark.parametrize("change", [{"auto_score": 4}, {"pictures": {"a.png": "data:new"}}])
def test_new_spacing_does_not_hide_another_change(sample, change):
    sample.grade("A b")
    sample.mark("3")
    sample.grade("A  b", **change)
    assert sample.in_gradebook()[0] is None


def test_an_old_backup_gets_the_later_marks_and_says_so(sample):
    sample.mark("1")
    backup = (sample.folder.root / "gradebook.db").read_bytes()
    sample.grade("B")
    sample.mark("3")
    sample.replace_gradebook(backup)
    assert (sample.result().score, sample.result().mark_notes[0]) == (3, "restored")
    sample.grade("A")
    assert sample.result().score == 1


@pytest.mark.parametrize(
    ("shown", "score", "is_noted"), [("A", 3, False), ("Other", None, False), (None, 3, True)]
)
def test_a_mark_older_than_any_record_belongs_to_what_autograded_showed(
    sample, shown, score, is_noted
):
    sample.replace_gradebook(b"")
    shutil.rmtree(sample.folder.state)
    sample.store.ledger.add_submission("ana")
    sample.mark_in_formgrader(3, "Fine", None)
    if shown:
        cell = v4.new_markdown_cell(shown)
        cell.metadata.nbgrader = {"grade_id": "why", "solution": True}
        (folder := sample.folder.path("autograded", "ana", ASSIGNMENT)).mkdir(parents=True)
        (folder / "sums.ipynb").write_text(v4.writes(v4.new_notebook(cells=[cell])))
    sample.grade("A")
    assert sample.in_gradebook()[0] == score
    assert ("unconfirmed" in sample.result().mark_notes) == is_noted
    assert bool(sample.result().notebooks[0].exercises[0].earlier_mark) == (score is None)


def test_a_save_is_refused_once_the_answer_or_the_mark_has_changed(sample):
    seen = sample.version()
    sample.mark("2", seen)
    sample.mark("2", seen)  # The same again, as after a lost reply.
    with pytest.raises(Outdated, match="changed elsewhere"):
        sample.mark("3", seen)
    seen = sample.version()
    sample.grade("B")
    with pytest.raises(Outdated, match="answer has changed"):
        sample.mark("2", seen)
    assert sample.result().waiting == 1


@pytest.mark.parametrize(
    "typed",
    [
        {"score": "4,5"},
        {"score": "-1"},
        {"extra_credit": "40"},
        {"criteria": ["3", "0"]},
        {"criteria": ["1,2", "0"]},
    ],
    ids=str,
)
def test_a_mark_out_of_range_is_refused_and_changes_nothing(sample, typed):
    sample.mark("1", comment="Kept")
    with pytest.raises(UserError):
        sample.mark(**typed)
    assert sample.in_gradebook() == (1, "Kept", None)


def test_criteria_make_the_mark_when_complete_and_go_with_it(sample):
    def criteria():
        return [each.points for each in sample.result().notebooks[0].exercises[0].criteria]

    assert sample.mark(criteria=["2", ""]).criteria == ["2", ""]
    assert (sample.result().waiting, criteria()) == (1, [])
    sample.mark(criteria=["2", "1"])
    assert (sample.result().score, criteria()) == (3, [2, 1])
    sample.mark_in_formgrader(3, "A comment alone", None)
    assert criteria() == [2, 1]
    sample.mark_in_formgrader(4, None, None)
    assert (sample.result().score, criteria()) == (4, [])


def test_half_points_quote_the_rubric_only_within_a_level(sample):
    assert sample.mark(criteria=["1,5", ".5"]).score == "2"
    criteria = sample.result().notebooks[0].exercises[0].criteria
    assert [(each.points, each.level) for each in criteria] == [(1.5, "Some"), (0.5, "")]


def test_points_typed_for_another_rubric_are_refused(sample):
    typed = TypedMark(sample.version(), criteria=["2", "0"])
    with pytest.raises(Outdated, match="rubric has changed"):
        save_mark(sample.store, "ana", replace(WHY, rubric=RUBRIC[::-1]), typed)


@pytest.mark.quick
def test_numbers_as_teachers_type_them():
    typed = ["7,5", "7.5", " 7'5 ", "0,5", ",5", "7,", "07", " "]
    assert list(map(read_number, typed)) == [7.5, 7.5, 7.5, 0.5, 0.5, 7, 7, None]
    for text in ["nan", "inf", "1e1", "1_0", "7,5,1", "1.000,5", "7/12", "7 5", ",", "-", "²", "x"]:
        with pytest.raises(UserError, match="not a number"):
            read_number(text)
