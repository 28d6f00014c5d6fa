"""Telling from an error's text that the grader's limits, and not a mistake, were in the way."""

import errno
import re

NO_SPACE = (errno.ENOSPC, errno.EDQUOT)
# By the kind of note that each deserves. The first that fits counts.
_SIGNS = {
    "memory": rf"MemoryError|\[Errno {errno.ENOMEM}\]",
    "disk": "|".join(rf"\[Errno {number}\]" for number in NO_SPACE),
    "file-size": rf"\[Errno {errno.EFBIG}\]|SIGXFSZ",
    "open-files": rf"\[Errno {errno.EMFILE}\]",
    "processes": r"can't start new thread|BlockingIOError",
    "value-size": r'"kind": "too large"',
    # Before Linux 5.19, Landlock answers EXDEV to moving a file into another folder.
    "blocked": rf"PermissionError|URLError|gaierror|ConnectionError|\[Errno {errno.EXDEV}\]"
    r"|named .(regmetrics\.kit|subject)\.",
    "library": r"ModuleNotFoundError",
    "no-file": r"FileNotFoundError|OSError",
}


def obstacle_in(text: str) -> str:
    """The kind of note for these errors, or nothing. The text is the student's, and can lie."""
    return (
        next((kind for kind, sign in _SIGNS.items() if re.search(sign, text)), "") if text else ""
    )
