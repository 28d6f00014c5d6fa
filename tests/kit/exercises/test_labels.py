"""A Series, a DataFrame or a dict is judged by its labels."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.exercises import Sitting

from regmetrics.kit import workspace
from regmetrics.kit.author import Ask, Function, Mistake, Numbers
from regmetrics.kit.exercises.forms import form_of
from regmetrics.kit.form_only import FormOnly
from regmetrics.kit.verdict import Outcome

pytestmark = pytest.mark.quick

SALES = pd.DataFrame(
    {
        "shop": list("aabbbccc"),
        "day": pd.to_datetime(["2024-01-01", "2024-02-02"] * 4),
        "units": [1, 4, 2, 9, 13, 3, 3, 6],
        "price": [2.5, 1.25, 3.0, 4.75, 1.0, 2.0, 8.5, 6.125],
    }
)
MEANS = "t.groupby('shop').units.mean()"
BOTH = "t.groupby('shop')[['units', 'price']].mean()"
FLAT = "t.groupby('shop', as_index=False).units.mean()"
PAIRS = "t.groupby(['shop', 'day']).units.mean()"
BIG = "t[t.units > 3]"
SCORES = "s = pd.Series({m: (test.rentals - test[m]).abs().mean() for m in models})\ntest_mae = "
seeded = settings(derandomize=True, max_examples=25, deadline=None, database=None)


def judged(check, **namespace):
    def ask(request):
        return json.loads(json.dumps(workspace.answer(namespace, request), allow_nan=False))

    with workspace.redirect(ask):
        return check()


def of_table(code):
    return eval(f"lambda t: {code}", {"pd": pd, "np": np})


def verdict(right, answer, **options):
    exercise = Function(id="f", reference=of_table(right), inputs=[(SALES,)], **options)
    return judged(exercise.check, f=of_table(answer))


@pytest.mark.parametrize(
    ("right", "answer"),
    [
        (MEANS, MEANS + ".sort_values()"),
        (MEANS, MEANS + ".to_dict()"),
        (MEANS, FLAT),
        (MEANS + ".to_dict()", MEANS + "[::-1]"),
        (FLAT, MEANS),
        (FLAT, FLAT + ".sort_values('units').reset_index(drop=True)"),
        (BOTH, BOTH + ".iloc[::-1, ::-1]"),
        (BIG, BIG + ".sort_values('price').reset_index(drop=True)"),
        ("t.units * 2", "list(t.units * 2)"),
        ("t.units * 2", "(t.units * 2).sort_values()"),
        (BIG + ".units.reset_index(drop=True)", BIG + ".units"),
        (BIG + ".units", BIG + ".units.to_numpy()"),
        ("t.set_index('shop').price", "t.set_index('shop').price.sort_values()"),
        ("t.groupby(['shop', 'day']).units.sum()", "t.groupby(['day', 'shop']).units.sum()"),
        ("t.groupby(t.day.dt.to_period('M')).size()", "t.day.dt.to_period('M').value_counts()"),
        ("t.groupby(pd.cut(t.units, 3)).size()", "pd.cut(t.units, 3).value_counts()"),
        ("t.pivot_table('units', 'shop', 'day')", "t.pivot_table('units', 'day', 'shop').T"),
        ("t.units.where(t.units > 3).astype('Int64')", "t.units.where(t.units > 3)"),
    ],
)
def test_the_same_table_in_another_shape_is_right(right, answer):
    assert verdict(right, answer).outcome is Outcome.RIGHT


@pytest.mark.parametrize(
    ("right", "answer", "mistake", "said"),
    [
        (MEANS, MEANS + ".set_axis(list('cba'))", "mislabelled", "`'a'`"),
        (MEANS, MEANS + ".to_numpy()", "no-labels", "positions"),
        (MEANS, MEANS + ".rename(str.upper)", "other-label", "`'A'`"),
        (PAIRS, MEANS, "other-label", "a list of columns"),
        (MEANS, PAIRS, "other-label", "a list of columns"),
        (MEANS, MEANS + ".replace(8, 9)", "one-value", "`'b'`"),
        (MEANS, MEANS + ".round()", "table-rounded", "rounded"),
        (MEANS, MEANS + "[:2]", "missing-rows", "missing"),
        (MEANS, "t.groupby('shop').units.sum()", "other-aggregate", "`sum` of `units`"),
        (MEANS, "t.groupby('shop').size()", "other-aggregate", "`count` of `units`"),
        (MEANS, "t.groupby('shop').price.mean()", "other-aggregated", "`mean` of `price`"),
        (MEANS, "t.groupby('shop').units", "not-a-table", "last step"),
        (MEANS, "t.set_index('shop').units", "repeated-label", "`'a'`"),
        (MEANS, BOTH, "several-columns", "one column"),
        (BIG + ".groupby('shop').units.mean()", MEANS, "whole-groups", "filter"),
        (FLAT, FLAT.replace("mean", "max"), "other-aggregate", "`max` of `units`"),
        (BOTH, MEANS, "missing-column", "`price`"),
        (BOTH, BOTH + ".T", "transposed", "rows"),
        (BOTH, BOTH + ".assign(x=1)", "extra-column", "`x`"),
        (BIG, "t", "extra-rows", "filter"),
        (BIG, "t[t.units > 4]", "missing-rows", "filter"),
        (BIG, "t[t.price > 2]", "row-count", "number of rows"),
        (BIG, BIG + ".assign(price=pd.Series([1.0, 2]))", "empty-values", "`price`"),
        (FLAT, FLAT + ".assign(shop=list('cba'))", "rows-mixed", "wrong row"),
        ("t.units * 2", "(t.units * 2).set_axis(range(7, -1, -1))", "mislabelled", "`0`"),
        ("t.units * 2", "sorted(t.units * 2)", "rows-mixed", "wrong row"),
    ],
)
def test_a_wrong_table_is_told_its_first_difference(right, answer, mistake, said):
    told = verdict(right, answer)
    assert told.mistake == f"any.{mistake}" and said in told.message


def test_order_counts_where_the_task_says_so_but_not_among_ties():
    by_units = "t.sort_values('units', kind='stable')"
    assert verdict(by_units, "t", ordered="units").mistake == "any.row-order"
    assert verdict(MEANS + ".sort_values()", MEANS, ordered=True).mistake == "any.row-order"
    other_ties = by_units.replace("t.", "t[::-1].", 1)
    assert verdict(by_units, other_ties, ordered="units").outcome is Outcome.RIGHT


@pytest.mark.parametrize("change", [".set_axis(['x', 'secret', 'y'])", ".iloc[::-1].cumsum()"])
def test_a_hidden_test_names_no_label(change):
    exercise = Function(id="f", reference=of_table(MEANS), inputs=[(SALES,)])
    hidden = [(SALES.assign(shop="secret " + SALES.shop),)]
    told = judged(lambda: exercise.against(exercise.reference, hidden), f=of_table(MEANS + change))
    assert told.outcome is Outcome.NOT_YET and "secret" not in str(told)


@seeded
@given(
    st.permutations(range(5)),
    st.sampled_from([list("abcde"), [2020, 2021, 7, 1, 0], pd.date_range("2024", periods=5)]),
    st.sampled_from([lambda s: s, pd.Series.to_dict, pd.Series.to_frame, pd.Series.reset_index]),
)
def test_any_reordering_passes_and_any_relabelling_fails(order, labels, dressed):
    right = pd.Series([1.5, 2.5, -3, 0, 40], pd.Index(labels, name="key"), name="value")
    function = Function(id="f", reference=lambda _x: dressed(right), inputs=[(1,)])
    numbers = Numbers(id="n", asks=[Ask("v", lambda: right, 2)])
    relabelled = right.set_axis(right.index[order])
    for answer, is_right in ((right.iloc[order], True), (relabelled, order == sorted(order))):
        told = [judged(function.check, f=lambda _x, answer=answer: dressed(answer))]
        told += [judged(numbers.check, v=value) for value in (answer, answer.to_dict())]
        assert [each.outcome is Outcome.RIGHT for each in told] == [is_right] * 3


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        ("s.sort_values()", ""),
        ("pd.Series(list(s))", ""),
        ("dict(zip(models[::-1], s))", "any.mislabelled"),
        ("dict(zip('abcdef', s))", "any.other-label"),
        ("{m: (test.rentals - test[m]).abs().sum() for m in sorted(models)}", "mae.sum"),
    ],
)
def test_the_projects_scores_are_judged_by_their_models(answer, mistake):
    told = Sitting("project-mae", SCORES + answer).visible()
    assert (told.outcome is Outcome.RIGHT, told.mistake) == (not mistake, mistake)


def test_a_listed_mistake_that_changes_one_value_is_named():
    slip = Mistake("n.slip", "A slip", "Look again.", lambda: [1, 5])
    right = pd.Series([1, 2], ["a", "b"])
    exercise = Numbers(id="n", asks=[Ask("v", lambda: right, 0, [slip])])
    assert judged(exercise.check, v={"b": 5, "a": 1}).mistake == "n.slip"
    assert judged(exercise.check, v={"b": 6, "a": 1}).mistake == "any.one-value"


def test_labels_that_the_task_cannot_check_earn_nothing_and_an_exam_says_so():
    exercise = Numbers(id="n", asks=[Ask("v", lambda: [1, 2], 0)])
    for each in (exercise, FormOnly(id="n", **form_of(exercise))):
        assert "has labels" in judged(each.check, v={"b": 1, "a": 2}).message
        assert judged(each.check, v={1: 1, 2: 2}).outcome is Outcome.RIGHT
