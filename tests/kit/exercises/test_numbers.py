"""Typed numbers, numbers computed from data, and choices."""

from dataclasses import replace

import numpy as np
import pytest
from support.exercises import CELLS, Sitting

from regmetrics.kit import exercises, hidden_tests, workspace
from regmetrics.kit.own_tasks import find_task
from regmetrics.kit.verdict import Failed, Outcome

pytestmark = pytest.mark.quick


def solved(exercise):
    return f"mae = rmse = r2 = lambda y, p: 0\n{CELLS[exercise].source}\n"


# The sample student's RMSE is 6.9426, and the residuals of their MAE table are -8, 6, -1, 0, -2.
RMSE = solved("rmse-by-hand") + "my_rmse = "
MAE = "my_mae = 3.4\nmy_residuals = "
BASELINE = solved("mae-baseline") + "mass = group.mass_g\nbaseline_mae = "
MISSES = "errors = [test.rentals - test[model] for model in models]\nbig_misses = "


def each_model(name, call, split="test"):
    return f"{name} = [{call} for y, p in (({split}.rentals, {split}[m]) for m in models)]"


@pytest.mark.parametrize(
    ("exercise", "source", "mistake"),
    [
        ("rmse-by-hand", RMSE + "6,94", "any.decimal-comma"),
        ("mae-by-hand", "my_residuals = ...\nmy_mae = 2,75", "any.decimal-comma"),
        ("rmse-by-hand", RMSE + "'6,94'", "any.decimal-comma"),
        ("rmse-by-hand", RMSE + "'6.94'", "any.number-as-text"),
        ("rmse-by-hand", RMSE + "[6.94]", "any.not-one-number"),
        ("rmse-by-hand", RMSE + "print(6.94)", "any.not-a-number"),
        ("rmse-by-hand", RMSE + "True", "any.not-a-number"),
        ("rmse-by-hand", RMSE + "6.95", "any.typed-rounding"),
        ("rmse-by-hand", RMSE + "6.9", "any.typed-rounding"),
        ("rmse-by-hand", RMSE + "float('nan')", ""),
        ("rmse-by-hand", RMSE + "10 ** 5000", "any.not-a-number"),
        ("rmse-by-hand", RMSE + "123", ""),
        ("rmse-by-hand", RMSE + "...", ""),
        ("mae-by-hand", MAE + "[8, -6, 1, 0, 2]", "residuals.flipped"),
        ("mae-by-hand", MAE + "[8, 6, 1, 0, 2]", "residuals.unsigned"),
        ("mae-by-hand", MAE + "[6, -8, -1, 0, -2]", "any.other-order"),
        ("mae-by-hand", MAE + "[-8, 6, -1, 0]", "any.list-length"),
        ("mae-by-hand", MAE + "[-8 -6 -1 -2]", "any.list-length"),
        ("mae-by-hand", MAE + "np.zeros((5, 1))", "any.not-a-list"),
        ("mse-by-hand", "my_squares = [1**2, -10**2, 11**2, 3**2, 8**2]", "squares.negative"),
        ("mse-by-hand", "my_squares = [1^2, -10^2, 11^2, 3^2, 8^2]", "any.caret"),
        ("mse-by-hand", "my_squares = [2, -20, 22, 6, 16]", "squares.doubled"),
        ("r2-by-hand", solved("r2-by-hand") + "my_ss_res = 34", "squares.mean-for-sum"),
        ("r2-by-hand", "my_mean = 72.8", "r2.spread-of-predictions"),
        ("r2-by-hand", "my_mean = 70\nmy_ss_tot = 0", "squares.sum-not-squared"),
        (
            "r2-sklearn",
            solved("r2-sklearn") + "sklearn_r2 = r2_score(rows.linear, rows.rentals)",
            "r2.swapped",
        ),
        ("r2-sklearn", "sklearn_r2 = r2_score(night.rentals, night.linear)", "any.wrong-rows"),
        ("r2-sklearn", "sklearn_r2 = r2_score(y_true, y_pred)", "any.wrong-rows"),
        (
            "mae-baseline",
            BASELINE + "(mass - mass.median()).abs().mean()",
            "mae.baseline-statistic",
        ),
        ("mae-baseline", BASELINE + "mass.median()", "mae.baseline-not-scored"),
        (
            "mae-baseline",
            BASELINE + "(mass - group.predicted_g).abs().mean()",
            "mae.baseline-is-model",
        ),
        (
            "rmse-sklearn",
            solved("rmse-sklearn")
            + "sklearn_rmse = root_mean_squared_error(rows.rentals, rows.linear)",
            "any.wrong-model",
        ),
        (
            "r2-by-hand",
            CELLS["r2-by-hand"].source + "\nmy_r2 = round(100 * my_r2, 1)",
            "r2.percentage",
        ),
        ("project-mae", each_model("test_mae", "int(abs(y - p).mean())"), "any.typed-rounding"),
        ("project-mae", each_model("test_mae", "abs(y - p).mean()") + " * 2", "any.list-length"),
        ("mae-by-hand", MAE + "[0,5, 1,5, 10,5, 3,5, 12,5]", "any.list-length"),
        ("project-mae", each_model("test_mae", "r2_score(y, p)"), "project.wrong-metric"),
        ("project-r2", each_model("test_r2", "r2_score(p, y)"), "r2.swapped"),
        ("project-rmse", each_model("test_rmse", "((y - p) ** 2).mean()"), "rmse.no-root"),
        (
            "project-train",
            each_model("train_rmse", "root_mean_squared_error(y, p)"),
            "project.wrong-split",
        ),
        ("project-misses", MISSES + "[(e > 163).sum() for e in errors]", "project.one-sided"),
        (
            "project-misses",
            MISSES + "[(e.abs() > 200).count() for e in errors]",
            "project.all-rows",
        ),
    ],
)
def test_a_wrong_number_is_named(exercise, source, mistake):
    verdict = Sitting(exercise, source).visible()
    assert (verdict.outcome, verdict.mistake) == (Outcome.NOT_YET, mistake)


@pytest.mark.parametrize(
    ("exercise", "source"),
    [
        ("rmse-by-hand", RMSE + "6.94"),
        ("rmse-by-hand", RMSE + "6.943"),
        ("rmse-by-hand", RMSE + "np.sqrt(my_mse)"),
        ("mae-by-hand", MAE + "-8, 6, -1, 0, -2"),
        ("mae-by-hand", MAE + "pd.Series([-8.0, 6, -1, 0, -2], index=list('abcde'))"),
        ("project-mae", "test_mae = {m: (test.rentals - test[m]).abs().mean() for m in models}"),
    ],
)
def test_a_right_number_passes_in_any_form(exercise, source):
    sitting = Sitting(exercise, source)
    assert sitting.visible().outcome is Outcome.RIGHT
    assert sitting.hidden() is None


@pytest.mark.parametrize(
    ("mine", "remark"),
    [("sklearn_mae", "agree"), ("1.0", "is different"), ("...", "has no number yet")],
)
def test_a_wrong_function_does_not_cost_the_marks_for_scikit_learn(mine, remark):
    sitting = Sitting("mae-sklearn", solved("mae-sklearn"), f"pandas_mae = {mine}")
    assert remark in sitting.visible().message
    assert sitting.hidden() is None


@pytest.mark.parametrize(
    ("exercise", "source", "words"),
    [
        ("mae-by-hand", MAE + "[-8, 6, -1, 3, -2]", "except number 4"),
        ("mae-by-hand", MAE + "[1, 2, 3, 4, 5]", "name that is in `student_name`"),
        ("rmse-by-hand", RMSE + "123", "`my_mse` is right. `my_rmse` is 123"),
    ],
)
def test_an_unrecognised_slip_is_narrowed_down(exercise, source, words):
    assert words in Sitting(exercise, source).visible().message


def test_changing_the_given_table_does_not_change_what_is_right():
    sitting = Sitting("mae-baseline", CELLS["mae-baseline"].source, "penguins['mass_g'] = 0")
    assert sitting.visible().outcome is Outcome.RIGHT
    assert sitting.hidden() is None


def test_practice_shows_the_input_and_the_right_value():
    with workspace.redirect(lambda request: workspace.answer({"practice_mae": 12}, request)):
        verdict = exercises.find("try-mae").check()
    assert verdict.mistake == "mae.sum"
    assert "is 12, and the right value is 3" in verdict.message
    assert verdict.detail == ("y_true = [20, 30, 40, 50]", "y_pred = [23, 29, 40, 58]")


def test_a_hidden_test_with_its_own_values_names_the_same_mistake():
    def graded(answer):
        with workspace.redirect(Sitting("mae-by-hand", MAE + answer).ask):
            hidden_tests.grade_numbers("mae-by-hand", my_residuals=[-8, 6, -1, 0, -2], my_mae=3.4)

    graded("[-8, 6, -1, 0, -2]")
    with pytest.raises(Failed) as failure:
        graded("[8, 6, 1, 0, 2]")
    assert failure.value.verdict == Sitting("mae-by-hand", MAE + "[8, 6, 1, 0, 2]").visible()


def test_a_rounded_mean_is_not_called_the_median():
    sizes = [0, 1, 5, 7, 10]
    exercise = replace(exercises.find("mae-by-hand"), data=lambda: (np.array(sizes), np.zeros(5)))

    def told(answer):
        with workspace.redirect(
            Sitting(exercise.id, f"my_residuals = {sizes}\nmy_mae = {answer}").ask
        ):
            return exercise.check()

    assert told(f"round({sum(sizes)} / 5)").mistake == "any.typed-rounding"
    assert "rounding" not in told("np.median(np.abs(my_residuals))").message
    both = told(sizes[2]).message
    assert "More than one slip" in both and "median" in both and "rounding" in both


@pytest.mark.parametrize("dress", [" {})", "({})", "{}."])
def test_an_option_is_known_however_it_is_dressed(dress):
    assert Sitting("mae-meaning", f"mae_choice = {dress.format('C')!r}").hidden() is None


@pytest.mark.parametrize(
    ("option", "heading"), [("a", "When metrics disagree"), ("c", "Training error and test error")]
)
def test_a_wrong_option_points_to_the_section_that_explains_it(option, heading):
    letters = find_task("project-cost").for_student("Sample Student").letters
    [shown] = [letter for letter in letters if letters[letter] == option]
    verdict = Sitting("project-cost", f"cost_choice = '{shown}'").hidden()
    assert verdict.final and heading in verdict.reread


@pytest.mark.parametrize("value", ["'e'", "'abcd'", "['c']", "3", "'c or d'"])
def test_a_choice_that_is_not_an_option_is_refused(value):
    sitting = Sitting("mae-meaning", f"mae_choice = {value}")
    assert sitting.visible().mistake == sitting.hidden().mistake == "any.not-an-option"
    assert not sitting.hidden().final
