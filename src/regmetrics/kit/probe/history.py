"""What the cells that have run say about a name."""

import ast
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any


def earlier_function(namespace: dict[str, Any], name: str) -> Callable[..., Any] | None:
    """The function last defined under `name`, made again without touching the notebook."""
    for source in _cells_that_set(namespace, name):
        try:
            statements = ast.parse(source).body
        except SyntaxError:
            continue
        for statement in reversed(statements):
            if _defines_function(statement, name):
                scope: dict[str, Any] = {}
                exec(compile(ast.Module([statement], []), "<cell>", "exec"), namespace, scope)
                if callable(scope[name]):
                    return scope[name]
    return None


def cell_error(namespace: dict[str, Any], name: str) -> BaseException | None:
    """The error that stopped the last cell to set `name`, if one did."""
    source = next(_cells_that_set(namespace, name), None)
    if source is None:
        return None
    try:
        compile(source, "<cell>", "exec")
    except SyntaxError as unreadable:
        # `compile` looks for the line in a file, and a cell has none.
        line_number = (unreadable.lineno or 1) - 1
        unreadable.text = "".join(source.splitlines()[line_number : line_number + 1])
        return unreadable
    # IPython keeps the last error that it showed.
    if (error := getattr(sys, "last_value", None)) is None:
        return None
    lines = {line.strip() for line in source.splitlines()} - {""}
    frames = traceback.extract_tb(error.__traceback__)
    in_cell = any(frame.name == "<module>" and frame.line in lines for frame in frames)
    return error if in_cell else None


def _cells_that_set(namespace: dict[str, Any], name: str) -> Iterator[str]:
    """Newest first. A pattern finds them, since they may not parse."""
    word = re.escape(name)
    pattern = re.compile(rf"^\s*(def\s+{word}\b|{word}\s*=(?!=))", re.MULTILINE)
    return (source for source in reversed(namespace.get("In", [])) if pattern.search(source))


def _defines_function(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.FunctionDef():
            return statement.name == name
        case ast.Assign(targets=[ast.Name(id=target)], value=ast.Lambda() | ast.Name()):
            return target == name
    return False
