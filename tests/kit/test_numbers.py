"""Typed numbers, numbers computed from data, and choices, in the first edition's exercises."""

import pytest
from support.exercises import FIRST_CELLS as CELLS
from support.exercises import FirstSitting as Sitting
from support.exercises import first_edition  # noqa: F401

from regmetrics.kit import exercises, workspace
from regmetrics.kit.verdict import Outcome

pytestmark = [pytest.mark.quick, pytest.mark.usefixtures("first_edition")]

CHOICES = [name.removesuffix("-test") for name, cell in CELLS.items() if "_choice(" in cell.source]
# The sample student's RMSE is 7.5763, and the residuals of their MAE table are 0, -1, -10, -3, 12.
RMSE = "my_mse = 57.4\nmy_rmse = "
ADELIE = 'mass, guess = adelie["mass_g"], adelie["predicted_g"]\nbaseline_mae = '
TYPO = 'a, b = (mean_squared_error(gentoo[c], gentoo.predicted_g) for c in ["typed_g", "mass_g"])\n'
TYPO += "mse_with_typo = a\n"
GAP = "e = {0}.rentals - {0}.{1}\nrmse_over_mae = (e**2).mean() ** 0.5 / e.abs().mean()"
WEEK = "e = working_days.rentals - working_days.last_week\na, b = (e**2).mean(), e.abs().mean()\n"
MISSES = "errors = [test.rentals - test[model] for model in models]\nbig_misses = "


def each_model(name, call, split="test"):
    return f"{name} = [{call} for y, p in (({split}.rentals, {split}[m]) for m in models)]"


@pytest.mark.parametrize(
    ("exercise", "source", "mistake"),
    [
        ("rmse-by-hand", RMSE + "7,58", "any.decimal-comma"),
        ("mae-by-hand", "my_absolute_errors = ...\nmy_mae = 2,75", "any.decimal-comma"),
        ("rmse-by-hand", RMSE + "'7,58'", "any.decimal-comma"),
        ("rmse-by-hand", RMSE + "'7.58'", "any.number-as-text"),
        ("rmse-by-hand", RMSE + "[7.58]", "any.not-one-number"),
        ("rmse-by-hand", RMSE + "print(7.58)", "any.not-a-number"),
        ("rmse-by-hand", RMSE + "True", "any.not-a-number"),
        ("rmse-by-hand", RMSE + "7.57", "any.typed-rounding"),
        ("rmse-by-hand", RMSE + "7.6", "any.typed-rounding"),
        ("rmse-by-hand", RMSE + "float('nan')", ""),
        ("rmse-by-hand", RMSE + "10 ** 5000", "any.not-a-number"),
        ("rmse-by-hand", RMSE + "123", ""),
        ("rmse-by-hand", RMSE + "...", ""),
        ("mae-residuals", "my_residuals = [0, 1, 10, 3, -12]", "residuals.flipped"),
        ("mae-residuals", "my_residuals = [0, 1, 10, 3, 12]", "residuals.unsigned"),
        ("mae-residuals", "my_residuals = [0, -1, -10, -3]", "any.list-length"),
        ("mae-residuals", "my_residuals = [0 -1 -10 -3]", "any.list-length"),
        ("mae-residuals", "my_residuals = np.zeros((5, 1))", "any.not-a-list"),
        ("mae-by-hand", "my_absolute_errors = [0, -1, -10, -3, 12]", "mae.signs-kept"),
        ("mse-squares", "my_squares = [-3**2, -12**2, -1**2, 5**2, 2**2]", "squares.negative"),
        ("mse-squares", "my_squares = [-3^2, -12^2, -1^2, 5^2, 2^2]", "any.caret"),
        ("mse-squares", "my_squares = [-6, -24, -2, 10, 4]", "squares.doubled"),
        ("mse-by-hand", "my_total = 36.6", "squares.mean-for-sum"),
        ("r2-baseline", "my_mean = 58.2", "r2.spread-of-predictions"),
        ("r2-baseline", "my_mean = 60\nmy_ss_tot = 0", "squares.sum-not-squared"),
        ("r2-sklearn", "sklearn_r2 = r2_score(gentoo.predicted_g, gentoo.mass_g)", "r2.swapped"),
        ("mae-baseline", ADELIE + "(mass - mass.mean()).abs().mean()", "mae.baseline-mean"),
        (
            "r2-night",
            "n = bikes[bikes.hour < 5]\nnight_r2 = r2_score(n.rentals, n.linear)",
            "any.wrong-rows",
        ),
        (
            "r2-sklearn",
            "sklearn_r2 = r2_score(penguins.mass_g, penguins.predicted_g)",
            "any.wrong-rows",
        ),
        ("mae-baseline", ADELIE + "mass.median()", "mae.baseline-not-scored"),
        ("mae-baseline", ADELIE + "(mass - guess).abs().mean()", "mae.baseline-is-model"),
        ("mse-typo", TYPO + "mse_growth = b / a", "mse.growth-inverted"),
        ("mse-typo", TYPO + "mse_growth = a - b", "mse.growth-difference"),
        (
            "mse-typo",
            TYPO + "mse_with_typo = mean_squared_error(gentoo.typed_g, gentoo.mass_g)\n"
            "mse_growth = mse_with_typo / b",
            "mse.typo-against-masses",
        ),
        ("rmse-gap", GAP.format("bikes", "last_week"), "any.wrong-rows"),
        ("rmse-gap", GAP.format("days_off", "last_week"), "any.wrong-rows"),
        ("rmse-gap", GAP.format("working_days", "linear"), "any.wrong-model"),
        ("rmse-gap", GAP.format("days_off", "linear"), "any.wrong-model"),
        ("mae-sklearn", "sklearn_mae = mean_absolute_error(y_true, y_pred)", "any.wrong-rows"),
        ("r2-sklearn", "sklearn_r2 = r2_score(y_true, y_pred)", "any.wrong-rows"),
        (
            "r2-by-hand",
            CELLS["r2-by-hand"].source + "\nmy_r2 = round(100 * my_r2, 1)",
            "r2.percentage",
        ),
        ("project-mae", each_model("test_mae", "int(abs(y - p).mean())"), "any.typed-rounding"),
        ("project-mae", each_model("test_mae", "abs(y - p).mean()") + " * 2", "any.appended-again"),
        ("mae-residuals", "my_residuals = [0,5, 1,5, 10,5, 3,5, 12,5]", "any.list-length"),
        ("rmse-gap", WEEK + "rmse_over_mae = a / b", "rmse.gap-no-root"),
        ("project-mae", each_model("test_mae", "r2_score(y, p)"), "project.wrong-metric"),
        ("project-r2", each_model("test_r2", "r2_score(p, y)"), "r2.swapped"),
        ("project-rmse", each_model("test_rmse", "((y - p) ** 2).mean()"), "rmse.no-root"),
        (
            "project-train",
            each_model("train_rmse", "root_mean_squared_error(y, p)"),
            "project.wrong-split",
        ),
        ("project-misses", MISSES + "[(e > 200).sum() for e in errors]", "project.one-sided"),
        (
            "project-misses",
            MISSES + "[(e.abs() > 200).count() for e in errors]",
            "project.all-rows",
        ),
    ],
)
def test_a_wrong_number_is_named_alike_by_both_tests(exercise, source, mistake):
    sitting = Sitting(exercise, source)
    verdict = sitting.visible()
    assert (verdict.outcome, verdict.mistake) == (Outcome.NOT_YET, mistake)
    assert verdict == sitting.hidden()


@pytest.mark.parametrize(
    ("exercise", "source"),
    [
        ("rmse-by-hand", RMSE + "7.58"),
        ("rmse-by-hand", RMSE + "7.576"),
        ("rmse-by-hand", RMSE + "np.sqrt(my_mse)"),
        ("mae-residuals", "my_residuals = 0, -1, -10, -3, 12"),
        ("mae-residuals", "my_residuals = pd.Series([0.0, -1, -10, -3, 12], index=list('abcde'))"),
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
    theirs = "sklearn_mae = mean_absolute_error(gentoo.mass_g, gentoo.predicted_g)"
    sitting = Sitting("mae-sklearn", theirs, f"pandas_mae = {mine}")
    assert remark in sitting.visible().message
    assert sitting.hidden() is None


@pytest.mark.parametrize(
    ("exercise", "source", "words"),
    [
        ("mae-residuals", "my_residuals = [0, -1, -10, 3, 12]", "except number 4"),
        ("mae-residuals", "my_residuals = [1, 2, 3, 4, 5]", "name that is in `student_name`"),
        ("rmse-by-hand", RMSE + "123", "`my_mse` is right. `my_rmse` is 123"),
    ],
)
def test_an_unrecognised_slip_is_narrowed_down(exercise, source, words):
    assert words in Sitting(exercise, source).visible().message


def test_changing_the_given_table_does_not_change_what_is_right():
    sitting = Sitting("mae-baseline", CELLS["mae-baseline"].source, "adelie['mass_g'] = 0")
    assert sitting.visible().outcome is Outcome.RIGHT
    assert sitting.hidden() is None


def test_practice_shows_the_input_and_the_right_value():
    with workspace.redirect(lambda request: workspace.answer({"practice_mae": 12}, request)):
        verdict = exercises.find("try-mae").check()
    assert verdict.mistake == "mae.sum"
    assert "is 12, and the right value is 3" in verdict.message
    assert verdict.detail == ("y_true = [20, 30, 40, 50]", "y_pred = [23, 29, 40, 58]")


@pytest.mark.parametrize("name", CHOICES)
def test_the_check_of_a_choice_tells_no_option_from_another(name):
    choice = exercises.find(name)
    sittings = {key: Sitting(name, f"{choice.name} = ' {key.upper()})'") for key in choice.options}
    seen = {repr(s.visible()).replace(f"`{key}`", "") for key, s in sittings.items()}
    assert len(seen) == 1
    failures = {key: verdict for key, s in sittings.items() if (verdict := s.hidden())}
    assert len(failures) == len(choice.options) - 1
    for key, verdict in failures.items():
        assert verdict.final and verdict.mistake == f"{name}.{key}" and verdict.reread


@pytest.mark.parametrize(
    ("option", "heading"), [("a", "When metrics disagree"), ("c", "Training error and test error")]
)
def test_a_wrong_option_points_to_the_section_that_explains_it(option, heading):
    assert heading in Sitting("project-cost", f"cost_choice = '{option}'").hidden().reread


@pytest.mark.parametrize("value", ["'e'", "'abcd'", "['c']", "3", "'c or d'"])
def test_a_choice_that_is_not_an_option_is_refused(value):
    sitting = Sitting("mae-meaning", f"mae_choice = {value}")
    assert sitting.visible().mistake == sitting.hidden().mistake == "any.not-an-option"
    assert not sitting.hidden().final
