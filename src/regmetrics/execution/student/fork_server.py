"""Starting and ending students' processes, from a process that holds nobody's secrets."""

import gc
import importlib
import multiprocessing
import os
import pickle
import shutil
import signal
import socket
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from multiprocessing.reduction import recv_handle, send_handle
from pathlib import Path
from typing import NoReturn

import psutil

from regmetrics.execution.confinement.windows_job import take_children_along
from regmetrics.execution.jobs import Job, JobLimits, Role
from regmetrics.execution.student.notebook_process import NotebookProcess
from regmetrics.files import remove_folder
from regmetrics.kit import cell_code


class ForkServer:
    """It keeps one student's process at a time, confined if there are `private` folders."""

    def __init__(self, private: list[Path] | None) -> None:
        self._connection, theirs = Pipe()
        self._pid = os.fork()
        if self._pid == 0:
            self._connection.close()
            _run_and_exit(lambda: _serve_forks(theirs, private))
        theirs.close()

    def start(self, channel: socket.socket, scratch: Path, job: Job) -> int:
        """Start a process that serves `channel`, and return its id."""
        # Only the teacher's cells count, so that no student's work changes another's process.
        given = _modules(step.source for step in job.steps if step.role is Role.GIVEN)
        shared = [name for name in given if name.startswith("sklearn.")]
        self._connection.send((scratch, job.limits, job.subject, shared))
        send_handle(self._connection, channel.fileno(), self._pid)
        return int(self._connection.recv())

    def stop(self, wait: bool) -> bool:
        """End that process and all that it started, and remove its scratch folder.

        If told to `wait` for that, it says whether the process ended by SIGKILL.
        """
        self._connection.send(wait)
        return wait and bool(self._connection.recv() == -signal.SIGKILL)


class Spawner:
    """The same, where there is no safe fork: slower, and never confined."""

    def start(self, channel: socket.socket, scratch: Path, job: Job) -> int:
        modules = _modules(job.code_in_process)
        self._process = multiprocessing.get_context("spawn").Process(
            target=_serve_afresh, args=(channel, scratch, job.limits, job.subject, modules)
        )
        self._process.start()
        self._scratch = scratch
        assert self._process.pid
        return self._process.pid

    def stop(self, wait: bool) -> bool:
        with suppress(psutil.Error):
            for child in psutil.Process(self._process.pid).children(recursive=True):
                child.kill()
        self._process.kill()
        self._process.join()
        remove_folder(self._scratch)
        return False


Launcher = ForkServer | Spawner


def _modules(cells: Iterable[str]) -> list[str]:
    return [name for cell in cells for name in cell_code.imported_modules(cell)]


def _import_ahead(modules: list[str]) -> None:
    """A library can take seconds to import, and they must not be a cell's."""
    for name in modules:
        if name.partition(".")[0] not in sys.stdlib_module_names:
            with suppress(Exception):
                importlib.import_module(name)


def _serve_afresh(
    channel: socket.socket,
    scratch: Path,
    limits: JobLimits,
    subject: Path | None,
    modules: list[str],
) -> None:
    take_children_along()
    gc.disable()
    process = NotebookProcess()
    process.use_subject(subject)
    _import_ahead(modules)
    gc.freeze()
    gc.enable()
    process.serve(channel, scratch, limits)


def _serve_forks(worker: Connection, private: list[Path] | None) -> None:
    # In a session of its own it outlives a killed grader, and so can clear up.
    os.setsid()
    cage = None
    if private is not None:
        from regmetrics.execution.confinement.cage import Cage

        cage = Cage(private)
    student = NotebookProcess()
    student.rehearse()
    gc.freeze()

    def serve(descriptor: int, scratch: Path, limits: JobLimits, subject: Path | None) -> None:
        os.setsid()
        _close_all_but(descriptor)
        channel = socket.socket(fileno=descriptor)
        if cage:
            cage.enter(scratch, limits, subject)
        student.serve(channel, scratch, limits)

    with suppress(EOFError, ConnectionError, pickle.UnpicklingError):
        while True:
            scratch, limits, subject, modules = worker.recv()
            _import_ahead(modules)
            student.use_subject(subject)
            if cage:
                cage.rules_for(subject)
            descriptor = recv_handle(worker)
            pid = os.fork()
            if pid == 0:
                _run_and_exit(serve, descriptor, scratch, limits, subject)
            os.close(descriptor)
            try:
                worker.send(pid)
                is_awaited = worker.recv()
            finally:
                for kill in (os.kill, os.killpg):
                    with suppress(OSError):
                        kill(pid, signal.SIGKILL)
                _pid, status = os.waitpid(pid, 0)
                _remove(scratch)
            if is_awaited:
                worker.send(os.waitstatus_to_exitcode(status))


def _remove(scratch: Path) -> None:
    """Remove a folder whatever the student made of it: locked, or nested past Python's depth."""
    with suppress(RecursionError):
        shutil.rmtree(scratch, ignore_errors=True)
    if scratch.exists():
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            os.spawnvp(os.P_WAIT, command[0], [*command, str(scratch)])


def _close_all_but(descriptor: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nowhere, standard)
    os.closerange(3, descriptor)
    os.closerange(descriptor + 1, max(map(int, os.listdir("/dev/fd"))) + 1)  # noqa: PTH208


def _run_and_exit(function: Callable[..., None], *arguments: object) -> NoReturn:
    """A fork must never return into its parent's code."""
    try:
        function(*arguments)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(0)
