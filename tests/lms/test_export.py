from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from support.marks import automatic, file_times, read_csv, results, submission, written
from support.moodle import download, row, worksheet

from regmetrics.lms import export as remarks
from regmetrics.lms.export import export_to_moodle
from regmetrics.lms.import_log import Record
from regmetrics.lms.importing import import_from_moodle
from regmetrics.reports.feedback import write_feedback


def round_trip(folder, work, rows, auto_only=False, due=None, **form):
    """`work` maps the name and number of each upload to the exercises that it is graded as."""
    outside = folder.root.parent
    zipped = download(outside / "all.zip", {f"{who}_assignsubmission_file/a": "x" for who in work})
    import_from_moodle(folder, zipped, rows and worksheet(outside / "sheet.csv", rows, **form))
    record = Record.load(folder)
    students = {f"{one.name}_{one.number}": one.student for one in record.uploads.values()}
    marks = results(*(submission(students[who], *done) for who, done in work.items()), due=due)
    write_feedback(folder, marks)
    return export_to_moodle(folder, record, marks, auto_only)


def column(export, place):
    return [list(cells.values())[place] for cells in read_csv(export.worksheet)]


def grades(export):
    return column(export, 3)


def feedback(export):
    with ZipFile(export.feedback) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("language", ["en", "es", "ca"])
@pytest.mark.parametrize(
    ("delimiter", "encoding", "maximum"),
    [(",", "utf-8-sig", "10.00"), (";", "cp1252", "10,00"), ("\t", "utf-16", "10")],
)
def test_only_grade_and_comment_change(folder, language, delimiter, encoding, maximum):
    rows = [row(n, "Pérez, Núria", maximum=maximum, comment="Vist") for n in (1, 2, 3)]
    work = {"Núria Pérez_2": [automatic(3), written(2)], "Núria Pérez_1": [automatic(), written(2)]}
    form = {"language": language, "delimiter": delimiter, "encoding": encoding}
    export = round_trip(folder, work, rows, **form)
    assert grades(export) == ["10.00", "6.25", ""]
    assert export.worksheet.read_bytes().startswith(b"\xef\xbb\xbfIdentifi")
    clean = read_csv(worksheet(folder.root.parent / "clean.csv", rows, language))
    for before, after in zip(clean, read_csv(export.worksheet), strict=True):
        changed = [place for place, key in enumerate(before) if before[key] != after[key]]
        assert changed == ([] if before is clean[2] else [3, 6])
    assert "<b>5</b> / 8" in feedback(export)["Pérez, Núria_2_assignsubmission_file_feedback.html"]
    assert list(export.absent.values()) == ["Pérez, Núria"]


def test_a_waiting_answer_holds_the_grade_back_unless_auto_only(folder):
    work, rows = {"Ana_1": [automatic(3), written()]}, [row(1, "Ana", grade="4.00", comment="Hi")]
    export = round_trip(folder, work, rows)
    assert (grades(export), column(export, 6)) == (["4.00"], ["Hi"])
    assert export.remarks == {remarks.WAITING: ["Ana"]}
    assert grades(round_trip(folder, work, rows, auto_only=True)) == ["5.00"]
    marked = {"Ana_1": [automatic(3), written(2)]}
    assert grades(round_trip(folder, marked, rows, auto_only=True)) == ["5.00"]


def test_zero_is_listed_and_extra_credit_stops_at_the_maximum(folder):
    work = {"Ana_1": [automatic(0)], "Pau_2": [automatic(9)]}
    export = round_trip(folder, work, [row(1, "Ana"), row(2, "Pau")])
    assert [float(grade) for grade in grades(export)] == [0, 10]
    assert export.remarks == {remarks.ZERO: ["Ana"]}


def test_an_english_site_is_not_sent_a_spreadsheets_decimal_comma(folder):
    rows = [row(1, "Ana"), row(2, "Pau", grade="7,5")]
    assert grades(round_trip(folder, {"Ana_1": []}, rows, delimiter=";")) == ["10.00", "7.5"]


def test_a_comment_is_escaped_and_replaces_only_our_earlier_one(folder):
    work = {"Ana_1": [written(1, comment="<script>a & b")]}
    [first] = column(round_trip(folder, work, [row(1, "Ana", comment="<p>See me</p>")]), 6)
    assert first.startswith("<p>See me</p><br>week1: 1 out of 2 points.<br>&lt;script&gt;a &amp; b")
    work = {"Ana_1": [written(2, comment="Better")]}
    [second] = column(round_trip(folder, work, [row(1, "Ana", comment=first + " Bye")]), 6)
    assert second.startswith("<p>See me</p> Bye<br>week1: 2 out of 2 points.<br>Better<br>")
    assert second.count("week1") == 1


def test_each_member_of_a_group_gets_its_grade_even_if_a_participant_has_its_number(folder):
    rows = [row(1, "Ana", "Team_A"), row(2, "Pau", "Team_A"), row(7, "Eva", "Team B")]
    export = round_trip(folder, {"Team A_7": [automatic(3)]}, rows)
    assert grades(export) == ["5.00", "5.00", ""]
    assert [name.split("_")[:2] for name in feedback(export)] == [["Ana", "1"], ["Pau", "2"]]


def test_older_groups_and_anonymous_marking_match_on_the_number(folder):
    work = {"Team-Ana_1": [automatic(3)], "Participant_2": [automatic()]}
    export = round_trip(folder, work, [row(1, "Ana", "Team"), row(2, "")])
    assert (grades(export), export.remarks) == (["5.00", "10.00"], {})


def test_what_the_worksheet_cannot_settle_is_told_to_the_teacher(folder):
    work = {"Ana_1": [], "Pau_2": [], "Eva_3": [], "Joan_4": []}
    rows = [row(1, "Ana"), row(2, "Pau"), row(3, "Marta")]
    export = round_trip(folder, work, rows, due=datetime(2027, 1, 1, tzinfo=UTC))
    assert export.remarks[remarks.NO_ROW] == ["joan-4"]
    assert export.remarks[remarks.OTHER_NAME] == ["Marta (Eva)"]
    assert len(export.remarks[remarks.NO_TIME]) == len(feedback(export)) == 4


def test_feedback_needs_no_worksheet_and_a_second_run_rewrites_nothing(folder):
    export = round_trip(folder, {"Ana_2_Gil_1": []}, None)
    assert list(feedback(export)) == ["Ana 2 Gil_1_assignsubmission_file_feedback.html"]
    before = file_times(folder.root / "moodle")
    assert round_trip(folder, {"Ana_2_Gil_1": []}, None).worksheet is None
    assert file_times(folder.root / "moodle") == before
