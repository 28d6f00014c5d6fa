"""The list of students and grades that a school's system gives, whichever system it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from math import floor

from regmetrics.kit.names import name_key
from regmetrics.lms.downloads.uploads import StudentUpload, key_of
from regmetrics.reports.formats import rounded
from regmetrics.spreadsheets import Row, Spreadsheet
from regmetrics.submissions.person_names import is_anonymous, share_a_word


@dataclass(frozen=True)
class Participant:
    """One row, with its times in UTC, and None where it does not say.

    Under anonymous marking `name` is empty.
    """

    system: str
    number: str
    name: str
    grade: str
    maximum: float
    row: Row
    email: str = ""
    group: str = ""
    comment: str = ""
    held: str = ""
    """Why the work does not count as handed in, as with a draft."""
    handed_in: datetime | None = None
    seconds_late: float | None = None
    extension: datetime | None = None
    graded_at: datetime | None = None
    is_resubmitted: bool = False
    """Work came after the grade, which the times cannot show within one minute."""
    is_locked: bool = False
    is_test_student: bool = False

    @property
    def key(self) -> str:
        return key_of(self.system, self.number)

    @property
    def points(self) -> float | None:
        """The grade, if it is a number."""
        return read_number(self.grade)

    @property
    def is_saved_since_hand_in(self) -> bool:
        """Opening the grader, or adding a feedback file, gives the grade the hand-in's own time."""
        return bool(self.graded_at and self.handed_in and self.graded_at > self.handed_in)

    def scaled(self, score: float, out_of: float) -> float:
        """Moodle silently skips a grade above the maximum, as extra credit could give."""
        most = floor(round(self.maximum * 100, 6)) / 100
        return min(rounded(self.maximum * score / out_of), most)

    def has_newer_work(self, than: StudentUpload) -> bool:
        return bool(self.handed_in and than.handed_in and self.handed_in > than.handed_in)

    def is_in_group(self, upload: StudentUpload) -> bool:
        """Whether the upload is that of their group, and not their own."""
        return bool(self.group) and name_key(upload.name) == name_key(self.group)

    def has_another_name(self, upload: StudentUpload) -> bool:
        """Moodle drops characters from file names and may reorder a name, so one word is enough."""
        is_unnamed = is_anonymous(self.name) or is_anonymous(upload.name)
        return not (is_unnamed or self.is_in_group(upload) or share_a_word(self.name, upload.name))


@dataclass(frozen=True)
class GradeSheet:
    system: str
    table: Spreadsheet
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


def match(
    sheet: GradeSheet | None, uploads: Iterable[StudentUpload]
) -> list[tuple[Participant, StudentUpload]]:
    """Each row with its upload: by number, or by name where a group's upload has its own."""
    if sheet is None:
        return []
    groups = {name_key(one.group) for one in sheet.participants} - {""}
    by_group, by_key, pairs = defaultdict(list), {}, []
    for upload in uploads:
        if upload.system == sheet.system and name_key(upload.name) in groups:
            by_group[name_key(upload.name)].append(upload)
        else:
            by_key[upload.key] = upload
    for participant in sheet.participants:
        group = name_key(participant.group)
        of_group, own = by_group[group], by_key.get(participant.key)
        if len(of_group) > 1:
            of_group = [upload for upload in of_group if upload.name == participant.group]
        if len(of_group) == 1:
            pairs.append((participant, of_group[0]))
        # Up to Moodle 4.0 each member has an upload, named "Group-Full Name". Any other upload
        # with a member's number is another group's.
        elif own and name_key(own.name).startswith(group):
            pairs.append((participant, own))
    return pairs


def table_digest(table: Spreadsheet) -> str:
    """Stands for what a table says, however a spreadsheet has saved or sorted it."""

    def plain(cell: str) -> str:
        return name_key(cell) if (number := read_number(cell.strip())) is None else f"{number:.2f}"

    rows = [table.header, *(row.cells for row in table.rows)]
    said = sorted(list(filter(None, map(plain, cells))) for cells in rows)
    return sha256(ascii(said).encode()).hexdigest()[:16]


def read_number(text: str) -> float | None:
    """With a decimal point or comma. Where there are both, the first marks the thousands."""
    text = re.sub(r"^([0-9]{1,3})[.,]([0-9]{3}[.,])", r"\1\2", text).replace(",", ".")
    return float(text) if re.fullmatch(r"[0-9]{1,18}(\.[0-9]+)?(E\+?[0-9]{1,2})?", text) else None
