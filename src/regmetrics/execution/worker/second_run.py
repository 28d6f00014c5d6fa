"""The second run of a notebook in which a judged test has failed."""

import builtins
from dataclasses import replace

from regmetrics.execution.jobs import JobStep, NotebookRun, Role
from regmetrics.execution.problems import TIME_LIMITS
from regmetrics.execution.worker.supervisor import Supervisor
from regmetrics.kit import cell_code


def run_again(steps: list[JobStep], run: NotebookRun, supervisor: Supervisor) -> None:
    """Students run cells in any order, and change the given data to try things out.

    So their cells run once more, with all that the first run defined, and each answer gets the
    given variables afresh. This time no line that fails takes the rest of its cell with it.
    """
    own = [step.source for step in steps if step.role.is_students]
    values = {
        name
        for cell in own
        for name in cell_code.assigned_names(cell) - cell_code.function_names(cell)
    }
    unshadow = "\n".join(f"globals().pop({name!r}, None);" for name in values & set(dir(builtins)))
    given = [JobStep(-1, Role.GIVEN, unshadow)]
    supervisor.run(given[0])
    functions = {name for cell in own for name in cell_code.function_names(cell)}
    previous = None
    for step in steps:
        first = run.cells[step.index]
        only_showed = step.role is Role.EXTRA and not (
            first.error or cell_code.bound_names(step.source)
        )
        would_stop_again = first.was_stopped or first.problem in TIME_LIMITS
        if step.role is Role.GIVEN:
            given.append(step)
        elif step.role.is_students and not (only_showed or would_stop_again):
            if step.role is Role.ANSWER and previous is not Role.ANSWER:
                supervisor.run(_as_one(given[1:]))
            supervisor.run(replace(_sparing(functions, step), is_lenient=True))
        previous = step.role
    supervisor.run(_as_one(given))


def _sparing(functions: set[str], step: JobStep) -> JobStep:
    """Leave out `mae = mae(...)`, so that later answers can still call the function."""
    parts = cell_code.statements(step.source)
    kept = [
        p
        for p in parts
        if not (cell_code.answer_names(p) - cell_code.function_names(p)) & functions
    ]
    return step if kept == parts else replace(step, source="\n".join(kept))


def _as_one(given: list[JobStep]) -> JobStep:
    return JobStep(-1, Role.GIVEN, "\n".join(step.source for step in given))
