import pytest
from support.downloads import bring, notebook, send, submitted
from support.marks import empty_class, read_csv
from support.moodle import row, worksheet

from regmetrics.errors import UserError
from regmetrics.lms.export import upload_files

pytestmark = pytest.mark.quick


@pytest.fixture
def folder(tmp_path):
    """A resit has a notebook of the same name as its original."""
    return empty_class(tmp_path / "class", {"first": "sums", "resit": "sums", "week2": "words"})


def moodle(folder, people, file="sums.ipynb", has_sheet=True, handing_in=None, **options):
    """`people` maps each participant's number to a name and an email address."""
    entries = {
        f"{people[number][0]}_{number}_assignsubmission_file/{file}": str(number)
        for number in handing_in or people
    }
    rows = [row(number, name, email=email) for number, (name, email) in people.items()]
    sheet = worksheet(folder.root.parent / "sheet.csv", rows) if has_sheet else None
    return bring(folder, entries, sheet, **options)


def test_the_notebooks_the_zips_name_or_the_teacher_choose_the_assignment(folder):
    ana = {1: ("Ana", "")}
    assert "for week2" in moodle(folder, ana, "words (1).ipynb", False).summary
    with pytest.raises(UserError, match=r"\(--assignment\), with one of: first, resit, week2"):
        moodle(folder, {2: ("Pau", "")}, has_sheet=False)
    with pytest.raises(UserError, match="has no assignment 'rest'"):
        moodle(folder, ana, assignment="rest")
    assert "for first" in moodle(folder, {3: ("Ana", "")}, name="first.zip").summary
    assert "for resit" in moodle(folder, {4: ("Ana", "")}, assignment="resit").summary
    assert "for first" in moodle(folder, {3: ("Ana", "")}, has_sheet=False).summary


def test_namesakes_keep_their_own_ids_under_the_new_numbers_of_a_resit(folder):
    moodle(folder, {1: ("Joan", "a@x.invalid"), 2: ("Joan", "b@x.invalid")}, assignment="first")
    moodle(folder, {7: ("Joan", "b@x.invalid"), 8: ("Joan", "c@x.invalid")})
    assert submitted(folder) == {
        "joan-1/first/sums.ipynb": "1",
        "joan-2/first/sums.ipynb": "2",
        "joan-2/resit/sums.ipynb": "7",
        "joan-8/resit/sums.ipynb": "8",
    }
    send(folder, {})
    sent = read_csv(folder.root / "moodle/grades.csv")
    assert [one["Identifier"] for one in sent] == ["Participant 7", "Participant 8"]
    bring(folder, None, assignment="first")
    send(folder, {})
    assert read_csv(folder.root / "moodle/grades.csv")[0]["Identifier"] == "Participant 1"


def test_without_addresses_only_a_name_that_nobody_shares_is_the_same_student(folder):
    people = {1: ("Ana", ""), 2: ("Joan", ""), 3: ("Joan", ""), 4: ("Participant", "")}
    moodle(folder, people, handing_in=[1, 2, 4], assignment="first")
    again = {11: ("Ana", ""), 12: ("Joan", ""), 14: ("Participant", "")}
    moodle(folder, again, has_sheet=False, assignment="resit")
    assert folder.students("resit") == ["ana-1", "joan-12", "participant-14"]


def test_the_files_to_upload_are_only_those_of_the_latest_assignment(folder):
    moodle(folder, {1: ("Ana", "")}, assignment="first")
    send(folder, {})
    bring(folder, {"gilana_11_901_words.ipynb": notebook()})
    send(folder, {})
    assert upload_files(folder) == [folder.root / "canvas/grades.csv"]


def test_canvass_gradebook_gives_the_name_by_which_a_heap_finds_its_student(folder):
    sheet = folder.root.parent / "grades.csv"
    sheet.write_text('Student,ID,Section,Sums (5)\nPoints Possible,,,8\n"Gil, Ana",11,,')
    bring(folder, {"gilana_11_901_sums.ipynb": notebook()}, sheet, assignment="first")
    bring(folder, {"sums.ipynb": notebook("Ana Gil")}, assignment="resit")
    assert folder.students("resit") == ["gilana-11"]
