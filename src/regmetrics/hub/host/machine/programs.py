"""The system's own programs, which a plain `su` leaves off the PATH."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from regmetrics.errors import UserError

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
PYTHON_BIN = Path(sys.executable).parent
SEARCH_PATH = os.pathsep.join([str(PYTHON_BIN), os.environ.get("PATH", SYSTEM_PATH), SYSTEM_PATH])
PROXY = "configurable-http-proxy"


def locate(program: str) -> str | None:
    return shutil.which(program, path=SEARCH_PATH)


def dying_with_parent(*command: object) -> list[str]:
    return [str(word) for word in (locate("setpriv"), "--pdeathsig", "TERM", *command)]


def run(program: str, *arguments: str | Path) -> bytes:
    result = subprocess.run([locate(program) or program, *arguments], capture_output=True)
    if result.returncode:
        reason = " ".join(os.fsdecode(result.stderr).split())
        raise UserError(f"{program} failed: {reason}")
    return result.stdout


def give(path: Path, owner: str) -> None:
    """Change the owner of a tree, following no link."""
    run("chown", "-R", "-P", "-h", "--", owner, path)
