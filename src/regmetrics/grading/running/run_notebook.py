"""Running one rebuilt notebook, top to bottom, and once more where the order may be to blame."""

from contextlib import closing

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
        if failed and _order_may_matter(job.steps, run):
            _run_again(job.steps, failed, run, session, judge)
        if tests:
            run.typed_name = judge.typed_name()
    return run


def _may_be_retried(test: CellRun) -> bool:
    # A second go at a choice would let code that changes its answer guess twice.
    return bool(test.error) and not test.problem and not (test.verdict and test.verdict.final)


def _order_may_matter(steps: list[Step], run: NotebookRun) -> bool:
    has_own_names = any(step.role is Role.EXTRA and code.bound_names(step.source) for step in steps)
    return has_own_names or any(cell.error == "NameError" for cell in run.cells.values())


def _run_again(
    steps: list[Step], failed: list[Step], run: NotebookRun, session: Session, judge: Judge
) -> None:
    """Students run cells in any order, so give their work the chance that Run All twice would."""
    given = {
        name for step in steps if step.role is Role.GIVEN for name in code.bound_names(step.source)
    }
    judge.forget()
    for step in steps:
        overwrites_given = step.role is Role.EXTRA and code.assigned_names(step.source) & given
        was_stopped = run.cells[step.index].error in ("Stopped", "TimeLimit")
        if step.role not in (Role.TEST, Role.JUDGED_TEST) and not (overwrites_given or was_stopped):
            session.run(step)
    for step in failed:
        retried = judge.run(step)
        if not retried.error:
            run.cells[step.index] = retried
            run.passed_on_second_run = True
