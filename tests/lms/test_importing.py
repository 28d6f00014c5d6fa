import time
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.marks import ASSIGNMENT, empty_class, file_times
from support.moodle import download, row, worksheet

from regmetrics.errors import UserError
from regmetrics.lms import download as download_module
from regmetrics.lms.download import open_download
from regmetrics.lms.hand_in_times import read_time
from regmetrics.lms.importing import import_from_moodle

ANA = "Ana Gil_101_assignsubmission_file/"
PAU = "Pau Roig_102_assignsubmission_file/"


def bring(folder, entries, sheet=None, name="all.zip"):
    return import_from_moodle(folder, download(folder.root.parent / name, entries), sheet)


def submitted(folder):
    root = folder.root / "submitted"
    files = [path for path in root.rglob("*") if path.is_file()]
    return {path.relative_to(root).as_posix(): path.read_text() for path in files}


def names(folder):
    with folder.gradebook() as gradebook:
        return {student.id: student.first_name for student in gradebook.students}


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
    lines = bring(folder, {ANA + "a": "x", "Pau_102_assignsubmission_onlinetext/text.html": "hi"})
    assert folder.students(ASSIGNMENT) == ["ana-gil-101"]
    assert lines[1].endswith("only text typed into Moodle (1): Pau")


def test_work_that_a_later_download_lacks_is_kept_and_mentioned(folder):
    bring(folder, {ANA + "a": "x"})
    assert bring(folder, {PAU + "a": "y"})[1].endswith("earlier work stands (1): Ana Gil")
    assert len(submitted(folder)) == 2


def test_a_later_download_updates_only_what_changed_and_keeps_the_old_work(folder):
    bring(folder, {ANA + "a": "same", PAU + "old": "first"})
    before = file_times(folder.root / "submitted" / "ana-gil-101")
    renamed = PAU.replace("Roig", "Roig Sanz")
    lines = bring(folder, {ANA.replace("/", "_") + "a": "same", renamed + "new": "second"})
    assert "1 of 2" in lines[0]
    assert file_times(folder.root / "submitted" / "ana-gil-101") == before
    assert submitted(folder) == {"ana-gil-101/week1/a": "same", "pau-roig-102/week1/new": "second"}
    assert (folder.root / "moodle/replaced/102/1/old").read_text() == "first"


PARTS = st.sampled_from(["..", ".", "", "a", "A", "a.", "2-a", "C:", "x" * 300, "é\n", "\\"])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sets(st.lists(PARTS, max_size=4).map(lambda parts: "/".join([*parts, "a"])), min_size=1))
def test_every_file_arrives_inside_the_students_folder(tmp_path_factory, paths):
    scratch = tmp_path_factory.mktemp("paths")
    entries = {ANA + path: str(index) for index, path in enumerate(sorted(paths))}
    with open_download(download(scratch / "all.zip", entries), 1) as opened:
        opened.unpack(opened.uploads[0], scratch / "ana")
    arrived = [path.read_text() for path in (scratch / "ana").rglob("*") if path.is_file()]
    assert sorted(arrived) == sorted(entries.values())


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
        (lambda path: download(path, {"sums.ipynb": "x"}), "no file named as Moodle"),
        (lambda path: download(path, {ANA + "a": bytes(2**20 + 1)}), "'Ana Gil' are past the"),
        (lambda path: download(path, {f"{ANA}{n}": "" for n in range(11)}), "and 10 files"),
        (damaged, "damaged"),
    ],
)
def test_a_bad_download_is_refused_before_anything_is_written(folder, monkeypatch, make, cause):
    monkeypatch.setattr(download_module, "MAX_FILES", 10)
    folder.settings.submission_mb = 1
    make(path := folder.root.parent / "all.zip")
    before = file_times(folder.root)
    with pytest.raises(UserError, match=cause):
        import_from_moodle(folder, path, None)
    assert file_times(folder.root) == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Identifier,Full name,Grade,Maximum grade\nParticipant 901,Ana Gil,,10", "another assign"),
        ("Identifier,Full name,Grade,Maximum grade\nParticipant 101,Eva Mas,,10", "another assign"),
        ('Identifier,Grade,Scale\nParticipant 101,,"Fail\nPass"', "on a scale"),
        ("Identifier,Grade,Maximum grade\nParticipant 101,,Pass", "Line 2 .* 'Pass'"),
        ("Identifier,Grade,Maximum grade\nParticipant 101,7,5,10", "more cells"),
        ("Identifier,Full name\nParticipant 101,Ana Gil", "lacks the column"),
        ("First name,Last name\nAna,Gil", "not a Moodle grading worksheet"),
        ("PK\x03\x04\0\0", "save it as CSV"),
        ("", "not a Moodle grading worksheet"),
    ],
)
def test_a_bad_worksheet_is_refused_before_anything_is_written(folder, text, cause):
    (sheet := folder.root.parent / "sheet.csv").write_text(text)
    before = file_times(folder.root)
    with pytest.raises(UserError, match=cause):
        bring(folder, {ANA + "a": "x"}, sheet)
    assert file_times(folder.root) == before


def test_the_notebooks_or_the_zips_name_choose_among_several_assignments(tmp_path):
    folder = empty_class(tmp_path / "class", {"week1": "sums", "week2": "words"})
    bring(folder, {ANA + "words.ipynb": "x"})
    with pytest.raises(UserError, match="one of: week1, week2"):
        bring(folder, {PAU + "all.zip": "y"})
    bring(folder, {PAU + "all.zip": "y"}, name="week1.zip")
    assert set(submitted(folder)) == {"ana-gil-101/week2/words.ipynb", "pau-roig-102/week1/all.zip"}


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
    assert read_time("Friday, 1 January 2027, 12:05 AM") == datetime(2026, 12, 31, 23, 5, 0, 0, UTC)
    assert read_time("01/02/2027 10:00") is None
