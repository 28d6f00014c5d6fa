"""Two classes on a stock JupyterHub that knows only the documented block."""

import io
import json
import os
import signal
import threading
import zipfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil
import pytest
import requests
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook
from playwright.sync_api import expect
from support.browser import chromium
from support.hub import ASSIGNMENT, NOTEBOOK, command, grades, hand_ins, new_class, points_of_mae
from support.hub_exam import EXAM, Sitting, add_exam, counted_work, text_in, write_in_exam
from support.hub_loop import Loop
from support.hub_member import RIGHT_MAE, cell_called, text_of, wait_for
from support.hub_stock import stock_hub

from regmetrics.hub.service.exchange.boxes import COPY, Exchange
from regmetrics.hub.service.exchange.openings import Opening, utc_now

ANA, BOB = "ana@school.example", "bob"
SITTERS = ["fay", "sol@school.example", "uma"]
GROUPS = {"metrics-teachers": ["tess"], "metrics-students": [ANA, BOB, "late", *SITTERS]}
GROUPS |= {"other-teachers": ["otto"], "other-students": [ANA]}
# The Hub notices sooner that a service has ended.
QUICK_RESTART = """
from functools import partial
from jupyterhub.services import service
service._ServiceSpawner = partial(service._ServiceSpawner, poll_interval=1)
"""
SCHOOLS_CHOICES = """
c.Authenticator.admin_users = ["head"]
c.JupyterHub.services.get_value([])[1]["oauth_client_allowed_scopes"].remove("tokens!group=other-students")

def refuse_if_broken(spawner):
    import os
    assert not os.path.exists(f"broken-{spawner.user.name}")
c.Spawner.pre_spawn_hook = refuse_if_broken
"""


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    names = ["metrics", "other"]
    return {name: new_class(tmp_path_factory.mktemp(name) / "class") for name in names}


@pytest.fixture(scope="module")
def root(classes):
    return classes["metrics"]


@pytest.fixture(scope="module")
def hub(proxy, classes, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("stock")
    with stock_hub(scratch, classes, GROUPS, QUICK_RESTART + SCHOOLS_CHOICES) as hub:
        yield hub


@pytest.fixture(scope="module")
def tess(hub):
    teacher = hub.member("tess", "metrics")
    assert teacher.is_let_in()
    return teacher


@pytest.fixture(scope="module")
def bob(hub):
    return hub.member(BOB, "metrics").log_in()


@pytest.fixture
def ana(hub):
    """Each student may act 20 times a minute, so the tests are shared between two."""
    return hub.member(ANA, "metrics").log_in()


def written_answer(root):
    """The path of a notebook, and the id of a cell in it that the teacher marks."""
    for path in sorted((root / "release" / ASSIGNMENT).glob("*.ipynb")):
        for cell in json.loads(path.read_bytes())["cells"]:
            labels = cell["metadata"].get("nbgrader", {})
            if labels.get("solution") and labels.get("grade"):
                return f"{ASSIGNMENT}/{path.name}", labels["grade_id"]


def grade(teacher):
    xsrf = teacher.session.cookies.get("_xsrf", path="/services/metrics/")
    teacher.session.post(f"{teacher.class_url}teach/grade", {"_xsrf": xsrf}).raise_for_status()


def kill_server(hub, student):
    for process in psutil.Process(hub.process.pid).children():
        with suppress(psutil.Error):
            if process.environ().get("JUPYTERHUB_USER") == student.username:
                process.kill()


def mae_of(notebook):
    return "".join(cell_called(notebook, "mae")["source"])


def test_the_whole_loop_in_a_browser(hub, root, tmp_path):
    with chromium() as browser:
        loop = Loop(
            browser, hub.member(ANA, "metrics"), hub.member("tess", "metrics"), "en", tmp_path
        )
        loop.is_audited = True
        loop.run(points_of_mae(root))
        assert float(grades(root)[ANA]["total"]) == points_of_mae(root)
        expect(loop.teachers.locator("tr", has_text="late")).to_contain_text("Not started")

        # A script on the origin that this Hub shares, as a student's page would be.
        page, address = loop.teachers, f"{hub.url}/services/metrics/teach/students"
        page.goto(f"{hub.url}/hub/home")
        assert page.evaluate("url => fetch(url).then(answer => answer.status)", address) == 403
        with page.context.expect_page() as opened:
            page.evaluate("url => { window.other = open(url) }", address)
        expect(opened.value.get_by_text(ANA).first).to_be_visible()
        read = "() => { try { return other.document.body.innerText } catch { return '' } }"
        assert page.evaluate(read) == ""


def test_each_person_reaches_only_their_own_part_of_their_own_classes(hub, classes, bob, tess):
    for path in ["teach/", "teach/students", "teach/report", f"teach/handed-in?student={ANA}"]:
        assert bob.visit(path).status_code == 403
    assert bob.visit("../other/").status_code == tess.visit("../other/teach/").status_code == 403
    assert tess.visit("").url.endswith("/teach/")
    stranger = hub.member("stranger", "metrics")
    assert "/hub/login" in stranger.visit("").url
    assert stranger.is_let_in()
    assert stranger.visit("").status_code == 403
    head = hub.member("head", "metrics")
    assert head.is_let_in()
    assert "add you to the group metrics-teachers or metrics-students" in text_of(head.visit(""))
    assert bob.visit(f"feedback/{ASSIGNMENT}/..%2F..%2Freport.html").status_code == 404
    assert bob.visit("handed-in?assignment=..&time=hand-ins").status_code == 404

    ana = hub.member(ANA, "other").log_in()
    ana.hand_in()
    assert len(hand_ins(classes["other"], ANA)) == 1
    home = hub.scratch / "homes" / BOB
    assert [path for path in home.rglob("*.ipynb") if b"### BEGIN" in path.read_bytes()] == []


def test_a_hub_that_grants_no_collecting_names_whose_work_is_not_in(hub, classes):
    root, ana, otto = classes["other"], hub.member(ANA, "other"), hub.member("otto", "other")
    assert otto.is_let_in()
    add_exam(root, ana.log_in())
    assert ana.read(EXAM) is None
    assert ana.press("fresh-copy", file=f"{EXAM}/exam.ipynb").status_code == 404
    sitting = f"teach/students?assignment={EXAM}"
    for minutes in ["0", "-5", "1.5", "1,5", "soon", "9" * 5000]:
        assert "whole number" in text_of(
            otto.press("hand-ins-are", otto.visit(sitting), minutes=minutes)
        )
    otto.press("hand-ins-are", otto.visit(sitting), minutes="")
    assert "press Hand in before the exam closes" in text_of(ana.visit(""))
    write_in_exam(ana, "not handed in")
    page = otto.visit(sitting)
    assert f"they have not handed in: {ANA}" in text_of(page)
    assert f"Not collected yet: {ANA}" in text_of(otto.press("hand-ins-are", page))
    assert "the receipt is below" in text_of(ana.visit(""))
    assert "not handed in" in counted_work(root, ana)


def test_only_a_teacher_can_send_a_large_request(bob, tess):
    for member in (bob, tess):
        member.visit("")
        xsrf = member.session.cookies.get("_xsrf", path="/services/metrics/")
        address, headers = f"{member.class_url}teach/upload?name=all.zip", {"X-XSRFToken": xsrf}
        is_taken = False
        with suppress(requests.ConnectionError):
            is_taken = "ticket" in member.session.put(address, bytes(2**21), headers=headers).text
        assert is_taken == (member is tess)


def test_blank_notebooks_in_place_of_good_ones_are_questioned_and_the_teacher_told(bob, tess, root):
    assert "have no answers yet" in text_of(bob.press("hand-in"))
    bob.answer_mae(NOTEBOOK)
    assert "safely stored" in text_of(bob.press("hand-in"))
    [good] = hand_ins(root, BOB)

    bob.rename(ASSIGNMENT, "renamed")
    assert "has no notebooks" in text_of(bob.press("hand-in"))
    bob.enter_lab("open")
    question = bob.press("hand-in")
    assert "1 answer that you have handed in before in 01-mae.ipynb is now missing" in text_of(
        question
    )
    assert hand_ins(root, BOB) == [good]

    receipts = bob.press("hand-in", question)
    assert "is now missing" in text_of(bob.press("hand-in"))
    assert "lacks answers that an earlier one has: bob" in text_of(tess.visit(""))
    assert "of bob lacks answers" in command("grade", root).stdout
    earlier = BeautifulSoup(receipts.text, "html.parser").select("a[href*=handed-in]")[-1]
    with zipfile.ZipFile(io.BytesIO(bob.visit(earlier["href"]).content)) as archive:
        assert RIGHT_MAE in mae_of(json.loads(archive.read("01-mae.ipynb")))


def test_a_notebook_that_has_run_since_it_was_saved_is_questioned(hub, ana):
    ana.answer_mae(NOTEBOOK)
    os.utime(hub.scratch / "homes" / ANA / "metrics" / NOTEBOOK, (0, 1e9))
    ana.open_notebook(NOTEBOOK)
    ana.run("1 + 1")
    assert "You have run 01-mae.ipynb since you saved it" in text_of(ana.press("hand-in"))
    ana.ask("DELETE", f"api/kernels/{ana.kernel_id}")


def test_a_student_practises_with_only_their_half_of_the_bank(ana):
    ana.open_notebook("lessons/practice.ipynb")
    code = "from regmetrics.kit import bank; print(len(bank.practice_questions()) > 0)"
    assert "True" in ana.run(code)
    assert "[]" in ana.run("print(bank.exam_questions())")


def test_a_fresh_copy_keeps_the_students_own_and_a_rebuild_renews_only_the_checks(bob, root):
    for body in ["'first'", "'second'"]:
        bob.answer_mae(NOTEBOOK, body)
        page = bob.press("fresh-copy", file=NOTEBOOK)
        assert "Yours is kept as" in text_of(page)
        assert page.request.method == "GET", "a reload would do it again"
    assert "NotImplementedError" in mae_of(bob.read(NOTEBOOK))
    assert "'first'" in mae_of(bob.read(f"{ASSIGNMENT}/old-copies/01-mae-1.ipynb"))
    assert "'second'" in mae_of(bob.read(f"{ASSIGNMENT}/old-copies/01-mae-2.ipynb"))
    assert bob.press("fresh-copy", file=f"../source/{NOTEBOOK}").status_code == 404

    bob.save(f"{ASSIGNMENT}/subject/checks/mae.py", "spoilt")
    bob.press("repair")
    assert bob.read(f"{ASSIGNMENT}/subject/checks/mae.py") != "spoilt"

    bob.answer_mae(NOTEBOOK)
    with (root / "source" / ASSIGNMENT / "subject/checks/mae.py").open("a") as checks:
        checks.write("# mended\n")
    command("build", cwd=root)

    def is_renewed():
        return bob.visit("") and "# mended" in bob.read(f"{ASSIGNMENT}/subject/checks/mae.py")

    wait_for(is_renewed, "the new checks")
    assert RIGHT_MAE in mae_of(bob.read(NOTEBOOK))


def test_too_much_is_refused_in_a_sentence_and_only_work_is_taken(hub, ana, root):
    folder, before = hub.scratch / "homes" / ANA / "metrics" / ASSIGNMENT, hand_ins(root, ANA)
    (folder / "film.mp4").write_bytes(bytes(30 * 2**20))
    refusal = ana.press("hand-in")
    assert refusal.status_code == 400
    assert "200 files and 25 MB" in text_of(refusal)
    assert "The largest file is film.mp4" in text_of(refusal)
    assert hand_ins(root, ANA) == before

    (folder / "film.mp4").rename(folder / "loop.ipynb")
    assert "clear the outputs of all cells" in text_of(ana.press("hand-in"))
    (folder / "loop.ipynb").unlink()
    start = datetime.now(UTC).replace(tzinfo=None)
    (folder / "figures").mkdir()
    for name in ["timestamp.txt", "nbgrader_config.py", "figures/<b>à #1?.txt"]:
        (folder / name).write_text("2001-01-01", encoding="utf-8")
    assert "figures/<b>à #1?.txt" in text_of(ana.hand_in(student=BOB))
    latest = hand_ins(root, ANA)[-1]
    others = {path.name for path in latest.iterdir() if path.suffix != ".ipynb"}
    assert others == {"figures", "timestamp.txt"}
    stamp = (latest / "timestamp.txt").read_text(encoding="utf-8")
    assert datetime.fromisoformat(stamp.removesuffix(" UTC")) > start


def test_closing_lasts_and_a_killed_service_loses_no_hand_in_with_a_receipt(hub, ana, tess, root):
    page, receipts = ana.visit(""), []
    tess.press("hand-ins-are")
    assert "is not open" in text_of(ana.press("hand-in", page))
    hub.service_process(root).kill()
    wait_for(lambda: "Hand-ins are closed" in text_of(ana.visit("")), "the service")
    tess.press("hand-ins-are")

    def keep_handing_in():
        with suppress(requests.RequestException):
            while "received=" in (url := ana.press("hand-in", page).url):
                receipts.append(requests.utils.unquote(url.split("=")[1].replace("+", " ")))

    student = threading.Thread(target=keep_handing_in)
    student.start()
    wait_for(lambda: receipts, "a receipt")
    hub.service_process(root).kill()
    student.join()
    hub.wait_for_service("metrics")
    kept = {path.name: sorted(path.glob("*.ipynb")) for path in hand_ins(root, ANA)}
    assert set(receipts) <= set(kept)
    notebooks = len(list((root / "release" / ASSIGNMENT).glob("*.ipynb")))
    assert {len([json.loads(f.read_bytes()) for f in files]) for files in kept.values()} == {
        notebooks
    }


def test_killing_the_service_while_it_grades_loses_nothing(hub, bob, tess, root):
    bob.hand_in()
    service = hub.service_process(root)
    stale = tess.visit("")
    grade(tess)
    wait_for(service.children, "the grader")
    for process in [*service.children(recursive=True), service]:
        with suppress(Exception):
            process.kill()
    wait_for(lambda: tess.visit("").ok, "the service")
    grade(tess)
    wait_for(lambda: '"isRunning": false' in tess.visit("").text, "the grading")
    assert "Nothing was returned" in text_of(tess.press("return", stale))
    page = tess.visit("")
    for _twice in range(2):
        assert "2 students can now read" in text_of(tess.press("return", page))
    assert float(grades(root)[BOB]["total"]) == points_of_mae(root)
    assert "Read your feedback" in text_of(bob.visit(""))


def test_feedback_goes_out_only_as_the_teacher_has_seen_it(hub, tess, root):
    student = hub.member("late", "metrics").log_in()
    path, cell = written_answer(root)

    def hand_in(text):
        notebook = student.read(path)
        cell_called(notebook, cell)["source"] = text
        student.save(path, notebook)
        student.hand_in()

    def returned():
        tess.press("return")
        return text_of(student.visit(f"feedback/{ASSIGNMENT}/feedback.html"))

    hand_in("My first wording.")
    command("grade", root)
    with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:
        gradebook.find_grade(cell, Path(path).stem, ASSIGNMENT, "late").manual_score = 1
        gradebook.db.commit()
    seen = returned()
    assert "My first wording." in seen
    hand_in("Something else altogether.")
    assert returned() == seen
    command("grade", root)
    assert "until you mark it again: late" in text_of(tess.visit(""))
    assert returned() == seen


def test_a_student_sees_their_own_due_date(ana, bob, root):
    command("due", root, "2020-03-15 12:00+00:00")
    command("due", root, "2099-03-15 12:00+00:00", "--student", BOB)
    wait_for(lambda: "2099-03-15T12:00:00Z" in bob.visit("").text, "the extension")
    assert "After the due date" not in text_of(bob.visit(""))
    assert "2020-03-15T12:00:00Z" in ana.visit("").text
    assert "After the due date" in text_of(ana.visit(""))
    command("due", root, "none")
    command("due", root, "2021-03-15 12:00+00:00", "--student", ANA)
    wait_for(lambda: "2021-03-15T12:00:00Z" in ana.visit("").text, "a date for one student alone")
    assert "After the due date" in text_of(ana.visit(""))


def test_a_button_pressed_after_logging_out_leads_to_the_login_page(bob, root):
    page, before = bob.visit(""), hand_ins(root, BOB)
    bob.session.cookies.clear()
    assert "/hub/login" in bob.press("hand-in", page).url
    assert bob.is_let_in()
    assert "Nothing was done" in text_of(bob.press("hand-in", page))
    assert hand_ins(root, BOB) == before


def test_too_many_tries_are_refused(bob):
    answers = [text_of(bob.visit("open")) for _ in range(21)]
    assert "too many tries" in answers[-1]


@pytest.fixture(scope="module")
def students(hub, root):
    students = [hub.member(name, "metrics").log_in() for name in SITTERS]
    add_exam(root, students[0])
    return students


def test_an_exam_in_a_browser(hub, root, students, tmp_path):
    with chromium() as browser:
        sitting = Sitting(browser, hub.member("tess", "metrics"), *students, "en", tmp_path)
        sitting.is_audited = True
        sitting.run(kill_server=lambda student: kill_server(hub, student))
    for student in students:
        assert f"by {student.username}" in counted_work(root, student)


def test_a_class_page_leaves_the_browser_its_connections_and_opens_one_tab(root, students):
    exchange = Exchange(root)
    before = exchange.opening(EXAM, is_exam=True)
    exchange.note_opening(EXAM, Opening(utc_now() + timedelta(minutes=30)))
    with chromium() as browser:
        page = students[0].log_in_with(browser)
        page.context.route("**/open?*", lambda route: route.fulfill(body="JupyterLab"))
        with page.context.expect_page():
            page.get_by_role("link", name="Open the exam").dblclick()
        page.clock.install()
        page.reload()
        unanswered = []
        page.route("**/services/**", lambda route: unanswered.append(route))
        page.clock.run_for(50_000)
        page.wait_for_timeout(500)
        assert (len(unanswered), len(page.context.pages)) == (1, 2)
    exchange.note_opening(EXAM, before)


def test_a_timed_close_outlasts_the_service_and_a_server_that_will_not_start(
    hub, root, tess, students
):
    fay, _sol, uma = students
    exchange, sitting = Exchange(root), f"teach/students?assignment={EXAM}"
    exchange.note_opening(EXAM, Opening(utc_now()))
    page = tess.visit(sitting)
    for student in (fay, uma):
        give = {"state": "longer", "student": student.username, "minutes": "5"}
        tess.press("hand-ins-are", page, **give)
        page = tess.press("hand-ins-are", page, **give)
        assert "out of date" in text_of(page)
        write_in_exam(student.log_in(), "copied")
    wait_for(lambda: "copied" in text_in(exchange.box("uma").only(COPY, EXAM)), "a copy")

    service = hub.service_process(root)
    service.send_signal(signal.SIGSTOP)
    opening = exchange.opening(EXAM, is_exam=True)
    assert opening.time_left("fay") < timedelta(minutes=5)
    for student in (fay, uma):
        write_in_exam(student, "last save")
        opening.own[student.username] = utc_now()
    exchange.note_opening(EXAM, opening)
    (hub.scratch / "broken-uma").touch()
    kill_server(hub, uma)
    service.kill()
    wait_for(lambda: "last save" in counted_work(root, fay), "the close")
    wait_for(lambda: "copied" in counted_work(root, uma), "the copy to be handed in")
    assert "last save" not in counted_work(root, uma)
    wait_for(lambda: "Not collected yet: uma" in text_of(tess.visit(sitting)), "her name")
    (hub.scratch / "broken-uma").unlink()
    tess.press("collect", tess.visit(sitting))
    wait_for(lambda: "last save" in counted_work(root, uma), "her server")
