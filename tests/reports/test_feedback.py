from dataclasses import replace

import nbformat
from bs4 import BeautifulSoup
from support import other_course
from support.commands import run
from support.marks import ASSIGNMENT, automatic, file_times, results, submission, written

from regmetrics.course.secrecy.gate import Gate
from regmetrics.kit.subject import FOLDER, SETTINGS
from regmetrics.marks.results import Answer, Diagnosis, HandMark
from regmetrics.reports.feedback import feedback_page, pages_to_return, write_feedback
from regmetrics.submissions.notes import Note


def page(folder, work):
    write_feedback(folder, results(work))
    return BeautifulSoup(feedback_page(folder, ASSIGNMENT, work).read_bytes(), "html.parser")


def test_it_shows_the_mark_and_all_that_is_known_of_each_exercise(folder):
    wrong = automatic(
        0,
        answers=[Answer("total = a - b", True)],
        diagnosis=Diagnosis("Your `total` is too small.", "minus", "Subtracted", "Lesson 1"),
    )
    changed = written(answers=[Answer("So $x^2$", False)], earlier_mark=HandMark(1.5, "Vague"))
    work = submission("ana", wrong, changed, written(1, comment="**Good**"), notes=[Note("", "Hm")])
    shown = page(folder, work)
    assert shown.select_one(".mark").get_text() == "1 / 10"
    assert "1 written answer is waiting" in shown.header.get_text()
    assert "Hm" in shown.header.get_text()
    first, second, third = shown.find_all("article")
    for part in ("total = a - b", "0 / 6", "Subtracted", "total is too small", "Reread: Lesson 1"):
        assert part in first.get_text()
    assert second.math and "had 1.5 out of 2" in second.get_text() and "Vague" in second.get_text()
    assert third.select_one(".comment p").get_text() == "**Good**"


def test_it_says_that_a_resubmission_withdrew_the_teachers_own_mark(folder):
    changed = automatic(0, earlier_mark=HandMark(5, "Only a slip"))
    note = page(folder, submission("ana", changed)).select_one("article .note").get_text()
    assert "5 out of 6" in note and "automatic mark counts now" in note and "Only a slip" in note


def test_an_exams_feedback_names_no_lesson(folder):
    (subject := folder.source(ASSIGNMENT) / FOLDER).mkdir()
    (subject / SETTINGS).write_text("exam = true")
    wrong = automatic(0, diagnosis=Diagnosis("Too small.", "minus", "Subtracted", "Lesson 1"))
    shown = page(folder, submission("ana", wrong)).text
    assert "Too small." in shown and "Lesson" not in shown and "Reread" not in shown


def test_every_text_stays_text(folder):
    evil = '"></title></pre><script>alert(1)</script>\ud800'
    answers = [Answer(evil, True), Answer(evil, False)]
    texts = {"diagnosis": Diagnosis(evil, "", evil, evil), "comment": evil}
    exercise = replace(automatic(0, answers=answers, **texts), title=evil)
    shown = page(folder, submission("ana", exercise, name=evil, notes=[Note("", evil)]))
    assert not shown.select("script, link, [src]")
    assert shown.main.get_text().count("<script>alert(1)</script>") == 9
    assert "script-src 'none'" in shown.select_one("[http-equiv]")["content"]


def test_a_huge_answer_is_cut(folder):
    shown = page(folder, submission("ana", automatic(answers=[Answer("x" * 10**6, True)])))
    assert len(str(shown)) < 30_000 and "Only the start" in shown.get_text()


def test_only_what_changed_is_rewritten(folder):
    write_feedback(folder, results(submission("ana"), submission("pau")))
    before = file_times(folder.root / "feedback")
    write_feedback(folder, results(submission("ana"), submission("pau", automatic(0))))
    changed = {
        path for path, time in file_times(folder.root / "feedback").items() if before[path] != time
    }
    assert changed == set(folder.path("feedback", "pau", ASSIGNMENT).glob("*.html"))


def test_a_notebook_named_feedback_keeps_its_own_page(folder):
    work = submission("ana")
    work.notebooks.append(replace(work.notebooks[0], name="feedback"))
    assert len(page(folder, work).find_all("section")) == 2
    own = folder.path("feedback", "ana", ASSIGNMENT) / "feedback.html"
    assert own.read_text(encoding="utf-8").count("<section") == 1


def test_nbgrader_hands_it_out_though_others_lack_a_secret(folder, tmp_path):
    exchange, cache, home = (tmp_path / name for name in ("exchange", "cache", "home"))
    handed_in = folder.path("submitted", "ana", ASSIGNMENT)
    for directory in (handed_in, cache / "sample" / f"ana+{ASSIGNMENT}+monday"):
        directory.mkdir(parents=True)
        (directory / "submission_secret.txt").write_text("c0ffee")
        (directory / "sums.ipynb").touch()
        (directory / "sums (1).ipynb").touch()
    (broken := folder.path("submitted", "eva", ASSIGNMENT)).mkdir(parents=True)
    (broken / "submission_secret.txt").write_bytes(b"\xff")
    write_feedback(folder, results(*map(submission, ["ana", "eva", "pau [g2]"])))
    exchange.mkdir()
    home.mkdir()
    options = [ASSIGNMENT, "--course=sample", f"--Exchange.root={exchange}"]
    run("nbgrader", "release_feedback", *options, cwd=folder.root)
    run("nbgrader", "fetch_feedback", *options, f"--Exchange.cache={cache}", cwd=home)
    fetched = sorted((home / ASSIGNMENT / "feedback/monday").iterdir())
    assert [path.name for path in fetched] == ["sums (1).html", "sums.html"]
    assert all("Feedback for ana" in path.read_text(encoding="utf-8") for path in fetched)

    (handed_in / "sums (1).ipynb").unlink()
    write_feedback(folder, results(submission("ana")))
    assert not list(folder.root.rglob("sums (1).html"))


def test_no_page_that_goes_back_shows_a_hidden_test(folder):
    test = other_course.hidden("assert add(20, 22) == 42")
    master = nbformat.v4.new_notebook(cells=[other_course.test("add", 6, test)])
    nbformat.write(master, folder.path("source", ".", ASSIGNMENT) / "sums.ipynb")
    quoting = automatic(0, diagnosis=Diagnosis("It failed at `assert add(20, 22) == 42`."))
    work = submission("ana", quoting, automatic(0, diagnosis=Diagnosis("Too small.")))
    shown = page(folder, work).text
    assert "Too small." in shown and "add(20" not in shown

    directory = feedback_page(folder, ASSIGNMENT, work).parent
    (directory / "stock.html").write_text(f"<pre>{test}</pre>")
    assert pages_to_return(Gate(folder), directory).keys() == {"feedback.html", "sums.html"}
