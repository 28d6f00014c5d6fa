"""A teacher's table as a spreadsheet saved it, read as columns of numbers and of text."""

import re
from pathlib import Path

import pandas as pd

from regmetrics.errors import UserError
from regmetrics.kit.names import name_key
from regmetrics.spreadsheets import HEADER_WITHIN_ROWS, Row, read_table

# Marking a class fits every student's model several times.
MOST_ROWS, MOST_COLUMNS = 25_000, 30
_GAP = r"None|(?i:|[-–—?.]+|n[/.]?[ad]\.?|<na>|null|-?nan|[+-]?inf(inity)?|#n/?[ad]|#.+[!?])"
_TOTAL = r"(?i)(grand )?(total(s|es)?|suma?|average|mean|media|mitjana|promedio)\b.*"
# By the decimal mark. A thousands separator has exactly three digits after it.
_NUMBER = {
    mark: rf"[+-]?(([0-9]+|[1-9][0-9]{{0,2}}([{others} '’][0-9]{{3}})+)([{mark}][0-9]*)?"
    rf"|[{mark}][0-9]+)([eE][+-]?[0-9]{{1,2}})?"
    for mark, others in (".,", ",.")
}


def plain(text: str) -> str:
    """On one line, with nothing that a terminal would obey."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def read_cells(path: Path, typed: str) -> tuple[pd.DataFrame, str]:
    """The cells as text, by their line in the file, and the target's name as the file has it."""
    sheet = read_table(path, {"target": [typed]})
    rows = [Row(0, sheet.header), *sheet.rows]

    def likeness_to_header(row: Row) -> tuple[bool, int]:
        names = [*filter(None, map(name_key, row.cells))]
        return len(names) > 1 and name_key(typed) in names, len(names)

    header = max(rows[:HEADER_WITHIN_ROWS], key=likeness_to_header)
    # Messages put a name between backticks.
    names = [plain(cell).replace("`", "'") for cell in header.cells]
    named, typed = [*filter(None, names)], plain(typed).replace("`", "'")
    alike = [typed] if typed in named else [n for n in named if name_key(n) == name_key(typed)]
    if len(alike) != 1:
        choices = ", ".join(map(repr, alike or named[:MOST_COLUMNS])) or "none, as it is empty"
        raise UserError(f"{path.name} has no column {typed!r}; its columns are {choices}.")
    if twice := [name for name in named[: MOST_COLUMNS + 1] if named.count(name) > 1]:
        raise UserError(f"{path.name} has two columns called {twice[0]!r}; rename one.")
    body = [row for row in rows[rows.index(header) + 1 :] if row.cells != header.cells]
    if len(body) > MOST_ROWS or len(named) > MOST_COLUMNS:
        raise UserError(
            f"{path.name} has {len(body):,} rows and {len(named)} columns, and a challenge takes "
            f"up to {MOST_ROWS:,} and {MOST_COLUMNS}; delete some."
        )
    places = [place for place, name in enumerate(names) if name]
    if wide := [row.line for row in body if "".join(row.cells[places[-1] + 1 :]).strip()]:
        raise UserError(
            f"Line {wide[0]} of {path.name} has a cell beyond the last heading; give that column "
            "a heading, or put quotes around any cell that holds a comma."
        )
    values = [[plain("".join(row.cells[at : at + 1])) for at in places] for row in body]
    cells = pd.DataFrame(values, [row.line for row in body], named, dtype=object)
    return cells.mask(cells.apply(lambda column: column.str.fullmatch(_GAP)).astype(bool)), alike[0]


def totals(cells: pd.DataFrame, target: str) -> pd.Series:
    """Which rows sum up the others: those at the end that say so, or whose target is the sum."""
    found = pd.Series(False, cells.index)
    for line, row in cells.tail(3).iterrows():
        labels = [(name, text) for name, text in row.dropna().items() if re.fullmatch(_TOTAL, text)]
        found[line] = any((cells[name] == text).sum() == 1 for name, text in labels)
    for mark in _NUMBER:
        y = _numbers(cells[target][~found], mark).fillna(0)
        if len(y) > 10 and abs(y.iloc[:-1].sum() - y.iloc[-1]) < abs(y.iloc[-1]) / 1000:
            found[y.index[-1]] = True
    return found


def with_numbers(cells: pd.DataFrame, target: str, file: str) -> pd.DataFrame:
    """Each column of numbers as numbers. Where 1.234 could be either, the other columns decide."""
    readings = {name: {mark: _numbers(cells[name], mark) for mark in _NUMBER} for name in cells}
    fitting = {
        name: [mark for mark in _NUMBER if readings[name][mark].count() == cells[name].count()]
        for name in cells
    }
    used = {marks[0] for marks in fitting.values() if len(marks) == 1}
    table = cells.copy()
    for name, marks in fitting.items():
        point, comma = readings[name].values()
        best = max(point, comma, key=pd.Series.count)
        if len(marks) == 2 and not point.equals(comma):
            if len(used) != 1:
                line = (point - comma).abs().gt(0).idxmax()
                raise UserError(
                    f"In {cells[name][line]!r}, on line {line} of {file}, the mark could be for "
                    f"decimals or for thousands; format {name!r} with no thousands separator, "
                    "and with other than three decimals."
                )
            best = readings[name][min(used)]
        strays = cells[name][best.isna()].dropna()
        if strays.empty:
            table[name] = best
        elif name == target or len(strays) < min(best.count(), max(20, best.count() / 20)):
            advice = "correct or empty that cell" if best.count() else "choose a column of numbers"
            raise UserError(
                f"{name!r} must hold numbers, but line {strays.index[0]} of {file} has "
                f"{strays.iloc[0][:40]!r}; {advice}."
            )
    return table


def _numbers(column: pd.Series, mark: str) -> pd.Series:
    """A gap for each cell that is no number with this decimal mark. 5 %, 5 € and (5) are."""
    values, cells = {}, column.dropna().unique()
    endings = {"".join(re.findall(r"(?<=\d) ?[^\W\d]\D*[23]?$", cell)) for cell in cells}
    # An ending that every cell has, as in "5 km", is the column's unit.
    unit = endings.pop() if len(endings) == 1 else ""
    for cell in cells:
        text = re.sub(r" ?[€$£%] ?", "", cell.removesuffix(unit).replace("−", "-"))
        text = re.sub(r"^\((.+)\)$", r"-\1", text)
        if re.fullmatch(_NUMBER[mark], text):
            values[cell] = float(re.sub(rf"[^0-9eE{mark}+-]", "", text).replace(mark, "."))
    return column.map(values).astype(float)
