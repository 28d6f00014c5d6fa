"""What share of the points a partly right answer earns."""

import random
import re

import numpy as np
import pytest
from support.exercises import ROOT, Sitting, function

from regmetrics.kit import exercises, workspace
from regmetrics.kit.exercises import Ask, Function, Mistake, Numbers
from regmetrics.kit.exercises.forms import form_of, right_values
from regmetrics.kit.form_only import FormOnly
from regmetrics.kit.verdict import Failed

TABLES = ["mae-by-hand", "mse-by-hand", "rmse-by-hand", "r2-by-hand"]
R2 = "my_r2 = round(1 - my_ss_res / my_ss_tot, 3)"
RMSE = "my_rmse = round(my_mse ** 0.5, 2)"
MEAN = "my_mse = sum(my_squares) / 5"


def right(exercise_id, name="Sample Student"):
    with workspace.redirect(Sitting(exercise_id, name=name).ask):
        values = right_values(exercises.find(exercise_id))
    return "\n".join(f"{key} = {np.asarray(value).tolist()}" for key, value in values.items())


@pytest.mark.parametrize(
    ("exercise", "changes", "share"),
    [
        ("r2-by-hand", "my_r2 = 0.257", 3 / 4),
        ("r2-by-hand", "my_r2 = ...", 3 / 4),
        ("r2-by-hand", f"my_ss_res = 180\n{R2}", 3 / 4),
        ("r2-by-hand", f"my_mean = 71\nmy_ss_tot = 667\n{R2}", 3 / 4),
        ("r2-by-hand", "my_ss_res = 180", 3 / 4),
        ("r2-by-hand", "my_ss_res = 180\nmy_r2 = 0.5", 2 / 4),
        ("r2-by-hand", "my_ss_tot = 0\nmy_r2 = 0", 2 / 4),
        ("r2-by-hand", "my_ss_tot = '662'\nmy_r2 = 0,743", 2 / 4),
        ("r2-by-hand", f"my_ss_tot = 2\nmy_ss_res = 1\n{R2}", 1 / 4),
        ("rmse-by-hand", f"my_squares[3] = 111\n{MEAN}\n{RMSE}", 2 / 3),
        ("rmse-by-hand", f"my_mse = 241\n{RMSE}", 2 / 3),
        ("rmse-by-hand", "my_mse = -4\nmy_rmse = 2", 1 / 3),
        ("rmse-by-hand", f"my_squares = [0] * 5\n{MEAN}\n{RMSE}", 0),
        # 48.24 rounds to the right MSE, so it is no slip to carry on from.
        ("rmse-by-hand", f"my_mse = 48.24\n{RMSE}", 2 / 3),
        ("mse-by-hand", f"my_squares = [1, 10, 11, 3, 8]\n{MEAN}", 1 / 2),
        ("mse-by-hand", f"my_squares = [1, 100]\n{MEAN}", 0),
        ("mae-by-hand", "my_residuals[0] = -9\nmy_mae = 3.6", 1 / 2),
        ("mae-by-hand", "my_residuals = [1, 2, 3, 4, 5]\nmy_mae = 3", 0),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_slip_is_paid_for_once(exercise, changes, share):
    assert Sitting(exercise, right(exercise), changes).visible().share == share


def test_the_student_is_told_which_step_earned_what():
    message = Sitting("r2-by-hand", right("r2-by-hand"), f"my_ss_res = 180\n{R2}").visible().message
    assert message.startswith("`my_mean` is right. `my_ss_tot` is right. `my_ss_res` is 180")
    assert message.endswith("`my_r2` follows from your earlier values, so it earns its part.")


@pytest.mark.parametrize("exercise", TABLES)
def test_a_classmates_working_earns_next_to_nothing(exercise):
    copies = [right(exercise, f"Sample {letter}") for letter in "ABCDEFGHIJKLMNOPQRST"]
    assert np.mean([Sitting(exercise, each).visible().share for each in copies]) < 0.1


def test_any_one_slip_carried_through_costs_one_part():
    dice = random.Random(0)
    for _round in range(20):
        name, slip = f"Sample {dice.random()}", dice.choice([-1, 1]) * dice.randint(1, 30)
        changes = f"my_squares[{dice.randrange(5)}] += {abs(slip)}\n{MEAN}"
        changes = dice.choice([changes, f"my_mse = abs(my_mse + {slip / 7})"])
        cells = right("rmse-by-hand", name), changes, RMSE
        assert Sitting("rmse-by-hand", *cells, name=name).visible().share == 2 / 3


LENGTHS = "if len(y) != len(p): raise ValueError\n"
ARRAYS = "np.abs(np.array(y) - np.array(p)).mean()"
FLOATS = "np.abs(np.array(y, dtype=float) - np.array(p, dtype=float)).mean()"


@pytest.mark.parametrize(
    ("body", "passed"),
    [
        ("return (y - p).abs().mean()", 0),
        ("raise ValueError", 0),
        (f"{LENGTHS}return {FLOATS} / 2", 0),
        (f"{LENGTHS}return (y - p).abs().mean()", 1),
        ("return np.abs(y.values - p.values).mean()", 1),
        (f"return {ARRAYS}", 2),
        (f"{LENGTHS}return {ARRAYS}", 3),
        (f"return {FLOATS}", 3),
        (f"assert len(y) == len(p)\nreturn {FLOATS}", 3),
        # It fails on every array, those of small integers too, and pays for that once.
        (f"{LENGTHS}return np.abs(y.to_numpy(float) - p.to_numpy(float)).mean()", 3),
        (
            f"{LENGTHS}return (pd.Series(y, dtype=float) - pd.Series(p, dtype=float)).abs().mean()",
            3,
        ),
        (f"result = {FLOATS}\nif isinstance(y, list): y.clear()\nreturn result", 0),
    ],
)
def test_each_trap_passed_earns_its_part_and_the_hidden_test_takes_no_more(body, passed):
    sitting = Sitting("safe_mae", "import numpy as np", function("safe_mae", body))
    assert sitting.visible().share == passed / 4
    if passed and (hidden := sitting.hidden()):
        assert hidden.share >= passed / 4


def test_an_exams_check_tells_nothing_of_the_parts():
    verdicts = set()
    for changes in ("", "my_r2 = 0.5", "my_mean = my_ss_tot = my_ss_res = my_r2 = 1"):
        with workspace.redirect(Sitting("r2-by-hand", right("r2-by-hand"), changes).ask):
            verdicts.add(FormOnly(id="r2-by-hand", **form_of(exercises.find("r2-by-hand"))).check())
    assert [verdict.share for verdict in verdicts] == [0]


def test_an_exercise_has_no_parts_unless_it_asks_for_them():
    asks = [Ask("a", lambda: 1, 0), Ask("b", lambda: 2, 0)]
    with workspace.redirect(Sitting("mae", "a, b = 1, 5").ask):
        assert Numbers(id="x", asks=asks).check().share == 0
        assert Numbers(id="x", asks=asks, part_marks=True).check().share == 1 / 2


def test_an_author_is_told_of_parts_that_cannot_work():
    asks = [Ask("a", lambda: 1, 0), Ask("b", lambda: 2, 0, follows=lambda a: 3 * a)]
    with pytest.raises(Failed, match="does not give the right b"):
        list(Numbers(id="x", asks=asks, part_marks=True).wrong_answers())
    with pytest.raises(TypeError, match="must have a `when`"):
        Function(id="f", reference=abs, inputs=[(1,)], traps=[Mistake("a", "b", "c")])


def test_the_example_in_the_reference_earns_what_it_says():
    page = (ROOT / "docs/author-reference.md").read_text(encoding="utf-8")
    code, text = re.search(r"(?s)## Part marks.*?```python\n(.*?)```(.*?)half", page).groups()
    with workspace.redirect(Sitting("mae", *re.findall("`(.+?)`", text)).ask):
        assert eval(code).check().share == 1 / 2
