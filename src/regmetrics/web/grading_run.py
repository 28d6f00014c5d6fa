"""Grading as the page sees it: one round at a time, in a child process that a thread follows.

The child saves each student as it goes, so a crash or a kill of either process loses nothing.
"""

import logging
import secrets
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import msgspec

from regmetrics.classroom.folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.kit.language import N_
from regmetrics.web import grading_process
from regmetrics.web.grading_process import FinishedRound, RoundUpdate

AfterGrading = Callable[[ClassFolder], str | None]
_STOPPED = N_("Grading stopped before the end. Nothing is lost: grade again to go on.")
_GIVEN_UP = N_("The files were not imported, and nothing has changed.")


class GradingRun:
    """`problem` and `said` tell how the last round ended; `outcome` is that of the last good one.

    `question` is what the last round stopped to ask; its files are kept until the next begins.

    Their language is chosen when they are shown, as a thread must not change it.
    """

    def __init__(
        self, folder: ClassFolder, before: Callable[[ClassFolder], object], options: dict[str, Any]
    ) -> None:
        self.folder, self._before, self._options = folder, before, options
        self._uploads: dict[str, Path] = {}
        self.is_running = False
        self._last_start: tuple[dict[str, str], dict[str, Any]] = {}, {}
        self.progress = RoundUpdate()
        self.problem: str | Exception = ""
        self.said: str | None = None
        self.outcome: FinishedRound | None = None
        self._prepared: dict[str, FinishedRound] = {}
        self.question: dict[str, Any] | None = None

    def is_up_to_date(self, digests: dict[str, str]) -> bool:
        """Whether the last round's files hold the marks that have these digests."""
        return not self.is_running and bool(self.outcome and self.outcome.marks == digests)

    def prepared(self, assignment: str, digests: dict[str, str]) -> FinishedRound | None:
        """The round that made an assignment's files to upload, unless they are out of date."""
        last = self._prepared.get(assignment)
        return last if last and last.marks.get(assignment, "") == digests.get(assignment) else None

    def new_upload(self, name: str) -> tuple[str, Path]:
        """A ticket for `start`, and where to put the file: outside the class, under its name."""
        ticket = secrets.token_hex(8)
        path = self._uploads[ticket] = Path(self._scratch.name, ticket, name)
        path.parent.mkdir()
        return ticket, path

    def drop_upload(self, ticket: str) -> None:
        if path := self._uploads.pop(ticket, None):
            shutil.rmtree(path.parent, ignore_errors=True)

    def has_upload(self, ticket: str) -> bool:
        return ticket in self._uploads

    def start(
        self,
        then: AfterGrading = lambda folder: None,
        tickets: dict[str, str] | None = None,
        **options: Any,
    ) -> bool:
        """Begin a round, unless one is running. `tickets` and `options` name `run_round`'s own.

        `then` runs after a good round, and may return a sentence to show.
        """
        if self.is_running:
            return False
        self.is_running, self.progress, self.problem, self.said = True, RoundUpdate(), "", None
        self._drop_question()
        self._last_start = tickets or {}, options
        Thread(target=self._follow, args=(then, *self._last_start), daemon=True).start()
        return True

    def answer(self, digest: str, is_agreed: bool) -> bool:
        """Agree to the import that `digest` stands for, or give it up. False if it is not asked."""
        if self.is_running or not self.question or self.question["digest"] != digest:
            return False
        if not is_agreed:
            self._drop_question()
            self.problem = _GIVEN_UP
            return True
        self.question, (tickets, options) = None, self._last_start
        options["agreed"] = digest
        return self.start(tickets=tickets, **options)

    def _drop_question(self) -> None:
        if self.question:
            self.question = None
            for ticket in self._last_start[0].values():
                self.drop_upload(ticket)

    @cached_property
    def _scratch(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="regmetrics-uploads-")

    def _follow(self, then: AfterGrading, tickets: dict[str, str], options: dict[str, Any]) -> None:
        files = {option: self._uploads[ticket] for option, ticket in tickets.items()}
        try:
            self._before(self.folder)
            paths = {option: str(path) for option, path in files.items()}
            last = self._run({"root": str(self.folder.root)} | options | paths)
            if last.outcome:
                self.outcome, self.said = last.outcome, then(self.folder)
                self._prepared[last.outcome.deliveries_for] = last.outcome
            elif last.question:
                self.question = last.question
            else:
                problem = last.problem or _STOPPED
                for path in files.values():
                    problem = problem.replace(str(path), path.name)
                self.problem = problem
        except (UserError, OSError) as error:
            self.problem = error
        except Exception:
            logging.getLogger(__name__).exception("A step of the round failed")
            self.problem = _STOPPED
        finally:
            for ticket in [] if self.question else tickets.values():
                self.drop_upload(ticket)
            self.is_running = False

    def _run(self, options: dict[str, Any]) -> RoundUpdate:
        command = [sys.executable, "-P", "-m", grading_process.__name__]
        last = RoundUpdate()
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            assert child.stdin and child.stdout
            with child.stdin:
                child.stdin.write(msgspec.json.encode(self._options | options))
            for line in child.stdout:
                # The class's configuration may print lines of its own.
                with suppress(msgspec.DecodeError, UnicodeError):
                    last = msgspec.json.decode(line, type=RoundUpdate)
                    self.progress = last if last.total else self.progress
        return last
