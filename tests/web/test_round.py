"""The teacher's whole round in Chromium, from the download to the files to upload."""

from zipfile import ZipFile

import psutil
from playwright.sync_api import expect
from support.accessibility import barriers
from support.commands import ASSIGNMENT, gradebook, run
from support.grading import class_of
from support.handing_in import Notebook, hand_in, new_class
from support.marks import file_times, read_csv
from support.moodle import download, row, worksheet
from support.rounds import WRITTEN, sheet, small_class, work, zipped
from support.teachers_page import SCRIPT, mark_server, press

from regmetrics.kit.language import catalogue

COMMENT = f"Write (y-p)**2 and then mse**0.5, not 2*a*b. {SCRIPT}"


def moodle_files(folder, language):
    def project(answer):
        notebook = Notebook("05-project", language=language).set("project-recommendation", answer)
        return bytes(notebook)

    people = {101: "Ana Gil", 102: "Pau Mas", 103: "Zoe Roig"}
    entries = {
        f"{name}_{number}_assignsubmission_file/05-project.ipynb": project(f"No. {number} {SCRIPT}")
        for number, name in people.items()
    }
    rows = [row(number, name, maximum="100") for number, name in (people | {104: "Away"}).items()]
    return [download(folder / "all.zip", entries), worksheet(folder / "sheet.csv", rows, language)]


def test_the_whole_round_in_valencian(page, tmp_path):
    language, _ = "ca", catalogue("ca").gettext
    root = new_class(tmp_path / "class", language)
    files = moodle_files(tmp_path, language)
    with mark_server(root) as (_server, address):
        page.goto(address)
        assert "token" not in page.url and page.get_attribute("html", "lang") == language

        before = file_times(root)
        (bad := tmp_path / "bad.zip").write_text("Not an archive")
        page.set_input_files("#files", bad)
        page.click("#start")
        expect(page.locator("#ended .problem")).to_contain_text("bad.zip")
        assert "regmetrics-uploads" not in page.inner_text("#ended")
        changed = {path.name for path, time in file_times(root).items() if before.get(path) != time}
        assert changed <= {"lock"}
        assert barriers(page) == []

        page.set_input_files("#files", files)
        page.click("#start")
        expect(page.locator("progress")).to_be_visible()
        expect(page.locator("#attention")).to_contain_text("Away")
        assert barriers(page) == []

        page.click("#mark .primary")
        expect(page.locator("#student")).to_have_text("Ana Gil")
        expect(page.locator("#answer")).to_contain_text("<script>")
        expect(page.locator("#figures table").first).to_contain_text("rider_types")
        press(page, "3", "2", "1", "0")
        page.keyboard.type(COMMENT)
        press(page, "Enter")
        expect(page.locator("#student")).to_have_text("Pau Mas")
        expect(page.locator("#comments button")).to_have_js_property("tabIndex", 0)
        press(page, "3", "3", "3", "3", "ArrowDown", "Enter", "Enter")
        expect(page.locator("#student")).to_have_text("Zoe Roig")
        page.fill("#score", "7,5")
        page.locator("#figures table").first.click()
        press(page, "Enter")
        expect(page.locator("#finished a")).to_be_focused()
        press(page, "Enter")

        page.click("#prepare")
        expect(page.locator("#return a.button").first).to_be_visible()
        taken = {}
        for link in page.locator("#return a.button").all():
            with page.expect_download() as started:
                link.click()
            taken[started.value.suggested_filename] = started.value.path()
        table = {row["name"]: row for row in read_csv(taken["grades.csv"])}
        assert len(read_csv(taken["questions.csv"])) == len(table)
        assert table.pop("Away")["attention"] == "absent"
        marks = [float(row["total"]) for row in table.values()]
        assert [marks[1] - mark for mark in marks] == [12 - 6, 0, 12 - 7.5]
        filled = [
            list(row.values())[3].replace(",", ".")
            for row in read_csv(taken[f"{ASSIGNMENT}-moodle-grades.csv"])
        ]
        assert list(map(float, filled[:3])) == marks
        with ZipFile(taken[f"{ASSIGNMENT}-moodle-feedback.zip"]) as archive:
            assert len(archive.namelist()) == 3

        page.get_by_role("link", name=_("Read the report")).click()
        expect(page.locator(".students")).to_be_visible()
        assert barriers(page) == []
        report = page.url
        for name, shown in {"Ana Gil": COMMENT, "Pau Mas": COMMENT, "Zoe Roig": "7,5"}.items():
            page.goto(report)
            page.locator(".students").get_by_text(name).click()
            expect(page.locator("article").last).to_contain_text(shown)
            if name == "Ana Gil":
                expect(page.locator(".criteria td")).to_have_text([f"{n} / 3" for n in "3210"])

        page.goto(address)
        links = page.locator("#return a[href*='name=']").evaluate_all("all => all.map(a => a.href)")
        assert [page.request.get(link).status for link in links] == [200] * 4
        with gradebook(root) as book:  # As Formgrader saves a mark.
            book.find_grade(WRITTEN, "05-project", ASSIGNMENT, "ana-gil-101").manual_score = 1
            book.db.commit()
        assert [page.request.get(link).status for link in links] == [400] * 4
        page.reload()
        expect(page.locator("#return a.button")).to_have_count(0)
        assert not list((root / "moodle").iterdir())


def test_a_resit_in_spanish_from_a_wrong_download_back_to_the_first_assignments_files(
    page, tmp_path
):
    root = tmp_path / "class"
    run("regmetrics", "new", root, "--lang", "es", "--only", "01-mae")
    run("regmetrics", "add", root, "resit", "--only", "01-mae", "--exam")

    def grade(assignment, said=""):
        [work] = (root / "release" / assignment).glob("*.ipynb")
        entries = {f"gilana_11_901_{work.name}": work.read_bytes()}
        page.set_input_files("#files", download(tmp_path / "all.zip", entries))
        page.select_option("select", said)
        with page.expect_event("load"):
            page.click("#start")

    with mark_server(root) as (_server, address):
        page.goto(address)
        grade(ASSIGNMENT, said="resit")
        expect(page.locator("#ended")).to_contain_text(f"los cuadernos de {ASSIGNMENT}")
        grade(ASSIGNMENT)
        grade("resit")
        expect(page.locator("h1")).to_have_text("resit")
        page.get_by_role("link", name=ASSIGNMENT).click()
        expect(page.locator("#ended")).to_have_text("")
        with page.expect_download() as started:
            page.click("#return a[href*=canvas]")
        assert started.value.suggested_filename == f"{ASSIGNMENT}-canvas-grades.csv"
        assert barriers(page) == []
        assert ASSIGNMENT in read_csv(started.value.path())[0]
        assert "resit" in read_csv(root / "canvas/grades.csv")[0]
        with page.expect_event("load"):
            page.click("#start")
        expect(page.locator("h1")).to_have_text(ASSIGNMENT)


def test_the_page_outlives_a_killed_grader_and_lets_nobody_else_in(page, tmp_path):
    root = class_of(tmp_path / "class", "01-mae")
    for student in ("ana", "pau"):
        hand_in(root, student, Notebook().add("mae", "import time\ntime.sleep(1)"))
    with mark_server(root) as (server, address):
        home = address.partition("?")[0]
        for path in ("", "?token=wrong", f"feedback.zip?assignment={ASSIGNMENT}", "grade"):
            assert page.request.get(home + path).status == 403
        assert page.request.put(f"{home}upload?name=a.zip", data="x").status == 403
        connections = psutil.Process(server.pid).net_connections()
        assert {one.laddr.ip for one in connections} == {"127.0.0.1"}

        page.goto(address)
        assert page.request.post(f"{home}grade").status == 403  # The cookie alone is not enough.
        assert page.request.get(f"{home}file?name=gradebook.db").status == 404
        page.click("#start")
        expect(page.locator("#stage")).to_contain_text("of 2")
        [grader] = psutil.Process(server.pid).children()
        grader.kill()
        expect(page.locator("#ended")).to_contain_text("Nothing is lost")
        page.click("#start")
        expect(page.locator("#return a.button").first).to_be_visible()
    assert [row["total"] for row in read_csv(root / "grades.csv")] == ["16", "16"]


def test_two_tabs_agree_only_to_the_import_that_they_show_and_can_undo_it(page, tmp_path):
    root = small_class(tmp_path / "class")
    answer = root / "submitted/ana-gil-101" / ASSIGNMENT / "05-project.ipynb"

    def click(tab, button, *files):
        if files:
            tab.set_input_files("#files", files)
        with tab.expect_event("load"):
            tab.click(button)

    with mark_server(root) as (_server, address):
        page.goto(address)
        page.check("[name=auto_only]")
        first = zipped(tmp_path / "first.zip", {101: work()}, day=2)
        click(page, "#start", first, sheet(tmp_path / "sheet.csv", {101: 2}))
        expect(page.locator("[name=auto_only]")).not_to_be_checked()
        with page.expect_download() as started:
            page.click("#return a[href*=moodle-grades]")
        assert started.value.suggested_filename == f"{ASSIGNMENT}-automatic-only-moodle-grades.csv"

        older = zipped(tmp_path / "older.zip", {101: work("Draft")})
        page.set_input_files("#files", [first, older])
        expect(page.locator("#ended")).to_contain_text("in place of first.zip")
        assert barriers(page) == []
        click(page, "#start")
        page.reload()
        expect(page.locator("#question")).to_contain_text("Older work")
        assert barriers(page) == []
        other = page.context.new_page()
        other.goto(page.url)
        click(other, "#start", zipped(tmp_path / "less.zip", {101: work()[:1]}, day=3))
        page.click("#agree")
        expect(page.locator("#ended")).to_contain_text("no longer waiting")
        assert b"forest" in answer.read_bytes()

        click(other, "#agree")
        assert not answer.exists()
        click(other, "#undo")
        expect(other.locator("#ended")).to_contain_text("less.zip")
        assert b"forest" in answer.read_bytes()
        click(other, "#start", older)
        click(other, "#refuse")
        assert b"forest" in answer.read_bytes()

        other.click("#mark .primary")
        other.fill("#score", "6")
        press(other, "Enter")
        expect(other.locator("#finished a")).to_be_visible()
        assert barriers(other) == []
        assert not (root / "moodle/grades.csv").exists()

    with mark_server(root) as (_server, address):
        page.goto(address)
        expect(page.locator("#attention")).to_contain_text("Zoe Roig")
