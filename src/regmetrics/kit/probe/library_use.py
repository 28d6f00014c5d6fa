"""Whether a call of the student's function runs the code of a library that the task forbids."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

_ARITHMETIC = ("math", "numpy", "pandas")
_USED_BY_ARITHMETIC = {*_ARITHMETIC, "scipy", *sys.stdlib_module_names}
_PLAIN_NAMES = """
    Series ValueError abs absolute array asarray astype float iloc isna len mean notna pow power
    range sqrt square sum to_numpy values zip
"""


def may_reach(library: str, function: Any) -> bool:
    """False if its names show that it only does arithmetic: watching would double its time."""
    return library.partition(".")[0] in _USED_BY_ARITHMETIC or not _is_plain(function, set())


def _is_plain(value: Any, seen: set[FunctionType]) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ in _ARITHMETIC
    if not isinstance(value, FunctionType):
        return type(value) in (int, float)
    if value in seen:
        return True
    seen.add(value)
    notebook = value.__globals__
    carries_values = value.__closure__ or value.__defaults__ or value.__kwdefaults__
    return (notebook.get("__name__") == "__main__" and not carries_values) and all(
        _is_plain(notebook[name], seen) if name in notebook else name in _PLAIN_NAMES.split()
        for name in names_in(value.__code__)
    )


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
