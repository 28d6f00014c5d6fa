"""Letting a confined process make its own scripts executable.

Landlock does not guard chmod, so the system call does nothing. A file can still be made anew with
another mode, and only where the process may write. Run as a script, this is the `chmod` command.
"""

import os
import re
import shlex
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any


def allow_executable_files(scratch: Path) -> None:
    """Put this module in place of `os.chmod` and of the command."""
    os.chmod = _chmod
    (commands := scratch / ".commands").mkdir()
    script = f'#!/bin/sh\nexec {shlex.join([sys.executable, "-IS", __file__])} "$@"\n'
    _create(commands / "chmod", script.encode(), 0o700)
    os.environ["PATH"] = f"{commands}{os.pathsep}{os.environ.get('PATH', os.defpath)}"


def _chmod(path: Any, mode: int, **_options: Any) -> None:
    if isinstance(path, int):
        return
    file = Path(os.fsdecode(path)).resolve()
    before = file.stat().st_mode
    if stat.S_ISREG(before) and (before ^ mode) & stat.S_IXUSR:
        with suppress(PermissionError):
            content = file.read_bytes()
            file.unlink()
            _create(file, content, mode | stat.S_IRUSR | stat.S_IWUSR)


def _create(file: Path, content: bytes, mode: int) -> None:
    file.touch(mode, exist_ok=False)
    file.write_bytes(content)


def _command(arguments: list[str]) -> None:
    wanted, *names = [each for each in arguments if not re.fullmatch(r"-[Rcfv]+|--.*", each)]
    for name in names:
        if wanted.isdigit():
            _chmod(name, int(wanted, 8))
        elif change := re.search(r"([-+=])[rw]*x", wanted):
            _chmod(name, 0o644 if change[1] == "-" else 0o755)


if __name__ == "__main__":
    _command(sys.argv[1:])
