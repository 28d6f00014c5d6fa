"""A time limit that interrupts Python code and leaves its process alive."""

import signal
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType

_TICK_SECONDS = 0.25


class TimeLimit(BaseException):
    """Not an Exception, so that `except Exception` in a loop does not swallow it."""


class Alarm:
    """It remembers a function that never returned, and gives up sooner on its later calls."""

    def __init__(self, own_files: set[str]) -> None:
        self._own_files = own_files
        self._endless: set[CodeType] = set()

    @contextmanager
    def after(self, seconds: float) -> Iterator[None]:
        if not hasattr(signal, "setitimer"):
            yield
            return
        ticks = 0
        # The calls that have been under way at every tick.
        lasting: set[FrameType] | None = None

        def tick(_signal: int, frame: FrameType | None) -> None:
            nonlocal ticks, lasting
            ticks += 1
            calls = self._own_calls(frame)
            lasting = calls if lasting is None else lasting & calls
            functions = {call.f_code for call in lasting}
            if ticks * _TICK_SECONDS >= seconds or (ticks > 1 and functions & self._endless):
                self._endless |= functions
                raise TimeLimit

        signal.signal(signal.SIGALRM, tick)
        signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _own_calls(self, frame: FrameType | None) -> set[FrameType]:
        return {
            call
            for call, _line in traceback.walk_stack(frame)
            if call.f_code.co_filename in self._own_files and call.f_code.co_name != "<module>"
        }
