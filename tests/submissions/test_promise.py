"""What says Right after a clean run in a real kernel earns its marks from `regmetrics grade`."""

import random
import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from support.commands import ASSIGNMENT, marks, record, run
from support.handing_in import Notebook, hand_in, new_class

from regmetrics.kit import cell_code

NAMES = ["01-mae", "02-mse", "03-rmse", "04-r2"]
# Each of these works in the student's folder, and fails or differs in the grader's.
AT_HOME = [
    "open('figures/a.txt', 'w').close()",
    "import only_at_home, math",
    "import os\nos.environ['ONLY_AT_HOME']",
    "pd.read_csv('subject/data/penguins.csv')",
    "open('../a.txt', 'w').close()",
]


def labelled(notebook, label):
    return [c["id"] for c in notebook.cells if c["metadata"].get("nbgrader", {}).get(label)]


def messy(notebook, chance):
    answers, tests = labelled(notebook, "solution")[1:], labelled(notebook, "grade")
    for answer in answers:
        right = notebook[answer]["source"]
        wrong = "\n".join(f"{name} = 0" for name in sorted(cell_code.answer_names(right)))
        below = [test for test in tests if notebook.place(test) > notebook.place(answer)]
        match chance.randrange(6):
            case 0 | 1:
                notebook.set(answer, f"{chance.choice(AT_HOME)}\n{right}")
            case 2:
                notebook.duplicate(answer, wrong)
                notebook.cells[notebook.place(answer) + 1]["cell_type"] = "raw"
            case 3:
                notebook.set(answer, wrong).add(chance.choice(below), right)
            case 4:
                notebook.add(chance.choice(below), wrong)
            case 5:
                notebook.set(answer, wrong).duplicate(answer, right)
    return notebook


def run_all(notebook, home, then=()):
    """The notebook as it is saved after a clean run, and after these cells are run again."""
    saved = nbformat.from_dict(notebook.data)
    for cell in saved.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    client = NotebookClient(saved, allow_errors=True, resources={"metadata": {"path": home}})
    with client.setup_kernel():
        for place in [*range(len(saved.cells)), *map(notebook.place, then)]:
            client.execute_cell(saved.cells[place], place)
    return nbformat.v4.writes(saved).encode()


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    root = new_class(tmp_path_factory.mktemp("promise") / "class")
    home = shutil.copytree(root / "release" / ASSIGNMENT, root.parent / "home" / ASSIGNMENT)
    (home / "figures").mkdir()
    (home / "only_at_home.py").touch()
    return home


@pytest.fixture(scope="module")
def saved(home):
    """Each student's notebook, as a real kernel left it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONLY_AT_HOME", "1")
        by_student = {
            name: run_all(messy(Notebook(name), random.Random(name)), home) for name in NAMES
        }
    return by_student | {"ana": run_all(Notebook(), home, then=["mae-ex-progress"])}


@pytest.fixture(scope="module")
def graded(home, saved):
    root = home.parents[1] / "class"
    for name in NAMES:
        hand_in(root, name, {f"{name}.ipynb": saved[name]})
    hand_in(root, "ana", {"01-mae.ipynb": saved["ana"].replace(b"my_mae = 3.4", b"my_mae = gone")})
    run("regmetrics", "grade", root)
    return root


def test_what_says_right_earns_its_marks(saved, graded):
    scores = marks(graded)
    promised = [
        (name, f"{exercise}-test")
        for name in NAMES
        for exercise in set(re.findall(r'data-right=\\"([\w-]+)', saved[name].decode()))
    ]
    assert len(promised) > 3 * len(NAMES)
    assert [(name, test) for name, test in promised if not scores[name][name, test]] == []


def test_the_summary_does_not_count_a_choice_changed_further_down(home):
    changed = Notebook().set("mae-meaning", "mae_choice = 'a'")
    changed.add("mae-meaning-test", "mae_choice = 'c'\nkit.check('mae-meaning')")
    told = run_all(changed, home).decode()
    assert "Done: 5 of 6" in told and "only the one in the exercise's own cell" in told


def test_the_summary_says_done_only_after_a_clean_run(saved):
    assert b"So far: 6 of 6" in saved["ana"] and b"Done:" not in saved["ana"]


def test_a_saved_right_beside_a_lost_mark_is_flagged(graded):
    assert "said-right" in {note.kind for note in record(graded, "ana").notebooks["01-mae"].notes}
