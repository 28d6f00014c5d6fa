"""The lesson and the exercises on a model of your own: their figures, marks and messages."""

import json
import re
from contextlib import suppress
from copy import deepcopy
from itertools import product
from runpy import run_path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error as mae
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.tree import DecisionTreeRegressor
from support.lessons import LESSONS, ROOT

from regmetrics.course.own_answers import answer_for, sitting_as
from regmetrics.kit import datasets, exercises, workspace
from regmetrics.kit.verdict import Failed, Outcome

from subject.sliders.own_model import DEPTHS, errors

pytestmark = pytest.mark.quick

SOURCE = ROOT / "source" / "model-evaluation"
DRAWS = run_path(str(SOURCE / "subject" / "tasks" / "own_model.py"))
MASTER = nbformat.read(SOURCE / "06-own-model.ipynb", 4)
TESTS = {cell.id.removesuffix("-test"): cell for cell in MASTER.cells if cell.id.endswith("-test")}
HOUSES = datasets.houses()
X, y = HOUSES[["area_m2", "year_built", "lot_m2"]], HOUSES["price"]
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state=0)
LINE = LinearRegression().fit(X_train, y_train)
RESIDUALS = y_test - LINE.predict(X_test)


def fold_errors(model):
    return -cross_val_score(model, X_train, y_train, cv=5, scoring="neg_mean_absolute_error")


def test_the_figures_in_the_lessons_prose():
    tree = DecisionTreeRegressor(random_state=0)
    memorised = mae(y, tree.fit(X, y).predict(X))
    tree_mae = mae(y_test, tree.fit(X_train, y_train).predict(X_test))
    baseline = DummyRegressor(strategy="median").fit(X_train, y_train)
    line_mae, lowest = round(RESIDUALS.abs().mean()), RESIDUALS.idxmin()
    by_depth = {d: fold_errors(tree.set_params(max_depth=d)).mean() for d in (2, 7, 20)}
    sold_for = y[lowest]
    figures = {
        "title": [22],
        "houses": [len(HOUSES), 2011],
        "tree": [150],
        "split": [round(memorised)],
        "fit": [round(100 * len(X_test) / len(X))],
        "line": [round(tree_mae, -3), 100],
        "baseline": [line_mae],
        "explore": [
            round(mae(y_test, baseline.predict(X_test))),
            line_mae,
            round(LINE.score(X_test, y_test), 2),
        ],
        "depth-question": [8, 20],
        "negative": [np.ptp(fold_errors(LINE)) // 1000 * 1000],
        "residuals": [min(by_depth, key=by_depth.get)],
        "reading": [round(sold_for - RESIDUALS[lowest], -3), round(sold_for, -3), 250000, 60000],
    }
    for cell in LESSONS["06-own-model"].cells[:-1]:
        if cell.cell_type == "markdown":
            prose = re.sub(r"(?ms)```.*?```|`[^`]*`|^\d\. ", "", cell.source)
            quoted = list(map(float, re.findall(r"[0-9]+(?:\.[0-9]+)?", prose)))
            assert quoted == figures.pop(cell.id.removeprefix("own-lesson-"), []), cell.id
    assert not figures
    tree.set_params(max_depth=None).fit(X_train, y_train)
    assert tree_mae > 100 * mae(y_train, tree.predict(X_train))
    assert line_mae < mae(y_train, LINE.predict(X_train)) < 1.05 * line_mae
    assert by_depth[7] < fold_errors(LINE).mean()
    assert HOUSES["area_m2"][lowest] > HOUSES["area_m2"].quantile(0.99)
    assert (RESIDUALS < -300_000).sum() == 2


def test_the_explorer_shows_overfitting_from_depth_8():
    (train_8, test_8), (train_20, test_20) = errors(8), errors(DEPTHS[-1])
    assert train_20 < train_8 / 10 and test_20 > 1.1 * test_8


@pytest.mark.parametrize("features", [list(X), *DRAWS["FEATURES"]], ids=" ".join)
def test_every_students_plot_is_a_funnel(features):
    """The key of the question on the plot holds even in the smallest test set."""
    for seed in range(5):
        parts = train_test_split(HOUSES[features], y, test_size=0.15, random_state=seed)
        predicted = LinearRegression().fit(parts[0], parts[2]).predict(parts[1])
        sizes = np.abs(parts[3] - predicted)
        cheap = sizes[predicted < DRAWS["CHEAP"]]
        assert cheap.mean() < 0.85 * sizes.mean() < sizes.mean() < cheap.max()
        assert sizes[predicted > DRAWS["DEAR"]].mean() > 1.4 * sizes.mean()


def asking(namespace):
    def ask(request):
        return json.loads(json.dumps(workspace.answer(namespace, json.loads(json.dumps(request)))))

    return workspace.redirect(ask)


@pytest.mark.parametrize(
    ("question", "name", "right", "wrong", "reply"),
    [
        ("try-depth", "deeper_tree", "b", "a", "Only the training error"),
        ("try-dot", "sold_for", 190_000, 310_000, "sold for less"),
        ("try-folds", "best_mae", 26, -26, "change its sign"),
    ],
)
def test_the_lessons_questions(question, name, right, wrong, reply):
    with asking({name: right}):
        assert exercises.find(question).check().outcome is Outcome.RIGHT
    with asking({name: wrong}):
        assert reply in exercises.find(question).check().message


def sit(*edits, name="Sample Student", answers_of=None):
    """The model answers with some text replaced. Gives the verdict of each test that fails."""
    master, failed = deepcopy(MASTER), {}
    with sitting_as(answers_of or name, None):
        answer_for(answers_of or name, master)
    cells = [c for c in master.cells if c.cell_type == "code" and not c.metadata.get("tags")]
    code = "\0".join(cell.source for cell in cells).replace("plt.show()", "")
    for old, new in edits:
        assert re.search(old, code), old
        code = re.sub(old, new, code)
    namespace = {}
    for source in code.split("\0"):
        with suppress(ValueError, NameError, AttributeError):
            exec(source, namespace)
    plt.close("all")
    with asking(namespace | {"student_name": name}):
        for cell_id, test in TESTS.items():
            verdict = exercises.find(re.search(r'"(.*?)"', test.source)[1]).check()
            try:
                exec(test.source.partition("\n")[2], {"kit": namespace["kit"]})
            except Failed as failure:
                verdict = failure.verdict
            if verdict.outcome is not Outcome.RIGHT:
                failed[cell_id] = verdict
    return failed


@pytest.mark.parametrize("number", range(3))
def test_the_model_answers_are_right_for_any_name_and_random_state(number):
    assert sit(("random_state=0", f"random_state={number}"), name=f"Student {number}") == {}


@pytest.mark.parametrize(
    "edit",
    [
        (r"\(X, y, test", "(X.iloc[:, ::-1].to_numpy(), y.to_numpy(), test"),
        (r"\(X, y, test_size=_share, random_state=0", "(X, y, train_size=1 - _share"),
        (r"\(X, y, test", "(X, y.to_frame(), test"),
        (r"(_mae|cv_error) = (.*)", r"\1 = round(\2)"),
        (r"_baseline.predict\(X_test\)", "[y_train.median()] * len(y_test)"),
        (r"cross_val_score\(LinearRegression\(\)", "cross_val_score(model"),
        (r"plt.scatter\((.*), s=10\)", r"plt.plot(\1, '.')"),
    ],
)
def test_other_right_ways_earn_everything(edit):
    assert sit(edit) == {}


FIT, PREDICT = r"model.fit\(X_train, y_train\)", r"mean_absolute_error\(y_test, model.*"
DOTS, FOLDS = r"_predicted, y_test - _predicted", r"X_train, y_train, cv"


@pytest.mark.parametrize(
    ("old", "new", "cell_id", "mistake"),
    [
        (r"houses\[_features\]", "houses[_features[:2]]", "own-split", "any.split-columns"),
        ("test_size=_share", "test_size=20", "own-split", "any.split-size"),
        (FIT, "model.fit(X, y)", "own-fit", "any.fitted-on-all"),
        (FIT, "model.fit(X_test, y_test)", "own-fit", "any.fitted-on-test"),
        (
            PREDICT,
            "mean_absolute_error(y_train, model.predict(X_train))",
            "own-scores",
            "own.scored-on-training",
        ),
        (PREDICT, "mean_absolute_error(y, model.predict(X))", "own-scores", "own.scored-on-all"),
        (PREDICT, "model.score(X_test, y_test)", "own-scores", "own.score-for-error"),
        ('strategy="median"', "", "own-scores", "own.mean-baseline"),
        (DOTS, "_predicted, y_test", "own-plot", "own.plot-of-prices"),
        (DOTS, "y_test, y_test - _predicted", "own-plot", "own.plot-against-actual"),
        (DOTS, "_predicted, _predicted - y_test", "own-plot", "any.upside-down"),
        ("-_scores", "_scores", "own-folds", "own.neg-left-on"),
        (", scoring=_scoring", "", "own-folds", "own.no-scoring"),
        (FOLDS, "X, y, cv", "own-folds", "own.test-rows-in-folds"),
        (FOLDS, "X_test, y_test, cv", "own-folds", "own.test-rows-in-folds"),
        ("total_error = ", "total_error = -", "own-promise", "own.neg-left-on"),
    ],
)
def test_a_mistake_is_named_and_costs_only_its_own_exercise(old, new, cell_id, mistake):
    assert {key: each.mistake for key, each in sit((old, new)).items()} == {cell_id: mistake}


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [
        ("X_test, y_train, y_test =", "y_train, X_test, y_test =", "any.split-unpacked"),
        (r"houses\[_features\]", "houses[[*_features, 'price']]", "any.target-in-features"),
    ],
)
def test_a_split_that_no_model_can_use_is_named(old, new, mistake):
    failed = sit((old, new))
    assert failed["own-split"].mistake == mistake and "own-fit" in failed


def test_a_renamed_copy_earns_under_45_per_cent():
    points = {key: cell.metadata.nbgrader.points for key, cell in TESTS.items()}
    lost = [
        sum(map(points.get, sit(name=f"Copier {copier}", answers_of=f"Author {author}")))
        for copier, author in product(range(2), range(2))
    ]
    assert sum(points.values()) == 20 and np.mean(lost) > 0.55 * 20


def test_the_mistakes_of_cross_validation_differ_from_the_answer_in_every_task():
    exercise = exercises.find("own-folds")
    [ask] = exercise.asks
    with sitting_as("Sample Student", None):
        parts = exercise.data()[0]
    for folds, scoring in product(DRAWS["FOLDS"], DRAWS["SCORINGS"].values()):
        # The other mistakes are thousands of dollars away.
        on_all_rows = ask.mistakes[-1].formula(parts, folds, scoring)
        assert abs(on_all_rows - ask.right(parts, folds, scoring)) > 1


@pytest.mark.parametrize("exercise_id", ["own-diluted", "own-promise"])
def test_no_students_figures_make_two_mistakes_alike(exercise_id):
    exercise = exercises.find(exercise_id)
    [ask] = exercise.asks
    formulas = [ask.right, *(each for mistake in ask.mistakes for each in mistake.formulas)]
    for number in range(200):
        with sitting_as(f"Student {number}", None):
            data = exercise.data()
        assert np.diff(sorted(formula(*data) for formula in formulas)).min() > 1
