"""The kinds Table and Plot, on right answers in many styles and on beginners' wrong ones."""

import json

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import PredictionErrorDisplay

from regmetrics.kit import workspace
from regmetrics.kit.author import Ask, Mistake, Numbers, Plot, Table
from regmetrics.kit.exercises.forms import form_of
from regmetrics.kit.form_only import FormOnly
from regmetrics.kit.verdict import Outcome

pytestmark = pytest.mark.quick

RANDOM = np.random.default_rng(0)
T = pd.DataFrame(
    {
        "shop": RANDOM.choice(["north", "south", "east"], 60),
        "hour": RANDOM.integers(8, 14, 60),
        "day": pd.date_range("2024-01-01", periods=60),
        "y": RANDOM.integers(0, 41, 60),
        "p": RANDOM.uniform(0, 40, 60),
    }
)
LONG = pd.DataFrame(RANDOM.normal(size=(1500, 2)), columns=["y", "p"])


def declared(kind, reference, **options):
    return kind(id="a", data=lambda: (T,), reference=reference, **options)


def plot(kind, reference, **options):
    return Plot(id="a", kind=kind, data=lambda: (T,), reference=reference, **options)


def means(table):
    return table.groupby("shop").y.mean()


LATE = Mistake("late", "Only late", "Only the late hours.", lambda t: means(t[t.hour > 10]))
TASKS = {
    "means": declared(Table, means, decimals=1, mistakes=[LATE]),
    "from 0": declared(Table, lambda t: t.groupby(t.hour - 8).y.mean()),
    "rows": declared(Table, lambda t: t.loc[t.y > 30, ["shop", "day", "y"]]),
    "residuals": plot("scatter", lambda t: (t.p, t.y - t.p)),
    "labelled": plot("scatter", lambda t: (t.p, t.y - t.p), xlabel="predict", ylabel=True),
    "long": plot("scatter", lambda t: (LONG.p, LONG.y - LONG.p)),
    "bars": plot("bar", means, mistakes=[LATE]),
    "ranking": plot("bar", lambda t: means(t).sort_values(), ordered=True, title=True),
    "hours": plot("bar", lambda t: t.groupby("hour").y.mean()),
    "line": plot("line", lambda t: t.groupby("hour").y.mean()),
    "days": plot("line", lambda t: (t.day, t.y)),
    "months": plot("line", lambda t: t.resample("ME", on="day").y.sum()),
    "monthly": plot("bar", lambda t: t.resample("ME", on="day").y.sum()),
    "shops": plot("line", means),
    "hist": plot("hist", lambda t: t.y),
    "bins": plot("hist", lambda t: t.y, bins=5),
}
NAMES = {"t": T, "pd": pd, "np": np, "plt": plt, "Display": PredictionErrorDisplay, "LONG": LONG}
NAMES |= {"m": means(T), "h": T.groupby("hour").y.mean(), "r": T.y - T.p}


def told(exercise, cell, **names):
    """The cell's figures are closed before the check, as in a notebook. Replies cross as JSON."""
    namespace = NAMES | names
    plt.switch_backend("agg")
    exec(cell, namespace)
    plt.close("all")

    def ask(request):
        return json.loads(json.dumps(workspace.answer(namespace, request), allow_nan=False))

    with workspace.redirect(ask):
        return exercise.check()


@pytest.mark.parametrize(
    ("task", "cell"),
    [
        ("means", "a = m.round(1).sort_values()"),
        ("means", "a = t.pivot_table('y', 'shop')"),
        ("from 0", "a = pd.Series(dict(enumerate(h)))"),
        ("means", "a = {s: t.y[t.shop == s].mean() for s in set(t.shop)}"),
        ("rows", "a = t.query('y > 30')[['y', 'day', 'shop']].sort_values('y', ignore_index=True)"),
        ("residuals", "a = plt.scatter(t.p, r, c=t.y); plt.colorbar(); plt.axhline(0)"),
        ("residuals", "a, ax = plt.subplots(); a.colorbar(ax.scatter(t.p, r, c=t.y))"),
        ("residuals", "a = plt.plot(t.p, r, 'o')"),
        ("residuals", "a = t.assign(r=r).plot.scatter('p', 'r')"),
        ("residuals", "for _, g in t.groupby('shop'): a = plt.scatter(g.p, g.y - g.p)"),
        ("labelled", "a = Display.from_predictions(t.y, t.p)"),
        ("labelled", "a = plt.gca(); a.scatter(t.p, r); a.set(xlabel='Prediction', ylabel='e')"),
        ("long", "a = Display.from_predictions(LONG.y, LONG.p)"),
        ("bars", "a = m.plot.bar()"),
        ("bars", "a = m.sort_values().plot.barh()"),
        ("bars", "a = plt.bar(m.index, m, align='edge', width=0.5)"),
        ("bars", "a = plt.bar(range(3), m); plt.xticks(range(3), m.index)"),
        ("ranking", "a = m.sort_values()[::-1].plot.barh(title='Shops')"),
        ("hours", "a = h[::-1].plot.bar()"),
        ("hours", "a = plt.bar(h.index, h)"),
        ("hours", "a = h.plot.bar(); a.set_xticklabels(list('ABCDEF'))"),
        ("monthly", "a = t.resample('ME', on='day').y.sum().plot.bar()"),
        ("monthly", "s = t.resample('ME', on='day').y.sum(); a = plt.bar(s.index, s)"),
        ("line", "a = h.plot(marker='o'); a.axhline(20); a.plot(h.index, h * 0 + 5)"),
        ("days", "a = t.plot('day', 'y')"),
        ("days", "a = plt.plot(t.day, t.y)"),
        ("months", "a = t.resample('ME', on='day').y.sum().plot()"),
        ("shops", "a = m.plot()"),
        ("hist", "a = t.hist('y')"),
        ("hist", "a = plt.hist(t.y, bins=20, rwidth=0.8)"),
        ("hist", "a = t.y.plot.hist(density=True, bins=[0, 5, 20, 50])"),
        ("bins", "a = t.y.hist(bins=5, orientation='horizontal')"),
    ],
)
def test_a_right_answer_passes_in_any_style_and_has_an_exams_form(task, cell):
    assert told(TASKS[task], cell).outcome is Outcome.RIGHT
    assert told(FormOnly(id="a", **form_of(TASKS[task])), cell).provisional


@pytest.mark.parametrize(
    ("task", "cell", "mistake"),
    [
        ("means", "a = t[t.hour > 10].groupby('shop').y.mean()", "late"),
        ("means", "a = t.groupby('shop').y.median()", "any.other-aggregate"),
        ("means", "a = t.groupby('shop').p.mean()", "any.other-aggregated"),
        ("means", "a = t.groupby('shop').y.mean", "any.not-a-table"),
        ("means", "a = t.y.mean()", "any.not-a-table"),
        ("means", "a = t.groupby('shop').y.transform('mean')", "any.not-grouped"),
        ("means", "a = t.groupby('shop').y.sum() / len(t)", "any.one-divisor"),
        (
            "means",
            "g = t.groupby('shop'); a = abs(g.y.mean() - g.p.mean())",
            "any.grouped-too-soon",
        ),
        ("means", "a = m * 100", "any.decimal-point"),
        ("means", "a = m - 100", "any.negative-values"),
        ("means", "a = t.groupby('shop').mean()", "any.several-columns"),
        ("means", "a = t.groupby('hour').y.mean()", "any.other-label"),
        ("means", "a = m.round()", "any.table-rounded"),
        ("means", "a = m.astype(int)", "any.table-rounded"),
        ("from 0", "a = list(h)", "any.no-labels"),
        ("from 0", "a = dict(enumerate(h.iloc[:-1]))", "any.missing-rows"),
        ("from 0", "a = pd.Series(dict(enumerate(h.iloc[:-1])))", "any.missing-rows"),
        ("from 0", "a = dict(enumerate([*h, np.nan]))", "any.extra-rows"),
        ("means", "a = dict(zip(t.shop.unique()[[1, 0, 2]], m))", "any.mislabelled"),
        ("rows", "a = t[['shop', 'day', 'y']]", "any.extra-rows"),
        ("rows", "a = t[t.y > 30]", "any.extra-column"),
        ("rows", "a = t.y > 30", "any.missing-column"),
        ("rows", "a = pd.concat([t] * 100)", "any.table-too-large"),
        ("residuals", "plt.scatter(t.p, r); a = None", "any.not-a-plot"),
        ("residuals", "a = t.plot", "any.not-a-plot"),
        ("residuals", "a = plt.figure().gca(); t.plot.scatter('p', 'y')", "any.empty-plot"),
        ("residuals", "a = plt.plot(t.p, r)", "any.other-plot"),
        ("residuals", "a = plt.scatter(r, t.p)", "any.axes-swapped"),
        ("residuals", "a = plt.scatter(t.p, -r)", "any.upside-down"),
        ("residuals", "a = plt.scatter(t.y, r)", "any.other-axis"),
        ("residuals", "a = plt.scatter(t.p, abs(r))", "any.other-axis"),
        ("residuals", "a = plt.scatter(sorted(t.p), r)", "any.points-mixed"),
        ("residuals", "a = plt.scatter(t.p[:9], r[:9])", "any.missing-points"),
        ("residuals", "a = plt.scatter(t.p, r); plt.scatter(t.p, t.y)", "any.extra-points"),
        ("residuals", "a = plt.scatter(t.hour, t.y)", "any.other-points"),
        ("residuals", "a = plt.plot(np.ones(30000), 'o')", "any.plot-too-large"),
        ("long", "a = Display.from_predictions(LONG.p, LONG.y)", "any.other-points"),
        ("labelled", "a = plt.scatter(t.p, r)", "any.no-plot-label"),
        ("labelled", "a = t.assign(r=r).plot.scatter('p', 'r')", "any.other-plot-label"),
        ("bars", "a = t.groupby('shop').y.sum().plot.bar()", "any.other-aggregate"),
        ("bars", "a = t[t.hour > 10].groupby('shop').y.mean().plot.bar()", "late"),
        ("bars", "a = plt.bar(t.shop, t.y)", "any.repeated-label"),
        ("bars", "a = plt.bar(range(3), m)", "any.no-names"),
        ("bars", "a = m.plot.pie()", "any.other-plot"),
        ("ranking", "a = m.sort_values()[::-1].plot.bar(title='Shops')", "any.row-order"),
        ("hours", "a = plt.bar(h.index[::-1], h)", "any.mislabelled"),
        ("line", "a = plt.plot(h.values)", "any.other-axis"),
        ("line", "a = h.sort_values().plot()", "any.zigzag"),
        ("hist", "a = t.hist()", "any.several-plots"),
        ("hist", "a = t.p.hist()", "any.histogram-values"),
        ("hist", "a = t.y[:30].hist()", "any.histogram-total"),
        ("hist", "a = t.y.plot.bar()", "any.histogram-total"),
        ("bins", "a = t.y.hist()", "any.histogram-bins"),
    ],
)
def test_a_wrong_answer_is_told_its_cause(task, cell, mistake):
    verdict = told(TASKS[task], cell)
    assert (verdict.outcome, verdict.mistake) == (Outcome.NOT_YET, mistake)
    assert not any(f"{value:.1f}"[:-1] in verdict.message for value in means(T))


def test_data_may_give_a_lone_table():
    table = Table(id="a", data=T.copy, reference=means, mistakes=[LATE])
    bars = Plot(id="a", kind="bar", data=T.copy, reference=means, mistakes=[LATE])
    rows = Numbers(id="a", data=T.copy, asks=[Ask("a", len, 0)])
    for exercise, cell in (table, "a = m"), (bars, "a = m.plot.bar()"), (rows, "a = 60"):
        assert told(exercise, cell).outcome is Outcome.RIGHT
    for exercise in table, bars:
        [(_mistake, answers)] = exercise.wrong_answers()
        assert told(exercise, "", **answers).mistake == "late"


@settings(derandomize=True, max_examples=12, deadline=None, database=None)
@given(st.permutations(range(4)), st.sampled_from([list("abcd"), [3, 0, 1, 2]]))
def test_any_reordering_passes_and_any_relabelling_fails(order, labels):
    right = pd.Series([1.5, -2, 30, 4], pd.Index(labels, name="key"))
    relabelled = right.set_axis(right.index[order])
    for exercise, cell in (
        (declared(Table, lambda t: right), "a = s"),
        (plot("bar", lambda t: right), "a = s.plot.bar()"),
        (plot("scatter", lambda t: right), "a = plt.scatter(s.index, s)"),
    ):
        assert told(exercise, cell, s=right.iloc[order]).outcome is Outcome.RIGHT
        is_right = told(exercise, cell, s=relabelled).outcome is Outcome.RIGHT
        assert is_right == (order == sorted(order))


@pytest.mark.parametrize(
    ("exercise", "said"),
    [
        (declared(Table, lambda t: pd.concat([t] * 100)), "has 30000 cells, and a table may have"),
        (declared(Table, lambda t: 3), "must give a Series"),
        (declared(Table, lambda t: t, ordered="size"), "has no column size"),
        (plot("line", lambda t: t), "must give one series"),
    ],
)
def test_a_reference_that_cannot_be_checked_is_refused(exercise, said):
    assert said in told(exercise, "a = m.plot()").message


@pytest.mark.parametrize("task", ["means", "bars"])
def test_an_exam_refuses_what_has_another_form(task):
    assert told(FormOnly(id="a", **form_of(TASKS[task])), "a = 3").outcome is Outcome.NOT_YET


@pytest.mark.parametrize("drawings", [3, [3], [{}], [{"dots": "x"}], None])
def test_a_malformed_reply_is_no_plot(drawings):
    with workspace.redirect(lambda _request: {"is_bound": True, "drawings": drawings}):
        assert TASKS["bars"].check().mistake == "any.not-a-plot"
