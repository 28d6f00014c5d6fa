"""Time limits that interrupt Python code and leave its process alive."""

import _thread
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType

_TICK_SECONDS = 0.25
# The watchdog's way to set off an alarm. Windows has none.
_SET_OFF = getattr(signal, "SIGXCPU", None)

Tick = Callable[[int, FrameType | None], None]


class TimeLimit(BaseException):
    """Not an Exception, so that `except Exception` in a loop does not swallow it."""


@contextmanager
def wall_limit(seconds: float) -> Iterator[None]:
    """Raise TimeLimit after this long. It counts ticks, so a suspended process loses no time."""
    ticks = 0

    def tick(_signal: int, _frame: FrameType | None) -> None:
        nonlocal ticks
        ticks += 1
        if ticks * _TICK_SECONDS >= seconds:
            raise TimeLimit

    with _ticking(tick, only_at_work=False):
        yield


class Alarm:
    """A limit on processor time, which SIGXCPU also sets off.

    It remembers a function that never returned, and gives up sooner on its later calls.
    """

    def __init__(self, own_files: set[str]) -> None:
        self._own_files = own_files
        self._endless: set[CodeType] = set()

    @contextmanager
    def after(self, seconds: float) -> Iterator[None]:
        deadline = time.process_time() + seconds
        # The calls that have been under way at every tick.
        lasting: set[FrameType] | None = None

        def tick(number: int, frame: FrameType | None) -> None:
            nonlocal lasting
            is_first, calls = lasting is None, self._own_calls(frame)
            lasting = calls if lasting is None else lasting & calls
            functions = {call.f_code for call in lasting}
            is_known = not is_first and functions & self._endless
            if is_known or number == _SET_OFF or time.process_time() >= deadline:
                self._endless |= functions
                raise TimeLimit

        with _handling(_SET_OFF, tick), _ticking(tick, only_at_work=True):
            yield

    def _own_calls(self, frame: FrameType | None) -> set[FrameType]:
        return {
            call
            for call, _line in traceback.walk_stack(frame)
            if call.f_code.co_filename in self._own_files and call.f_code.co_name != "<module>"
        }


@contextmanager
def _handling(number: int | None, tick: Tick) -> Iterator[None]:
    if number:
        signal.signal(number, tick)
    try:
        yield
    finally:
        if number:
            signal.signal(number, signal.SIG_IGN)


if sys.platform == "win32":

    @contextmanager
    def _ticking(tick: Tick, only_at_work: bool) -> Iterator[None]:
        """Windows has no timers, so a thread watches the clock and pretends that a signal came."""
        clock, is_over = time.process_time if only_at_work else time.monotonic, threading.Event()

        def watch() -> None:
            last = clock()
            while not is_over.wait(_TICK_SECONDS / 5):
                if clock() >= last + _TICK_SECONDS:
                    last = clock()
                    _thread.interrupt_main(signal.SIGBREAK)

        with _handling(signal.SIGBREAK, tick):
            threading.Thread(target=watch, daemon=True).start()
            try:
                yield
            finally:
                is_over.set()

else:

    @contextmanager
    def _ticking(tick: Tick, only_at_work: bool) -> Iterator[None]:
        timer = signal.ITIMER_PROF if only_at_work else signal.ITIMER_REAL
        signal.signal(signal.SIGPROF if only_at_work else signal.SIGALRM, tick)
        signal.setitimer(timer, _TICK_SECONDS, _TICK_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(timer, 0)
