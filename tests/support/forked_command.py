"""Running a command in a fork of a process that has the libraries loaded, which saves seconds."""

import multiprocessing
import os
import runpy
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

CAN_FORK = sys.platform == "linux"
# None of ours is here, so a command still imports its own modules in its own order.
LIBRARIES = ["nbgrader.apps", "alembic.script", "sklearn.metrics", "pandas", "typer", "rich.table"]


def run_forked(program, arguments, cwd):
    with started(program, arguments, cwd) as (process, outputs):
        process.join()
        said = [path.read_text(encoding="utf-8") for path in outputs]
    return subprocess.CompletedProcess([program, *arguments], process.exitcode, *said)


@contextmanager
def started(program, arguments, cwd=None, env=None):
    """Gives the process, and the files of its two outputs. It ends with the block."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, *LIBRARIES])
    with TemporaryDirectory() as scratch:
        outputs = [Path(scratch, name) for name in ("stdout", "stderr")]
        given = (program, arguments, cwd or Path.cwd(), os.environ | (env or {}), outputs)
        process = context.Process(target=_become, args=given)
        process.start()
        try:
            yield process, outputs
        finally:
            process.terminate()
            process.join()


def _become(program, arguments, cwd, environment, outputs):
    for descriptor, path in enumerate(outputs, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    sys.argv[1:] = arguments
    runpy.run_module(program, run_name="__main__", alter_sys=True)
