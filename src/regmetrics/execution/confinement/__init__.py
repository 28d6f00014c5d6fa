"""Confinement of a student's process: Landlock for files, seccomp for everything else."""

import platform
import re
import sys


def obstacle() -> str | None:
    """Why this system cannot confine a process, or None if it can."""
    if sys.platform != "linux":
        return "it is not Linux"
    from py_landlock import LandlockDisabledError, LandlockError, get_abi_version

    try:
        get_abi_version()
    except LandlockDisabledError:
        return "Landlock is turned off: the kernel's boot option `lsm=` does not list it"
    except LandlockError:
        if tuple(map(int, re.findall(r"\d+", platform.release())[:2])) < (5, 13):
            return "its kernel has no Landlock, which came with Linux 5.13"
        return "Landlock is blocked by a container or service, or left out of this kernel"
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):
        return "it lacks the library libseccomp"
    return None
