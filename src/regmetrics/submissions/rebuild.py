"""The notebook that is graded: the master's cells, with the student's own work put into them."""

from dataclasses import dataclass, replace

from regmetrics.execution.jobs import JobStep, Role
from regmetrics.kit import cell_code
from regmetrics.submissions.masters import DISPLAY_TAG, Slot, SlotKind
from regmetrics.submissions.matching.matched_work import Match, Piece
from regmetrics.submissions.notebook_reader import Cell
from regmetrics.submissions.notes import Note, Noted, note


@dataclass(frozen=True)
class RebuiltCell:
    """A cell of the rebuilt notebook. It stands for `slot` if it `carries_labels`."""

    cell: Cell
    slot: Slot
    role: Role | None
    carries_labels: bool = False

    @property
    def is_students(self) -> bool:
        return self.role is not None and self.role.is_students

    @property
    def released_test(self) -> str | None:
        """What students got of a test, if that was not all of it."""
        is_test = self.role is not None and self.role.is_test
        return self.slot.released if is_test and self.slot.released != self.cell.source else None


@dataclass
class Rebuilt:
    entries: list[RebuiltCell]
    notes: list[Note]
    said_right: set[str]

    def steps(self) -> list[JobStep]:
        return [
            JobStep(index, entry.role, entry.cell.source, released=entry.released_test)
            for index, entry in enumerate(self.entries)
            if entry.role and entry.cell.is_code
        ]

    def answer(self, slot: Slot) -> list[Cell]:
        return [e.cell for e in self.entries if e.slot is slot and e.role is Role.ANSWER]


def rebuild(match: Match) -> Rebuilt:
    homes = _homes(match.pieces)
    rebuilt = Rebuilt([], list(match.notes), match.said_right)
    slots = match.master.slots
    rebuilt.entries += [
        RebuiltCell(piece.cell, slots[0], Role.EXTRA) for piece in homes.get(None, [])
    ]
    for slot in slots:
        pieces = _join_halves(homes.get(slot, []), slot, rebuilt.notes)
        own = [piece for piece in pieces if piece.slot is slot]
        if not own:
            given = Cell(slot.cell.source, slot.cell.cell_type)
            rebuilt.entries.append(
                RebuiltCell(given, slot, _role(slot, match), carries_labels=True)
            )
        role = Role.ANSWER if slot.kind is SlotKind.ANSWER else Role.EXTRA
        for piece in pieces:
            is_last = bool(own) and piece is own[-1]
            if piece.slot and slot.kind is SlotKind.ANSWER and slot.is_code:
                piece.cell = _without_leftover_blanks(piece.cell, slot, match)
            rebuilt.entries.append(
                RebuiltCell(piece.cell, slot, role if piece.slot else Role.EXTRA, is_last)
            )
        if len(own) > 1 and slot.kind is SlotKind.ANSWER:
            rebuilt.notes.append(note(Noted.SEVERAL_CELLS, title=slot.label))
    return rebuilt


def _without_leftover_blanks(cell: Cell, slot: Slot, match: Match) -> Cell:
    """A `name = ...` left in an answer must not undo the value that another cell gives."""
    parts = cell_code.statements(cell.source)
    blanks = [
        p
        for p in parts
        if cell_code.is_placeholder(p) and cell_code.fingerprint(p) in slot.statements
    ]
    if not blanks:
        return cell
    filled = {
        name
        for piece in match.pieces
        # Other courses reuse names, so there only another part of this answer can fill a blank.
        if match.master.is_judged or piece.slot is slot
        for part in cell_code.statements(piece.cell.source)
        if not cell_code.is_placeholder(part)
        for name in cell_code.assigned_names(part)
    }
    kept = [
        part for part in parts if part not in blanks or not cell_code.assigned_names(part) & filled
    ]
    return cell if kept == parts else replace(cell, source="\n".join(kept))


def _role(slot: Slot, match: Match) -> Role | None:
    if slot.kind is SlotKind.TEST:
        return Role.JUDGED_TEST if slot.is_judged else Role.TEST
    if slot.kind is SlotKind.ANSWER:
        # A stub runs as it did for the student. Put back, it must not undo their answer.
        is_answered = any(slot.is_answered_by(piece.cell.source) for piece in match.pieces)
        return None if is_answered and slot not in match.left_blank else Role.STUB
    return None if {DISPLAY_TAG, "skip-execution"} & set(slot.tags) else Role.GIVEN


def _homes(pieces: list[Piece]) -> dict[Slot | None, list[Piece]]:
    """Where each piece goes. Extra cells right above an answer, often its helpers, go with it."""
    homes: dict[Slot | None, list[Piece]] = {}
    for position, piece in enumerate(pieces):
        answer = next((each for each in pieces[position:] if each.slot), None)
        home = answer.slot if answer and (answer is piece or _is_next_to(piece, answer)) else None
        homes.setdefault(home or piece.anchor, []).append(piece)
    return homes


def _is_next_to(extra: Piece, answer: Piece) -> bool:
    was_adopted = answer.anchor is not answer.slot
    return extra.anchor is answer.anchor if was_adopted else extra.next_anchor is answer.slot


def _join_halves(pieces: list[Piece], slot: Slot, notes: list[Note]) -> list[Piece]:
    """Undo a split in the middle of a statement, and gather the paragraphs of a written answer."""
    joined: list[Piece] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        if last and last.cell.source == piece.cell.source and last.slot is piece.slot is slot:
            continue
        if last and last.slot is slot and _continues(last.cell, piece, slot):
            gap = "\n" if slot.is_code else "\n\n"
            whole = replace(
                last.cell,
                source=last.cell.source + gap + piece.cell.source,
                attachments=last.cell.attachments | piece.cell.attachments,
            )
            joined[-1] = replace(last, cell=whole)
            notes += [note(Noted.REJOINED, title=slot.label)] if slot.is_code else []
        else:
            joined.append(piece)
    return joined


def _continues(first: Cell, second: Piece, slot: Slot) -> bool:
    if not slot.is_code:
        return second.slot is slot
    halves = (first.source, second.cell.source)
    is_indented = halves[1].lstrip("\n").startswith((" ", "\t"))
    is_broken = second.cell.is_code and (is_indented or not all(map(cell_code.parse, halves)))
    return is_broken and cell_code.parse("\n".join(halves)) is not None
