"""Looking among a student's extra cells for an answer that is not in its own."""

import re
from dataclasses import replace

from regmetrics.grading import code
from regmetrics.grading.intake.cells import Cell
from regmetrics.grading.intake.own_text import as_code
from regmetrics.grading.intake.pieces import Match, Piece
from regmetrics.grading.masters import Kind, Slot

_SENTENCE = re.compile(r"(?:\b[^\W\d_]{1,20}[,.;:]? ){8}")


def find_code(match: Match, slot: Slot) -> None:
    """An empty answer takes the first cell that sets its names, and the attempts next to it."""
    if not slot.is_code or match.answer(slot):
        return
    unset, left_from = slot.names, []
    for piece in match.pieces:
        if piece.slot is not None:
            continue
        follows = piece.anchor in left_from
        source = as_code(match.master, piece.cell, slot)
        is_attempt = slot.is_answered_by(source) and _may_answer(match, piece, slot)
        is_in_time = follows or _place(match, piece.anchor) <= _place(match, slot)
        if is_attempt and (is_in_time or code.assigned_names(source) & unset):
            unset -= code.assigned_names(source)
            left_from.append(piece.anchor)
            piece.cell, piece.slot = Cell(source), slot
            match.note("elsewhere" if slot in match.present else "unlabelled", slot)
        if follows:
            # What came after the answer moves with it.
            piece.anchor = slot


def find_by_position(match: Match, slot: Slot) -> None:
    """What the teacher marks has no names to go by: take the text that stands in its place.

    Taking too much costs the teacher a glance, and taking too little costs the student the mark.
    """
    is_empty = not match.answer(slot)
    if not slot.is_graded or (slot.is_code and not is_empty):
        return
    loose = [
        piece
        for piece in match.pieces
        if piece.slot is None and (piece.cell.is_code if slot.is_code else _is_prose(piece.cell))
    ]
    above = [each for each in match.master.slots[: _place(match, slot)] if each in match.present]
    places = [slot, above[-1] if above else None] if is_empty else [slot]
    found = [piece for piece in loose if piece.anchor in places]
    is_the_only_one = sum(each.is_graded for each in match.master.answer_slots) == 1
    if is_empty and not found and is_the_only_one and not slot.is_code:
        found = [p for p in loose if not p.cell.is_code or _SENTENCE.search(p.cell.source)]
    for piece in found:
        piece.cell, piece.slot = replace(piece.cell, cell_type=slot.cell.cell_type), slot
        match.note("elsewhere" if is_empty else "several-cells", slot)


def _may_answer(match: Match, piece: Piece, slot: Slot) -> bool:
    """Other courses reuse names, so there a skipped question takes only a cell right beside it."""
    if match.master.is_judged or slot not in match.present:
        return True
    ahead = piece.next_anchor
    is_for_another = ahead is not None and ahead is not slot and ahead.kind is Kind.ANSWER
    return abs(_place(match, piece.anchor) - _place(match, slot)) <= 1 and not is_for_another


def _place(match: Match, slot: Slot | None) -> int:
    return match.master.slots.index(slot) if slot else -1


def _is_prose(cell: Cell) -> bool:
    """Markdown, or a sentence typed in a code cell: bare, as a comment or as a string."""
    is_program = cell.is_code and code.parse(cell.source) and code.fingerprint(cell.source)
    return not is_program or bool(_SENTENCE.search(cell.source))
