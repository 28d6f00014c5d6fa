"""The warm process: it imports the libraries once, forks the workers and relays jobs to them."""

import gc
import importlib
import mimetypes
import multiprocessing
import os
import pickle
import pkgutil
import sys
import threading
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from regmetrics import kit
from regmetrics.execution.fork_server import Launcher, make_launcher
from regmetrics.execution.jobs import Job, NotebookRun
from regmetrics.execution.run_notebook import run_notebook

_PRELOADED = ["matplotlib.pyplot", "matplotlib_inline.backend_inline"]

_launcher: Launcher


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    requests = sys.stdin.buffer
    jobs, start_method, private = pickle.load(requests)
    if start_method == "fork":
        _preload()
    context = multiprocessing.get_context(start_method)
    workers = ProcessPoolExecutor(jobs, context, _start_worker, (start_method, private))
    # Fork before reading any job: a child inherits its parent's memory.
    workers.submit(int).result()
    one_at_a_time = threading.Lock()

    def reply(ticket: int, future: Future[NotebookRun]) -> None:
        error = future.exception()
        with one_at_a_time:
            pickle.dump((ticket, repr(error) if error else future.result()), replies)
            replies.flush()

    try:
        with suppress(EOFError):
            while True:
                ticket, job = pickle.load(requests)
                workers.submit(_run, job).add_done_callback(partial(reply, ticket))
    finally:
        for worker in multiprocessing.active_children():
            worker.kill()
        os._exit(0)


def _preload() -> None:
    gc.disable()
    kit_modules = [module.name for module in pkgutil.walk_packages(kit.__path__, "regmetrics.kit.")]
    for name in [*_PRELOADED, *kit_modules]:
        importlib.import_module(name)
    kit.warm_up()
    # It reads system files that a confined process may not.
    mimetypes.init()
    # Collecting these objects in a fork would copy every page that holds one.
    gc.freeze()
    gc.enable()


def _start_worker(start_method: str, private: list[Path] | None) -> None:
    global _launcher
    _launcher = make_launcher(start_method, private)


def _run(job: Job) -> NotebookRun:
    return run_notebook(job, _launcher)


if __name__ == "__main__":
    main()
