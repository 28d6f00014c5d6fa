"""What the cells that have run say about a name."""

import ast
import builtins
import dis
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType
from typing import Any

from regmetrics.kit import cell_code
from regmetrics.kit.probe import journal


@dataclass(frozen=True)
class Stop:
    """An error in the cell that sets a name."""

    error: BaseException
    before_setting: bool


def definitions(namespace: dict[str, Any], name: str) -> Iterator[ast.stmt]:
    """Newest first, leaving out those that have since been edited out of their cell."""
    runs = journal.runs(namespace)
    for run in runs:
        if (found := cell_code.definitions(run.source, name)) and journal.latest(run, runs) is run:
            yield from found


def earlier_function(namespace: dict[str, Any], name: str) -> Callable[..., Any] | None:
    """The function last defined under `name`, made again without touching the notebook."""
    for statement in definitions(namespace, name):
        scope: dict[str, Any] = {}
        exec(compile(ast.Module([statement], []), "<cell>", "exec"), namespace, scope)
        if callable(scope[name]):
            return scope[name]
    return None


def stop(namespace: dict[str, Any], name: str) -> Stop | None:
    """What stopped the last run of the cell that sets `name`, if anything did."""
    # IPython keeps the last error of any cell, so without one there is nothing to look for.
    if not journal.is_kept() and not hasattr(sys, "last_value"):
        return None
    run = _deciding_run(journal.runs(namespace), name)
    if run is None or (found := _syntax_error(run.source) or _run_time_error(run)) is None:
        return None
    error, position = found
    setters = cell_code.setters(run.source, name)
    ends = ((each.end_lineno or 0, each.end_col_offset or 0) for each in setters)
    return Stop(error, before_setting=not any(end <= position for end in ends))


def left_over(namespace: dict[str, Any], name: str) -> str:
    """The name, or one that it is worked out from, if its value is from code that is gone.

    That is so of `my_mae` once its line is edited to `my_MAE = ...`, or its cell is deleted.
    """
    runs = journal.runs(namespace) if journal.is_kept() and name in namespace else []
    if (run := _deciding_run(runs, name)) and name not in cell_code.bound_names(run.source):
        return name
    present = [run.source for run in reversed(journal.present(runs))]
    cells = {each: source for source in present for each in cell_code.bound_names(source)}
    ever_set = {each for run in runs for each in cell_code.bound_names(run.source)}
    gone = (ever_set & namespace.keys()) - cells.keys() - vars(builtins).keys()
    # `import *` may set any name.
    needed = [name] if gone and "*" not in cells else []
    for each in needed:
        needed += sorted(_read_on_the_way(cells.get(each, ""), each) - set(needed))
    return next((each for each in needed if each in gone), "")


def globals_read(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from globals_read(step.argval)


def _read_on_the_way(source: str, name: str) -> set[str]:
    """The notebook's names that a cell reads by the time that it has set `name`."""
    statements = cell_code.statements(source)
    while statements and name not in cell_code.bound_names(statements[-1]):
        statements.pop()
    with suppress(SyntaxError):
        return set(globals_read(compile("\n".join(statements), "<cell>", "exec")))
    return set()


def _deciding_run(runs: list[journal.Run], name: str) -> journal.Run | None:
    for run in runs:
        if cell_code.sets(run.source, name):
            latest = journal.latest(run, runs)
            # A failed try that has been edited away left nothing behind.
            if latest is run or run.error is None:
                return latest
    return None


def _syntax_error(text: str) -> tuple[BaseException, tuple[int, int]] | None:
    try:
        compile(text, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as unreadable:
        # `compile` looks for the line in a file, and a cell has none.
        line = unreadable.lineno or 1
        unreadable.text = "".join(text.splitlines()[line - 1 : line])
        return unreadable, (line, 0)
    return None


def _run_time_error(run: journal.Run) -> tuple[BaseException, tuple[int, int]] | None:
    """The run's error with its line and column, if the traceback passes through this cell."""
    if run.error is None:
        return None
    lines = {line.strip() for line in run.source.splitlines()} - {""}
    for frame in traceback.extract_tb(run.error.__traceback__):
        if frame.name == "<module>" and frame.line in lines:
            return run.error, (frame.lineno or 0, frame.colno or 0)
    return None
