"""The list of students and grades that a school's system gives, whichever system it is."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from regmetrics.lms.downloads.archive import System, key_of
from regmetrics.spreadsheets import Row, Table


@dataclass(frozen=True)
class Status:
    """`held` says why the work does not count as handed in. None stands for "not said"."""

    held: str = ""
    seconds_late: float | None = None
    extension: datetime | None = None
    is_resubmitted: bool = False
    """Work came after the grade, which the times cannot show within one minute."""


@dataclass(frozen=True)
class Participant:
    """One row, with its times in UTC. Under anonymous marking `name` is empty."""

    system: System
    number: str
    name: str
    grade: str
    maximum: float
    row: Row
    email: str = ""
    group: str = ""
    comment: str = ""
    status: Status = field(default_factory=Status)
    handed_in: datetime | None = None
    graded_at: datetime | None = None
    is_locked: bool = False
    is_test_student: bool = False

    @property
    def key(self) -> str:
        return key_of(self.system, self.number)

    @property
    def is_saved_since_hand_in(self) -> bool:
        """Opening the grader, or adding a feedback file, gives the grade the hand-in's own time."""
        return bool(self.graded_at and self.handed_in and self.graded_at > self.handed_in)


@dataclass(frozen=True)
class GradeSheet:
    system: System
    table: Table
    participants: list[Participant]

    def label(self, participant: Participant) -> str:
        """Namesakes carry their number, to tell them apart."""
        if not participant.name:
            return f"Participant {participant.number}"
        is_shared = self._names[participant.name] > 1
        return f"{participant.name} ({participant.number})" if is_shared else participant.name

    @cached_property
    def _names(self) -> Counter[str]:
        return Counter(participant.name for participant in self.participants)


def read_number(text: str) -> float | None:
    """With a decimal point or comma. Where there are both, the first marks the thousands."""
    text = re.sub(r"^([0-9]{1,3})[.,]([0-9]{3}[.,])", r"\1\2", text).replace(",", ".")
    return float(text) if re.fullmatch(r"[0-9]{1,18}(\.[0-9]+)?(E\+?[0-9]{1,2})?", text) else None
