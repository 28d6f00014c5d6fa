"""The worker's handle on a student's process. Nothing that comes back from it is trusted."""

import json
import socket
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from regmetrics.execution.jobs import CellRun, Job, JobStep, MachineDoubt, Role
from regmetrics.execution.problems import TIME_LIMITS, Problem, problem_in
from regmetrics.execution.scratch_files import make_scratch
from regmetrics.execution.student.fork_server import Launcher
from regmetrics.execution.worker.watchdog import Clock, Watchdog
from regmetrics.kit import cell_code
from regmetrics.kit.workspace import Lost
from regmetrics.safe_html import safe_outputs

# The process is first asked to stop by its own alarm; this much later it is killed.
_GRACE_SECONDS = 1.5
_WATCH_SECONDS = 0.05
_START_SECONDS = 300
# A cell that takes this many times its limit has had no fair share of the machine.
_BUSY, _STALLED = 2, 40
_MOST_SALVAGED, _MOST_LOSSES = 100, 3
_LARGEST_ANSWER = 16 * 2**20
_REPORTED = {each.name: each for each in (Problem.TIME, Problem.INPUT, Problem.INSTALL)}
_DOUBTS = {
    Problem.WAITING_TIME: MachineDoubt.BUSY,
    Problem.PROCESSES: MachineDoubt.BUSY,
    Problem.MEMORY: MachineDoubt.MEMORY,
    Problem.DISK: MachineDoubt.DISK,
    Problem.CRASH: MachineDoubt.CRASH,
}


class Stopped(Lost):
    """The student's code passed a limit or died. A test must not be able to swallow it."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class Supervisor:
    """When the process is lost, the next request gets a new one, brought to the same point.

    `jobs` differ only in their steps. `last_problem` is the last that an answer has told of.
    """

    def __init__(self, jobs: list[Job], launcher: Launcher) -> None:
        # What the process is started for: any step of any of them may run in it.
        self._job = replace(jobs[0], steps=[step for job in jobs for step in job.steps])
        self._launcher = launcher
        self._channel: socket.socket | None = None
        self._clock = Clock()
        # The answers about names, which hold until any of the student's code runs.
        self._values: dict[str, dict[str, Any]] = {}

    def begin_notebook(self) -> None:
        """Clear what the last notebook left in the process, or else give the process up."""
        # The last notebook's run holds the old set, and a loss now is no fault of either.
        self.doubts: set[MachineDoubt] = set()
        with suppress(Stopped):
            if self._channel and not self._exchange({"clear": True})[0].get("is_clear"):
                self.close()
        self.doubts.clear()
        self._history: list[JobStep] = []
        self._clock.working = self._clock.waiting = 0
        self._patience: float = self._job.limits.waiting_seconds
        self.last_problem: Problem | None = None

    def run(self, step: JobStep) -> CellRun:
        try:
            self._revive()
            return self._run(step)
        except Stopped as stop:
            if step.role.is_students and stop.problem is not Problem.NOTEBOOK_TIME:
                self._salvage(step, stop.problem)
            return CellRun(error="Stopped", problem=stop.problem)

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        if request.keys() == {"name"} and request["name"] in self._values:
            return self._values[request["name"]]
        if "trace" not in request:
            return self._ask(request)
        # A trace only explains a wrong answer, so whatever it meets must cost nothing.
        problem, doubts, clock = self.last_problem, set(self.doubts), replace(self._clock)
        try:
            return self._ask(request)
        finally:
            self.last_problem, self.doubts = problem, doubts
            self._clock.working, self._clock.waiting = clock.working, clock.waiting

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        self._revive()
        reply, text = self._exchange({"ask": request})
        if "answer" not in reply:
            raise Stopped(reply["problem"] if reply["problem"] in TIME_LIMITS else Problem.CRASH)
        if b"Error" in text or b"too large" in text:
            self.last_problem = self._noted(problem_in(text.decode("latin-1"))) or self.last_problem
        elif request.keys() == {"name"}:
            self._values[request["name"]] = dict(reply["answer"])
        return dict(reply["answer"])

    def close(self) -> None:
        self._values.clear()
        if self._channel:
            self._channel.close()
            self._channel = None
            # Whoever looks into a doubt must find the memory and the disk given back.
            if self._launcher.stop(wait=bool(self.doubts)) and self._has_died:
                self.doubts.add(MachineDoubt.KILLED)

    def _run(self, step: JobStep) -> CellRun:
        started = time.monotonic()
        reply, _text = self._exchange(
            {
                "source": step.source,
                "is_test": step.role is Role.TEST,
                "is_students": step.role.is_students,
                "is_lenient": step.is_lenient,
            }
        )
        try:
            outputs = safe_outputs(reply["outputs"])
        except (KeyError, TypeError, ValueError, AttributeError):
            raise self._lose(Problem.CRASH) from None
        errors = [output for output in outputs if output["output_type"] == "error"]
        problem = self._noted(problem_in("\n".join(error["evalue"] for error in errors)))
        if problem is Problem.MEMORY:
            # What the cell allocated is still held, and would starve the cells after it.
            raise self._lose(problem)
        # A cell can pass a limit between two checks, and the next one must not take the blame.
        is_busy = step.role.is_students and time.monotonic() > started + _WATCH_SECONDS / 10
        if is_busy and (exceeded := self._watchdog.exceeded()):
            raise self._lose(exceeded)
        self._history.append(step)
        error = errors[0]["ename"] if errors else ""
        return CellRun(outputs, error, reply["problem"] or problem, bool(reply.get("was_cut")))

    def _salvage(self, step: JobStep, problem: Problem) -> None:
        """Run a cell that lost the process again, a statement at a time, to keep what it can."""
        parts, losses = cell_code.statements(step.source), 0
        if not 1 < len(parts) <= _MOST_SALVAGED:
            return
        if problem in TIME_LIMITS:
            # Finding the slow statement would take as long again.
            parts = list(filter(cell_code.only_defines, parts))
        for part in parts:
            try:
                self._revive()
                self._run(replace(step, source=part))
            except Stopped:
                if (losses := losses + 1) == _MOST_LOSSES:
                    return

    def _revive(self) -> None:
        if self._clock.working + self._clock.waiting > self._job.limits.notebook_seconds:
            raise self._lose(Problem.NOTEBOOK_TIME)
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
        scratch = make_scratch(self._job.files)
        self._channel, theirs = socket.socketpair()
        self._has_died = False
        with theirs:
            pid = self._launcher.start(theirs, scratch, self._job)
        self._watchdog = Watchdog(pid, scratch, self._job.limits, self._clock)
        # No student's code has run yet, so a failure here is the grader's and must not be a mark.
        self._channel.settimeout(_START_SECONDS)
        if not self._channel.recv(16):
            self.close()
            raise RuntimeError("a student's process could not be started or confined")

    def _exchange(self, request: dict[str, Any]) -> tuple[dict[str, Any], bytearray]:
        """The reply, and its text."""
        assert self._channel
        if request.get("ask", {}).keys() != {"name"}:
            self._values.clear()
        self._began, self._is_interrupted = replace(self._clock), False
        try:
            self._channel.settimeout(self._patience)
            self._channel.sendall(json.dumps(request).encode() + b"\n")
            text = self._receive(self._channel)
            reply = dict(json.loads(text))
        except (OSError, ValueError, TypeError, RecursionError):
            raise self._lose(Problem.CRASH) from None
        problem = _REPORTED.get(str(reply.get("problem")))
        reply["problem"] = self._noted(Problem.WAITING_TIME if self._is_interrupted else problem)
        return reply, text

    def _receive(self, channel: socket.socket) -> bytearray:
        # Escaped as JSON, a character can take twelve bytes.
        largest = max(_LARGEST_ANSWER, 16 * 1024 * self._job.limits.output_kb)
        received = bytearray()
        channel.settimeout(_WATCH_SECONDS)
        while not received.endswith(b"\n"):
            if time.monotonic() > self._watchdog.looked_at + _WATCH_SECONDS:
                self._watch()
            try:
                chunk = channel.recv(2**16)
            except TimeoutError:
                continue
            received += chunk
            if not chunk or len(received) > largest:
                raise self._lose(Problem.VALUE_SIZE if chunk else Problem.CRASH)
        return received

    def _watch(self) -> None:
        if problem := self._watchdog.exceeded():
            raise self._lose(problem)
        spent, allowed = self._clock.since(self._began), self._job.limits.cell_seconds
        if spent.working > allowed + _GRACE_SECONDS:
            raise self._lose(Problem.TIME)
        if spent.elapsed > self._patience + _STALLED * allowed:
            self.doubts.add(MachineDoubt.STALLED)
            raise self._lose(Problem.TIME)
        if spent.waiting > self._patience + _GRACE_SECONDS:
            raise self._lose(Problem.WAITING_TIME)
        if spent.waiting > self._patience and not self._is_interrupted:
            self._is_interrupted = True
            self._watchdog.interrupt()

    def _noted(self, problem: Problem | None) -> Problem | None:
        """Keep any doubt that this problem raises about the machine."""
        if problem in _DOUBTS:
            self.doubts.add(_DOUBTS[problem])
        if problem is Problem.TIME:
            # Sharing a processor's caches makes the same work take more of its time.
            spent = self._clock.since(self._began)
            if spent.elapsed - spent.waiting > _BUSY * max(1, self._job.limits.cell_seconds):
                self.doubts.add(MachineDoubt.BUSY)
        elif problem is Problem.WAITING_TIME:
            # Code that has hung once is likely to hang in every test.
            self._patience = self._job.limits.cell_seconds
            if self._watchdog.is_held_up:
                self.doubts.add(MachineDoubt.STALLED)
        return problem

    def _lose(self, problem: Problem) -> Stopped:
        self._has_died = self._noted(problem) is Problem.CRASH
        self.close()
        return Stopped(problem)
