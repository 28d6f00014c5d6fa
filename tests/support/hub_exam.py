"""An exam in Chromium, the same on every kind of Hub. It knows nothing of what the exam asks."""

import re

from playwright.sync_api import expect
from support.hub import command
from support.hub_loop import Loop, follow, wait_for_kernel
from support.hub_member import PATIENCE_SECONDS, wait_for

from regmetrics.kit.language import catalogue

EXAM = "exam"
ADD_EXAM = [EXAM, "--only", "01-mae", "--exam"]


def add_exam(class_root, student):
    command("add", class_root, *ADD_EXAM)
    wait_for_exam(student)


def wait_for_exam(student):
    wait_for(lambda: f"<h2>{EXAM}</h2>" in student.visit("").text, "the exam", pause=1)


def write_in_exam(student, text):
    path = min(each["path"] for each in student.read(EXAM) if each["type"] == "notebook")
    path = path.removeprefix(student.folder)
    notebook = student.read(path)
    answers = [c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("solution")]
    answers[0]["source"] += f"\n# {text}"
    student.save(path, notebook)


def text_in(folder):
    return "".join(path.read_text("utf-8") for path in folder.glob("*.ipynb")) if folder else ""


def counted_work(class_root, student):
    box = class_root / "hub/exchange/regmetrics/students" / student.username
    return text_in(max(box.glob(f"hand-ins/{EXAM}/*"), default=None))


class Sitting:
    """One student forgets to hand in, one has extra time, and the server of one dies.

    Each writes "by USERNAME" last. They have logged in, and the class has the exam.
    """

    button, link, picture = Loop.button, Loop.link, Loop.picture
    is_audited = False

    def __init__(self, browser, teacher, forgetful, slow, unlucky, language, pictures):
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        self.browser, self.pictures, self._ = browser, pictures, catalogue(language).gettext
        self.forgetful, self.slow, self.unlucky = forgetful, slow, unlucky
        self.teachers = teacher.log_in_with(browser, f"{teacher.class_url}teach/?assignment={EXAM}")

    def run(self, kill_server, has_button=False):
        teachers, _ = self.teachers, self._
        page = self.forgetful.log_in_with(self.browser)
        expect(page.get_by_text(_("This exam has not started yet."))).to_be_visible()
        self.link(teachers, "Hold the exam").click()
        expect(self.row(self.forgetful)).to_contain_text(_("Not started"))
        self.give(self.row(self.slow), 150, "Give more time")
        with teachers.expect_navigation():
            self.button(self.row(self.slow), "Take the extra minutes back").click()
        self.give(self.row(self.slow), 15, "Give more time")
        self.picture(teachers, "exam-1-before")
        self.give(teachers, 40, "Open the exam")

        # Her page was open already, and follows by itself.
        expect(page.get_by_role("timer")).to_have_text(re.compile(r"^3\d:\d\d"))
        expect(page).to_have_title(re.compile(r"^3\d:\d\d"))
        self.picture(page, "exam-2-open")
        lab = self.write(page, self.forgetful)
        with lab.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url):
            lab.keyboard.press("Control+s")
        lab.close()

        assert self.unlucky.visit("open").url == self.unlucky.class_url
        write_in_exam(self.unlucky, "a first try")
        expect(self.row(self.unlucky)).to_contain_text(_("Answers saved: {count}").format(count=1))
        write_in_exam(self.unlucky, f"by {self.unlucky.username}")
        self.unlucky.visit(f"{self.unlucky.hub_url}/hub/logout")
        kill_server(self.unlucky)
        self.picture(teachers, "exam-3-under-way")
        self.button(teachers, "Close and collect").click()
        self.expect_receipt(page)
        self.picture(page, "exam-4-receipt")
        page.context.close()

        page = self.slow.log_in_with(self.browser)
        expect(page.get_by_role("timer")).to_have_text(re.compile(r"^1\d:\d\d"))
        write_in_exam(self.slow, "a start")
        if self.is_audited:
            self.expect_focus_to_outlast_an_update()
        lab = self.write(page, self.slow)
        if has_button:
            receipt = follow(lab, lab.locator("[data-jp-item-name=hand-in]:visible"))
            stored = _("Your work is handed in and safely stored.")
            expect(receipt.locator("section", has_text=stored).locator("h2")).to_have_text(EXAM)
            receipt.close()
        else:
            with lab.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url):
                lab.keyboard.press("Control+s")
        lab.close()
        still_sitting = _("These students still have time: {names}.").format(names="")
        expect(teachers.locator("#live [role=alert]").first).to_contain_text(still_sitting[:-1])
        self.picture(teachers, "exam-5-extra-time")
        self.button(self.row(self.slow), "Close for this student").click()
        self.expect_receipt(page)
        page.context.close()

        expect(teachers.locator("#live [role=alert]")).to_have_count(0)
        for student in (self.forgetful, self.slow, self.unlucky):
            expect(self.row(student)).to_contain_text(_("Handed in"))
        self.picture(teachers, "exam-6-collected")
        page = self.unlucky.log_in_with(self.browser)
        self.expect_receipt(page)
        page.context.close()
        teachers.context.close()

    def row(self, student):
        name = self.teachers.get_by_text(student.username, exact=True)
        return self.teachers.locator("tr", has=name)

    def give(self, within, minutes, label):
        form = within.locator("form", has=self.button(self.teachers, label))
        form.get_by_role("textbox").fill(str(minutes))
        with self.teachers.expect_navigation():
            form.get_by_role("button").click()

    def write(self, page, student):
        """In a new cell, without saving."""
        lab = follow(page, self.link(page, "Open the exam"))
        lab.locator(f".lm-TabBar-tab.jp-mod-current[title*='{EXAM}/']").wait_for()
        wait_for_kernel(lab)
        lab.locator("[data-command='notebook:insert-cell-below']:visible").first.click()
        new_cell = lab.locator(".jp-Notebook:visible .jp-CodeCell.jp-mod-active .cm-content")
        expect(new_cell).to_have_text("")
        new_cell.fill(f"# by {student.username}")
        return lab

    def expect_focus_to_outlast_an_update(self):
        for text in ("one hand-in", "another"):
            write_in_exam(self.slow, text)
            self.slow.hand_in(assignment=EXAM)
        self.teachers.evaluate("update()")
        earlier = self.row(self.slow).locator("summary")
        earlier.focus()
        self.teachers.evaluate("update()")
        expect(earlier).to_be_focused()

    def expect_receipt(self, page):
        said = self._("The exam has closed. Your work is handed in, and the receipt is below.")
        expect(page.locator("section", has_text=said).locator("td time").first).to_be_visible()
