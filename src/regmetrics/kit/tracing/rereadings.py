"""Code rewritten as its author may have meant it. One that gives the right value shows the slip."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice

from regmetrics.kit import cell_code
from regmetrics.kit.tracing.trace import Rereading

# Each takes a replay.
_MOST_BRACKETINGS = 6
_PATTERNS = {
    Rereading.CARET_AS_POWER: (r"\^", "**"),
    Rereading.DOUBLE_AS_SQUARE: (r"(?<!\*)\*\s*2(?![\d.])", "**2"),
    Rereading.MINUS_IN_BRACKETS: (r"([-+=(\[,]\s*)(-\s*[\d.]+)(?=\s*\*\*)", r"\1(\2)"),
}


def of(text: str) -> Iterator[tuple[Rereading, str]]:
    for rereading, (pattern, meant) in _PATTERNS.items():
        if (rewritten := re.sub(pattern, meant, text)) != text:
            yield rereading, rewritten
    for rewritten in islice(_bracketings(text), _MOST_BRACKETINGS):
        yield Rereading.SUM_IN_BRACKETS, rewritten


def _bracketings(text: str) -> Iterator[str]:
    """`a + b / 5` as `(a + b) / 5`, and `y - p.abs().mean()` as `(y - p).abs().mean()`."""
    tree = cell_code.parse(text) or ast.Pass()
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            for operand in _first_operands(node.right):
                # deepcopy takes what its memo holds for a node as that node's copy.
                bracketed = ast.BinOp(node.left, node.op, operand)
                meant = deepcopy(node.right, {id(operand): bracketed})
                yield ast.unparse(deepcopy(tree, {id(node): meant}))


def _first_operands(node: ast.expr) -> Iterator[ast.expr]:
    """What an operator or a method is applied to, and so on inwards."""
    match node:
        case ast.BinOp(operand) | ast.Call(ast.Attribute(operand)):
            yield operand
            yield from _first_operands(operand)
