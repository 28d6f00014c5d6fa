"""Time limits that interrupt Python code and leave its process alive."""

import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from types import CodeType, FrameType

_TICK_SECONDS = 0.25
_HAS_TIMERS = sys.platform != "win32"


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

    with _ticking(signal.ITIMER_REAL, signal.SIGALRM, tick) if _HAS_TIMERS else nullcontext():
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
        if not _HAS_TIMERS:
            yield
            return
        deadline = time.process_time() + seconds
        # The calls that have been under way at every tick.
        lasting: set[FrameType] | None = None

        def tick(number: int, frame: FrameType | None) -> None:
            nonlocal lasting
            is_first, calls = lasting is None, self._own_calls(frame)
            lasting = calls if lasting is None else lasting & calls
            functions = {call.f_code for call in lasting}
            is_known = not is_first and functions & self._endless
            if is_known or number == signal.SIGXCPU or time.process_time() >= deadline:
                self._endless |= functions
                raise TimeLimit

        signal.signal(signal.SIGXCPU, tick)
        try:
            with _ticking(signal.ITIMER_PROF, signal.SIGPROF, tick):
                yield
        finally:
            signal.signal(signal.SIGXCPU, signal.SIG_IGN)

    def _own_calls(self, frame: FrameType | None) -> set[FrameType]:
        return {
            call
            for call, _line in traceback.walk_stack(frame)
            if call.f_code.co_filename in self._own_files and call.f_code.co_name != "<module>"
        }


@contextmanager
def _ticking(
    timer: int, number: int, tick: Callable[[int, FrameType | None], None]
) -> Iterator[None]:
    signal.signal(number, tick)
    signal.setitimer(timer, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(timer, 0)
