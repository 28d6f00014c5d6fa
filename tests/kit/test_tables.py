"""Each student's own table, and the diagnosis of numbers typed from it."""

import itertools
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from regmetrics.kit.checks.own_tables import table_for
from support.exercises import Sitting

from regmetrics.kit import exercises
from regmetrics.kit.names import name_key
from regmetrics.kit.verdict import Outcome

METRICS = [exercises.find(name).reference.__self__ for name in ("mae", "mse", "rmse", "r2")]
metrics = st.sampled_from(METRICS)
names = st.text(min_size=1, max_size=30).filter(name_key)
seeded = settings(derandomize=True, deadline=None, database=None)


def by_hand(metric, name, last=None):
    """Right working for this name's table, ending in `last` if it is given."""
    exercise = exercises.find(f"{metric.id}-by-hand")
    table = [np.array(column, float) for column in table_for(name, metric)]
    values = {ask.name: np.round(ask.right(*table), ask.decimals).tolist() for ask in exercise.asks}
    if last is not None:
        values[exercise.asks[-1].name] = last
    return "\n".join(f"{variable} = {value}" for variable, value in values.items())


def test_tables_never_change():
    """A change here would mark work wrong that was right when it was handed in."""
    assert [table_for("Núria Pérez", metric) for metric in METRICS] == [
        ((40, 75, 60, 80, 45), (42, 85, 66, 77, 57)),
        ((49, 45, 35, 56, 65), (52, 54, 29, 55, 69)),
        ((76, 56, 49, 73, 46), (84, 56, 43, 76, 44)),
        ((67, 70, 35, 40, 38), (66, 76, 46, 31, 45)),
    ]


@seeded
@given(st.text("abcçdeéèíïlnñoóòúü·'- ", min_size=1).filter(name_key), metrics)
def test_case_accents_and_spacing_do_not_matter(name, metric):
    decomposed = unicodedata.normalize("NFD", name)
    plain = decomposed.encode("ascii", "ignore").decode()
    spellings = [name.upper(), f" {name}\t", decomposed, plain, name.replace(" ", "\u00a0")]
    spellings += [name.replace("'", mark) for mark in "’´ʼ"]
    assert {table_for(spelling, metric) for spelling in spellings} == {table_for(name, metric)}


@seeded
@given(names, metrics)
def test_the_numbers_suit_mental_arithmetic(name, metric):
    actual, predicted = map(np.array, table_for(name, metric))
    assert len(actual) == 5
    assert min(*actual, *predicted) > 0 and max(actual) < 100
    assert actual.mean() % 10 == 0
    assert np.abs(actual - predicted).max() <= 12


@seeded
@given(names, metrics)
def test_right_working_passes_both_tests(name, metric):
    sitting = Sitting(f"{metric.id}-by-hand", by_hand(metric, name), name=name)
    assert sitting.visible().outcome is Outcome.RIGHT
    assert sitting.hidden() is None


@settings(seeded, max_examples=60)
@given(names, metrics)
def test_each_usual_mistake_fails_under_its_own_name(name, metric):
    table = [np.array(column, float) for column in table_for(name, metric)]
    for mistake in metric.usual_mistakes:
        for form, formula in enumerate(mistake.formulas):
            typed = round(float(formula(*table)), metric.decimals)
            sitting = Sitting(f"{metric.id}-by-hand", by_hand(metric, name, typed), name=name)
            verdict = sitting.visible()
            assert verdict == sitting.hidden()
            assert verdict.mistake == mistake.id if form == 0 else verdict.mistake


@seeded
@given(names, metrics, st.floats(-200, 200))
def test_any_number_gets_one_verdict_that_keeps_the_answer_secret(name, metric, typed):
    sitting = Sitting(f"{metric.id}-by-hand", by_hand(metric, name, typed), name=name)
    right = metric.reference(*table_for(name, metric))
    verdict = sitting.visible()
    if abs(typed - right) > 0.51 * 10**-metric.decimals:
        assert verdict == sitting.hidden()
        assert verdict.outcome is Outcome.NOT_YET and not verdict.detail
        assert f" {right:.{metric.decimals}f}" not in verdict.message.partition(", which")[2]


@pytest.mark.parametrize("metric", METRICS, ids=lambda metric: metric.id)
def test_answers_copied_from_a_classmate_fail(metric):
    classmates = ["Sample Student", "Ana Ruiz", "Joan Ferrer", "Li Wei", "Omar Haddad"]
    for author, copier in itertools.permutations(classmates, 2):
        sitting = Sitting(f"{metric.id}-by-hand", by_hand(metric, author), name=copier)
        assert sitting.hidden().outcome is Outcome.NOT_YET


@pytest.mark.parametrize("name", ["", "  ", "...", ..., None, 7])
def test_a_missing_name_is_asked_for(name):
    sitting = Sitting("mae-residuals", "my_residuals = [1, 2, 3, 4, 5]", name=name)
    assert sitting.visible().mistake == sitting.hidden().mistake == "any.no-name"


def test_no_name_and_no_answer_is_not_attempted():
    assert Sitting("mae-residuals", name="").visible().outcome is Outcome.NOT_ATTEMPTED
