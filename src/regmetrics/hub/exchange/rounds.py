"""The teacher's two rounds: collecting the hand-ins, and handing the feedback back."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from regmetrics.course.class_folder import ClassFolder
from regmetrics.errors import UserError
from regmetrics.hub.exchange.store import TIMESTAMP_FILE, Box, Store, now
from regmetrics.hub.machine.tools import match_owner


@contextmanager
def collected(folder: ClassFolder) -> Iterator[None]:
    """Around grading: if the class has a Hub, first bring in what has been handed in there."""
    if not Store.of_class(folder.root).root.is_dir():
        yield
        return
    try:
        if count := collect(folder):
            print(f"New hand-ins collected from the Hub: {count}", flush=True)
        yield
    finally:
        match_owner(folder.root)


def collect(folder: ClassFolder) -> int:
    """Copy each student's latest hand-in to submitted/, once. Returns how many were new."""
    store = Store.of_class(folder.root)
    with folder.lock():
        waiting = [(box, hand_in) for box in store.boxes() for hand_in in uncollected(box)]
        for box, hand_in in waiting:
            _collect(folder, store, box, hand_in)
    return len(waiting)


def uncollected(box: Box) -> list[Path]:
    latest = {hand_in.parent.name: hand_in for hand_in in box.hand_ins()}
    return [path for name, path in latest.items() if path.name != _read(_receipt(box, name))]


def return_feedback(folder: ClassFolder, student: str | None = None) -> int:
    """Carry the teacher's marks into the feedback and hand it back. Returns to how many."""
    from regmetrics.workflow import grade_and_report

    store = Store.of_class(folder.root)
    if not store.root.is_dir():
        raise UserError(f"{folder.root} has no Hub; its feedback is in feedback/.")
    boxes = [box for box in store.boxes() if student in (None, box.student)]
    if not boxes:
        raise UserError(f"The Hub has no student with the username {student}.")
    if not any(map(folder.students, folder.assignments())):
        raise UserError("There is no feedback to return yet; collect and grade first.")
    try:
        with folder.lock():
            grade_and_report(folder)
            return sum(_hand_back(folder, store, box) for box in boxes)
    finally:
        match_owner(folder.root)


def _collect(folder: ClassFolder, store: Store, box: Box, hand_in: Path) -> None:
    assignment = hand_in.parent.name
    submitted, receipt = (
        folder.path("submitted", box.student, assignment),
        _receipt(box, assignment),
    )
    with tempfile.TemporaryDirectory(dir=store.root) as scratch:
        draft = shutil.copytree(hand_in, Path(scratch, "new"))
        if submitted.exists():
            # What the teacher put there by hand has no other copy.
            is_ours = receipt.exists() and _read(submitted / TIMESTAMP_FILE) == _read(receipt)
            kept = folder.root / "hub" / "replaced" / box.student / assignment / now()
            shutil.move(submitted, Path(scratch, "old") if is_ours else kept)
        submitted.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, submitted)
    receipt.parent.mkdir(exist_ok=True)
    receipt.write_text(hand_in.name, encoding="utf-8")


def _hand_back(folder: ClassFolder, store: Store, box: Box) -> bool:
    has_feedback = False
    for assignment in folder.assignments():
        feedback = folder.path("feedback", box.student, assignment)
        if pages := {page.name: page.read_bytes() for page in feedback.glob("*.html")}:
            # It is listed beside the hand-in that was graded.
            graded = _read(_receipt(box, assignment)) or "feedback"
            store.publish(pages, box.root / "feedback" / assignment / graded)
            has_feedback = True
    return has_feedback


def _receipt(box: Box, assignment: str) -> Path:
    return box.root / "collected" / assignment


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip() if path.is_file() else ""
