"""The page's unit, from the teacher's build to the marks of both graders."""

import json
import shutil

import pandas as pd
import pytest
from support.authoring_page import follow
from support.commands import ASSIGNMENT, marks, run
from support.course import editing, handout, refusal, release, replace_in, run_in_kernel, text_in

from regmetrics.authoring.new_class import create_class
from regmetrics.authoring.selection import Selection
from regmetrics.files import write_files
from regmetrics.migration.upgrade import open_class

pytestmark = pytest.mark.usefixtures("forked_kernels")

NOTEBOOK = f"{ASSIGNMENT}/06-mass.ipynb"
SPLIT = (
    "X, y = birds[['flipper_mm', 'species']], birds.mass_g\n"
    "X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=5)"
)
PIPE = "pipe = make_pipeline(StandardScaler(), Ridge(10)).fit(X_train[['flipper_mm']], y_train)"
BEST = (
    "from sklearn.ensemble import RandomForestRegressor\n"
    "best = RandomForestRegressor(10, random_state=1, max_depth=3)\n"
    "best.fit(X_train[['flipper_mm']], y_train)"
)
# Below the bar on her own test rows, since she has left most of the table out.
ONE_SPECIES = SPLIT.replace("X, y =", "birds = birds[birds.species == 'Adelie']\nX, y =")
ANSWERS = {
    "ana": {"split": SPLIT, "pipe": PIPE, "best": BEST},
    "pau": {
        "split": SPLIT,
        "pipe": PIPE.replace("_train", ""),
        "best": "import os\nprint('files:', sorted(f for f in os.listdir() if 'csv' in f))",
    },
    "eva": {
        "split": ONE_SPECIES,
        "pipe": "pipe = Ridge(10)\npipe.fit(X_train[['flipper_mm']], y_test)",
        "best": "from sklearn.dummy import *\nbest = DummyRegressor().fit(X_train, y_train)",
    },
}
EARNED = {
    "ana": {"split-test": 2, "pipe-test": 3, "steps-test": 1, "best-test": 4},
    "pau": {"split-test": 2, "steps-test": 1},
    "eva": {},
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    made = tmp_path_factory.mktemp("made") / "class"
    root = create_class(made, selection=Selection("03-rmse")).root
    source = root / "source" / ASSIGNMENT
    (source / "03-rmse.ipynb").unlink()
    penguins = pd.read_csv(source / "subject/data/penguins.csv").drop(columns="predicted_g")
    unseen = penguins.sample(40, random_state=0)
    unseen.to_csv(source / "unseen.csv", index=False)
    penguins.drop(unseen.index).to_csv(source / "birds.csv", index=False)
    follow("Add the exercises", root, "splits-and-models.md")
    run("regmetrics", "build", cwd=root)
    return root


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built, tmp_path / "class")


def answered(files, home, answers):
    write_files(home, files)
    with editing(home / NOTEBOOK) as cells:
        for name, source in answers.items():
            cells[name].source = source
    return home / NOTEBOOK


def earned(root):
    return {
        student: {name: score for (_, name), score in scores.items() if score}
        for student, scores in marks(root).items()
    }


def test_the_check_and_both_graders_agree(root, tmp_path):
    files = handout(root)
    assert f"{ASSIGNMENT}/birds.csv" in files and f"{ASSIGNMENT}/unseen.csv" not in files
    for student, answers in ANSWERS.items():
        notebook = answered(files, tmp_path / student, answers)
        write_files(root / "submitted" / student, {NOTEBOOK: notebook.read_bytes()})
    shown = run_in_kernel(tmp_path / "pau" / NOTEBOOK)
    assert "has learned from all the rows" in shown["pipe-test"]

    stock = shutil.copytree(root, tmp_path / "stock")
    run("regmetrics", "grade", root)
    run("nbgrader", "autograde", ASSIGNMENT, cwd=stock)
    assert earned(root) == earned(stock) == EARNED
    feedback = root / "feedback/eva" / ASSIGNMENT / "feedback.html"
    assert "On rows that it has not seen" in feedback.read_text(encoding="utf-8")
    assert "stopped with an error" in feedback.read_text(encoding="utf-8")
    assert "Fitted on all the rows" in (root / "report.html").read_text(encoding="utf-8")
    graded = (root / "autograded/pau" / NOTEBOOK).read_text(encoding="utf-8")
    assert "files: ['birds.csv']" in graded


def test_solutions_and_an_exam(root, tmp_path):
    run("regmetrics", "solutions", root, tmp_path / "worked", "--name", "Ana Gil")
    assert "Ridge(alpha=10)).fit(" in text_in((tmp_path / "worked" / NOTEBOOK).read_bytes())
    replace_in(root / "source" / ASSIGNMENT / "subject/settings.toml", "= false", "= true")
    release(open_class(root))
    forms = json.loads((root / "release" / ASSIGNMENT / "subject/forms.json").read_bytes())
    assert forms["pipe"] == {"model": "pipe"}
    assert forms["split"] == {"split": ["X_train", "X_test", "y_train", "y_test"]}


def test_build_proves_the_mistakes(root):
    checks = root / "source" / ASSIGNMENT / "subject/checks/mass.py"
    replace_in(checks, "return Ridge(alpha=10).fit", "return PIPE.fit")
    assert "pipe.unscaled gives the right answer" in refusal("build", cwd=root)


def test_a_column_that_the_table_lacks_is_not_blamed_on_the_model_answer(root):
    checks = root / "source" / ASSIGNMENT / "subject/checks/mass.py"
    replace_in(checks, 'target="mass_g"', 'target="mass"')
    said = refusal("build", root)
    assert "mass.py, line" in said and "has no column mass" in said and "model answer" not in said
