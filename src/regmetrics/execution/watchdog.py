"""The limits that the system cannot set on a group of processes, checked from outside it."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from regmetrics.execution.jobs import MEGABYTE, Limits

MOST_THREADS = 512
# What Python and its libraries take before a notebook adds anything.
INTERPRETER = 256 * MEGABYTE
# Even an empty file takes room, so making very many of them counts too.
BLOCK = 4096


class Watchdog:
    def __init__(self, pid: int, scratch: Path, limits: Limits) -> None:
        self._pid, self._scratch, self._limits = pid, scratch, limits
        self._room = sum(self._file_sizes()) + limits.disk_mb * MEGABYTE

    def exceeded(self) -> str:
        """The name of a limit that has been passed, or nothing."""
        group = self._group()
        if len(group) > self._limits.processes:
            return "processes"
        threads = memory = disk = 0
        for process in group:
            with suppress(psutil.Error, OSError):
                threads += process.num_threads()
                # Forks share most of their pages, and telling which is slow.
                is_alone = len(group) == 1
                memory += process.memory_info().rss if is_alone else process.memory_full_info().uss
                disk += sum(_deleted_but_open(process.pid))
        if threads > MOST_THREADS:
            return "processes"
        if memory > self._limits.memory_mb * MEGABYTE + INTERPRETER:
            return "memory"
        for size in self._file_sizes():
            disk += size
            if disk > self._room:
                break
        return "disk" if disk > self._room else ""

    def _group(self) -> list[psutil.Process]:
        group = []
        for pid in psutil.pids() if hasattr(os, "getpgid") else [self._pid]:
            with suppress(psutil.Error, OSError):
                if pid == self._pid or os.getpgid(pid) == self._pid:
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
