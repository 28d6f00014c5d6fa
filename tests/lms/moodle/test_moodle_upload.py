import json
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from support.commands import ASSIGNMENT as COURSE
from support.downloads import bring, fetch, go_round, marked, send, submitted
from support.handing_in import stored_class
from support.marks import automatic, file_times, read_csv, results, submission, written
from support.moodle import SUBMITTED, Site, row, worksheet

from regmetrics.errors import UserError
from regmetrics.lms.export import write_uploads
from regmetrics.lms.grades import outgoing
from regmetrics.lms.import_log import ImportLog
from regmetrics.lms.importing.apply import import_files
from regmetrics.lms.moodle import upload
from regmetrics.lms.moodle.status import DRAFT, REOPENED
from regmetrics.migration.upgrade import open_class
from regmetrics.reports.feedback import write_feedback

pytestmark = pytest.mark.quick

MONDAY = "Monday, 4 January 2027, 9:00 AM"


def sent(folder, place=3):
    rows = [list(cells.values()) for cells in read_csv(folder.root / upload.WORKSHEET)]
    return {int("".join(filter(str.isdigit, cells[0]))): cells[place] for cells in rows}


def feedback(folder):
    with ZipFile(folder.root / upload.FEEDBACK) as archive:
        return [name.partition("_assign")[0] for name in archive.namelist()]


@pytest.fixture
def site(folder):
    """After the first round, in which Ana and Pau got 5 and 6 of 8."""
    site = Site("Ana", "Pau", "Noa")
    site.hand_in(1, "first")
    site.hand_in(2, "first")
    go_round(folder, site, {"1": marked(3), "2": marked(4)})
    return site


@pytest.mark.parametrize("language", ["en", "es", "ca"])
@pytest.mark.parametrize(
    ("delimiter", "encoding", "maximum"),
    [(",", "utf-8-sig", "10.00"), (";", "cp1252", "10,00"), ("\t", "utf-16", "10")],
)
def test_only_the_rows_with_a_mark_are_sent(folder, language, delimiter, encoding, maximum):
    rows = [row(n, "Pérez, Núria", maximum=maximum, comment="Vist") for n in (1, 2, 3)]
    form = {"language": language, "delimiter": delimiter, "encoding": encoding}
    fetch(folder, {"Núria Pérez_2": "x", "Núria Pérez_1": "y"}, rows, **form)
    send(folder, {"2": marked(3)})
    assert sent(folder) == {1: "10.00", 2: "6.25"}
    clean = read_csv(worksheet(folder.root.parent / "clean.csv", rows[:2], language))
    for before, after in zip(clean, read_csv(folder.root / upload.WORKSHEET), strict=True):
        assert [place for place, key in enumerate(before) if before[key] != after.get(key)] == [
            3,
            6,
        ]
        assert len(after) == len(before) - 1
    with ZipFile(folder.root / upload.FEEDBACK) as archive:
        page = archive.read("Pérez, Núria_2_assignsubmission_file_feedback.html")
    assert page == (folder.root / "feedback/nuria-perez-2/week1/feedback.html").read_bytes()


def test_a_waiting_answer_holds_the_grade_back_unless_auto_only(folder):
    fetch(folder, {"Ana_1": "x"}, [row(1, "Ana")])
    marks = {"1": [automatic(3), written()]}
    assert send(folder, marks).notes == {outgoing.WAITING: ["Ana"]}
    assert sent(folder) == {} and "no final mark yet" in send(folder, marks).contents
    assert "where 6 points are the full grade" in send(folder, marks, auto_only=True).contents
    assert sent(folder) == {1: "5.00"}
    assert send(folder, marks).notes == {outgoing.WAITING: ["Ana"]}


def test_our_own_worksheet_is_refused_even_if_old_and_saved_by_a_spreadsheet(folder, site):
    ours = read_csv(folder.root / upload.WORKSHEET)
    lines = [";".join(cells) for cells in [ours[0], *(one.values() for one in reversed(ours))]]
    (saved := folder.root.parent / "saved.csv").write_text("\n".join(lines).replace(".00", ""))
    go_round(folder, site, {})
    for path in (folder.root / upload.WORKSHEET, saved):
        with pytest.raises(UserError, match="written here for you to upload"):
            bring(folder, None, path)


def test_automatic_marks_alone_keep_a_written_mark_and_a_late_penalty(folder):
    fetch(folder, {"Ana_1": "x"}, [row(1, "Ana")])
    late = submission("ana-1", automatic(6), written(2))
    object.__setattr__(late.notebooks[0], "late_penalty", 4)
    write_feedback(folder, results(late))
    write_uploads(folder, ImportLog(folder), results(late), auto_only=True)
    assert sent(folder) == {1: "5.00"}


def test_extra_credit_stops_at_the_maximum_and_halves_round_up(folder):
    fetch(folder, dict.fromkeys(["Ana_1", "Pau_2"], "x"), [row(1, "Ana"), row(2, "Pau")])
    send(folder, {"1": marked(0.5), "2": [automatic(9)]})
    assert sent(folder) == {1: "3.13", 2: "10.00"}


def test_a_zero_arrives_where_a_comment_was_saved_with_no_grade(folder, site):
    site.hand_in(3, "first")
    site.edit(3, comment="See me")
    go_round(folder, site, {"3": [automatic(0)]})
    assert site.gradebook()[2] == "0.00"


@pytest.mark.parametrize("pass_mark", [7, 9])
def test_each_attempt_gets_its_own_grade_and_feedback(folder, pass_mark):
    site = Site("Ana", "Pau", pass_mark=pass_mark)
    for work, score, grade in (("first", 3, "5.00"), ("second", 4, "6.00")):
        site.hand_in(1, work)
        site.hand_in(2, "the same again")
        go_round(folder, site, {"1": marked(score, "Look again"), "2": marked(1)})
        assert site.gradebook() == [grade, "3.00"]
    assert go_round(folder, site, {}).notes == {REOPENED: ["Ana", "Pau"]}
    attempts = [(one.grade, one.has_feedback) for one in site.students[1].attempts]
    assert attempts == [("5.00", True), ("6.00", True), ("", False)]


def test_the_first_upload_in_catalan_needs_the_box_and_says_so(folder):
    site = Site("Ana", language="ca")
    site.hand_in(1, "first")
    site.open_in_grader(1)
    fetch(folder, site.work(), site.rows(), language="ca")
    assert upload.HOW_TO_UPLOAD in send(folder, {}).advice
    site.upload(folder.root / upload.WORKSHEET, is_ticked=False)
    assert site.gradebook() == [""]
    go_round(folder, site, {})
    assert site.gradebook() == ["8.00"]


@pytest.mark.parametrize("is_download_first", [False, True])
@pytest.mark.parametrize("seconds_a_step", [1, 300])
def test_a_zero_for_no_work_gives_way_to_a_later_hand_in(folder, seconds_a_step, is_download_first):
    site = Site("Ana", seconds_a_step=seconds_a_step)
    site.edit(1, grade="0.00")
    site.hand_in(1, "first")
    if is_download_first:
        fetch(folder, site.work(), None)
    assert go_round(folder, site, {}).notes == {outgoing.REPLACED: ["Ana (0.00 → 8.00)"]}


@pytest.mark.parametrize("grade", ["n/a", "７.５", "-1", "7 or 8"])
def test_a_grade_that_is_no_number_is_kept_and_listed(folder, grade):
    fetch(folder, {"Ana_1": "x"}, [row(1, "Ana", grade=grade)])
    assert send(folder, {}).notes == {outgoing.NO_NUMBER: [f"Ana ({grade} ≠ 10.00)"]}
    assert sent(folder) == {}


def test_a_comment_column_of_the_sites_own_wording_is_left_out_too(folder):
    header = "Identifier,Grade,Maximum grade,Last modified (grade)"
    (sheet := folder.root.parent / "own.csv").write_text(f"{header},Notes\nParticipant 1,,8,-,Hi")
    bring(folder, {"Ana_1_assignsubmission_file/a": "x"}, sheet)
    send(folder, {})
    assert list(read_csv(folder.root / upload.WORKSHEET)[0]) == header.split(",")


def test_a_grade_changed_in_moodle_is_kept_until_the_work_changes(folder, site):
    site.edit(1, grade="7.50")
    site.hand_in(1, "first")  # The same file again is not new work.
    for score in (3, 1):
        uploads = go_round(folder, site, {"1": marked(score), "2": marked(score)})
        assert site.gradebook() == ["7.50", f"{score + 2}.00", ""]
        assert uploads.notes == {outgoing.KEPT: [f"Ana (7.50 ≠ {score + 2}.00)"]}
    site.hand_in(1, "second")
    uploads = go_round(folder, site, {"1": marked(2), "2": marked(1)})
    assert sent(folder) == {1: "4.00"}
    assert uploads.notes == {outgoing.REPLACED: ["Ana (7.50 → 4.00)"]}


def test_a_grade_given_to_the_new_work_or_cleared_in_moodle_is_kept(folder, site):
    site.hand_in(1, "second")
    site.edit(1, grade="1.00")
    site.edit(2, grade="")
    assert len(go_round(folder, site, {}).notes[outgoing.KEPT]) == 2
    assert sent(folder) == {}


def test_an_earlier_grade_of_ours_that_the_teacher_put_back_is_the_teachers(folder, site):
    go_round(folder, site, {"1": marked(1), "2": marked(4)})
    site.edit(1, grade="5.00")
    assert list(go_round(folder, site, {"1": marked(1), "2": marked(4)}).notes) == [outgoing.KEPT]
    assert site.gradebook()[0] == "5.00"


def test_a_grade_cleared_with_a_comment_stays_cleared_as_the_others_show_that_ours_arrived(
    folder, site
):
    site.edit(2, grade="", comment="See me")
    for _round in range(2):
        assert go_round(folder, site, {}).notes == {outgoing.KEPT: ["Pau (– ≠ 8.00)"]}


def test_a_comment_before_the_upload_is_no_cleared_grade_and_stays_as_written(folder, site):
    site.hand_in(3, "first")
    fetch(folder, site.work(), site.rows())
    send(folder, {})
    site.edit(3, comment=(comment := '<ul><li>one</li><li><a href="/x">two</a></li></ul>'))
    go_round(folder, site, {})
    assert (site.gradebook()[2], site.students[3].latest.comment) == ("8.00", comment)


def test_a_second_file_from_one_worksheet_can_take_back_the_first(folder, site):
    go_round(folder, site, {"1": marked(5), "2": marked(4)})
    uploads = go_round(folder, site, {"1": marked(3), "2": marked(4)}, downloading=False)
    assert site.gradebook()[0] == "5.00" and upload.OLD_SHEET in uploads.advice


@pytest.mark.parametrize("is_format_1", [True, False])
@pytest.mark.parametrize("points", ["{} out of 8 points.", "{} punts de 8.", "{} de 8 puntos."])
def test_a_class_that_sent_comments_carries_on(folder, is_format_1, points):
    site = Site("Ana", "Pau", "Eva", "Noa")
    for number in site.students:
        site.hand_in(number, "first")
    fetch(folder, site.work(), site.rows())
    saved = json.loads((path := folder.state / "moodle/imported.json").read_bytes())
    log = saved["assignments"]["week1"]
    history = {"offered": [5], "comments": ["good"], "is_in_a_file": True, "seen": " None"}
    log["grades"] = {key: one | history for key, one in log["grades"].items()}
    first = {"latest": "week1", "imported": {"week1": list(log["uploads"].values())}}
    path.write_text(json.dumps(first if is_format_1 else saved | {"format": 2}))
    send(folder, {"1": marked(1)})  # The first run after the upgrade has no new worksheet.
    for number, grade in enumerate(["5.00", "7.50", "", "5.00"], 1):
        site.edit(number, grade=grade, comment=f"Seen.<br>week1: {points.format(5)}<br>Good")
    for score in (4, 5):
        uploads = go_round(folder, site, {"1": marked(score), "4": marked(3)})
        assert site.gradebook() == [f"{score + 2}.00", "7.50", "", "5.00"]
        assert uploads.notes[upload.OLD_COMMENT] == ["Ana"]


def test_a_withdrawn_mark_is_not_sent_again(folder, site):
    uploads = go_round(folder, site, {"1": [automatic(3), written()], "2": marked(4)})
    assert sent(folder) == {} and uploads.notes == {outgoing.WITHDRAWN: ["Ana"]}


def test_a_new_worksheet_alone_holds_back_those_who_have_handed_in_again(folder, site):
    stamp = submitted(folder)["ana-1/week1/timestamp.txt"]
    site.hand_in(1, "second")
    site.hand_in(3, "first")
    fetch(folder, {}, site.rows())
    assert send(folder, {}).notes == {outgoing.NEWER_WORK: ["Ana"], upload.NO_WORK: ["Noa"]}
    assert (list(sent(folder)), feedback(folder)) == ([2], ["Pau_2"])
    assert submitted(folder)["ana-1/week1/timestamp.txt"] == stamp
    fetch(folder, site.work(), None)
    assert send(folder, {}).notes == {} and list(sent(folder)) == [1, 2, 3]


def test_no_mark_is_sent_for_work_replaced_by_some_past_the_size_limit(folder, site):
    folder.settings.submission_mb = 1
    site.hand_in(1, "x" * (2**20 + 1))
    assert go_round(folder, site, {}).notes == {outgoing.NEWER_WORK: ["Ana"]}
    assert (list(sent(folder)), feedback(folder)) == ([2], ["Pau_2"])


def test_drafts_reopened_attempts_and_locked_grades_are_held_back_and_listed(folder):
    work = dict.fromkeys(["Ana_1", "Pau_2", "Eva_3", "Noa_4"], "x")
    fetch(folder, {"Pau_2": "x"}, None)
    rows = [
        row(1, "Ana", time=MONDAY, status="Draft (not submitted) -  - "),
        row(2, "Pau", time=MONDAY, status="Reopened -  - "),
        row(3, "Eva", time=MONDAY, status=SUBMITTED, changeable="No"),
        row(4, "Noa", time=MONDAY, status=SUBMITTED),
    ]
    fetch(folder, work, rows)
    assert send(folder, {}).notes == {DRAFT: ["Ana"], REOPENED: ["Pau"], outgoing.LOCKED: ["Eva"]}
    assert (list(sent(folder)), feedback(folder)) == ([4], ["Eva_3", "Noa_4"])
    assert "ana-1" not in folder.students("week1")


def test_a_group_has_one_feedback_file_under_its_own_number_and_each_member_its_grade(folder):
    rows = [row(1, "Ana", "Team_A"), row(2, "Pau", "Team_A"), row(7, "Eva", "Team B")]
    rows += [row(8, "Noa", "Default group"), row(9, "Ot", "Team C")]
    work = dict.fromkeys(["Team A_7", "Team B_1", "Default group", "Renamed_9"], "x")
    fetch(folder, work, rows)
    uploads = send(folder, {"7": marked(2)})
    assert sent(folder) == {1: "5.00", 2: "5.00", 7: "10.00", 8: "10.00"}
    assert feedback(folder) == ["Renamed_9", "Team A_7", "Team B_1"]
    assert uploads.notes == {upload.NO_GROUP: ["Default group"], upload.NO_ROW: ["Renamed"]}


def test_older_groups_and_anonymous_marking_match_on_the_number(folder):
    fetch(folder, {"Team-Ana_1": "x", "Participant_2": "y"}, [row(1, "Ana", "Team"), row(2, "")])
    assert send(folder, {"1": marked(2)}).notes == {}
    assert sent(folder) == {1: "5.00", 2: "10.00"}


def test_what_the_worksheet_cannot_settle_is_told_to_the_teacher(folder):
    work = dict.fromkeys(["Ana_1", "Pau_2", "Eva_3", "Joan_4"], "x")
    fetch(folder, work, [row(1, "Ana"), row(2, "Pau"), row(3, "Marta")])
    notes = send(folder, {}, due=datetime(2027, 1, 1, tzinfo=UTC)).notes
    assert (notes[upload.NO_ROW], notes[upload.OTHER_NAME]) == (["Joan"], ["Marta (Eva)"])
    assert len(notes[upload.NO_TIME]) == len(feedback(folder)) == 4


def test_feedback_needs_no_worksheet_and_a_second_run_rewrites_nothing(folder):
    fetch(folder, {"Ana_2_Gil_1": "x"}, None)
    assert send(folder, {}).advice == [upload.NO_SHEET]
    assert feedback(folder) == ["Ana 2 Gil_1"]
    before = file_times(folder.root)
    fetch(folder, {"Ana_2_Gil_1": "x"}, None)
    send(folder, {})
    assert file_times(folder.root) == before


def test_a_file_open_in_a_spreadsheet_gets_one_sentence(folder, site, monkeypatch):
    def refuse_as_windows_does(draft, path):
        raise PermissionError(13, "Access is denied")

    fetch(folder, site.work(), site.rows())
    monkeypatch.setattr(type(folder.root), "replace", refuse_as_windows_does)
    with pytest.raises(UserError, match=r"grades\.csv cannot be written: if it is open in a"):
        send(folder, {"1": marked(3), "2": marked(4)})


@pytest.mark.parametrize(
    ("stored_format", "zipped", "students"), [(1, "submissions.zip", 9), (2, "round-2.zip", 4)]
)
def test_a_stored_import_log_keeps_its_students_and_their_work(
    tmp_path, stored_format, zipped, students
):
    parts = [".regmetrics", "source", "submitted", "sample-downloads", "nbgrader_config.py"]
    folder = open_class(stored_class(stored_format, tmp_path, parts=[*parts, "gradebook.db"]))
    before = {key: one.student for key, one in ImportLog(folder).of(COURSE).uploads.items()}
    assert before["101"] == "alba-sample-101" and len(before) == students
    work = {path: time for path, time in file_times(tmp_path).items() if path.suffix == ".ipynb"}
    import_files(folder, tmp_path / "sample-downloads" / zipped, assignment=COURSE)
    assert {key: one.student for key, one in ImportLog(folder).uploads.items()} == before
    assert work.items() <= file_times(tmp_path).items()
