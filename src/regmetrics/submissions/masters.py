"""A master as the grader needs it: with its hidden tests, and with stubs where the answers were."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from nbformat import NotebookNode
from nbgrader import utils

from regmetrics.course.notebooks import headings
from regmetrics.course.release.generation import MasterStates
from regmetrics.course.translation.in_language import TEXT_STUB, spellings
from regmetrics.kit import cell_code

JUDGED_TAG = "judged"
DISPLAY_TAG = "display-only"


class SlotKind(Enum):
    ANSWER = auto()
    TEST = auto()
    LOCKED = auto()
    EDITABLE = auto()


@dataclass(eq=False)
class Slot:
    """One cell of a master. `released` is its source as the student got it."""

    cell: NotebookNode
    released: str
    title: str
    names: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    answers: list["Slot"] = field(default_factory=list)

    @cached_property
    def kind(self) -> SlotKind:
        if utils.is_solution(self.cell):
            return SlotKind.ANSWER
        if utils.is_grade(self.cell) and self.is_code:
            return SlotKind.TEST
        return SlotKind.LOCKED if utils.is_locked(self.cell) else SlotKind.EDITABLE

    @cached_property
    def is_code(self) -> bool:
        return bool(self.cell.cell_type == "code")

    @cached_property
    def grade_id(self) -> str:
        return _grade_id(self.cell)

    @property
    def label(self) -> str:
        """What notes and feedback call this cell."""
        return self.title or self.grade_id

    @cached_property
    def is_graded(self) -> bool:
        return bool(utils.is_grade(self.cell) or utils.is_task(self.cell))

    @property
    def points(self) -> float:
        return float(self.cell.metadata.nbgrader.points)

    @cached_property
    def tags(self) -> list[str]:
        return list(self.cell.metadata.get("tags", []))

    @cached_property
    def exercises(self) -> list[str]:
        """The ids of the kit's exercises that this test grades."""
        ids = cell_code.exercise_ids(self.cell.source, "check", r"grade_\w+")
        return list(dict.fromkeys(ids)) if self.kind is SlotKind.TEST else []

    @cached_property
    def is_judged(self) -> bool:
        """Whether this is a test that runs apart from the student's code, as the kit's must."""
        return self.kind is SlotKind.TEST and (JUDGED_TAG in self.tags or bool(self.exercises))

    @cached_property
    def lines(self) -> set[str]:
        """The lines of a Markdown cell, in every language."""
        return _lines([*spellings(self.released), TEXT_STUB])

    @cached_property
    def statements(self) -> set[str]:
        return set(map(cell_code.fingerprint, cell_code.statements(self.released)))

    def is_answered_by(self, source: str) -> bool:
        """Whether this code sets a name asked for here. `mae = mae(...)` is no attempt at `mae`."""
        values = cell_code.assigned_names(source) & (self.names - self.functions)
        return bool(values or cell_code.function_names(source) & self.functions)


@dataclass(eq=False)
class Master:
    name: str
    notebook: NotebookNode
    slots: list[Slot]
    model_name: str = ""
    earlier_prose: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        """The first heading, unless that is a numbered exercise's."""
        first = next((slot.title for slot in self.slots if slot.title), self.name)
        is_exercise = re.match(r"\d+\. ", first) and first in (s.title for s in self.answer_slots)
        return self.name if is_exercise else first

    @cached_property
    def answer_slots(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.kind is SlotKind.ANSWER]

    @cached_property
    def is_judged(self) -> bool:
        return any(slot.is_judged for slot in self.slots)

    @cached_property
    def exercises(self) -> list[str]:
        return [exercise for slot in self.slots for exercise in slot.exercises]

    @cached_property
    def by_grade_id(self) -> dict[str, Slot]:
        return {slot.grade_id: slot for slot in self.slots if slot.grade_id}

    @cached_property
    def by_cell_id(self) -> dict[str, Slot]:
        return {slot.cell["id"]: slot for slot in self.slots if "id" in slot.cell}

    @cached_property
    def by_content(self) -> dict[str, list[Slot]]:
        found: dict[str, list[Slot]] = {}
        for slot in self.slots:
            for text in [slot.released] if slot.is_code else spellings(slot.released):
                if key := content_key(text, slot.is_code):
                    found.setdefault(key, []).append(slot)
        return found

    @cached_property
    def given_lines(self) -> set[str]:
        """Every line of the master's prose, as it is and as it was released, stubs included."""
        now = [slot.lines for slot in self.slots if not slot.is_code]
        return _lines(self.earlier_prose).union(*now)


def content_key(source: str, is_code: bool) -> str:
    # A cell of comments has no fingerprint, and is known by its words.
    return (is_code and cell_code.fingerprint(source)) or " ".join(source.split())


def describe(states: MasterStates) -> Master:
    """Join the three states that a master goes through in nbgrader's release."""
    name, solved, stubbed, released = states.name, states.solved, states.stubbed, states.released
    solutions = {_grade_id(cell): cell.source for cell in solved.cells if utils.is_solution(cell)}
    visible = {_grade_id(cell): cell.source for cell in released.cells if _grade_id(cell)}
    # The model answer's other names are its own business, and a student may use them for anything.
    shown = "\n".join(cell.source for cell in stubbed.cells)
    asked_about = set(re.findall(r"\w+", shown))
    slots, title = [], ""
    for cell in stubbed.cells:
        if cell.cell_type == "markdown" and not utils.is_solution(cell):
            title = [title, *headings(cell.source)][-1]
        # A course's own release step may have taken a whole test out.
        slot = Slot(
            cell, visible.get(_grade_id(cell), "") if _grade_id(cell) else cell.source, title
        )
        if slot.kind is SlotKind.ANSWER and slot.is_code:
            solution = solutions.get(slot.grade_id, "")
            slot.names = cell_code.answer_names(solution) & asked_about
            slot.functions = cell_code.function_names(solution) & asked_about
        slots.append(slot)
    _link_answers(slots)
    return Master(name, stubbed, slots, cell_code.typed_name("\n".join(solutions.values())))


def _link_answers(slots: list[Slot]) -> None:
    """A test grades the answers since the test before it, or else the same ones as that test."""
    recent: list[Slot] = []
    has_been_tested = False
    for slot in slots:
        if slot.kind is SlotKind.ANSWER and slot.is_graded:
            slot.answers = [slot]
        if slot.kind is SlotKind.ANSWER and slot.is_code:
            recent = [slot] if has_been_tested else [*recent, slot]
            has_been_tested = False
        elif slot.kind is SlotKind.TEST:
            slot.answers, has_been_tested = recent, True


def _lines(texts: list[str]) -> set[str]:
    return {line.strip() for text in texts for line in text.split("\n")}


def _grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))
