"""Which cell of the master each of a student's cells is."""

from collections import Counter
from dataclasses import replace

from regmetrics.kit import cell_code
from regmetrics.submissions.masters import Master, Slot, SlotKind, content_key
from regmetrics.submissions.matching import student_edits
from regmetrics.submissions.matching.matched_work import Match, Piece
from regmetrics.submissions.matching.misplaced_answers import find_by_position, find_code
from regmetrics.submissions.matching.saved_verdicts import said_right
from regmetrics.submissions.notebook_reader import Cell
from regmetrics.submissions.notes import Flagged, Noted, note


def match_cells(master: Master, cells: list[Cell]) -> Match:
    match = Match(master, said_right=said_right(master, cells))
    copies = Counter(cell.grade_id for cell in cells)
    anchor = None
    for cell in cells:
        slot = master.by_grade_id.get(cell.grade_id)
        if slot is None and student_edits.is_given_prose(cell):
            continue  # The teacher has since taken this text out of the master.
        if slot is None:
            slot = _without_a_label(match, cell, anchor)
        elif copies[cell.grade_id] > 1:
            slot = _by_what_it_answers(master, cell, slot)
        if slot:
            for piece in reversed(match.pieces):
                if piece.next_anchor:
                    break
                piece.next_anchor = slot
            anchor = slot
            match.present.add(slot)
        _take_own_work(match, cell, slot, anchor)
    for search in (find_code, find_by_position):
        for slot in master.answer_slots:
            search(match, slot)
    if any(
        slot.kind in (SlotKind.TEST, SlotKind.LOCKED) for slot in set(master.slots) - match.present
    ):
        match.notes.append(note(Noted.RESTORED))
    if _is_for_other_tasks(master, cells):
        # Its cells are bound to differ from the master's, which is then no news.
        match.notes = [note(Flagged.OTHER_CLASS)]
    return match


def _is_for_other_tasks(master: Master, cells: list[Cell]) -> bool:
    """Whether the notebook has another class's mark, or was released without this one's."""
    marked = [slot for slot in master.slots if cell_code.tasks_mark(slot.released)]
    if found := {cell_code.tasks_mark(cell.source) for cell in cells} - {""}:
        return found.isdisjoint(cell_code.tasks_mark(slot.released) for slot in marked)
    return any(
        cell.grade_id == slot.grade_id and student_edits.is_untouched(cell, slot)
        for slot in marked
        for cell in cells
    )


def _without_a_label(match: Match, cell: Cell, previous: Slot | None) -> Slot | None:
    master = match.master
    slot = master.by_cell_id.get(cell.id)
    if slot is None and (alike := master.by_content.get(content_key(cell.source, cell.is_code))):
        # Several stubs can read the same: take the next one.
        start = master.slots.index(previous) if previous else -1
        slot = next((each for each in alike if master.slots.index(each) > start), alike[0])
    if slot and slot.grade_id and not cell.grade_id:
        match.notes.append(note(Noted.UNLABELLED))
    return slot


def _by_what_it_answers(master: Master, cell: Cell, slot: Slot) -> Slot:
    """A copy of one answer's cell, rewritten to answer another, belongs to that other."""
    if slot.kind is not SlotKind.ANSWER or not slot.is_code or slot.is_answered_by(cell.source):
        return slot
    others = [each for each in master.answer_slots if each.is_answered_by(cell.source)]
    return others[0] if len(others) == 1 else slot


def _take_own_work(match: Match, cell: Cell, slot: Slot | None, anchor: Slot | None) -> None:
    master = match.master
    if slot and slot.kind is SlotKind.ANSWER:
        source = student_edits.as_code(master, cell, slot) if slot.is_code else cell.source
        answer = replace(cell, source=source, cell_type=slot.cell.cell_type)
        if not student_edits.is_filled(master, answer, slot):
            if cell.is_code and cell_code.fingerprint(source):
                match.left_blank.add(slot)
        elif slot.is_code and not cell.is_code:
            match.pieces.append(Piece(replace(cell, source=source), anchor, meant_for=slot))
        else:
            match.pieces.append(Piece(answer, anchor, slot))
            if cell.is_code != slot.is_code:
                match.note_repair(Noted.CELL_TYPE, slot)
    elif slot and slot.kind is SlotKind.EDITABLE and slot.is_code:
        match.pieces.append(Piece(replace(cell, cell_type="code"), anchor, slot))
    elif slot is None or not student_edits.is_untouched(cell, slot):
        own = student_edits.additions(master, cell, slot)
        if own.source.strip() and not (own.is_code and student_edits.is_stub(master, own.source)):
            match.pieces.append(Piece(own, anchor))
        if slot and slot.kind is not SlotKind.EDITABLE:
            match.notes.append(note(Noted.RESTORED))
