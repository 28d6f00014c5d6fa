"""Reading a class's results: marks and comments from the gradebook, the rest from the records."""

from datetime import UTC

from nbgrader import api

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.objectives import objectives_in
from regmetrics.course.release.exam import is_exam
from regmetrics.course.release.generation import release_masters
from regmetrics.marks.by_hand.sheet import MarkSheet
from regmetrics.marks.gradebook import Ledger, full_name
from regmetrics.marks.lateness import Lateness, settle_lateness
from regmetrics.marks.outline import Question, read_outline, write_outline
from regmetrics.marks.results import (
    Answer,
    AssignmentResults,
    ExerciseRecord,
    ExerciseResult,
    MarkNote,
    NotebookRecord,
    NotebookResult,
    Status,
    Submission,
    WrittenTask,
)
from regmetrics.marks.store import MarkStore, keep_marks_by_hand
from regmetrics.submissions.masters import describe


def graded_assignments(folder: ClassFolder, gradebook: api.Gradebook) -> list[str]:
    marked = {each.name for each in gradebook.assignments if each.num_submissions}
    return [name for name in folder.assignments() if name in marked]


def open_marks(folder: ClassFolder, gradebook: api.Gradebook, assignment: str) -> MarkStore:
    """The assignment's marks as they were last graded, for a reader that grades nothing."""
    outline = read_outline(folder, assignment)
    if outline is None:
        with folder.lock():
            keep_marks_by_hand(folder, gradebook, assignment)
            masters = [describe(each) for each in release_masters(folder, assignment)]
            outline = write_outline(folder, assignment, masters)
    return MarkStore(folder, Ledger(gradebook, assignment), outline)


def read_results(store: MarkStore, student: str | None = None) -> AssignmentResults:
    """Everybody's results, or one student's.

    Late penalties are worked out here, so they follow new marks and extensions at once.
    """
    folder, ledger, outline = store.folder, store.ledger, store.outline
    sheets = store.sheets(student)
    lateness = settle_lateness(folder, ledger.db, outline.name, student)
    excluded = folder.coursedir.student_id_exclude.split(",")
    submissions = [
        _submission(store, sheet, lateness[sheet.student])
        for sheet in sheets
        if sheet.student not in excluded
    ]
    present = {*excluded, *(sheet.student for sheet in sheets)}
    absent = {
        row.id: full_name(row) for row in ledger.students(student).values() if row.id not in present
    }
    written = {
        question.place: WrittenTask(_with_rubric(question), question.model_answer)
        for question in outline.questions
        if question.stubs and not (question.is_automatic or question.is_code)
    }
    due, scale = ledger.due and ledger.due.replace(tzinfo=UTC), folder.settings.scale
    exam = is_exam(folder.subject(outline.name))
    return AssignmentResults(
        outline.name,
        submissions,
        due,
        absent,
        outline.model_name,
        scale,
        written,
        may_be_resit=exam and len(folder.assignments()) > 1,
        objectives=objectives_in(folder.source(outline.name), folder.settings.language),
        is_exam=exam,
    )


def exercise_result(sheet: MarkSheet, question: Question) -> ExerciseResult:
    cell, grade = sheet.history.cell(question), sheet.grade(question)
    auto_score, mark = grade["auto_score"] if grade else None, cell.written
    kept_text = [Answer(cell.text, question.is_code)] if cell.text else []
    record = sheet.exercise(question) or ExerciseRecord(auto_score, bool(kept_text), kept_text)
    base = auto_score if mark.score is None else mark.score
    score = 0 if base is None else base + (mark.extra_credit or 0)
    status = Status.of(None if base is None else score, question.points)
    # A test that is worth no points has only its message to show that it failed.
    if status is Status.WRONG or (base is not None and not score and record.diagnosis.message):
        status = Status.WRONG if record.is_attempted else Status.UNANSWERED
    is_capped = mark.score != cell.mark.score
    is_itemised = all(criterion.points is not None for criterion in cell.mark.criteria)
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
        criteria=cell.mark.criteria if is_itemised and not is_capped else (),
        extra_credit=0 if base is None else mark.extra_credit or 0,
        overruled_score=auto_score if question.is_automatic and base != auto_score else None,
        uncapped_score=cell.mark.score if is_capped else None,
        earlier_mark=None if is_dealt_with else next(iter(cell.earlier_marks), None),
        answer_cells=tuple(question.stubs),
    )


def _submission(store: MarkStore, sheet: MarkSheet, lateness: Lateness) -> Submission:
    record, outline, notebooks = sheet.record, store.outline, []
    for name, title in outline.titles.items():
        kept = (record and record.notebooks.get(name)) or NotebookRecord()
        exercises = [exercise_result(sheet, q) for q in outline.questions if q.notebook == name]
        penalty = lateness.penalties.get(name, 0)
        notebooks.append(
            NotebookResult(
                name, title, exercises, kept.notes, penalty, kept.typed_name, kept.was_run
            )
        )
    is_there = store.folder.submission(sheet.student, outline.name).is_dir()
    return Submission(
        sheet.student,
        sheet.name,
        notebooks,
        record.notes if record else [],
        lateness.handed_in_at,
        lateness.seconds,
        sheet.history.notes + ([] if is_there else [MarkNote.REMOVED]),
        lateness.due,
        sheet.id,
    )


def _with_rubric(question: Question) -> str:
    levels = [level.text for criterion in question.rubric for level in criterion.levels]
    return "\n".join([question.task, *levels])
