"""A control group for each student: the kernel caps their memory and shares out the processors.

Under systemd they are inside the Hub's unit, so they outlast a reload and end with the unit:

    regmetrics-3b.service/hub                            JupyterHub, the service and the teacher
    regmetrics-3b.service/students/regmetrics-ID-ana     all that Ana runs
"""

import os
from contextlib import suppress
from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.hub.host.machine import systemd

CONTROLLERS = ["memory", "cpu"]
ROOT = Path("/sys/fs/cgroup")
HUB, STUDENTS = "hub", "students"


class Cgroups:
    """Both versions of the kernel's interface. Groups of equal weight get equal processor time."""

    def __init__(self, hub_id: str) -> None:
        self._prefix = f"regmetrics-{hub_id}-"
        self._is_unified = (ROOT / "cgroup.controllers").exists()
        self._is_in_unit = self._is_unified and systemd.is_in_charge()

    @property
    def _parents(self) -> list[Path]:
        if self._is_in_unit:
            return [(ROOT / _own()).with_name(STUDENTS)]
        # Version 2 allows no processes in a group that has groups, as ours would then have.
        if self._is_unified:
            return [ROOT]
        return [ROOT / controller / _own(controller) for controller in CONTROLLERS]

    def set_up(self) -> bool:
        """Whether students can have groups. Called before the Hub starts its other processes."""
        try:
            if self._is_in_unit:
                self._divide_unit()
            if self._is_unified:
                _share_out(self._parents[0])
            if not all((parent / "cgroup.procs").exists() for parent in self._parents):
                return False
            self._make("", memory_mb=512)
        except (OSError, UserError):
            return False
        finally:
            self.remove("")
        return True

    def _divide_unit(self) -> None:
        """systemd undoes whatever is set in groups that it has not handed over."""
        systemd.ensure_delegated(Path(_own()).name)
        unit = ROOT / _own()
        for part in (HUB, STUDENTS):
            (unit / part).mkdir(exist_ok=True)
        _set(unit / HUB / "cgroup.procs", os.getpid())
        _share_out(unit)

    def join(self, username: str, memory_mb: int) -> None:
        """Move this process into the student's group, which from now on has this cap."""
        for group in self._make(username, memory_mb):
            _set(group / "cgroup.procs", os.getpid())

    def _make(self, username: str, memory_mb: int) -> list[Path]:
        groups = self._groups(username)
        for group in groups:
            group.mkdir(exist_ok=True)
        memory, size = groups[0], memory_mb * 2**20
        limit, swap = (
            ("memory.max", "memory.swap.max")
            if self._is_unified
            else ("memory.limit_in_bytes", "memory.swappiness")
        )
        _set(memory / limit, size)
        if (memory / swap).exists():
            _set(memory / swap, 0)
        return groups

    def remove(self, username: str) -> None:
        """Their processes must have ended."""
        for group in self._groups(username):
            with suppress(OSError):
                group.rmdir()

    def _groups(self, username: str) -> list[Path]:
        return [parent / f"{self._prefix}{username}" for parent in self._parents]


def _own(controller: str = "") -> str:
    """This process's group, so that limits set on the whole Hub hold. Version 2 has just one."""
    for line in Path("/proc/self/cgroup").read_text(encoding="utf-8").splitlines():
        _number, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            return path.lstrip("/")
    return ""


def _share_out(group: Path) -> None:
    _set(group / "cgroup.subtree_control", " ".join(f"+{each}" for each in CONTROLLERS))


def _set(path: Path, value: object) -> None:
    path.write_text(str(value), encoding="ascii")
