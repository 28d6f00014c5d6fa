"""Which files a student's process may open, enforced with Landlock."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from py_landlock import ABIVersion, AccessFs
from py_landlock.abi import get_supported_fs, get_supported_scope
from py_landlock.landlock_sys import (
    PathBeneathAttr,
    RulesetAttr,
    add_rule,
    create_ruleset,
    restrict_self,
)
from py_landlock.prctl import set_no_new_privs

from regmetrics.course.template import PACKAGE
from regmetrics.execution.confinement import executable_files
from regmetrics.kit.subject import EXAM_BANK, WITHHELD, settings_of

_READ_FILE = AccessFs.READ_FILE | AccessFs.EXECUTE
_READ_TREE = _READ_FILE | AccessFs.READ_DIR
_DEVICES = AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.IOCTL_DEV

_UNDER_A_PREFIX = ["bin", "lib", "lib64", "pyvenv.cfg", "share/fonts", "share/zoneinfo"]
_SYSTEM = [
    "/etc/fonts",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/urandom",
    "/dev/zero",
    # joblib counts the cores here.
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
]

Rule = tuple[Path, AccessFs]


def readable(private: list[Path]) -> list[Rule]:
    """The Python installation and the kit, less the `private` folders and the teacher's tools."""
    prefixes = {sys.prefix, sys.base_prefix, "/", "/usr", "/usr/local"}
    installed = {Path(prefix, name).resolve() for prefix in prefixes for name in _UNDER_A_PREFIX}
    other_copies = [
        copy.resolve() for root in installed for copy in root.glob("python3*/*-packages/regmetrics")
    ]
    holes = {PACKAGE, *other_copies, *(path.resolve() for path in private)}
    # An environment may sit inside a private folder; another import path there stays closed.
    import_paths = {Path(entry).resolve() for entry in sys.path}
    roots = installed | {path for path in import_paths if not _is_inside(path, holes)}
    roots |= {Path(path).resolve() for path in _SYSTEM}
    rules = {rule for root in roots for rule in _around(root, holes)}
    return [*rules, (PACKAGE / "kit", _READ_TREE), (Path(executable_files.__file__), _READ_FILE)]


def given_by(subject: Path) -> list[Rule]:
    """A subject's data and plots. What could give an answer away is closed, unless it is opened."""
    closed = [EXAM_BANK] if settings_of(subject).get("open_checks") else WITHHELD
    return list(_around(subject, {subject / name for name in closed}))


def held_open(rules: list[Rule]) -> list[Rule]:
    """Keep open, for good, the paths of these rules that are on one of WSL's Windows drives.

    That filesystem, 9p, forgets a file that nobody has open, and a rule on the file goes with it.
    """
    mounts = psutil.disk_partitions(all=True)
    drives = {Path(mount.mountpoint) for mount in mounts if mount.fstype == "9p"}
    for path, _access in rules:
        if _is_inside(path, drives):
            with suppress(OSError):
                os.open(path, os.O_PATH)
    return rules


def restrict_files(rules: list[Rule], scratch: Path, abi: ABIVersion) -> None:
    handled = get_supported_fs(abi)
    ruleset = create_ruleset(RulesetAttr(handled, 0, get_supported_scope(abi)))
    own = [
        (scratch, handled & ~_DEVICES),
        (Path("/proc/self"), _READ_TREE),
        (Path(os.devnull), AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE),
    ]
    for path, access in [*rules, *own]:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            continue
        add_rule(ruleset, PathBeneathAttr(int(access) & int(handled), descriptor))
        os.close(descriptor)
    set_no_new_privs()
    restrict_self(ruleset, None)
    os.close(ruleset)


def _around(root: Path, holes: set[Path]) -> Iterator[Rule]:
    """Landlock can only allow, so a folder with a hole in it is allowed child by child."""
    if root in holes:
        return
    inside = {hole for hole in holes if hole.parts[: len(root.parts)] == root.parts}
    if not inside:
        if os.access(root, os.R_OK):
            yield root, _READ_TREE if root.is_dir() else _READ_FILE
        return
    yield root, AccessFs.READ_DIR
    for child in root.iterdir():
        if not child.is_symlink():
            yield from _around(child, inside)


def _is_inside(path: Path, folders: set[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)
