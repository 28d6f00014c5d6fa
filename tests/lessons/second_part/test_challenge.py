"""The challenge: its lesson, its marks, and the fairness of its margin, on more than one table."""

import json
import re
import shutil
from collections import Counter
from contextlib import contextmanager
from itertools import permutations

import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.tree import DecisionTreeRegressor
from support.browser import chromium
from support.commands import ASSIGNMENT
from support.grading import class_of, feedback, total
from support.lessons import LESSONS, ROOT

from regmetrics import kit, workflow
from regmetrics.course.own_answers import answer_for, sitting_as
from regmetrics.course.template import LANGUAGES
from regmetrics.kit import exercises, subject, workspace
from regmetrics.kit.exercises.forms import form_of
from regmetrics.kit.form_only import FormOnly
from regmetrics.kit.language import speaking
from regmetrics.kit.own_tasks import find_task
from regmetrics.kit.verdict import Failed
from regmetrics.migration.upgrade import open_class

PART = ROOT / "source" / "model-evaluation"
ANA = "Ana Gil"
FOREST = """
from sklearn.ensemble import RandomForestRegressor
model = make_pipeline(prepare, RandomForestRegressor(8, random_state=0)).fit(X, y)
"""
LINE = """
from sklearn.linear_model import Ridge
model = make_pipeline(prepare, Ridge()).fit(X, y)
"""
HELD_OUT = """
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=3)
estimate = mean_cost(y_test, model.fit(X_train, y_train).predict(X_test))
"""


def solved(name, folder=PART):
    master = nbformat.read(folder / "10-challenge.ipynb", 4)
    with sitting_as(name, folder / "subject"):
        answer_for(name, master)
    return master


class Student:
    """Runs the model answers for a name. Requests cross as JSON, as they do under the grader."""

    def __init__(self, master):
        self.names = {"__name__": "__main__"}
        self.tests = {c.id: c for c in master.cells if c.id.endswith("-test")}
        for cell in master.cells:
            if cell.cell_type == "code" and not cell.metadata.get("tags"):
                exec(cell.source, self.names)

    def ask(self, request):
        return json.loads(json.dumps(workspace.answer(self.names, json.loads(json.dumps(request)))))

    @contextmanager
    def after(self, code):
        before = dict(self.names)
        exec(f"import copy\nmodel = copy.deepcopy(model)\n{code}", self.names)
        with workspace.redirect(self.ask):
            yield
        self.names.clear()
        self.names |= before

    def check(self, exercise, code=""):
        with self.after(code):
            return exercises.find(f"challenge-{exercise}").check()

    def fault(self, exercise, code=""):
        """The verdict of the whole test, or None if it passes."""
        with self.after(code), pytest.MonkeyPatch.context() as patch:
            patch.setenv("NBGRADER_EXECUTION", "autograde")
            try:
                exec(self.tests[f"challenge-{exercise}-test"].source, {"kit": kit})
            except Failed as failure:
                return failure.verdict
        return None

    def points(self, code=""):
        worth = {name.split("-")[1]: c.metadata.nbgrader.points for name, c in self.tests.items()}
        faults = {name: self.fault(name, code) for name in worth}
        return sum(worth[name] * (fault.share if fault else 1) for name, fault in faults.items())


@pytest.fixture(scope="class")
def ana():
    master = solved(ANA)
    with subject.using(PART / "subject"):
        yield Student(master)


class TestMarks:
    def test_the_model_answers_earn_every_point_with_no_warning(self, ana):
        assert ana.points() == 17
        for exercise in ("model", "estimate"):
            assert "Careful" not in ana.check(exercise).message

    @pytest.mark.parametrize(
        ("regressor", "bars", "mistake"),
        [
            ('HistGradientBoostingRegressor(loss="quantile", quantile=alpha)', 3, None),
            ("HistGradientBoostingRegressor()", 1, "expensive-side"),
            ('HistGradientBoostingRegressor(loss="quantile", quantile=1 - alpha)', 0, "expensive"),
            ('DummyRegressor(strategy="quantile", quantile=alpha)', 0, "weak-model"),
        ],
    )
    def test_each_bar_earns_a_third(self, ana, regressor, bars, mistake):
        fault = ana.fault(
            "model",
            f"from sklearn.dummy import *\nmodel = make_pipeline(prepare, {regressor}).fit(X, y)",
        )
        assert (fault.share if fault else 1) == bars / 3
        assert not fault or (mistake in fault.mistake and fault.measured > 0)

    @pytest.mark.parametrize(
        ("code", "mistake"),
        [
            ("model.fit(rows, y)", "any.target-in-features"),
            ("model.fit(pd.get_dummies(X), y)", "any.model-columns"),
            ("model = model.predict(X)", "any.not-a-model"),
            ("model = make_pipeline(prepare, HistGradientBoostingRegressor())", "any.not-fitted"),
            ("model = HistGradientBoostingRegressor().fit(X[['carat']].values, y)", "model-stops"),
        ],
    )
    def test_the_check_names_a_model_that_cannot_be_scored(self, ana, code, mistake):
        assert mistake in ana.check("model", code).mistake

    def test_a_model_that_a_new_text_would_stop_is_warned_of_and_still_scored(self, ana):
        code = (
            "model.set_params(columntransformer__onehotencoder__handle_unknown='error').fit(X, y)"
        )
        assert "Careful" in ana.check("model", code).message
        assert ana.fault("model", code) is None

    @pytest.mark.parametrize(
        "code", [HELD_OUT, f"{HELD_OUT}model.fit(X, y)", FOREST + HELD_OUT, LINE + HELD_OUT]
    )
    def test_a_test_set_gives_an_honest_estimate_of_any_model(self, ana, code):
        assert ana.fault("estimate", code) is None

    @pytest.mark.parametrize(
        ("code", "mistake"),
        [
            ("estimate = -estimate", "negative"),
            ("estimate = np.nan", "no-number"),
            (f"{FOREST}estimate = mean_cost(y, model.predict(X))", "training-rows"),
            ("estimate = mean_cost(y, model.predict(X))", "training-rows"),
            ("estimate /= price_too_low + price_too_high", "loss-for-cost"),
            ("estimate = (y - model.predict(X)).abs().mean()", "plain-metric"),
            ("estimate = ((y - model.predict(X)) ** 2).mean()", "plain-metric"),
            ("estimate = mean_cost(pd.Series(model.predict(X)), y)", "prices-swapped"),
            ("estimate *= 0.55", "too-hopeful"),
            ("estimate *= 1.7", "too-gloomy"),
            ("price_too_low += 1", "other-customer"),
        ],
    )
    def test_a_wrong_estimate_is_named(self, ana, code, mistake):
        assert ana.fault("estimate", code).mistake == f"challenge.{mistake}"

    def test_a_constant_whose_folds_give_its_training_cost_is_honest(self, ana):
        code = """
from sklearn.dummy import DummyRegressor
model = DummyRegressor(strategy="constant", constant=y.quantile(alpha)).fit(X, y)
estimate = cross_val_score(model, X, y, scoring=make_scorer(mean_cost)).mean()
assert np.isclose(estimate, constant_cost)
"""
        assert ana.fault("estimate", code) is None

    def test_the_check_warns_of_an_estimate_from_training_rows(self, ana):
        verdict = ana.check("estimate", "estimate = mean_cost(y, model.predict(X))")
        assert verdict.provisional and "Careful" in verdict.message

    @pytest.mark.parametrize("name", ["model", "estimate"])
    def test_an_exam_checks_the_form_of_the_same_variable(self, ana, name):
        exercise = exercises.find(f"challenge-{name}")
        form = FormOnly(id=exercise.id, **form_of(exercise))
        with ana.after(""):
            assert form.check().provisional
        with ana.after(f"{name} = [1, 2]"):
            assert not form.check().provisional

    def test_a_renamed_copy_earns_under_half(self, ana):
        points = [ana.points(f"student_name = 'Classmate {number}'") for number in range(8)]
        assert np.mean(points) < 0.35 * 17


def test_few_pairs_of_students_share_a_customer():
    with subject.using(PART / "subject"):
        task = find_task("challenge-cost")
        customers = [task.for_student(f"Student {number}").figures for number in range(200)]
    assert np.mean([one == other for one, other in permutations(customers, 2)]) < 0.015


def test_the_margin_passes_proper_estimates_and_no_others():
    from subject import challenge
    from subject.checks.challenge_scoring import Customer, after_preparing, is_within, margin

    table = pd.concat([challenge.rows(), challenge.read(PART / "hidden-rows.csv")])
    y = table.pop(challenge.TARGET).to_numpy()
    X, dice, passed = after_preparing(Ridge())[0].fit_transform(table), np.random.default_rng(0), []
    overfitted = [DecisionTreeRegressor(random_state=0), RandomForestRegressor(4, random_state=0)]
    for trial in range(120):
        known, new = np.split(dice.permutation(len(y)), [4000])
        test, train = np.split(known, [800])
        customer = Customer(*dice.permutation([3, 3 * dice.integers(5, 11)]))
        model = [Ridge(), *overfitted][trial % 3].fit(X[train], y[train])
        costs = customer.costs(y, predicted := model.predict(X))
        errors = np.abs(y - predicted)[test]
        estimates = {
            "proper": costs[test].mean(),
            "loss": costs[test].mean() / sum(customer),
            "mae": errors.mean(),
            "rmse": np.sqrt(np.mean(errors**2)),
            "training": costs[train].mean() if trial % 3 else 0,
        }
        if trial < 9:
            estimates["folds"] = customer.mean_cost(
                y[known], cross_val_predict(model, X[known], y[known])
            )
        true, times = costs[new].mean(), margin(costs[known], costs[new])
        passed += [way for way, value in estimates.items() if is_within(value, true, times)]
    assert Counter(passed) == {"proper": 120, "folds": 9}


def awkward_table():
    """Small and noisy, with a tiny target of both signs, gaps, and a text for nearly every row."""
    dice = np.random.default_rng(0)
    size, kind = dice.normal(size=400), dice.choice(["a", "1", "2", None], 400)
    return pd.DataFrame(
        {
            "size <b>": np.where(dice.random(400) < 0.1, np.nan, size),
            "kind": kind,
            "is new": dice.random(400) < 0.5,
            "label": [f"row {number}" for number in dice.integers(999, size=400)],
            "shift": (size + (kind == "a") + dice.normal(size=400)) / 1000,
        }
    )


def test_the_same_master_works_on_another_table(tmp_path, capsys):
    folder, table = shutil.copytree(PART, tmp_path / "part"), awkward_table()
    table[:240].to_csv(folder / "subject/challenge/rows.csv", index=False)
    table[240:].to_csv(folder / "hidden-rows.csv", index=False)
    (folder / "subject/challenge/table.toml").write_text('target = "shift"\nunit = "mm"')
    for name in (ANA, "Pau Roig"):
        master = solved(name, folder)
        with subject.using(folder / "subject"):
            student = Student(master)
            assert student.points() == 17
            assert student.fault("estimate", "estimate /= 20")
            kit.challenge.describe()
    assert re.search(r"(?s)shift +mm.*size <b>.*kind +text", capsys.readouterr().out)


def test_a_class_gets_its_true_scores_and_the_teacher_a_plot(tmp_path):
    root = class_of(tmp_path / "class", "10-challenge")
    overfitted = f"{FOREST}estimate = mean_cost(y, model.predict(X))\nprint(estimate)"
    for student in ("ana", "pau"):
        work = nbformat.read(root / "release" / ASSIGNMENT / "10-challenge.ipynb", 4)
        cells = {cell.id: cell for cell in work.cells}
        for cell in solved(student, root / "source" / ASSIGNMENT).cells:
            if cell.metadata.nbgrader.solution:
                cells[cell.id].source = re.sub(r" *### .*\n?", "", cell.source)
        if student == "pau":
            cells["challenge-model"].source += FOREST
            cells["challenge-estimate"].source = overfitted
        (place := root / "submitted" / student / ASSIGNMENT).mkdir(parents=True)
        nbformat.write(work, place / "10-challenge.ipynb")
    workflow.run_round(open_class(root))
    assert total(root, "ana") == 17
    bars = re.search(
        r"(?s)never had: [\d.]+\.\s+Your mean cost is under (\d)", feedback(root, "pau")
    )
    assert total(root, "pau") == 7 + 2 * int(bars[1])
    assert "on the rows that it learned from" in feedback(root, "pau")
    told = r"never had: ([\d.]+)\. Your estimate: ([\d.]+)\."
    figures = [re.search(told, feedback(root, student)).groups() for student in ("ana", "pau")]
    plot = BeautifulSoup((root / "report.html").read_bytes(), "html.parser").svg
    assert [dot.title.text.split(": ")[1] for dot in plot("circle")] == [
        f"{estimate} / {true}" for true, estimate in figures
    ]
    assert "Estimates: 2. With full marks: 1." in plot["aria-label"]
    assert not [*(root / "release").rglob("hidden-rows.csv")]


def test_the_lessons_figures_and_questions():
    names = {}
    for cell in LESSONS["10-challenge"].cells:
        if cell.cell_type == "code" and "kit.check" not in cell.source:
            exec(cell.source, names)
    text = "\n".join(cell.source for cell in LESSONS["10-challenge"].cells)
    assert f"The missing area is now {names['four']['area_m2'].median():.0f}," in text
    assert names["four"]["neighbourhood"].nunique() == 3
    # The picture rounds to thousands, and must be the same on other machines.
    assert all(abs(names[each] % 1000 - 500) > 50 for each in ("on_training", "by_folds", "on_new"))
    assert names["on_training"] < names["on_new"] / 2
    assert names["by_folds"] == pytest.approx(names["on_new"], rel=0.1)
    outside = Ridge().fit(pd.get_dummies(names["X"]), names["y"])
    with pytest.raises(ValueError, match="feature names"):
        outside.predict(names["X_new"])
    for question, key in {"try-pipeline": "c", "try-promise": "b"}.items():
        assert exercises.find(question).key == key


def test_the_written_example_adds_up():
    master = nbformat.read(PART / "10-challenge.ipynb", 4)
    [text] = [cell.source for cell in master.cells if cell.id == "challenge-recommendation"]
    too_low, too_high, cost, constant, saving = map(int, re.findall(r"\d+", text)[:5])
    assert too_low / (too_low + too_high) == 6 / 7
    assert saving == 100 * (constant - cost) / constant
    assert 80 <= len(text.split("\n", 1)[1].split()) <= 120


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_summary_prints_on_one_page(language, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with speaking(language):
        (sheet := kit.charts.summary_sheet()).save()
    with chromium() as browser, browser.new_page() as page:
        page.goto((tmp_path / sheet.file).as_uri())
        assert "mean_pinball_loss" in page.inner_text("table")
        assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1
