"""Slips that beginners make in a notebook, each with what its message may and may not say."""

import builtins
import sys
from types import SimpleNamespace

import pytest
from IPython.core.interactiveshell import InteractiveShell
from support.any_exercise import verdicts_on
from support.exercises import CELLS, ROOT, Sitting, function
from traitlets.config import Config

from regmetrics.kit import exercises, workspace
from regmetrics.kit.probe import journal
from regmetrics.kit.verdict import Outcome

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("ignore")]

MAE = function("mae", "return (y - p).abs().mean()")
LOOP = "t = 0\nfor i in range(len(y)):\n    t += abs({})\nreturn t / len(y)"
RESIDUALS = "my_residuals = [-8, 6, -1, 0, -2]\n"
ROWS = "rows = penguins[penguins['flipper_mm'].between({})]\n"
THEIRS = "sklearn_mae = mean_absolute_error(rows['mass_g'], rows['predicted_g'])\n"
AXES = "from matplotlib.figure import Figure\naxes = Figure().subplots()\n"
BASELINE = (
    "group = penguins[penguins['flipper_mm'].between({})]\n"
    "baseline_mae = (group['mass_g'] - group['mass_g'].mean()).abs().mean()"
)


@pytest.fixture
def notebook(monkeypatch, tmp_path):
    """Opens an exercise in a real shell, whose cells have ids as in JupyterLab."""
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    for name, fresh in (("_entries", {}), ("_deleted", set()), ("session", journal._Session())):
        monkeypatch.setattr(journal, name, fresh)
    # A shell takes these over, and the next test must get them back.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    for name in ("__IPYTHON__", "display"):
        monkeypatch.setattr(builtins, name, None, raising=False)
    config = Config({"HistoryManager": {"enabled": False}})
    # A full traceback ties the nodes that all syntax trees share to its own, so copies get slow.
    shell = InteractiveShell(config=config, ipython_dir=str(tmp_path), xmode="Minimal")
    with monkeypatch.context() as patch:
        patch.setattr("IPython.get_ipython", lambda: shell)
        journal.start()

    def run(source, cell=None, deleted=()):
        shell.parent_header = {"metadata": {"deletedCells": deleted}}
        shell.run_cell(source, store_history=True, cell_id=cell or source)

    def open_at(exercise_id, *cells):
        sitting = Sitting(exercise_id)
        shell.user_ns.update({k: v for k, v in sitting.namespace.items() if k != "In"})
        sitting.namespace = shell.user_ns
        for source in cells:
            run(source)
        return SimpleNamespace(run=run, check=sitting.visible)

    return open_at


@pytest.mark.parametrize(
    "body",
    [
        LOOP.format("y[i] - p[i]"),
        LOOP.format("y.loc[i] - p.loc[i]"),
        "return (y - pd.Series(list(p))).abs().mean()",
    ],
)
def test_a_function_that_needs_the_usual_index_meets_filtered_rows(body):
    verdict = Sitting("mae", function("mae", body)).visible()
    assert (verdict.outcome, verdict.mistake) == (Outcome.NOT_YET, "trap.filtered-index")
    assert "`column.iloc[i]`" in verdict.message and "index=[3, 8, 9, 14]" in verdict.detail[0]


def test_following_that_advice_earns_the_marks():
    sitting = Sitting("mae", function("mae", LOOP.format("y.iloc[i] - p.iloc[i]")))
    assert sitting.visible().outcome is Outcome.RIGHT and sitting.hidden() is None


@pytest.mark.parametrize("name", ["mae", "mse", "rmse", "r2"])
def test_a_task_states_that_its_function_gets_filtered_rows(name):
    assert "work with any index" in CELLS[f"{name}-task"].source
    assert any(0 not in getattr(y, "keys", lambda: [0])() for y, _p in exercises.find(name).inputs)


@pytest.mark.parametrize(
    ("body", "mistake", "words"),
    [
        (LOOP.format("y[i + 1] - p[i]"), "any.no-such-row", "Positions go from 0"),
        ("return (y - p).mul(1.5).astype(np.uint8).mean()", "any.does-not-fit-type", "unsigned"),
        ("return np.array(y - p, dtype=float, axis=0).mean()", "any.no-such-option", "by name"),
        ("return (y - p).agg(np.mean, axis=1)", "any.no-such-axis", "needs no `axis`"),
        ("return np.reshape(y - p, (3, 3), order=None)", "", "or in a value that reaches it"),
        ("return np.mean((y - p).abs)", "any.missing-brackets", "never called"),
        ("return abs(y.reshape(-1) - p).mean()", "any.method-of-another", "to a NumPy array"),
        ("return abs(y.flatten() - p).mean()", "any.method-of-another", "value is a Series"),
        ("return np.abs(y.values - p.values).median()", "any.method-of-another", "to a Series"),
        ("return y.to_frame('a').real - p", "any.no-such-method", "a column that does not exist"),
        ("return y.str.len()", "any.no-such-method", "press Tab"),
        ("return (y - p).abs().maen()", "any.no-such-method", "spelling"),
        ("return (y - p).abs().mean(axis=1)", "any.no-such-axis", "needs no `axis`"),
        ("return np.mean(abs(y - p), keepdims=True)", "any.no-such-option", "leave it out"),
        (
            "def gap(a, b):\n    return a - b\nreturn abs(gap(y.values.reshape(-1, 1), p)).mean()",
            "any.two-dimensions",
            "where that value is made",
        ),
        (
            "if not isinstance(y, np.ndarray): return None\nreturn abs(y - p).mean()",
            "any.no-return",
            "Start by looking at `if not isinstance(y, np.ndarray)`",
        ),
        ("if len(y) == len(p):\n    return\nreturn 1", "any.no-return", "`if len(y) == len(p)`"),
        ("if len(y) > 999:\n    return 1", "any.no-return", "ends without handing back"),
        ("return y - p.abs().mean()", "any.only-last-term", "Brackets are missing"),
        ("e = y - p.abs().sum() / len(y)\nreturn e", "any.only-last-term", "Brackets are missing"),
        ("if y - p > 0:\n    return 1", "any.series-as-number", "np.where"),
        ("return y[y > 0 and p > 0]", "any.series-as-number", "`&` for “and”"),
        ("return (y - p).abs()", "any.returns-series", "Which step"),
        ("return round((y - p).abs().median(), 2)", "mae.median", "median"),
        ("return round((y - p).abs().mean(), 2)", "any.rounds", "It rounds"),
    ],
)
def test_a_function_is_told_its_own_slip(body, mistake, words):
    verdict = Sitting("mae", function("mae", body)).visible()
    assert (verdict.mistake, words in verdict.message) == (mistake, True), verdict.message


def test_a_listed_mistake_is_known_when_rounded_though_it_cannot_be_replayed():
    body = "from scipy.stats import linregress\nreturn round(linregress(y, p).rvalue ** 2, 4)"
    assert Sitting("r2", function("r2", body)).visible().mistake == "r2.correlation"


@pytest.mark.parametrize(
    ("exercise", "cells", "words"),
    [
        (
            "mae-sklearn",
            [
                function("mae", LOOP.format("y[i] - p[i]")),
                ROWS.format("196, 207") + THEIRS + "pandas_mae = mae(rows.mass_g, rows.mass_g)",
            ],
            "No row has that label",
        ),
        (
            "mse-sklearn",
            [
                function("mse", "return ((y - p).astype(int) ^ 2).mean()"),
                ROWS.format("170, 181")
                + "sklearn_mse = mean_squared_error(rows['mass_g'], rows['predicted_g'])\n"
                "pandas_mse = mse(rows['mass_g'], rows['predicted_g'])",
            ],
            "the rows are not those of the task",
        ),
        ("r2-loser", ["shifted = y_true + 20"], "the task's own data"),
        ("r2-loser", ["shifted = [v + 20 for v in y_true]"], "the task's own data"),
        ("r2-loser", ["shifted = [70, 80, 90, 100]"], "commas"),
        (
            "r2",
            ["my_mean = ...", function("r2", "return 1 - ((y - my_mean) ** 2).sum()")],
            "use only its parameters",
        ),
        ("mae-sklearn", ["low = ...\nrows = low + 1\n" + THEIRS], "a variable that still holds"),
        ("mae-sklearn", ["rows = ... + 1\n" + THEIRS], "Delete them"),
        ("mae", [function("mae", "retrun abs(y - p).mean()")], "misspelt"),
        ("mae", [function("mae", "Return 1")], "misspelt"),
        ("mae", [function("mae", "result abs(y - p).mean()")], "cannot read it"),
        ("mae", [function("mae", "return abs(y - p.mean()")], "bracket"),
        ("mae-by-hand", [RESIDUALS + "my_mae = 8+6+1+0+2/5"], "Brackets are missing"),
        (
            "mae-by-hand",
            [RESIDUALS + "my_mae = abs(-8) + 6 + 1 + 0 + abs(-2) / len(my_residuals)"],
            "Brackets are missing",
        ),
        ("mae-by-hand", [RESIDUALS + "my_mae = 2.75"], "the example of four rows"),
        (
            "mae-by-hand",
            ["my_residuals = [-2, 2, 2, -5]\nmy_mae = 2.75"],
            "the example of four rows",
        ),
        ("r2-by-hand", ["my_mean = 65"], "the example of four rows"),
        (
            "mae-baseline",
            ["low, high = 196, 207", BASELINE.format("low, high")],
            "From other cells it takes `low`, `high`.",
        ),
        ("mae-baseline", [BASELINE.format("203, 187")], "no row passes"),
        ("mae-sklearn", [ROWS.format("207, 196") + THEIRS], "no row passes"),
        ("mae-baseline", ["a, baseline_mae = divmod(7, y=0,25)"], "decimals with a point"),
        ("mae-baseline", ["baseline_mae = penguins['mass_g', 'species']"], "two pairs"),
        ("mae-baseline", ["baseline_mae = penguins.drop('mass_g')"], "`columns=`"),
        ("mae-baseline", ["baseline_mae = Ridge()"], "not been imported"),
        ("mae-baseline", ["import numpy\nbaseline_mae = print(numpy.log())"], "lacks an argument"),
        ("mae-baseline", ["baseline_mae = penguins[penguins.mass_g = 3]"], "write `==`"),
        ("mae-by-hand", ["my_residuals = [10%, 5%]"], "no unit"),
        ("mae-by-hand", ["for e in (1, 2):\n my_residuals = list([e])"], "start the list before"),
        ("mae-baseline", ["baseline_mae = penguins.plot.scatter('a', 'b')"], "a column or a key"),
        (
            "mae-baseline",
            [AXES + "baseline_mae = axes.scatter([[1, 2], [3, 4]], [1, 2])"],
            "one column for each",
        ),
        ("mae-baseline", [AXES + "baseline_mae = axes.plot([1]).set_xlabel('x')"], "to the axes"),
        ("mae", [function("mae", "return sum(|y - p|) / len(y)")], "no bars"),
        ("mae-by-hand", ["my_residuals = [-8; 6; -1; 0; -2]"], "not semicolons"),
        ("mae-by-hand", ["my_residuals = [[-8, 6, -1, 0, -2]]"], "spare pair of brackets"),
        ("mae-by-hand", ["my_residuals = -2"], "keeps only the last value"),
        ("mae-by-hand", ["my_residuals = [-8, 5, -1, 3, -2]"], "in places 2, 4."),
        ("mae-by-hand", ["my_residuals = [-8, 5, -4, 3, -2]"], "Go through the steps"),
        ("mae-baseline", ["baseline_mae = 340 g"], "no unit"),
        ("mae-by-hand", [RESIDUALS + "my_mae = 340"], "decimal point is out of place"),
        ("mae-by-hand", [RESIDUALS + "my_mae = 3.4 ** 0.5"], "one square root too many"),
        ("mae-baseline", ["penguins['mass_g'].mean()"], "write `baseline_mae =` before it"),
        ("mae-baseline", ["from math import mean\nbaseline_mae = 1"], "`import` line"),
        ("mae-baseline", ["baseline_mae = penguins.groupby('species')('mass_g')"], "square"),
    ],
)
def test_a_cell_is_told_its_own_slip(notebook, exercise, cells, words):
    assert words in notebook(exercise, *cells).check().message


def test_advice_on_a_range_quotes_no_figure_of_its_own():
    with workspace.redirect(Sitting("r2-loser").ask):
        y, _lower, _upper = exercises.find("r2-loser").data()
    verdict = Sitting("r2-loser", f"shifted = {(y + 1).tolist()}").visible()
    assert verdict.mistake == "r2.shift-too-small" and "−1" not in verdict.message


def test_an_answer_whose_name_was_edited_is_right_again_only_when_it_is_put_back(notebook):
    student = notebook("mae-by-hand")
    for name, outcome in [("my_mae", "right"), ("my_MAE", "not yet"), ("my_mae", "right")]:
        student.run(f"{RESIDUALS}{name} = 3.4", cell="answer")
        verdict = student.check()
        assert verdict.outcome == outcome
        assert ("Is `my_MAE` meant to be `my_mae`?" in verdict.message) == (name == "my_MAE")


@pytest.mark.parametrize(
    ("exercise", "deleted", "kept", "name"),
    [
        ("mae-by-hand", "my_mae = 3.4", [RESIDUALS], "my_mae"),
        ("mae-by-hand", "n = 5", ["mean = 17 / n", RESIDUALS + "my_mae = mean"], "n"),
        ("mae-by-hand", "n = 5", [RESIDUALS + "print(n)\nmy_mae = 3.4"], "n"),
        ("mae", "size = abs", [function("mae", "return size(y - p).mean()")], "size"),
        ("mae", "import math", [function("mae", "return math.fsum(abs(y - p)) / len(y)")], "math"),
    ],
)
def test_an_answer_that_needs_a_deleted_cell_is_not_right(notebook, exercise, deleted, kept, name):
    student = notebook(exercise, deleted, *kept)
    assert student.check().outcome is Outcome.RIGHT
    student.run("pass", deleted=[deleted])
    verdict = student.check()
    assert (verdict.mistake, f"`{name}`" in verdict.message) == ("any.left-over", True)
    # The student undoes the deletion.
    student.run(deleted)
    assert student.check().outcome is Outcome.RIGHT


@pytest.mark.parametrize(
    ("exercise", "deleted", "kept"),
    [
        ("mae", "e = y = 1", function("mae", "e = y - p\nreturn e.abs().mean()")),
        ("mae", "y_true = 1", MAE),
        ("mae", "mae = oops", MAE),
        ("mae-by-hand", "e = 1", RESIDUALS + "my_mae = sum([abs(e) for e in my_residuals]) / 5"),
        ("mae-by-hand", "n = 4", RESIDUALS + "n = 5\nmy_mae = 17 / n"),
        ("mae-by-hand", "n = 4", RESIDUALS + "my_mae = 3.4\nprint(n)"),
    ],
)
def test_deleting_a_cell_that_the_answer_does_not_need_is_harmless(
    notebook, exercise, deleted, kept
):
    student = notebook(exercise, kept, deleted)
    student.run("pass", deleted=[deleted])
    assert student.check().outcome is Outcome.RIGHT


@pytest.mark.parametrize(
    ("unit", "cell", "code", "mistake"),
    [
        (
            "06-own-model",
            "own-split",
            "X_train, X_test, y_train, y_test = train_test_split(['area_m2', 'lot_m2'], ['price'])",
            "any.unequal-lengths",
        ),
        (
            "10-challenge",
            "challenge-model",
            "model = HistGradientBoostingRegressor()\nmodel.fit(X, y)",
            "any.text-for-numbers",
        ),
        (
            "10-challenge",
            "challenge-model",
            "prepare = make_column_transformer((OneHotEncoder(), ['color']))\n"
            "model = make_pipeline(prepare, RandomForestRegressor()).fit(X, y)",
            "any.no-such-column",
        ),
        (
            "10-challenge",
            "challenge-model",
            "from sklearn.linear_model import Ridge\n"
            "whole = X[['carat', 'depth', 'top_width']].dropna()\n"
            "model = Ridge().fit(whole, y[whole.index])",
            "any.missing-values",
        ),
    ],
)
def test_a_call_that_scikit_learn_refuses_is_told_why(unit, cell, code, mistake):
    master = ROOT / "source" / "model-evaluation" / f"{unit}.ipynb"
    assert verdicts_on(master, [(cell, code)])[0].mistake == mistake


def test_not_on_a_mask_is_told_how_to_negate_it(notebook):
    cell = "rows = penguins[not penguins['flipper_mm'] > 200]\n" + THEIRS
    assert "`~` for “not”" in notebook("mae-sklearn", cell).check().message
