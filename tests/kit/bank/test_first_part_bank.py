"""The first part's questions: their keys, worked out another way, and what guessing earns."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from regmetrics.course.template import LANGUAGES, MASTERS
from regmetrics.kit import bank, subject
from regmetrics.kit.author import ChoiceQuestion, FunctionQuestion, NumberQuestion
from regmetrics.kit.bank.filling import applied
from regmetrics.kit.language import speaking

pytestmark = pytest.mark.quick

DRAWS = 30
MAE, MSE = metrics.mean_absolute_error, metrics.mean_squared_error
RMSE, R2 = metrics.root_mean_squared_error, metrics.r2_score


def of(metric, errors):
    return metric(errors, np.zeros(len(errors)))


def alone(error, rows):
    return [error] + [0] * (rows - 1)


def constant(metric, y, guess):
    return metric(y, np.full(len(y), guess))


def lowest_constant_mae(y):
    return min(constant(MAE, y, guess) for guess in y)


def r2_with(model_rmse, baseline_rmse=1):
    y = np.array([-baseline_rmse, baseline_rmse])
    return R2(y, y + model_rmse)


def corrected(mse, rows, old, new):
    others = [((mse * rows - old**2) / (rows - 1)) ** 0.5] * (rows - 1)
    return [new, *others]


def pandas_mae(y, p):
    return (y - p).abs().mean()


def gap_between_tied_apps(key, rows, steady):
    return of(MAE, [key] + [1] * (rows - 1)) - of(MAE, [steady] * rows)


# Each rebuilds the rows that the text describes, and gives two values that must be equal.
NUMBERS = {
    "residual-of-a-parcel": lambda key, y, error: (y - key, error),
    "residuals-of-deliveries": lambda key, y, p: (key, y.mean() - p.mean()),
    "residuals-last-bus": lambda key, errors, p: (np.mean([*errors, key - p]), 0),
    "residuals-from-totals": lambda key, days, sold, forecast: (forecast + days * key, sold),
    "mae-of-deliveries": lambda key, y, p: (key, MAE(y, p)),
    "mae-after-a-margin": lambda key, errors, margin: (key, constant(MAE, errors, margin)),
    "mae-one-time-on-a-sign": lambda key, y: (constant(MAE, y, key), lowest_constant_mae(y)),
    "mae-to-win-a-contract": lambda key, mean, median, cut: (
        100 - 100 * key / min(mean, median),
        cut,
    ),
    "mae-lost-error": lambda key, errors, mae: (of(MAE, [*errors, key]), mae),
    "mae-of-counted-days": lambda key, errors, days: (
        key,
        of(MAE, errors.repeat(days.astype(int))),
    ),
    "mae-lead-over-a-constant": lambda key, y, mae: (mae + key, lowest_constant_mae(y)),
    "mse-of-deliveries": lambda key, y, p: (key, MSE(y, p)),
    "mse-of-plotted-mornings": lambda key, y, p: (key, MSE(y, p)),
    "mse-worst-possible-error": lambda key, mse, rows: (
        of(MSE, alone(key, rows)),
        mse,
    ),
    "mse-share-of-the-worst": lambda key, errors: (
        key / 100 * of(MSE, errors),
        of(MSE, alone(max(abs(errors)), 5)),
    ),
    "mse-after-a-correction": lambda key, mse, rows, old, new: (
        key,
        of(MSE, corrected(mse, rows, old, new)),
    ),
    "mse-one-against-many": lambda key, small, large: (
        of(MSE, [small] * round(key)),
        of(MSE, alone(large, round(key))),
    ),
    "mse-of-a-river": lambda key, mse: (of(MSE, [100 * key, -100 * key]), mse),
    "rmse-of-deliveries": lambda key, y, p: (key, RMSE(y, p)),
    "rmse-of-two-shops": lambda key, one, other: (key, of(RMSE, [one, -one, other, -other])),
    "gap-of-a-single-miss": lambda key, mae, rows: (key, of(RMSE, alone(mae * rows, rows))),
    "r2-of-deliveries": lambda key, y, p: (key, R2(y, p)),
    "r2-from-two-rmses": lambda key, model, baseline: (key, r2_with(model, baseline)),
    "r2-back-to-the-squares": lambda key, y, r2: (R2(y, y + alone(key**0.5, 4)), r2),
    "r2-of-the-next-model": lambda key, old, cut: (
        key,
        r2_with(((1 - old) * (100 - cut) / 100) ** 0.5),
    ),
    "choose-until-they-tie": lambda key, rows, steady: (
        gap_between_tied_apps(key, rows, steady),
        0,
    ),
    "choose-under-a-fine": lambda key, table, days: (
        key,
        min(days * of(MSE, [each]) for each in table["RMSE"]),
    ),
    "trap-one-prediction": lambda key, y, first: (key, np.abs(y - np.asarray([first])).mean()),
    "mae-after-a-split": lambda key, y, p, labels: (
        key,
        pandas_mae(pd.Series(y, labels.astype(int)), pd.Series(p)),
    ),
    "mae-of-two-columns": lambda key, y, p: (
        key,
        pandas_mae(pd.Series(y, dtype="uint8"), pd.Series(p, dtype="uint8")),
    ),
}


def the_one(holds):
    [place] = np.flatnonzero(holds)
    return place + 1


def column(table, heading):
    return np.array(table[heading])


def ratio(table, top="RMSE", bottom="MAE"):
    return column(table, top) / column(table, bottom)


def plotted_r2(y, models, value):
    scores = np.array([R2(y, p) for p in models])
    holds = {
        "below 0": scores < 0,
        "equal to 0": scores == 0,
        "above 0 and below 1": (scores > 0) & (scores < 1),
    }
    return f"Model {the_one(holds[value])}"


def doubted(table, question, baseline):
    train, test = column(table, "Training MAE"), column(table, "Test MAE")
    holds = {"overfitting": test - train > 30, "leak": test < 1, "nothing": train > 0.9 * baseline}
    return f"Model {the_one(next(holds[word] for word in holds if word in question))}"


def always_ahead(table):
    _half, old, *rivals = map(np.array, table.values())
    return f"Model {the_one([all(rival < old) for rival in rivals])}"


def pattern(clouds, story):
    left, middle, right = (np.array(clouds)[:, at] for at in np.s_[:4, 16:24, -4:])
    ends = np.hstack([left, right])
    holds = {
        "grow": (abs(left) < 2).all(1) & (np.ptp(np.array(clouds)[:, -8:], axis=1) > 12),
        "high in the middle": (middle < 0).all(1) & (ends > 0).all(1),
        "low in the middle": (middle > 0).all(1) & (ends < 0).all(1),
        "everywhere": (np.array(clouds) > 0).all(1),
    }
    return f"Model {the_one(next(holds[words] for words in holds if words in story))}"


def helpful_shift(clouds, size):
    [shift] = [
        f"In district {number}, {verb} {size} minutes."
        for number, cloud in enumerate(clouds, start=1)
        for verb, change in (("add", size), ("subtract", -size))
        if constant(MAE, cloud, change) < of(MAE, cloud)
    ]
    return shift


def what_the_line_gives(line):
    errors = pd.Series([3.0, -8, 1])
    scores = {"The MAE.": of(MAE, errors), "The MSE.": of(MSE, errors)}
    scores |= {"The RMSE.": of(RMSE, errors), "Half of the MSE.": of(MSE, errors) / 2}
    result = eval(line, {"squares": errors**2})
    return next(name for name, score in scores.items() if np.isclose(score, result))


def better_repair(large, less, small):
    old, new = (large, less) if of(MSE, [less, small]) < of(MSE, [large, 0]) else (small, 0)
    return f"Reduce the error of {old} to {new}."


def extreme_app(apps, end):
    scores = [of(RMSE, errors) for errors in apps]
    return f"App {1 + (np.argmax if 'highest' in end else np.argmin)(scores)}"


def expected_size(predicted, residuals, at):
    is_less = of(MAE, residuals[abs(predicted - at) <= 5]) < of(MAE, residuals)
    return f"Clearly {'less' if is_less else 'more'} than the MAE."


# Each gives the key from what the student is shown. Choices with nothing to compute are not here.
CHOICES = {
    "mae-of-four-products": lambda table: (
        f"Product {1 + ratio(table, 'MAE of the model', 'MAE of the baseline').argmin()}"
    ),
    "mse-and-its-unit": lambda root, unit: f"{of(MSE, [root, -root]):g} {unit}²",
    "mse-which-repair": better_repair,
    "rmse-read-the-code": what_the_line_gives,
    "gap-four-reports": lambda table: f"Team {the_one(ratio(table) < 1)}",
    "gap-three-apps": extreme_app,
    "gap-of-four-factories": lambda table: f"Factory {the_one(ratio(table) > 2)}",
    "r2-of-four-plots": plotted_r2,
    "choose-for-a-bakery": lambda table, cost: (
        f"Model {1 + column(table, 'MAE' if 'the same' in cost else 'RMSE').argmin()}"
    ),
    "doubt-four-models": doubted,
    "doubt-five-halves": always_ahead,
    "residuals-and-one-customer": expected_size,
    "plot-four-patterns": pattern,
    "plot-three-districts": helpful_shift,
}
SCALES = {
    "the mean of the actual values": 35,
    "the median of the actual values": 25,
    "the largest actual value": 100,
    "the smallest actual value": 5,
    "the largest actual value minus the smallest": 95,
}
Y, P = pd.Series([5.0, 10, 20, 30, 45, 100]), pd.Series([9.0, 32, 19, 24, 45, 70])
FUNCTIONS = {
    "mae-with-tolerance": lambda free: MAE(Y, np.clip(Y, P - free, P + free)),
    "rmse-capped": lambda cap: RMSE(Y, np.clip(P, Y - cap, Y + cap)),
    "rmse-normalised": lambda scale: RMSE(Y, P) / SCALES[scale],
    "r2-adjusted": lambda features: 1 - MSE(Y, P) * 6 / (5 - features) / Y.var(),
}


@pytest.fixture(scope="module")
def halves():
    with subject.using(MASTERS / subject.FOLDER):
        yield bank.practice_questions(), bank.exam_questions()


@pytest.fixture(scope="module")
def draws(halves):
    return {
        question.id: [question.deal(number, "test") for number in range(DRAWS)]
        for half in halves
        for question in half
    }


def of_kind(kind, draws):
    return {name: dealt for name, dealt in draws.items() if isinstance(dealt[0].question, kind)}


def key_of(draw):
    return draw.options[draw.model_answer()[-2]]


def test_every_number_agrees_with_scikit_learn_or_pandas(draws):
    for name, dealt in of_kind(NumberQuestion, draws).items():
        for draw in dealt[:8]:
            key = applied(draw.question.right, draw.figures)
            one, other = applied(NUMBERS[name], draw.figures | {"key": key})
            assert one == pytest.approx(other), draw.text


@pytest.mark.parametrize("name", CHOICES)
def test_a_choices_key_follows_from_what_is_shown(name, draws):
    for draw in draws[name]:
        assert key_of(draw) == applied(CHOICES[name], draw.figures), draw.text


def test_every_model_function_agrees_with_scikit_learn(draws):
    for name, dealt in of_kind(FunctionQuestion, draws).items():
        for draw in dealt:
            namespace = {}
            exec(draw.model_answer(), namespace)
            result = namespace[draw.question.function](Y, P)
            assert result == pytest.approx(applied(FUNCTIONS[name], draw.figures)), draw.text


def test_each_objective_has_a_second_question_for_practice_and_for_a_resit(halves):
    practice, exam = halves
    for objective in bank.objectives():
        assert sum(question.objective == objective for question in practice) >= 2
        points = Counter(question.points for question in exam if question.objective == objective)
        assert min(points.values()) >= 2


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_longest_option_is_right_no_more_than_by_chance(language, draws):
    earned, chance = [], []
    with speaking(language):
        for dealt in of_kind(ChoiceQuestion, draws).values():
            for draw in dealt:
                lengths = [len(option) for option in draw.options.values()]
                earned.append((len(key_of(draw)) == max(lengths)) / lengths.count(max(lengths)))
                chance.append(1 / len(lengths))
    assert np.mean(earned) <= np.mean(chance)


def test_a_neighbours_exam_answers_earn_under_a_third(halves, draws):
    _practice, exam = halves
    copied = [
        np.mean([a.model_answer() == b.model_answer() for a, b in pairwise(draws[question.id])])
        for question in exam
    ]
    assert np.average(copied, weights=[question.points for question in exam]) < 1 / 3


def test_a_mistake_has_one_name_as_the_report_counts_by_id(draws):
    names = defaultdict(set)
    for draw, *_others in draws.values():
        for mistake, _answers in draw.question.wrong_answers(draw):
            names[mistake.id].add(mistake.name)
    assert {each: found for each, found in names.items() if len(found) > 1} == {}
