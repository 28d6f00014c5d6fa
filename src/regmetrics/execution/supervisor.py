"""The worker's handle on a student's process. Nothing that comes back from it is trusted."""

import json
import socket
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from regmetrics.execution.fork_server import Launcher
from regmetrics.execution.jobs import CellRun, Job, Role, Step
from regmetrics.execution.scratch_files import place_files
from regmetrics.execution.watchdog import Watchdog
from regmetrics.kit import cell_code
from regmetrics.safe_html import safe_outputs

# The process is first asked to stop by its own alarm; this much later it is killed.
_GRACE_SECONDS = 1.5
_WATCH_SECONDS = 0.05
_START_SECONDS = 120
_MOST_SALVAGED = 100
_LARGEST_ANSWER = 16 * 2**20
_REPORTED_PROBLEMS = ("time", "memory", "input", "install")


class Stopped(BaseException):
    """The student's code passed a limit or died. A test must not be able to swallow it."""

    def __init__(self, problem: str) -> None:
        self.problem = problem


class Supervisor:
    """When the process is lost, the next request gets a new one, brought to the same point."""

    def __init__(self, job: Job, launcher: Launcher) -> None:
        self._job, self._launcher = job, launcher
        self._channel: socket.socket | None = None
        self._history: list[Step] = []
        self._deadline = time.monotonic() + job.limits.notebook_seconds

    def run(self, step: Step) -> CellRun:
        try:
            self._revive()
            return self._run(step)
        except Stopped as stop:
            problem = stop.problem
        parts = cell_code.statements(step.source)
        if step.role.is_students and 1 < len(parts) <= _MOST_SALVAGED and "time" not in problem:
            # Keep what the cell did before the statement that killed it.
            with suppress(Stopped):
                self._revive()
                for part in parts[:-1]:
                    self._run(replace(step, source=part))
        return CellRun(error="Stopped", problem=problem)

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        self._revive()
        reply = self._exchange({"ask": request})
        if "answer" not in reply:
            raise Stopped("time" if reply.get("problem") == "time" else "crash")
        return dict(reply["answer"])

    def close(self) -> None:
        if self._channel:
            self._channel.close()
            self._channel = None
            self._launcher.stop()

    def _run(self, step: Step) -> CellRun:
        started = time.monotonic()
        reply = self._exchange(
            {
                "source": step.source,
                "is_test": step.role is Role.TEST,
                "is_students": step.role.is_students,
            }
        )
        try:
            outputs = safe_outputs(reply["outputs"])
        except (KeyError, TypeError, ValueError, AttributeError):
            raise self._lose("crash") from None
        problem = reply["problem"] if reply.get("problem") in _REPORTED_PROBLEMS else ""
        if problem == "memory":
            # What the cell allocated is still held, and would starve the cells after it.
            raise self._lose(problem)
        # A cell can pass a limit between two checks, and the next one must not take the blame.
        is_busy = step.role.is_students and time.monotonic() > started + _WATCH_SECONDS / 10
        if is_busy and (exceeded := self._watchdog.exceeded()):
            raise self._lose(exceeded)
        self._history.append(step)
        errors = [output["ename"] for output in outputs if output["output_type"] == "error"]
        return CellRun(outputs, errors[0] if errors else "", problem, bool(reply.get("was_cut")))

    def _revive(self) -> None:
        if time.monotonic() > self._deadline:
            raise self._lose("notebook-time")
        while self._channel is None:
            earlier, self._history = self._history, []
            self._start()
            for position, step in enumerate(earlier):
                try:
                    self._run(step)
                except Stopped:
                    self._history += earlier[position + 1 :]
                    self._revive()
                    break

    def _start(self) -> None:
        scratch = Path(tempfile.mkdtemp(prefix="regmetrics-")).resolve()
        place_files(self._job.files, scratch)
        self._channel, theirs = socket.socketpair()
        with theirs:
            pid = self._launcher.start(theirs, scratch, self._job.limits, self._job.subject)
        self._watchdog = Watchdog(pid, scratch, self._job.limits)
        self._watched_at = time.monotonic()
        # No student's code has run yet, so a failure here is the grader's and must not be a mark.
        self._channel.settimeout(_START_SECONDS)
        if not self._channel.recv(16):
            self.close()
            raise RuntimeError("a student's process could not be started or confined")

    def _exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        assert self._channel
        limits = self._job.limits
        deadline = time.monotonic() + limits.cell_seconds + _GRACE_SECONDS
        # Escaped as JSON, a character can take twelve bytes.
        largest = max(_LARGEST_ANSWER, 16 * 1024 * limits.output_kb)
        received = bytearray()
        try:
            self._channel.settimeout(limits.cell_seconds)
            self._channel.sendall(json.dumps(request).encode() + b"\n")
            self._channel.settimeout(_WATCH_SECONDS)
            while not received.endswith(b"\n"):
                self._watch(deadline)
                try:
                    chunk = self._channel.recv(2**16)
                except TimeoutError:
                    continue
                received += chunk
                if not chunk or len(received) > largest:
                    raise self._lose("crash")
            return dict(json.loads(received))
        except (OSError, ValueError, TypeError, RecursionError):
            raise self._lose("crash") from None

    def _watch(self, deadline: float) -> None:
        now = time.monotonic()
        if now > deadline:
            raise self._lose("time")
        if now > self._watched_at + _WATCH_SECONDS:
            if problem := self._watchdog.exceeded():
                raise self._lose(problem)
            self._watched_at = time.monotonic()

    def _lose(self, problem: str) -> Stopped:
        self.close()
        return Stopped(problem)
