"""Which cell of the master each of a student's cells is, and which text is the student's own."""

import re
from dataclasses import dataclass, field, replace

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from regmetrics.grading import code
from regmetrics.grading.intake.cells import Cell
from regmetrics.grading.masters import Kind, Master, Slot, content_key
from regmetrics.grading.notes import Remark, remark

# The keys 1 to 6 turn a cell into a Markdown heading.
_STRAY_HEADING = re.compile(r"\A#{1,6} ")


@dataclass(eq=False)
class Piece:
    """Something the student wrote. It fills `slot`, or is an extra that follows `anchor`."""

    cell: Cell
    anchor: Slot | None
    slot: Slot | None = None
    next_anchor: Slot | None = None


@dataclass
class Match:
    master: Master
    pieces: list[Piece] = field(default_factory=list)
    present: set[Slot] = field(default_factory=set)
    remarks: list[Remark] = field(default_factory=list)

    def answer(self, slot: Slot) -> list[Cell]:
        return [piece.cell for piece in self.pieces if piece.slot is slot]

    def answers(self) -> dict[str, list[str]]:
        """The text of each answer that is filled in, by its grade_id."""
        filled = {slot.grade_id: self.answer(slot) for slot in self.master.answer_slots}
        return {name: [cell.source for cell in cells] for name, cells in filled.items() if cells}


def match_cells(master: Master, cells: list[Cell]) -> Match:
    match = Match(master)
    anchor = None
    for cell in cells:
        slot = _recognise(match, cell, anchor)
        if slot:
            for piece in reversed(match.pieces):
                if piece.next_anchor:
                    break
                piece.next_anchor = slot
            anchor = slot
            match.present.add(slot)
        _take_own_work(match, cell, slot, anchor)
    for slot in master.answer_slots:
        _find_code_elsewhere(match, slot)
    for slot in master.answer_slots:
        _find_by_position(match, slot)
    if any(slot.kind in (Kind.TEST, Kind.LOCKED) for slot in set(master.slots) - match.present):
        match.remarks.append(remark("restored"))
    return match


def _recognise(match: Match, cell: Cell, previous: Slot | None) -> Slot | None:
    master = match.master
    if slot := master.by_grade_id.get(cell.grade_id):
        return _by_what_it_answers(master, cell, slot)
    slot = master.by_cell_id.get(cell.id)
    if slot is None and (alike := master.by_content.get(content_key(cell.source, cell.is_code))):
        # Several stubs can read the same: take the next one.
        start = master.slots.index(previous) if previous else -1
        slot = next((each for each in alike if master.slots.index(each) > start), alike[0])
    if slot and slot.grade_id and not cell.grade_id:
        match.remarks.append(remark("unlabelled"))
    return slot and _by_what_it_answers(master, cell, slot)


def _by_what_it_answers(master: Master, cell: Cell, slot: Slot) -> Slot:
    """A copy of one answer's cell, rewritten to answer another, belongs to that other."""
    if slot.kind is not Kind.ANSWER or not slot.is_code or slot.is_answered_by(cell.source):
        return slot
    others = [each for each in master.answer_slots if each.is_answered_by(cell.source)]
    return others[0] if len(others) == 1 and cell.id != slot.cell.get("id") else slot


def _take_own_work(match: Match, cell: Cell, slot: Slot | None, anchor: Slot | None) -> None:
    if slot and slot.kind is Kind.ANSWER:
        answer = _as_answer(match, cell, slot)
        if _is_filled(match.master, answer, slot):
            match.pieces.append(Piece(answer, anchor, slot))
    elif slot and slot.kind is Kind.EDITABLE and slot.is_code:
        match.pieces.append(Piece(replace(cell, cell_type="code"), anchor, slot))
    elif slot is None or not _is_untouched(cell, slot):
        own = _own_text(match.master, cell, slot)
        if own.source.strip() and not (own.is_code and _is_stub(match.master, own.source)):
            match.pieces.append(Piece(own, anchor))
        if slot and slot.kind is not Kind.EDITABLE:
            match.remarks.append(remark("restored"))


def _as_answer(match: Match, cell: Cell, slot: Slot) -> Cell:
    if cell.is_code != slot.is_code and not _is_untouched(cell, slot):
        match.remarks.append(remark("cell-type", title=slot.title or slot.grade_id))
    source = _as_code(match.master, cell, slot) if slot.is_code else cell.source
    return replace(cell, source=source, cell_type=slot.cell.cell_type)


def _as_code(master: Master, cell: Cell, slot: Slot) -> str:
    """The code in a cell that a stray key turned into text, or merged with the task's prose."""
    if cell.is_code and code.parse(cell.source):
        return cell.source
    readings = [cell.source, _without_prose(master, cell.source)]
    readings.append(_STRAY_HEADING.sub("", cell.source))
    return next((text for text in readings if slot.is_answered_by(text)), cell.source)


def _is_untouched(cell: Cell, slot: Slot) -> bool:
    """nbgrader's checksum also knows a cell released in another language, or before a mend."""
    if cell.source.strip() == slot.released.strip():
        return True
    as_released = NotebookNode(
        source=cell.source,
        cell_type=slot.cell.cell_type,
        metadata=NotebookNode(nbgrader=cell.labels),
    )
    try:
        return bool(compute_checksum(as_released) == cell.labels["checksum"])
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        return False


def _is_filled(master: Master, answer: Cell, slot: Slot) -> bool:
    if _is_untouched(answer, slot):
        return False
    if not slot.is_code:
        return bool(_without_prose(master, answer.source).strip())
    if slot.is_graded:
        # The teacher reads this one, so even a comment may earn a mark.
        return bool(answer.source.strip())
    # Half of a split function is a placeholder too, and the other half needs it.
    is_half = "NotImplementedError" not in answer.source and code.function_names(answer.source)
    return bool(is_half) or not _is_stub(master, answer.source)


def _is_stub(master: Master, source: str) -> bool:
    names = code.assigned_names(source)
    is_about_answers = any(names & slot.names for slot in master.answer_slots)
    return code.is_placeholder(source) and (is_about_answers or "NotImplementedError" in source)


def _own_text(master: Master, cell: Cell, slot: Slot | None) -> Cell:
    """The cell less what the task gave. A locked cell's names keep the task's values."""
    if not (slot.is_code if slot else cell.is_code):
        return Cell(_without_prose(master, cell.source), "markdown", attachments=cell.attachments)
    parts = code.statements(cell.source)
    own = [part for part in parts if code.fingerprint(part) not in master.given_statements]
    if slot is None:
        # A repeated line of the task, such as one that resets a table, may be meant.
        return Cell(cell.source if own or not parts else "")
    reserved = code.assigned_names(slot.cell.source)
    return Cell("\n".join(part for part in own if not code.assigned_names(part) & reserved))


def _without_prose(master: Master, text: str) -> str:
    lines = text.split("\n")
    kept = [line for line in lines if not line.strip() or line.strip() not in master.given_lines]
    return "\n".join(kept).strip("\n")


def _find_code_elsewhere(match: Match, slot: Slot) -> None:
    """An empty answer is filled by the first cell that sets its names."""
    if not slot.is_code or match.answer(slot):
        return
    unset = slot.names
    for piece in match.pieces:
        source = _as_code(match.master, piece.cell, slot) if piece.slot is None else ""
        if slot.is_answered_by(source) and code.assigned_names(source) & unset:
            unset -= code.assigned_names(source)
            piece.cell, piece.slot = Cell(source), slot
            kind = "elsewhere" if slot in match.present else "unlabelled"
            match.remarks.append(remark(kind, title=slot.title or slot.grade_id))


def _find_by_position(match: Match, slot: Slot) -> None:
    """What the teacher marks has no names to go by: take the text that stands in its place."""
    if not slot.is_graded or match.answer(slot):
        return
    slots = match.master.slots
    place = slots.index(slot)
    before = next((each for each in reversed(slots[:place]) if each in match.present), None)
    loose = [
        piece
        for piece in match.pieces
        if piece.slot is None and (piece.cell.is_code if slot.is_code else _is_prose(piece.cell))
    ]
    found = [piece for piece in loose if piece.anchor in (before, slot)]
    is_the_only_one = sum(each.is_graded for each in match.master.answer_slots) == 1
    if not found and is_the_only_one and not slot.is_code:
        found = [piece for piece in loose if _could_be_meant(match, slot, piece)]
    for piece in found:
        piece.cell, piece.slot = replace(piece.cell, cell_type=slot.cell.cell_type), slot
        match.remarks.append(remark("elsewhere", title=slot.title or slot.grade_id))


def _could_be_meant(match: Match, slot: Slot, piece: Piece) -> bool:
    slots = match.master.slots
    is_below = piece.anchor is not None and slots.index(piece.anchor) > slots.index(slot)
    return not piece.cell.is_code and (is_below or slot not in match.present)


def _is_prose(cell: Cell) -> bool:
    return not cell.is_code or not code.fingerprint(cell.source) or not code.parse(cell.source)
