"""What the teacher reads: the report, feedback and a whole notebook, with the marks of now."""

from tornado import web

from regmetrics.marks.answers import read_autograded
from regmetrics.marks.read_results import read_results
from regmetrics.marks.results import Submission
from regmetrics.reports.feedback import feedback_pages, for_students
from regmetrics.reports.report import report_section
from regmetrics.safe_html import printable
from regmetrics.web.page import Page
from regmetrics.zip_writer import as_zip


class ReportPage(Page):
    def get(self) -> None:
        graded, chosen = self.results(), self.get_argument("assignment", "", strip=False)
        name = chosen if chosen in graded else next(reversed(graded), "")
        section = report_section(graded[name], self._feedback_link) if name else ""
        values = {"section": section, "assignment": name, "assignments": list(graded)}
        self.show("web/templates/live_report.html", **values)

    def _feedback_link(self, assignment: str, submission: Submission) -> str:
        return self.url("feedback", assignment=assignment, submission=submission.id)


class FeedbackPage(Page):
    def get(self) -> None:
        with self.marks() as store:
            results = read_results(store, self.student_named(store))
        if not results.submissions:
            raise web.HTTPError(404)
        results = for_students(self.folder, results)
        self.finish(feedback_pages(self.folder, results, results.submissions[0])[0])


class AllFeedback(Page):
    def get(self) -> None:
        with self.marks() as store:
            results = read_results(store)
        results = for_students(self.folder, results)
        pages = {
            f"{printable(one.student)}.html": feedback_pages(self.folder, results, one)[0]
            for one in results.submissions
        }
        self.attach(f"{results.name}-feedback.zip", as_zip(pages, is_dated=True))


class NotebookPage(Page):
    def get(self) -> None:
        name = self.get_argument("notebook", strip=False)
        with self.marks() as store:
            student, outline = self.student_named(store), store.outline
        if name not in outline.titles:
            raise web.HTTPError(404)
        cells = read_autograded(self.folder, outline.name, student, name)
        values = {"cells": cells, "title": outline.titles[name], "assignment": outline.name}
        self.show("web/templates/whole_notebook.html", **values)
