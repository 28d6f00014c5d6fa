"""Whether a call of the student's function runs the code of a library that the task forbids."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any


@contextmanager
def noting_modules(modules: set[Any]) -> Iterator[None]:
    """Collect the module of every function that runs, which sees through any alias."""

    def note(frame: FrameType, event: str, argument: Any) -> None:
        modules.add(frame.f_globals.get("__name__"))

    # A tracer that returns None hears of calls only; a profiler also hears of returns and of C.
    previous = sys.gettrace()
    sys.settrace(note)
    try:
        yield
    finally:
        sys.settrace(previous)


def names_in(code: CodeType) -> Iterator[str]:
    """Every global variable, attribute and module that the code names."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)
