"""Putting a draw's figures into a question's formulas and texts."""

import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from regmetrics.kit.language import _
from regmetrics.kit.own_tasks import Figures

# The braces of LaTeX, as in \hat{y}, x^{2} and \frac{1}{n}, hold no figure.
PLACEHOLDER = re.compile(r"(?<![\w^}])\{([A-Za-z_]\w*)\}")
_CODE = re.compile(r"(?s)(```.*?```|`[^`]*`)")


def parameters(formula: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(formula).parameters)


def arguments(formula: Callable[..., Any], figures: Figures) -> tuple[Any, ...]:
    """The figures that the formula's parameters name."""
    return tuple(as_argument(figures[name]) for name in parameters(formula))


def applied(formula: Callable[..., Any], figures: Figures) -> Any:
    return formula(*arguments(formula, figures))


def as_argument(figure: Any) -> Any:
    """A formula gets a list of numbers as an array of floats."""
    is_column = isinstance(figure, list) and all(isinstance(x, int | float) for x in figure)
    return np.array(figure, dtype=float) if is_column else figure


def filled(text: str, figures: Figures, is_code: bool = False) -> str:
    """The text with each `{name}` replaced. Outside code, a number gets a true minus sign."""
    pieces = [text] if is_code else _CODE.split(text)
    return "".join(
        _filled_piece(piece, figures, is_code or place % 2 == 1)
        for place, piece in enumerate(pieces)
    )


def _filled_piece(piece: str, figures: Figures, is_code: bool) -> str:
    def figure(found: re.Match[str]) -> str:
        return _shown(figures[found[1]], figures, is_code) if found[1] in figures else found[0]

    return PLACEHOLDER.sub(figure, piece)


def _shown(figure: Any, figures: Figures, is_code: bool) -> str:
    """A text may name other figures, and a dict of columns is a table."""
    if isinstance(figure, str):
        return filled(figure if is_code else _(figure), figures, is_code)
    if isinstance(figure, dict):
        rows = [list(figure), *zip(*figure.values(), strict=True)]
        head, *body = (" | ".join(_shown(cell, figures, False) for cell in row) for row in rows)
        return "\n".join(f"| {row} |" for row in [head, " | ".join(["--:"] * len(figure)), *body])
    if isinstance(figure, list | tuple | np.ndarray):
        items = ", ".join(_shown(item, figures, is_code) for item in figure)
        return f"[{items}]" if is_code else items
    typed = f"{figure + 0:.10g}"
    return typed if is_code else typed.replace("-", "−")
