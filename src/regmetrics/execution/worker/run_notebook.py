"""Running one rebuilt notebook, top to bottom, and once more if a judged test fails."""

from contextlib import closing
from dataclasses import replace

from regmetrics.execution.jobs import (
    CellRun,
    Job,
    Jobs,
    JobStep,
    MachineDoubt,
    NotebookRun,
    Role,
    Runs,
)
from regmetrics.execution.scratch_files import is_disk_full
from regmetrics.execution.student.fork_server import Launcher
from regmetrics.execution.worker import hidden_inputs
from regmetrics.execution.worker.judge import Judge
from regmetrics.execution.worker.second_run import run_again
from regmetrics.execution.worker.supervisor import Supervisor
from regmetrics.kit import workspace
from regmetrics.kit.language import use_language

# The outputs kept from a notebook, in cells' worth.
_FULL_CELLS = 10


def run_notebooks(jobs: Jobs, launcher: Launcher) -> Runs:
    """Run in turn some notebooks that may share a process. Any trouble ends the sharing."""
    runs = {}
    with closing(Supervisor([*jobs.values()], launcher)) as supervisor:
        for name, job in jobs.items():
            supervisor.begin_notebook()
            run = runs[name] = _run_notebook(job, supervisor)
            if supervisor.doubts or any(cell.problem for cell in run.cells.values()):
                supervisor.close()
    return runs


def _run_notebook(job: Job, supervisor: Supervisor) -> NotebookRun:
    use_language(job.language)
    run = NotebookRun()
    judge = Judge(job, supervisor)
    run.cells = _run_cells(job, supervisor, judge)
    # Trying a test again overwrites these, and the first verdict is the one that is kept.
    given_hidden, ended_hidden = dict(judge.given_hidden), set(judge.ended_hidden)
    tests = [step for step in job.steps if step.role is Role.JUDGED_TEST]
    # The summary in a notebook goes by what its last cell leaves, and so must the marks.
    extras = [step.index for step in job.steps if step.role is Role.EXTRA]
    _test_again([test for test in tests if test.index < max(extras, default=0)], run, judge)
    is_any_lost = any(_may_be_retried(run.cells[test.index]) for test in tests)
    if is_any_lost and any(step.role.is_students for step in job.steps):
        run_again(job.steps, run, supervisor)
        _test_again(tests, run, judge)
    if tests:
        run.typed_name = judge.typed_name()
    if any(_may_have_lost(step, run.cells[step.index]) for step in job.steps):
        if is_disk_full():
            supervisor.doubts.add(MachineDoubt.DISK)
        run.doubts = supervisor.doubts
    if exposed := hidden_inputs.exposed_steps(job.steps, run.cells, given_hidden, ended_hidden):
        _show_without_hidden(job, run, exposed, supervisor)
    return run


def _run_cells(job: Job, supervisor: Supervisor, judge: Judge) -> dict[int, CellRun]:
    cells = {}
    room = _FULL_CELLS * job.limits.output_kb * 1024
    for step in job.steps:
        cell = judge.run(step) if step.role is Role.JUDGED_TEST else supervisor.run(step)
        room -= len(str(cell.outputs))
        if room < 0 and step.role is not Role.TEST and cell.outputs:
            cell.outputs, cell.was_cut = [], True
        if step.role.is_test:
            cell.shown = hidden_inputs.shown_by_test(step, cell)
        cells[step.index] = cell
    return cells


def _show_without_hidden(
    job: Job, run: NotebookRun, exposed: list[JobStep], supervisor: Supervisor
) -> None:
    """Take what these steps show from a new process, which gets no hidden input. Marks stand."""
    supervisor.close()
    supervisor.begin_notebook()
    visible = replace(job, steps=list(map(hidden_inputs.visible_part, job.steps)))
    cells = _run_cells(visible, supervisor, Judge(job, supervisor, stops_at_hidden=True))
    supervisor.close()
    for step in exposed:
        first, clean = run.cells[step.index], cells[step.index]
        if not step.role.is_test:
            first.outputs = clean.outputs
        elif not first.verdict:
            first.shown = clean.shown
        elif clean.error and clean.verdict and clean.share == first.share:
            first.verdict = clean.verdict
        else:
            first.error, first.verdict = "AssertionError", None


def _test_again(tests: list[JobStep], run: NotebookRun, judge: Judge) -> None:
    """Give the failed tests another try, which can only add marks."""
    judge.forget()
    # The first verdict is the one that is kept, so nothing needs explaining.
    with workspace.untraced():
        for test in tests:
            if not _may_be_retried(first := run.cells[test.index]):
                continue
            if not (cell := judge.run(test)).error:
                run.cells[test.index] = replace(cell, is_second_run=True)
            elif cell.share > first.share:
                # Its verdict comes after the hidden tests, and could quote one of their inputs.
                verdict = cell.verdict if test.index in judge.ended_hidden else None
                run.cells[test.index] = replace(cell, is_second_run=True, verdict=verdict)


def _may_be_retried(test: CellRun) -> bool:
    # A second go at a choice would let code that changes its answer guess twice.
    return bool(test.error) and not (test.was_stopped or (test.verdict and test.verdict.final))


def _may_have_lost(step: JobStep, cell: CellRun) -> bool:
    # An output can be partial credit, or a failure told on stderr.
    return step.role in (Role.TEST, Role.JUDGED_TEST) and bool(cell.error or cell.outputs)
