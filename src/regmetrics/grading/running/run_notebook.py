"""Running one rebuilt notebook, top to bottom, and once more if a judged test fails."""

from contextlib import closing

from regmetrics.grading.plan import CellRun, Job, NotebookRun, Role
from regmetrics.grading.running.judge import Judge
from regmetrics.grading.running.nursery import Nursery
from regmetrics.grading.running.second_run import run_again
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
                cell.outputs, cell.was_cut = [], True
            run.cells[step.index] = cell
        tests = [step for step in job.steps if step.role is Role.JUDGED_TEST]
        failed = [step for step in tests if _may_be_retried(run.cells[step.index])]
        if failed and any(step.role.is_students for step in job.steps):
            run_again(job.steps, run, session)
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
