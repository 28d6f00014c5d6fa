"""Moodle's grading worksheet, in English, Spanish or Catalan."""

import re
from dataclasses import dataclass
from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.spreadsheets import Row, Table, read_table

HEADINGS = {
    "identifier": ["Identifier", "Identificador"],
    "name": ["Full name", "Nombre completo", "Nom complet"],
    "group": ["Group", "Grupo", "Grup"],
    "grade": ["Grade", "Calificación", "Qualificació"],
    "maximum": ["Maximum grade", "Calificación máxima", "Qualificació màxima"],
    "scale": ["Scale", "Escala", "Barem"],
    "handed_in": [
        "Last modified (submission)",
        "Última modificación (entrega)",
        "Darrera modificació (tramesa)",
    ],
    "comment": [
        "Feedback comments",
        "Comentarios de retroalimentación",
        "Comentaris de retroacció",
        "Comentaris de retroalimentació",
        "Comentaris de la retroacció",
    ],
}
NUMBER = re.compile(r"[0-9]+([.,][0-9]+)?")


@dataclass(frozen=True)
class Participant:
    """One row. Under anonymous marking `name` is empty."""

    number: str
    name: str
    group: str
    maximum: float
    handed_in: str
    row: Row

    @property
    def label(self) -> str:
        return self.name or f"Participant {self.number}"


@dataclass(frozen=True)
class Worksheet:
    path: Path
    table: Table
    participants: list[Participant]


def read_worksheet(path: Path) -> Worksheet:
    table = read_table(path, HEADINGS)
    if "identifier" not in table.columns:
        raise UserError(
            f"{path} is not a Moodle grading worksheet in English, Spanish or Catalan: "
            "it has no column Identifier."
        )
    if "scale" in table.columns and "maximum" not in table.columns:
        raise UserError(f"{path} grades on a scale; in Moodle, set the grade type to points.")
    if not {"grade", "maximum"} <= table.columns.keys():
        raise UserError(
            f"{path} lacks the column Grade or Maximum grade, as when the assignment uses a "
            "scale or a rubric; in Moodle, set the grade type to points."
        )
    # A spreadsheet's totals and remarks have no participant's number.
    rows = [row for row in table.rows if _number(table, row)]
    participants = [_participant(path, table, row) for row in rows]
    if not participants:
        raise UserError(f"{path} lists no participant.")
    return Worksheet(path, table, participants)


def _number(table: Table, row: Row) -> str:
    found = re.fullmatch(r"\D*([0-9]{1,18})", table.value(row, "identifier"))
    return str(int(found[1])) if found else ""


def _participant(path: Path, table: Table, row: Row) -> Participant:
    text = table.value(row, "maximum")
    maximum = float(text.replace(",", ".")) if NUMBER.fullmatch(text) else 0
    if maximum <= 0 or any(cell.strip() for cell in row.cells[len(table.header) :]):
        cause = "has more cells than the header" if maximum else f"gives {text!r} as the maximum"
        raise UserError(
            f"Line {row.line} of {path} {cause}; use the worksheet as Moodle downloads it, "
            "from an assignment graded in points and not on a scale."
        )
    return Participant(
        number=_number(table, row),
        name=table.value(row, "name"),
        group=table.value(row, "group"),
        maximum=maximum,
        handed_in=table.value(row, "handed_in"),
        row=row,
    )
