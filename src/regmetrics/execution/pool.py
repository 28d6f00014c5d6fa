"""The grader's handle on the warm process: jobs go in, runs come out in any order."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

from regmetrics.errors import UserError
from regmetrics.execution.jobs import Job, NotebookRun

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
# Enough to keep every worker busy, and few enough that memory does not grow with the class.
_QUEUED_FOR_EACH_WORKER = 6

Owner = TypeVar("Owner")


class Pool:
    def __init__(self, jobs: int, confined: bool, private: list[Path]) -> None:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        path = [str(Path(sys.executable).parent), os.defpath]
        # conda on Windows finds its libraries through PATH.
        environment["PATH"] = os.pathsep.join(path) if confined else os.environ.get("PATH", "")
        self._tickets, self._most_queued = count(), _QUEUED_FOR_EACH_WORKER * jobs
        self._tests = tempfile.TemporaryDirectory(prefix="regmetrics-", ignore_cleanup_errors=True)
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "regmetrics.execution.warm_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=environment | _SETTINGS,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._send((jobs, START_METHOD, private if confined else None, Path(self._tests.name)))

    def run(
        self, batches: Iterable[tuple[Owner, dict[str, Job]]]
    ) -> Iterator[tuple[Owner, dict[str, NotebookRun]]]:
        """Run each owner's jobs, and give back its runs, by the same names, once all are done."""
        queued: dict[int, tuple[Owner, int, dict[str, NotebookRun], str]] = {}

        def finished(leaving: int) -> Iterator[tuple[Owner, dict[str, NotebookRun]]]:
            while len(queued) > leaving:
                ticket, run = self._receive()
                owner, expected, runs, name = queued.pop(ticket)
                runs[name] = run
                if len(runs) == expected:
                    yield owner, runs

        for owner, jobs in batches:
            runs: dict[str, NotebookRun] = {}
            for name, job in jobs.items():
                ticket = next(self._tickets)
                queued[ticket] = (owner, len(jobs), runs, name)
                self._send((ticket, job))
            if not jobs:
                yield owner, runs
            yield from finished(leaving=self._most_queued)
        yield from finished(leaving=0)

    def _receive(self) -> tuple[int, NotebookRun]:
        try:
            ticket, run = pickle.load(self._replies)
        except EOFError:
            raise self._failure() from None
        if isinstance(run, UserError):
            raise run
        if isinstance(run, str):
            raise self._failure(run)
        return ticket, run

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
