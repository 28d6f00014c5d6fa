"""Everything that confines a student's process, prepared once and entered after each fork."""

import resource
from pathlib import Path

import psutil
from py_landlock import get_abi_version
from py_landlock.abi import MIN_SCOPE_ABI

from regmetrics.execution.confinement.executable_files import allow_executable_files
from regmetrics.execution.confinement.landlock import (
    Rule,
    given_by,
    held_open,
    readable,
    restrict_files,
)
from regmetrics.execution.confinement.process_pools import allow_process_pools
from regmetrics.execution.confinement.seccomp import common_filter, restrict_syscalls
from regmetrics.execution.jobs import MEGABYTE, OPEN_FILES, JobLimits


class Cage:
    def __init__(self, private: list[Path]) -> None:
        self._readable = held_open(readable(private))
        self._given: dict[Path | None, list[Rule]] = {None: []}
        self.landlock_version = get_abi_version()
        self._syscalls = common_filter()

    def rules_for(self, subject: Path | None) -> list[Rule]:
        """A subject's rules. Ask for them before the fork too, so that what is held open lasts."""
        if subject and subject not in self._given:
            self._given[subject] = held_open(given_by(subject))
        return self._given[subject]

    def enter(self, scratch: Path, limits: JobLimits, subject: Path | None = None) -> None:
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
        restrict_files(self._readable + self.rules_for(subject), scratch, self.landlock_version)
        are_signals_scoped = self.landlock_version >= MIN_SCOPE_ABI
        restrict_syscalls(self._syscalls, are_signals_scoped)
        allow_process_pools(limits.processes, can_signal_children=are_signals_scoped)
        allow_executable_files(scratch)
