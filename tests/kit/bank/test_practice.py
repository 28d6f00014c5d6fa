"""practice.ipynb, as a student uses it: in a kernel, from a handout."""

import json
import re
import shutil
from contextlib import contextmanager
from dataclasses import replace
from zipfile import ZipFile

import nbformat
import pytest
from nbclient import NotebookClient
from support.commands import ASSIGNMENT, run
from support.course import editing, handout, run_in_kernel

from regmetrics.authoring.new_class import create_class
from regmetrics.authoring.selection import Selection
from regmetrics.course.template import LANGUAGES, MASTERS
from regmetrics.course.translation.in_language import translator
from regmetrics.files import write_files
from regmetrics.kit import bank, subject
from regmetrics.kit.bank.mastery import STREAK, PracticeLog
from regmetrics.kit.language import catalogue
from regmetrics.learn import complete_copy

pytestmark = pytest.mark.usefixtures("forked_kernels")

PRACTICE = "lessons/practice.ipynb"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    place = tmp_path_factory.mktemp("made") / "class"
    return create_class(place, selection=Selection("01-mae"), seed=None).root


@pytest.fixture(scope="module")
def files(root):
    return handout(root)


@contextmanager
def opened(path):
    """Gives a function that runs code in the notebook's kernel, and gives the text shown."""
    notebook = nbformat.read(path, 4)
    client = NotebookClient(notebook, resources={"metadata": {"path": path.parent}})
    client.allow_errors = True

    def shown(*sources):
        for source in sources:
            cell = client.execute_cell(nbformat.v4.new_code_cell(source), 0)
        assert "error" not in [each.output_type for each in cell.outputs], cell.outputs
        return "\n".join(each.get("data", {}).get("text/plain", "") for each in cell.outputs)

    set_up = [cell.source for cell in notebook.cells if "import " in cell.source]
    with client.setup_kernel():
        shown(*(each.removesuffix("kit.practice()") for each in set_up))
        yield shown


def errors_in(question):
    return [int(y) - int(p) for y, p in re.findall(r"\| (\d+) \| (\d+) \|", question)]


def test_a_clumsy_student_is_marked_told_and_remembered(files, tmp_path):
    write_files(tmp_path, files)
    deal, mark = 'kit.practice("mae-of-deliveries")', "kit.mark()"
    with opened(tmp_path / PRACTICE) as shown:
        assert "First run" in shown(mark)
        question = shown(deal)
        assert shown(deal) == question
        for slip in ("answer = ...", "answer = 2,75", "answer = b", "answer = 3 +"):
            assert "working" not in shown(slip, mark)
        total = sum(map(abs, errors_in(question)))
        told = shown(f"answer = {total}", mark)
        assert told.index("Sum in place of the mean") < told.index(f"{total} / 4")
        assert "Only your first answer" in shown(f"answer = {total / 4}", mark)

        question = shown(deal)
        assert "Question 2" in question and "missed this one" in question
        assert "not marked yet" in shown(f"answer = {total / 4}", mark)
    with opened(tmp_path / PRACTICE) as shown:
        assert shown("kit.practice()") == question
        for _time in range(STREAK):
            assert "mastered: 0 of" in shown("kit.mastery()")
            told = shown(f"answer = {sum(map(abs, errors_in(shown(deal)))) / 4}", mark)
            told = shown(mark) if "not marked yet" in told else told
            assert told.startswith("Right")
    with opened(tmp_path / PRACTICE) as shown:
        assert "●●● Compute the MAE: mastered" in (summary := shown("kit.mastery()"))
        # The class has no lesson on the MSE.
        assert "Compute the MSE" not in summary
        assert "no questions on that" in shown('kit.practice("mse-find-the-bug")')
        told = shown('kit.practice("mae-with-tolerance")', 'answer = "?"', mark)
        assert "def forgiving_mae" in told and "will come back" in told
        assert "mastered: 0 of" in shown("kit.mastery()")


def test_a_standalone_notebook_runs_alone_with_a_damaged_log(root, tmp_path):
    run("regmetrics", "handout", root, "--standalone")
    shutil.copy(root / "standalone" / PRACTICE, tmp_path)
    (tmp_path / ".practice.json").write_text('{"answers": [["mae')
    shown = run_in_kernel(tmp_path / "practice.ipynb")
    assert "Question 1" in shown["practice-question"]
    assert "Compute the MAE" in shown["practice-mastery"]
    assert "Compute the MSE" not in shown["practice-mastery"]


def test_a_missed_question_returns_and_objectives_are_mastered_in_order():
    with subject.using(MASTERS / subject.FOLDER):
        first, second, *_rest = bank.objectives()
        sample = bank.practice_questions()[0]
    questions = [replace(sample, id=name, objective=first) for name in "abc"]
    questions += [replace(sample, id=name, objective=second) for name in "xy"]
    log = PracticeLog()
    for turn in range(9):
        log.answers.append((log.next_question(questions).id, turn != 0))
    assert "".join(name for name, _is_right in log.answers) == "abcaxyxbc"
    assert log.streak(questions[:3]) == log.streak(questions[3:]) == STREAK


def test_handed_in_it_is_no_work_and_feedback_says_what_to_practise(root, files, tmp_path):
    root = shutil.copytree(root, tmp_path / "class")
    work = shutil.copy(root / "source" / ASSIGNMENT / "01-mae.ipynb", tmp_path)
    with editing(tmp_path / "01-mae.ipynb") as cells:
        cells["mae"].source = "def mae(y_true, y_pred):\n    return (y_true - y_pred).mean()"
    with ZipFile(tmp_path / "loose.zip", "w") as download:
        download.write(work, "01-mae.ipynb")
        download.writestr("practice.ipynb", files[PRACTICE])
    write_files(root / "submitted/bo", {"01-mae practice.ipynb": files[PRACTICE]})
    shutil.copy(root / "source" / ASSIGNMENT / "01-mae.ipynb", root / "submitted/bo")
    said = run("regmetrics", "grade", root, "--download", tmp_path / "loose.zip").stdout
    assert "practice" not in said + (root / "report.html").read_text(encoding="utf-8")
    pages = {p.parts[-3]: p.read_text("utf-8") for p in root.glob("feedback/*/*/feedback.html")}
    assert "kit.practice" not in pages.pop("bo")
    assert 'kit.practice("mae-compute")' in pages.popitem()[1]


def test_under_learn_a_choice_is_marked_at_once_and_in_a_handout_it_is_not(files, tmp_path):
    complete_copy(tmp_path / "mine", "en")
    write_files(tmp_path / "class", files)
    shutil.copy(
        tmp_path / "mine" / ASSIGNMENT / "subject/keys.json",
        tmp_path / "class" / ASSIGNMENT / "subject",
    )
    assert (tmp_path / "mine" / PRACTICE).is_file()
    assert not [*(tmp_path / "mine").rglob("exam_bank")]
    words = {}
    for copy in ("mine", "class"):
        with opened(tmp_path / copy / ASSIGNMENT / "01-mae.ipynb") as shown:
            tries = (f'student_name = "Ana"; mae_choice = "{letter}"' for letter in "abcd")
            said = [shown(each, 'kit.check("mae-meaning")') for each in tries]
            words[copy] = sorted(each.partition(".")[0] for each in said)
    assert words["mine"] == [*["Not yet"] * 3, "Right"]
    assert "Answer recorded" in words["class"] and "Right" not in words["class"]
    for path in (tmp_path / "mine").glob("*/*.ipynb"):
        assert "marked only after you hand in" not in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_learn_knows_the_notebooks_sentence_about_handing_in(language):
    sentence = catalogue(language).gettext("It is marked only after you hand in.")
    master = json.loads((MASTERS / "01-mae.ipynb").read_bytes())
    [line] = [x for cell in master["cells"] for x in cell["source"] if "marked only after" in x]
    assert translator(language)(line).endswith(sentence)
