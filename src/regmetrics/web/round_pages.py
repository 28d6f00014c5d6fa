"""The front page, which holds the whole round: files in, grading, attention, and files out."""

import re
from pathlib import Path
from typing import IO, Any

from tornado import web

from regmetrics.errors import UserError
from regmetrics.files import naming_full_disk
from regmetrics.kit.language import _
from regmetrics.lms.importing.undo import LastImport
from regmetrics.reports import attention
from regmetrics.reports.grades import GRADES_FILE, QUESTIONS_FILE
from regmetrics.reports.report import overview
from regmetrics.sentences import translated
from regmetrics.web.grading_process import marks_digests
from regmetrics.web.page import Page

MOST_UPLOAD_MB = 2048


class FrontPage(Page):
    def get(self) -> None:
        run, names = self.site.grading, self.folder.assignments()
        problems = [translated(run.problem)]
        try:
            graded = self.results()
            digests = marks_digests(self.folder, graded.values())
        except UserError as error:
            # The form stays, as grading is the way out of most of these.
            graded, digests = {}, {}
            problems.append("" if run.is_running else translated(error))
        waiting = [name for name in graded if any(one.waiting for one in graded[name].submissions)]
        chosen = self.get_argument("assignment", "", strip=False)
        name = chosen if chosen in names else next(iter([*waiting, *reversed(graded), *names]), "")
        values: dict[str, Any] = {
            "assignment": name,
            "assignments": names,
            "results": None,
            "topics": [],
            "run": run,
            "said": translated(run.said or ""),
            "problems": list(dict.fromkeys(filter(None, problems))),
            "is_up_to_date": run.is_up_to_date(digests),
            "prepared": run.prepared(name, digests),
            "last_import": LastImport.load(self.folder),
            "most_upload_mb": MOST_UPLOAD_MB,
        }
        if results := graded.get(name):
            values |= overview(results)
            values["ids"] = {one.student: one.id for one in results.submissions}
            values["topics"] = attention.topics(results, with_waiting=False)
        self.show("web/templates/round/round.html", **self.site.panel_values(self) | values)


@web.stream_request_body
class IncomingFile(Page):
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
            with naming_full_disk(Path(self._file.name).parents[2]):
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


class GradingControl(Page):
    def get(self) -> None:
        run = self.site.grading
        progress = {"done": run.progress.done, "total": run.progress.total}
        about = run.outcome.about if run.outcome and not (run.problem or run.question) else ""
        self.finish({"is_running": run.is_running, "assignment": about, **progress})

    def post(self) -> None:
        run = self.site.grading
        given = {name: self.get_argument(name, "") for name in ("download", "worksheet")}
        tickets = {name: ticket for name, ticket in given.items() if ticket}
        if not all(map(run.has_upload, tickets.values())):
            raise web.HTTPError(404)
        assignment = self.get_argument("assignment", "", strip=False) or None
        auto_only = bool(self.get_argument("auto_only", ""))
        undo = self.get_argument("undo", None)
        if not run.start(tickets=tickets, assignment=assignment, auto_only=auto_only, undo=undo):
            for ticket in tickets.values():
                run.drop_upload(ticket)
            raise UserError(_("Grading is already running. Try again when it has finished."))
        self.finish({})


class ImportAgreement(Page):
    """The teacher's answer to the question about an import."""

    def post(self) -> None:
        digest, is_agreed = self.get_argument("digest"), bool(self.get_argument("agreed", ""))
        if not self.site.grading.answer(digest, is_agreed):
            raise UserError(_("That import is no longer waiting. Reload the page."))
        self.finish({})


class FileToUpload(Page):
    def get(self) -> None:
        """One of an assignment's files to upload, by its name; or else a class's table of marks."""
        name, assignment = (self.get_argument(key, "", False) for key in ("name", "assignment"))
        if not assignment and name not in (GRADES_FILE, QUESTIONS_FILE):
            raise web.HTTPError(404)
        digests = marks_digests(self.folder, self.results().values())
        prepared = self.site.grading.prepared(assignment, digests)
        for delivery in prepared.deliveries if prepared else []:
            if name in delivery.files:
                return self.attach(name, delivery.files[name].content)
        if assignment or not self.site.grading.is_up_to_date(digests):
            raise UserError(_("Marks have changed since this file was made. Prepare it again."))
        return self.attach(name, (self.folder.root / name).read_bytes())
