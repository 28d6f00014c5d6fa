"""The whole loop in Chromium, the same on every kind of Hub. It knows only the class's link."""

import re

from playwright.sync_api import expect
from support.accessibility import barriers
from support.hub import NOTEBOOK
from support.hub_member import PATIENCE_SECONDS, RIGHT_MAE

from regmetrics.kit.language import catalogue

# No server is in this zone, which is never a whole number of hours from UTC.
ZONE = "Asia/Kathmandu"


def wait_for_kernel(page):
    # The indicator also says "idle" before there is a kernel.
    page.locator(".jp-Toolbar-kernelName:visible", has_text="Python").wait_for()
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]:visible").wait_for()


def run_all(page):
    """Run > Run All Cells, in any language."""
    wait_for_kernel(page)
    page.locator(".lm-MenuBar-item").nth(3).click()
    page.locator(".lm-Menu [data-command='runmenu:run-all']").click()


def follow(page, link):
    with page.context.expect_page() as opened:
        link.click()
    return opened.value


class Loop:
    """The first student to hand in, and a teacher, in browsers. Screenshots go to `pictures`."""

    # The pages are the same on every kind of Hub, so the test of one kind audits them.
    is_audited = False

    def __init__(self, browser, student, teacher, language, pictures):
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        self.student, self.pictures = student, pictures
        self.catalogue = catalogue(language)
        self._ = self.catalogue.gettext
        self.page = student.log_in_with(browser, timezone_id=ZONE)
        self.teachers = teacher.log_in_with(browser)

    def run(self, points):
        self.open_course()
        self.answer(RIGHT_MAE)
        self.hand_in()
        self.grade_and_return()
        self.read_feedback(points)

    def open_course(self):
        expect(self.page.get_by_text(self._("You have not handed this in yet."))).to_be_visible()
        self.picture(self.page, "1-class-page")
        self.lab = follow(self.page, self.link(self.page, "Open the course"))
        expect(self.lab.locator(".jp-Notebook h1").first).to_be_visible()
        self.lab.locator(".jp-BreadCrumbs-home").click()
        for name in (self.student.folder + NOTEBOOK).split("/"):
            self.lab.locator(".jp-DirListing-itemText").get_by_text(name, exact=True).dblclick()

    def tab_labels(self):
        """What the style puts before the name of each open notebook."""
        tabs = self.lab.locator(".lm-DockPanel .lm-TabBar-tabLabel", has_text=".ipynb")
        return tabs.evaluate_all("all => all.map(one => getComputedStyle(one, '::before').content)")

    def answer(self, body):
        """Type it and run it, without saving."""
        cell = self.lab.locator(".jp-Notebook:visible .cm-content", has_text="def mae(")
        cell.fill(f"def mae(y_true, y_pred):\n    return {body}")
        run_all(self.lab)
        prompts = self.lab.locator(".jp-Notebook:visible .jp-CodeCell .jp-InputPrompt")
        expect(prompts.last).to_have_text(re.compile(r"\[\d+\]"))
        expect(self.lab.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(
            0
        )
        self.picture(self.lab, "2-exercises")

    def hand_in(self):
        page = self.page
        self.button(page, "Hand in").click()
        expect(page.get_by_role("heading", name=self._("Not handed in yet"))).to_be_visible()
        expect(page.locator("form")).to_contain_text("01-mae.ipynb")
        self.picture(page, "3-question")
        with self.lab.expect_response(lambda r: r.request.method == "PUT" and NOTEBOOK in r.url):
            self.lab.keyboard.press("Control+s")
        page.locator("form button").click()
        stored = self._("Your work is handed in and safely stored.")
        expect(page.get_by_role("status")).to_have_text(stored)
        time = page.locator("td time").first
        minutes = int(time.get_attribute("datetime")[14:16])
        expect(time).to_contain_text(f":{(minutes + 45) % 60:02}:")
        self.picture(page, "4-receipt")

    def grade_and_return(self):
        page = self.teachers
        page.goto(self.student.class_url)
        page.locator("#start").click()
        graded = self._("Handed in: {count}. Not graded yet: {new}.").format(count=1, new=0)
        expect(page.get_by_text(graded)).to_be_visible()
        self.picture(page, "5-graded")
        self.button(page, "Return feedback").click()
        returned = "{count} student can now read their feedback."
        expect(page.locator("#notice")).to_contain_text(
            self.catalogue.ngettext(returned, returned, 1).format(count=1)
        )
        self.link(page, "Students").click()
        row = page.locator("tr:has(td)", has_text=self.student.username)
        expect(row).to_contain_text(self._("Feedback returned"))
        self.picture(page, "6-students")

    def read_feedback(self, points):
        page = self.page
        page.goto(self.student.class_url)
        self.link(page, "Read your feedback").click()
        expect(page.locator("body")).to_contain_text(re.compile(rf"(?<![\d,.]){points:g}\s*/\s*\d"))
        self.picture(page, "7-feedback")
        page.locator("a[href^='#']").first.click()
        assert page.locator(":target").count() == 1
        page.goto(self.student.class_url)

    def button(self, page, label):
        return page.get_by_role("button", name=self._(label), exact=True)

    def link(self, page, label):
        return page.get_by_role("link", name=self._(label), exact=True)

    def picture(self, page, name):
        page.screenshot(path=self.pictures / f"{name}.png", full_page=True)
        if self.is_audited and page.locator(".masthead").count():
            # The walk would lose its place if the page renewed its live part meanwhile.
            live = page.locator("#live")
            live.evaluate_all("all => all.forEach(part => part.replaceWith = () => {})")
            assert barriers(page) == [], name
            live.evaluate_all("all => all.forEach(part => delete part.replaceWith)")
            page.evaluate("document.activeElement.blur()")
