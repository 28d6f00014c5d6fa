"""What the teacher reads: the report, feedback and a whole notebook, with the marks of now."""

from typing import Any

from tornado import web

from regmetrics.marks.read_autograded import read_autograded
from regmetrics.marks.read_results import read_results
from regmetrics.marks.store import MarkStore
from regmetrics.reports.feedback import feedback_pages, for_students
from regmetrics.reports.report import report_section
from regmetrics.safe_html import printable
from regmetrics.web.page import Page
from regmetrics.web.round_pages import ResultsPage, submission_ids
from regmetrics.zip_writer import as_zip


def student_named(page: Page, store: MarkStore) -> str:
    """The student whose submission the address names."""
    students = {value: student for student, value in submission_ids(store).items()}
    if (submission := page.get_argument("submission")) not in students:
        raise web.HTTPError(404)
    return students[submission]


class ReportPage(ResultsPage):
    def get(self) -> None:
        graded, chosen = self.results(), self.get_argument("assignment", "", strip=False)
        name = chosen if chosen in graded else next(reversed(graded), "")
        section: Any = ""
        if name:
            results, ids = graded[name]
            links = {who: self.url("feedback", assignment=name, submission=ids[who]) for who in ids}
            section = report_section(results, links)
        values = {"section": section, "assignment": name, "assignments": list(graded)}
        self.show("web/templates/live_report.html", **values)


class FeedbackPage(Page):
    def get(self) -> None:
        with self.marks() as store:
            results = read_results(store, student_named(self, store))
        if not results.submissions:
            raise web.HTTPError(404)
        self.finish(feedback_pages(results, results.submissions[0])[0])


class AllFeedback(ResultsPage):
    def get(self) -> None:
        with self.marks() as store:
            results = read_results(store)
        results = for_students(self.folder, results)
        pages = {
            f"{printable(one.student)}.html": feedback_pages(results, one)[0]
            for one in results.submissions
        }
        self.attach(f"{results.name}-feedback.zip", as_zip(pages, is_dated=True))


class NotebookPage(Page):
    def get(self) -> None:
        name = self.get_argument("notebook", strip=False)
        with self.marks() as store:
            student, outline = student_named(self, store), store.outline
        if name not in outline.titles:
            raise web.HTTPError(404)
        cells = read_autograded(self.folder, outline.name, student, name)
        values = {"cells": cells, "title": outline.titles[name], "assignment": outline.name}
        self.show("web/templates/whole_notebook.html", **values)
