"""What the text of a cell says about a name."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from regmetrics.kit.probe.records import Slip


@lru_cache(maxsize=256)
def parse(source: str) -> ast.Module | None:
    try:
        return ast.parse(source)
    except SyntaxError:
        return None


def sets(source: str, name: str) -> bool:
    """Whether the cell means to set `name`, even if Python cannot read it."""
    if name not in source:
        return False
    if parse(source):
        return bool(setters(source, name))
    word = re.escape(name)
    return bool(re.search(rf"^\s*(def\s+{word}\b|{word}\s*=(?!=))", source, re.MULTILINE))


def setters(source: str, name: str) -> list[ast.stmt]:
    """The statements that give `name` a value of its own, which `mae = mae(...)` does not."""
    tree = parse(source)
    return [each for each in _outside_functions(tree) if _is_setter(each, name)] if tree else []


def definitions(source: str, name: str) -> list[ast.stmt]:
    """The statements that may make `name` a function, last first."""
    tree = parse(source) if name in source else None
    return [each for each in reversed(tree.body) if _is_definition(each, name)] if tree else []


def slips(definition: ast.stmt) -> list[Slip]:
    """What stops a function early, whatever it is given."""
    if not isinstance(definition, ast.FunctionDef):
        return []
    found = []
    if any(isinstance(statement, ast.Raise) for statement in definition.body[:-1]):
        found.append(Slip.CODE_AFTER_RAISE)
    loops = (each for each in definition.body if isinstance(each, ast.For | ast.While))
    if any(isinstance(statement, ast.Return) for loop in loops for statement in loop.body):
        found.append(Slip.RETURN_IN_LOOP)
    return found


def _outside_functions(node: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
            if not isinstance(child, ast.FunctionDef | ast.ClassDef):
                yield from _outside_functions(child)


def _is_setter(statement: ast.stmt, name: str) -> bool:
    if isinstance(statement, ast.FunctionDef):
        return statement.name == name
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return False
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {type(node.ctx) for node in names if node.id == name} == {ast.Store}


def _is_definition(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.FunctionDef():
            return statement.name == name
        case ast.Assign(targets=[ast.Name(id=target)], value=ast.Lambda() | ast.Name()):
            return target == name
    return False
