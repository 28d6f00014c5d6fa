"""The teacher's two rounds: collecting the hand-ins, and handing the feedback back."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from regmetrics.classroom.deadlines import Deadlines
from regmetrics.classroom.folder import TIMESTAMP, ClassFolder
from regmetrics.course.secrecy.gate import Gate
from regmetrics.errors import UserError
from regmetrics.hub.service.exchange.boxes import Box, Exchange, now, read_note, time_of

if TYPE_CHECKING:
    from regmetrics.marks.results import AssignmentResults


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
    """Hand back the feedback with the marks as they stand, grading nothing. Returns to how many."""
    from regmetrics.reports.feedback import pages_to_return
    from regmetrics.workflow import publish_marks

    exchange, reached = Exchange(folder.root), set()
    if not exchange.root.is_dir():
        raise UserError(f"{folder.root} has no Hub; its feedback is in feedback/.")
    boxes = [box for box in exchange.boxes() if student in (None, box.student)]
    if student and not boxes:
        raise UserError(f"The Hub has no student with the username {student}.")
    names, gate = folder.require_assignments(assignment), Gate(folder)
    with folder.lock():
        if not (graded := publish_marks(folder)):
            raise UserError("There is no feedback to return yet; collect and grade first.")
        for results in (each for each in graded if each.name in names):
            held = held_back(results)
            for box in boxes:
                written = folder.path("feedback", box.student, results.name)
                if box.student in held:
                    print(f"Held back: {box.student} changed a marked answer in {results.name}.")
                elif pages := pages_to_return(gate, written):
                    box.give_feedback(results.name, pages, read_note(written / TIMESTAMP))
                    reached.add(box.student)
    return len(reached)


def held_back(results: "AssignmentResults") -> dict[str, str]:
    """The names, by id, of those who changed an answer after its mark, until it is marked again."""
    return {
        one.student: one.name
        for one in results.submissions
        if any(each.earlier_mark for notebook in one.notebooks for each in notebook.exercises)
    }


def graded_digest(results: "AssignmentResults") -> str:
    """It changes when other work is graded, and not when the teacher gives a mark."""
    graded = sorted((one.student, str(one.handed_in_at)) for one in results.submissions)
    return hashlib.sha256(repr(graded).encode()).hexdigest()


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
    _excuse_extra_time(folder, box, hand_in)
    box.note_collected(hand_in)


def _excuse_extra_time(folder: ClassFolder, box: Box, hand_in: Path) -> None:
    """Work done in time that the teacher gave is not late, whatever the exam's due date."""
    exam, student, time = hand_in.parent.name, box.student, time_of(hand_in)
    if box.exchange.opening(exam, is_exam=True).is_on_a_clock(student):
        deadlines = Deadlines.load(folder, exam)
        deadlines.extensions[student] = max(time, deadlines.extensions.get(student, time))
        deadlines.save(folder, exam)
