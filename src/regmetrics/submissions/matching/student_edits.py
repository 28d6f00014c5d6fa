"""Telling what a student wrote in a cell from what the task gave."""

import re

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from regmetrics.kit import cell_code
from regmetrics.submissions.masters import DISPLAY_TAG, Master, Slot, SlotKind
from regmetrics.submissions.notebook_reader import Cell

# The keys 1 to 6 turn a cell into a Markdown heading.
_MARKUP = re.compile(r"\A#{1,6} |^```\w*$", re.MULTILINE)


def as_code(master: Master, cell: Cell, slot: Slot) -> str:
    """The code in a cell that a stray key turned into text, or merged with the task's prose."""
    if cell.is_code and cell_code.parse(cell.source):
        return cell.source
    readings = [cell.source, _without_prose(master, cell.source), _MARKUP.sub("", cell.source)]
    return next((text for text in readings if slot.is_answered_by(text)), cell.source)


def is_untouched(cell: Cell, slot: Slot) -> bool:
    """nbgrader's checksum also knows a cell released in another language, or before a mend."""
    return cell.source.strip() == slot.released.strip() or _is_as_released(
        cell, slot.cell.cell_type
    )


def is_given_prose(cell: Cell) -> bool:
    """Whether this is a text that came with a release, just as it came."""
    return cell.cell_type == "markdown" and _is_as_released(cell, cell.cell_type)


def _is_as_released(cell: Cell, cell_type: str) -> bool:
    as_released = NotebookNode(
        source=cell.source,
        cell_type=cell_type,
        metadata=NotebookNode(nbgrader=cell.labels),
    )
    try:
        return bool(compute_checksum(as_released) == cell.labels["checksum"])
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        return False


def is_filled(master: Master, answer: Cell, slot: Slot) -> bool:
    if is_untouched(answer, slot):
        return False
    if not slot.is_code:
        return bool({line.strip() for line in answer.source.split("\n")} - {"", *slot.lines})
    if slot.is_graded:
        # The teacher reads this one, so even a comment may earn a mark.
        return bool(answer.source.strip())
    # Half of a split function is a placeholder too, and the other half needs it.
    is_half = "NotImplementedError" not in answer.source and cell_code.function_names(answer.source)
    return bool(is_half) or not is_stub(master, answer.source)


def is_stub(master: Master, source: str) -> bool:
    if not cell_code.is_placeholder(source):
        return False
    names = cell_code.assigned_names(source)
    has_given_blank = any(names & cell_code.assigned_names(s.released) for s in master.answer_slots)
    return has_given_blank or "NotImplementedError" in source


def additions(master: Master, cell: Cell, slot: Slot | None) -> Cell:
    """The cell less what the task gave."""
    if not (slot.is_code if slot else cell.is_code):
        return Cell(_without_prose(master, cell.source), "markdown", attachments=cell.attachments)
    if slot is None:
        return Cell(cell.source)
    parts = cell_code.statements(cell.source)
    added = [part for part in parts if cell_code.fingerprint(part) not in slot.statements]
    if not master.is_judged:
        # Tests that run beside the student's code need the task's own values.
        reserved = cell_code.assigned_names(slot.cell.source)
        added = [part for part in added if not cell_code.assigned_names(part) & reserved]
    elif added and slot.kind is SlotKind.LOCKED and DISPLAY_TAG not in slot.tags:
        # The given lines below an added one may build on it.
        added = parts[parts.index(added[0]) :]
    return Cell("\n".join(added))


def _without_prose(master: Master, text: str) -> str:
    lines = text.split("\n")
    kept = [line for line in lines if not line.strip() or line.strip() not in master.given_lines]
    return "\n".join(kept).strip("\n")
