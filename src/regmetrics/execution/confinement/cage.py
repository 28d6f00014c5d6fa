"""Everything that confines a student's process, prepared once and entered after each fork."""

import resource
from pathlib import Path

import psutil
from py_landlock import get_abi_version
from py_landlock.abi import MIN_SCOPE_ABI

from regmetrics.execution.confinement.executable_files import allow_executable_files
from regmetrics.execution.confinement.landlock import given_by, readable, restrict_files
from regmetrics.execution.confinement.process_pools import allow_process_pools
from regmetrics.execution.confinement.seccomp import common_filter, restrict_syscalls
from regmetrics.execution.jobs import MEGABYTE, OPEN_FILES, Limits


class Cage:
    def __init__(self, private: list[Path]) -> None:
        self._readable = readable(private)
        self.landlock_version = get_abi_version()
        self._syscalls = common_filter()

    def enter(self, scratch: Path, limits: Limits, subject: Path | None = None) -> None:
        """Confine this process, and all that it starts, for good."""
        caps = {
            resource.RLIMIT_AS: psutil.Process().memory_info().vms + limits.memory_mb * MEGABYTE,
            resource.RLIMIT_FSIZE: limits.file_mb * MEGABYTE,
            resource.RLIMIT_NOFILE: OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }
        for kind, cap in caps.items():
            allowed = resource.getrlimit(kind)[1]
            if allowed == resource.RLIM_INFINITY or cap < allowed:
                resource.setrlimit(kind, (cap, cap))
        given = given_by(subject) if subject else []
        restrict_files(self._readable + given, scratch, self.landlock_version)
        are_signals_scoped = self.landlock_version >= MIN_SCOPE_ABI
        restrict_syscalls(self._syscalls, are_signals_scoped)
        allow_process_pools(limits.processes, can_signal_children=are_signals_scoped)
        allow_executable_files(scratch)
