"""`regmetrics grade`: from what was handed in to marks, feedback and the class report.

The grader warms up while this process imports, so each step imports what it needs as it runs.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from regmetrics.course.class_folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.grading.workers import start_workers

if TYPE_CHECKING:
    from rich.console import Console

    from regmetrics.grading.pipeline import Grader
    from regmetrics.grading.results import AssignmentResults
    from regmetrics.lms.export import Export


def grade_and_report(
    folder: ClassFolder,
    *,
    moodle: Path | None = None,
    worksheet: Path | None = None,
    auto_only: bool = False,
    jobs: int | None = None,
    unconfined: bool = False,
    after_grading: Callable[[ClassFolder], None] = lambda folder: None,
) -> Path:
    """Returns the path of the report. `after_grading` may add marks to the gradebook."""
    with folder.lock():
        with start_workers(folder, jobs, unconfined) as pool:
            from rich.console import Console

            from regmetrics.grading.pipeline import open_grader

            console = Console(highlight=False)
            _import(console, folder, moodle, worksheet, auto_only)
            with open_grader(folder, pool) as grader:
                _grade(console, grader)
                after_grading(folder)
                assignments = [results for results in grader.results() if results.submissions]
        return _publish(console, folder, assignments, auto_only)


def _import(
    console: Console,
    folder: ClassFolder,
    moodle: Path | None,
    worksheet: Path | None,
    auto_only: bool,
) -> None:
    from regmetrics.lms.import_log import Record
    from regmetrics.reports.terminal import say

    if auto_only and not (worksheet or Record.load(folder).worksheet_copy.is_file()):
        raise UserError("--auto-only fills in Moodle's worksheet, so it needs --worksheet CSV.")
    if moodle or worksheet:
        from regmetrics.lms.importing import import_from_moodle

        for line in import_from_moodle(folder, moodle, worksheet):
            say(console, line)


def _grade(console: Console, grader: Grader) -> None:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from regmetrics.reports.terminal import say

    columns = ["Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()]
    with Progress(
        *columns,  # type: ignore[arg-type]
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_terminal,
    ) as progress:
        task = progress.add_task("", total=None)
        graded = grader.grade(
            on_progress=lambda done, total: progress.update(task, completed=done, total=total)
        )
    say(console, f"Submissions graded: {graded}" if graded else "Nothing new to grade.")


def _publish(
    console: Console, folder: ClassFolder, assignments: list[AssignmentResults], auto_only: bool
) -> Path:
    from regmetrics.lms.import_log import Record
    from regmetrics.reports.feedback import write_feedback
    from regmetrics.reports.grades import write_grades
    from regmetrics.reports.report import write_report
    from regmetrics.reports.terminal import say, show_results, some_names

    record, export, shown = Record.load(folder), None, []
    for results in assignments:
        write_feedback(folder, results)
        if results.name == record.latest:
            from regmetrics.lms.export import export_to_moodle

            export = export_to_moodle(folder, record, results, auto_only)
            results = replace(results, absent=results.absent | export.absent)
        shown.append(results)
    report = write_report(folder, shown)
    grades = write_grades(folder, assignments)

    for results in shown:
        show_results(console, results)
    if strays := folder.strays():
        reason = "Not graded, as they are not in submitted/STUDENT/ASSIGNMENT/"
        console.print()
        say(console, f"{reason} ({len(strays)}): {some_names(strays)}", "bold")
    if export:
        _show_export(console, export)
    console.print()
    say(console, f"Class report: {report}")
    say(console, f"Marks:        {grades}")
    say(console, f"Feedback:     {folder.root / folder.coursedir.feedback_directory}")
    if any(one.waiting for results in assignments for one in results.submissions):
        say(console, "Next: mark the written answers with `regmetrics mark`, then grade again.")
    return report


def _show_export(console: Console, export: Export) -> None:
    from regmetrics.lms.export import ZERO
    from regmetrics.reports.terminal import say, some_names

    console.print()
    say(console, "To upload to Moodle", "bold")
    say(console, f"  Feedback files: {export.feedback}")
    if export.worksheet:
        say(console, f"  Worksheet:      {export.worksheet} (grades filled in: {export.filled})")
        say(console, "  On a second upload, tick the box that allows updating more recent records.")
    for remark, names in export.remarks.items():
        # The teacher has to look up each 0 in Moodle, so that list is never cut.
        listed = "; ".join(names) if remark == ZERO else some_names(names)
        say(console, f"  {remark} ({len(names)}): {listed}")
