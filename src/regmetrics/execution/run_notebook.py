"""Running one rebuilt notebook, top to bottom, and once more if a judged test fails."""

from contextlib import closing

from regmetrics.execution.fork_server import Launcher
from regmetrics.execution.jobs import CellRun, Job, NotebookRun, Role
from regmetrics.execution.second_run import run_again
from regmetrics.execution.supervisor import Supervisor
from regmetrics.execution.test_runner import TestRunner
from regmetrics.kit.language import use_language

# The outputs kept from a notebook, in cells' worth.
_FULL_CELLS = 10


def run_notebook(job: Job, launcher: Launcher) -> NotebookRun:
    use_language(job.language)
    run = NotebookRun()
    room = _FULL_CELLS * job.limits.output_kb * 1024
    with closing(Supervisor(job, launcher)) as supervisor:
        test_runner = TestRunner(job, supervisor)
        for step in job.steps:
            cell = test_runner.run(step) if step.role is Role.JUDGED_TEST else supervisor.run(step)
            room -= len(str(cell.outputs))
            if room < 0 and step.role is not Role.TEST and cell.outputs:
                cell.outputs, cell.was_cut = [], True
            run.cells[step.index] = cell
        tests = [step for step in job.steps if step.role is Role.JUDGED_TEST]
        failed = [step for step in tests if _may_be_retried(run.cells[step.index])]
        if failed and any(step.role.is_students for step in job.steps):
            run_again(job.steps, run, supervisor)
            test_runner.forget()
            for step in failed:
                if not test_runner.run(step).error:
                    run.cells[step.index] = CellRun(is_second_run=True)
        if tests:
            run.typed_name = test_runner.typed_name()
    return run


def _may_be_retried(test: CellRun) -> bool:
    # A second go at a choice would let code that changes its answer guess twice.
    return bool(test.error) and not test.problem and not (test.verdict and test.verdict.final)
