"""The grader's link to the warm process: jobs go in, and runs come out in any order."""

import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from regmetrics.execution.jobs import Job, Jobs, NotebookRun, Runs

# What Python needs in order to start. No other variable reaches a student's process.
_INHERITED = (
    *("HOME", "TMPDIR", "TZ", "XDG_CACHE_HOME", "MPLCONFIGDIR", "LD_LIBRARY_PATH"),
    *("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
    *("SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP", "COMSPEC"),
)
_SETTINGS = {
    "NBGRADER_EXECUTION": "autograde",
    "USER": "student",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    # One core a notebook: `n_jobs=-1` runs in turn, and nothing needs shared memory.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "2",
}
# Collecting garbage during the imports finds none, and takes a tenth of their time.
_PROGRAM = (
    "import gc; gc.disable(); {}from regmetrics.execution.pool.warm_process import main; main()"
)
# What forks inherit. They come before the kit, which then has few modules to look through when it
# forgets a subject.
_LIBRARIES = "import IPython, matplotlib.pyplot, pandas.plotting._matplotlib, sklearn.metrics; "


class Broken(Exception):
    """One of the grader's own processes failed, and the link is of no more use."""


class WarmLink:
    """Students' code is confined if there are `private` folders to keep it out of."""

    def __init__(self, jobs: int, start_method: str, private: list[Path] | None) -> None:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        path = [str(Path(sys.executable).parent), os.defpath]
        # conda on Windows finds its libraries through PATH.
        is_confined = private is not None
        environment["PATH"] = os.pathsep.join(path) if is_confined else os.environ.get("PATH", "")
        self._tests = tempfile.TemporaryDirectory(prefix="regmetrics-", ignore_cleanup_errors=True)
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        program = _PROGRAM.format(_LIBRARIES if start_method == "fork" else "")
        # Not through the pipe: reading it ahead would bring in a job, for every fork to inherit.
        settings = json.dumps([jobs, start_method, private, self._tests.name], default=str)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", program, settings],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=environment | _SETTINGS,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._tickets = count()

    def send(self, jobs: Jobs) -> int:
        """Return the ticket that their runs will come back with."""
        ticket = next(self._tickets)
        # If the process is gone, `receive` says so.
        with suppress(OSError):
            pickle.dump((ticket, jobs), self._requests)
            self._requests.flush()
        return ticket

    def receive(self) -> tuple[int, Runs]:
        try:
            ticket, runs = pickle.load(self._replies)
        except (EOFError, pickle.UnpicklingError):
            self._errors.seek(0)
            logged = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise Broken(logged or "it was killed") from None
        if isinstance(runs, Exception):
            raise runs
        return ticket, runs

    def run(self, job: Job) -> NotebookRun:
        """Run one job and wait for it. No other may be under way."""
        self.send({"": job})
        return self.receive()[1][""]

    def close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        # The fork servers hold this pipe open until they have cleared up after their students.
        self._replies.read()
        self._replies.close()
        self._process.wait()
        self._errors.close()
        self._tests.cleanup()
