"""What says Right after a clean run in a real kernel earns its marks from `regmetrics grade`."""

import random
import re
import shutil

import nbformat
from nbclient import NotebookClient
from support.commands import ASSIGNMENT, marks, record, run
from support.handing_in import Notebook, hand_in, new_class

from regmetrics.kit import cell_code

STUDENTS = 6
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
    for answer in chance.sample(answers, 4):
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


def home_for(root):
    home = shutil.copytree(root / "release" / ASSIGNMENT, root.parent / "home" / ASSIGNMENT)
    (home / "figures").mkdir()
    (home / "only_at_home.py").touch()
    return home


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


def test_what_says_right_earns_its_marks(tmp_path, monkeypatch):
    root, promised = new_class(tmp_path / "class"), {}
    home = home_for(root)
    monkeypatch.setenv("ONLY_AT_HOME", "1")
    for seed in range(STUDENTS):
        chance = random.Random(seed)
        notebook = messy(Notebook(chance.choice(["01-mae", "02-mse", "03-rmse", "04-r2"])), chance)
        saved = run_all(notebook, home)
        hand_in(root, f"seed-{seed}", {f"{notebook.name}.ipynb": saved})
        said = set(re.findall(r'data-right=\\"([\w-]+)', saved.decode()))
        promised[f"seed-{seed}"] = [(notebook.name, f"{exercise}-test") for exercise in said]
    run("regmetrics", "grade", root)
    scores = marks(root)
    assert sum(map(len, promised.values())) > 2 * STUDENTS
    assert [
        (who, test) for who in promised for test in promised[who] if not scores[who][test]
    ] == []


def test_the_summary_says_done_only_of_what_the_grader_will_find(tmp_path):
    root = new_class(tmp_path / "class")
    home = home_for(root)
    changed = Notebook().set("mae-meaning", "mae_choice = 'a'")
    changed.add("mae-meaning-test", "mae_choice = 'c'\nkit.check('mae-meaning')")
    told = run_all(changed, home).decode()
    assert "Done: 5 of 6" in told and "only the one in the exercise's own cell" in told

    again = run_all(Notebook(), home, then=["mae-ex-progress"])
    assert b"So far: 6 of 6" in again and b"Done:" not in again
    hand_in(root, "ana", {"01-mae.ipynb": again.replace(b"my_mae = 3.4", b"my_mae = helper")})
    run("regmetrics", "grade", root)
    assert "said-right" in {note.kind for note in record(root, "ana").notebooks["01-mae"].notes}
