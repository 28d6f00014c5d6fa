"""The id of each upload's student, which stays the same from one assignment to the next."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, count

from regmetrics.kit.names import name_key
from regmetrics.lms.downloads.archive import System, Upload
from regmetrics.lms.grades.matching import is_of_group, match
from regmetrics.lms.grades.sheet import GradeSheet, Participant
from regmetrics.lms.import_log import Imported, ImportLog
from regmetrics.submissions.person_names import is_anonymous, words

Clues = dict[str, str]
"""What identifies a student, the surest first: "id", "email" and "name". Empty if unknown."""


def student_ids(
    record: ImportLog, uploads: list[Upload], sheet: GradeSheet | None
) -> dict[str, str]:
    """By the upload's key, in the latest assignment.

    Moodle numbers a student afresh in each assignment, so an earlier one is found by email
    address, or else by a name that nobody else is known to have.
    """
    here = _clues((record.uploads | {one.key: one for one in uploads}).values(), sheet)
    namesakes, with_email = _namesakes(here, sheet), set()
    known: dict[tuple[str, str], set[str]] = defaultdict(set)
    for name in record.assignments.keys() - {record.latest}:
        earlier, its_sheet = record.assignments[name].uploads, record.sheet(name)
        there = _clues(earlier.values(), its_sheet)
        namesakes |= _namesakes(there, its_sheet)
        for key, clues in there.items():
            for kind, value in clues.items():
                known[kind, value].add(earlier[key].student)
            if clues["email"]:
                with_email.add(earlier[key].student)

    ids = {key: one.student for key, one in record.uploads.items()}
    taken_here = set(ids.values())
    taken = {one.student for log in record.assignments.values() for one in log.uploads.values()}
    for upload in uploads:
        if upload.key in ids:
            continue
        clues = here[upload.key]
        by_id, by_email, by_name = (known[clue] if clue[1] else set() for clue in clues.items())
        if clues["name"] in namesakes:
            by_name = set()
        elif clues["email"]:
            by_name = by_name - with_email  # Another address is another person.
        found = (by_id or by_email or by_name) - taken_here
        ids[upload.key] = student = min(found) if len(found) == 1 else new_id(upload, taken)
        taken.add(student)
        taken_here.add(student)
    return ids


def _clues(uploads: Iterable[Upload | Imported], sheet: GradeSheet | None) -> dict[str, Clues]:
    uploads = list(uploads)
    rows = {up.key: one for one, up in match(sheet, uploads) if not is_of_group(one, up)}
    found = {}
    for upload in uploads:
        row = rows.get(upload.key)
        name = (row and row.name) or upload.name
        found[upload.key] = {
            # A number of Moodle's may be a group's in one assignment and a student's in another.
            "id": upload.key + (name_key(name) if upload.system is System.MOODLE else ""),
            "email": row.email if row else "",
            "name": "" if is_anonymous(name) else name_key(name),
        }
    return found


def _namesakes(uploads: dict[str, Clues], sheet: GradeSheet | None) -> set[str]:
    handing_in = Counter(clues["name"] for clues in uploads.values())
    listed = Counter(name_key(one.name) for one in (sheet.participants if sheet else []))
    return {name for name, times in (handing_in | listed).items() if times > 1}


def new_id(whose: Upload | Participant, taken: set[str]) -> str:
    """The system's number keeps namesakes apart."""
    name = "-".join(filter(str.isascii, words(whose.name)))[:60] or "participant"
    if whose.system is not System.OTHER and whose.number.isdigit():
        name += f"-{whose.number}"
    return next(one for one in chain([name], (f"{name}-{n}" for n in count(2))) if one not in taken)
