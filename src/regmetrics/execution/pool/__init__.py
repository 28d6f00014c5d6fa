"""Running many notebooks at once, and again alone any that the machine may have harmed."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from regmetrics.errors import UserError
from regmetrics.execution.jobs import MEGABYTE, Doubt, Job, NotebookRun, Role, Step
from regmetrics.execution.pool.warm_link import Broken, WarmLink

# On macOS the system's libraries, which NumPy loads, are not safe in a fork.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
# Enough to keep every worker busy, and few enough that memory does not grow with the class.
_QUEUED_FOR_EACH_WORKER = 15

Owner = TypeVar("Owner")


@dataclass
class _Task:
    """One of an owner's `expected` jobs. They all share `runs`."""

    owner: Any
    name: str
    job: Job
    expected: int
    runs: dict[str, NotebookRun]

    def finish(self, run: NotebookRun) -> Iterator[tuple[Any, dict[str, NotebookRun]]]:
        self.runs[self.name] = run
        if len(self.runs) == self.expected:
            yield self.owner, self.runs


class Pool:
    def __init__(self, jobs: int, confined: bool, private: list[Path]) -> None:
        self.workers, self.is_confined, self.forks = jobs, confined, START_METHOD == "fork"
        self._connect = partial(WarmLink, jobs, START_METHOD, private if confined else None)
        self._link = self._connect()
        self._tickets, self._most_queued = count(), _QUEUED_FOR_EACH_WORKER * jobs

    def run(
        self, batches: Iterable[tuple[Owner, dict[str, Job]]]
    ) -> Iterator[tuple[Owner, dict[str, NotebookRun]]]:
        """Run each owner's jobs, and give back its runs, by the same names, once all are done."""
        queued: dict[int, _Task] = {}
        doubtful: list[_Task] = []

        def finished(leaving: int) -> Iterator[tuple[Owner, dict[str, NotebookRun]]]:
            while len(queued) > leaving:
                try:
                    ticket, run = self._link.receive()
                except Broken:
                    self._reconnect()
                    doubtful.extend(queued.values())
                    queued.clear()
                    break
                task = queued.pop(ticket)
                if run.doubts:
                    doubtful.append(task)
                else:
                    yield from task.finish(run)
            while doubtful and not queued:
                task = doubtful.pop(0)
                yield from task.finish(self._run_alone(task.job))

        for owner, jobs in batches:
            runs: dict[str, NotebookRun] = {}
            for ticket, name in zip(self._submit(*jobs.values()), jobs, strict=True):
                queued[ticket] = _Task(owner, name, jobs[name], len(jobs), runs)
            if not jobs:
                yield owner, runs
            yield from finished(0 if len(doubtful) > self._most_queued else self._most_queued)
        yield from finished(leaving=0)

    def close(self) -> None:
        self._link.close()

    def _submit(self, *jobs: Job) -> list[int]:
        """Jobs that are sent together may share a process, so they must be one owner's."""
        by_ticket = {next(self._tickets): job for job in jobs}
        self._link.send(by_ticket)
        return list(by_ticket)

    def _run_alone(self, job: Job) -> NotebookRun:
        """What goes wrong now is the student's doing, unless the machine shows otherwise."""
        import psutil

        from regmetrics.execution.scratch_files import require_room

        try:
            self._submit(job)
            _ticket, run = self._link.receive()
        except Broken as failure:
            self._reconnect()
            self._require_working(job)
            return NotebookRun(is_final=False, failure=str(failure))
        if Doubt.DISK in run.doubts:
            require_room(job.limits.disk_mb)
        ours = {Doubt.KILLED, Doubt.STALLED}
        if psutil.virtual_memory().available < job.limits.memory_mb * MEGABYTE:
            ours |= {Doubt.MEMORY, Doubt.CRASH}
        run.is_final = not run.doubts & ours
        return run

    def _require_working(self, job: Job) -> None:
        """Raise UserError if not even an empty notebook runs."""
        try:
            self._submit(replace(job, steps=[Step(0, Role.GIVEN, "")], files={}))
            self._link.receive()
        except Broken as failure:
            raise UserError(
                f"The process that runs notebooks stopped ({failure}); the marks so far are saved, "
                "so run the command again."
            ) from None

    def _reconnect(self) -> None:
        self._link.close()
        self._link = self._connect()
