import io
from dataclasses import replace

import pytest
from support.downloads import bring, cli, notebook, send, submitted
from support.marks import empty_class, file_times, read_csv, results, submission
from support.moodle import download, row, worksheet

from regmetrics.errors import UserError
from regmetrics.lms.export import upload_files, with_absent
from regmetrics.lms.import_log import ImportLog
from regmetrics.reports.grades import write_grades
from regmetrics.sentences import translated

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
    with pytest.raises(
        UserError, match=r"one of: first, resit\. Name it with --assignment"
    ) as asked:
        moodle(folder, {2: ("Pau", "")}, has_sheet=False)
    assert translated(asked.value).endswith("one of: first, resit.")
    with pytest.raises(UserError, match="has no assignment “rest”"):
        moodle(folder, ana, assignment="rest")
    assert "for first" in moodle(folder, {3: ("Ana", "")}, name="first.zip").summary
    assert "for resit" in moodle(folder, {4: ("Ana", "")}, assignment="resit").summary
    assert "for first" in moodle(folder, {3: ("Ana", "")}, has_sheet=False).summary


FIRST, RESIT = "aaaa1111", "bbbb2222"
SHAPES = [
    "{name}_{n}_assignsubmission_file/{file}",
    "{name}_{n}_90{n}_{file}",
    "{name}/{file}",
    "{name} {file}",
]


@pytest.fixture
def marked(folder):
    """As in our own course, these two assignments' notebooks say whose tasks they have."""
    for name, mark in {"first": FIRST, "resit": RESIT}.items():
        (folder.root / "source" / name / "sums.ipynb").write_text(notebook(tasks=mark))
    return folder


def work(marks, shape=SHAPES[0], file="sums.ipynb"):
    entries = {}
    for n, mark in enumerate(marks, 1):
        content = notebook(name := "student" + "abcdefgh"[n], tasks=mark)
        if file.endswith(".zip"):
            content = download(io.BytesIO(), {"sums.ipynb": content}).getvalue()
        entries[shape.format(name=name, n=n, file=file)] = content
    return entries


@pytest.mark.parametrize("file", ["sums.ipynb", "renamed.ipynb", "all.zip"])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_notebooks_tell_a_resit_from_its_original_whatever_is_said(marked, shape, file):
    assert "for first" in bring(marked, work([FIRST] * 2, shape, file)).summary
    before = file_times(marked.root)
    for said in ({"assignment": "resit"}, {"name": "resit.zip"}, {"assignment": "week2"}):
        with pytest.raises(UserError, match="holds the notebooks of first, not those of"):
            bring(marked, work([FIRST] * 2, shape, file), **said)
    assert file_times(marked.root) == before
    assert "for resit" in bring(marked, work([RESIT] * 2, shape, file)).summary


def test_masters_with_no_mark_are_known_by_their_names(folder):
    with pytest.raises(UserError, match="notebooks of week2, not those of first"):
        moodle(folder, {1: ("Ana", "")}, "words.ipynb", assignment="first")


@pytest.mark.parametrize("marks", [[FIRST, FIRST, RESIT], ["", ""], ["cccc3333"]])
def test_only_a_plainly_wrong_download_is_refused(marked, marks):
    assert "for resit" in bring(marked, work(marks), assignment="resit").summary


def test_moodles_own_numbers_outweigh_a_student_who_hands_in_the_wrong_notebook(marked):
    sheet = worksheet(marked.root.parent / "sheet.csv", [row(1, "studentb")])
    bring(marked, work([FIRST]), sheet)
    with pytest.raises(UserError, match="holds the notebooks of first"):
        bring(marked, work([FIRST]), sheet, assignment="resit")
    worksheet(sheet, [row(7, "studentb")])
    wrong = {"studentb_7_assignsubmission_file/sums.ipynb": notebook(tasks=FIRST)}
    for _time in range(2):
        assert "for resit" in bring(marked, wrong, sheet, assignment="resit").summary
    assert marked.students("resit") == marked.students("first")


def test_whoever_does_not_sit_a_resit_is_given_no_mark_for_it(folder):
    people = {1: ("Ana", ""), 2: ("Pau", "")}
    moodle(folder, people, handing_in=[1], assignment="resit")
    send(folder, {})
    assert [one["Full name"] for one in read_csv(folder.root / "moodle/grades.csv")] == ["Ana"]

    marks = results(submission("ana"), absent={"pau": "Pau"}, scale=10)
    both = [replace(marks, name="first"), replace(marks, name="resit", may_be_resit=True)]
    paus = [one for one in read_csv(write_grades(folder, both)) if one["student"] == "pau"]
    assert [(one["total"], one["mark"]) for one in paus] == [("0", "0"), ("", "")]
    assert [one["attention"] for one in paus] == ["absent", ""]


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


def test_canvass_gradebook_gives_the_name_by_which_a_loose_notebook_finds_its_student(folder):
    sheet = folder.root.parent / "grades.csv"
    sheet.write_text('Student,ID,Section,Sums (5)\nPoints Possible,,,8\n"Gil, Ana",11,,')
    bring(folder, {"gilana_11_901_sums.ipynb": notebook()}, sheet, assignment="first")
    bring(folder, {"sums.ipynb": notebook("Ana Gil")}, assignment="resit")
    assert folder.students("resit") == ["gilana-11"]


@pytest.mark.parametrize("email", ["noa@x.invalid", ""])
def test_a_student_absent_from_two_assignments_has_one_id(folder, email):
    moodle(folder, {1: ("Ana", ""), 2: ("Noa", email)}, handing_in=[1], assignment="first")
    moodle(folder, {7: ("Ana", ""), 8: ("Noa", email)}, handing_in=[7], assignment="resit")
    for name in ("first", "resit"):
        graded = replace(results(submission("ana-1")), name=name)
        assert with_absent(ImportLog(folder), graded).absent == {"noa-2": "Noa"}


def test_our_feedback_is_refused_for_its_true_cause(folder):
    with pytest.raises(UserError, match="holds no notebook"):
        moodle(folder, {1: ("Ana", "")}, "feedback.html", has_sheet=False)


@pytest.mark.parametrize("option", ["--download", "--worksheet"])
def test_a_second_file_of_a_kind_is_refused(folder, option):
    with pytest.raises(UserError, match=f"{option} is given more than once"):
        cli("grade", folder.root, option, "a", option, "b")
