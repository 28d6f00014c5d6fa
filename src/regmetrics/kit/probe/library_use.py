"""Whether a call of the student's function runs the code of a library that the task forbids."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from regmetrics.kit.tracing import allowlist

_ARITHMETIC = ("math", "numpy", "pandas")
_USED_BY_ARITHMETIC = {*_ARITHMETIC, "scipy", *sys.stdlib_module_names}
_PLAIN_NAMES = {
    *allowlist.ALLOWED_NAMES,
    *allowlist.BUILTINS.split(),
    *_ARITHMETIC,
    *(name for name in dir(math) if not name.startswith("_")),
    *("ValueError", "absolute", "agg", "iloc", "power", "square"),
}


def is_out_of_reach(library: str, function: Any) -> bool:
    """Whether the function's names show that it cannot run the library's code.

    Such a function need not be watched, which would double the time of its calls.
    """
    return library.partition(".")[0] not in _USED_BY_ARITHMETIC and _is_plain(function, set())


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


def _is_plain(value: Any, seen: set[FunctionType]) -> bool:
    """Whether this is only arithmetic, or a function of the notebook that names nothing else."""
    if isinstance(value, ModuleType):
        return value.__name__ in _ARITHMETIC
    if not isinstance(value, FunctionType):
        return isinstance(value, Real) or value is np.sqrt or value is math.sqrt
    if value in seen:
        return True
    seen.add(value)
    notebook = value.__globals__
    carries_values = value.__closure__ or value.__defaults__ or value.__kwdefaults__
    return (notebook.get("__name__") == "__main__" and not carries_values) and all(
        _is_plain(notebook[name], seen) if name in notebook else name in _PLAIN_NAMES
        for name in names_in(value.__code__)
    )


def names_in(code: CodeType) -> Iterator[str]:
    """Every global variable, attribute and module that the code names."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)
