"""The lesson and the exercises on the pinball loss: their figures, marks and messages."""

import linecache
import re
from copy import deepcopy
from functools import cache, partial

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error as mae
from sklearn.metrics import mean_pinball_loss as pinball
from sklearn.metrics import mean_squared_error as mse
from support.lessons import ROOT

from regmetrics.course.own_answers import answer_for, sitting_as
from regmetrics.kit import exercises, sliders, subject, workspace
from regmetrics.kit.own_tasks import find_task
from regmetrics.kit.verdict import Failed, Outcome

from subject.checks import pinball_loss_metric as metric
from subject.sliders.pinball_loss import TIMES

pytestmark = pytest.mark.quick

LESSON = nbformat.read(ROOT / "notebooks" / "08-pinball.ipynb", 4)
MASTER = nbformat.read(ROOT / "source" / "model-evaluation" / "08-pinball.ipynb", 4)
TESTS = {
    re.match(r'kit.check\("(.*)"\)', cell.source)[1]: cell
    for cell in MASTER.cells
    if cell.id.endswith("-test")
}
Y, P = np.array([50, 60, 70, 80]), np.array([52, 58, 68, 85])


def run(source, variables):
    """Run a cell as IPython does, so that a check can read its code."""
    file = f"<cell {hash(source)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(True), file)
    variables = variables | {"In": [*variables.get("In", ()), source], "__name__": "__main__"}
    exec(compile(source, file, "exec"), variables)
    return variables


def answering(variables):
    return workspace.redirect(partial(workspace.answer, variables))


@cache
def lesson():
    """The variables at the end of the lesson."""
    code = [cell.source for cell in LESSON.cells if cell.cell_type == "code"]
    return run("\n".join(source for source in code if "kit.check" not in source), {})


@cache
def solved(name="Sample Student", without=""):
    """The variables of a notebook with the model answers for this name."""
    master, variables = deepcopy(MASTER), {}
    with sitting_as(name, None):
        answer_for(name, master)
    for cell in master.cells:
        if cell.cell_type == "code" and not cell.metadata.get("tags") and cell.id != without:
            variables = run(cell.source, variables)
    return variables


def graded(exercise_id, variables):
    """The verdict of the exercise's check and hidden test, or None if it passes both."""
    with answering(variables):
        if (verdict := exercises.find(exercise_id).check()).outcome is not Outcome.RIGHT:
            return verdict
        hidden = TESTS[exercise_id].source.partition("\n")[2]
        try:
            exec(f"from regmetrics import kit\n{hidden}", {})
        except Failed as failure:
            return failure.verdict
    return None


def bill(y, p, too_low, too_high):
    return sum(too_low * error if error > 0 else too_high * -error for error in np.subtract(y, p))


def best_constant(score, actual):
    return min(range(min(actual), max(actual) + 1), key=lambda c: score(actual, [c] * len(actual)))


def test_every_figure_in_the_lessons_prose():
    low, high, alpha = (lesson()[name] for name in ("price_too_low", "price_too_high", "alpha"))
    errors, value, total = abs(Y - P), pinball(Y, P, alpha=alpha), bill(Y, P, low, high)
    penalties = np.array([pinball([y], [p], alpha=alpha) for y, p in zip(Y, P, strict=True)])
    table = np.column_stack([Y, P, errors, penalties / errors, errors, penalties])
    costs = np.column_stack([penalties / errors * (low + high), errors])
    best = best_constant(partial(pinball, alpha=alpha), TIMES)
    *fish_prices, fish, bought = exercises.find("try-pinball").data()
    figures = {
        "title": [18],
        "idea": [low, high, alpha, 1 - alpha],
        "formula": [(Y - P).max(), (P - Y).max(), 0, 1, 1],
        "hand": [*table.flat, alpha, *penalties, len(Y), penalties.sum(), len(Y), value],
        "meaning": [
            *(alpha, value, pinball(Y, Y), 0.5),
            *(low, low, high, alpha, low + high, low + high),
            *(*costs.flat, total, total / len(Y)),
        ],
        "explore": [sliders.best_promise().start, sliders.best_promise().start / 10],
        "explore-why": [low, high, alpha],
        "winners": [alpha, best, round(np.mean(best >= TIMES), 1), alpha, 0.5],
        "winners-words": [low, high, alpha],
        "scorer": [lesson()["quantile_model"].quantile],
        "try": [*fish_prices[::-1], *np.column_stack([fish, bought]).flat],
    }
    for cell in LESSON.cells[:-1]:
        if cell.cell_type == "markdown":
            prose = re.sub(r"(?m)`[^`]*`|^\d\. |^\$\$L_\\alpha.*|Lesson 09", "", cell.source)
            quoted = re.findall(r"([0-9]+(?:\.([0-9]+))?)(%?)", prose)
            values = figures.pop(cell.id.removeprefix("pinball-lesson-"), [])
            for (digits, decimals, percent), value in zip(quoted, values, strict=True):
                assert digits + percent == f"{value:.{len(decimals)}{percent or 'f'}}", cell.id
    assert not figures
    assert f"gives {pinball(Y, P, alpha=0.8):.2f}." in str(MASTER)


def test_the_rules_of_the_lesson_hold_on_random_tables():
    dice = np.random.default_rng(0)
    for _table in range(30):
        (y, p), (low, high) = dice.normal(0, 50, (2, 7)), dice.uniform(0.1, 20, 2)
        alpha = metric.alpha_for(low, high)
        value = pinball(y, p, alpha=alpha)
        assert metric.loss(y, p, alpha) == pytest.approx(value)
        assert bill(y, p, low, high) / len(y) == pytest.approx((low + high) * value)
        assert pinball(p, y, alpha=1 - alpha) == pytest.approx(value)
        assert pinball(y, p, alpha=0.5) == pytest.approx(mae(y, p) / 2)


def test_each_metric_has_its_winner():
    times, contest = lesson()["times"], lesson()["contest"]
    assert list(times) == list(TIMES)
    scores = {"MSE": mse, "MAE": mae, "pinball": partial(pinball, alpha=0.8)}
    for winner, (column, score) in zip(contest.index, scores.items(), strict=True):
        assert contest.loc[winner, "prediction"] == best_constant(score, TIMES)
        assert contest[column].round(1).idxmin() == winner


def test_the_lessons_claims_about_the_bicycles():
    X, y, models = (lesson()[name] for name in ("X_test", "y_test", "models"))
    mean, quantile = (model.predict(X) for model in models.values())
    assert mae(y, mean) < mae(y, quantile)
    assert np.mean(y > quantile) == pytest.approx(1 / 5, abs=0.02)
    assert bill(y, quantile, 4, 1) < min(bill(y, p, 4, 1) for p in (mean, quantile * 1.1))
    by_hour = pd.DataFrame({"margin": quantile - mean, "rentals": y}).groupby(X["hour"])
    margin, spread = by_hour["margin"].mean(), by_hour["rentals"].std()
    assert margin[[8, 17, 18]].min() > 10 * margin[[3, 4]].max()
    assert margin.corr(spread) > 0.8


@pytest.mark.parametrize("tenths", [1, 7, 9])
def test_the_explorer_finds_the_quantile(tenths):
    best = best_constant(partial(pinball, alpha=tenths / 10), TIMES)
    assert best == pytest.approx(np.quantile(TIMES, tenths / 10))
    alt = sliders.best_promise().draw(tenths).alt
    assert f"predicting {best} minutes. Late deliveries: {10 - tenths} of 11" in alt


@pytest.mark.parametrize(
    ("question", "answers", "reply"),
    [
        ("try-three-late", "alpha_for_three_late = 0.7", "the fewer deliveries are late"),
        ("try-three-late", "alpha_for_three_late = 7", "counts tenths"),
        ("try-pinball", "practice_alpha, practice_loss = 0.25, 2.67", "is below 0.5"),
        ("try-pinball", "practice_alpha, practice_loss = 0.75, 2.67", "That is `1 - alpha`"),
    ],
)
def test_a_question_of_the_lesson(question, answers, reply):
    with answering(run(answers, {})):
        assert reply in exercises.find(question).check().message


@pytest.mark.parametrize("number", range(6))
def test_the_model_answers_are_right_for_any_name(number):
    variables = solved(f"Student {number}", without="pinball-model")
    assert not any(graded(each, variables) for each in TESTS if each != "quantile_model")


@pytest.mark.parametrize("name", ["Sample Student", "Student 1"])
def test_the_quantile_model_is_right_and_runs_out_about_as_often_as_the_task_says(name):
    own = solved(name)
    runs_out = np.mean(own["y_test"] > own["quantile_model"].predict(own["X_test"]))
    assert graded("quantile_model", own) is None
    assert 100 * runs_out == pytest.approx(own["_percent"], abs=3)


def test_each_bakerys_answer_gives_the_lowest_bill():
    for number in range(20):
        with answering({"student_name": f"Student {number}"}):
            exercise = exercises.find("pinball-bakeries")
            orders, low, high = data = exercise.data()
        answers = [ask.right(*data) for ask in exercise.asks]
        tried = np.arange(0, 200, 0.05)
        errors = np.subtract.outer(orders, tried)
        costs = 2 * abs(errors), errors**2, np.maximum(low * errors, -high * errors)
        assert answers == pytest.approx([tried[c.sum(axis=0).argmin()] for c in costs], abs=0.03)
        assert np.diff(sorted(answers)).min() > 0.05


def test_a_renamed_copy_earns_under_45_percent():
    points = {name: cell.metadata.nbgrader.points for name, cell in TESTS.items()}
    earned = []
    for name in (f"Copier {number}" for number in range(20)):
        copy = solved() | {"student_name": name}
        verdicts = {each: graded(each, copy) for each in TESTS if each != "quantile_model"}
        shares = {each: verdict.share if verdict else 1 for each, verdict in verdicts.items()}
        # Fitting the model for each name would be slow, and only its task can make it right.
        task = find_task("quantile_model").for_student(name)
        shares["quantile_model"] = task.figures["percent"] == copy["_percent"]
        earned.append(sum(points[each] * shares[each] for each in TESTS))
    assert np.mean(earned) / sum(points.values()) < 0.45


def function(body, errors="y - p"):
    lines = ["def pinball(y, p, alpha):", f"e = {errors}", *body.split("\n")]
    return run("\n    ".join(lines), solved())


@pytest.mark.parametrize(
    "body",
    [
        "return np.maximum(alpha * e, (alpha - 1) * e).mean()",
        "return np.mean(np.where(y >= p, alpha * e, (1 - alpha) * (p - y)))",
        "return (alpha * e.clip(lower=0) + (1 - alpha) * (-e).clip(lower=0)).mean()",
        "return (alpha * e).where(e > 0, (alpha - 1) * e).mean()",
        "return (alpha * e[e > 0].sum() - (1 - alpha) * e[e < 0].sum()) / len(e)",
        "return e.apply(lambda r: alpha * r if r > 0 else (alpha - 1) * r).mean()",
        "t = 0\nfor i in range(len(y)):\n t += max(alpha * e[i], (alpha - 1) * e[i])\n"
        "return t / len(y)",
    ],
)
def test_the_usual_ways_to_write_the_function_earn_all(body):
    assert graded("pinball", function(body)) is None


WRONG_FUNCTIONS = {
    "return (np.where(e > 0, 1 - alpha, alpha) * e.abs()).mean()": "swapped",
    "return (np.where(e > 0, alpha, 1 - alpha) * e).mean()": "signs-kept",
    "return alpha * e.abs().mean()": "one-weight",
    "return e.abs().mean()": "no-weights",
    "return e.abs().mean() / 2": "half",
    "return (alpha * e.clip(lower=0)).mean()": "one-side",
    "return np.maximum(alpha * e, (alpha - 1) * e).sum()": "sum",
    "return alpha * e[e > 0].mean() - (1 - alpha) * e[e < 0].mean()": "sides-averaged-apart",
    "return np.maximum(0.8 * e, -0.2 * e).mean()": "fixed-alpha",
    "return np.where(e > 0, alpha * e, 1 - alpha * e.abs()).mean()": "brackets",
    "return max(alpha * e, (alpha - 1) * e).mean()": "max-of-columns",
    "return np.max(alpha * e, (alpha - 1) * e).mean()": "max-of-columns",
}


@pytest.mark.parametrize(("body", "mistake"), WRONG_FUNCTIONS.items())
def test_a_wrong_function_is_named(body, mistake):
    assert graded("pinball", function(body)).mistake == f"pinball.{mistake}"


def test_subtracting_the_wrong_way_round_swaps_the_weights():
    flipped = function("return np.maximum(alpha * e, (alpha - 1) * e).mean()", errors="p - y")
    assert graded("pinball", flipped).mistake == "pinball.swapped"


def test_a_slip_that_is_on_no_list_is_traced_to_its_step():
    verdict = graded("pinball", function("w = np.maximum(alpha * e, -e)\nreturn w.mean()"))
    assert "the penalties" in verdict.message


ROWS = "sklearn_pinball = mean_pinball_loss("
BOOSTED = "quantile_model = HistGradientBoostingRegressor(max_iter=50, "
FIT = ").fit(X_train, y_train)"
FOLDS = "cross_val_score(baseline, X_train, y_train, cv=5, scoring=scorer).mean()"
SCORER = "scorer = make_scorer(mean_pinball_loss, greater_is_better=False"


@pytest.mark.parametrize(
    ("exercise", "code", "mistake"),
    [
        ("pinball-sklearn", ROWS + "rows.before, rows.rentals, alpha=alpha)", "swapped"),
        ("pinball-sklearn", ROWS + "rows.rentals, rows.before)", "alpha-left-out"),
        ("pinball-sklearn", ROWS + "y, y.shift(1, fill_value=0), alpha=alpha)", "all-hours"),
        ("pinball-bill", "my_alpha = 1 - my_alpha", "swapped"),
        ("pinball-bakeries", "cakes_a = cakes_b", "mean-for-another-cost"),
        ("pinball-bakeries", "cakes_c = cakes_a", "median-for-another-cost"),
        ("quantile_model", BOOSTED + "loss='quantile', quantile=_percent / 100" + FIT, "swapped"),
        ("quantile_model", BOOSTED + "quantile=1 - _percent / 100" + FIT, "usual-loss"),
        ("pinball-scorer", f"cv_loss = {FOLDS}", "negative-score"),
        ("pinball-scorer", f"{SCORER})\ncv_loss = -{FOLDS}", "alpha-left-out"),
        ("pinball-scorer", "cv_loss = -" + FOLDS.replace("_train", ""), "folds-of-all-rows"),
    ],
)
def test_a_wrong_answer_is_named(exercise, code, mistake):
    assert graded(exercise, run(code, solved())).mistake == f"pinball.{mistake}"


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        (ROWS + "y, y, 0.8)", "alpha-without-name"),
        (ROWS + "y, y, alpha=80)", "not-a-fraction"),
        (BOOSTED + "loss='quantile', quantile=80" + FIT, "not-a-fraction"),
        (BOOSTED + "loss='quantile'" + FIT, "not-a-fraction"),
        (BOOSTED + "loss='quantile', alpha=0.8" + FIT, "alpha-for-quantile"),
        (FOLDS.replace("=scorer", "=mean_pinball_loss"), "metric-for-scorer"),
    ],
)
def test_an_error_of_scikit_learn_is_named(code, mistake):
    with pytest.raises((TypeError, ValueError)) as raised:
        run(code, solved())
    described = f"{raised.typename}: {raised.value}\n{code}"
    patterns = subject.declared("ERRORS")
    named = next(each for pattern, each in patterns if re.search(pattern, described))
    assert named.id == f"pinball.{mistake}"


def test_an_alpha_left_from_another_exercise_is_pointed_to():
    code = f"{SCORER}, alpha=0.123)\ncv_loss = -{FOLDS}"
    assert "not of an earlier one" in graded("pinball-scorer", run(code, solved())).message


def test_a_student_can_go_back_to_the_column_before():
    assert "before" in solved()["hours"]
