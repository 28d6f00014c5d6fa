"""The lessons' questions, answered in their own cells as a student would."""

import re

import pytest
from IPython.core.interactiveshell import InteractiveShell
from sklearn import metrics
from support.lessons import FIRST_PART_CELLS

from regmetrics.kit import data

from subject.checks import practice
from subject.explore import views

pytestmark = pytest.mark.quick

QUESTIONS = {
    match[1]: cell.source
    for cell in FIRST_PART_CELLS.values()
    if (match := re.search(r'kit\.check\("(.*)"\)', cell.source))
}


def best_constant(metric):
    return min(views.CONSTANTS, key=lambda c: metric(views.TIMES, [c] * len(views.TIMES)))


def doubles(outlier):
    pair = [*views.SMALL_ERRORS, outlier], [0] * 10
    return metrics.root_mean_squared_error(*pair) > 2 * metrics.mean_absolute_error(*pair)


def is_negative(shift):
    example = data.example()
    return shift > 0 and metrics.r2_score(example["y_true"], example["y_pred"] + shift) < 0


# The right answer, then a likely wrong one and a part of the reply to it.
ANSWERS = {
    "try-residual": (45 - 52, 7, "the sign"),
    "try-bias": ("c", "a", "so did the terrible app"),
    "try-best-for-mae": (best_constant(metrics.mean_absolute_error), 70, "the mean of the times"),
    "try-mae": (3, 12, "the right value is 3"),
    "try-best-for-mse": (best_constant(metrics.mean_squared_error), 55, "best for the MAE"),
    "try-mse": (18.5, 74, "the right value is 18.5"),
    "try-outlier": (next(filter(doubles, views.OUTLIERS)), 29, "just under twice"),
    "try-rmse": (5, 25, "That is the MSE"),
    "try-below-zero": (next(filter(is_negative, views.SHIFTS)), 10, "just above zero"),
    "try-r2": (0.6, 0.4, "the right value is 0.6"),
    "try-beds": ("b", "c", "cancel"),
    "try-leak": ("c", "a", "you know it"),
}


@pytest.fixture
def run(capsys):
    shell = InteractiveShell.instance()
    shell.run_cell("from regmetrics import kit; kit.use_language('en')")

    def run_cell(source):
        shell.run_cell(source).raise_error()
        return capsys.readouterr().out

    yield run_cell
    InteractiveShell.clear_instance()


def test_every_declared_question_is_in_a_lesson():
    assert QUESTIONS.keys() == ANSWERS.keys() == {each.id for each in practice.EXERCISES}


@pytest.mark.parametrize("question", ANSWERS)
def test_a_question_tells_blank_wrong_and_right_apart(question, run):
    right, wrong, reply = ANSWERS[question]

    def answer(value):
        return run(re.sub(r'\.\.\.|""', repr(value), QUESTIONS[question], count=1))

    assert run(QUESTIONS[question]).startswith("Not attempted")
    assert re.match(f"Not yet.*{reply}", answer(wrong))
    assert answer(right).startswith("Right")
