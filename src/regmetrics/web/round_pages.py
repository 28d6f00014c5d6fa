"""The front page, which holds the whole round: files in, grading, attention, and files out."""

import re
from dataclasses import replace
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

from tornado import web

from regmetrics.errors import UserError
from regmetrics.grading.read_results import graded_assignments, open_marks, read_results
from regmetrics.grading.results import AssignmentResults
from regmetrics.grading.store import MarkStore
from regmetrics.kit.language import _
from regmetrics.reports import attention, figures
from regmetrics.reports.formats import display_names
from regmetrics.sentences import translated
from regmetrics.web.grading_process import marks_digest
from regmetrics.web.page import Page

MOST_UPLOAD_MB = 2048
_CLASS_FILES = ("grades.csv", "report.html")


class ResultsPage(Page):
    def results(self) -> dict[str, tuple[AssignmentResults, dict[str, str]]]:
        """Each graded assignment's results, and the id of each student's submission."""
        with self.gradebook() as gradebook:
            names = graded_assignments(self.folder, gradebook)
            stores = [open_marks(self.folder, gradebook, name) for name in names]
            found = [
                (self._with_absent(read_results(store)), submission_ids(store)) for store in stores
            ]
        return {results.name: (results, ids) for results, ids in found if results.submissions}

    def _with_absent(self, results: AssignmentResults) -> AssignmentResults:
        outcome, present = self.site.grading.outcome, {one.student for one in results.submissions}
        listed = outcome.absent.get(results.name, {}) if outcome else {}
        absent = {student: name for student, name in listed.items() if student not in present}
        return replace(results, absent=absent | results.absent)

    def are_files_ready(self, assignments: list[AssignmentResults]) -> bool:
        """Whether the last round's files hold the marks as they are now."""
        run = self.site.grading
        return not run.is_running and bool(
            run.outcome and run.outcome.marks == marks_digest(assignments)
        )

    def attach(self, name: str, content: bytes) -> None:
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{quote(name)}")
        self.finish(content)


def submission_ids(store: MarkStore) -> dict[str, str]:
    """Addresses name a submission and not a student, so that they can hide who it is."""
    return {student: row.id for student, row in store.ledger.submissions().items()}


class FrontPage(ResultsPage):
    def get(self) -> None:
        run, names = self.site.grading, self.folder.assignments()
        problems = [translated(run.problem)]
        try:
            graded = self.results()
        except UserError as error:
            # The form stays, as grading is the way out of most of these.
            graded, problems = {}, [*problems, "" if run.is_running else translated(error)]
        waiting = [
            name for name, each in graded.items() if figures.spread(each[0].submissions).waiting
        ]
        chosen = self.get_argument("assignment", "", strip=False)
        name = chosen if chosen in names else next(iter([*waiting, *reversed(graded), *names]), "")
        results, ids = graded.get(name, (None, {}))
        values: dict[str, Any] = {
            "assignment": name,
            "assignments": names,
            "results": results,
            "ids": ids,
            "topics": [],
            "run": run,
            "said": translated(run.said or ""),
            "problems": list(dict.fromkeys(filter(None, problems))),
            "are_files_ready": self.are_files_ready([each for each, _ids in graded.values()]),
            "most_upload_mb": MOST_UPLOAD_MB,
        }
        if results:
            values |= {
                "names": display_names(results),
                "spread": figures.spread(results.submissions),
                "success": figures.success(results.submissions),
                "mistakes": figures.mistakes(results.submissions),
                "topics": [t for t in attention.topics(results) if t.word != attention.WAITING],
            }
        self.show("web/templates/round.html", **self.site.panel_values(self) | values)


@web.stream_request_body
class Upload(Page):
    """One file as the body of a PUT, written to disk as it comes."""

    _file: IO[bytes] | None = None

    def prepare(self) -> None:
        super().prepare()
        self.request.connection.set_max_body_size(MOST_UPLOAD_MB * 2**20)  # type: ignore[union-attr]
        name = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", self.get_argument("name")).lstrip(".")
        name = name.encode()[-200:].decode(errors="ignore") or "upload"
        self._ticket, path = self.site.grading.new_upload(name)
        self._file = path.open("wb")

    def data_received(self, chunk: bytes) -> None:
        if self._file:
            self._file.write(chunk)

    def put(self) -> None:
        assert self._file
        self._file.close()
        self.finish({"ticket": self._ticket})

    def on_connection_close(self) -> None:
        if self._file and not self._file.closed:
            self._file.close()
            self.site.grading.drop_upload(self._ticket)
        super().on_connection_close()


class Grading(Page):
    def get(self) -> None:
        run = self.site.grading
        progress = {"done": run.progress.done, "total": run.progress.total}
        self.finish({"is_running": run.is_running, **progress})

    def post(self) -> None:
        run = self.site.grading
        given = {name: self.get_argument(name, "") for name in ("download", "worksheet")}
        tickets = {name: ticket for name, ticket in given.items() if ticket}
        if not all(map(run.has_upload, tickets.values())):
            raise web.HTTPError(404)
        assignment = self.get_argument("assignment", "", strip=False) or None
        auto_only = bool(self.get_argument("auto_only", ""))
        if not run.start(tickets=tickets, assignment=assignment, auto_only=auto_only):
            for ticket in tickets.values():
                run.drop_upload(ticket)
            raise UserError(_("Grading is already running. Try again when it has finished."))
        self.finish({})


class FileToUpload(ResultsPage):
    def get(self) -> None:
        outcome, path = self.site.grading.outcome, self.get_argument("path", strip=False)
        deliveries = outcome.deliveries if outcome else []
        if path not in [*_CLASS_FILES, *(path for each in deliveries for path in each.files)]:
            raise web.HTTPError(404)
        if not self.are_files_ready([results for results, _ids in self.results().values()]):
            raise UserError(_("Marks have changed since this file was made. Prepare it again."))
        # The class's grades.csv and Moodle's must not be mistaken for each other.
        self.attach("-".join(Path(path).parts), (self.folder.root / path).read_bytes())
