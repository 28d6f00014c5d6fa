import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

from regmetrics.kit import data

pytestmark = pytest.mark.quick


def bike_scores(metric, split="test"):
    bikes = data.bikes(split)
    return pd.Series({name: metric(bikes["rentals"], bikes[name]) for name in data.BIKE_MODELS})


@pytest.mark.parametrize("load", [data.example, data.penguins, data.penguin_models, data.bikes])
def test_changing_a_table_does_not_change_the_next_one(load):
    before = load().copy()
    spoilt = load()
    spoilt.iloc[0, 1] = -1
    spoilt["extra"] = 0
    pd.testing.assert_frame_equal(load(), before)
    assert before.notna().all(axis=None)


def test_the_penguin_line_has_its_known_scores():
    penguins = data.penguins()
    pair = penguins["mass_g"], penguins["predicted_g"]
    assert len(penguins) == 342
    assert round(mean_absolute_error(*pair)) == 313
    assert round(root_mean_squared_error(*pair)) == 393
    assert round(r2_score(*pair), 3) == 0.759


def test_every_fifth_day_is_kept_for_testing():
    train, test = data.bikes("train"), data.bikes("test")
    assert len(train) + len(test) == 8645
    assert (test["day"] % 5 == 0).all()
    assert (train["day"] % 5 != 0).all()
    assert set(test["always_median"]) == {train["rentals"].median()}
    assert set(test["always_mean"]) == {round(train["rentals"].mean())}


def test_the_metrics_disagree_about_the_bike_models():
    mae, rmse = bike_scores(mean_absolute_error), bike_scores(root_mean_squared_error)
    constants = ["always_mean", "always_median"]
    assert list(mae[constants].round(1)) == [106.2, 102.4]
    assert list(rmse[constants].round(1)) == [132.8, 136.9]
    assert mae.drop("rider_types").idxmin() == "last_week"
    assert rmse.drop("rider_types").idxmin() == "linear"


def test_one_bike_model_leaks_and_one_overfits():
    bikes = data.bikes()
    assert (bikes["casual"] + bikes["registered"] == bikes["rider_types"]).all()
    on_train, on_test = bike_scores(mean_absolute_error, "train"), bike_scores(mean_absolute_error)
    assert on_test["rider_types"] == 0
    assert on_train["tree"] == 0
    assert on_test["tree"] > on_test["linear"]


def test_an_unknown_split_names_the_two_that_exist():
    with pytest.raises(ValueError, match=r'"train" or "test"'):
        data.bikes("validation")


def test_no_change_to_a_table_reaches_the_next_copy():
    first, before = data.bikes(), data.bikes().to_dict("split")
    for labels in (first.columns, first.index):
        values = np.asarray(labels)
        values.flags.writeable = True
        values[:] = values[::-1].copy()
    assert data.bikes().to_dict("split") == before
