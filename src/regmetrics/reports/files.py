"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from regmetrics.files import write_if_changed

# A spreadsheet that splits on semicolons, as Spanish ones do, starts a new cell after each.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+@-])")


def write_csv(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Commas and UTF-8, with the byte-order mark that tells a spreadsheet so."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    write_if_changed(path, text.getvalue().encode("utf-8-sig", errors="replace"))


def as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from reading the cell as a formula."""
    return _FORMULA_START.sub(r"\1'", cell)
