"""Messy submissions through the real command: one class, a student for each case."""

import nbformat
import pytest
from support.commands import ASSIGNMENT, marks, record, run
from support.handing_in import Notebook, hand_in, new_class
from support.messy import CASES, ESSAY, ESSAYS_IN_CODE, UNREADABLE, zipped


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("messy") / "2n Informàtica [A] 100%"
    new_class(root)
    with (root / "nbgrader_config.py").open("a") as config:
        config.write("c.RegMetrics.cell_seconds = 2\nc.RegMetrics.memory_mb = 300\n")
        config.write("c.RegMetrics.submission_mb = 50\n")
    for student, (work, _lost, _note) in CASES.items():
        hand_in(root, student, work)
    for kind, content in UNREADABLE.items():
        hand_in(root, kind, {"01-mae.ipynb": content, "02-mse.ipynb": Notebook("02-mse")})
    hand_in(root, "zip-bomb", {"a.zip": zipped({"01-mae.ipynb": bytes(60 * 2**20)})})
    hand_in(root, "bad-zip", {"a.zip": b"PK\3\4", "01-mae.ipynb": Notebook()})
    project = Notebook("05-project")
    essay = project[ESSAY]["source"]
    untouched = Notebook("05-project", solved=False)
    hand_in(root, "essay-stripped", project.strip(ids=True))
    hand_in(root, "essay-below", untouched.add(ESSAY, essay, "markdown"))
    hand_in(root, "essay-none", Notebook("05-project", solved=False).strip(ids=True))
    for student, (after, text) in ESSAYS_IN_CODE.items():
        hand_in(root, student, Notebook("05-project", solved=False).add(after, text))
    hand_in(root, "essay-continued", Notebook("05-project").add(ESSAY, "Go on.", "markdown"))
    before = snapshot(root / "submitted")
    run("regmetrics", "grade", root)
    assert snapshot(root / "submitted") == before
    return root, marks(root)


def notes(root, student):
    kept = record(root, student)
    return {note.kind for note in [*kept.notes, *kept.notebooks["01-mae"].notes]}


def of_notebook(scores, name="01-mae"):
    return {cell: score for (notebook, cell), score in scores.items() if notebook == name}


def test_a_clean_notebook_gets_every_mark_and_no_note(graded):
    root, scores = graded
    assert sum(of_notebook(scores["clean"]).values()) == 16
    assert notes(root, "clean") == set()


@pytest.mark.parametrize("student", CASES)
def test_the_right_outcome(graded, student):
    root, scores = graded
    _work, lost, note = CASES[student]
    assert of_notebook(scores[student]) == of_notebook(scores["clean"]) | dict.fromkeys(lost, 0)
    assert note is None or note in notes(root, student)
    nbformat.validate(nbformat.read(root / "autograded" / student / ASSIGNMENT / "01-mae.ipynb", 4))


@pytest.mark.parametrize("kind", UNREADABLE)
def test_an_unreadable_notebook_scores_0_with_its_cause_and_the_rest_is_graded(graded, kind):
    root, scores = graded
    assert set(of_notebook(scores[kind]).values()) == {0}
    assert sum(of_notebook(scores[kind], "02-mse").values()) == 16
    assert notes(root, kind) == {kind}


def test_clutter_is_ignored_without_a_word(graded):
    assert notes(graded[0], "clutter") == set()


def test_bad_archives_are_named(graded):
    assert "too-large" in notes(graded[0], "zip-bomb")
    assert notes(graded[0], "bad-zip") == {"bad-archive"}


@pytest.mark.parametrize("student", ["constant", "sklearn-alias", "last-attempt-wrong"])
def test_the_mistake_is_named(graded, student):
    exercise = record(graded[0], student).notebooks["01-mae"].exercises["mae-test"]
    assert (
        exercise.diagnosis.mistake and exercise.diagnosis.mistake_name and exercise.diagnosis.reread
    )


@pytest.mark.parametrize("student", ["essay-stripped", "essay-below", *ESSAYS_IN_CODE])
def test_a_written_answer_waits_wherever_it_is(graded, student):
    assert graded[1][student]["05-project", ESSAY] is None


def test_a_written_answer_left_blank_scores_0(graded):
    assert graded[1]["essay-none"]["05-project", ESSAY] == 0


def test_a_written_answer_goes_on_in_the_next_cell(graded):
    kept = record(graded[0], "essay-continued").notebooks["05-project"].exercises[ESSAY]
    assert kept.text.startswith("I recommend") and kept.text.endswith("Go on.")
