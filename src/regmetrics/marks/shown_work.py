"""A student's cells and what they showed, each under the question that it belongs to.

Unlike autograded/, this holds nothing of a hidden test, so feedback may show all of it. It is kept
apart from the record because of its pictures: only one student's need be in memory.
"""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.execution.jobs import MEGABYTE, CellRun, Job, NotebookRun, Output, Role
from regmetrics.files import write_if_changed
from regmetrics.marks import state_files
from regmetrics.marks.answers import kept_answer
from regmetrics.marks.results import Answer, ExerciseResult
from regmetrics.submissions.masters import Slot
from regmetrics.submissions.rebuild import Rebuilt, RebuiltCell

_MOST_OUTPUT = 4 * MEGABYTE
_LOOKS_FOR_FILES = r"glob\b|listdir|scandir|iterdir|walk\(|subprocess|system\(|[!%](ls|cat|sh|bash)"


class CellOrigin(StrEnum):
    ANSWER = "answer"
    ADDED = "added"
    GIVEN = "given"
    TEST = "test"


@dataclass(frozen=True)
class ShownCell:
    """`question` is a graded cell's id. The teacher's cells have outputs, but an empty `source`."""

    question: str
    origin: CellOrigin
    source: Answer
    outputs: list[Output] = field(default_factory=list)
    was_cut: bool = False


Work = dict[str, list[ShownCell]]
"""By the name of the notebook."""


def shown_cells(
    slots: list[Slot], rebuilt: Rebuilt, job: Job, run: NotebookRun, hidden_files: list[str]
) -> list[ShownCell]:
    """`hidden_files` lie beside the student's code, but only for the hidden tests to read."""
    cells, answered = [], set[str]()
    room = 0 if hidden_files and _may_read(job, hidden_files) else _MOST_OUTPUT
    for index, entry in enumerate(rebuilt.entries):
        cell_run = run.cells.get(index, CellRun())
        answered |= entry.slot.names if entry.role is Role.ANSWER else set()
        origin = _origin(entry, cell_run, answered)
        if not (origin and (question := _question(entry.slot, slots))):
            continue
        outputs, kept = cell_run.shown if origin is CellOrigin.TEST else cell_run.outputs, []
        for output in outputs:
            if (size := len(str(output))) <= room:
                kept.append(output)
                room -= size
        is_own = origin in (CellOrigin.ANSWER, CellOrigin.ADDED)
        source = kept_answer(entry.cell, job.files) if is_own else Answer("", True)
        cells.append(ShownCell(question.grade_id, origin, source, kept, len(kept) < len(outputs)))
    return cells


def _may_read(job: Job, files: list[str]) -> bool:
    """Whether the student's cells or modules name one of these files, or look for files."""
    code = [step.source for step in job.steps if step.role.is_students]
    code += [
        content.decode("latin-1")
        for name, content in job.files.items()
        if name.endswith(".py") and isinstance(content, bytes)
    ]
    names = "|".join(re.escape(Path(name).stem) for name in files)
    return bool(re.search(rf"{_LOOKS_FOR_FILES}|\b({names})\b", "\n".join(code)))


def _origin(entry: RebuiltCell, run: CellRun, answered: set[str]) -> CellOrigin | None:
    """None for a cell that shows nothing of the student's."""
    if entry.role is Role.ANSWER:
        return CellOrigin.ANSWER
    is_as_given = entry.cell.source.strip() == entry.slot.released.strip()
    if entry.role is Role.EXTRA and not is_as_given:
        return CellOrigin.ADDED
    if entry.role in (Role.GIVEN, Role.EXTRA) and is_as_given and run.outputs:
        # Such as a given cell that draws a plot with the student's function.
        return CellOrigin.GIVEN if answered & set(re.findall(r"\w+", entry.cell.source)) else None
    return CellOrigin.TEST if run.shown else None


def _question(slot: Slot, slots: list[Slot]) -> Slot | None:
    """The first that grades this cell; else the next under its heading; else the one before."""
    place = slots.index(slot)
    before, after = ([s for s in part if s.is_graded] for part in (slots[:place], slots[place:]))
    grading = [each for each in after if each is slot or slot in each.answers]
    beside = [each for each in after if each.title == slot.title]
    return next(iter(grading or beside or before[-1:] or after), None)


def cells_under(exercises: list[ExerciseResult], cells: list[ShownCell] | None) -> list[ShownCell]:
    """Where no work is kept, the record still has the answers that these exercises share."""
    if cells is None:
        return [ShownCell(exercises[0].id, CellOrigin.ANSWER, one) for one in exercises[0].answers]
    return [cell for cell in cells if any(cell.question == each.id for each in exercises)]


def write_shown_work(folder: ClassFolder, assignment: str, student: str, work: Work) -> None:
    write_if_changed(work_path(folder, assignment, student), state_files.encode(work))


def read_shown_work(folder: ClassFolder, assignment: str, student: str) -> Work:
    """Nothing for work that was last graded under format 1 or 2."""
    data = state_files.read_bytes(work_path(folder, assignment, student))
    return state_files.decode(data, Work) or {}


def work_path(folder: ClassFolder, assignment: str, student: str) -> Path:
    return folder.state / "work" / assignment / f"{student}.json"
