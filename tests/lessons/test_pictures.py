"""Pictures, explorers and the summary sheet, outside a browser."""

import subprocess
import sys
from io import BytesIO
from unittest.mock import patch

import matplotlib.style
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image
from sklearn import metrics

from regmetrics.kit import data, explore, plots
from regmetrics.kit.pictures.explorer import WIDGET_VIEW
from regmetrics.kit.pictures.picture import Picture, number

EXPLORERS = [explore.best_constant, explore.squares, explore.outlier, explore.below_zero]
Y_TRUE, Y_PRED = data.example().to_numpy().T


def outputs_of(explorer):
    with patch("IPython.display.display") as display:
        explorer._ipython_display_()
    return [call.args[0] for call in display.call_args_list]


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@settings(max_examples=5, deadline=None, derandomize=True)
@example([(50, 50), (60, 60)])
@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 200)), min_size=2, max_size=6))
def test_pictures_of_a_students_own_numbers_agree_with_scikit_learn(rows):
    pair = list(zip(*rows, strict=True))
    mae, rmse = metrics.mean_absolute_error(*pair), metrics.root_mean_squared_error(*pair)
    total = metrics.mean_squared_error(*pair) * len(rows)
    assert f"the MAE, is {number(mae)} minutes" in plots.absolute_errors(*pair).alt
    assert f"the RMSE, {number(rmse)} minutes" in plots.mean_square(*pair).alt
    assert f"The model gives {number(total)}." in plots.against_the_mean(*pair).alt


def test_an_editors_dark_theme_does_not_change_a_picture():
    plain = plots.residuals(Y_TRUE, Y_PRED)
    with matplotlib.style.context("dark_background"):
        assert plots.residuals(Y_TRUE, Y_PRED) == plain
        assert matplotlib.rcParams["text.color"] == "white"
    assert Image.open(BytesIO(plain.png)).convert("L").getpixel((0, 0)) > 245


def test_alt_text_stays_text():
    assert 'alt="&quot;&gt;&lt;b&gt;"' in Picture(b"", '"><b>', 1, 1).html()


@pytest.mark.parametrize(
    ("make", "position", "value"),
    [
        (explore.best_constant, 62, metrics.mean_absolute_error([40, 50, 55, 65, 140], [62] * 5)),
        (explore.squares, 62, metrics.mean_squared_error([40, 50, 55, 65, 140], [62] * 5)),
        (explore.outlier, 33, metrics.root_mean_squared_error([0] * 10, [2] * 9 + [33])),
        (explore.below_zero, 17, metrics.r2_score(Y_TRUE, Y_PRED + 17)),
    ],
)
def test_moving_a_slider_shows_the_metric_at_that_position(make, position, value):
    explorer = make()
    view, slider, _note = explorer.widget(explorer.draw(explorer.start)).children
    assert f" {number(value)}" not in view.value
    slider.value = position
    assert f" {number(value)}" in view.value


@pytest.mark.parametrize("make", EXPLORERS)
def test_without_ipywidgets_an_explorer_is_a_picture(make, monkeypatch):
    widget, still = outputs_of(make())
    assert WIDGET_VIEW in widget and "image/png" in still
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    assert outputs_of(make()) == [still]


def test_a_start_beyond_the_slider_moves_to_its_end():
    assert "Predicting 100 minutes" in outputs_of(explore.squares(500))[-1]["text/html"]


def test_drawing_loads_neither_widgets_nor_scikit_learn():
    code = (
        "import sys; from regmetrics.kit import data, explore, plots; "
        "plots.penguins(data.penguins()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "matplotlib" in loaded
    assert not {"ipywidgets", "sklearn"} & set(loaded)
