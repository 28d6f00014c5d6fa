"""From a notebook's run to its automatic marks, and the words that explain them."""

from dataclasses import asdict, replace
from functools import cache

import msgspec
from nbformat import from_dict
from nbgrader.utils import determine_grade, is_task

from regmetrics.execution.jobs import (
    MOST_THREADS,
    OPEN_FILES,
    CellRun,
    Job,
    JobLimits,
    NotebookRun,
    Role,
)
from regmetrics.execution.problems import Problem
from regmetrics.grading.assignment import Assignment
from regmetrics.grading.hand_in import HandIn
from regmetrics.kit import cell_code
from regmetrics.kit.part_marks import points
from regmetrics.kit.verdict import Outcome
from regmetrics.marks.answers import kept_answer
from regmetrics.marks.failed_test import explain_failure
from regmetrics.marks.results import Diagnosis, ExerciseRecord, NotebookRecord, Record
from regmetrics.marks.task_text import split_choice, task_slot
from regmetrics.safe_html import error_output
from regmetrics.submissions.masters import Master, Slot, SlotKind
from regmetrics.submissions.notes import Flagged, Note, Noted, note
from regmetrics.submissions.rebuild import Rebuilt

# Repairs that may have cost a mark, and those that stock nbgrader would not have made.
_MAY_COST = (Problem.NO_FILE, Problem.INPUT, Problem.INSTALL, Noted.SHADOWING)
_NOT_AS_STOCK = (
    Problem.NO_FILE,
    Problem.INPUT,
    Noted.ELSEWHERE,
    Noted.CELL_TYPE,
    Noted.SEVERAL_CELLS,
    Noted.REJOINED,
)


def score_hand_in(assignment: Assignment, hand_in: HandIn, runs: dict[str, NotebookRun]) -> Record:
    """The automatic marks, diagnoses and notes of every notebook, handed in or not."""
    notebooks = {}
    for master in assignment.masters:
        run, notes = runs.get(master.name), hand_in.notes[master.name]
        if run is None:
            notebooks[master.name] = _score_nothing(master, notes)
            continue
        if run.failure:
            notes.append(note(Flagged.FAILURE, cause=run.failure))
            steps = hand_in.jobs[master.name].steps
            run.cells = {step.index: CellRun(error="NotRun") for step in steps}
        if not run.is_final:
            notes.append(note(Flagged.MACHINE))
        rebuilt = hand_in.rebuilt[master.name]
        assignment.teachers_steps.edit_outputs(master, rebuilt, run, hand_in.student)
        notebooks[master.name] = _score_notebook(master, hand_in, run)
    unused = [note(Flagged.UNUSED_STEP, step=name) for name in assignment.teachers_steps.unused]
    return Record("", notebooks, hand_in.general_notes + unused, hand_in.files_digest)


def _score_notebook(master: Master, hand_in: HandIn, run: NotebookRun) -> NotebookRecord:
    """Also gives each failed test an error output, which is how nbgrader knows that it failed."""
    rebuilt = hand_in.rebuilt[master.name]
    notes = [*hand_in.notes[master.name], *rebuilt.notes]
    limits = _as_words(hand_in.jobs[master.name].limits)
    own = "\n".join(entry.cell.source for entry in rebuilt.entries if entry.is_students)
    lines = set(map(str.strip, own.split("\n")))
    exercises, has_lost = {}, False
    for index, entry in enumerate(rebuilt.entries):
        slot, cell_run = entry.slot, run.cells.get(index)
        title = slot.label or master.name
        if cell_run and cell_run.problem:
            notes.append(note(cell_run.problem, title=title, **limits))
        if cell_run and cell_run.was_cut:
            notes.append(note(Noted.OUTPUT, title=title, **limits))
        if not (entry.carries_labels and slot.is_graded):
            continue
        exercise = exercises[slot.grade_id] = _unmarked(slot, rebuilt, hand_in.jobs[master.name])
        if slot.kind is SlotKind.TEST:
            assert cell_run
            notes += _mark_test(slot, cell_run, exercise, lines)
            _quote_choice(master, slot, exercise)
            if exercise.auto_score != slot.points:
                has_lost = True
                if slot.exercises and rebuilt.said_right.issuperset(slot.exercises):
                    notes.append(note(Flagged.SAID_RIGHT, title=title))
            is_settled = cell_run.verdict.final if cell_run.verdict else not cell_run.error
            if cell_run.is_second_run:
                notes.append(note(Noted.SECOND_RUN))
            elif master.is_judged and is_settled and _is_changed_later(rebuilt, index):
                notes.append(note(Flagged.CHANGED_LATER, title=title))
    unanswered = [slot.grade_id for slot in master.answer_slots if not rebuilt.answer(slot)]
    is_begun = len(unanswered) < len(master.answer_slots)
    lacks_name = not (run.failure or run.typed_name.strip())
    if master.is_judged and master.model_name and is_begun and lacks_name:
        notes.append(note(Flagged.NO_NAME))
    flagged = (_MAY_COST if has_lost else ()) + (() if master.is_judged else _NOT_AS_STOCK)
    notes = [
        replace(each, needs_attention=True) if each.is_among(flagged) else each for each in notes
    ]
    return NotebookRecord(exercises, list(dict.fromkeys(notes)), unanswered, run.typed_name)


@cache
def _as_words(limits: JobLimits) -> dict[str, str]:
    fixed = {"open_files": OPEN_FILES, "threads": MOST_THREADS}
    figures = asdict(limits) | fixed | {"waiting_seconds": limits.waiting_seconds}
    return {name: f"{figure:g}" for name, figure in figures.items()}


def _score_nothing(master: Master, notes: list[Note]) -> NotebookRecord:
    exercises = {s.grade_id: ExerciseRecord(0, False) for s in master.slots if s.is_graded}
    unanswered = [slot.grade_id for slot in master.answer_slots]
    return NotebookRecord(exercises, notes, unanswered, was_run=False)


def _unmarked(slot: Slot, rebuilt: Rebuilt, job: Job) -> ExerciseRecord:
    cells = [cell for each in slot.answers for cell in rebuilt.answer(each)]
    if is_task(slot.cell):
        # A task is marked on work anywhere in the notebook.
        cells = [e.cell for e in rebuilt.entries if e.is_students]
    answers = [kept_answer(cell, job.files) for cell in cells]
    is_attempted = bool(answers) or slot.kind is not SlotKind.ANSWER
    return ExerciseRecord(None if is_attempted else 0, is_attempted, answers, points=slot.points)


def _mark_test(
    slot: Slot, run: CellRun, exercise: ExerciseRecord, own_lines: set[str]
) -> list[Note]:
    notes = []
    exercise.auto_score = points.earned(run.share, slot.points)
    if not run.error:
        cell = from_dict({**slot.cell, "outputs": run.outputs})
        try:
            exercise.auto_score = determine_grade(cell)[0]
        except ValueError:
            run.error = "ValueError"
            notes.append(note(Flagged.BAD_CREDIT, title=slot.label))
    if verdict := run.verdict:
        exercise.is_attempted = verdict.outcome is not Outcome.NOT_ATTEMPTED
        exercise.diagnosis = msgspec.convert(verdict, Diagnosis, from_attributes=True)
    elif run.error:
        exercise.is_attempted = bool(exercise.answers) or not slot.answers
        if exercise.is_attempted:
            exercise.diagnosis = explain_failure(run, slot.cell.source, own_lines)
    if run.error and not any(output["output_type"] == "error" for output in run.outputs):
        run.outputs.insert(0, error_output(run.error, exercise.diagnosis.message or run.error))
    return notes


def _quote_choice(master: Master, slot: Slot, exercise: ExerciseRecord) -> None:
    """Where the verdict does not quote a choice and the option chosen, the task does."""
    if not exercise.diagnosis.question and (task := task_slot(master, slot)):
        question, option = split_choice(task.released, exercise.text)
        exercise.diagnosis = replace(exercise.diagnosis, question=question, option=option)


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
