"""What a wrong typed or computed answer is told, in the current exercises."""

import pytest
from support.exercises import CELLS, Sitting

from regmetrics.kit import exercises, workspace
from regmetrics.kit.author import Ask, Numbers

pytestmark = pytest.mark.quick


def own_data(exercise_id):
    with workspace.redirect(Sitting(exercise_id).ask):
        return [column.astype(int).tolist() for column in exercises.find(exercise_id).data()]


@pytest.mark.parametrize(
    ("term", "mistake"),
    [
        ("({0}-{1})*2", "any.doubled"),
        ("({0}-{1})^2", "any.caret"),
        ("{2}**2", "any.minus-outside-power"),
    ],
)
def test_a_slip_of_notation_in_a_typed_sum_is_named(term, mistake):
    y, _p = own_data("r2-by-hand")
    mean = sum(y) // len(y)
    total = " + ".join(term.format(value, mean, value - mean) for value in y)
    verdict = Sitting("r2-by-hand", CELLS["r2-by-hand"].source, f"my_ss_tot = {total}").visible()
    assert verdict.mistake == mistake


def test_a_list_computed_from_other_data_is_not_blamed_on_commas():
    cell = "my_residuals = pd.Series([50, 60, 70]) - pd.Series([52, 58, 68])"
    message = Sitting("mae-by-hand", cell).visible().message
    assert "own data" in message and "commas" not in message


@pytest.mark.parametrize(
    ("change", "mistake", "words"),
    [
        ("rows = rows.iloc[7:]", "any.other-rows", "Rows in `rows['mass_g']`"),
        (
            "rows = rows.assign(predicted_g=rows.flipper_mm)",
            "any.other-column",
            "`rows['predicted_g']`",
        ),
    ],
)
def test_the_right_working_on_other_data_is_told(change, mistake, words):
    cell = "sklearn_mae = mean_absolute_error(rows['mass_g'], rows['predicted_g'])"
    model = CELLS["mae-sklearn"].source
    verdict = Sitting("mae-sklearn", CELLS["mae"].source, model, change, cell).visible()
    assert (verdict.mistake, words in verdict.message) == (mistake, True), verdict


def test_a_wrong_column_in_a_list_of_scores_is_quoted():
    cell = "test_mae = [mean_absolute_error(test['casual'], test[m]) for m in models]"
    assert "It uses `test['casual']`" in Sitting("project-mae", cell).visible().message


def test_a_computed_answer_is_traced_to_its_step_and_no_right_value_is_shown():
    y, p = own_data("mae-by-hand")
    cell = f"my_residuals = pd.Series({y}) - pd.Series({p})\nmy_mae = my_residuals.abs().sum() / 7"
    message = Sitting("mae-by-hand", cell).visible().message
    assert "`my_residuals.abs().sum() / 7` is where it goes astray" in message
    assert "in place of" not in message


def test_a_list_that_ignores_its_loop_variable_is_told():
    cell = "test_mae = [mean_absolute_error(test['rentals'], test['linear']) for m in models]"
    assert Sitting("project-mae", cell).visible().mistake == "any.all-alike"


def test_a_computed_total_of_squares_is_traced_to_its_step():
    y, _p = own_data("r2-by-hand")
    cell = f"y = pd.Series({y})\nmy_mean = y.mean()\nmy_ss_tot = ((y - my_mean) ** 3).sum()"
    message = Sitting("r2-by-hand", cell).visible().message
    assert "`(y - my_mean) ** 3` is where it goes astray" in message


@pytest.mark.parametrize(
    ("exercise", "cell", "words"),
    [
        ("project-bill", "bill = 34,800", "thousands"),
        ("project-bill", "bill = 1,300,000", "thousands"),
        ("project-bill", "bill = 8, 6, 1", "one number"),
        ("project-mae", "test_mae = []\nfor m in models: e = 1.5\ntest_mae.append(e)", "indent"),
        (
            "mae-baseline",
            "baseline_mae = abs(group['mass_g'] - penguins['mass_g'].mean()).mean()",
            "Rows in `penguins['mass_g']`",
        ),
    ],
)
def test_a_slip_in_the_cell_is_named(exercise, cell, words):
    assert words in Sitting(exercise, CELLS[exercise].source, cell).visible().message


def second_score(cell):
    """What is said of the second of two scores, when the first is right."""
    exercise = Numbers(id="scores", asks=[Ask("a", lambda: 1.5, 0), Ask("b", lambda: 5000, 0)])
    sitting = Sitting("mae", f"y_pred = np.array([1, 2])\na = np.mean(y_pred)\n{cell}")
    with workspace.redirect(sitting.ask):
        return exercise.check()


def test_a_score_from_stale_predictions_is_told_its_twin():
    assert "the same value as `a`" in second_score("b = np.mean(y_pred)").message


def test_a_near_miss_is_given_no_cause():
    assert not second_score("b = 5002").mistake
