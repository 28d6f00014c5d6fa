"""An exam set from the bank: its handout, its marks, its changes and its report."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import ASSIGNMENT, marks, run
from support.course import editing, handout, refusal, replace_in, run_in_kernel
from support.handing_in import stored_class

from regmetrics.course.handout.contents import handout_files
from regmetrics.course.paper import QUESTION_LIST
from regmetrics.course.secrecy.gate import EXAM, Gate
from regmetrics.files import read_files, write_files
from regmetrics.migration.upgrade import open_class

pytestmark = pytest.mark.usefixtures("forked_kernels")

NAME = "Núria O'Pérez"
OWN = """from regmetrics.kit.author import *
from regmetrics.kit.author import ChoiceQuestion, FunctionQuestion, NumberQuestion, Option

from ..objectives.first_part import MAE_COMPUTE, MAE_MEANING

SLIP = Mistake("own.slip", "A slip", "Look again.")
SHARED = {"minutes": 2, "working": "It comes to {answer}."}
EXAM_QUESTIONS = (
    NumberQuestion(
        id="own-total", objective=MAE_COMPUTE, points=2, **SHARED, decimals=0,
        text="The MAE of a model on seven deliveries is {mae}. What do its errors add up to?",
        draw=lambda dice: {"mae": dice.pick(range(2, 900))},
        right=lambda mae: 7 * mae, mistakes=[SLIP.giving(lambda mae: mae)],
    ),
    ChoiceQuestion(
        id="own-unit", objective=MAE_MEANING, points=1, **SHARED, text="The MAE of masses is in",
        options=[Option("grams"), *(Option(each, SLIP) for each in ("days", "euros", "metres"))],
    ),
    FunctionQuestion(
        id="own-worst", objective=MAE_COMPUTE, points=3, **SHARED, text="Give the worst error.",
        function="worst", right=lambda y, p: abs(y - p).max(), inputs=[([1, 9], [4, 2])],
        mistakes=[SLIP.giving(lambda y, p: abs(y - p).min())], solution="return abs(y - p).max()",
    ),
)
"""
ASKED = ("own-total", "own-unit", "own-worst")
EXAMS_KIT = """
    __init__ api author cell_code display form_only language names own_tasks part_marks pictures
    probe subject verdict workspace
"""


def ask(root, *ids):
    path = root / "source/final" / QUESTION_LIST
    path.write_text(re.sub(r"(?s)paper\(.*", f"paper(*{ids})\n", path.read_text()))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("paper") / "class"
    run("regmetrics", "new", root, "--only", "01-mae")
    (root / "source" / ASSIGNMENT / "subject/exam_bank/own.py").write_text(OWN)
    run("regmetrics", "add", root, "final", "--exam")
    ask(root, *ASKED)
    run("regmetrics", "build", root)
    worked = root.parent / "worked"
    run("regmetrics", "solutions", root, worked, "--assignment", "final", "--name", NAME)
    return root


@pytest.fixture(scope="module")
def graded(root, tmp_path_factory):
    graded = shutil.copytree(root, tmp_path_factory.mktemp("graded") / "class")
    for student in ("right", "wrong"):
        shutil.copytree(root.parent / "worked", graded / "submitted" / student)
    with editing(graded / "submitted/wrong/final/exam.ipynb") as cells:
        cells["own-total"].source += "\nown_total /= 7"
        cells["own-worst"].source = "def worst(y, p):\n    return abs(y - p).min()"
    run("regmetrics", "grade", graded)
    return graded


def test_the_handout_has_the_questions_and_nothing_that_made_them(root):
    files = handout(root, "--assignment", "final")
    own = {name for name in files if name.startswith("final/") and "/regmetrics/" not in name}
    parts = ("forms.json", "settings.toml", "versions.json")
    assert own == {"final/exam.ipynb", *(f"final/subject/{name}" for name in parts)}
    text = b"".join(files[name] for name in own).decode()
    seed = open_class(root).subject_settings("final")["seed"]
    assert not [each for each in (seed, "A slip", "comes to", "roll", ".max()") if each in text]
    assert b"Opens the exam" in files["START-HERE.html"]
    assert "It comes to" in (root / "keys/final.html").read_text()


def test_its_kit_loads_whole_with_nothing_that_judges_or_explains(root, tmp_path):
    write_files(tmp_path, handout_files(open_class(root), "final"))
    kit = tmp_path / "final/regmetrics/kit"
    assert sorted(path.stem for path in kit.iterdir()) == sorted(EXAMS_KIT.split())
    code = (
        "import pkgutil, regmetrics.kit as kit\n"
        "for each in pkgutil.walk_packages(kit.__path__, 'regmetrics.kit.'):\n"
        "    __import__(each.name)\n"
        "print(kit.__file__)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=kit.parents[1], text=True)
    assert kit.samefile(Path(loaded.strip()).parent)


def test_checks_say_the_same_of_right_and_wrong_answers(root, graded, tmp_path):
    write_files(tmp_path, handout_files(open_class(root), "final"))
    shown = []
    for student in ("right", "wrong"):
        path = shutil.copy(graded / f"submitted/{student}/final/exam.ipynb", tmp_path / "final")
        shown.append(run_in_kernel(tmp_path / path))
    assert shown[0] == shown[1]
    assert "Answers recorded: 3 of 3" in shown[0]["exam-summary"]
    figure = int(re.search(r"is (\d+)\.", shown[0]["own-total-own"])[1])
    assert f"own_total = {7 * figure}" in (root.parent / "worked/final/exam.ipynb").read_text()


@pytest.fixture
def sit(root, tmp_path):
    """Run the worked paper in its handout, in a new kernel, with these cells changed."""
    write_files(tmp_path, handout_files(open_class(root), "final"))

    def shown(changes):
        path = tmp_path / "final/exam.ipynb"
        shutil.copy(root.parent / "worked/final/exam.ipynb", path)
        with editing(path) as cells:
            for name, source in changes.items():
                cells[name].source = source
                cells[name].metadata.tags.append("raises-exception")
        return run_in_kernel(path)

    return shown


def test_a_name_that_changes_after_an_answer_is_pointed_out_after_a_restart(sit):
    def warnings(name, changes=()):
        shown = sit({"exam-name": f'student_name = "{name}"', **dict(changes)})
        return [cell for cell, text in shown.items() if f"begun as `{NAME}`" in text]

    assert not warnings("Nuri", dict.fromkeys(ASKED, ""))
    assert not warnings(NAME)
    assert warnings("Núria Pérez") == [*(f"{each}-test" for each in ASKED), "exam-summary"]
    assert not warnings("nuria operez")


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("own_total = np.nan", "must be one number"),
        ("own_total = [1, 2, 3]", "must be one number"),
        ("own_total = 3,5", "Decimals take a point"),
        ("own_totl = 3", "you have `own_totl`"),
    ],
)
def test_a_slip_of_form_is_named(sit, answer, said):
    shown = sit({"own-total": answer})
    assert said in shown["own-total-test"] and "2 of 3" in shown["exam-summary"]


def test_code_that_stops_is_told_without_a_replay(sit):
    shown = sit({"own-total": "own_total = 1 / 0", "own-unit": "own_unit = b"})
    assert "Your code stops with an error." in shown["own-total-test"]
    assert "with its quotes" in shown["own-unit-test"]


def test_feedback_explains_and_the_report_goes_by_objective(graded):
    scores = {name: sum(filter(None, its.values())) for name, its in marks(graded, "final").items()}
    assert scores == {"right": 6, "wrong": 1}
    page = (graded / "feedback/wrong/final/feedback.html").read_text()
    assert all(each in page for each in ("seven deliveries", "A slip", "It comes to", "grams"))
    report = (graded / "report.html").read_text().partition("Results by objective")[2]
    rows = re.findall(r'(?s)<th scope="row">(\w+).*?(\d+)%</td>', report.partition("</table>")[0])
    assert rows == [("Compute", "50"), ("Say", "100")]


def test_a_paper_of_the_second_part_is_sat_and_graded(tmp_path):
    root, paper = tmp_path / "class", f"{ASSIGNMENT}/exam.ipynb"
    run("regmetrics", "new", root, "--exam", "--only", "model-evaluation", "--minutes", "90")
    run("regmetrics", "solutions", root, root / "submitted/right", "--name", NAME)
    shutil.copytree(root / "release", root / "submitted/blank")
    write_files(tmp_path, handout_files(open_class(root)))
    shown = run_in_kernel(shutil.copy(root / "submitted/right" / paper, tmp_path / paper))
    assert re.search(r"Answers recorded: (\d\d) of \1\.", shown["exam-summary"])
    run("regmetrics", "grade", root)
    scores = {name: list(its.values()) for name, its in marks(root).items()}
    total = re.search(r"(\d+) points", (tmp_path / paper).read_text())[1]
    assert sum(scores["right"]) == int(total) and not any(scores["blank"])


def test_stock_nbgrader_marks_the_master_from_source_alone(root, tmp_path):
    shutil.copytree(root / "source", tmp_path / "source")
    (tmp_path / "nbgrader_config.py").write_text("")
    write_files(tmp_path / "submitted/model/final", read_files(root / "release/final"))
    run("nbgrader", "generate_assignment", "final", cwd=tmp_path)
    shutil.copy(root / "source/final/exam.ipynb", tmp_path / "submitted/model/final")
    with editing(
        shutil.copytree(tmp_path / "submitted/model", tmp_path / "submitted/slip")
        / "final/exam.ipynb"
    ) as cells:
        cells["own-total"].source = "own_total = 1"
    run("nbgrader", "autograde", "final", cwd=tmp_path)
    scores = {
        name: sum(filter(None, its.values())) for name, its in marks(tmp_path, "final").items()
    }
    assert scores == {"model": 6, "slip": 4}


def test_dropping_a_question_or_adding_a_mistake_afterwards_changes_no_other_mark(graded, tmp_path):
    root = shutil.copytree(graded, tmp_path / "class")
    ask(root, "own-total", "own-worst")
    # It gives the right answer on half of the draws, which would not have been dealt.
    more = 'Mistake("own.odd", "Odd", "No.", lambda mae: 7 * mae + 50 * (mae % 2)), '
    replace_in(root / "source/final/subject/exam_bank/own.py", "mistakes=[", f"mistakes=[{more}")
    assert "have changed" in refusal("handout", root, "--assignment", "final")
    run("regmetrics", "build", root)
    versions = [
        json.loads((each / "release/final/subject/versions.json").read_bytes())["questions"]
        for each in (graded, root)
    ]
    assert versions[0]["own-total"] == versions[1]["own-total"]
    run("regmetrics", "grade", root)
    assert sum(filter(None, marks(root, "final")["right"].values())) == 5
    ask(root, "own-totl")
    assert "has no question own-totl" in refusal("build", root)


def test_no_other_handout_takes_a_question_as_it_was_shown(root):
    given = (root / "release/final/subject/versions.json").read_bytes()
    shown = json.loads(given)["questions"]["own-total"][17]["text"]
    files = {"notes.md": f"# Notes\n\n{shown}".encode(), "data.json": given}
    assert Gate(open_class(root), ASSIGNMENT).refused(files) == dict.fromkeys(files, EXAM)


def test_the_next_class_has_the_paper_with_other_figures_in_its_language(root, tmp_path):
    run("regmetrics", "new", tmp_path / "next", "--from", root, "--lang", "es")
    old, new = (read_files(each / "release/final") for each in (root, tmp_path / "next"))
    figures = [
        re.findall(rb"deliveries is (\d+)", each["subject/versions.json"]) for each in (old, new)
    ]
    assert len(figures[1]) == 40 and figures[0] != figures[1]
    assert b"Pregunta 3" in new["exam.ipynb"] and b"Question" not in new["exam.ipynb"]


def test_a_class_of_format_2_takes_the_packages_bank_beside_its_own_notebook(tmp_path):
    root = stored_class(2, tmp_path / "class")
    said = run("regmetrics", "add", root, "final", "--exam", "--only", "02-mse,06-mape").stdout
    assert "02-mse: from the course as installed" in said
    assert "06-mape has no questions in the bank" in said
    notebooks = {path.name for path in (root / "release/final").glob("*.ipynb")}
    assert notebooks == {"exam.ipynb", "06-mape.ipynb"}
    # The exam that it had keeps the tasks that its students have seen.
    assert (root / "release/resit/subject/tasks").is_dir()
