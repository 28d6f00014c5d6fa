"""The second part's bank: its answers worked out again with scikit-learn, and its balance."""

import re
from collections import Counter
from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import (
    KFold,
    TimeSeriesSplit,
    cross_val_score,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from regmetrics.course.paper.choosing import copied_share
from regmetrics.course.template import LANGUAGES, SOURCE
from regmetrics.kit import bank, subject
from regmetrics.kit.author import ChoiceQuestion, FunctionQuestion, NumberQuestion
from regmetrics.kit.bank.filling import applied
from regmetrics.kit.language import speaking

pytestmark = pytest.mark.quick

mape, pinball = metrics.mean_absolute_percentage_error, metrics.mean_pinball_loss
TOOLS = (
    DummyRegressor,
    HistGradientBoostingRegressor,
    LinearRegression,
    OneHotEncoder,
    SimpleImputer,
    TimeSeriesSplit,
    cross_val_score,
    make_column_transformer,
    make_pipeline,
    metrics.make_scorer,
    metrics.mean_absolute_error,
    pinball,
    train_test_split,
)


@pytest.fixture(autouse=True, scope="module")
def second_part():
    with subject.using(SOURCE / "model-evaluation" / subject.FOLDER):
        yield


def questions():
    return [*bank.practice_questions(), *bank.exam_questions()]


def draws(question_id, count=20):
    [question] = [each for each in questions() if each.id == question_id]
    return [question.deal(number, "test") for number in range(count)]


def key(draw):
    return draw.options[draw.model_answer()[-2]]


def run(draw, **names):
    """Run the code that the student reads. What it prints is kept in `printed`."""
    names |= {tool.__name__: tool for tool in TOOLS}
    names["print"] = lambda value: names.update(printed=value)
    names["numbers"] = make_column_selector(dtype_include="number")
    names["texts"] = make_column_selector(dtype_exclude="number")
    exec(re.search(r"(?s)```python\n(.*?)```", draw.text)[1], names)
    return SimpleNamespace(**names)


def blank(rows):
    return np.zeros((rows, 1))


def columns(f):
    return list(f.table.values())


def only(candidates, fits):
    [found] = filter(fits, candidates)
    return found


def cheapest(candidates, cost):
    least = min(map(cost, candidates))
    return only(candidates, lambda each: np.isclose(cost(each), least))


def dummy_error(draw, f):
    sets = {"X_train": blank(5), "y_train": f.train, "X_test": blank(3), "y_test": f.test}
    return run(draw, **sets).printed


def rows_of_a_round(draw, f):
    done = run(draw, X=blank(f.rows), y=np.arange(f.rows), model=DummyRegressor())
    [size] = {len(train) for train, _ in KFold(len(done.scores)).split(done.X_train)}
    return size


def highest_price(draw, f):
    dots = re.findall(r"\((\d+), (-?\d+)\)", draw.picture.alt.replace("−", "-"))
    return max(int(across) + int(up) for across, up in dots)


def cut_of_the_error(draw, f):
    found = dict(re.findall(r"y_test, (\w+)\.predict\(X_test\)\)  # (\d+)", draw.text))
    return 100 - 100 * int(found["tree"]) / int(found["dummy"])


def chosen_by_the_folds(draw, f):
    return pd.DataFrame(f.table).sort_values("`scores.mean()`")["Test MAE"].iloc[-1]


def lost_prediction(draw, f):
    y, p = columns(f)
    side = range(y[2], 2 * y[2]) if "too high" in draw.text else range(y[2])
    return only(side[::5], lambda last: np.isclose(mape(y, [*p[:2], last]), f.mape))


def mended_mape(draw, f):
    others = (f.rows * f.before - mape([f.actual], [f.old])) / (f.rows - 1)
    y, p = [f.actual] + [1] * (f.rows - 1), [1 + others] * (f.rows - 1)
    assert mape(y, [f.old, *p]) == pytest.approx(f.before)
    return mape(y, [f.new, *p])


def symmetric_mape(draw, f):
    y, p = np.array(columns(f))
    return mape((y + p) / 2, (y + p) / 2 + y - p)


def lowest_mape(draw, f):
    best = cheapest(range(20, 161, 5), lambda price: mape(f.y, [price] * 3))
    assert f"here {best} wins" in draw.working
    return mape(f.y, [best] * 3)


def lost_alpha(draw, f):
    alphas = np.arange(1, 20) / 20
    return only(alphas, lambda alpha: np.isclose(pinball(*columns(f), alpha=alpha), f.loss))


def loss_with_a_margin(draw, f):
    y = np.array([f.step + 0.5] * f.late + [0.0] * f.early)
    y[f.late :] = -(f.before - pinball(y, 0 * y, alpha=f.alpha)) * 10 / f.early / (1 - f.alpha)
    assert (y[f.late :] < 0).all()
    assert pinball(y, 0 * y, alpha=f.alpha) == pytest.approx(f.before)
    return pinball(y, [f.step] * 10, alpha=f.alpha)


def alpha_of_the_v(draw, f):
    height = float(re.search(r"and ([\d.]+) at", draw.picture.alt)[1])
    return only(np.arange(11) / 10, lambda a: np.isclose(pinball([f.size], [0], alpha=a), height))


def cheapest_paellas(draw, f):
    y = np.repeat(f.amounts, f.days)
    assert len(y) == 20
    return cheapest(
        range(y.min(), y.max() + 1),
        lambda cooked: np.maximum(f.low * (y - cooked), f.high * (cooked - y)).sum(),
    )


def highest_gap(draw, f):
    _, a, b = np.array(columns(f))
    return max(a[[*rows]].mean() - b[[*rows]].mean() for rows in product(range(4), repeat=4))


def days_of_training(draw, f):
    return len(list(run(draw).splits.split(blank(f.rows)))[f.which - 1][0])


def days_of_the_test(draw, f):
    day = np.arange(f.trained + f.tested) // f.hours
    return len(set(day[f.trained :]))


def prepared_columns(draw, f):
    phones = pd.DataFrame({f"x{n}": [np.nan, *range(19)] for n in range(f.numeric)})
    phones["brand"] = [f"b{row % f.brands}" for row in range(20)]
    phones["colour"] = [np.nan, *(f"c{row % f.colours}" for row in range(19))]
    return run(draw).prepare.fit_transform(phones).shape[1]


def price_through_a_gap(draw, f):
    ages = np.c_[f.train]
    model = run(draw).model.fit(ages, f.start - f.drop * ages[:, 0])
    return model.predict(np.c_[[*f.new, np.nan]])[-1]


def promised_cost(draw, f):
    # In each fold, a prediction of 0 is too low by just enough to give that fold's score.
    y = -np.array(f.scores) / f.alpha
    model = DummyRegressor(strategy="constant", constant=0)
    assert run(draw, X=blank(4), y=y, model=model).printed == pytest.approx(f.scores)
    return (f.low * y).mean()


def cost_on_untouched_rows(draw, f):
    rows, under, over = pd.DataFrame(f.table).set_index("Used for").loc["Nothing until now"]
    return (
        (f.low + f.high) * pinball([under, 0], [0, over], alpha=f.low / (f.low + f.high)) * 2 / rows
    )


NUMBERS = {
    "fair-dummy": dummy_error,
    "fair-five-flats": highest_price,
    "fair-four-results": cut_of_the_error,
    "folds-count-the-rows": rows_of_a_round,
    "folds-one-round": lambda draw, f: run(draw, X=blank(6), y=columns(f)[1]).scores[f.fold - 1],
    "folds-four-depths": chosen_by_the_folds,
    "mape-lost-prediction": lost_prediction,
    "mape-back-from-logs": lambda draw, f: mape([f.price], [np.e**f.log]),
    "mape-one-row-mended": mended_mape,
    "mape-new-formula": symmetric_mape,
    "mape-one-quote": lowest_mape,
    "pinball-what-it-prints": lambda draw, f: run(draw).printed,
    "pinball-read-the-v": alpha_of_the_v,
    "pinball-lost-alpha": lost_alpha,
    "pinball-add-a-margin": loss_with_a_margin,
    "alpha-lost-price": lambda draw, f: only(
        np.arange(500) / 4, lambda low: np.isclose(low / (low + f.high), f.alpha)
    ),
    "alpha-twenty-days": cheapest_paellas,
    # The width of an interval goes with one over the root of the rows.
    "gap-rows-needed": lambda draw, f: only(
        range(50, 8000, 50), lambda rows: np.isclose(f.width * (f.rows / rows) ** 0.5, f.wanted)
    ),
    "gap-luckiest-resample": highest_gap,
    "time-count-the-days": days_of_training,
    "time-size-of-a-resample": days_of_the_test,
    "pipeline-count-the-columns": prepared_columns,
    "pipeline-through-a-gap": price_through_a_gap,
    "promise-from-the-folds": promised_cost,
    "promise-three-sets": cost_on_untouched_rows,
}


def test_every_number_is_worked_out_again():
    assert {each.id for each in questions() if isinstance(each, NumberQuestion)} == set(NUMBERS)


@pytest.mark.parametrize("question_id", NUMBERS)
def test_a_number_is_right(question_id):
    for draw in draws(question_id, 6):
        expected = NUMBERS[question_id](draw, SimpleNamespace(**draw.figures))
        assert applied(draw.question.right, draw.figures) == pytest.approx(expected)


def test_the_two_functions_give_what_their_texts_say():
    y, p = pd.Series([0, 30, 50]), pd.Series([2, 30, 40])
    for floored, van in zip(draws("mape-with-a-floor"), draws("promise-a-van"), strict=True):
        names = {"np": np}
        exec(f"{floored.model_answer()}\n{van.model_answer()}", names)
        f = SimpleNamespace(**floored.figures, **van.figures)
        assert names["floored_mape"](y, p) == pytest.approx((2 / f.floor + 10 / 50) / 3)
        assert names["moving_cost"](y, p) == pytest.approx((2 * f.price + f.fee) / 3)


def test_a_change_moves_the_metrics_that_the_key_names():
    y, errors = np.random.default_rng(0).uniform([3000, -900], [30000, 900], (101, 2)).T
    worst = np.where(abs(errors) == abs(errors).max(), 10 * errors, errors)
    changed = {
        "doubled": (2 * y, 2 * errors),
        "worst": (y, worst),
        "fee": (y + 500, errors),
        "halved": (y, errors / 2),
        "mirrored": (y, -errors),
    }
    starts = {(1, 0): "Only the MAPE", (0, 1): "Only the median", (1, 1): "Both", (0, 0): "Neither"}
    for draw in draws("mape-what-moves"):
        new_y, new_errors = changed[draw.figures["kind"]]
        moved = tuple(
            not np.isclose(metric(y, y + errors), metric(new_y, new_y + new_errors))
            for metric in (mape, metrics.median_absolute_error)
        )
        assert key(draw).startswith(starts[moved])


def test_the_cheapest_amount_runs_out_as_often_as_the_key_says():
    y = np.arange(1, 1001)
    for draw in draws("alpha-how-often-short", 10):
        low, high = draw.figures["low"], draw.figures["high"]
        best = min(y, key=lambda baked: np.maximum(low * (y - baked), high * (baked - y)).sum())
        assert key(draw) == f"{(y > best).mean():.0%}"


def test_a_quantile_setup_has_just_the_fault_of_its_key():
    for draw in draws("alpha-find-the-bug"):
        done, alpha = run(draw), draw.figures["low"] / (draw.figures["low"] + draw.figures["high"])
        zero = DummyRegressor(strategy="constant", constant=0).fit(blank(1), [0])
        score = done.scorer(zero, blank(1), [1])
        faults = {
            "the mean": done.model.loss == "squared_error",
            "expensive side": (done.model.quantile > 0.5) != (alpha > 0.5),
            "both sides": not np.isclose(abs(score), alpha),
            "higher loss": score > 0,
        }
        assert only(faults, faults.get) in key(draw)


def test_the_signs_of_the_gaps_give_the_interval_of_the_key():
    for draw in draws("gap-of-a-thousand-resamples", 60):
        gaps = [1] * draw.figures["above"] + [-1] * draw.figures["below"]
        low, high = np.quantile(gaps, [0.025, 0.975])
        assert ("Model B" if low > 0 else "Model A" if high < 0 else "too close") in key(draw)


def test_a_new_flat_is_prepared_as_the_key_says():
    for draw in draws("pipeline-one-new-row", 6):
        flats = pd.DataFrame(draw.figures["table"]).set_axis(["area", "town"], axis=1)
        new = pd.DataFrame({"area": [np.nan], "town": [draw.figures["town"]]})
        row = run(draw).prepare.fit(flats).transform(new)[0]
        assert key(draw) == f"`{row.astype(int).tolist()}`"


@pytest.mark.filterwarnings("ignore:X has feature names")
def test_the_rows_that_stop_a_model_are_those_of_the_key():
    X = pd.DataFrame({"area": [50.0, 70, 90, 60], "town": list("abab")})
    new_rows = [X.head(1), X.head(1).assign(area=np.nan), X.head(1).assign(town="c")]
    words = {
        (0, 1, 0): "a missing number",
        (0, 0, 1): "new text",
        (1, 1, 1): "All",
        (0, 0, 0): "None",
    }

    def stops(model, row):
        try:
            model.predict(row)
        except ValueError:
            return True
        return False

    for draw in {key(draw): draw for draw in draws("pipeline-which-rows-fail")}.values():
        model = run(draw, X=X, y=[1, 2, 3, 4]).model
        assert words[tuple(stops(model, row) for row in new_rows)] in key(draw)


def test_each_objective_is_practised_and_has_two_exam_questions_of_equal_points():
    assert set(Counter(each.notebook for each in bank.objectives()).values()) == {2}
    for objective in bank.objectives():
        first, second = (q.points for q in bank.exam_questions() if q.objective == objective)
        assert first == second
        assert sum(q.objective == objective for q in bank.practice_questions()) >= 2


def test_a_neighbours_answers_earn_little():
    exam = bank.exam_questions()
    assert sum(isinstance(question, FunctionQuestion) for question in exam) <= 1
    assert copied_share(exam) < 1 / 6
    for question in exam:
        if isinstance(question, ChoiceQuestion):
            assert len({key(draw) for draw in draws(question.id, 40)}) >= 3


@pytest.mark.parametrize("language", LANGUAGES)
def test_choosing_the_longest_option_is_no_better_than_a_guess(language):
    earned = []
    with speaking(language):
        for question in questions():
            for draw in draws(question.id, 40) if isinstance(question, ChoiceQuestion) else ():
                lengths = [len(option) for option in draw.options.values()]
                earned.append((len(key(draw)) == max(lengths)) / lengths.count(max(lengths)))
    assert np.mean(earned) < 0.3
