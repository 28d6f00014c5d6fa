"""Where a student stands in an assignment. Their own page and the teacher's all show this."""

from datetime import datetime
from pathlib import Path

from regmetrics.classroom.folder import TIMESTAMP
from regmetrics.hub.service.exchange.boxes import SET_ASIDE, Box, read_note, time_of
from regmetrics.hub.service.state import ServiceState
from regmetrics.kit.language import N_


class Receipt:
    def __init__(self, box: Box, hand_in: Path, due: datetime | None) -> None:
        self.hand_in, self.time = hand_in, time_of(hand_in)
        self.is_late = bool(due and self.time > due)
        self.is_emptier = box.is_emptier(hand_in)

    @property
    def files(self) -> list[str]:
        paths = (path for path in self.hand_in.rglob("*") if path.is_file())
        names = (path.relative_to(self.hand_in).as_posix() for path in paths)
        return sorted(name for name in names if name != TIMESTAMP)


class Standing:
    """`latest` is the receipt of the hand-in that counts, if there is one.

    `is_uncollected` work may still be in their server, for an exam that is open or has closed.
    """

    def __init__(self, state: ServiceState, student: str, assignment: str) -> None:
        self.student, self.assignment, self.name = student, assignment, state.name_of(student)
        self.has_left = state.has_left(student)
        self._box = state.exchange.box(student)
        self.is_exam, self.opening = assignment in state.offer.exams, state.opening(assignment)
        self.due = None if self.opening.is_on_a_clock(student) else state.due(student, assignment)
        self.is_open, self.time_left = (
            self.opening.is_open(student),
            self.opening.time_left(student),
        )
        self.seat, self.set_aside = (
            self._box.seat(assignment),
            self._box.only(SET_ASIDE, assignment),
        )
        self.is_uncollected = self.is_exam and state.awaits_collection(
            self._box, assignment, self.opening
        )
        self.is_out_of_reach = self.is_uncollected and not state.hub.can_reach(self._box)
        self._hand_ins = self._box.hand_ins(assignment)
        self.latest = Receipt(self._box, self._hand_ins[-1], self.due) if self._hand_ins else None
        self.feedback = self._box.feedback(assignment)
        graded = read_note(state.folder.path("feedback", student, assignment) / TIMESTAMP)
        self.awaits_grading = bool(self.latest and self.latest.hand_in.name != graded)

    @property
    def receipts(self) -> list[Receipt]:
        """The newest first."""
        return [Receipt(self._box, hand_in, self.due) for hand_in in reversed(self._hand_ins)]

    @property
    def stage(self) -> str:
        if self.has_left:
            return N_("Has left the class")
        if not self.latest:
            has_it = self.seat if self.is_exam else self._box.delivered()
            return N_("Started") if has_it else N_("Not started")
        if self.awaits_grading:
            return N_("Handed in")
        is_returned = self.feedback and self.feedback.name == self.latest.hand_in.name
        return N_("Feedback returned") if is_returned else N_("Graded")
