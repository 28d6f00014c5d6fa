"""Until when an assignment takes hand-ins, for the class and for each student."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

import msgspec

# The closing time of whatever stays open until the teacher closes it.
NEVER = datetime(9000, 1, 1)
LONG_AGO = datetime(2000, 1, 1)


def utc_now() -> datetime:
    """With no zone, as nbgrader keeps times."""
    return datetime.now(UTC).replace(tzinfo=None)


class Opening(msgspec.Struct):
    """It holds only times, so nothing need be running, or written, for an exam to close.

    `closes` is None until it is first opened. `extra` time follows the class's closing, and an
    `own` time takes its place. `version` counts the changes, so that a form is obeyed only once.
    An exam left open by format 2 noted nobody as having it, so `anyone_may_have_it`, until a
    look in their server at the close shows that they never had it.
    """

    closes: datetime | None = None
    extra: dict[str, timedelta] = {}
    own: dict[str, datetime] = {}
    version: int = 0
    anyone_may_have_it: bool = False
    was_timed: bool = False

    def closes_for(self, student: str = "") -> datetime | None:
        """With no student, the class's."""
        extra = self.extra.get(student, timedelta())
        return self.own.get(student) or (self.closes and self.closes + extra)

    def is_on_a_clock(self, student: str) -> bool:
        """Whether the teacher gave them minutes. Work done in those is not late."""
        return self.was_timed or student in self.extra or student in self.own

    def is_open(self, student: str = "") -> bool:
        return utc_now() < (self.closes_for(student) or LONG_AGO)

    def time_left(self, student: str = "") -> timedelta | None:
        """None if it is closed, or open with no set time."""
        closes, now = self.closes_for(student), utc_now()
        return closes - now if closes and now < closes < NEVER else None

    def open(self, length: timedelta | None, but_not_for: Iterable[str] = ()) -> None:
        closes = utc_now() + length if length else NEVER
        shut = {each: self.closes_for(each) or LONG_AGO for each in but_not_for}
        self.own = {each: time for each, time in self.own.items() if time > closes} | shut
        self.closes = closes
        self.was_timed |= bool(length)

    def give_time(self, length: timedelta, student: str = "") -> None:
        """On top of the time that is left or, if it has closed, from now."""
        if not student:
            self.closes = max(self.closes or LONG_AGO, utc_now()) + length
        elif student not in self.own and (not self.closes or self.is_open(student)):
            self.extra[student] = self.extra.get(student, timedelta()) + length
        else:
            self.own[student] = max(self.own.get(student, LONG_AGO), utc_now()) + length

    def can_take_back(self, student: str) -> bool:
        """Only before the extra time has begun, so that no work that was done in it is lost."""
        is_ahead = self.is_open() or not self.closes
        return is_ahead and student in self.extra and student not in self.own

    def take_back(self, student: str) -> None:
        if self.can_take_back(student):
            del self.extra[student]

    def close(self, student: str = "") -> None:
        """The class's closing leaves each student the more time that they were given."""
        if student and self.is_open(student):
            self.own[student] = utc_now()
        elif not student and self.is_open():
            self.closes = utc_now()
