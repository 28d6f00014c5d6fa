from contextlib import closing
from zipfile import ZIP_BZIP2, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.downloads import bring, names, submitted
from support.marks import ASSIGNMENT, file_times
from support.moodle import download

from regmetrics.errors import UserError
from regmetrics.lms.downloads import archive as archive_module
from regmetrics.lms.downloads.archive import Archive
from regmetrics.lms.importing.apply import import_files
from regmetrics.lms.importing.plan import NOT_IN_DOWNLOAD
from regmetrics.lms.systems import NOT_NAMED_SO, ONLY_TEXT, read_download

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
    assert reading.notes == {ONLY_TEXT: ["Pau"], NOT_NAMED_SO: ["stray.ipynb"]}


def test_work_that_a_later_download_lacks_is_kept_and_mentioned(folder):
    bring(folder, {ANA + "a": "x"})
    assert bring(folder, {PAU + "a": "y"}).notes == {NOT_IN_DOWNLOAD: ["Ana Gil"]}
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
    with closing(Archive(download(scratch / "all.zip", entries), 1)) as archive:
        archive.unpack(read_download(archive).uploads[0], scratch / "ana")
    arrived = [path.read_text() for path in (scratch / "ana").rglob("*") if path.is_file()]
    assert sorted(arrived) == sorted(entries.values())


def test_one_student_past_the_size_limit_is_left_out_and_named(folder):
    folder.settings.submission_mb = 1
    reading = bring(folder, {ANA + "a": bytes(2**20 + 1), PAU + "a": "x"})
    assert submitted(folder) == {"pau-roig-102/week1/a": "x"}
    [(note, who)] = reading.notes.items()
    assert "limit of 1 MB" in note and who == ["Ana Gil"]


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
