"""Reading the CSV that a teacher gives: Moodle's worksheet or Canvas's gradebook."""

from collections import Counter
from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.kit.language import N_
from regmetrics.lms.canvas import gradebook as canvas_gradebook
from regmetrics.lms.grades.sheet import GradeSheet
from regmetrics.lms.moodle import worksheet as moodle_worksheet
from regmetrics.sentences import Sentence
from regmetrics.spreadsheets import Table, read_table


def read_columns(path: Path) -> Table:
    table = read_table(path, moodle_worksheet.HEADINGS | canvas_gradebook.HEADINGS)
    if not (is_moodles(table) or {"id", "section"} <= table.columns.keys()):
        cause = N_(
            "{file} is neither a Moodle grading worksheet in English, Spanish or Catalan, with a "
            "column Identifier, nor Canvas's gradebook, with ID and Section."
        )
        raise UserError(Sentence(cause, file=path.name))
    return table


def is_moodles(table: Table) -> bool:
    return "identifier" in table.columns


def read_sheet(table: Table, file: str, assignment: str = "") -> GradeSheet:
    """Canvas's gradebook has a column for every assignment, so it needs one named."""
    if is_moodles(table):
        sheet = moodle_worksheet.read_worksheet(table, file)
    else:
        sheet = canvas_gradebook.read_gradebook(table, file, assignment)
    if not sheet.participants:
        raise UserError(Sentence(N_("{file} lists no participant."), file=file))
    [(number, rows)] = Counter(one.number for one in sheet.participants).most_common(1)
    if rows > 1:
        cause = N_("{file} has more than one row for participant {number}; download it again.")
        raise UserError(Sentence(cause, file=file, number=number))
    return sheet
