"""The lesson and the exercises on the MAPE: their figures, their marks and their messages."""

import linecache
import re
from copy import deepcopy
from functools import partial
from itertools import combinations

import nbformat
import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error as mae
from sklearn.metrics import mean_absolute_percentage_error as mape
from sklearn.metrics import median_absolute_error as median_error
from sklearn.model_selection import train_test_split
from support.lessons import ROOT

from regmetrics.course.own_answers import answer_for, sitting_as
from regmetrics.kit import charts, datasets, exercises, sliders, workspace
from regmetrics.kit.own_tasks import find_task
from regmetrics.kit.verdict import Failed, Outcome

from subject.sliders.relative_error import CONSTANTS, PRICES

pytestmark = pytest.mark.quick

LESSON = nbformat.read(ROOT / "notebooks" / "07-mape.ipynb", 4)
MASTER = nbformat.read(ROOT / "source" / "model-evaluation" / "07-mape.ipynb", 4)
CELLS = {cell.id: cell for cell in MASTER.cells}
TESTS = {name.removesuffix("-test"): CELLS[name] for name in CELLS if name.endswith("-test")}
HOUSES = datasets.houses()
FEATURES = ["area_m2", "year_built", "lot_m2"]
Y, P = np.array([50, 100, 200, 500]), np.array([70, 80, 220, 480])


def plain_and_log(features, seed):
    """The test houses, and what a line predicts for them without and with a log target."""
    train, test = train_test_split(HOUSES, test_size=0.25, random_state=seed)
    log = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
    models = [each.fit(train[features], train["price"]) for each in (LinearRegression(), log)]
    return test, *(model.predict(test[features]) for model in models)


def bicycles():
    """The test hours' rentals, and the lesson's two predictions of them."""
    train, test = train_test_split(datasets.hours(), test_size=0.25, random_state=0)
    usual = test["hour"].map(train.groupby("hour")["rentals"].mean())
    return test["rentals"], usual, np.ones(len(test))


def best_constant(metric, actual, constants):
    return min(constants, key=lambda constant: metric(actual, np.full(len(actual), constant)))


def test_every_figure_in_the_lessons_prose():
    test, plain, log = plain_and_log(FEATURES, 0)
    price, area = test["price"], test["area_m2"]
    rentals, usual, one = bicycles()
    shares, errors = abs(Y - P) / Y, [1, 2, 3, 4, 90]
    doubled = [[p, np.log(p), 2 * p, np.log(2 * p), np.log(2 * p) - np.log(p)] for p in (50, 200)]
    table = np.column_stack([Y, P, abs(Y - P), shares])
    figures = {
        "title": [mae(Y, P), 16],
        "idea": [mae(Y, P), mae(Y, P), Y[0], Y[-1]],
        "formula": [shares[0], shares[-1]],
        "hand": [*table.flat, *shares, len(Y), shares.sum(), len(Y), mape(Y, P)],
        "sklearn": [mape(Y, P)] * 2,
        "meaning": [mape(Y, P), mape(Y, Y), 1],
        "explore": [
            *(mape(price[rows], plain[rows]) for rows in (area < 100, area > 200)),
            *PRICES,
        ],
        "explore-why": [*PRICES[[0, -1]], 0, mape(PRICES, 0 * PRICES), 400, mape([80], [400])],
        "break": [2, 12, mape([2], [12]), 1],
        "break-words": [mape(rentals, one), mape(rentals, usual), 0],
        "median": [
            *errors,
            mae(errors, [0] * 5),
            median_error(errors, [0] * 5),
            90,
            900,
            median_error([*errors[:4], 900], [0] * 5),
        ],
        "log": [round(median_error(price, plain), -2), *np.ravel(doubled)],
        "log-words": [mape(price, plain), mape(price, log), 0],
        "try": list(np.column_stack(exercises.find("try-mape").data()).flat),
    }
    for cell in LESSON.cells[:-1]:
        if cell.cell_type == "markdown":
            prose = re.sub(r"(?m)`[^`]*`|^\d\. |\\frac\{1\}\{n\}|_\{i=1\}", "", cell.source)
            quoted = re.findall(r"([0-9]+(?:\.([0-9]+))?)(%?)", prose)
            values = figures.pop(cell.id.removeprefix("mape-lesson-"), [])
            for (digits, decimals, percent), value in zip(quoted, values, strict=True):
                assert digits + percent == f"{value:.{len(decimals)}{percent or 'f'}}", cell.id
    assert not figures


def test_the_lessons_claims_in_words():
    test, plain, log = plain_and_log(FEATURES, 0)
    price, small, large = test["price"], test["area_m2"] < 100, test["area_m2"] > 200
    assert 3 < mae(price[large], plain[large]) / mae(price[small], plain[small]) < 4
    assert median_error(price, log) < median_error(price, plain)
    assert abs(price - plain).max() < 1e6 < (log - price).max()
    assert (log - price).idxmax() == test["area_m2"].idxmax()
    rentals, usual, one = bicycles()
    assert mae(rentals, one) > 2 * mae(rentals, usual)
    assert mape([0, 100], [1, 100]) > 1e12
    assert best_constant(mae, PRICES, CONSTANTS) == sliders.one_price().start == np.median(PRICES)


def test_the_mape_never_prefers_a_constant_above_the_median():
    # Both metrics are straight between the actual values, so one of those is a best constant.
    samples = np.random.default_rng(0).lognormal(size=(30, 9))
    best = np.array([best_constant(mape, actual, actual) for actual in samples])
    assert (best <= np.median(samples, axis=1)).all()
    assert (best < np.median(samples, axis=1)).mean() > 0.8


def test_the_log_target_lowers_the_mape_on_other_splits_and_on_every_students_features():
    others = ["lot_m2", "year_built", "bedrooms", "bathrooms", "garage_cars"]
    own = [(["area_m2", *more], 1) for count in (2, 3) for more in combinations(others, count)]
    for features, seed in [*own, *((FEATURES, seed) for seed in range(10))]:
        test, plain, log = plain_and_log(features, seed)
        assert mape(test["price"], log) < mape(test["price"], plain) - 0.005


def test_the_picture_and_the_explorer_agree_with_scikit_learn():
    assert f"the MAPE, is {mape(Y, P):.1%}" in charts.relative_errors(Y, P).alt
    assert f"a MAPE of {mape(PRICES, [130] * 5):.1%}" in sliders.one_price().draw(130).alt


def answering(variables):
    return workspace.redirect(partial(workspace.answer, variables))


@pytest.mark.parametrize(
    ("question", "variable", "right", "wrong", "reply"),
    [
        ("try-best-for-mape", "best_for_mape", best_constant(mape, PRICES, CONSTANTS), 200, "MAE"),
        ("try-mape", "practice_mape", mape([40, 100, 200], [60, 80, 210]), 25, "a percentage"),
        ("try-mape-suits", "suits_mape", "b", "a", "cannot divide"),
    ],
)
def test_a_question_of_the_lesson(question, variable, right, wrong, reply):
    assert any(re.match(rf'(?s){variable} =.*"{question}"', cell.source) for cell in LESSON.cells)
    with answering({variable: right}):
        assert exercises.find(question).check().outcome is Outcome.RIGHT
    with answering({variable: wrong}):
        assert reply in exercises.find(question).check().message


def run(source, variables):
    """Run a cell as IPython does, so that a check can read its code."""
    file = f"<cell {hash(source)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(True), file)
    variables["In"].append(source)
    exec(compile(source, file, "exec"), variables)
    return variables


def solved(name="Sample Student"):
    """The variables of a notebook with the model answers for this name."""
    master, variables = deepcopy(MASTER), {"__name__": "__main__", "In": []}
    with sitting_as(name, None):
        answer_for(name, master)
    for cell in master.cells:
        if cell.cell_type == "code" and not cell.metadata.get("tags"):
            run(cell.source, variables)
    return variables


def graded(exercise_id, variables):
    """The verdict of the exercise's check and hidden test, or None if it passes both."""
    with answering(variables):
        if (verdict := exercises.find(exercise_id).check()).outcome is not Outcome.RIGHT:
            return verdict
        try:
            hidden = TESTS[exercise_id].source.partition("\n")[2]
            exec(f"from regmetrics import kit\n{hidden}", {})
        except Failed as failure:
            return failure.verdict
    return None


def share_of_the_points(variables):
    points = {name: cell.metadata.nbgrader.points for name, cell in TESTS.items()}
    verdicts = {name: graded(name, variables) for name in TESTS}
    earned = (points[name] * (each.share if each else 1) for name, each in verdicts.items())
    return sum(earned) / sum(points.values())


def test_the_model_answers_are_right_for_any_name():
    assert [share_of_the_points(solved(f"Student {n}")) for n in range(8)] == [1] * 8


def test_a_renamed_copy_earns_under_45_percent():
    original = solved()
    shares = [share_of_the_points(original | {"student_name": f"Copier {n}"}) for n in range(10)]
    assert np.mean(shares) < 0.45


def test_a_table_needs_no_rounding_and_its_cheapest_house_weighs_most():
    for n in range(100):
        y, p = np.transpose(find_task("mape-by-hand").for_student(f"Student {n}").figures["pairs"])
        shares = np.append(abs(y - p) / y, mape(y, p))
        assert shares == pytest.approx(shares.round(2))
        assert shares.argmax() == y.argmin()


@pytest.mark.parametrize(
    "formula",
    [
        "((y - p).abs() / y).mean()",
        "((p - y) / y).abs().mean()",
        "np.mean(np.abs(1 - p / y))",
        "sum(abs(a - b) / a for a, b in zip(y, p)) / len(y)",
        "((y - p).abs() / (y.abs() + 1e-10)).mean()",
    ],
)
def test_other_right_functions(formula):
    assert graded("mape", run(f"def mape(y, p):\n    return {formula}", solved())) is None


@pytest.mark.parametrize(
    ("formula", "mistake"),
    [
        ("((y - p).abs() / y).mean() * 100", "mape.percentage"),
        ("((y - p).abs() / p).mean()", "mape.by-prediction"),
        ("((y - p) / p).abs().mean()", "mape.by-prediction"),
        ("((y - p) / y).mean()", "mape.signed"),
        ("(y - p).abs().mean()", "mape.not-divided"),
        ("(y - p).abs().sum() / y.sum()", "mape.ratio-of-totals"),
        ("abs(((y - p) / y).mean())", "mape.absolute-of-mean"),
        ("((y - p) / y).abs().sum()", "mape.sum"),
        ("((y - p) / y).abs().median()", "mape.median"),
        ("(y - p / y).abs().mean()", "mape.missing-brackets"),
    ],
)
def test_a_wrong_function_is_named(formula, mistake):
    variables = run(f"def mape(y, p):\n    return {formula}", solved())
    assert graded("mape", variables).mistake == mistake


def test_a_slip_that_is_on_no_list_is_traced_to_its_step():
    variables = run("def mape(y, p):\n    return ((y - p).abs() / y.max()).mean()", solved())
    assert "the relative errors" in graded("mape", variables).message


def with_changed_answer(exercise_id, old, new):
    source = CELLS[exercise_id].source
    assert old in source
    return graded(exercise_id, run(source.replace(old, new), solved()))


@pytest.mark.parametrize(
    ("exercise_id", "old", "new", "mistake", "share"),
    [
        ("mape-sklearn", 'test[test["area_m2"].between(low, high)]', "test", "any.wrong-rows", 0),
        ("mape-log", "train[", "test[", "mape.saw-test-rows", 1 / 3),
        ("mape-log", "test[", "train[", "mape.training-rows", 1 / 3),
        ("mape-log", "[features]", '[["area_m2", "year_built"]]', "mape.other-features", 1 / 3),
        ("mape-log", ", func=np.log, inverse_func=np.exp", "", "mape.other-model", 2 / 3),
        ("mape-log", "log_mape = ", "log_mape = 100 * ", "mape.percentage", 2 / 3),
    ],
)
def test_a_slip_with_the_houses_is_named(exercise_id, old, new, mistake, share):
    """The median error of the model that has the slip still earns its part."""
    verdict = with_changed_answer(exercise_id, old, new)
    assert (verdict.mistake, verdict.share) == (mistake, pytest.approx(share))


def test_a_log_target_by_hand_is_right_too():
    by_hand = """
line = LinearRegression().fit(train[features], np.log10(train["price"]))
predicted = 10 ** line.predict(test[features])
log_mape, log_median = mape(test["price"], predicted), (test["price"] - predicted).abs().median()
"""
    assert graded("mape-log", run(by_hand, solved())) is None


def test_log1p_is_a_log_target_too():
    functions = "np.log, inverse_func=np.exp", "np.log1p, inverse_func=np.expm1"
    assert with_changed_answer("mape-log", *functions) is None


def test_percentages_on_paper_cost_one_part_only():
    variables = solved()
    variables["my_relative_errors"] = [100 * share for share in variables["my_relative_errors"]]
    variables["my_mape"] *= 100
    verdict = graded("mape-by-hand", variables)
    assert (verdict.mistake, verdict.share) == ("mape.percentage", 0.5)


def test_other_made_up_lists():
    figures = find_task("mape-median").for_student("Sample Student").figures
    half = (5 * figures["mae"] - figures["median"]) / 2
    disaster = np.array(figures["actual"]) + np.array([0, -half, 0, -figures["median"], half])
    assert graded("mape-median", solved() | {"disaster": list(disaster)}) is None

    figures = find_task("mape-break").for_student("Sample Student").figures
    actual, total = np.array(figures["actual"]), 5 * figures["mae"]
    is_quiet = actual == actual.min()
    for errors, mistake in [
        (np.where(is_quiet, total - 4, -1), None),
        (np.where(is_quiet, -total, 0), "mape.negative-prediction"),
        (np.where(is_quiet, 0, total / 4), "mape.errors-on-large-values"),
    ]:
        verdict = graded("mape-break", solved() | {"breaking": list(actual + errors)})
        assert (verdict and verdict.mistake) == mistake
