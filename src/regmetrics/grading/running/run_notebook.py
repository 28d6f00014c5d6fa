"""Running one rebuilt notebook, top to bottom, and once more if a judged test fails."""

import builtins
from contextlib import closing
from dataclasses import replace

from regmetrics.grading import code
from regmetrics.grading.plan import CellRun, Job, NotebookRun, Role, Step
from regmetrics.grading.running.judge import Judge
from regmetrics.grading.running.nursery import Nursery
from regmetrics.grading.running.session import Session
from regmetrics.kit.language import use_language

# The outputs kept from a notebook, in cells' worth.
_FULL_CELLS = 10


def run_notebook(job: Job, nursery: Nursery) -> NotebookRun:
    use_language(job.language)
    run = NotebookRun()
    room = _FULL_CELLS * job.limits.output_kb * 1024
    with closing(Session(job, nursery)) as session:
        judge = Judge(job, session)
        for step in job.steps:
            cell = judge.run(step) if step.role is Role.JUDGED_TEST else session.run(step)
            room -= len(str(cell.outputs))
            if room < 0 and step.role is not Role.TEST and cell.outputs:
                cell.outputs, cell.problem = [], cell.problem or "output"
            run.cells[step.index] = cell
        tests = [step for step in job.steps if step.role is Role.JUDGED_TEST]
        failed = [step for step in tests if _may_be_retried(run.cells[step.index])]
        if failed and any(step.role.is_students for step in job.steps):
            _run_again(job.steps, run, session)
            judge.forget()
            for step in failed:
                if not judge.run(step).error:
                    run.cells[step.index] = CellRun(is_second_run=True)
        if tests:
            run.typed_name = judge.typed_name()
    return run


def _may_be_retried(test: CellRun) -> bool:
    # A second go at a choice would let code that changes its answer guess twice.
    return bool(test.error) and not test.problem and not (test.verdict and test.verdict.final)


def _run_again(steps: list[Step], run: NotebookRun, session: Session) -> None:
    """Students run cells in any order, and change the given data to try things out.

    So their cells run once more, with all that the first run defined, and each answer gets the
    given variables afresh.
    """
    own = [step.source for step in steps if step.role.is_students]
    values = {
        name for cell in own for name in code.assigned_names(cell) - code.function_names(cell)
    }
    unshadow = "\n".join(f"globals().pop({name!r}, None);" for name in values & set(dir(builtins)))
    given = [Step(-1, Role.GIVEN, unshadow)]
    session.run(given[0])
    answers = [step.source for step in steps if step.role is Role.ANSWER]
    functions = {name for cell in answers for name in code.function_names(cell)}
    previous = None
    for step in steps:
        first = run.cells[step.index]
        only_showed = step.role is Role.EXTRA and not (first.error or code.bound_names(step.source))
        if step.role is Role.GIVEN:
            given.append(step)
        elif step.role.is_students and not (only_showed or first.error in ("Stopped", "TimeLimit")):
            if step.role is Role.ANSWER and previous is not Role.ANSWER:
                session.run(_as_one(given[1:]))
            session.run(_sparing(functions, step))
        previous = step.role
    session.run(_as_one(given))


def _sparing(functions: set[str], step: Step) -> Step:
    """Leave out `mae = mae(...)`, so that later answers can still call the function."""
    parts = code.statements(step.source)
    kept = [p for p in parts if not (code.answer_names(p) - code.function_names(p)) & functions]
    return step if kept == parts else replace(step, source="\n".join(kept))


def _as_one(given: list[Step]) -> Step:
    return Step(-1, Role.GIVEN, "\n".join(step.source for step in given))
