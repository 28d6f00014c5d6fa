"""Moodle's grading worksheet, in English, Spanish or Catalan."""

import re
from functools import partial

from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.lms.grades.sheet import GradeSheet, Participant, read_number
from regmetrics.lms.moodle import status
from regmetrics.spreadsheets import Row, Spreadsheet

HEADINGS = {
    "identifier": ["Identifier", "Identificador"],
    "name": ["Full name", "Nombre completo", "Nom complet"],
    "email": ["Email address", "Dirección de correo", "Adreça electrònica"],
    "status": ["Status", "Estado", "Estatus", "Estat"],
    "group": ["Group", "Grupo", "Grup"],
    "grade": ["Grade", "Calificación", "Qualificació"],
    "maximum": ["Maximum grade", "Calificación máxima", "Qualificació màxima"],
    "scale": ["Scale", "Escala", "Barem"],
    "changeable": [
        "Grade can be changed",
        "La calificación puede ser cambiada",
        "Es pot canviar la qualificació",
    ],
    "graded_at": [
        "Last modified (grade)",
        "Última modificación (calificación)",
        "Darrera modificació (qualificació)",
    ],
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


def read_worksheet(table: Spreadsheet, assignment: str) -> GradeSheet:
    if "scale" in table.columns and "maximum" not in table.columns:
        raise table.refusal(
            N_("{file} grades on a scale; in Moodle, set the grade type to points.")
        )
    if not {"grade", "maximum"} <= table.columns.keys():
        cause = N_(
            "{file} lacks the column Grade or Maximum grade, as when the assignment uses a "
            "scale or a rubric; in Moodle, set the grade type to points."
        )
        raise table.refusal(cause)
    # A spreadsheet's totals and remarks have no participant's number.
    rows = [row for row in table.rows if _number(table, row)]
    return GradeSheet("moodle", table, [_participant(table, row) for row in rows])


def _number(table: Spreadsheet, row: Row) -> str:
    found = re.fullmatch(r"\D*([0-9]{1,18})", table.value(row, "identifier"))
    return str(int(found[1])) if found else ""


def _participant(table: Spreadsheet, row: Row) -> Participant:
    cell = partial(table.value, row)
    table.require_width(row)
    if not (maximum := read_number(cell("maximum"))):
        cause = N_(
            "Line {line} of {file} gives “{text}” as the maximum; use the worksheet as Moodle "
            "downloads it, from an assignment graded in points."
        )
        raise table.refusal(cause, line=row.line, text=cell("maximum"))
    return Participant(
        system="moodle",
        number=_number(table, row),
        name=cell("name"),
        grade=cell("grade"),
        maximum=maximum,
        row=row,
        email=cell("email").casefold(),
        group=cell("group"),
        comment=cell("comment"),
        held=status.why_held(cell("status")),
        seconds_late=status.seconds_late(cell("status")),
        extension=status.read_time(cell("status")),
        is_resubmitted=status.is_resubmitted(cell("status")),
        handed_in=status.read_time(cell("handed_in")),
        graded_at=status.read_time(cell("graded_at")),
        is_locked=name_key(cell("changeable")) == "no",
    )
