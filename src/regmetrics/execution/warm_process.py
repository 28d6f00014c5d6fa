"""The warm process: it imports the libraries once, forks the workers and relays jobs to them."""

import gc
import importlib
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
from regmetrics.execution.fork_server import Launcher, make_launcher
from regmetrics.execution.jobs import Job, NotebookRun
from regmetrics.execution.obstacles import NO_SPACE
from regmetrics.execution.run_notebook import run_notebook
from regmetrics.execution.scratch_files import full_disk
from regmetrics.execution.test_folder import TestFolder
from regmetrics.kit import subject

_PRELOADED = ["matplotlib.pyplot", "matplotlib_inline.backend_inline", "sklearn.metrics"]

_launcher: Launcher
_test_folder: TestFolder


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    requests = sys.stdin.buffer
    jobs, start_method, private, test_folders = pickle.load(requests)
    # Only a job says which subject to load.
    subject.use()
    if start_method == "fork":
        _preload()
    context = multiprocessing.get_context(start_method)
    workers = ProcessPoolExecutor(
        jobs, context, _start_worker, (start_method, private, test_folders)
    )
    # Fork before reading any job: a child inherits its parent's memory.
    workers.submit(int).result()
    one_at_a_time = threading.Lock()

    def reply(ticket: int, future: Future[NotebookRun]) -> None:
        error = future.exception()
        with one_at_a_time:
            pickle.dump((ticket, _describe(error) if error else future.result()), replies)
            replies.flush()

    try:
        with suppress(EOFError):
            while True:
                ticket, job = pickle.load(requests)
                workers.submit(_run, job).add_done_callback(partial(reply, ticket))
    finally:
        for worker in multiprocessing.active_children():
            worker.kill()
        shutil.rmtree(test_folders, ignore_errors=True)
        os._exit(0)


def _preload() -> None:
    gc.disable()
    kit_modules = [module.name for module in pkgutil.walk_packages(kit.__path__, "regmetrics.kit.")]
    for name in [*_PRELOADED, *kit_modules]:
        importlib.import_module(name)
    # It reads system files that a confined process may not.
    mimetypes.init()
    # Collecting these objects in a fork would copy every page that holds one.
    gc.freeze()
    gc.enable()


def _start_worker(start_method: str, private: list[Path] | None, test_folders: Path) -> None:
    global _launcher, _test_folder
    # A compiled copy of a teacher's file could outlive an edit made in the same second.
    sys.dont_write_bytecode = True
    subject.use()
    _test_folder = TestFolder(test_folders)
    _launcher = make_launcher(start_method, private)


def _run(job: Job) -> NotebookRun:
    _test_folder.enter(job)
    return run_notebook(job, _launcher)


def _describe(error: BaseException) -> UserError | str:
    if isinstance(error, OSError) and error.errno in NO_SPACE:
        return full_disk()
    return error if isinstance(error, UserError) else repr(error)


if __name__ == "__main__":
    main()
