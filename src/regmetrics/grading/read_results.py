"""Reading a class's results: marks and comments from the gradebook, the rest from the records."""

from datetime import UTC, datetime, timedelta
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import select, update

from regmetrics.course.class_folder import ClassFolder
from regmetrics.grading.assignment import QUIET, load_assignment
from regmetrics.grading.gradebook import Ledger
from regmetrics.grading.mark_sheet import MarkSheet
from regmetrics.grading.outline import Question, read_outline, write_outline
from regmetrics.grading.results import (
    Answer,
    AssignmentResults,
    ExerciseRecord,
    ExerciseResult,
    NotebookRecord,
    NotebookResult,
    Status,
    Submission,
)
from regmetrics.grading.store import MarkStore


def open_marks(folder: ClassFolder, gradebook: api.Gradebook, assignment: str) -> MarkStore:
    """The assignment's marks as they were last graded, for a reader that grades nothing."""
    outline = read_outline(folder, assignment)
    if outline is None:
        with folder.lock():
            masters = load_assignment(folder, gradebook, assignment).masters
            outline = write_outline(folder, assignment, masters)
    return MarkStore(folder, Ledger(gradebook, assignment), outline)


def read_results(store: MarkStore, student: str | None = None) -> AssignmentResults:
    """Everybody's results, or one student's.

    Late penalties are worked out here, so they follow new marks and extensions at once.
    """
    folder, ledger, outline = store.folder, store.ledger, store.outline
    sheets, penalties = store.sheets(student), _Penalties(folder, ledger)
    excluded = folder.coursedir.student_id_exclude.split(",")
    submissions = [
        _submission(store, sheet, penalties) for sheet in sheets if sheet.student not in excluded
    ]
    ledger.db.commit()
    present = {*excluded, *(sheet.student for sheet in sheets)}
    absent = {
        row.id: " ".join(filter(None, (row.first_name, row.last_name))) or row.id
        for row in ledger.students(student).values()
        if row.id not in present
    }
    return AssignmentResults(
        outline.name, submissions, _utc(ledger.due), absent, outline.model_name
    )


def exercise_result(sheet: MarkSheet, question: Question) -> ExerciseResult:
    cell, grade = sheet.cell(question), sheet.grade(question)
    auto_score, mark = grade["auto_score"] if grade else None, cell.written
    kept_text = [Answer(cell.text, question.is_code)] if cell.text else []
    record = sheet.exercise(question) or ExerciseRecord(auto_score, bool(kept_text), kept_text)
    base = auto_score if mark.score is None else mark.score
    score = 0 if base is None else base + (mark.extra_credit or 0)
    if base is None:
        status = Status.WAITING
    elif score >= question.points and (score or not record.diagnosis.message):
        status = Status.RIGHT
    elif score > 0:
        status = Status.PARTIAL
    else:
        status = Status.WRONG if record.is_attempted else Status.UNANSWERED
    is_capped = mark.score != cell.mark.score
    is_dealt_with = status is not Status.WAITING and cell.answer in cell.marks
    return ExerciseResult(
        id=question.id,
        title=question.title,
        status=status,
        score=score,
        max_score=question.points,
        is_automatic=question.is_automatic,
        answers=record.answers,
        diagnosis=record.diagnosis,
        comment=mark.comment,
        criteria=() if is_capped or mark.score is None else cell.mark.criteria,
        extra_credit=0 if base is None else mark.extra_credit or 0,
        overruled_score=auto_score if question.is_automatic and base != auto_score else None,
        uncapped_score=cell.mark.score if is_capped else None,
        earlier_mark=None if is_dealt_with else next(iter(cell.earlier_marks), None),
    )


def _submission(store: MarkStore, sheet: MarkSheet, penalties: "_Penalties") -> Submission:
    row, record, outline = sheet.submission, sheet.record, store.outline
    late = 0.0
    if store.ledger.due and row.timestamp:
        due = store.ledger.due + (row.extension or timedelta())
        late = max(0, (row.timestamp - due).total_seconds())
    notebooks = []
    for name, title in outline.titles.items():
        kept = (record and record.notebooks.get(name)) or NotebookRecord()
        exercises = [exercise_result(sheet, q) for q in outline.questions if q.notebook == name]
        penalty = penalties.settle(row, name, sum(each.score for each in exercises), late)
        notebooks.append(
            NotebookResult(name, title, exercises, kept.notes, penalty, kept.typed_name)
        )
    is_there = store.folder.submission(sheet.student, outline.name).is_dir()
    return Submission(
        sheet.student,
        sheet.name,
        notebooks,
        record.notes if record else [],
        _utc(row.timestamp),
        late,
        sheet.history.notices + ([] if is_there else ["removed"]),
    )


class _Penalties:
    def __init__(self, folder: ClassFolder, ledger: Ledger) -> None:
        self._ledger = ledger
        step = AssignLatePenalties(config=folder.config, log=QUIET)
        step.init_plugin()
        self._plugin = step.plugin_inst
        self._plugin.log = QUIET
        table = api.SubmittedNotebook.__table__
        rows = ledger.db.execute(select(table))
        self._saved = {(row.assignment_id, row.notebook_id): row for row in rows}

    def settle(self, submission: Any, notebook: str, score: float, late: float) -> float:
        penalty = None
        if late:
            penalty = self._plugin.late_submission_penalty(submission.student_id, score, late)
        if penalty is not None:
            penalty = float(max(0, min(penalty, score)))
        saved = self._saved.get((submission.id, self._ledger.notebooks.get(notebook)))
        if saved and saved.late_submission_penalty != penalty:
            change = {"id": saved.id, "late_submission_penalty": penalty}
            self._ledger.db.execute(update(api.SubmittedNotebook), [change])
        return penalty or 0


def _utc(moment: datetime | None) -> datetime | None:
    return moment and moment.replace(tzinfo=UTC)
