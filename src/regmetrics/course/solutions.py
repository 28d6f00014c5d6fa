"""The solutions: the release with the model answers put back, and still no hidden tests."""

import re

from nbgrader.utils import is_solution

from regmetrics.course.generation import MasterStates
from regmetrics.course.notebooks import to_bytes

_MARKER_LINE = re.compile(r"^.*(?:BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def solution_files(masters: list[MasterStates]) -> dict[str, bytes]:
    return {f"{master.name}.ipynb": _answered(master) for master in masters}


def _answered(master: MasterStates) -> bytes:
    answers = {
        cell.metadata.nbgrader.grade_id: _MARKER_LINE.sub("", cell.source).strip("\n")
        for cell in filter(is_solution, master.solved.cells)
    }
    cells = [
        {**cell, "source": answers.get(cell.metadata.nbgrader.grade_id, cell.source)}
        if is_solution(cell)
        else dict(cell)
        for cell in master.released.cells
    ]
    return to_bytes({**master.released, "cells": cells})
