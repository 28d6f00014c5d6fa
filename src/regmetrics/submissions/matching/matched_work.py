"""A student's own work, in pieces, each with its place in the master."""

from dataclasses import dataclass, field

from regmetrics.submissions.masters import Master, Slot
from regmetrics.submissions.notebook_reader import Cell
from regmetrics.submissions.notes import Note, Noted, note


@dataclass(eq=False)
class Piece:
    """Something the student wrote. It fills `slot`, or is an extra that follows `anchor`.

    Text in the cell of a code answer was perhaps `meant_for` that slot.
    """

    cell: Cell
    anchor: Slot | None
    slot: Slot | None = None
    next_anchor: Slot | None = None
    meant_for: Slot | None = None


@dataclass
class Match:
    """`left_blank` are the answers whose stubs are still there; `said_right`, exercises' ids."""

    master: Master
    pieces: list[Piece] = field(default_factory=list)
    present: set[Slot] = field(default_factory=set)
    left_blank: set[Slot] = field(default_factory=set)
    said_right: set[str] = field(default_factory=set)
    notes: list[Note] = field(default_factory=list)

    def answer(self, slot: Slot) -> list[Cell]:
        return [piece.cell for piece in self.pieces if piece.slot is slot]

    def answers(self) -> dict[str, list[str]]:
        """The text of each answer that is filled in, by its grade_id."""
        filled = {slot.grade_id: self.answer(slot) for slot in self.master.answer_slots}
        return {name: [cell.source for cell in cells] for name, cells in filled.items() if cells}

    def has_all_written(self) -> bool:
        return all(self.answer(slot) for slot in self.master.answer_slots if slot.is_graded)

    def note_repair(self, kind: Noted, slot: Slot) -> None:
        self.notes.append(note(kind, title=slot.label))
