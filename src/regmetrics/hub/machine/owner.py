"""Root never works in a class folder that is another account's: the folder holds code, such as
nbgrader_config.py, and could hold links to root's own files. It becomes that account first.
"""

import os
import pwd
import stat
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from regmetrics.errors import UserError

Result = TypeVar("Result")


def act_as_owner(directory: Path) -> None:
    """From here on, a process of root's has only the rights of the folder's owner."""
    if os.geteuid() != 0 or not directory.is_dir() or (status := directory.stat()).st_uid == 0:
        return
    named = [Path(word.rpartition("=")[2]) for word in sys.argv[1:] if word]
    files = [path for path in named if os.path.isfile(path)]  # noqa: PTH113 (never raises)
    working_folder = Path.cwd()
    open_the_way(status.st_uid, [directory, *files])
    become(status.st_uid, status.st_gid)
    with suppress(OSError):
        os.chdir(working_folder)


def as_account(
    account: pwd.struct_passwd, folder: Path, job: Callable[[], Result], shape: type[Result]
) -> Result:
    """Do a job in `folder` in a child process, with that account's rights alone.

    The result comes back as plain data of the given shape, which can make root run nothing.
    """
    import msgspec

    reading, writing = os.pipe()
    sys.stdout.flush()
    if (child := os.fork()) == 0:
        try:
            os.setsid()  # It must not be able to type into root's terminal.
            with os.fdopen(writing, "wb") as pipe:
                try:
                    open_the_way(account.pw_uid, [folder])
                    become(account.pw_uid, account.pw_gid)
                    pipe.write(b"+" + msgspec.msgpack.encode(job()))
                except (UserError, OSError) as error:
                    pipe.write(b"-" + str(error).encode(errors="replace"))
        except BaseException:
            traceback.print_exc()
        finally:
            sys.stdout.flush()
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as answers:
        answer = answers.read()
    os.waitpid(child, 0)
    if not answer.startswith(b"+"):
        reason = answer[1:].decode(errors="replace")
        raise UserError(reason or f"The work in {folder}, as {account.pw_name}, was cut short.")
    return msgspec.msgpack.decode(answer[1:], type=shape)


def become(uid: int, gid: int) -> None:
    from regmetrics.hub.machine.view import PR_SET_DUMPABLE, PR_SET_NO_NEW_PRIVS, set_process_flag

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


def open_the_way(uid: int, paths: Iterable[Path]) -> None:
    """Let this process reach the paths and its own Python as `uid`, even under /root."""
    from regmetrics.course.template import COURSE_ROOT, PACKAGE
    from regmetrics.hub.machine.view import uncover

    closed = defaultdict(list)
    for path in [*paths, Path(sys.prefix), Path(sys.base_prefix), PACKAGE, COURSE_ROOT]:
        path = path.resolve()
        barriers = [folder for folder in path.parents if not _lets_through(folder, uid)]
        if barriers:
            closed[barriers[-1]].append(path)
    if closed:
        uncover(closed)


def _lets_through(folder: Path, uid: int) -> bool:
    status = folder.stat()
    return bool(status.st_mode & (stat.S_IXUSR if status.st_uid == uid else stat.S_IXOTH))
