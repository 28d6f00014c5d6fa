import pytest
from support.downloads import bring, names, notebook, send, submitted
from support.marks import automatic, read_csv, results, written

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.errors import UserError
from regmetrics.lms.canvas import upload as canvas_upload
from regmetrics.lms.export import with_absent
from regmetrics.lms.grades import outgoing
from regmetrics.lms.import_log import ImportLog
from regmetrics.lms.systems import ONLY_TEXT

pytestmark = pytest.mark.quick

ANA, PAU, EVA = notebook("Ana Gil"), notebook("Pau Gil"), notebook("Eva Mas")
CANVAS = {
    "gilana_11_901_sums.ipynb": ANA,
    "gilana_11_902_data_2_1.csv": "1",
    "gilpau_LATE_12_903_sums-1.ipynb": PAU,
    "máseva_13_904_sums.ipynb": EVA,
    "roignoa_14_text.html": "",
}
GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Week 1 (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Gil, Ana",11,,ana,A,4.00,{},80
"Gil, Pau",12,,pau,A,,{},
"Más, Eva",13,,eva,A,,EX,
"""


def gradebook(folder, text):
    (path := folder.root.parent / "grades.csv").write_text(text, encoding="utf-8")
    return path


def for_canvas(folder):
    return [list(row.values()) for row in read_csv(folder.root / canvas_upload.GRADEBOOK)]


def test_canvas_is_sorted_by_its_ids_and_gets_a_file_to_import(folder):
    reading = bring(folder, CANVAS)
    assert "Canvas" in reading.summary and reading.summary.endswith("found: 3.")
    assert reading.notes == {ONLY_TEXT: ["roignoa"]}
    assert sorted(submitted(folder)) == [
        "gilana-11/week1/data_2_1.csv",
        "gilana-11/week1/sums.ipynb",
        "gilpau-12/week1/sums-1.ipynb",
        "maseva-13/week1/sums.ipynb",
    ]
    assert set(Deadlines.load(folder, "week1").reported) == {"gilana-11", "maseva-13"}
    uploads = send(folder, {"12": [automatic(3), written(2)], "13": [automatic(), written()]})
    assert uploads.notes == {canvas_upload.LATE: ["gilpau"], outgoing.WAITING: ["máseva"]}
    assert (folder.root / canvas_upload.GRADEBOOK).read_text(encoding="utf-8-sig").split("\n") == [
        "Student,ID,SIS User ID,SIS Login ID,Section,week1",
        "Points Possible,,,,,8.00",
        "gilana,11,,,,8.00",
        "gilpau,12,,,,5.00",
        "",
    ]


@pytest.mark.parametrize("is_spanish", [False, True])
def test_canvass_gradebook_gives_names_points_and_the_teachers_own_grades(folder, is_spanish):
    def sheet(*grades):
        text = GRADEBOOK.format(*grades)
        if is_spanish:
            text = text.replace(",", ";").replace("; ", ", ").replace(".", ",")
        return gradebook(folder, text)

    bring(folder, CANVAS, sheet("", ""))
    assert set(names(folder).values()) == {"Ana Gil", "Pau Gil", "Eva Más"}
    send(folder, {})
    assert list(read_csv(folder.root / canvas_upload.GRADEBOOK)[0])[-1] == "Week 1 (8)"
    assert [row[1::4] for row in for_canvas(folder)] == [[n, "20.00"] for n in ("", "11", "12")]
    bring(folder, None, sheet("20.00", "21.00"))
    uploads = send(folder, {number: [automatic(3)] for number in ("11", "12")})
    assert [row[1::4] for row in for_canvas(folder)[1:]] == [["11", "10.00"]]
    assert list(uploads.notes) == [canvas_upload.LATE, outgoing.KEPT, outgoing.NO_NUMBER]


def canvas_round(folder, grade_there, score):
    """Pau, who was late, has `score` of 8 here. Gives the grade sent for him, out of 20."""
    if grade_there is not None:
        bring(folder, CANVAS, gradebook(folder, GRADEBOOK.format("", grade_there)))
    send(folder, {"12": [automatic(score - 2), written(2)]})
    return {row[1]: row[-1] for row in for_canvas(folder)}.get("12")


@pytest.mark.parametrize(
    "rounds",
    [
        pytest.param([("0.00", 8, "20.00"), ("0.00", 8, "20.00")], id="the 0 for missing work"),
        pytest.param(
            [("", 6, "15.00"), ("13", 6, None), ("13", 8, "20.00"), ("18", 8, None)],
            id="a correction after a deduction",
        ),
        pytest.param(
            [("", 6, "15.00"), (None, 8, "20.00"), ("13", 8, "20.00"), ("18", 8, None)],
            id="a correction that was not imported",
        ),
        pytest.param([("", 6, "15.00"), ("17", 8, None)], id="raised by hand"),
        pytest.param([("", 6, "15.00"), ("13", 6, None), ("9", 8, None)], id="lowered by hand"),
        pytest.param([("", 6, "15.00"), ("13", 6, None), ("0", 8, None)], id="0 by hand"),
    ],
)
def test_what_canvass_policies_write_is_not_the_teachers(folder, rounds):
    for grade_there, score, expected in rounds:
        assert canvas_round(folder, grade_there, score) == expected


def test_any_grade_for_missing_work_in_canvas_gives_way_to_the_work(folder):
    on_time = {name: text for name, text in CANVAS.items() if "LATE" not in name}
    bring(folder, on_time, gradebook(folder, GRADEBOOK.format("", "6.00")))
    assert canvas_round(folder, "6.00", 8) == "20.00"


@pytest.mark.parametrize(
    "test_student", ['"Student, Test",15,,x', f'"Prova, Alumne",15,,{"a1" * 20}']
)
@pytest.mark.parametrize(("name", "absent"), [("gilana", ["Pau Gil", "Eva Más"]), ("teama", [])])
def test_neither_canvass_test_student_nor_a_groups_other_members_are_absent(
    folder, test_student, name, absent
):
    sheet = gradebook(folder, GRADEBOOK.format("", "") + test_student + ",A,,,")
    bring(folder, {f"{name}_11_901_sums.ipynb": ANA}, sheet)
    in_a_group = send(folder, {}).notes.get(canvas_upload.IN_A_GROUP, [])
    assert list(with_absent(ImportLog(folder), results()).absent.values()) == absent
    assert [*absent, *in_a_group] == ["Pau Gil", "Eva Más"]


def test_a_gradebook_with_no_one_column_for_the_assignment_is_refused(folder):
    with pytest.raises(UserError, match="no one column for week1"):
        bring(folder, CANVAS, gradebook(folder, GRADEBOOK.replace("Week 1", "Quiz")))


def test_anonymous_canvas_is_graded_with_students_kept_apart(folder):
    bring(folder, {"anon_aB3dE_901_sums.ipynb": ANA, "LATE_anon_Ab3De_902_sums.ipynb": PAU})
    assert sorted(submitted(folder).values()) == [ANA, PAU]
    assert len(send(folder, {}).notes[canvas_upload.NO_ROW]) == 2


def test_our_own_file_is_refused_as_the_gradebook(folder):
    canvas_round(folder, "", 8)
    with pytest.raises(UserError, match="written here for you to upload"):
        bring(folder, None, folder.root / canvas_upload.GRADEBOOK)
