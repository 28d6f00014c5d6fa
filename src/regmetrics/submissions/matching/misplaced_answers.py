"""Looking among a student's extra cells for an answer that is not in its own."""

import re
from dataclasses import replace

from regmetrics.kit import cell_code
from regmetrics.submissions.masters import Slot, SlotKind
from regmetrics.submissions.matching.matched_work import Match, Piece
from regmetrics.submissions.matching.student_edits import as_code
from regmetrics.submissions.notebook_reader import Cell
from regmetrics.submissions.notes import Noted

_SENTENCE = re.compile(r"(?:\b[^\W\d_]{1,20}[,.;:]? ){3}")


def find_code(match: Match, slot: Slot) -> None:
    """Code comes before text: a Raw cell beside an answer in code is an old attempt."""
    if not slot.is_code:
        return
    _take_attempts(match, slot, is_code=True)
    _take_retyped(match, slot)
    _take_attempts(match, slot, is_code=False)


def _take_retyped(match: Match, slot: Slot) -> None:
    """Take the answer's own cells that a stray key made text, if they add to those in code."""
    in_code = match.answer(slot)
    unset = slot.names.difference(*(cell_code.assigned_names(cell.source) for cell in in_code))
    for piece in match.pieces:
        if piece.meant_for is not slot or piece.slot:
            continue
        source = piece.cell.source
        is_second_half = source.startswith((" ", "\t")) and not slot.is_answered_by(source)
        if not in_code or is_second_half or cell_code.assigned_names(source) & unset:
            piece.cell, piece.slot = Cell(source), slot
            match.note_repair(Noted.CELL_TYPE, slot)


def _take_attempts(match: Match, slot: Slot, is_code: bool) -> None:
    """An empty answer takes the first cell that sets its names, and the attempts next to it."""
    if match.answer(slot):
        return
    unset, left_from = slot.names, []
    for piece in match.pieces:
        if piece.slot or piece.meant_for or piece.cell.is_code != is_code:
            continue
        follows = piece.anchor in left_from
        source = as_code(match.master, piece.cell, slot)
        is_attempt = slot.is_answered_by(source) and _may_answer(match, piece, slot)
        is_in_time = follows or _place(match, piece.anchor) <= _place(match, slot)
        if is_attempt and (is_in_time or cell_code.assigned_names(source) & unset):
            unset -= cell_code.assigned_names(source)
            left_from.append(piece.anchor)
            piece.cell, piece.slot = Cell(source), slot
            match.note_repair(Noted.ELSEWHERE if slot in match.present else Noted.UNLABELLED, slot)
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
    loose = [piece for piece in match.pieces if not (piece.slot or piece.meant_for)]
    fitting = [p for p in loose if (p.cell.is_code if slot.is_code else not _is_program(p.cell))]
    above = [each for each in match.master.slots[: _place(match, slot)] if each in match.present]
    places = [slot, above[-1] if above else None] if is_empty else [slot]
    found = [piece for piece in fitting if piece.anchor in places]
    is_the_only_one = sum(each.is_graded for each in match.master.answer_slots) == 1
    if is_empty and not found and is_the_only_one and not slot.is_code:
        found = [p for p in loose if _could_be_the_text(match, p, slot)]
    for piece in found:
        answer = replace(piece, cell=replace(piece.cell, cell_type=slot.cell.cell_type), slot=slot)
        position = match.pieces.index(piece)
        # A program that holds the text may be needed by other answers too.
        is_kept = not slot.is_code and _is_program(piece.cell)
        match.pieces[position : position + 1] = [piece, answer] if is_kept else [answer]
        match.note_repair(Noted.ELSEWHERE if is_empty else Noted.SEVERAL_CELLS, slot)


def _could_be_the_text(match: Match, piece: Piece, slot: Slot) -> bool:
    """Any Markdown, or a sentence in a comment or a string further down."""
    is_below = _place(match, piece.anchor) >= _place(match, slot) - 1
    return not piece.cell.is_code or (is_below and bool(_SENTENCE.search(piece.cell.source)))


def _may_answer(match: Match, piece: Piece, slot: Slot) -> bool:
    """Other courses reuse names, so there a skipped question takes only a cell right beside it."""
    if match.master.is_judged or slot not in match.present:
        return True
    ahead = piece.next_anchor
    is_for_another = ahead is not None and ahead is not slot and ahead.kind is SlotKind.ANSWER
    return abs(_place(match, piece.anchor) - _place(match, slot)) <= 1 and not is_for_another


def _place(match: Match, slot: Slot | None) -> int:
    return match.master.slots.index(slot) if slot else -1


def _is_program(cell: Cell) -> bool:
    return bool(
        cell.is_code and cell_code.parse(cell.source) and cell_code.fingerprint(cell.source)
    )
