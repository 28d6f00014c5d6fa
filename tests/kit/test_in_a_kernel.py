"""What a student sees in a real kernel, and what stock nbgrader makes of the same checks."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from support.commands import ASSIGNMENT, marks, run
from support.course import edit_cell
from support.exercises import CELLS, MASTERS, function

SET_UP = "from sklearn.metrics import mean_squared_error\nstudent_name = 'Sample Student'"
STUB = function("mae", "raise NotImplementedError()")


@pytest.fixture(scope="module")
def kernel():
    """Runs cells as a fresh student, and gives the outputs of the last."""
    client = NotebookClient(new_notebook(), allow_errors=True)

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
    assert output.output_type == "display_data"
    return output.data[f"text/{kind}"]


@pytest.mark.parametrize(
    ("exercise", "cells", "words"),
    [
        ("mae", [], "Not attempted. `mae` does not exist yet"),
        ("mae", [STUB, "mae(1, 2)"], "Not attempted. Replace the line"),
        ("mae", [STUB, "def mae(y, p):\n    return (y - p.abs().mean()"], "bracket"),
        ("mae", [STUB, "def mae(y, p):\n    e = y - p\nreturn e.abs().mean()"], "spaces"),
        ("mae", ["def mae(y, p): return 1", "def mae(y, p)\n    return 2"], "colon"),
        ("mae", ["def mae(y, p): return math.fabs(y - p)"], "has not been imported"),
        ("mae", ["def mae(y): return 1"], "more or fewer arguments"),
        ("mse-by-hand", ["my_total = 183\nmy_mse = 36,06"], "decimals with a point"),
        ("mse-by-hand", ["my_total = 1", "my_total = total"], "does not know"),
        ("mse-sklearn", ["sklearn_mse = kit.data.penguins()['mass']"], "column that is not there"),
        ("mae-baseline", ["baseline_mae = mean_absolute_error([1, 2], 1.5)"], "single number"),
        ("mae-residuals", ["my_residuals = [0, −1]"], "long minus"),
        ("mae-meaning", ["mae_choice = ''", "mae_choice = c"], "between quotes"),
        ("mae-meaning", ["mae_choice = c", "mae_choice = ''"], "Not attempted"),
        ("mae-meaning", ["mae_choice = 'a'"], "Answer recorded"),
        ("rmse-sklearn", ["sklearn_rmse = mean_squared_error([1], [2], squared=False)"], "removed"),
    ],
)
def test_a_check_explains_without_raising(kernel, exercise, cells, words):
    assert words in shown(kernel(*cells, f"kit.check('{exercise}')"))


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
    cells = [CELLS["mae-residuals"].source, "mae_choice = 'a'", "def mae(y, p): return 1"]
    summary = shown(kernel(*cells, "kit.progress('mae')"))
    assert "Done: 2 of 6" in summary
    assert "3. Write the MAE in pandas: Not yet (Always the same number)" in summary
    assert "restart the kernel and run all" in summary


def test_the_table_needs_a_name_and_shows_it_as_text(kernel):
    assert "Type your full name" in shown(kernel("student_name = ''", "kit.show_table('mae')"))
    table = shown(kernel("student_name = '<b>Ana'", "kit.show_table('mae')"), "html")
    assert "&lt;b&gt;Ana" in table and table.count("<td>") == 10


def test_scores_are_shown_with_gaps_for_what_is_missing(kernel):
    table = shown(kernel("a, b = [1.23456, 2], ...", "kit.show_scores(['x', 'y'], 'a', 'b')"))
    assert table.splitlines()[2].split() == ["x", "1.235", "–"]


def test_stock_nbgrader_forgives_noise_and_overwriting_but_not_shortcuts(tmp_path):
    noise = (
        "import logging, sys, warnings\nlogging.basicConfig()\n"
        "def mae(y, p):\n"
        "    warnings.warn('old'); print('hm', file=sys.stderr); logging.warning('hm')\n"
        "    return (y - p).abs().mean()\n"
        "mae = mae(y_true, y_pred)\n"
        "y_true = y_pred = gentoo = None"
    )
    answers = {
        "honest": noise,
        "shortcut": "from sklearn.metrics import mean_absolute_error as mae",
    }
    (tmp_path / "nbgrader_config.py").touch()
    source = tmp_path / "source" / ASSIGNMENT
    source.mkdir(parents=True)
    nbformat.write(MASTERS["01-mae"], source / "01-mae.ipynb")
    run("nbgrader", "generate_assignment", ASSIGNMENT, cwd=tmp_path)
    released = tmp_path / "release" / ASSIGNMENT / "01-mae.ipynb"
    edit_cell(released, "mae-sklearn", lambda stub: CELLS["mae-sklearn"].source)
    for student, answer in answers.items():
        edit_cell(released, "mae", lambda stub, answer=answer: answer)
        folder = tmp_path / "submitted" / student / ASSIGNMENT
        folder.mkdir(parents=True)
        (folder / released.name).write_bytes(released.read_bytes())
    run("nbgrader", "autograde", ASSIGNMENT, cwd=tmp_path)
    earned = {
        student: {name: score for (_notebook, name), score in scores.items() if score}
        for student, scores in marks(tmp_path).items()
    }
    assert earned == {
        "honest": {"mae-test": 6, "mae-sklearn-test": 2},
        "shortcut": {"mae-sklearn-test": 2},
    }
