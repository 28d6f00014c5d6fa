"""Splits and fitted models, as a beginner gets them right and wrong. All crosses as JSON."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import mean_squared_log_error
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from regmetrics.kit import workspace
from regmetrics.kit.author import Ask, Mistake, Model, Numbers, Split
from regmetrics.kit.exercises.forms import form_of
from regmetrics.kit.form_only import FormOnly
from regmetrics.kit.verdict import Outcome

pytestmark = pytest.mark.quick


def houses(rows=122, seed=0):
    """Made-up sales. Many share their features, and three share each day."""
    dice = np.random.default_rng(seed)
    table = pd.DataFrame(
        {"area": dice.integers(5, 15, rows) * 10, "age": dice.integers(0, 9, rows)}
    )
    table["town"] = dice.choice(["Alcoi", "Dénia", "Elx"], rows)
    table["price"] = 2 * table.area - 5 * table.age + dice.normal(0, 12, rows)
    table["day"] = pd.Timestamp("2026-01-01") + pd.to_timedelta(dice.permutation(rows) // 3, "D")
    return table


SPLIT = Split(id="split", data=houses, features=["area", "age"], target="price", test_size=0.25)
IN_TIME = replace(SPLIT, order_by="day")
RIDGE = Model(id="model", split=SPLIT, reference=make_pipeline(StandardScaler(), Ridge(alpha=10)))
LINE = Model(id="model", split=SPLIT, reference=LinearRegression())
BAR = Model(id="model", split=SPLIT, beats=DummyRegressor())
GIVEN = """
import numpy as np, pandas as pd
from sklearn.compose import *
from sklearn.dummy import *
from sklearn.ensemble import *
from sklearn.linear_model import *
from sklearn.model_selection import GridSearchCV, train_test_split as split
from sklearn.neighbors import *
from sklearn.pipeline import *
from sklearn.preprocessing import *
from sklearn.svm import SVR
from sklearn.tree import *
X, y = table[["area", "age"]], table["price"]
"""
FOUR = "X_train, X_test, y_train, y_test = "
SPLIT_UP = FOUR + "split(X, y, random_state=seed)\n"
PIPE = "model = make_pipeline(StandardScaler(), Ridge(alpha=10))"
FIT = ".fit(X_train, y_train)"


def sitting(code, seed=0, requests=None, table=None):
    namespace = {"table": houses() if table is None else table, "seed": seed}
    # What has no random state of its own draws from here.
    np.random.seed(seed)
    exec(GIVEN + code, namespace)

    def ask(request):
        if requests is not None:
            requests.append((request, workspace.holds_hidden_inputs(request)))
        reply = workspace.answer(namespace, json.loads(json.dumps(request, allow_nan=False)))
        return json.loads(json.dumps(reply, allow_nan=False))

    return workspace.redirect(ask)


def check(exercise, code, seed=0, hidden=None, **options):
    with sitting(code, seed, **options):
        if hidden is None:
            return exercise.check()
        return exercise.conclude(partial(exercise.against, hidden))


@pytest.mark.parametrize(
    "code",
    [
        SPLIT_UP,
        FOUR + "split(X[['age', 'area']].to_numpy(), y.to_numpy(), train_size=0.75)",
        FOUR + "[p.reset_index(drop=True) for p in split(X[['age', 'area']] * 1.0, y.to_frame())]",
        "a = table.sample(frac=0.75); b = table.drop(a.index)\n"
        + (FOUR + "a[list(X)], b[list(X)], a.price, b.price"),
    ],
)
def test_a_right_split_passes_with_any_random_state(code):
    assert {check(SPLIT, code, seed).outcome for seed in range(8)} == {Outcome.RIGHT}


WRONG_SPLITS = {
    "X_train, y_train, X_test, y_test = split(X, y)": "split-unpacked",
    "X_train, y_train, X_test, y_test = split(X.values, y.values)": "split-unpacked",
    FOUR + "split(y, X)": "split-unpacked",
    "X_test, X_train, y_test, y_train = split(X, y)": "split-swapped",
    "X_train, X_test, y_test, y_train = split(X, y)": "split-unpacked",
    FOUR + "split(X, y, train_size=0.25)": "split-swapped",
    FOUR + "split(X, y, test_size=25)": "split-size",
    FOUR + "split(table, y)": "target-in-features",
    FOUR + "split(table.drop(columns='price'), y)": "split-columns",
    FOUR + "split(X.area, y)": "split-columns",
    FOUR + "split(X, table.age)": "split-target",
    FOUR + "split(X, table)": "split-target",
    FOUR + "split(X, np.log(y))": "split-target",
    FOUR + "*split(X), *split(y)": "split-apart",
    FOUR + "split(StandardScaler().fit_transform(X), y)": "split-other-rows",
    FOUR + "split(X.head(100), y.head(100))": "split-incomplete",
    FOUR + "X, X.tail(31), y, y.tail(31)": "split-overlap",
    FOUR + "X.loc[:91], X.loc[91:], y.loc[:91], y.loc[91:]": "split-overlap",
    FOUR + "X, X[:0], y, y[:0]": "split-size",
    FOUR + "91, 31, 91, 31": "split-not-rows",
    FOUR + "[np.zeros((10**6, 2))] * 4": "split-not-rows",
}


@pytest.mark.parametrize(("code", "mistake"), WRONG_SPLITS.items())
def test_a_wrong_split_is_named(code, mistake):
    assert {check(SPLIT, code, seed).mistake for seed in range(2)} == {f"any.{mistake}"}


def test_a_split_in_time_may_put_a_tie_on_either_side():
    in_order = "t = table.sample(frac=1).sort_values('day')\n" + FOUR
    for seed in range(5):
        right = check(IN_TIME, in_order + "split(t[list(X)], t.price, shuffle=False)", seed)
        assert right.outcome is Outcome.RIGHT
    for wrong in (SPLIT_UP, FOUR + "split(X, y, shuffle=False)"):
        assert check(IN_TIME, wrong).mistake == "any.split-order"


def test_a_table_past_the_limit_is_refused_for_the_author():
    verdict = check(replace(SPLIT, data=lambda: houses(100_000)), SPLIT_UP)
    assert "the table of split has over 200000 values" in verdict.message


def test_an_authors_mistake_comes_first():
    def whole(table):
        return table[["area", "age"]], table[["area", "age"]], table.price, table.price

    split = replace(SPLIT, mistakes=[Mistake("whole", "Not split", "Split it.", whole)])
    assert check(split, FOUR + "X, X, y, y").mistake == "whole"

    def on_area(x_train, x_test, y_train, y_test):
        return LinearRegression().fit(x_train[["area"]], y_train)

    line = replace(LINE, mistakes=[Mistake("area", "Area alone", "Add the age.", on_area)])
    code = SPLIT_UP + "model = LinearRegression().fit(X_train[['area']], y_train)"
    assert check(line, code).mistake == "area"

    swapped = Mistake("swapped", "Train and test swapped", "Use the test rows.", lambda: [1, 2, 3])
    numbers = Numbers(id="rows", asks=[Ask("rows", lambda: [4, 5], 0, mistakes=[swapped])])
    assert check(numbers, "rows = [1, 2, 3]").mistake == "swapped"
    assert check(numbers, "rows = [1, 2, 4]").mistake == "any.list-length"


TOWNS = replace(SPLIT, features=["area", "age", "town"])
ENCODED = make_column_transformer((OneHotEncoder(), ["town"]), remainder="passthrough")
RIGHT_MODELS = [
    (RIDGE, PIPE + FIT),
    (RIDGE, "model = Pipeline([('a', StandardScaler()), ('b', Ridge(10.0))])" + FIT),
    (RIDGE, PIPE + ".fit(X_train.values, y_train.to_frame())"),
    (LINE, "model = LinearRegression().fit(X_train[['age', 'area']], y_train)"),
    (LINE, FOUR + "split(X[['age', 'area']].values, y)\nmodel = LinearRegression()" + FIT),
    (
        replace(LINE, split=TOWNS, reference=make_pipeline(ENCODED, LinearRegression())),
        FOUR + "split(table[['town', 'area', 'age']].astype({'town': 'category'}), y)\n"
        "scaler = StandardScaler().fit(X)\n"
        "towns = OneHotEncoder(drop='first'), ['town']\n"
        "both = make_column_transformer((scaler, list(X)), towns)\n"
        "model = make_pipeline(both, LinearRegression())" + FIT,
    ),
    (replace(LINE, reference=DecisionTreeRegressor()), "model = DecisionTreeRegressor()" + FIT),
    (
        replace(LINE, reference=RandomForestRegressor(4, random_state=7)),
        "model = RandomForestRegressor(4, random_state=seed or None)" + FIT,
    ),
    (BAR, "model = GridSearchCV(Ridge().fit(X, y), {'alpha': [1, 2]}, cv=2)" + FIT),
    (BAR, "model = RandomForestRegressor(5, max_samples=len(X_test))" + FIT),
    (BAR, "model = LinearRegression().fit(X_train[['area']], y_train)"),
]


@pytest.mark.parametrize(("exercise", "code"), RIGHT_MODELS)
def test_a_right_model_passes_with_any_random_state(exercise, code):
    for seed in range(4):
        verdict = check(exercise, SPLIT_UP + code, seed, houses(30, 1) if seed % 2 else None)
        assert verdict.outcome is Outcome.RIGHT, (seed, verdict.message)


WRONG_MODELS = [
    (RIDGE, PIPE, "not-fitted"),
    (RIDGE, "model = Pipeline([StandardScaler(), Ridge()])", "not-fitted"),
    (RIDGE, "model = make_pipeline(StandardScaler, Ridge)", "not-fitted"),
    (LINE, "model = LinearRegression", "not-a-model"),
    (RIDGE, PIPE + FIT + ".predict(X_test)", "not-a-model"),
    (RIDGE, "model = make_pipeline(StandardScaler())" + FIT, "not-a-model"),
    (BAR, "model = make_pipeline(*[StandardScaler()] * 100, Ridge())", "not-a-model"),
    (RIDGE, PIPE + ".fit(X, y)", "fitted-on-all"),
    (RIDGE, PIPE + FIT + ".fit(X_test, y_test)", "fitted-on-test"),
    (LINE, "model = LinearRegression().fit(X, y)", "fitted-on-all"),
    (LINE, "model = LinearRegression().fit(X_test, y_test)", "fitted-on-test"),
    *(
        (BAR, f"model = {estimator}.fit(X, y)", "fitted-on-all")
        for estimator in (
            *("DecisionTreeRegressor()", "RandomForestRegressor(3)", "KNeighborsRegressor()"),
            *("GradientBoostingRegressor(n_estimators=3)", "SVR()", "Lasso()"),
            "HistGradientBoostingRegressor(max_iter=2)",
            "GridSearchCV(Ridge(), {'alpha': [1, 2]}, cv=2)",
        )
    ),
    (RIDGE, "model = Ridge(alpha=10)" + FIT, "model-parts"),
    (RIDGE, PIPE.replace("Ridge", "Lasso") + FIT, "model-parts"),
    (RIDGE, PIPE.replace("alpha=10", "") + FIT, "model-settings"),
    (RIDGE, PIPE + ".fit(X_train[['area']], y_train)", "model-columns"),
    (BAR, "model = Ridge().fit(X_train.assign(more=1), y_train)", "model-columns"),
    (BAR, "model = Ridge().fit(X_train.assign(price=y_train), y_train)", "target-in-features"),
    (LINE, "model = LinearRegression().fit(X_train[['age']].values, y_train)", "model-stops"),
    (LINE, "model = LinearRegression().fit(scale(X_train), y_train)", "model-differs"),
    (LINE, "model = LinearRegression().fit(X_train, np.log(y_train))", "model-differs"),
    (LINE, "model = LinearRegression().fit(X[:20], y[:20])", "model-differs"),
    (BAR, "model = DummyRegressor()" + FIT, "model-too-weak"),
    (replace(BAR, beats=1), "model = Ridge()" + FIT, "model-too-weak"),
    (replace(BAR, beats=1), FOUR + "split(X, np.log(y))\nmodel = Ridge()" + FIT, "split-target"),
    (BAR, "X_train, y_train = X, y\nmodel = DecisionTreeRegressor()" + FIT, "split-overlap"),
    (
        replace(BAR, error=mean_squared_log_error),
        "model = Ridge().fit(X_train, -y_train)",
        "model-too-weak",
    ),
    (
        replace(LINE, reference=DecisionTreeRegressor(max_depth=2)),
        "model = DecisionTreeRegressor(max_depth=3)" + FIT,
        "model-settings",
    ),
    (
        replace(LINE, reference=DecisionTreeRegressor()),
        "model = DecisionTreeRegressor().fit(X_train, np.log(y_train))",
        "model-differs",
    ),
]


@pytest.mark.parametrize(("exercise", "code", "mistake"), WRONG_MODELS)
def test_a_wrong_model_is_named(exercise, code, mistake):
    assert check(exercise, SPLIT_UP + code).mistake == f"any.{mistake}"


def test_a_split_of_another_size_does_not_cost_the_model_too():
    code = FOUR + "split(X, y, test_size=0.5)\n" + PIPE + FIT
    assert check(SPLIT, code).mistake == "any.split-size"
    assert check(RIDGE, code).outcome is Outcome.RIGHT


def test_a_classifier_is_compared_by_its_labels():
    towns = Model(id="model", split=replace(SPLIT, target="town"), reference=LogisticRegression())
    code = FOUR + "split(X, table.town)\nmodel = LogisticRegression().fit(X_train, y_train"
    assert check(towns, code + ")").outcome is Outcome.RIGHT
    assert check(towns, code + ".str.lower())").mistake == "any.model-differs"
    assert check(towns, code + "); model.fit(X_test, y_test)").mistake == "any.fitted-on-test"
    assert check(towns, code + "); model.fit(X, table.town)").outcome is Outcome.NOT_YET


def test_nothing_of_the_hidden_rows_is_shown():
    code = FOUR + "split(table[['town']], y)\nmodel = make_pipeline(OneHotEncoder(), Ridge())" + FIT
    exercise = replace(BAR, split=replace(SPLIT, features=["town"]), beats=1000)
    requests, hidden = [], houses(5).assign(town="Xàtiva")
    verdict = check(exercise, code, hidden=hidden, requests=requests)
    assert verdict.mistake == "any.model-stops" and "tiva" not in repr(verdict)
    # The grader goes by the last request. Only that has the rows, and never their target.
    assert [is_hidden for _, is_hidden in requests] == [False] * (len(requests) - 1) + [True]
    assert "price" not in str(requests[-1]) and "tiva" not in str(requests[:-1])
    weak = check(replace(BAR, beats=1), SPLIT_UP + PIPE + FIT, hidden=houses(5))
    assert weak.mistake == "any.model-too-weak" and not any(map(str.isdigit, weak.message))


def test_an_exam_checks_only_the_form():
    split, model = (FormOnly(id=each.id, **form_of(each)) for each in (SPLIT, RIDGE))
    assert check(split, FOUR + "split(y, X)").provisional
    assert check(model, "model = Lasso().fit(X, y)").provisional
    for told in (check(split, FOUR + "1, 2, 3, 4"), check(model, PIPE)):
        assert (told.outcome, told.mistake) == (Outcome.NOT_YET, "")


def test_a_judged_test_can_ask_what_a_model_is():
    with sitting(SPLIT_UP + PIPE + FIT + "\nblank = Ridge(); guess = model.predict(X_test)"):
        model, blank = workspace.stand_in("model"), workspace.stand_in("blank")
        assert isinstance(model, Pipeline) and not isinstance(model, Ridge)
        assert not issubclass(type(model), Pipeline), "it is a stand-in"
        assert workspace.stand_in("Pipeline") is Pipeline
        assert isinstance(model.steps[0][1], StandardScaler) and len(model) == 2
        assert [type(step).__name__ for step in model] == ["StandardScaler", "Ridge"]
        assert model.named_steps["ridge"].alpha == model.get_params()["ridge__alpha"] == 10
        assert model[-1].coef_.shape == (2,) and not hasattr(blank, "coef_")
        predicted = model.predict(workspace.stand_in("X_test"))
        assert np.allclose(predicted, workspace.stand_in("guess"))


def test_a_function_makes_the_reference_or_the_bar_anew_for_each_check():
    alphas, bars = iter([10, 5000]), iter([100, 1])
    for own in (
        Model(id="model", split=SPLIT, reference=lambda: Ridge(next(alphas))),
        Model(id="model", split=SPLIT, beats=lambda: next(bars)),
    ):
        verdicts = [check(own, SPLIT_UP + "model = Ridge(10)" + FIT) for _turn in range(2)]
        assert [verdict.outcome for verdict in verdicts] == [Outcome.RIGHT, Outcome.NOT_YET]


def test_features_and_size_may_be_worked_out_for_each_student():
    own = replace(SPLIT, features=lambda: ["area", "age"], test_size=lambda: 0.25)
    for exercise, mistake in [
        (own, ""),
        (replace(own, test_size=lambda: 0.4), "any.split-size"),
        (replace(own, features=lambda: ["area"]), "any.split-columns"),
        (replace(LINE, split=own), ""),
    ]:
        with sitting(SPLIT_UP + "model = LinearRegression()" + FIT):
            verdict = exercise.check()
        assert (verdict.mistake or "", verdict.outcome is Outcome.RIGHT) == (mistake, not mistake)


def test_a_later_exercise_can_read_the_students_own_predictions():
    rows = houses()[["area", "age"]].head(3)
    with sitting(SPLIT_UP + "model = DummyRegressor(strategy='constant', constant=7)" + FIT):
        assert list(LINE.predictions(rows)) == [7, 7, 7]
    with sitting(SPLIT_UP + "model = LinearRegression()"):
        assert LINE.predictions(rows) is None


def test_a_model_fitted_on_an_array_of_the_tasks_columns_is_given_those():
    on_age = replace(RIDGE, features=["age"])
    code = SPLIT_UP + PIPE + ".fit(X_train.{}.values.reshape(-1, 1), y_train)"
    assert check(on_age, code.format("age")).outcome is Outcome.RIGHT
    assert check(on_age, code.format("age"), hidden=houses(seed=1)).outcome is Outcome.RIGHT
    assert check(on_age, code.format("area")).mistake == "any.model-differs"
    numbers = FOUR + "split(table[['town', 'area', 'age']], y)\nmodel = LinearRegression()"
    code = numbers + ".fit(X_train[['area', 'age']].values, y_train)"
    assert check(replace(BAR, split=TOWNS), code).outcome is Outcome.RIGHT


def test_an_authors_mistake_asks_for_no_step_that_the_model_has():
    def unscaled(x_train, x_test, y_train, y_test):
        return Ridge(alpha=0.001).fit(x_train, y_train)

    ridge = replace(RIDGE, mistakes=[Mistake("unscaled", "Not scaled", "Scale it.", unscaled)])
    assert (
        check(ridge, SPLIT_UP + "model = make_pipeline(Ridge(0.001))" + FIT).mistake == "unscaled"
    )
    code = SPLIT_UP + "model = make_pipeline(StandardScaler(), LinearRegression())" + FIT
    assert check(ridge, code).mistake == "any.model-parts"
