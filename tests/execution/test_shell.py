"""The grader's shell reads a cell as IPython's own does."""

import random

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from regmetrics.execution.student.shell import _Transformer

pytestmark = pytest.mark.quick

LINES = [
    *("x = 1", "y = x % 2", "x != 2", "z = [1", ", 2]", "# why?", "", "if x: pass", ">>> x"),
    *("%time x", "%%time", "!ls", "a = !ls", "a = %pwd", "x?", "??x", ",f a", ";f a", "/f a"),
]


def test_passing_over_cells_without_magics_changes_no_cell():
    chance, ours, theirs = random.Random(0), _Transformer(), TransformerManager()
    for _ in range(500):
        indent = chance.choice(["", "  "])
        cell = "\n".join(indent + line for line in chance.choices(LINES, k=chance.randint(1, 3)))
        assert ours.transform_cell(cell) == theirs.transform_cell(cell), cell
