"""One round of grading: from a download to marks, feedback, the report and the files to upload.

The grader warms up while this process imports, so each step imports what it needs as it runs.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from regmetrics.course.class_folder import ClassFolder
from regmetrics.grading.workers import start_workers
from regmetrics.kit.language import N_

if TYPE_CHECKING:
    from regmetrics.grading.results import AssignmentResults
    from regmetrics.reports.round_outcome import Reading, Round

STRAYS = N_("Not graded, as they are not in submitted/STUDENT/ASSIGNMENT/")


def run_round(
    folder: ClassFolder,
    *,
    download: Path | None = None,
    worksheet: Path | None = None,
    assignment: str | None = None,
    auto_only: bool = False,
    jobs: int | None = None,
    unconfined: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    after_grading: Callable[[ClassFolder], None] = lambda folder: None,
) -> Round:
    """Bring in the files given, grade what is new or changed, and write every output.

    `worksheet` is Moodle's grading worksheet or Canvas's gradebook, and `assignment` says which
    one the files are for. `after_grading` may add marks to the gradebook. It prints nothing.
    """
    with folder.lock():
        with start_workers(folder, jobs, unconfined) as pool:
            from regmetrics.grading.pipeline import open_grader
            from regmetrics.lms.importing import import_from_moodle
            from regmetrics.reports.round_outcome import Reading

            reading = None
            if download or worksheet:
                reading = Reading(" ".join(import_from_moodle(folder, download, worksheet)))
            with open_grader(folder, pool) as grader:
                graded = grader.grade(on_progress=on_progress)
                after_grading(folder)
                assignments = [results for results in grader.results() if results.submissions]
        return _publish(folder, reading, graded, assignments, auto_only)


def grade_and_report(folder: ClassFolder, moodle: Path | None = None, **options: Any) -> Path:
    """`run_round` in a terminal. Returns the path of the report."""
    with ExitStack() as stack:
        bars: list[Callable[[int, int], None]] = []

        def on_progress(done: int, total: int) -> None:
            if not bars:
                from regmetrics.reports.round_summary import progress_bar

                bars.append(stack.enter_context(progress_bar()))
            bars[0](done, total)

        outcome = run_round(folder, on_progress=on_progress, **{"download": moodle, **options})
    from regmetrics.reports.round_summary import show_round

    show_round(outcome)
    return outcome.report


def _publish(
    folder: ClassFolder,
    reading: Reading | None,
    graded: int,
    assignments: list[AssignmentResults],
    auto_only: bool,
) -> Round:
    from regmetrics.lms.export import export_to_moodle
    from regmetrics.lms.import_log import Record
    from regmetrics.reports.feedback import write_feedback
    from regmetrics.reports.grades import write_grades
    from regmetrics.reports.report import write_report
    from regmetrics.reports.round_outcome import Round, UploadFile, Uploads

    record, uploads, shown = Record.load(folder), [], []
    for results in assignments:
        write_feedback(folder, results)
        if results.name == record.latest:
            export = export_to_moodle(folder, record, results, auto_only)
            files = [UploadFile(export.feedback, "Feedback files")]
            files += [UploadFile(export.worksheet, "Worksheet")] if export.worksheet else []
            uploads.append(Uploads("To upload to Moodle", files, [], export.remarks))
            results = replace(results, absent=results.absent | export.absent)
        shown.append(results)
    strays = folder.strays()
    return Round(
        reading=reading,
        graded=graded,
        assignments=shown,
        remarks={STRAYS: strays} if strays else {},
        uploads=uploads,
        report=write_report(folder, shown),
        grades=write_grades(folder, assignments),
        feedback=folder.root / folder.coursedir.feedback_directory,
    )
