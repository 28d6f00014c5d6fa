"""A control group for each student: the kernel caps their memory and shares out the processors."""

import os
from contextlib import suppress
from pathlib import Path

CONTROLLERS = ["memory", "cpu"]
ROOT = Path("/sys/fs/cgroup")


class Cgroups:
    """Both versions of the kernel's interface. Groups of equal weight get equal processor time."""

    def __init__(self, hub_id: str, root: Path = ROOT) -> None:
        self._prefix = f"regmetrics-{hub_id}-"
        self._is_unified = (root / "cgroup.controllers").exists()
        # Version 2 allows no processes in a group that has groups, as ours would then have.
        self._parents = [root] if self._is_unified else [root / c / _own(c) for c in CONTROLLERS]

    def are_usable(self) -> bool:
        try:
            if self._is_unified:
                enabled = " ".join(f"+{controller}" for controller in CONTROLLERS)
                _set(self._parents[0] / "cgroup.subtree_control", enabled)
            if not all((parent / "cgroup.procs").exists() for parent in self._parents):
                return False
            self._make("", memory_mb=512)
        except OSError:
            return False
        finally:
            self.remove("")
        return True

    def join(self, username: str, memory_mb: int) -> None:
        """Move this process into the student's group, which from now on has this cap."""
        self._make(username, memory_mb)
        for group in self._groups(username):
            _set(group / "cgroup.procs", os.getpid())

    def _make(self, username: str, memory_mb: int) -> None:
        for group in self._groups(username):
            group.mkdir(exist_ok=True)
        memory, size = self._groups(username)[0], memory_mb * 2**20
        limit, swap = (
            ("memory.max", "memory.swap.max")
            if self._is_unified
            else ("memory.limit_in_bytes", "memory.swappiness")
        )
        _set(memory / limit, size)
        if (memory / swap).exists():
            _set(memory / swap, 0)

    def remove(self, username: str) -> None:
        """Their processes must have ended."""
        for group in self._groups(username):
            with suppress(OSError):
                group.rmdir()

    def _groups(self, username: str) -> list[Path]:
        return [parent / f"{self._prefix}{username}" for parent in self._parents]


def _own(controller: str) -> str:
    """This process's group in version 1, so that limits set on the whole Hub still hold."""
    for line in Path("/proc/self/cgroup").read_text(encoding="utf-8").splitlines():
        _number, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            return path.lstrip("/")
    return ""


def _set(path: Path, value: object) -> None:
    path.write_text(str(value), encoding="ascii")
