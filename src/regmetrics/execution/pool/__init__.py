"""Running many students' notebooks at once, and again alone any that the machine may have harmed.

`Pool` and `warm_link` run in the grader's own process, and `warm_process` at the link's other end.
"""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import psutil

from regmetrics.errors import UserError
from regmetrics.execution.jobs import (
    MEGABYTE,
    Job,
    Jobs,
    JobStep,
    MachineDoubt,
    NotebookRun,
    Role,
    Runs,
)
from regmetrics.execution.pool.warm_link import Broken, WarmLink
from regmetrics.execution.scratch_files import require_room

# On macOS the system's libraries, which NumPy loads, are not safe in a fork.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
# Enough students to keep every worker busy, and so few that memory does not grow with the class.
_QUEUED_FOR_EACH_WORKER = 4

Owner = TypeVar("Owner")


class Pool:
    def __init__(self, jobs: int, confined: bool, private: list[Path]) -> None:
        self.workers, self.is_confined, self.forks = jobs, confined, START_METHOD == "fork"
        self._connect = partial(WarmLink, jobs, START_METHOD, private if confined else None)
        self._link = self._connect()

    def run(self, batches: Iterable[tuple[Owner, Jobs]]) -> Iterator[tuple[Owner, Runs]]:
        """Run each owner's jobs, which may share a process, and give back the runs as they end."""
        queued: dict[int, tuple[Owner, Jobs]] = {}
        # With the runs that stand. The others wait until nothing else is running.
        doubtful: list[tuple[Owner, Jobs, Runs]] = []

        def finished(leaving: int) -> Iterator[tuple[Owner, Runs]]:
            while len(queued) > leaving:
                try:
                    ticket, runs = self._link.receive()
                except Broken:
                    self._reconnect()
                    doubtful.extend((owner, jobs, {}) for owner, jobs in queued.values())
                    queued.clear()
                    break
                owner, jobs = queued.pop(ticket)
                sound = {name: run for name, run in runs.items() if not run.doubts}
                if len(sound) < len(jobs):
                    doubtful.append((owner, jobs, sound))
                else:
                    yield owner, runs
            while doubtful and not queued:
                owner, jobs, sound = doubtful.pop(0)
                yield owner, {name: sound.get(name) or self._run_alone(jobs[name]) for name in jobs}

        most = _QUEUED_FOR_EACH_WORKER * self.workers
        for owner, jobs in batches:
            queued[self._link.send(jobs)] = owner, jobs
            yield from finished(leaving=0 if len(doubtful) > most else most)
        yield from finished(leaving=0)

    def close(self) -> None:
        self._link.close()

    def _run_alone(self, job: Job) -> NotebookRun:
        """What goes wrong now is the student's doing, unless the machine shows otherwise."""
        try:
            run = self._link.run(job)
        except Broken as failure:
            self._reconnect()
            self._require_working(job)
            return NotebookRun(is_final=False, failure=str(failure))
        if MachineDoubt.DISK in run.doubts:
            require_room(job.limits.disk_mb)
        ours = {MachineDoubt.KILLED, MachineDoubt.STALLED}
        if psutil.virtual_memory().available < job.limits.memory_mb * MEGABYTE:
            ours |= {MachineDoubt.MEMORY, MachineDoubt.CRASH}
        run.is_final = not run.doubts & ours
        return run

    def _require_working(self, job: Job) -> None:
        """Raise UserError if not even an empty notebook runs."""
        try:
            self._link.run(replace(job, steps=[JobStep(0, Role.GIVEN, "")], files={}))
        except Broken as failure:
            raise UserError(
                f"The process that runs notebooks stopped ({failure}); the marks so far are saved, "
                "so run the command again."
            ) from None

    def _reconnect(self) -> None:
        self._link.close()
        self._link = self._connect()
