"""The limits that the system cannot set on a group of processes, checked from outside it."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from regmetrics.execution.jobs import MEGABYTE, MOST_THREADS, JobLimits
from regmetrics.execution.problems import Problem

# What Python and its libraries take before a notebook adds anything.
INTERPRETER = 256 * MEGABYTE
# Even an empty file takes room, so making very many of them counts too.
BLOCK = 4096
# A longer gap between two looks means that the grader itself was not running.
_LONGEST_GAP_SECONDS = 0.25


@dataclass
class Clock:
    """A notebook's seconds: on a processor, asleep, and in all.

    Time spent queueing for a processor is in neither of the first two, so load adds nothing.
    """

    working: float = 0
    waiting: float = 0
    elapsed: float = 0

    def since(self, start: "Clock") -> "Clock":
        return Clock(
            self.working - start.working, self.waiting - start.waiting, self.elapsed - start.elapsed
        )


class Watchdog:
    """Each look at the processes also moves the `clock` on."""

    def __init__(self, pid: int, scratch: Path, limits: JobLimits, clock: Clock) -> None:
        self._pid, self._scratch, self._limits, self._clock = pid, scratch, limits, clock
        self._room = sum(self._file_sizes()) + limits.disk_mb * MEGABYTE
        self._used: float | None = None
        self.looked_at = time.monotonic()
        self.is_held_up = False

    def interrupt(self) -> None:
        """Set off the process's own alarm, where it has one."""
        if sys.platform != "win32":
            with suppress(OSError):
                os.kill(self._pid, signal.SIGXCPU)

    def exceeded(self) -> Problem | None:
        """A limit that has been passed, or the process's death."""
        group = self._group()
        # Its children can hold the channel open after it has died.
        if self._keep_time(group).get(self._pid) == psutil.STATUS_ZOMBIE:
            return Problem.CRASH
        if len(group) > self._limits.processes:
            return Problem.PROCESSES
        threads = memory = disk = 0
        for process in group:
            with suppress(psutil.Error, OSError):
                threads += process.num_threads()
                # Forks share most of their pages, and telling which is slow.
                is_alone = len(group) == 1
                memory += process.memory_info().rss if is_alone else process.memory_full_info().uss
                disk += sum(_deleted_but_open(process.pid))
        if threads > MOST_THREADS:
            return Problem.PROCESSES
        if memory > self._limits.memory_mb * MEGABYTE + INTERPRETER:
            return Problem.MEMORY
        for size in self._file_sizes():
            disk += size
            if disk > self._room:
                break
        return Problem.DISK if disk > self._room else None

    def _keep_time(self, group: list[psutil.Process]) -> dict[int, str]:
        """Add the time since the last look to the clock, and return each process's state."""
        used, states = 0.0, dict[int, str]()
        for process in group:
            with suppress(psutil.Error, OSError), process.oneshot():
                # Its own time, and that of its children that have ended.
                used += sum(process.cpu_times()[:4])
                states[process.pid] = process.status()
        now = time.monotonic()
        gap, self.looked_at = min(now - self.looked_at, _LONGEST_GAP_SECONDS), now
        worked, self._used = 0 if self._used is None else max(0, used - self._used), used
        # Other systems call a process "running" even while it sleeps.
        is_queueing = sys.platform == "linux" and psutil.STATUS_RUNNING in states.values()
        self._clock.working += worked
        self._clock.waiting += 0 if is_queueing else max(0, gap - worked)
        self._clock.elapsed += gap
        self.is_held_up = states.get(self._pid) in (psutil.STATUS_STOPPED, psutil.STATUS_DISK_SLEEP)
        return states

    def _group(self) -> list[psutil.Process]:
        """The process and all that it started. A forked one leads a group that none can leave."""
        try:
            if sys.platform == "win32" or os.getpgid(self._pid) != self._pid:
                leader = psutil.Process(self._pid)
                return [leader, *leader.children(recursive=True)]
        except (psutil.Error, OSError):
            return []
        group = []
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                if os.getpgid(pid) == self._pid:
                    group.append(psutil.Process(pid))
        return group

    def _file_sizes(self) -> Iterator[int]:
        pending = [str(self._scratch)]
        while pending:
            try:
                for entry in os.scandir(pending.pop()):
                    with suppress(FileNotFoundError):
                        yield _on_disk(entry.stat(follow_symlinks=False))
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
            except FileNotFoundError:
                continue
            except OSError:
                # A folder that cannot be measured could hide anything.
                yield self._limits.disk_mb * MEGABYTE


def _deleted_but_open(pid: int) -> Iterator[int]:
    for descriptor in Path(f"/proc/{pid}/fd").glob("*"):
        status = descriptor.stat()
        if status.st_nlink == 0:
            yield _on_disk(status)


def _on_disk(status: os.stat_result) -> int:
    return max(BLOCK, status.st_size if sys.platform == "win32" else status.st_blocks * 512)
