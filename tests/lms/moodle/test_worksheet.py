import time
from datetime import datetime

import pytest
from support.downloads import bring, submitted
from support.marks import ASSIGNMENT
from support.moodle import row, worksheet

from regmetrics.lms.grades.sheet import read_number
from regmetrics.lms.moodle.status import DRAFT, NO_SUBMISSION, REOPENED, read_time
from regmetrics.lms.systems import read_sheet

pytestmark = pytest.mark.quick

ANA = "Ana Gil_101_assignsubmission_file/"


def read_row(tmp_path, **cells):
    sheet = worksheet(tmp_path / "sheet.csv", [row(1, "Ana", **cells)])
    return read_sheet(sheet, ASSIGNMENT).participants[0]


@pytest.fixture
def in_valencia(monkeypatch):
    monkeypatch.setenv("TZ", "Europe/Madrid")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.usefixtures("in_valencia")
@pytest.mark.parametrize(
    "text",
    [
        "Monday, 5 April 2027, 11:58 PM",
        "Monday, April 5, 2027, 11:58\N{NARROW NO-BREAK SPACE}PM",
        "lunes, 5 de abril de 2027, 23:58",
        "dilluns, 5 d’abril 2027, 23:58",
    ],
)
def test_the_worksheet_gives_the_time_of_hand_in(folder, text):
    sheet = worksheet(folder.root.parent / "sheet.csv", [row(101, "Ana Gil", time=text)])
    bring(folder, {ANA + "a": "x"}, sheet)
    assert submitted(folder)["ana-gil-101/week1/timestamp.txt"] == "2027-04-05 21:58:00.000000 UTC"


@pytest.mark.usefixtures("in_valencia")
def test_midnight_is_read_and_an_ambiguous_date_is_not():
    assert read_time("Friday, 1 January 2027, 12:05 AM") == datetime(2026, 12, 31, 23, 5)
    assert read_time("01/02/2027 10:00") is None


@pytest.mark.parametrize(
    ("text", "held", "minutes_late"),
    [
        ("Submitted for grading -  - ", "", 0),
        ("Submitted for grading - 13 hours 3 mins late - Graded - resubmitted -  - ", "", 783),
        ("Submitted for grading – 1 day 2 hours late – Graded", "", 1560),
        ("Submitted for grading—1\xa0day 2 hours late", "", 1560),
        ("Submitted for grading â€“ 2 hours late", "", 120),
        ("Enviado para calificar - Plazo ampliado hasta: 4 diciembre 2027, 13:00 horas", "", 0),
        ("Submitted for grading - 30 secs late - Not marked", "", 0.5),
        ("Enviado para calificar - 2 días 1 hora después - Calificado -  - ", "", 2940),
        ("Enviado para calificar - 1 año después -  - ", "", 525600),
        ("S'ha tramès per qualificar - 1 dia 2 hores tard -  - ", "", 1560),
        ("S’ha tramés per a qualificar - 5 minuts 30 segons tard", "", 5.5),
        ("Draft (not submitted) - Graded -  - ", DRAFT, None),
        ("Borrador (no enviado) -  - ", DRAFT, None),
        ("Esborrany (no s'ha tramès la versió definitiva) -  - ", DRAFT, None),
        ("Reopened - 13 hours 3 mins late -  - ", REOPENED, None),
        ("Reabierto -  - ", REOPENED, None),
        ("Reoberta -  - ", REOPENED, None),
        ("No submission - Assignment is overdue by: 13 hours -  - ", NO_SUBMISSION, None),
        ("Sin entrega - La Tarea está retrasada por: 13 horas 1 minutos", NO_SUBMISSION, None),
        ("No s'ha tramès - La tasca ha vençut fa: 13 hores -  - ", NO_SUBMISSION, None),
        ("A wording of the site's own - 2 hours late", "", None),
    ],
)
def test_the_status_is_read_in_each_language(tmp_path, text, held, minutes_late):
    status = read_row(tmp_path, status=text)
    assert status.held == held
    assert status.seconds_late == (minutes_late and minutes_late * 60)


@pytest.mark.usefixtures("in_valencia")
@pytest.mark.parametrize(
    "text",
    [
        "Submitted for grading - Extension granted until: Sunday, 3 January 2027, 11:59 PM -  - ",
        "Enviado para calificar - Plazo ampliado hasta: domingo, 3 de enero de 2027, 23:59 -  - ",
        "S'ha tramès per qualificar - Pròrroga concedida fins: diumenge, 3 de gener 2027, 23:59",
    ],
)
def test_an_extension_is_read_in_each_language(tmp_path, text):
    status = read_row(tmp_path, status=text)
    assert (status.seconds_late, status.extension) == (0, datetime(2027, 1, 3, 22, 59))


def test_a_grade_is_read_as_any_spreadsheet_writes_it():
    spellings = ["1250.5", "1250,50", "1.250,50", "1,250.50", "1.2505E+03"]
    assert {read_number(text) for text in spellings} == {1250.5}
    assert {read_number(text) for text in ["", "EX", "inf", "-1", "1,2,3"]} == {None}


def test_an_accent_saved_apart_from_its_letter_is_joined_to_it(tmp_path):
    assert read_row(tmp_path, group="Nu\N{COMBINING ACUTE ACCENT}ria").group == "Núria"
