"""What a student sees in a real kernel, and what stock nbgrader makes of the same checks."""

import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from support.commands import ASSIGNMENT, marks, run
from support.course import edit_cell
from support.exercises import CELLS, MASTERS, MASTERS_FOLDER, function
from support.handing_in import Notebook

SET_UP = "from sklearn.metrics import mean_squared_error\nstudent_name = 'Sample Student'"
STUB = function("mae", "raise NotImplementedError()")
MAE = function("mae", "return (y - p).abs().mean()")
ROWS = (
    "penguins = kit.data.penguins()\nrows = penguins[penguins.flipper_mm.between(196, 207)]\n"
    "y, p = rows.mass_g, rows.predicted_g"
)
THEIRS = "sklearn_mae = mean_absolute_error(y, p)"
SUMMARY = Notebook()["mae-ex-progress"]["source"]
BOTH = THEIRS + "\npandas_mae = mae(y, p)"


@pytest.fixture(scope="module")
def kernel():
    """Runs cells as a fresh student, and gives the outputs of the last."""
    resources = {"metadata": {"path": str(MASTERS_FOLDER)}}
    client = NotebookClient(new_notebook(), allow_errors=True, resources=resources)

    def run_cells(*sources):
        reset = "%reset -f\n%reset -f in\nimport os\nos.environ.pop('NBGRADER_EXECUTION', None)"
        for source in (reset, CELLS["mae-ex-setup"].source, SET_UP, *sources):
            client.nb.cells = [new_code_cell(source)]
            outputs = client.execute_cell(client.nb.cells[0], 0).outputs
        return outputs

    with client.setup_kernel():
        yield run_cells


def shown(outputs, kind="plain"):
    (output,) = outputs
    assert output.output_type == "display_data", output
    return output.data[f"text/{kind}"]


@pytest.mark.parametrize(
    ("exercise", "cells", "words"),
    [
        ("mae", [], "Not attempted. Run the cells from the top"),
        ("mae", [STUB, "mae(1, 2)"], "Not attempted. Replace the line"),
        ("mae", [STUB, "def mae(y, p):\n    return (y - p.abs().mean()"], "bracket"),
        ("mae", [STUB, "def mae(y, p):\n    e = y - p\nreturn e.abs().mean()"], "spaces"),
        ("mae", ["def mae(y, p): return 1", "def mae(y, p)\n    return 2"], "colon"),
        ("mae", ["def mae(y, p): return math.fabs(y - p)"], "has not been imported"),
        ("mae", ["def mae(y): return 1"], "more or fewer arguments"),
        ("mse-by-hand", ["my_squares = ...\nmy_mse = 36,06"], "decimals with a point"),
        ("mse-by-hand", ["my_squares = 1", "my_squares = total"], "does not know"),
        ("mse-sklearn", ["sklearn_mse = kit.data.penguins()['mass']"], "a key that is not there"),
        ("mae-baseline", ["baseline_mae = mean_absolute_error([1, 2], 1.5)"], "single number"),
        ("mae-by-hand", ["my_residuals = [0, −1]"], "long minus"),
        ("mae-meaning", ["mae_choice = ''", "mae_choice = c"], "between quotes"),
        ("mae-meaning", ["mae_choice = c", "mae_choice = ''"], "Not attempted"),
        ("mae-meaning", ["mae_choice = 'a'"], "Answer recorded"),
        ("rmse-sklearn", ["sklearn_rmse = mean_squared_error([1], [2], squared=False)"], "removed"),
    ],
)
def test_a_check_explains_without_raising(kernel, exercise, cells, words):
    assert words in shown(kernel(*cells, f"kit.check('{exercise}')"))


@pytest.mark.parametrize(
    ("exercise", "cells", "words"),
    [
        ("mse", ["def mse(y, p): return (y - p)**2.mean()"], "straight after a number"),
        ("mae-baseline", ["baseline_mae = 308g"], "cannot read it"),
        ("mae-baseline", ["baseline_mae = mass_g.median()"], 'table["name"]'),
        ("mae-baseline", ["baseline_mae = abs_error"], "does not know"),
        ("mae-baseline", ["baseline_mae = (1"], "How a notebook works"),
        ("mae-by-hand", ["student_name = ''", "my_residuals = 1"], "How a notebook works"),
        (
            "r2-sklearn",
            ["h = pd.Series([1])\nsklearn_r2 = h[h >= 0 & h <= 5]"],
            "own round brackets",
        ),
        ("project-mae", ["test_mae = []\nfor m in 'ab':\n    test_mae.append({}[m])"], "KeyError"),
        ("mse-by-hand", ["my_squares = [(56-60)², 4²]"], "two asterisks"),
        ("mse-by-hand", ["my_squares = [4²]"], "two asterisks"),
        ("mae-by-hand", ["my_residuals = ...[-7, 1]"], "three dots"),
        ("mae-by-hand", ["my_residuals = [-7, 1]..."], "three dots"),
        (
            "mae-by-hand",
            ["my_residuals = [-8, 6, -1, 0, -2]\nmy_mae = my_residuals.mean()"],
            "plain list",
        ),
        (
            "mae-sklearn",
            [ROWS, 'sklearn_mae = mean_absolute_error(rows("mass_g"), p)'],
            "use square brackets",
        ),
        (
            "r2-sklearn",
            [
                "bikes = kit.data.bikes()",
                'night = bikes["hour"] <= 5\nsklearn_r2 = night["rentals"].mean()',
            ],
            "it is a mask",
        ),
        ("mae", [STUB, "mae = 2.75"], "Keep the line that starts with `def mae`"),
        ("mae-sklearn", [ROWS, MAE, "mae = mae(y, p)", BOTH], "has replaced your function"),
        ("mae-sklearn", [ROWS, "def mae(y): return 1", BOTH], "more or fewer arguments"),
    ],
)
def test_an_error_gets_advice_that_fits_it(kernel, exercise, cells, words):
    assert words in shown(kernel(*cells, f"kit.check('{exercise}')"))


@pytest.mark.parametrize(
    ("exercise", "cells", "error"),
    [
        ("mae", [MAE, MAE.replace("):", ")")], "SyntaxError"),
        ("mae", [MAE, "import pandsa\n" + MAE], "ModuleNotFoundError"),
        ("safe_mae", [CELLS["safe_mae"].source, "def safe_mae(y, p:\n    pass"], "SyntaxError"),
        ("mae-meaning", ["mae_choice = 'c'", "mae_choice = b"], "NameError"),
        ("mae-meaning", ["mae_choice = 'c'", "mae_choice = b", "", "1 / 0"], "NameError"),
        ("mae-sklearn", [ROWS, THEIRS, THEIRS[:-1]], "SyntaxError"),
        ("mae-sklearn", [ROWS, THEIRS, "\n\ny = rows['mass']\n" + THEIRS], "KeyError"),
        ("mae-sklearn", [ROWS, THEIRS, "a, sklearn_mae = 1, abs(\n    y, p\n)"], "TypeError"),
        ("r2-sklearn", ["sklearn_r2 = 0.5", "night = int('x')\nsklearn_r2 = 1"], "ValueError"),
        ("mae-by-hand", [CELLS["mae-by-hand"].source, "student_name = Ana"], "NameError"),
    ],
)
def test_an_answer_from_before_its_cell_failed_does_not_count(kernel, exercise, cells, error):
    text = shown(kernel(*cells, f"kit.check('{exercise}')"))
    assert text.startswith("Not yet") and "will not count" in text and error in text


def test_the_summary_remembers_every_cell_that_failed(kernel):
    right = [ROWS, THEIRS, "mae_choice = 'c'"]
    assert ": 2 of 6" in shown(kernel(*right, SUMMARY))
    failed = ["mae_choice = b", "sklearn_mae = rows['mass']"]
    assert ": 0 of 6" in shown(kernel(*right, *failed, SUMMARY))


@pytest.mark.parametrize(
    ("exercise", "cells"),
    [
        ("mae", [MAE + "mae(1)"]),
        ("mae", [MAE + "return 1"]),
        ("mae", [MAE, "mae = mae(1)"]),
        ("mae", [MAE, "def other():\n    mae = 1\n1 / 0"]),
        ("mae-sklearn", [ROWS, THEIRS + "; 1 / 0"]),
        ("mae-sklearn", [ROWS, "%time 1\n" + THEIRS + "\n1 / 0\nsklearn_mae = 0"]),
        ("mae-sklearn", [THEIRS, ROWS, THEIRS]),
    ],
)
def test_an_error_that_does_not_keep_the_answer_from_being_set_is_harmless(kernel, exercise, cells):
    assert shown(kernel(*cells, f"kit.check('{exercise}')")).startswith("Right")


def test_an_error_is_quoted_with_the_students_line_and_stays_text(kernel):
    cells = [function("mae", "raise KeyError('<script>')"), "kit.check('mae')"]
    assert "    raise KeyError('<script>')\n    KeyError: '<script>'" in shown(kernel(*cells))
    assert "<script>" not in shown(kernel(*cells), "html")


def test_under_nbgrader_a_failed_check_raises_without_a_traceback(kernel):
    (error,) = kernel("os.environ['NBGRADER_EXECUTION'] = 'validate'", STUB, "kit.check('mae')")
    assert error.ename == "Failed"
    assert error.traceback == [f"Not attempted. {error.evalue}"]


def test_hints_stay_folded_until_asked_for(kernel):
    assert shown(kernel("kit.hint('mae')"), "html").count("<details>") == 3
    assert "subtract" not in shown(kernel("kit.hint('mae')"))
    assert shown(kernel("kit.hint('mae', 1)")).startswith("Hint 1 of 3: Do what you did")


def test_the_summary_counts_what_is_done_and_says_how_to_hand_in(kernel):
    cells = [CELLS["mae-by-hand"].source, "mae_choice = 'a'", "def mae(y, p): return 1"]
    summary = shown(kernel(*cells, SUMMARY))
    assert ": 2 of 6" in summary
    assert "pandas: Not yet (Always the same number)" in summary
    assert "restart and run all the cells" in summary


def test_a_task_needs_a_name(kernel):
    assert "Type your full name" in shown(kernel("student_name = ''", "kit.task('mae-by-hand')"))
    assert "58" in shown(kernel("kit.task('mae-by-hand')"), "markdown")


def test_scores_are_shown_with_gaps_for_what_is_missing(kernel):
    table = shown(kernel("a, b = [1.23456, 2], ...", "kit.show_scores(['x', 'y'], 'a', 'b')"))
    assert table.splitlines()[2].split() == ["x", "1.235", "–"]
    assert "&lt;b&gt;" in shown(kernel("a = [1]", "kit.show_scores(['<b>'], 'a')"), "html")


def test_stock_nbgrader_forgives_noise_and_overwriting_but_not_shortcuts(tmp_path):
    noise = (
        "import logging, sys, warnings\nlogging.basicConfig()\n"
        "def mae(y, p):\n"
        "    warnings.warn('old'); print('hm', file=sys.stderr); logging.warning('hm')\n"
        "    return (y - p).abs().mean()\n"
        "mae = mae(y_true, y_pred)\n"
        "y_true = y_pred = penguins = None\n"
        "mae_choice = 'c'"
    )
    answers = {
        "honest": noise,
        "shortcut": "from sklearn.metrics import mean_absolute_error as mae",
    }
    (tmp_path / "nbgrader_config.py").touch()
    source = tmp_path / "source" / ASSIGNMENT
    shutil.copytree(MASTERS_FOLDER / "subject", source / "subject")
    nbformat.write(MASTERS["01-mae"], source / "01-mae.ipynb")
    run("nbgrader", "generate_assignment", ASSIGNMENT, cwd=tmp_path)
    released = tmp_path / "release" / ASSIGNMENT / "01-mae.ipynb"
    edit_cell(released, "mae-name", lambda stub: CELLS["mae-name"].source)
    edit_cell(released, "mae-sklearn", lambda stub: ROWS + "\n" + THEIRS)
    # The honest student sets this in an earlier cell, and in a fresh run that counts.
    edit_cell(released, "mae-meaning", lambda stub: "mae_choice = c")
    for student, answer in answers.items():
        edit_cell(released, "mae", lambda stub, answer=answer: answer)
        folder = tmp_path / "submitted" / student / ASSIGNMENT
        shutil.copytree(released.parent, folder)
        (folder / released.name).write_bytes(released.read_bytes())
    run("nbgrader", "autograde", ASSIGNMENT, cwd=tmp_path)
    earned = {
        student: {name: score for (_notebook, name), score in scores.items() if score}
        for student, scores in marks(tmp_path).items()
    }
    passed = {"honest": ["mae", "mae-sklearn", "mae-meaning"], "shortcut": ["mae-sklearn"]}
    assert earned == {
        student: {f"{name}-test": CELLS[f"{name}-test"].metadata.nbgrader.points for name in names}
        for student, names in passed.items()
    }


def test_a_function_that_never_ends_gets_a_verdict(kernel):
    hurry = "kit.workspace.PATIENCE_SECONDS = 0.5"
    outputs = kernel(hurry, function("mae", "while True: pass"), "kit.check('mae')")
    kernel("kit.workspace.PATIENCE_SECONDS = 10")
    assert "a loop that never ends" in shown(outputs)
