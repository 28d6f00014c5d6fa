"""The files that put a table into the challenge: the students' rows, and those kept back."""

import json
import re
from importlib import import_module
from pathlib import Path

import pandas as pd

from regmetrics.authoring.own_data.giveaways import giveaway
from regmetrics.authoring.own_data.reading import plain, read_cells, totals, with_numbers
from regmetrics.course.own_answers import SAMPLE_NAME, sitting_as
from regmetrics.errors import UserError
from regmetrics.grading.assignment import LARGEST_GUARDED
from regmetrics.kit import subject
from regmetrics.spreadsheets import as_text

# With fewer, chance explains nearly any estimate, and so an honest one cannot be told.
FEWEST_ROWS = 300
# The grader sends a model only so many values and letters at once. And the model answer makes a
# column of each different text, up to 30, which takes time.
MOST_LETTERS = MOST_TEXTS = 140
_ID = re.compile(r"(?i)(.*[\W_])?(id|code|codi|c[oó]digo)([\W_].*)?|.*(?-i:[a-z]I[dD])")


def challenge_files(path: Path, typed: str, unit: str) -> tuple[dict[str, bytes], list[str]]:
    """The files, by their place in the assignment, and what to tell the teacher."""
    cells, target = read_cells(path, typed)
    dropped = {"with no target": cells[target].isna(), "of totals": totals(cells, target)}
    dropped["with only a target"] = cells.count(axis=1) < 2
    reasons = pd.DataFrame(dropped).loc[lambda rows: rows.any(axis=1)].idxmax(axis=1)
    cells = cells.drop(reasons.index)
    table = with_numbers(cells, target, path.name)
    distinct = table.drop_duplicates()
    useless = {n: why for n in table if n != target and (why := _why_useless(n, distinct[n]))}
    table = table.drop(columns=list(useless)).drop_duplicates()
    if len(table.columns) < 2 and len(distinct) >= FEWEST_ROWS:
        raise UserError(f"{path.name} has no feature, only ids or free text; add some columns.")
    # A row's side follows from its content, so another challenge on this table keeps it back too.
    lots = pd.util.hash_pandas_object(table[sorted(table)].map(str), index=False).sort_values()
    table, is_hidden = table.loc[lots.index], lots % 5 < 2
    _require_usable(table, target, path.name)
    digits = cells[[target, *useless]].replace(r"\D", "", regex=True)
    copies = [name for name in useless if (digits[name] == digits[target]).mean() > 0.9]
    if names := copies[:1] or giveaway(table, target):
        raise UserError(
            f"{target!r} can be worked out from {' and '.join(map(repr, names))}, so there is "
            f"nothing to predict; delete {'those columns' if names[1:] else 'that column'} "
            f"from {path.name}."
        )
    said = [f"Dropped the column {name!r}: {why}." for name, why in useless.items()]
    said += [f"Dropped rows {why}: {count}." for why, count in reasons.value_counts().items()]
    if repeated := len(cells) - len(table):
        said.append(f"Dropped rows that repeat another: {repeated}.")
    said.append(
        f"Students predict {target!r} from {', '.join(map(repr, table.columns.drop(target)))}. "
        f"They get {(~is_hidden).sum()} rows, and {is_hidden.sum()} are kept back."
    )
    table = table.map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)

    def as_csv(rows: pd.DataFrame) -> bytes:
        rows = rows.rename(columns=as_text)
        return str(rows.to_csv(index=False, float_format="%.12g", lineterminator="\n")).encode()

    if len(hidden := as_csv(table[is_hidden])) >= LARGEST_GUARDED:
        raise UserError(f"{path.name} is too large to keep back; use fewer rows or decimals.")
    about = {"target": as_text(target), "unit": plain(unit)}
    settings = "".join(f"{key} = {json.dumps(about[key], ensure_ascii=False)}\n" for key in about)
    return {
        "subject/challenge/table.toml": settings.encode(),
        "subject/challenge/rows.csv": as_csv(table[~is_hidden]),
        "hidden-rows.csv": hidden,
    }, said


def weak_features(source: Path) -> list[str]:
    """What to tell the teacher if the best constant is under the last bar, for some customers."""
    with sitting_as(SAMPLE_NAME, source / subject.FOLDER):
        table, scoring = map(
            import_module, ("subject.challenge", "subject.checks.challenge_scoring")
        )
        known, hidden = table.rows(), table.read(source / "hidden-rows.csv")
        for customer in (scoring.Customer(1, 7), scoring.Customer(7, 1)):
            constant = known[table.TARGET].quantile(customer.alpha)
            cost = customer.mean_cost(hidden[table.TARGET], constant)
            if cost < scoring.bars(customer, known, hidden)[-1]:
                return [
                    "The features say so little that a constant can earn all the model's points; "
                    "for a real challenge, use more rows or better features."
                ]
    return []


def _why_useless(name: str, column: pd.Series) -> str:
    values = column.dropna()
    if len(values) < 20 or column.nunique(dropna=False) < 2:
        return "it is nearly empty, or always the same"
    if values.dtype == float:
        is_id = _ID.fullmatch(name) or values.sort_values().diff().median() <= 2
        is_unique = values.nunique() > max(0.95 * len(column), 100) and (values % 1 == 0).all()
        return "it is an id" if is_id and is_unique else ""
    is_free = values.nunique() > len(values) / 2 or values.str.len().mean() > 50
    return "it holds ids, dates or free text" if is_free else ""


def _require_usable(table: pd.DataFrame, target: str, file: str) -> None:
    if len(table) < FEWEST_ROWS:
        raise UserError(
            f"{file} has {len(table)} different rows with a target, and fair marks need "
            f"{FEWEST_ROWS}; use a longer table."
        )
    # Every customer's best constant must differ from the median. The margin is for the split.
    low, median, high = table[target].quantile([0.2, 0.5, 0.8])
    if median in (low, high):
        raise UserError(
            f"{target!r} is {median:g} in {(table[target] == median).mean():.0%} of the rows, too "
            "many for the customers' prices to matter; choose a target that varies more."
        )
    texts = [table[name] for name in table.select_dtypes(exclude="number")]
    letters = sum(column.str.len().fillna(0).mean() for column in texts)
    if letters > MOST_LETTERS or sum(min(30, each.nunique()) for each in texts) > MOST_TEXTS:
        raise UserError(
            f"{file} has more text than a challenge takes, which is {MOST_LETTERS} letters a row "
            f"and {MOST_TEXTS} categories in all; delete some columns of text."
        )
