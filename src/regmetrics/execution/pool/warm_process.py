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
from regmetrics.execution.jobs import Job, NotebookRun
from regmetrics.execution.problems import NO_SPACE
from regmetrics.execution.scratch_files import full_disk
from regmetrics.execution.student.fork_server import Launcher, make_launcher
from regmetrics.execution.worker.judges_folder import TestFolder
from regmetrics.execution.worker.run_notebook import run_notebooks
from regmetrics.execution.worker.sharing import groups
from regmetrics.kit import subject

_launcher: Launcher
_test_folder: TestFolder


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    jobs, start_method, private, test_folders = json.loads(sys.argv.pop())
    # Only a job says which subject to load.
    subject.use()
    if start_method == "fork":
        _preload()
    # Collecting these objects in a fork would copy every page that holds one.
    gc.freeze()
    gc.enable()
    context = multiprocessing.get_context(start_method)
    workers = ProcessPoolExecutor(
        jobs, context, _start_worker, (start_method, private, test_folders)
    )
    # Fork before reading any job: a child inherits its parent's memory.
    workers.submit(int).result()
    one_at_a_time = threading.Lock()

    def reply(tickets: list[int], future: Future[list[NotebookRun]]) -> None:
        error = future.exception()
        with one_at_a_time:
            for place, ticket in enumerate(tickets):
                pickle.dump(
                    (ticket, _describe(error) if error else future.result()[place]), replies
                )
            replies.flush()

    try:
        with suppress(EOFError):
            while True:
                for group in groups(pickle.load(sys.stdin.buffer)):
                    running = workers.submit(_run, list(group.values()))
                    running.add_done_callback(partial(reply, list(group)))
    finally:
        for worker in multiprocessing.active_children():
            worker.kill()
        shutil.rmtree(test_folders, ignore_errors=True)
        os._exit(0)


def _preload() -> None:
    for module in pkgutil.walk_packages(kit.__path__, "regmetrics.kit."):
        importlib.import_module(module.name)
    # It reads system files that a confined process may not.
    mimetypes.init()


def _start_worker(start_method: str, private: list[str] | None, test_folders: str) -> None:
    global _launcher, _test_folder
    # A compiled copy of a teacher's file could outlive an edit made in the same second.
    sys.dont_write_bytecode = True
    subject.use()
    _test_folder = TestFolder(Path(test_folders))
    _launcher = make_launcher(start_method, None if private is None else list(map(Path, private)))


def _run(jobs: list[Job]) -> list[NotebookRun]:
    _test_folder.enter(jobs[0])
    return run_notebooks(jobs, _launcher)


def _describe(error: BaseException) -> UserError | str:
    if isinstance(error, OSError) and error.errno in NO_SPACE:
        return full_disk()
    return error if isinstance(error, UserError) else repr(error)
