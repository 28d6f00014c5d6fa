"""Each student's own tasks, over thousands of names."""

import unicodedata
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.exercises import CELLS, Sitting

from regmetrics.course.own_answers import sitting_as
from regmetrics.kit import data, exercises, workspace
from regmetrics.kit.exercises import Choice, Example, Numbers, proof
from regmetrics.kit.exercises.forms import right_values
from regmetrics.kit.names import name_key
from regmetrics.kit.own_tasks import find_task
from regmetrics.kit.verdict import Outcome

from subject.tasks import TASKS

pytestmark = pytest.mark.quick

NAMES = [f"Student {first} {last}" for first, last in product(range(50), range(40))]
seeded = settings(derandomize=True, deadline=None, database=None)


def of_kind(kind):
    return [task.id for task in TASKS if isinstance(exercises.find(task.id), kind)]


def variants(task_id):
    """A name for each set of figures that NAMES draw, whatever the order of its rows."""

    def key(figures):
        return repr(
            {k: sorted(v) for k, v in figures.items() if k in ("pairs", "actual")} or figures
        )

    def targets(figures):
        return repr([value for value in figures.values() if isinstance(value, int)])

    drawn = {name: find_task(task_id).for_student(name).figures for name in NAMES}
    return {(key(figures), targets(figures)): name for name, figures in drawn.items()}.values()


def check(exercise, name, answers):
    notebook = {"student_name": name, **answers}
    with workspace.redirect(lambda request: workspace.answer(notebook, request)):
        return exercise.check()


def test_tasks_never_change():
    """A change here would mark work wrong that was right when it was handed in."""
    table, choice = (
        find_task(each).for_student("Núria Pérez") for each in ("r2-by-hand", "mse-meaning")
    )
    assert table.figures["pairs"] == [(61, 51), (60, 48), (88, 79), (89, 100), (52, 49)]
    assert choice.letters == {"a": "c", "b": "a", "c": "d", "d": "b"}


@seeded
@given(st.text("abcçdeéèíïlnñoóòúü·'- ", min_size=1).filter(name_key), st.sampled_from(TASKS))
def test_case_accents_and_spacing_do_not_matter(name, task):
    decomposed = unicodedata.normalize("NFD", name)
    plain = decomposed.encode("ascii", "ignore").decode()
    spellings = [name.upper(), f" {name}\t", decomposed, plain, name.replace("'", "’")]
    assert {repr(task.for_student(each)) for each in spellings} == {repr(task.for_student(name))}


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.id)
def test_a_task_varies_and_leaves_no_blank(task):
    texts = [repr(task.for_student(name)) for name in NAMES]
    assert Counter(texts).most_common(1)[0][1] < len(NAMES) / 15
    assert not [text for text in texts if "{" in text]


@pytest.mark.parametrize("task_id", of_kind(Numbers))
def test_the_right_numbers_pass_and_each_usual_mistake_stays_apart(task_id):
    exercise = exercises.find(task_id)
    ask = exercise.asks[-1]
    metric = getattr(ask.right, "__self__", None)
    usual = metric.usual_mistakes if metric else ask.mistakes
    for name in variants(task_id):
        with sitting_as(name, None):
            table, right = exercise.data(), right_values(exercise)
            values = [formula(*table) for formula in [ask.right, *(one.formula for one in usual)]]
        assert check(exercise, name, right).outcome is Outcome.RIGHT, name
        assert len({str(np.round(value, ask.decimals)) for value in values}) == len(values), name


@pytest.mark.parametrize("task_id", of_kind(Example))
def test_an_example_can_be_made_in_whole_numbers_and_each_mistake_is_named(task_id):
    exercise = exercises.find(task_id)
    for name in list(variants(task_id))[:150]:
        with sitting_as(name, None):
            sample, wrong = right_values(exercise)[exercise.name], list(exercise.wrong_answers())
        assert check(exercise, name, {exercise.name: sample}).outcome is Outcome.RIGHT, name
        assert (sample == sample.round()).all() and sample.min() >= 0, name
        for mistake, answers in wrong:
            assert check(exercise, name, answers).mistake == mistake.id, name


@pytest.mark.parametrize("task_id", of_kind(Example))
@pytest.mark.parametrize("value", ["[float('nan')] * 5", "[1e300] * 5", "[1, 2]", "3", "'high'"])
def test_what_is_no_example_is_refused(task_id, value):
    verdict = Sitting(task_id, f"{exercises.find(task_id).name} = {value}").visible()
    assert verdict.outcome is Outcome.NOT_YET and verdict.mistake.startswith("any.")


def test_every_class_can_be_built():
    """`build` proves the mistakes on one draw, which a class's seed decides as a name does."""
    for name in NAMES[:3]:
        proof.prove_mistakes(name)


PENGUINS = data.penguins()


def mae_options(f):
    rows = PENGUINS[
        (PENGUINS.species == f["species"]) & PENGUINS.flipper_mm.between(f["low"], f["high"])
    ]
    errors = rows.mass_g - rows.predicted_g
    baseline = (rows.mass_g - rows.mass_g.median()).abs().mean()
    assert (f["mae"], f["bias"]) == (round(errors.abs().mean()), round(errors.mean()))
    is_versus_true = (f["versus"] == "worse") == (errors.abs().mean() > baseline)
    leans = "too much" if errors.mean() < 0 else "too little"
    return [
        errors.abs().max() <= f["mae"] and is_versus_true,
        f["other"] == leans and is_versus_true,
        f["lean"] == leans and is_versus_true,
        round(errors.abs().mean()) == f["size"],
    ]


def mse_options(f):
    in_kilograms = f["ours"] / 1000**2
    return [
        f["over_million"] == pytest.approx(in_kilograms) and in_kilograms < f["theirs"],
        f["over_thousand"] == pytest.approx(in_kilograms),
        f["theirs"] < in_kilograms,
        not f["ours"],
    ]


def rmse_options(f):
    (mae, rmse), (other_mae, other_rmse) = (
        (f[f"mae_{f[model].lower()}"], f[f"rmse_{f[model].lower()}"])
        for model in ("higher", "lower")
    )
    return [
        mae > 1.2 * other_mae,
        mae < 0,
        rmse < mae,
        mae < 1.06 * other_mae and rmse > other_rmse,
    ]


def r2_options(f):
    is_smaller, gains_less = f["rmse_night"] < f["rmse_day"], f["r2_night"] < f["r2_day"]
    return [not is_smaller, is_smaller and gains_less, not gains_less, not is_smaller]


@pytest.mark.parametrize("options", [mae_options, mse_options, rmse_options, r2_options])
def test_the_figures_make_only_the_key_true(options):
    task_id = options.__name__.replace("_options", "-meaning")
    for name in variants(task_id):
        truths = options(find_task(task_id).for_student(name).figures)
        [key] = [letter for letter, is_true in zip("abcd", truths, strict=True) if is_true]
        assert f'key="{key}"' in CELLS[f"{task_id}-test"].source


@pytest.mark.parametrize("task_id", of_kind(Choice))
def test_one_letter_is_right_and_the_check_does_not_tell_which(task_id):
    choice = exercises.find(task_id)
    for name in NAMES[:8]:
        sittings = {key: Sitting(task_id, f"{choice.name} = {key!r}", name=name) for key in "abcd"}
        assert len({repr(s.visible()).replace(f"`{key}`", "") for key, s in sittings.items()}) == 1
        failures = {key: verdict for key, each in sittings.items() if (verdict := each.hidden())}
        assert len(failures) == 3
        own = find_task(task_id).for_student(name)
        for key, verdict in failures.items():
            assert (verdict.question, verdict.option) == (own.question, own.option(key))
            assert verdict.mistake == f"{task_id}.{own.letters[key]}"
    places = Counter(find_task(task_id).for_student(name).letters["a"] for name in NAMES)
    assert max(places.values()) < 0.29 * len(NAMES)


@pytest.mark.parametrize("name", ["", "  ", "...", ..., None, 7])
@pytest.mark.parametrize(
    "answer", [("mae-by-hand", "my_mae = 1"), ("mae-meaning", "mae_choice = 'a'")]
)
def test_a_missing_name_is_asked_for(name, answer):
    assert Sitting(*answer, name=name).visible().mistake == "any.no-name"


def test_no_name_and_no_answer_is_not_attempted():
    assert Sitting("mae-by-hand", name="").visible().outcome is Outcome.NOT_ATTEMPTED
