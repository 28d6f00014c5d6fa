import time
from datetime import datetime
from zipfile import ZIP_BZIP2, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.downloads import bring, names, submitted
from support.marks import ASSIGNMENT, file_times
from support.moodle import download, row, worksheet

from regmetrics.errors import UserError
from regmetrics.lms.downloads import archive as archive_module
from regmetrics.lms.downloads.archive import open_archive
from regmetrics.lms.downloads.recognising import NOT_NAMED_SO, ONLY_TEXT, sort_download
from regmetrics.lms.grades.sheet import read_number
from regmetrics.lms.importing.steps import NOT_IN_DOWNLOAD, import_files
from regmetrics.lms.moodle.status import DRAFT, NO_SUBMISSION, REOPENED, read_status, read_time

pytestmark = pytest.mark.quick

ANA = "Ana Gil_101_assignsubmission_file/"
PAU = "Pau Roig_102_assignsubmission_file/"


@pytest.mark.parametrize(
    ("entry", "student", "name"),
    [
        ("Núria Pérez_101_assignsubmission_file_/", "nuria-perez-101", "Núria Pérez"),
        ("Núria Pérez_101_assignsubmission_file/", "nuria-perez-101", "Núria Pérez"),
        ("Núria Pérez_101_assignsubmission_file_", "nuria-perez-101", "Núria Pérez"),
        ("zipped again/Ana_101_assignsubmission_file/", "ana-101", "Ana"),
        ("zipped again\\Ana_101_assignsubmission_file\\", "ana-101", "Ana"),
        ("Participante_101_assignsubmission_file/", "participante-101", "Participante 101"),
        ("G 2-Ana_101_assignsubmission_file_/", "g-2-ana-101", "G 2-Ana"),
        ("Ana_2_Gil_7_101_assignsubmission_file_", "ana-2-gil-7-101", "Ana_2_Gil_7"),
        ("李华_101_assignsubmission_file/", "participant-101", "李华"),
    ],
)
def test_every_layout_of_the_download(folder, entry, student, name):
    bring(folder, {f"{entry}sums.ipynb": "work", f"__MACOSX/{entry}._sums.ipynb": "junk"})
    assert submitted(folder) == {f"{student}/{ASSIGNMENT}/sums.ipynb": "work"}
    assert names(folder) == {student: name}


def test_namesakes_are_kept_apart(folder):
    bring(folder, {f"Ana Gil_{number}_assignsubmission_file/a": f"{number}" for number in (1, 2)})
    assert submitted(folder) == {"ana-gil-1/week1/a": "1", "ana-gil-2/week1/a": "2"}


def test_a_file_name_cannot_claim_another_participant_or_an_earlier_time(folder):
    flat = ANA.replace("/", "_")
    bring(folder, {flat + PAU.replace("/", "_") + "a": "x", flat + "timestamp.txt": "2001-01-01"})
    assert folder.students(ASSIGNMENT) == ["ana-gil-101"]
    assert not list(folder.root.rglob("timestamp.txt"))


def test_text_typed_into_moodle_is_mentioned_and_not_graded(folder):
    reading = bring(
        folder,
        {ANA + "a": "x", "stray.ipynb": "", "Pau_102_assignsubmission_onlinetext/text.html": "hi"},
    )
    assert folder.students(ASSIGNMENT) == ["ana-gil-101"]
    assert reading.remarks == {ONLY_TEXT: ["Pau"], NOT_NAMED_SO: ["stray.ipynb"]}


def test_work_that_a_later_download_lacks_is_kept_and_mentioned(folder):
    bring(folder, {ANA + "a": "x"})
    assert bring(folder, {PAU + "a": "y"}).remarks == {NOT_IN_DOWNLOAD: ["Ana Gil"]}
    assert len(submitted(folder)) == 2


def test_a_later_download_updates_only_what_changed_and_keeps_the_old_work(folder):
    bring(folder, {ANA + "a": "same", PAU + "old": "first"})
    before = file_times(folder.root / "submitted" / "ana-gil-101")
    renamed = PAU.replace("Roig", "Roig Sanz")
    reading = bring(folder, {ANA.replace("/", "_") + "a": "same", renamed + "new": "second"})
    assert reading.summary.endswith("for week1. Students or groups found: 2.")
    assert file_times(folder.root / "submitted" / "ana-gil-101") == before
    assert submitted(folder) == {"ana-gil-101/week1/a": "same", "pau-roig-102/week1/new": "second"}
    assert (folder.root / "moodle/replaced/102/1/old").read_text() == "first"


PARTS = st.sampled_from(["..", ".", "", "a", "A", "a.", "2-a", "C:", "x" * 300, "é\n", "\\"])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sets(st.lists(PARTS, max_size=4).map(lambda parts: "/".join([*parts, "a"])), min_size=1))
def test_every_file_arrives_inside_the_students_folder(tmp_path_factory, paths):
    scratch = tmp_path_factory.mktemp("paths")
    entries = {ANA + path: str(index) for index, path in enumerate(sorted(paths))}
    with open_archive(download(scratch / "all.zip", entries)) as archive:
        archive.unpack(sort_download(archive, 1, ()).uploads[0], scratch / "ana")
    arrived = [path.read_text() for path in (scratch / "ana").rglob("*") if path.is_file()]
    assert sorted(arrived) == sorted(entries.values())


def test_one_student_past_the_size_limit_is_left_out_and_named(folder):
    folder.settings.submission_mb = 1
    reading = bring(folder, {ANA + "a": bytes(2**20 + 1), PAU + "a": "x"})
    assert submitted(folder) == {"pau-roig-102/week1/a": "x"}
    [(remark, who)] = reading.remarks.items()
    assert "limit of 1 MB" in remark and who == ["Ana Gil"]


def unbounded(path):
    with ZipFile(path, "w", ZIP_BZIP2) as archive:
        archive.writestr(ANA + "a", "x")


def damaged(path):
    with ZipFile(path, "w") as archive:
        archive.writestr(ANA + "a", "sound")
        archive.writestr(PAU + "a", "original")
    path.write_bytes(path.read_bytes().replace(b"original", b"0riginal"))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "There is no file"),
        (lambda path: path.write_text("Identifier,Grade"), "not a zip"),
        (lambda path: download(path, {"essay.pdf": "x"}), "holds no notebook"),
        (lambda path: path.mkdir(), "is a folder"),
        (unbounded, "damaged"),
        (lambda path: download(path, {ANA + "a": bytes(2**20 + 1)}), "Ana Gil are past the"),
        (lambda path: download(path, {f"{ANA}{n}": "" for n in range(11)}), "and 10 files"),
        (damaged, "damaged"),
    ],
)
def test_a_bad_download_is_refused_before_anything_is_written(folder, monkeypatch, make, cause):
    monkeypatch.setattr(archive_module, "MAX_FILES", 10)
    folder.settings.submission_mb = 1
    make(path := folder.root.parent / "all.zip")
    before = file_times(folder.root)
    with pytest.raises(UserError, match=cause):
        import_files(folder, path)
    assert file_times(folder.root) == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Identifier,Full name,Grade,Maximum grade\nParticipant 901,Ana Gil,,10", "another assign"),
        ("Identifier,Full name,Grade,Maximum grade\nParticipant 101,Eva Mas,,10", "another assign"),
        ('Identifier,Grade,Scale\nParticipant 101,,"Fail\nPass"', "on a scale"),
        ("Identifier,Grade,Maximum grade\nParticipant 101,,Pass", "Line 2 .* “Pass”"),
        ("Identifier,Grade,Maximum grade" + "\nParticipant 101,,10" * 2, "more than one row"),
        ("Identifier,Status,Grade,Maximum grade\nParticipant 101,Draft,,10", "such as drafts"),
        ("Student,ID,Section,week1 (5)\nPoints Possible,,,8\nAna,101,,", "another assign"),
        ("Identifier,Grade,Maximum grade\nParticipant 101,7,5,10", "more cells"),
        ("Identifier,Full name\nParticipant 101,Ana Gil", "lacks the column"),
        ("First name,Last name\nAna,Gil", "neither a Moodle grading worksheet"),
        ("PK\x03\x04\0\0", "save it as CSV"),
        ("", "neither a Moodle grading worksheet"),
    ],
)
def test_a_bad_worksheet_is_refused_before_anything_is_written(folder, text, cause):
    (sheet := folder.root.parent / "sheet.csv").write_text(text)
    before = file_times(folder.root)
    with pytest.raises(UserError, match=cause):
        bring(folder, {ANA + "a": "x"}, sheet)
    assert file_times(folder.root) == before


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
def test_the_status_is_read_in_each_language(text, held, minutes_late):
    status = read_status(text)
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
def test_an_extension_is_read_in_each_language(text):
    status = read_status(text)
    assert (status.seconds_late, status.extension) == (0, datetime(2027, 1, 3, 22, 59))


def test_a_grade_is_read_as_any_spreadsheet_writes_it():
    spellings = ["1250.5", "1250,50", "1.250,50", "1,250.50", "1.2505E+03"]
    assert {read_number(text) for text in spellings} == {1250.5}
    assert {read_number(text) for text in ["", "EX", "inf", "-1", "1,2,3"]} == {None}
