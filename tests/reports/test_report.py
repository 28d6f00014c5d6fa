import io
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console
from support.marks import automatic, read_csv, results, submission, written

from regmetrics.course.secrecy.gate import MARKS, Gate
from regmetrics.kit.language import use_language
from regmetrics.marks.results import Answer, Diagnosis, HandMark, WrittenTask
from regmetrics.reports import attention, figures
from regmetrics.reports.console.results_table import show_results
from regmetrics.reports.feedback import write_feedback
from regmetrics.reports.grades import write_grades, write_questions
from regmetrics.reports.report import write_report
from regmetrics.submissions.notes import Note

pytestmark = pytest.mark.quick


def report(folder, *assignments):
    return BeautifulSoup(write_report(folder, list(assignments)).read_bytes(), "html.parser")


def mistaken(mistake):
    return automatic(0, diagnosis=Diagnosis("", mistake, mistake.title(), "Lesson 1"))


def test_mistakes_are_ranked_by_the_students_who_made_them(folder):
    marks = results(
        submission("ana", mistaken("rare"), mistaken("rare"), mistaken("rare")),
        submission("eva", mistaken("common")),
        submission("pau", mistaken("common")),
    )
    listed = [
        (item.select_one(".count").text, item.b.text, [link.text for link in item.select("a")])
        for item in report(folder, marks).select(".mistakes li")
    ]
    assert listed == [("2", "Common", ["eva", "pau"]), ("1", "Rare", ["ana"])]


def test_success_by_exercise_and_the_spread(folder):
    marks = results(*(submission(f"s{n}", automatic(n)) for n in (0, 3, 5, 6)))
    shown = report(folder, marks)
    assert shown.select_one(".success .number").text == "25%"
    assert [bar.text for bar in shown.select(".spread li")] == [
        "1",
        *[""] * 4,
        "1",
        "",
        "",
        "1",
        "1",
    ]
    assert [figure.text for figure in shown.select("dd")] == ["4", "3.5 / 6", "4 / 6", "0"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(-3, 9), min_size=1))
def test_the_spread_holds_every_student(scores):
    spread = figures.spread([submission("s", automatic(score)) for score in scores])
    assert sum(spread.bands) == len(scores)


def test_each_row_links_to_feedback_whatever_the_name_or_assignment(folder):
    first = results(*(submission(id, name="<script>") for id in ("Pérez #1?", "a [g2] 5%")))
    second = replace(results(submission("ana")), name="week 2")
    for marks in (first, second):
        write_feedback(folder, marks)
    shown = report(folder, first, second)
    links = shown.select(".students a")
    assert [link.text for link in links] == ["<script> (a [g2] 5%)", "<script> (Pérez #1?)", "ana"]
    assert all((folder.root / unquote(link["href"])).is_file() for link in links)
    assert not shown.select("script, link, [src]")


def test_what_needs_attention():
    marks = results(
        submission("fine", notes=[Note("renamed", "Found")], typed_name="Eva"),
        submission("broken", notes=[Note("empty", "Empty", needs_attention=True)]),
        submission("again", written(earlier_mark=HandMark(1, ""))),
        submission("late", seconds_late=61),
        submission("one", typed_name="Núria Pérez"),
        submission("two", typed_name="nuria  PEREZ"),
        submission("model", typed_name="sample student"),
        absent={"away": "Away"},
        model_name="Sample Student",
    )
    topics = attention.topics(marks)
    assert [topic.students for topic in topics] == [
        *(["broken"], ["again"], ["again"], ["late"], ["one", "two"], ["model"], ["away"])
    ]
    assert topics[3].notes[0].text == "2 minutes late"
    assert attention.topics(results(submission("ana"), submission("pau"))) == []


def test_grades_csv(folder):
    late = submission("=1+1", automatic(2.5), written(), name='Pérez, "N";@x', seconds_late=90)
    path = write_grades(folder, [results(late, absent={"pau": "-Pau"})])
    assert path.read_bytes().startswith(b"\xef\xbb\xbfstudent,name,")
    assert [list(row.values()) for row in read_csv(path)] == [
        ["'=1+1", 'Pérez, "N";\'@x', "week1", "2.5", "8", "1", "yes", "1.5", "2.5", "late"],
        ["pau", "'-Pau", "week1", "0", "8", "0", "no", "", "", "absent"],
    ]


def test_grades_csv_keeps_assignments_apart(folder):
    second = replace(results(submission("ana", automatic(1))), name="week2")
    rows = read_csv(write_grades(folder, [results(submission("ana")), second]))
    assert [(row["week1/sums"], row["week2/sums"]) for row in rows] == [("8", ""), ("", "1")]


def printed(marks):
    console = Console(file=io.StringIO(), width=100)
    show_results(console, marks)
    return console.file.getvalue()


def test_the_closing_table_shows_names_as_they_are():
    text = printed(results(submission("a", written(), name="[/red] :smile: \x1b[2J")))
    assert text.count("[/red] :smile:  [2J") == 2


def test_the_closing_table_is_short_for_300_students():
    many = [
        submission(f"s{n}", written(), notes=[Note("", f"Fault {n}", True)], seconds_late=n * 999)
        for n in range(300)
    ]
    text = printed(results(*many))
    assert len(text.splitlines()) < 40 and len(text) < 2000
    assert "Written answers waiting for a mark (300)" in text


def test_a_mistake_of_one_name_is_listed_once_whatever_the_metric(folder):
    def made_in(metric):
        return automatic(0, diagnosis=Diagnosis("", f"{metric}.sum", "Sum", f"Lesson {metric}"))

    marks = results(submission("ana", made_in("mae")), submission("pau", made_in("mse")))
    [listed] = report(folder, marks).select(".mistakes li")
    assert listed.select_one(".count").text == "2" and "Lesson mae; Lesson mse" in listed.text


def test_the_scale_the_penalty_and_an_unknown_time(folder):
    late = submission("ana", seconds_late=90_000)
    late.notebooks[0] = replace(late.notebooks[0], late_penalty=1.6)
    marks = results(late, submission("pau"), scale=10, due=datetime(2026, 12, 31, 12, tzinfo=UTC))
    rows = read_csv(write_grades(folder, [marks]))
    assert [(row["mark"], row["minutes_late"], row["attention"]) for row in rows] == [
        ("8", "1500", "late"),
        ("10", "unknown", ""),
    ]
    ana, pau = report(folder, marks).select(".students tbody tr")
    assert "points taken off: 1.6" in ana.text and "unknown" in pau.text
    write_feedback(folder, marks)
    page = (folder.root / "feedback/ana/week1/feedback.html").read_text(encoding="utf-8")
    assert "Your work earned 8. Points taken off for handing in late: 1.6" in page


@pytest.mark.parametrize("language", ["ca", "es"])
def test_figures_and_dates_follow_the_language_but_styles_and_files_do_not(folder, language):
    use_language(language)
    work = [submission(name, automatic(5.25)) for name in ("ana", "eva", "ona")]
    marks = results(*work, submission("pau"), due=datetime(2026, 12, 31, 10, tzinfo=UTC))
    shown = report(folder, marks)
    assert "5,25" in shown.main.text and "31/12/2026" in shown.main.text
    assert not [tag for tag in shown.select("[style]") if "," in tag["style"]]
    assert read_csv(write_grades(folder, [marks]))[0]["total"] == "5.25"
    use_language("en")


def test_each_group_of_alike_answers_is_an_item_of_its_own():
    def essay(topic):
        return " ".join(f"{topic}{number}" for number in range(40))

    wrote = {
        "ana": "cats",
        "eva": "cats",
        "ona": "dogs",
        "pau": "dogs",
        "teo": "model",
        "zoe": "own",
    }
    marks = results(
        *(
            submission(who, written(1, answers=[Answer(essay(t), False)]))
            for who, t in wrote.items()
        ),
        written_tasks={"sums/why": WrittenTask("Say why.", essay("model"))},
    )
    [alike] = attention.topics(marks)
    assert [(item.students, item.text) for item in alike.notes] == [
        (["ana", "eva"], "Say why"),
        (["ona", "pau"], "Say why"),
        (["teo"], "Say why: like the model answer"),
    ]
    assert attention.words(marks)["teo"] == ["alike"] and "zoe" not in attention.words(marks)


def test_the_marks_by_question(folder):
    ana = submission("ana", automatic(4.5), written(), name="=Ana")
    week1 = results(ana, submission("pau"), absent={"eva": "Eva"})
    rows = read_csv(write_questions(folder, [week1]))
    assert list(rows[0]) == ["student", "name", "assignment", "handed_in", "sums/add", "sums/why"]
    assert [list(row.values()) for row in rows] == [
        ["ana", "'=Ana", "week1", "yes", "4.5", ""],
        ["eva", "Eva", "week1", "no", "0", "0"],
        ["pau", "pau", "week1", "yes", "6", "2"],
    ]

    path = write_questions(folder, [week1, replace(week1, name="resit", may_be_resit=True)])
    marks = [(row["week1/sums/add"], row["resit/sums/add"]) for row in read_csv(path)]
    assert marks == [("4.5", ""), ("0", ""), ("6", ""), ("", "4.5"), ("", ""), ("", "6")]
    assert Gate(folder).refused({"copy.csv": path.read_bytes()}) == {"copy.csv": MARKS}


def test_a_wild_estimate_stays_at_the_edge_of_the_plot(folder):
    def estimating(student, score, estimated):
        diagnosis = Diagnosis(measured=50, estimated=estimated)
        return submission(student, automatic(score, diagnosis=diagnosis))

    marks = results(estimating("ana", 6, 50), estimating("eva", 0, 1e30), estimating("pau", 0, 0))
    plot = report(folder, marks).svg
    dots = [(dot["class"], float(dot["cx"]), -float(dot["cy"])) for dot in plot("circle")]
    assert dots == [(["right"], 250, 250), (["wrong"], 250, 300), (["wrong"], 250, 0)]
    assert plot["aria-label"].endswith("With full marks: 1. Below the true score: 1.")
    assert report(folder, results(submission("ana"))).svg is None
