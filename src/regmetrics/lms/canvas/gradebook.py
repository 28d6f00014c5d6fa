"""Canvas's gradebook, as Grades > Export gives it and Grades > Import takes it."""

import re
from dataclasses import replace

from regmetrics.kit.language import N_
from regmetrics.kit.names import name_key
from regmetrics.lms.grades.sheet import GradeSheet, Participant, read_number
from regmetrics.spreadsheets import Row, Spreadsheet

# Canvas translates none of these.
HEADINGS = {
    "student": ["Student"],
    "last": ["LastName"],
    "first": ["FirstName"],
    "id": ["ID"],
    "login": ["SIS Login ID"],
    "section": ["Section"],
}
POINTS_POSSIBLE = "Points Possible"
# Whoever uses Student View adds this student, whose login is a hash in any language.
_TEST_STUDENT, _TEST_LOGIN = "Test Student", re.compile(r"[0-9a-f]{40}")
_TITLE_AND_ID = re.compile(r"(?s)(.*\S)\s*\([0-9]+\)")


def read_gradebook(table: Spreadsheet, assignment: str) -> GradeSheet:
    """The one column that is `assignment`'s becomes the table's "grade"."""
    column = _column(table, assignment)
    table = replace(table, columns=table.columns | {"grade": column})
    points = [row for row in table.rows if name_key(POINTS_POSSIBLE) in map(name_key, row.cells)]
    if not (maximum := points and read_number(table.value(points[0], "grade"))):
        cause = N_("{file} gives no Points Possible for {column}; in Canvas, grade it in points.")
        raise table.refusal(cause, column=table.header[column])
    rows = [row for row in table.rows if _id(table, row)]
    participants = [_participant(table, row, maximum) for row in rows]
    return GradeSheet("canvas", table, participants)


def _column(table: Spreadsheet, assignment: str) -> int:
    titles = {
        place: found[1]
        for place, heading in enumerate(table.header)
        if (found := _TITLE_AND_ID.fullmatch(heading.strip()))
    }
    named = [place for place, title in titles.items() if name_key(title) == name_key(assignment)]
    if len(places := named or list(titles)) != 1:
        cause = N_(
            "{file} has no one column for {assignment}; in a spreadsheet, delete the columns of "
            "the other assignments and save it as CSV."
        )
        raise table.refusal(cause, assignment=assignment)
    return places[0]


def _id(table: Spreadsheet, row: Row) -> str:
    found = re.fullmatch(r"0*([0-9]{1,18})([.,]0+)?", table.value(row, "id"))
    return found[1] if found else ""


def _participant(table: Spreadsheet, row: Row, maximum: float) -> Participant:
    table.require_width(row)
    last, _comma, first = table.value(row, "student").partition(",")
    name = f"{first or table.value(row, 'first')} {last or table.value(row, 'last')}".strip()
    number, grade = _id(table, row), table.value(row, "grade")
    is_test = name == _TEST_STUDENT or bool(_TEST_LOGIN.fullmatch(table.value(row, "login")))
    return Participant("canvas", number, name, grade, maximum, row, is_test_student=is_test)
