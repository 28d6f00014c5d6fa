"""An assignment's questions as they were last graded: all that marking and feedback need of it.

Loading the masters takes a second and may change the gradebook, so the teacher's page reads this.
"""

from dataclasses import dataclass, field
from math import isclose
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.files import write_if_changed
from regmetrics.marks import state_files
from regmetrics.marks.task_text import Criterion, split_rubric, task_slot
from regmetrics.submissions.masters import Master, Slot, SlotKind
from regmetrics.submissions.notebook_reader import read_cells


@dataclass(frozen=True)
class Question:
    """A graded cell. `stubs` has the released text of each cell that answers it.

    nbgrader keeps comments on answers and none on a test, so `comment_cells` names whose they are.
    """

    notebook: str
    id: str
    points: float
    comment_cells: list[str]
    title: str = ""
    is_automatic: bool = False
    stubs: dict[str, str] = field(default_factory=dict)
    task: str = ""
    rubric: list[Criterion] = field(default_factory=list)
    unused_rubric: bool = False
    model_answer: str = ""
    is_code: bool = False

    @property
    def place(self) -> str:
        return f"{self.notebook}/{self.id}"


@dataclass(frozen=True)
class Outline:
    """`titles` has every notebook, by name and in order."""

    name: str
    questions: list[Question]
    titles: dict[str, str] = field(default_factory=dict)
    model_name: str = ""


def read_outline(folder: ClassFolder, assignment: str) -> Outline | None:
    return state_files.decode(state_files.read_bytes(_path(folder, assignment)), Outline)


def write_outline(folder: ClassFolder, assignment: str, masters: list[Master]) -> Outline:
    source = folder.path("source", ".", assignment)
    outline = Outline(
        assignment,
        [question for master in masters for question in _questions(master, source)],
        {master.name: master.title for master in masters},
        max((master.model_name for master in masters), default=""),
    )
    write_if_changed(_path(folder, assignment), state_files.encode(outline))
    return outline


def _path(folder: ClassFolder, assignment: str) -> Path:
    return folder.state / "outlines" / f"{assignment}.json"


def _questions(master: Master, source: Path) -> list[Question]:
    solved = read_cells((source / f"{master.name}.ipynb").read_bytes())
    model_answers = {cell.grade_id: cell.source for cell in solved}
    questions, taken = [], set[Slot]()
    for slot in (slot for slot in master.slots if slot.is_graded):
        task = task_slot(master, slot)
        text, rubric, commented = task.released if task else "", list[Criterion](), [slot]
        if slot.kind is SlotKind.TEST:
            commented = [each for each in slot.answers if not each.is_graded and each not in taken]
            taken.update(commented)
        else:
            text, rubric = split_rubric(text, slot.points)
        adds_up = isclose(sum(each.maximum for each in rubric), slot.points)
        last_answer = slot.answers[-1] if slot.answers else slot
        questions.append(
            Question(
                notebook=master.name,
                id=slot.grade_id,
                points=slot.points,
                comment_cells=[each.grade_id for each in commented],
                title=slot.label,
                is_automatic=slot.kind is SlotKind.TEST,
                stubs={each.grade_id: each.released for each in slot.answers},
                task=text,
                rubric=rubric if adds_up else [],
                unused_rubric=bool(rubric) and not adds_up,
                # For a task cell, this is the task with its marking scheme.
                model_answer=model_answers.get(last_answer.grade_id, ""),
                is_code=last_answer.is_code,
            )
        )
    return questions
