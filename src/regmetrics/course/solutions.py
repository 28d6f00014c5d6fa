"""The solutions: the release with the model answers put back, and still no hidden tests."""

import re

from nbformat import v4
from nbgrader.utils import is_solution

from regmetrics.files import Files

_MARKER_LINE = re.compile(r"^.*(?:BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def with_answers(released: Files, masters: Files) -> dict[str, bytes]:
    return {
        name: _answered(content, masters[name]) if name.endswith(".ipynb") else content
        for name, content in released.items()
    }


def _answered(released: bytes, master: bytes) -> bytes:
    notebook = v4.reads(released.decode())
    answers = filter(is_solution, v4.reads(master.decode("utf-8-sig")).cells)
    for cell, answer in zip(filter(is_solution, notebook.cells), answers, strict=True):
        cell.source = _MARKER_LINE.sub("", answer.source).strip("\n")
    return f"{v4.writes(notebook)}\n".encode()
