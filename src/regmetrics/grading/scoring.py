"""From a notebook's run to its automatic marks, and the words that explain them."""

from dataclasses import replace

import msgspec
from nbformat import from_dict
from nbgrader.utils import determine_grade, is_task

from regmetrics.execution.jobs import CellRun, Job, NotebookRun, Role
from regmetrics.grading.answers import kept_answer
from regmetrics.grading.assignment import Assignment
from regmetrics.grading.hand_in import HandIn
from regmetrics.grading.results import Diagnosis, ExerciseRecord, NotebookRecord, Record
from regmetrics.grading.task_text import split_choice, task_slot
from regmetrics.kit import cell_code
from regmetrics.kit.language import _
from regmetrics.kit.verdict import Outcome
from regmetrics.safe_html import error_output
from regmetrics.submissions.masters import Kind, Master, Slot
from regmetrics.submissions.notes import Remark, as_notes, remark
from regmetrics.submissions.rebuild import Rebuilt

_NOT_THE_STUDENTS_FAULT = {"PermissionError": "blocked", "ModuleNotFoundError": "library"}


def score_hand_in(assignment: Assignment, hand_in: HandIn, runs: dict[str, NotebookRun]) -> Record:
    """The automatic marks, diagnoses and notes of every notebook, handed in or not."""
    notebooks = {
        name: _score_notebook(master, hand_in, runs[name])
        if name in runs
        else _score_nothing(master, hand_in.remarks[name])
        for master in assignment.masters
        for name in [master.name]
    }
    return Record("", notebooks, as_notes(hand_in.general_remarks), hand_in.files_digest)


def _score_notebook(master: Master, hand_in: HandIn, run: NotebookRun) -> NotebookRecord:
    """Also gives each failed test an error output, which is how nbgrader knows that it failed."""
    rebuilt = hand_in.rebuilt[master.name]
    remarks = [*hand_in.remarks[master.name], *rebuilt.remarks]
    exercises = {}
    for index, entry in enumerate(rebuilt.entries):
        slot, cell_run = entry.slot, run.cells.get(index)
        title = slot.label or master.name
        if cell_run and (
            problem := cell_run.problem or _NOT_THE_STUDENTS_FAULT.get(cell_run.error)
        ):
            remarks.append(remark(problem, title=title))
        if cell_run and cell_run.was_cut:
            remarks.append(remark("output", title=title))
        if not (entry.carries_labels and slot.is_graded):
            continue
        exercise = exercises[slot.grade_id] = _unmarked(slot, rebuilt, hand_in.jobs[master.name])
        if slot.kind is Kind.TEST:
            assert cell_run
            remarks += _mark_test(slot, cell_run, exercise)
            _quote_choice(master, slot, exercise)
            is_settled = cell_run.verdict.final if cell_run.verdict else not cell_run.error
            if cell_run.is_second_run:
                remarks.append(remark("second-run"))
            elif master.is_judged and is_settled and _is_changed_later(rebuilt, index):
                remarks.append(remark("changed-later", title=title))
    unanswered = [slot.grade_id for slot in master.answer_slots if not rebuilt.answer(slot)]
    is_begun = len(unanswered) < len(master.answer_slots)
    if master.is_judged and master.model_name and is_begun and not run.typed_name.strip():
        remarks.append(remark("no-name"))
    return NotebookRecord(exercises, as_notes(remarks), unanswered, run.typed_name)


def _score_nothing(master: Master, remarks: list[Remark]) -> NotebookRecord:
    exercises = {s.grade_id: ExerciseRecord(0, False) for s in master.slots if s.is_graded}
    unanswered = [slot.grade_id for slot in master.answer_slots]
    return NotebookRecord(exercises, as_notes(remarks), unanswered, was_run=False)


def _unmarked(slot: Slot, rebuilt: Rebuilt, job: Job) -> ExerciseRecord:
    cells = [cell for each in slot.answers for cell in rebuilt.answer(each)]
    if is_task(slot.cell):
        # A task is marked on work anywhere in the notebook.
        cells = [e.cell for e in rebuilt.entries if e.is_students]
    answers = [kept_answer(cell, job.files) for cell in cells]
    is_attempted = bool(answers) or slot.kind is not Kind.ANSWER
    return ExerciseRecord(None if is_attempted else 0, is_attempted, answers)


def _mark_test(slot: Slot, run: CellRun, exercise: ExerciseRecord) -> list[Remark]:
    remarks = []
    exercise.auto_score = 0
    if not run.error:
        cell = from_dict({**slot.cell, "outputs": run.outputs})
        try:
            exercise.auto_score = determine_grade(cell)[0]
        except ValueError:
            run.error = "ValueError"
            remarks.append(remark("bad-credit", title=slot.label))
    if verdict := run.verdict:
        exercise.is_attempted = verdict.outcome is not Outcome.NOT_ATTEMPTED
        exercise.diagnosis = msgspec.convert(verdict, Diagnosis, from_attributes=True)
    elif run.error:
        exercise.is_attempted = bool(exercise.answers) or not slot.answers
        exercise.diagnosis = Diagnosis(_why(run) if exercise.is_attempted else "")
    if run.error and not any(output["output_type"] == "error" for output in run.outputs):
        run.outputs.insert(0, error_output(run.error, exercise.diagnosis.message or run.error))
    return remarks


def _quote_choice(master: Master, slot: Slot, exercise: ExerciseRecord) -> None:
    """Where the verdict does not quote a choice and the option chosen, the task does."""
    if not exercise.diagnosis.question and (task := task_slot(master, slot)):
        question, option = split_choice(task.released, exercise.text)
        exercise.diagnosis = replace(exercise.diagnosis, question=question, option=option)


def _why(run: CellRun) -> str:
    """An error's own text could quote the hidden test, so only its type is told."""
    if run.problem in ("time", "notebook-time"):
        return _("Your code ran for too long and was stopped. Look for a loop that never ends.")
    if run.error == "Stopped":
        return _("Your code used too much memory or disk, or made Python crash.")
    if run.error == "AssertionError":
        return _("Your answer did not pass this test.")
    return _("The test stopped with the error `{error}`.").format(error=run.error[:80])


def _is_changed_later(rebuilt: Rebuilt, index: int) -> bool:
    answers = rebuilt.entries[index].slot.answers
    graded = {
        cell_code.fingerprint(part)
        for slot in answers
        for cell in rebuilt.answer(slot)
        for part in cell_code.statements(cell.source)
    }
    return any(
        slot.is_answered_by(part) and cell_code.fingerprint(part) not in graded
        for entry in rebuilt.entries[index:]
        if entry.role is Role.EXTRA and entry.cell.is_code
        for part in cell_code.statements(entry.cell.source)
        for slot in answers
    )
