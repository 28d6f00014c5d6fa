"""Making all that a student's process starts end with it, on Windows."""

import ctypes
import sys

# JOBOBJECT_EXTENDED_LIMIT_INFORMATION on 64-bit Windows, as 4-byte words, and its flag that we set.
_LIMITS, _WORDS, _FLAGS_AT, _KILL_ON_CLOSE = 9, 36, 4, 0x2000


def take_children_along() -> None:
    """Join a job that Windows kills when its only handle, which this process holds, is closed."""
    if sys.platform == "win32":
        windows = ctypes.WinDLL("kernel32")
        windows.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(windows.CreateJobObjectW(None, None))
        limits = (ctypes.c_uint32 * _WORDS)()
        limits[_FLAGS_AT] = _KILL_ON_CLOSE
        windows.SetInformationJobObject(job, _LIMITS, limits, ctypes.sizeof(limits))
        windows.AssignProcessToJobObject(job, ctypes.c_void_p(windows.GetCurrentProcess()))
