"""The tables of the second part. CREDITS.md says where the data comes from.

Every function returns a fresh copy, so a student can change it and start again.
"""

from pathlib import Path

import pandas as pd

from regmetrics.kit.author import read_table


def houses() -> pd.DataFrame:
    """2,930 houses sold in Ames, Iowa, from 2006 to 2010, with their `price` in dollars."""
    return read_table(Path(__file__).with_name("houses.csv"))


def hours() -> pd.DataFrame:
    """Bicycle `rentals` in 8,645 hours of 2011, in order of time. Monday is `weekday` 0."""
    return read_table(Path(__file__).with_name("hours.csv"))
