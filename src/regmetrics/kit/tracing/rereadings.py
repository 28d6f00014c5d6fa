"""Code rewritten as its author may have meant it. One that gives the right value shows the slip."""

import ast
import re
from collections.abc import Iterator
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
    # The text is edited, as a tree is slow to copy once IPython has shown a traceback.
    for node in ast.walk(cell_code.parse(text) or ast.Pass()):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            for last in _first_operands(node.right):
                lines = [bytearray(line) for line in text.encode().splitlines(keepends=True)]
                lines[(last.end_lineno or 0) - 1].insert(last.end_col_offset or 0, ord(")"))
                lines[node.lineno - 1].insert(node.col_offset, ord("("))
                yield b"".join(lines).decode(errors="replace")


def _first_operands(node: ast.expr) -> Iterator[ast.expr]:
    """What an operator or a method is applied to, and so on inwards."""
    match node:
        case ast.BinOp(operand) | ast.Call(ast.Attribute(operand)):
            yield operand
            yield from _first_operands(operand)
