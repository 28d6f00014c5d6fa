"""One round of grading: from a download to marks, feedback, the report and the files to upload.

The grader warms up while this process imports, so each step imports what it needs as it runs.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.release.repeated_masters import require_distinct_masters
from regmetrics.errors import UserError
from regmetrics.files import naming_full_disk
from regmetrics.grading.workers import start_workers
from regmetrics.kit.language import N_
from regmetrics.sentences import Sentence

if TYPE_CHECKING:
    from regmetrics.lms.importing.plan import ImportPlan
    from regmetrics.marks.results import AssignmentResults
    from regmetrics.reports.round_outcome import ImportQuestion, Reading, Round

STRAYS = N_("Not graded, as they are not in submitted/STUDENT/ASSIGNMENT/")
WARNINGS = N_("Warnings")
NOTHING_TO_FILL = N_("Automatic marks alone need a worksheet to fill in.")


def run_round(
    folder: ClassFolder,
    *,
    download: Path | None = None,
    worksheet: Path | None = None,
    assignment: str | None = None,
    auto_only: bool = False,
    undo: str | None = None,
    agree: Callable[[ImportQuestion], bool] = lambda question: False,
    jobs: int | None = None,
    unconfined: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    after_grading: Callable[[ClassFolder], None] = lambda folder: None,
) -> Round:
    """Bring in the files given, grade what is new or changed, and write every output.

    `worksheet` is Moodle's grading worksheet or Canvas's gradebook, and `assignment` says which
    one the files are for. An import that puts work or marks at risk goes on only if `agree` says
    so. `undo` first takes back the last import: it is that import's id, or "" for whichever it is.
    `after_grading` may add marks to the gradebook. It prints only the warnings that must come
    before any mark.
    """
    with naming_full_disk(folder.root), folder.lock():
        with start_workers(folder, jobs, unconfined) as pool:
            require_distinct_masters(folder, *folder.assignments())
            from regmetrics.grading.pipeline import open_grader
            from regmetrics.lms.export import discard_uploads
            from regmetrics.lms.import_log import ImportLog
            from regmetrics.lms.importing.apply import import_files
            from regmetrics.lms.importing.risks import question_about
            from regmetrics.lms.importing.undo import begin_undo, finish_undo, forget_undone
            from regmetrics.reports.pages import compile_templates

            def check(plan: ImportPlan) -> None:
                question = question_about(plan, grader, on_progress)
                if question and not agree(question):
                    raise UserError("Nothing was changed. To import it all the same, add --yes.")

            # The workers are still warming up, and at the end only one core would be in use.
            compile_templates()
            if auto_only and not (download or worksheet or ImportLog(folder).latest):
                raise UserError(Sentence(NOTHING_TO_FILL))
            with open_grader(folder, pool) as grader:
                if undo is not None:
                    begin_undo(folder, undo)
                reading = undone = finish_undo(folder)
                if download or worksheet or assignment:
                    reading = import_files(folder, download, worksheet, assignment, check)
                # Undoing the first import leaves nothing to grade, which is then no fault.
                is_empty = undone and not any(map(folder.students, folder.assignments()))
                graded = 0 if is_empty else grader.grade(on_progress=on_progress)
                if graded:
                    discard_uploads(folder)
                after_grading(folder)
                assignments = [results for results in grader.results() if results.submissions]
        outcome = _publish(folder, reading, graded, assignments, auto_only)
        forget_undone(folder)
    outcome.is_final = grader.is_final
    if grader.notes:
        outcome.notes[WARNINGS] = grader.notes
    return outcome


def grade_and_report(folder: ClassFolder, yes: bool = False, **options: Any) -> Path:
    """`run_round` in a terminal, where `yes` agrees to any import. Returns the report's path."""
    from regmetrics.reports.console.last_round import LastRound
    from regmetrics.reports.console.progress_bar import ProgressBar

    def agree(question: ImportQuestion) -> bool:
        from regmetrics.reports.console.round_summary import ask

        bar.close()
        return ask(question, yes)

    with naming_full_disk(folder.root), folder.lock():
        last = LastRound(folder, options)
        if summary := last.summary():
            typer.echo(summary, nl=False)
            return folder.root / "report.html"
        options.setdefault("after_grading", last.note_marks)
        with closing(ProgressBar()) as bar:
            outcome = run_round(folder, agree=agree, on_progress=bar.show, **options)
        from regmetrics.reports.console.round_summary import as_shown_again, show_round

        # The terminal has shown them already.
        warnings = outcome.notes.pop(WARNINGS, None)
        show_round(outcome)
        if outcome.is_final and not (warnings or outcome.reading):
            last.keep(as_shown_again(outcome))
    return outcome.report


def publish_marks(folder: ClassFolder) -> list[AssignmentResults]:
    """Write every output from the marks as they stand, and grade nothing. Hold the class's lock."""
    from regmetrics.marks.gradebook import open_gradebook
    from regmetrics.marks.read_results import graded_assignments, open_marks, read_results

    with naming_full_disk(folder.root):
        with open_gradebook(folder) as gradebook:
            names = graded_assignments(folder, gradebook)
            found = [read_results(open_marks(folder, gradebook, name)) for name in names]
        if graded := [results for results in found if results.submissions]:
            _publish(folder, None, 0, graded, auto_only=False)
    return graded


def _publish(
    folder: ClassFolder,
    reading: Reading | None,
    graded: int,
    assignments: list[AssignmentResults],
    auto_only: bool,
) -> Round:
    from regmetrics.lms.export import with_absent, write_uploads
    from regmetrics.lms.import_log import ImportLog
    from regmetrics.reports.feedback import write_feedback
    from regmetrics.reports.grades import write_grades, write_questions
    from regmetrics.reports.report import write_report
    from regmetrics.reports.round_outcome import Round

    log, uploads, shown = ImportLog(folder), [], []
    for results in assignments:
        write_feedback(folder, results)
        if results.name == log.latest:
            uploads = write_uploads(folder, log, results, auto_only)
        shown.append(with_absent(log, results))
    strays = folder.strays()
    return Round(
        reading=reading,
        uploads_for=log.latest or "",
        graded=graded,
        assignments=shown,
        notes={STRAYS: strays} if strays else {},
        uploads=uploads,
        report=write_report(folder, shown),
        grades=write_grades(folder, shown),
        questions=write_questions(folder, shown),
        feedback=folder.root / folder.coursedir.feedback_directory,
    )
