"""Which steps of a run may show what a hidden test gave to the student's code.

    seen = []
    def mae(y, p): seen.append(y); ...      # the hidden test calls this
    sklearn_mae = seen[-1][0]               # and "`sklearn_mae` is 18" would give its input away

What such steps show is taken from another run, without the hidden tests. Most code has nowhere
to keep an argument, and is spared that run.
"""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from regmetrics.execution.jobs import CellRun, JobStep, Output, Role
from regmetrics.execution.worker.sharing import leaves_nothing_behind
from regmetrics.kit import cell_code

# IPython keeps the text and the result of every cell, a test's too.
_HISTORY = re.compile(r"In|Out|_+|_[io]h|_i*\d*|globals|vars|get_ipython")
# A figure, a file or the subject's data outlasts the call that changes it.
_LASTING = re.compile(r"plt|matplotlib|pyplot|kit|plot|hist|boxplot|write|dump|to_csv|savetxt")
_CHANGED_IN_PLACE = re.compile(r"(?m)^\s*(\w+)[.\[]")
_COMPREHENSIONS = ("listcomp", "setcomp", "dictcomp", "genexpr")


def visible_part(step: JobStep) -> JobStep:
    """A test that runs among the student's cells, less its hidden region."""
    if step.role is not Role.TEST or step.released is None:
        return step
    return replace(step, source=step.released, released=None)


def shown_by_test(test: JobStep, cell: CellRun) -> list[Output]:
    """A test's outputs, if it has no hidden part or failed before it came to one."""
    # A verdict says it all. The list is a copy, as scoring adds to a failed test's outputs.
    outputs = [] if cell.verdict else list(cell.shown or cell.outputs)
    if test.released is None:
        return outputs
    opening, rest = _split_at_hidden(test.source, test.released)
    failed = [out["traceback"][0] for out in outputs if len(out.get("traceback", [])) > 1]
    return outputs if failed and failed[0] in opening - rest else []


@lru_cache(maxsize=256)
def _split_at_hidden(test: str, released: str) -> tuple[set[str], set[str]]:
    """The lines of the statements that come before any hidden one, and the lines of the rest."""
    parts = cell_code.statements(test)
    pairs = zip(parts, cell_code.statements(released), strict=False)
    count = len(list(takewhile(lambda pair: pair[0].strip() == pair[1].strip(), pairs)))
    opening, rest = ("\n".join(each).split("\n") for each in (parts[:count], parts[count:]))
    return set(map(str.strip, opening)), set(map(str.strip, rest))


def exposed_steps(
    steps: list[JobStep], cells: dict[int, CellRun], given: dict[int, set[str]], ended: set[int]
) -> list[JobStep]:
    """The steps whose outputs or verdicts may hold a hidden input.

    `given` has the functions that each judged test called on hidden inputs. The tests in `ended`
    reached their verdict on those, and such a verdict quotes nothing.
    """
    among_cells = [step for step in steps if visible_part(step) != step]
    first = min([*given, *(step.index for step in among_cells)], default=None)
    if first is None:
        return []
    later = [step for step in steps if step.index >= first]
    showing = [step for step in later if _shows_something(step, cells[step.index], ended)]
    if not showing:
        return []
    sources = [step.source for step in steps if not step.role.is_test]
    own = [step.source for step in steps if step.role.is_students]
    data = {n for s in sources for n in cell_code.assigned_names(s) - cell_code.function_names(s)}
    # A test among the cells can be read by any code that sets out to, which `judged` prevents.
    is_unknown = bool(given) and (
        not all(map(leaves_nothing_behind, own)) or any(data & names for names in given.values())
    )
    left_by_tests = {name for test in among_cells for name in _changed_in_hiding(test, data)}
    readers = [*own, *(visible_part(step).source for step in showing)]
    reads_tests = bool(among_cells) and any(
        name in left_by_tests or _HISTORY.fullmatch(name)
        for source in readers
        for name in _names(source) - cell_code.assigned_names(source)
    )
    may_keep = any(_may_keep(source, data) for source in own)
    return showing if is_unknown or reads_tests or may_keep else []


def _shows_something(step: JobStep, cell: CellRun, ended: set[int]) -> bool:
    if step.role is Role.JUDGED_TEST and cell.error and cell.verdict:
        return step.index not in ended
    return bool(cell.shown if step.role.is_test else cell.outputs)


def _changed_in_hiding(test: JobStep, data: set[str]) -> Iterator[str]:
    """The names that a test's hidden part sets, or changes as `stack.push(7)` does."""
    visible = set(map(cell_code.fingerprint, cell_code.statements(test.released or "")))
    for part in cell_code.statements(test.source):
        if cell_code.fingerprint(part) not in visible:
            yield from cell_code.assigned_names(part)
            yield from data.intersection(_CHANGED_IN_PLACE.findall(part))


def _may_keep(source: str, data: set[str]) -> bool:
    """Whether a function in this cell can reach anything that outlasts its call."""
    if (tree := cell_code.parse(source)) is None:
        return False
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
            if not all(isinstance(each, ast.Constant) for each in defaults):
                return True
            if getattr(node, "decorator_list", None) or any(map(_may_last, ast.walk(node))):
                return True
    try:
        with warnings.catch_warnings(action="ignore"):
            scopes = list(_scopes(symtable.symtable(ast.unparse(tree), "<cell>", "exec")))
    except (SyntaxError, RecursionError):
        return True
    return any(
        symbol.is_declared_global()
        or (symbol.is_global() and symbol.get_name() in data)
        or (symbol.is_free() and scope.get_name() not in _COMPREHENSIONS)
        for scope in scopes
        for symbol in scope.get_symbols()
    )


def _may_last(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ctx=ast.Store()):
            return True
        case ast.Attribute(attr=name) | ast.Name(name):
            return bool(_LASTING.fullmatch(name))
    return False


def _scopes(
    table: symtable.SymbolTable, in_function: bool = False
) -> Iterator[symtable.SymbolTable]:
    """The functions, and all that is inside them."""
    for child in table.get_children():
        is_function = in_function or child.get_name() not in _COMPREHENSIONS
        yield from [child] if is_function else []
        yield from _scopes(child, is_function)


def _names(source: str) -> set[str]:
    nodes = ast.walk(cell_code.parse(source) or ast.Pass())
    return {node.id for node in nodes if isinstance(node, ast.Name)}
