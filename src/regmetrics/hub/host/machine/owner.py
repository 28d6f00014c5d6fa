"""Root never works in a class folder that is another account's: the folder holds code, such as
nbgrader_config.py, and could hold links to root's own files. It becomes that account first.
"""

import multiprocessing
import os
import pwd
import stat
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from regmetrics.course.template import COURSE_ROOT, PACKAGE
from regmetrics.errors import UserError
from regmetrics.hub.host.machine.namespaces import (
    PR_SET_DUMPABLE,
    PR_SET_NO_NEW_PRIVS,
    set_process_flag,
    uncover,
)


def act_as_owner(directory: Path) -> Path:
    """Leave root with only the rights of the folder's owner. Returns the way to it from there."""
    if os.geteuid() != 0 or not directory.is_dir() or (status := directory.stat()).st_uid == 0:
        return directory
    named = [Path(word.rpartition("=")[2]) for word in sys.argv[1:] if word]
    files = [path for path in named if os.path.isfile(path)]  # noqa: PTH113 (never raises)
    working_folder, directory = Path.cwd(), directory.resolve()
    open_the_way(status.st_uid, status.st_gid, [directory, *files])
    become(status.st_uid, status.st_gid)
    # The grader's processes must be able to enter the working folder.
    os.chdir(working_folder if os.access(working_folder, os.X_OK) else "/")
    return directory


def as_account(account: pwd.struct_passwd, folder: Path, job: Callable[[], object]) -> Any:
    """Do a job in `folder` in a child process, with that account's rights alone.

    The result comes back as plain data, never as a pickle, so it can make root run nothing.
    """
    reading, writing = multiprocessing.Pipe(duplex=False)

    def work() -> None:
        os.setsid()  # It must not be able to type into root's terminal.
        try:
            open_the_way(account.pw_uid, account.pw_gid, [folder])
            become(account.pw_uid, account.pw_gid)
            writing.send_bytes(b"+" + msgspec.msgpack.encode(job()))
        except (UserError, OSError) as error:
            writing.send_bytes(b"-" + str(error).encode(errors="replace"))

    child, answer = multiprocessing.get_context("fork").Process(target=work), b""
    child.start()
    writing.close()
    with suppress(EOFError):
        answer = reading.recv_bytes()
    child.join()
    if not answer.startswith(b"+"):
        reason = answer[1:].decode(errors="replace")
        raise UserError(reason or f"The work in {folder}, as {account.pw_name}, was cut short.")
    return msgspec.msgpack.decode(answer[1:])


def become(uid: int, gid: int) -> None:
    # Without this, a setuid program such as crontab could start something with other rights.
    set_process_flag(PR_SET_NO_NEW_PRIVS, 1)
    os.setgroups([])
    os.setgid(gid)
    os.setuid(uid)
    # A change of user takes from a process its own files in /proc, which the grader reads.
    set_process_flag(PR_SET_DUMPABLE, 1)
    os.environ["HOME"] = "/nonexistent"
    with suppress(KeyError):
        account = pwd.getpwuid(uid)
        os.environ.update(HOME=account.pw_dir, USER=account.pw_name, LOGNAME=account.pw_name)


def open_the_way(uid: int, gid: int, paths: Iterable[Path]) -> None:
    """Let this process reach the paths and its own Python as that user, even under /root."""

    def is_closed(folder: Path) -> bool:
        status = folder.stat()
        if status.st_uid == uid:
            return not status.st_mode & stat.S_IXUSR
        return not status.st_mode & (stat.S_IXGRP if status.st_gid == gid else stat.S_IXOTH)

    python = [Path(sys.prefix), Path(sys.base_prefix), PACKAGE, COURSE_ROOT]
    needed, closed = {path.resolve() for path in [*paths, *python]}, defaultdict(list)
    for path in needed:
        barriers = list(filter(is_closed, path.parents))
        if barriers and needed.isdisjoint(path.parents):
            closed[barriers[-1]].append(path)
    try:
        if closed:
            uncover(closed)
    except OSError as error:
        raise UserError(
            f"Root works on a class with the rights of its owner, user {uid}, to whom "
            f"{next(iter(closed))} is closed; open that folder, or give the class to root."
        ) from error
