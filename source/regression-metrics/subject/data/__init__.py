"""The course's tables, with ready-made predictions. CREDITS.md says where the data comes from.

Every function returns a fresh copy, so a student can change it and start again.
"""

from pathlib import Path
from typing import Literal

import pandas as pd

from regmetrics.kit.author import _, read_table

Split = Literal["train", "test"]

BIKE_MODELS = ("always_mean", "always_median", "linear", "last_week", "tree", "rider_types")


def example() -> pd.DataFrame:
    """The four rows that every lesson works by hand: `y_true` and `y_pred`."""
    return pd.DataFrame({"y_true": [50, 60, 70, 80], "y_pred": [52, 58, 68, 85]})


def penguins() -> pd.DataFrame:
    """342 penguins: `species`, `flipper_mm`, `mass_g` and `predicted_g`.

    `predicted_g` comes from a straight line through flipper length, fitted on all of them.
    """
    return _read("penguins")


def penguin_models(split: Split = "test") -> pd.DataFrame:
    """The penguins again, with every fourth one kept for testing.

    The columns `line` and `tree` predict `mass_g`. Both models saw only the training rows.
    """
    return _read_split("penguins", split)


def bikes(split: Split = "test") -> pd.DataFrame:
    """Bicycle `rentals` in each hour of 2011, with every fifth day kept for testing.

    Each name in `BIKE_MODELS` is a column that predicts `rentals`:

    - `always_mean`, `always_median`: one number, taken from the training days.
    - `linear`: a linear regression on the hour, the calendar and the weather.
    - `last_week`: the rentals at the same hour seven days earlier.
    - `tree`: a decision tree on the hour, the day and the weather, grown without limit.
    - `rider_types`: a linear regression on the columns `casual` and `registered`.
    """
    return _read_split("bikes", split)


def _read_split(name: str, split: Split) -> pd.DataFrame:
    if split not in ("train", "test"):
        raise ValueError(_('Choose "train" or "test".'))
    return _read(f"{name}-{split}")


def _read(name: str) -> pd.DataFrame:
    return read_table(Path(__file__).with_name(f"{name}.csv"))
