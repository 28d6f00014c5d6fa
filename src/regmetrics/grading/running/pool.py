"""The grader's handle on the warm process: jobs go in, runs come out in any order."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.grading.plan import Job, NotebookRun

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
START_METHOD = "fork" if hasattr(os, "fork") else "spawn"


class Pool:
    def __init__(self, jobs: int, confined: bool, private: list[Path]) -> None:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        path = [str(Path(sys.executable).parent), os.defpath]
        # conda on Windows finds its libraries through PATH.
        environment["PATH"] = os.pathsep.join(path) if confined else os.environ.get("PATH", "")
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "regmetrics.grading.running.warm"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=environment | _SETTINGS,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._send((jobs, START_METHOD, private if confined else None))

    def submit(self, ticket: int, job: Job) -> None:
        self._send((ticket, job))

    def receive(self) -> tuple[int, NotebookRun]:
        try:
            ticket, run = pickle.load(self._replies)
        except EOFError:
            raise self._failure() from None
        if isinstance(run, str):
            raise self._failure(run)
        return ticket, run

    def close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        # The nurseries hold this pipe open until they have cleared up after their students.
        self._replies.read()
        self._replies.close()
        self._process.wait()
        self._errors.close()

    def _send(self, message: object) -> None:
        try:
            pickle.dump(message, self._requests)
            self._requests.flush()
        except OSError:
            raise self._failure() from None

    def _failure(self, cause: str = "") -> UserError:
        self._errors.seek(0)
        logged = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return UserError(
            f"The process that runs notebooks stopped ({cause or logged or 'it was killed'}); "
            "the marks so far are saved, so run the command again."
        )
