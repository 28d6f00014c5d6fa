"""What one student may use, and the caps that need no cgroups."""

import errno
import os
import resource
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from regmetrics.files import write_if_changed
from regmetrics.hub.host.machine.accounts import processes_of

MB = 2**20
FILE_MB = 256
# The Hub and the hand-ins go before any student's code.
NICENESS = 5
# These hold memory that belongs to no process, where `enforce_memory` would not see it.
UNCOUNTED_MEMORY = ["memfd_create", "shmget", "msgget", "semget"]


class StudentLimits(msgspec.Struct, frozen=True):
    memory_mb: int = 2048
    processes: int = 256
    disk_mb: int = 1024

    @classmethod
    def load(cls, path: Path) -> "StudentLimits":
        return msgspec.json.decode(path.read_bytes(), type=cls)

    def save(self, path: Path) -> None:
        write_if_changed(path, msgspec.json.encode(self))


def limit_this_process(limits: StudentLimits) -> None:
    """Its children inherit the limits, and cannot raise them."""
    import pyseccomp

    inherited = psutil.Process().memory_info().data
    for kind, most in [
        (resource.RLIMIT_DATA, limits.memory_mb * MB + inherited),
        (resource.RLIMIT_NPROC, limits.processes),
        (resource.RLIMIT_FSIZE, FILE_MB * MB),
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.setrlimit(kind, (most, most))
    # A machine that runs out of memory all the same ends a kernel before it ends the Hub.
    Path("/proc/self/oom_score_adj").write_text("500", encoding="ascii")
    os.nice(NICENESS)
    calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call in UNCOUNTED_MEMORY:
        calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
    calls.load()


def enforce_memory(uids: set[int], memory_mb: int) -> set[int]:
    """End the largest processes of each account that is over the cap. Returns those accounts.

    This measures, so it is only for machines that have no cgroups to do it.
    """
    by_account = defaultdict(list)
    for process in processes_of(uids):
        with suppress(psutil.NoSuchProcess):
            by_account[process.uids().real].append((process, process.memory_info().rss))
    over = set()
    for uid, processes in by_account.items():
        # The quick figure counts shared pages twice, so it can only clear an account.
        if sum(resident for _, resident in processes) <= memory_mb * MB:
            continue
        shares = {process: _fair_share(process) for process, _ in processes}
        # The oldest is the Jupyter server, which can still save the work if a kernel dies.
        server = min(shares, key=psutil.Process.create_time)
        while sum(shares.values()) > memory_mb * MB:
            largest = max(shares.keys() - {server} or shares, key=shares.__getitem__)
            with suppress(psutil.NoSuchProcess):
                largest.kill()
            del shares[largest]
            over.add(uid)
    return over


def _fair_share(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        # In a container, even root may be refused the detailed figure.
        with suppress(psutil.AccessDenied):
            return int(process.memory_full_info().pss)
        return int(process.memory_info().rss)
    return 0
