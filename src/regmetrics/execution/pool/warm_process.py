"""The warm process: it imports the libraries once, forks the workers and relays jobs to them."""

import gc
import importlib
import json
import mimetypes
import multiprocessing
import os
import pickle
import pkgutil
import shutil
import sys
import threading
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from regmetrics import kit
from regmetrics.errors import UserError
from regmetrics.execution.jobs import Jobs, Runs
from regmetrics.execution.pool.warm_link import Broken
from regmetrics.execution.problems import NO_SPACE
from regmetrics.execution.scratch_files import full_disk
from regmetrics.execution.student.fork_server import ForkServer, Launcher, Spawner
from regmetrics.execution.worker.judges_folder import JudgesFolder
from regmetrics.execution.worker.run_notebook import run_notebooks
from regmetrics.execution.worker.sharing import groups
from regmetrics.kit import subject

_launcher: Launcher
_judges_folder: JudgesFolder


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    count, start_method, private, folders = json.loads(sys.argv.pop())
    # Only a job says which subject to load.
    subject.use()
    if start_method == "fork":
        _preload()
    # Collecting these objects in a fork would copy every page that holds one.
    gc.freeze()
    gc.enable()
    context = multiprocessing.get_context(start_method)
    workers = ProcessPoolExecutor(count, context, _start_worker, (start_method, private, folders))
    # Fork before reading any job: a child inherits its parent's memory.
    workers.submit(int).result()
    one_at_a_time = threading.Lock()

    def reply(ticket: int, running: Future[Runs]) -> None:
        error = running.exception()
        with one_at_a_time:
            pickle.dump((ticket, _for_the_grader(error) if error else running.result()), replies)
            replies.flush()

    try:
        with suppress(EOFError):
            while True:
                ticket, jobs = pickle.load(sys.stdin.buffer)
                workers.submit(_run, jobs).add_done_callback(partial(reply, ticket))
    finally:
        for worker in multiprocessing.active_children():
            worker.kill()
        shutil.rmtree(folders, ignore_errors=True)
        os._exit(0)


def _preload() -> None:
    for module in pkgutil.walk_packages(kit.__path__, "regmetrics.kit."):
        importlib.import_module(module.name)
    # It reads system files that a confined process may not.
    mimetypes.init()


def _start_worker(start_method: str, private: list[str] | None, folders: str) -> None:
    global _launcher, _judges_folder
    # A compiled copy of a teacher's file could outlive an edit made in the same second.
    sys.dont_write_bytecode = True
    subject.use()
    _judges_folder = JudgesFolder(Path(folders))
    closed = None if private is None else list(map(Path, private))
    _launcher = ForkServer(closed) if start_method == "fork" else Spawner()


def _run(jobs: Jobs) -> Runs:
    runs: Runs = {}
    for group in groups(jobs):
        _judges_folder.enter(next(iter(group.values())))
        runs |= run_notebooks(group, _launcher)
    return runs


def _for_the_grader(error: BaseException) -> UserError | Broken:
    if isinstance(error, OSError) and error.errno in NO_SPACE:
        return full_disk()
    return error if isinstance(error, UserError) else Broken(repr(error))
