"""The examples of docs/authoring.md work as the page says."""

import re
import sys
import textwrap
from dataclasses import replace

import numpy as np
import pytest
from regmetrics.kit.checks import mae
from regmetrics.kit.checks.own_tables import table_for
from support.exercises import ROOT

from regmetrics import kit
from regmetrics.kit import exercises, workspace
from regmetrics.kit.verdict import Outcome

PAGE = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
EXERCISE, ASSERT, MISTAKE, METRIC = map(
    textwrap.dedent, re.findall(r"```python\n(.*?) *```", PAGE, re.DOTALL)
)


def students(**namespace):
    return workspace.redirect(lambda request: workspace.answer(namespace, request))


def test_a_new_exercise():
    with students(chinstrap_mae=307.8):
        assert eval(EXERCISE, vars(mae)).check().outcome is Outcome.RIGHT


def test_a_plain_assert():
    with students(bias=lambda y, p: np.mean(y) - np.mean(p)):
        exec(ASSERT, {"bias": workspace.stand_in("bias")})
    with students(bias=lambda y, p: 2), pytest.raises(AssertionError):
        exec(ASSERT, {"bias": workspace.stand_in("bias")})


def test_a_new_mistake_is_named_and_leaves_the_tables_alone():
    metric = replace(mae.MAE, other_mistakes=(eval(MISTAKE, vars(mae)),))
    with students(mae=lambda y, p: min(abs(p - y))):
        assert replace(exercises.find("mae"), metric=metric).check().mistake == "mae.smallest"
    assert all(table_for(name, metric) == table_for(name, mae.MAE) for name in "abcdefghij")


@pytest.fixture
def fifth_metric(tmp_path, monkeypatch):
    (tmp_path / "medae.py").write_text(METRIC, encoding="utf-8")
    monkeypatch.setattr(exercises, "__path__", [*exercises.__path__, str(tmp_path)])
    exercises.everything.cache_clear()
    yield
    exercises.everything.cache_clear()
    del sys.modules[f"{exercises.__name__}.medae"]


@pytest.mark.usefixtures("fifth_metric")
def test_a_fifth_metric_is_one_module(capsys):
    with students(student_name="Ana"):
        table = kit.own_table("medae")
    middle = (table["y_true"] - table["y_pred"]).abs().median()
    with students(student_name="Ana", my_medae=middle, medae=lambda y, p: abs(y - p).mean()):
        kit.progress("medae")
    summary = capsys.readouterr().out
    assert "The MedAE of your table: Right" in summary
    assert "Not yet (Mean in place of the median)" in summary
