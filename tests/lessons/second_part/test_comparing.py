"""The lesson and the exercises on comparing models: their figures, claims and checks."""

import re
from contextlib import redirect_stdout
from copy import deepcopy
from functools import partial
from importlib import import_module
from io import StringIO
from itertools import product

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score
from support.lessons import ROOT

from regmetrics.course.own_answers import answer_for, sitting_as
from regmetrics.kit import data, datasets, exercises, subject, workspace
from regmetrics.kit.verdict import Failed, Outcome

from subject.charts.comparing import ends, resampled_means
from subject.checks import comparing_bootstrap as bootstrap
from subject.sliders.comparing import SIZES, gaps_on

pytestmark = pytest.mark.quick

# The files of both parts' tasks/ are one package only once they have been loaded.
subject.tasks()
tasks = import_module("subject.tasks.comparing")

LESSON = nbformat.read(ROOT / "notebooks" / "09-comparing.ipynb", 4)
MASTER = nbformat.read(ROOT / "source" / "model-evaluation" / "09-comparing.ipynb", 4)
HOUSES = datasets.house_predictions()
RESIDUALS = [(HOUSES["price"] - HOUSES[model]).to_numpy() for model in ("pred_a", "pred_b")]
ERROR_A, ERROR_B = np.abs(RESIDUALS)


@pytest.fixture(scope="module")
def lesson():
    """The lesson's variables after its code, without its pictures and questions."""
    names = {}
    for cell in LESSON.cells:
        if cell.cell_type == "code" and "kit.check" not in cell.source:
            with redirect_stdout(StringIO()):
                exec(re.sub(r"(?m)^kit\.(charts|sliders).*", "", cell.source), names)
    return names


def width(gaps):
    return np.ptp(ends(gaps))


def interval_by_groups(first, second, groups, finish=lambda mean: mean):
    totals = pd.DataFrame({"a": first, "b": second, "rows": 1}).groupby(groups).sum().to_numpy()
    drawn = totals[np.random.default_rng(0).integers(len(totals), size=(5000, len(totals)))].sum(1)
    a, b = finish(drawn[:, :2] / drawn[:, 2:]).T
    return ends(a - b)


def first_parts_intervals():
    birds, bikes = data.penguin_models("test"), data.bikes("test")
    sizes = ((birds["mass_g"] - birds[model]).abs() for model in ("tree", "line"))
    squares = ((bikes["rentals"] - bikes[model]) ** 2 for model in ("linear", "last_week"))
    return [
        *interval_by_groups(*sizes, birds.index),
        *interval_by_groups(*squares, bikes["day"], np.sqrt),
    ]


def test_every_figure_in_the_lessons_prose(lesson):
    a, b = np.array([10, 20, 30, 50]), np.array([14, 18, 22, 46])
    tiny = list(np.column_stack([[1, 2, 3, 4], a, b]).flat)
    for drawn in np.array([[1, 2, 3, 4], [2, 3, 3, 4], [1, 1, 1, 2]]):
        tiny += [*drawn, a[drawn - 1].mean(), b[drawn - 1].mean(), (a - b)[drawn - 1].mean()]
    y, past, paired = lesson["y"], lesson["past"], lesson["gaps"]
    apart = resampled_means(pd.Series(ERROR_A[:200])) - resampled_means(
        pd.Series(ERROR_B[:200]), first_state=1000
    )
    by_hour, by_day = (lesson["bootstrap"](lesson[table]) for table in ("by_hour", "by_day"))
    shuffled = (lesson["y_test"] - lesson["shuffled_pred"]).abs().mean()
    forecast = (y[~past] - lesson["forecast"]).abs().mean()
    leaf = lesson["tree"].min_samples_leaf
    # Plain literals are the text's own inputs.
    figures = {
        "title": [18],
        "gap": [len(lesson["houses"])],
        "bootstrap": [lesson["mae_a"] - lesson["mae_b"], *tiny, 1, 1, 3, 4],
        "ends-words": [2.5, 2.5, 95],
        "meaning": [95, 100, 0, 0, 0, 0, 2000, *first_parts_intervals(), 0],
        "explore": [width(apart) // width(paired), len(HOUSES), 0, 400, 1600],
        "time": [0, 16, 18, 17],
        "time-code": [leaf],
        "folds": [shuffled, forecast],
        "try": [width(by_day) / width(by_hour), 0, 95, -900, -200],
        "summary": [95, 0],
    }
    for cell in LESSON.cells:
        if cell.cell_type == "markdown" and not cell.metadata.get("tags"):
            text = re.sub(r"`[^`]*`|\]\([^)]*\)|:00", "", cell.source).replace("−", "-")
            quoted = re.findall(r"-?\d+(?:\.\d+)?", text)
            values = figures.pop(cell.id.removeprefix("comparing-lesson-"), [])
            places = (len(each.partition(".")[2]) for each in quoted)
            assert quoted == [f"{v:.{n}f}" for v, n in zip(values, places, strict=True)], cell.id
    assert not figures

    assert ends(paired)[0] < 0 < 2000 < ends(paired)[1]
    assert ends(by_day)[0] < 0 < ends(by_hour)[0]
    assert round(forecast / shuffled) == 2 and round(1 / (~past).mean()) == 5
    assert (-lesson["scores"] > shuffled).all()
    assert (lesson["by_day"]["error_a"] - lesson["by_day"]["error_b"]).autocorr() > 0.3


def test_the_ready_made_predictions_are_those_of_two_linear_models():
    shuffled = datasets.houses().sample(frac=1, random_state=3)
    train, test = shuffled[:930], shuffled[930:]
    for model, more in [("pred_a", []), ("pred_b", ["garage_cars"])]:
        columns = ["area_m2", "year_built", *more]
        line = LinearRegression().fit(train[columns], train["price"])
        assert HOUSES[model].to_numpy() == pytest.approx(line.predict(test[columns]), abs=0.51)


def test_the_explorer_starts_at_the_lessons_interval_and_narrows(lesson):
    assert gaps_on(SIZES[0]) == pytest.approx(lesson["gaps"])
    assert width(gaps_on(400)) / width(gaps_on(1600)) == pytest.approx(2, abs=0.25)
    assert ends(gaps_on(SIZES[-1]))[0] > 500


def test_resampling_apart_hides_the_gain_that_pairs_show():
    apart = resampled_means(pd.Series(ERROR_A)) - resampled_means(pd.Series(ERROR_B), 1000)
    assert ends(apart)[0] < 0


def test_about_95_intervals_in_100_hold_the_true_gap():
    dice, differences = np.random.default_rng(0), ERROR_A - ERROR_B
    test_sets = dice.choice(differences, (600, 200))
    counts = dice.multinomial(200, np.full(200, 1 / 200), size=1000)
    lows, highs = np.quantile(counts @ test_sets.T / 200, [0.025, 0.975], axis=0)
    holds = (lows < differences.mean()) & (differences.mean() < highs)
    assert holds.mean() == pytest.approx(0.95, abs=0.02)


def test_more_resamples_do_not_narrow_the_interval():
    means = np.random.default_rng(0).choice((ERROR_A - ERROR_B)[:200], (10_000, 200)).mean(axis=1)
    assert width(means) == pytest.approx(width(means[:1000]), rel=0.1)


def check(exercise_id, names):
    with workspace.redirect(partial(workspace.answer, {"student_name": "Sample Student"} | names)):
        return exercises.find(exercise_id).check()


@pytest.mark.parametrize(
    ("question", "name", "right", "wrong", "reply"),
    [
        ("try-resample", "resample_gap", 1, 2, "counts twice"),
        ("try-narrower", "times_narrower", 2, 4, "compare the widths"),
        ("try-interval", "conclusion", "a", "c", "same side"),
    ],
)
def test_the_lessons_questions(question, name, right, wrong, reply):
    assert check(question, {name: right}).outcome is Outcome.RIGHT
    assert reply in check(question, {name: wrong}).message


def sit(name):
    """The variables of a notebook with the model answers for this student."""
    master, names = deepcopy(MASTER), {}
    with sitting_as(name, None):
        answer_for(name, master)
    for cell in master.cells:
        if cell.cell_type == "code" and not cell.metadata.get("tags"):
            exec(cell.source, names)
    return names


def points(names):
    earned = 0
    for cell in MASTER.cells:
        if "judged" in cell.metadata.get("tags", []):
            visible, _, hidden = cell.source.partition("\n")
            if check(visible.split('"')[1], names).outcome is Outcome.RIGHT:
                with workspace.redirect(partial(workspace.answer, names)):
                    try:
                        exec(f"from regmetrics import kit\n{hidden}", {})
                    except Failed:
                        continue
                earned += cell.metadata.nbgrader.points
    return earned


@pytest.fixture(scope="module")
def sample():
    return sit("Sample Student")


def test_model_answers_earn_every_point_and_a_renamed_copy_under_45_percent(sample):
    others = [f"Student {number}" for number in range(6)]
    assert [points(sit(name)) for name in others[:3]] == [17] * 3
    assert np.mean([points(sample | {"student_name": name}) for name in others]) < 0.45 * 17


def after(code, names):
    names = dict(names)
    exec(code, names)
    return names


def loop(draw, gap="mae(rows, 'pred_a') - mae(rows, 'pred_b')"):
    return (
        "from sklearn.utils import resample\n"
        "np.random.seed(1)\n"
        "mae = lambda t, model: np.abs(t['price'].to_numpy() - t[model].to_numpy()).mean()\n"
        "count, gaps = len(my_houses), []\n"
        "for attempt in range(500):\n"
        f"    rows = {draw}\n"
        f"    gaps.append({gap})\n"
    )


DRAW = "my_houses.sample(frac=1, replace=True)"


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        (loop(DRAW), ""),
        (loop(DRAW) + "gaps = pd.Series(gaps).round(2)", ""),
        (loop(DRAW) + "gaps = np.sort(gaps).round()", ""),
        (loop("resample(my_houses, random_state=attempt)"), ""),
        (loop("my_houses.iloc[np.random.default_rng(attempt).integers(count, size=count)]"), ""),
        (loop("my_houses.loc[np.random.choice(my_houses.index, count)]"), ""),
        (loop("my_houses.sample(frac=1)"), "no-replacement"),
        (loop("my_houses.sample(frac=1, replace=True, random_state=0)"), "one-resample"),
        (loop("my_houses.sample(frac=0.5)"), "other-size"),
        (loop("my_houses.sample(500, replace=True)"), "other-size"),
        (loop("houses.sample(frac=1, replace=True)"), "other-size"),
        (loop("houses.sample(count, replace=True)"), "other-gaps"),
        (loop(DRAW, f"mae(rows, 'pred_a') - mae({DRAW}, 'pred_b')"), "apart"),
        (loop(DRAW, "mae(rows, 'pred_b') - mae(rows, 'pred_a')"), "reversed"),
        (loop(DRAW) + "gaps = np.abs(gaps)", "no-sign"),
        (loop(DRAW, "(rows['pred_b'] - rows['pred_a']).mean()"), "signed-errors"),
    ],
    ids=range(16),
)
def test_bootstraps_as_students_write_them(code, mistake, sample):
    verdict = check("compare-bootstrap", after(code, sample))
    assert verdict.mistake == (mistake and f"bootstrap.{mistake}")
    assert (verdict.outcome is Outcome.RIGHT) == (not mistake)


@pytest.mark.parametrize(("start", "stop"), tasks.HOUSES)
def test_every_students_houses_tell_right_from_wrong(start, stop):
    a, b = (model[start:stop] for model in RESIDUALS)
    count, differences = stop - start, abs(a) - abs(b)
    assert all(count % factor for factor in range(2, count))
    # A reversed gap, and that of all the houses, lie over twice the tolerance away.
    spread = differences.std() / np.sqrt(count)
    for wrong in (-differences.mean(), (ERROR_A - ERROR_B).mean(), (a - b).mean()):
        assert abs(wrong - differences.mean()) > 2 * bootstrap.MEAN_TOLERANCE * spread
    # Each model wins many resamples, so a lost sign shows.
    assert abs(differences.mean()) < 1.5 * spread

    def named(gaps):
        return next((m.id for m in bootstrap.BOOTSTRAP.mistakes if m.when(gaps, a, b)), None)

    for gaps in np.random.default_rng(start).choice(differences, (10, 500, count)).mean(axis=2):
        assert named(gaps) is None
    for mistake in bootstrap.BOOTSTRAP.mistakes:
        assert named(mistake.formula(a, b)) == mistake.id


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("gaps.quantile([(1 - share) / 2, (1 + share) / 2])", ""),
        ("np.percentile(gaps, [50 - 50 * share, 50 + 50 * share])", ""),
        ("[gaps.quantile(0.5 - share / 2), gaps.quantile(0.5 + share / 2)]", ""),
        ("np.quantile(gaps, [1 - share, share])", "interval.tails-not-halved"),
        ("np.quantile(gaps, [0.025, 0.975])", "interval.fixed-share"),
        ("(gaps.min(), gaps.max())", "interval.extremes"),
    ],
)
def test_intervals_as_students_write_them(body, mistake, sample):
    names = after(f"def gap_interval(gaps, share):\n    return {body}", sample)
    assert check("gap_interval", names).mistake == mistake
    assert points(names) == (15 if mistake else 17)


@pytest.mark.parametrize("body", ["gaps.quantile(share)", "gaps.quantile(share, 1 - share)"])
def test_an_interval_with_no_listed_mistake_gets_a_verdict(body, sample):
    """A rule meant for numbers once multiplied the right list by powers of ten."""
    names = after(f"def gap_interval(gaps, share):\n    return {body}", sample)
    assert check("gap_interval", names).outcome == "not yet"


PARTS = "X_train, X_test, y_train, y_test = "
SPLIT = f"from sklearn.model_selection import train_test_split as split\n{PARTS}split"


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        (f"{SPLIT}(X, y, train_size=len(X_train), shuffle=False)", ""),
        (f"{SPLIT}(X.to_numpy(), y.to_numpy(), train_size=len(X_train), shuffle=False)", ""),
        (f"{SPLIT}(X, y, test_size=0.2, random_state=0)", "any.split-order"),
        (f"{SPLIT}(X, y, train_size=last_day, shuffle=False)", "time-split.rows-for-days"),
        (f"{PARTS}X_test, X_train, y_test, y_train", "any.split-order"),
        (f"{SPLIT}(X, y, train_size=len(X_train) - 24, shuffle=False)", "time-split.other-day"),
        (f"{SPLIT}(X.to_numpy(), y, test_size=0.5, shuffle=False)", "time-split.other-day"),
    ],
)
def test_splits_as_students_write_them(code, mistake, sample):
    verdict = check("compare-split", after(code, sample))
    assert (verdict.mistake, verdict.outcome is Outcome.RIGHT) == (mistake, not mistake)


def mean_mae(names, cv):
    scoring = "neg_mean_absolute_error"
    return -cross_val_score(names["tree"], names["X"], names["y"], cv=cv, scoring=scoring).mean()


def test_shuffled_folds_promise_about_30_and_the_students_splits_give_more(sample):
    assert mean_mae(sample, KFold(5, shuffle=True, random_state=0)) == pytest.approx(30, abs=1)
    for folds, hours in product(tasks.FOLDS[::3], tasks.TEST_HOURS[::10]):
        assert mean_mae(sample, TimeSeriesSplit(folds, test_size=hours)) > 35


def test_forecast_errors_as_students_get_them_wrong(sample):
    wrong = {
        "forward.negative": -sample["forward_mae"],
        "forward.plain-folds": mean_mae(sample, sample["folds"]),
        "forward.no-test-size": mean_mae(sample, TimeSeriesSplit(sample["folds"])),
        "": 77.7,
    }
    for mistake, value in wrong.items():
        verdict = check("compare-forward", sample | {"forward_mae": value})
        assert (verdict.outcome, verdict.mistake) == (Outcome.NOT_YET, mistake)
