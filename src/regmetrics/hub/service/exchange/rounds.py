"""The teacher's two rounds: collecting the hand-ins, and handing the feedback back."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from regmetrics.classroom.folder import TIMESTAMP, ClassFolder
from regmetrics.course.secrecy.gate import Gate
from regmetrics.errors import UserError
from regmetrics.hub.service.exchange.boxes import Box, Exchange, now, read_note


@contextmanager
def collected(folder: ClassFolder) -> Iterator[None]:
    """Around grading: if the class has a Hub, first bring in what has been handed in there."""
    exchange = Exchange(folder.root)
    if exchange.root.is_dir() and (count := collect(folder)):
        print(f"New hand-ins collected from the Hub: {count}", flush=True)
    yield
    for box, hand_in in _latest(exchange):
        if box.is_emptier(hand_in):
            print(
                f"The last hand-in of {box.student} lacks answers that an earlier one has; "
                f"they are all in {hand_in.parent}"
            )


def collect(folder: ClassFolder) -> int:
    """Copy each student's latest hand-in to submitted/, once. Returns how many were new."""
    with folder.lock():
        waiting = [
            (box, hand_in)
            for box, hand_in in _latest(Exchange(folder.root))
            if hand_in.name != box.collected(hand_in.parent.name)
        ]
        for box, hand_in in waiting:
            _collect(folder, box, hand_in)
    return len(waiting)


def return_feedback(folder: ClassFolder, student: str | None, assignment: str | None) -> int:
    """Carry the teacher's marks into the feedback and hand it back. Returns to how many."""
    from regmetrics.workflow import grade_and_report

    exchange = Exchange(folder.root)
    if not exchange.root.is_dir():
        raise UserError(f"{folder.root} has no Hub; its feedback is in feedback/.")
    if student and student not in [box.student for box in exchange.boxes()]:
        raise UserError(f"The Hub has no student with the username {student}.")
    folder.require_assignments(assignment)
    if not any(map(folder.students, folder.assignments())):
        raise UserError("There is no feedback to return yet; collect and grade first.")
    with folder.lock():
        grade_and_report(folder)
        return hand_back(folder, student, assignment)


def hand_back(folder: ClassFolder, student: str | None, assignment: str | None) -> int:
    """Let students read their pages in feedback/, as they are now. Returns how many can."""
    from regmetrics.reports.feedback import pages_to_return

    reached, gate = set(), Gate(folder)
    boxes = [box for box in Exchange(folder.root).boxes() if student in (None, box.student)]
    with folder.lock():
        for name in [assignment] if assignment else folder.assignments():
            for box in boxes:
                if pages := pages_to_return(gate, folder.path("feedback", box.student, name)):
                    box.give_feedback(name, pages)
                    reached.add(box.student)
    return len(reached)


def _latest(exchange: Exchange) -> list[tuple[Box, Path]]:
    return [(box, box.hand_ins(name)[-1]) for box in exchange.boxes() for name in box.assignments()]


def _collect(folder: ClassFolder, box: Box, hand_in: Path) -> None:
    """The note is written last, so a collection that is interrupted is simply made again."""
    assignment = hand_in.parent.name
    submitted = folder.path("submitted", box.student, assignment)
    with box.exchange.scratch() as scratch:
        draft = shutil.copytree(hand_in, scratch / "new")
        if submitted.exists():
            # What the teacher put there by hand has no other copy.
            stamp = read_note(submitted / TIMESTAMP)
            is_ours = stamp in [kept.name for kept in box.hand_ins(assignment)]
            kept = folder.root / "hub" / "replaced" / box.student / assignment / now()
            shutil.move(submitted, scratch / "old" if is_ours else kept)
        submitted.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, submitted)
    box.note_collected(hand_in)
