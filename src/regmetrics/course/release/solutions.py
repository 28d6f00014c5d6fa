"""The solutions: the release with the model answers put back, and still no hidden tests."""

from nbgrader.utils import is_solution

from regmetrics.course.notebooks import to_bytes
from regmetrics.course.release.generation import MasterStates
from regmetrics.course.secrecy.master_text import Regions


def solution_files(masters: list[MasterStates]) -> dict[str, bytes]:
    return {f"{master.name}.ipynb": _answered(master) for master in masters}


def _model_answer(source: str, regions: Regions) -> str:
    """A cell that is marked by hand may hold hidden tests or a mark scheme beside its answer."""
    for region in (regions.hidden_tests, regions.mark_scheme):
        source, _inside = region.split(source)
    markers = regions.solution.begins + regions.solution.ends
    kept = (line for line in source.split("\n") if not any(each in line for each in markers))
    return "\n".join(kept).strip("\n")


def _answered(master: MasterStates) -> bytes:
    answers = {
        cell.metadata.nbgrader.grade_id: _model_answer(cell.source, master.regions)
        for cell in filter(is_solution, master.solved.cells)
    }
    cells = [
        {**cell, "source": answers.get(cell.metadata.nbgrader.grade_id, cell.source)}
        if is_solution(cell)
        else dict(cell)
        for cell in master.released.cells
    ]
    return to_bytes({**master.released, "cells": cells})
