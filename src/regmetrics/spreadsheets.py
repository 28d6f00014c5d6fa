"""Reading CSV as people and spreadsheets save it, and writing CSV that they open as meant."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from regmetrics.errors import UserError
from regmetrics.files import write_if_changed
from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.sentences import Sentence

MAX_MB = 20
DELIMITERS = ",;\t|"
# A title or a "sep=;" line may stand above the header.
HEADER_WITHIN_ROWS = 20
# A spreadsheet that splits on semicolons, as Spanish ones do, starts a new cell after each.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+@-])")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Spreadsheet:
    """`columns` maps the key of each column that was found to its place in a row."""

    file: str
    header: list[str]
    columns: dict[str, int]
    rows: list[Row]

    def value(self, row: Row, key: str) -> str:
        """A cell without the space around it, or "" if the table has no such column."""
        return row.cells[self.columns[key]].strip() if key in self.columns else ""

    def require_width(self, row: Row) -> None:
        """A decimal comma without quotes moves every later cell one column on."""
        if any(cell.strip() for cell in row.cells[len(self.header) :]):
            cause = N_("Line {line} of {file} has more cells than the header; download it again.")
            raise self.refusal(cause, line=row.line)

    def refusal(self, template: str, **values: Any) -> UserError:
        return UserError(Sentence(template, file=self.file, **values))


def read_table(path: Path, headings: Mapping[str, Iterable[str]]) -> Spreadsheet:
    """The rows that are not blank, below the header that holds most of `headings`.

    `headings` gives each key the names that its column may have; case, accents, spacing and
    punctuation do not count. Rows are padded to the header's width. In a file with none of the
    names, `header` and `columns` are empty and every row is returned.
    """
    keys = {name_key(name): key for key, names in headings.items() for name in names}
    text = _read_text(path)

    def fit(delimiter: str) -> tuple[int, int]:
        start = _table(path.name, list(islice(_rows(text, delimiter), HEADER_WITHIN_ROWS)), keys)
        return len(start.columns), sum(len(row.cells) > 1 for row in start.rows)

    try:
        return _table(path.name, list(_rows(text, max(DELIMITERS, key=fit))), keys)
    except csv.Error as error:
        cause = N_("{file} cannot be read as CSV: {cause}.")
        raise UserError(Sentence(cause, file=path.name, cause=str(error))) from error


def write_csv(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Commas and UTF-8, with the byte-order mark that tells a spreadsheet so."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    write_if_changed(path, text.getvalue().encode("utf-8-sig", errors="replace"))


def as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from reading the cell as a formula."""
    return _FORMULA_START.sub(r"\1'", cell)


def _read_text(path: Path) -> str:
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    if path.stat().st_size > MAX_MB * 2**20:
        cause = N_("{file} is larger than the {megabytes} MB that a CSV file may be.")
        raise UserError(Sentence(cause, file=path.name, megabytes=MAX_MB))
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        cause = N_("{file} is not a CSV file; in your spreadsheet, save it as CSV.")
        raise UserError(Sentence(cause, file=path.name))
    # macOS may save an accent apart from its letter.
    return unicodedata.normalize("NFC", text)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_MB * 2**20)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    return (Row(reader.line_num, cells) for cells in reader if "".join(cells).strip())


def _table(file: str, rows: list[Row], keys: dict[str, str]) -> Spreadsheet:
    found = [_columns(row, keys) for row in rows[:HEADER_WITHIN_ROWS]]
    columns = max(found, key=len, default={})
    if not columns:
        return Spreadsheet(file, [], {}, rows)
    header, *body = rows[found.index(columns) :]
    padded = [
        Row(row.line, row.cells + [""] * (len(header.cells) - len(row.cells))) for row in body
    ]
    return Spreadsheet(file, header.cells, columns, padded)


def _columns(row: Row, keys: dict[str, str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for place, cell in enumerate(row.cells):
        if key := keys.get(name_key(cell)):
            columns.setdefault(key, place)
    return columns
