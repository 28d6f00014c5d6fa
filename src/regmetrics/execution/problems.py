"""What can get in the way of a step that is no mistake in it, and how to tell from its error."""

import errno
import re
from enum import Enum

from regmetrics.kit.language import N_

NO_SPACE = (errno.ENOSPC, errno.EDQUOT)


class Problem(Enum):
    """Each value is the text of the note that teacher and student get."""

    TIME = N_("Code under “{title}” was stopped at the limit of {cell_seconds} s.")
    WAITING_TIME = N_(
        "Code under “{title}” was stopped at the limit of {waiting_seconds} s of waiting."
    )
    NOTEBOOK_TIME = N_("The notebook was stopped at the limit of {notebook_seconds} s.")
    MEMORY = N_("Code under “{title}” was stopped at the limit of {memory_mb} MB of memory.")
    DISK = N_("Code under “{title}” was stopped at the limit of {disk_mb} MB of disk.")
    FILE_SIZE = N_("Code under “{title}” wrote a file over the limit of {file_mb} MB.")
    OPEN_FILES = N_("Code under “{title}” passed the limit of {open_files} open files.")
    VALUE_SIZE = N_(
        "A value under “{title}” is over the limit of 200,000 items or 12 levels, and cannot be "
        "tested."
    )
    PROCESSES = N_(
        "Code under “{title}” passed the limit of {processes} processes or {threads} threads."
    )
    CRASH = N_("Code under “{title}” made Python crash.")
    BLOCKED = N_("Code under “{title}” tried something that is not allowed while grading.")
    LIBRARY = N_("Code under “{title}” imports a library that the grader does not have.")
    NO_FILE = N_("Code under “{title}” needs a file or folder that the grader does not have.")
    INPUT = N_("A cell under “{title}” asks for typed input, and nobody types while grading.")
    INSTALL = N_("A command that installs packages was skipped.")


TIME_LIMITS = (Problem.TIME, Problem.WAITING_TIME, Problem.NOTEBOOK_TIME)
# The first that fits counts.
_SIGNS = {
    Problem.MEMORY: rf"MemoryError|\[Errno {errno.ENOMEM}\]",
    Problem.DISK: "|".join(rf"\[Errno {number}\]" for number in NO_SPACE),
    Problem.FILE_SIZE: rf"\[Errno {errno.EFBIG}\]|SIGXFSZ",
    Problem.OPEN_FILES: rf"\[Errno {errno.EMFILE}\]",
    Problem.PROCESSES: r"can't start new thread|BlockingIOError",
    Problem.VALUE_SIZE: r'"kind": "too large"',
    # Before Linux 5.19, Landlock answers EXDEV to moving a file into another folder.
    Problem.BLOCKED: rf"PermissionError|URLError|gaierror|ConnectionError|\[Errno {errno.EXDEV}\]"
    r"|named .(regmetrics\.kit|subject)\.",
    Problem.LIBRARY: r"ModuleNotFoundError",
    Problem.NO_FILE: r"FileNotFoundError|OSError",
}


def problem_in(errors: str) -> Problem | None:
    """The problem that these errors tell of. The text is the student's, and can lie."""
    return next((problem for problem, sign in _SIGNS.items() if re.search(sign, errors)), None)
