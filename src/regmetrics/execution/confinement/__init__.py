"""Confinement of a student's process: Landlock for files, seccomp for everything else."""

import sys


def obstacle() -> str | None:
    """Why this system cannot confine a process, or None if it can."""
    if sys.platform != "linux":
        return "it is not Linux"
    from py_landlock import LandlockError, get_abi_version

    try:
        get_abi_version()
    except LandlockError:
        return "its kernel has no Landlock, which came with Linux 5.13"
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):
        return "it lacks the library libseccomp"
    return None
