"""Reading a class's results: marks and comments from the gradebook, the rest from the records."""

from datetime import UTC, datetime, timedelta
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import select, update

from regmetrics.course.class_folder import ClassFolder
from regmetrics.grading.assignment import QUIET, Assignment
from regmetrics.grading.gradebook import Key, Ledger
from regmetrics.grading.records import ExerciseRecord, NotebookRecord, read_record
from regmetrics.grading.results import (
    AssignmentResults,
    ExerciseResult,
    NotebookResult,
    Status,
    Submission,
)
from regmetrics.submissions.masters import Kind, Master, Slot


def read_results(folder: ClassFolder, assignment: Assignment, ledger: Ledger) -> AssignmentResults:
    """Late penalties are worked out here, so they follow new marks and extensions at once."""
    students = api.Student.__table__
    names = {
        row.id: " ".join(filter(None, (row.first_name, row.last_name))) or row.id
        for row in ledger.db.execute(select(students))
    }
    grades, comments = ledger.grades(), ledger.comments()
    penalties = _Penalties(folder, ledger)
    submissions = []
    for student, row in sorted(ledger.submissions().items()):
        record = read_record(folder, assignment.name, student)
        if record is None:
            continue
        late = 0.0
        if ledger.due and row.timestamp:
            due = ledger.due + (row.extension or timedelta())
            late = max(0, (row.timestamp - due).total_seconds())
        notebooks = []
        for master in assignment.masters:
            kept = record.notebooks[master.name]
            exercises = _exercises(master, kept, grades.get(row.id, {}), comments.get(row.id, {}))
            penalty = penalties.settle(row, master, sum(each.score for each in exercises), late)
            notebooks.append(
                NotebookResult(
                    master.name, master.title, exercises, kept.notes, penalty, kept.typed_name
                )
            )
        name = names.pop(student)
        submissions.append(
            Submission(student, name, notebooks, record.notes, _utc(row.timestamp), late)
        )
    ledger.db.commit()
    model_name = max((master.model_name for master in assignment.masters), default="")
    return AssignmentResults(assignment.name, submissions, _utc(ledger.due), names, model_name)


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

    def settle(self, submission: Any, master: Master, score: float, late: float) -> float:
        penalty = None
        if late:
            penalty = self._plugin.late_submission_penalty(submission.student_id, score, late)
        if penalty is not None:
            penalty = float(max(0, min(penalty, score)))
        saved = self._saved[submission.id, self._ledger.notebooks[master.name]]
        if saved.late_submission_penalty != penalty:
            change = {"id": saved.id, "late_submission_penalty": penalty}
            self._ledger.db.execute(update(api.SubmittedNotebook), [change])
        return penalty or 0


def _exercises(
    master: Master, record: NotebookRecord, grades: dict[Key, Any], comments: dict[Key, Any]
) -> list[ExerciseResult]:
    results = []
    unshown = {
        name: row.manual_comment for (nb, name), row in comments.items() if nb == master.name
    }
    graded = [slot for slot in master.slots if slot.is_graded]
    for slot in graded:
        # Formgrader has a comment box on each answer, and none on its test.
        boxes = [slot, *(each for each in slot.answers if slot.kind is Kind.TEST)]
        boxes = [box for box in boxes if box is slot or not box.is_graded]
        comment = "\n\n".join(filter(None, (unshown.pop(box.grade_id, None) for box in boxes)))
        grade = grades[master.name, slot.grade_id]
        results.append(_exercise(slot, record.exercises[slot.grade_id], grade, comment))
    return results


def _exercise(slot: Slot, record: ExerciseRecord, grade: Any, comment: str) -> ExerciseResult:
    is_by_hand = grade.manual_score is not None
    base = grade.manual_score if is_by_hand else grade.auto_score
    score = 0 if base is None else base + (grade.extra_credit or 0)
    if base is None:
        status = Status.WAITING
    elif score >= slot.points and (score or not record.message):
        status = Status.RIGHT
    elif score > 0:
        status = Status.PARTIAL
    else:
        status = Status.WRONG if record.is_attempted else Status.UNANSWERED
    # Full marks from the teacher overrule the diagnosis too.
    diagnosis = ExerciseRecord(None, True) if status is Status.RIGHT else record
    return ExerciseResult(
        id=slot.grade_id,
        title=slot.label,
        status=status,
        score=score,
        max_score=slot.points,
        is_automatic=slot.kind is Kind.TEST,
        answers=record.answers,
        message=diagnosis.message,
        mistake=diagnosis.mistake,
        mistake_name=diagnosis.mistake_name,
        reread=diagnosis.reread,
        comment=comment,
        earlier_mark=None if is_by_hand else record.earlier_mark,
    )


def _utc(moment: datetime | None) -> datetime | None:
    return moment and moment.replace(tzinfo=UTC)
