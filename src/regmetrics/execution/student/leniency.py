"""Skipping a line that works on the student's computer and cannot work here.

Such a line needs a file, a library, the network, typed input, or more time or memory.
"""

import ast
import builtins
import sys
from copy import copy
from subprocess import CalledProcessError

from IPython.core.error import UsageError

from regmetrics.execution.alarm import TimeLimit

_NEEDS_HOME = (OSError, ImportError, UsageError, CalledProcessError)
# Skipped inside a loop, these would only come again.
_ENDS_A_STATEMENT = (EOFError, MemoryError, TimeLimit)
_SKIPPABLE = (ast.Expr, ast.Assign, ast.Import, ast.ImportFrom, ast.With)
_GUARD = "__regmetrics_skips__"


class Leniency:
    """One notebook's. It is off while the teacher's cells run.

    When it is `total`, a cell goes on after any error, and lines inside loops and functions are
    skipped too.
    """

    def __init__(self) -> None:
        self.is_on = self.is_total = False
        self._has_skipped = False
        setattr(builtins, _GUARD, self._skippable_type)

    def goes_on_after(self, error: BaseException | None) -> bool:
        """Whether the rest of a cell runs after one of its statements has raised this."""
        if not self.is_on or isinstance(error, NotImplementedError):
            return False
        self._has_skipped |= isinstance(error, _ENDS_A_STATEMENT)
        is_forgiven = isinstance(error, Exception) and self.is_total
        return self._skips(error) or isinstance(error, _ENDS_A_STATEMENT) or is_forgiven

    def prepare(self, cell: ast.Module) -> ast.Module:
        """The cell, rewritten so that a line can fail alone."""
        if self.is_on:
            cell.body = [each for statement in cell.body for each in _one_import_each(statement)]
            if self.is_total:
                ast.fix_missing_locations(_Guard().visit(cell))
        return cell

    def _skips(self, error: BaseException | None) -> bool:
        # A name can be missing because the line that sets it was skipped.
        skips = isinstance(error, _NEEDS_HOME) or (
            self._has_skipped and isinstance(error, NameError)
        )
        self._has_skipped |= skips
        return skips

    def _skippable_type(self) -> tuple[type, ...]:
        return (type(sys.exception()),) if self._skips(sys.exception()) else ()


class _Guard(ast.NodeTransformer):
    """Puts each statement in a `try` of its own, but for those in one of the student's."""

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Try | ast.expr) or getattr(node, "module", "") == "__future__":
            return node
        self.generic_visit(node)
        if not isinstance(node, _SKIPPABLE):
            return node
        caught = ast.Call(ast.Name(_GUARD, ast.Load()), [], [])
        handler = ast.ExceptHandler(caught, None, [ast.Pass()])
        return ast.copy_location(ast.Try([node], [handler], [], []), node)


def _one_import_each(statement: ast.stmt) -> list[ast.stmt]:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return [statement]
    singles = [copy(statement) for _name in statement.names]
    for single, name in zip(singles, statement.names, strict=True):
        single.names = [name]
    return [*singles]
