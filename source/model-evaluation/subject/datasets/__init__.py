"""The tables of the second part. CREDITS.md says where the data comes from.

Every function returns a fresh copy, so a student can change it and start again.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from regmetrics.kit.author import read_table


def houses() -> pd.DataFrame:
    """2,930 houses sold in Ames, Iowa, from 2006 to 2010, with their `price` in dollars."""
    return read_table(Path(__file__).with_name("houses.csv"))


def hours() -> pd.DataFrame:
    """Bicycle `rentals` in 8,645 hours of 2011, in order of time. Monday is `weekday` 0."""
    return read_table(Path(__file__).with_name("hours.csv"))


def house_predictions() -> pd.DataFrame:
    """2,000 houses in random order, with the `price` and what two linear models predict.

    The models learned from the other 930. All values are whole dollars, which the check of the
    bootstrap relies on.
    """
    shuffled = houses().sample(frac=1, random_state=3, ignore_index=True)
    train, test = shuffled.iloc[:930], shuffled.iloc[930:]
    table = test[["price"]].reset_index(drop=True)
    basics = ["area_m2", "year_built"]
    for model, features in [("pred_a", basics), ("pred_b", [*basics, "garage_cars"])]:
        known, new = (rows[features].assign(intercept=1).to_numpy(float) for rows in (train, test))
        weights = np.linalg.lstsq(known, train["price"], rcond=None)[0]
        table[model] = (new @ weights).round()
    return table
