"""Rewriting the imports of a subject of format 1 or 2, which reached into the kit's own modules.

    from regmetrics.kit import python_errors      from regmetrics.kit.author import common_mistake
    from regmetrics.kit.checks import samples  →  from . import samples
    CARET = python_errors.CARET                   CARET = common_mistake("any.caret")

The rest of each file stays as its author wrote it, and so does an import that is not known here.
"""

import ast
import json
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path, PurePosixPath

_KIT = "regmetrics.kit"
_Edit = tuple[ast.stmt | ast.expr, str]


def with_public_imports(source: bytes, path: PurePosixPath, parts: Collection[str]) -> bytes:
    """The file at `path` in a subject whose top modules and packages are `parts`."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return source  # Whatever needs this file will name the line.
    edits: list[_Edit] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith(f"{_KIT}."):
            edits += _rewritten(node, tree, path, parts)
    return _applied(edits, source)


@cache
def moved_names() -> dict[str, list[str]]:
    """By each old dotted name: the module to import from, and the expression to use."""
    return json.loads(Path(__file__).with_name("moved-names.json").read_bytes())


def _rewritten(
    statement: ast.ImportFrom, tree: ast.AST, path: PurePosixPath, parts: Collection[str]
) -> list[_Edit]:
    """The edits to one import statement, and to the uses of what it imports."""
    module, moved = str(statement.module), moved_names()
    imports: dict[str, set[str]] = defaultdict(set)
    edits: list[_Edit] = []
    for alias in statement.names:
        dotted = f"{module}.{alias.name}".removeprefix(f"{_KIT}.")
        uses = _uses(tree, alias.asname or alias.name, dotted)
        if dotted.partition(".")[0] in parts:
            imports[_relative(dotted.split(".")[:-1], path)].add(ast.unparse(alias))
        elif dotted in moved and moved[dotted][1] == alias.name:
            imports[moved[dotted][0]].add(ast.unparse(alias))
        elif uses and all(name in moved for name in uses.values()):
            for node, name in uses.items():
                home, expression = moved[name]
                imports[home].add(expression.partition("(")[0])
                edits.append((node, expression))
        else:
            imports[module].add(ast.unparse(alias))
    if list(imports) == [module] and not edits:
        return []
    lines = [f"from {home} import {', '.join(sorted(imports[home]))}" for home in imports]
    # Within a block, semicolons need no guess at how it is indented.
    return [*edits, (statement, ("; " if statement.col_offset else "\n").join(lines))]


def _uses(tree: ast.AST, local: str, dotted: str) -> dict[ast.expr, str]:
    """Each expression that reads an imported name or a member of it, with its old dotted name."""
    uses: dict[ast.expr, str] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Name(name) if name == local and dotted in moved_names():
                uses[node] = dotted
            case ast.Attribute(ast.Name(name), member) if (
                name == local and dotted not in moved_names()
            ):
                uses[node] = f"{dotted}.{member}"
    return uses


def _relative(target: list[str], path: PurePosixPath) -> str:
    """How the file at `path` names a package or module of its own subject."""
    here = list(path.parent.parts)
    while here and target and here[0] == target[0]:
        here, target = here[1:], target[1:]
    return "." * (len(here) + 1) + ".".join(target)


def _applied(edits: list[_Edit], source: bytes) -> bytes:
    # The parser counts columns after a byte-order mark.
    lines = source.removeprefix(b"\xef\xbb\xbf").splitlines(keepends=True)
    by_place = {(node.lineno, node.col_offset): (node, text) for node, text in edits}
    for _place, (node, text) in sorted(by_place.items(), reverse=True):
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
        lines[first : last + 1] = [before + text.encode() + after]
    return b"".join(lines) if edits else source
