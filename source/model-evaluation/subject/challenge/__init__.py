"""The challenge's table, as `kit.challenge`. rows.csv and table.toml are all that it knows of it.

The rows are in random order, and those that score a model were drawn from the same table.
"""

import tomllib
from functools import cache
from pathlib import Path

import pandas as pd

from regmetrics.kit.author import (
    _,
    is_number,
    read_table,
    read_variable,
    table_view,
)

_ROWS = Path(__file__).with_name("rows.csv")
_TABLE = tomllib.loads(Path(__file__).with_name("table.toml").read_text(encoding="utf-8-sig"))
TARGET, UNIT = _TABLE["target"], _TABLE["unit"]


def rows() -> pd.DataFrame:
    """A fresh copy of the rows that students learn from."""
    return _rows().copy()


def read(path: str | Path) -> pd.DataFrame:
    """More rows of the table. A column of text stays text, even if these rows look like numbers."""
    texts = read_table(_ROWS).select_dtypes(exclude="number")
    return pd.read_csv(path, dtype=dict.fromkeys(texts, str), encoding="utf-8")


@cache
def _rows() -> pd.DataFrame:
    return read(_ROWS)


def describe() -> None:
    """Say what to predict, and what each feature holds."""
    features = rows().drop(columns=TARGET)
    numbers = features.select_dtypes("number")
    task = {_("Target"): [TARGET], _("Unit"): [UNIT or "–"], _("Rows"): [str(len(features))]}
    table_view(_("What to predict"), task).show()
    columns = {
        _("Feature"): list(features),
        _("Holds"): [_("numbers") if name in numbers else _("text") for name in features],
        _("Different values"): list(map(str, features.nunique())),
        _("Missing values"): list(map(str, features.isna().sum())),
    }
    table_view(_("The features"), columns).show()


def show_figures(*names: str) -> None:
    """Show these variables of the student's, with a dash for any that is not filled in."""
    values = {name: read_variable(name).value for name in names}
    columns = {
        name: [f"{value:.6g}" if is_number(value) else "–"] for name, value in values.items()
    }
    table_view(_("Your customer"), columns).show()
