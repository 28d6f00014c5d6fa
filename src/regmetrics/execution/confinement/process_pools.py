"""Making `multiprocessing` work in a confined process, with nothing more allowed to it.

Its locks are files in /dev/shm, which every process on the machine shares and which stays closed.
A lock in anonymous memory is shared with forks alone, so here every child is a fork.
"""

import _multiprocessing
import ctypes
import mmap
import os
import threading
from contextlib import suppress
from multiprocessing import Pipe, context, heap, popen_fork, synchronize
from types import SimpleNamespace
from typing import Any

_SEMAPHORE_BYTES = 64
_sem_init = ctypes.CDLL(None).sem_init
# A lock knows only the address of its memory, which must outlive it.
_kept: list[mmap.mmap] = []


def allow_process_pools(most_processes: int, can_signal_children: bool) -> None:
    contexts: Any = context
    fork = contexts._default_context._default_context = contexts._concrete_contexts["fork"]
    contexts._concrete_contexts.update(spawn=fork, forkserver=fork)
    vars(synchronize)["_multiprocessing"] = SimpleNamespace(SemLock=_anonymous_lock)
    heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    # A pool has a process for each core, which on a large machine would pass the limit.
    cores = max(1, min(os.cpu_count() or 1, most_processes // 4))
    for name in {"cpu_count", "process_cpu_count"} & vars(os).keys():
        setattr(os, name, lambda: cores)
    if not can_signal_children:
        vars(popen_fork)["Popen"] = _EndedThroughAPipe


def _anonymous_lock(kind: int, value: int, most: int, _name: str, _unlink: bool) -> Any:
    _kept.append(memory := mmap.mmap(-1, _SEMAPHORE_BYTES))
    address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    _sem_init(ctypes.c_void_p(address), True, value)
    return _multiprocessing.SemLock._rebuild(address, kind, most, None)


class _EndedThroughAPipe(popen_fork.Popen):
    """A child that ends itself when told, for kernels on which it cannot be sent a signal."""

    def __init__(self, process: Any) -> None:
        told, self._tell = Pipe(duplex=False)
        run = process.run

        def run_until_told() -> None:
            threading.Thread(target=lambda: os._exit(128 + told.recv()), daemon=True).start()
            run()

        process.run = run_until_told
        with told:
            super().__init__(process)

    def _send_signal(self, number: int) -> None:
        with suppress(OSError):
            self._tell.send(int(number))
