"""Faults that show in the text of an answer, or in the names beside it."""

import ast
from difflib import get_close_matches
from types import FunctionType, ModuleType
from typing import Any

from regmetrics.kit.probe.records import MOST_NAMES, CodeShape


def shape_of(definition: ast.stmt) -> list[CodeShape]:
    """What stops a function early, or keeps it from its `return`."""
    if not isinstance(definition, ast.FunctionDef):
        return []
    found = []
    body = [each for each in definition.body if not _does_nothing(each)]
    if any(isinstance(statement, ast.Raise) for statement in body[:-1]):
        found.append(CodeShape.CODE_AFTER_RAISE)
    elif len(body) > 1 and isinstance(body[-1], ast.Raise):
        found.append(CodeShape.CODE_BEFORE_RAISE)
    returns = [place for place, each in enumerate(body) if isinstance(each, ast.Return)]
    if returns and any(not isinstance(each, ast.Raise) for each in body[returns[0] + 1 :]):
        found.append(CodeShape.CODE_AFTER_RETURN)
    loops = (each for each in body if isinstance(each, ast.For | ast.While))
    if any(isinstance(statement, ast.Return) for loop in loops for statement in loop.body):
        found.append(CodeShape.RETURN_IN_LOOP)
    blocks = (each for each in body if not isinstance(each, ast.Return | ast.FunctionDef))
    if any(isinstance(node, ast.Return) for block in blocks for node in ast.walk(block)):
        found.append(CodeShape.INDENTED_RETURN)
    elif any(isinstance(each, ast.Return) and each.value for each in body):
        found.append(CodeShape.RETURNS_A_VALUE)
    return found


def similar_names(namespace: dict[str, Any], name: str) -> list[str]:
    """The student's names that may be meant as `name`, the likeliest first."""
    own = {
        other: value
        for other, value in namespace.items()
        if other != name and not other.startswith("_") and _is_own(value, namespace)
    }
    alike = [other for other in own if _letters(other) == _letters(name)]
    functions = [other for other, value in own.items() if callable(value)]
    longer = [other for other in functions if name.lower() in other.lower().split("_")]
    return [*alike, *longer, *get_close_matches(name, own, cutoff=0.85)][:MOST_NAMES]


def _does_nothing(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Pass)


def _is_own(value: Any, namespace: dict[str, Any]) -> bool:
    if callable(value):
        return isinstance(value, FunctionType) and value.__globals__ is namespace
    return value is not ... and not isinstance(value, ModuleType)


def _letters(name: str) -> str:
    return name.casefold().replace("_", "")
