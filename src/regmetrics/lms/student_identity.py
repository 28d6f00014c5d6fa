"""The id of each upload's student, which stays the same from one assignment to the next."""

from collections import Counter, defaultdict
from collections.abc import Container
from itertools import chain, count

from regmetrics.kit.names import name_key
from regmetrics.lms.downloads.uploads import OTHER, StudentUpload
from regmetrics.lms.grades.sheet import GradeSheet, Participant, match
from regmetrics.lms.import_log import ImportLog
from regmetrics.lms.systems import numbers_each_assignment
from regmetrics.submissions.person_names import is_anonymous, words

Clues = dict[str, str]
"""What identifies a student, the surest first: "id", "email" and "name". Empty if unknown."""


def give_student_ids(log: ImportLog, sheet: GradeSheet | None) -> None:
    """To the uploads of the latest assignment that have none.

    Moodle numbers a student afresh in each assignment, so an earlier one is found by email
    address, or else by a name that nobody else is known to have.
    """
    here, namesakes = _clues(log.uploads, sheet)
    known: dict[tuple[str, str], set[str]] = defaultdict(set)
    with_email = set()
    for name in log.assignments.keys() - {log.latest}:
        earlier = log.of(name).uploads
        there, its_namesakes = _clues(earlier, log.sheet(name))
        namesakes |= its_namesakes
        with_email |= {earlier[key].student for key in there if there[key]["email"]}
        for key, clues in there.items():
            for clue in clues.items():
                known[clue].add(earlier[key].student)

    taken_here = {one.student for one in log.uploads.values()}
    taken = {one.student for each in log.assignments.values() for one in each.uploads.values()}
    for upload in (one for one in log.uploads.values() if not one.student):
        clues = here[upload.key]
        by_id, by_email, by_name = (known[clue] if clue[1] else set() for clue in clues.items())
        if clues["name"] in namesakes:
            by_name = set()
        elif clues["email"]:
            by_name = by_name - with_email  # Another address is another person.
        found = (by_id or by_email or by_name) - taken_here
        upload.student = min(found) if len(found) == 1 else new_id(upload, taken)
        taken.add(upload.student)
        taken_here.add(upload.student)


def _clues(
    uploads: dict[str, StudentUpload], sheet: GradeSheet | None
) -> tuple[dict[str, Clues], set[str]]:
    """Each upload's clues by its key, and the names that several people have."""
    rows = {up.key: one for one, up in match(sheet, uploads.values()) if not one.is_in_group(up)}
    found = {}
    for key, upload in uploads.items():
        row = rows.get(key)
        name = (row and row.name) or upload.name
        found[key] = {
            # A number of Moodle's may be a group's in one assignment and a student's in another.
            "id": key + (name_key(name) if numbers_each_assignment(upload.system) else ""),
            "email": row.email if row else "",
            "name": "" if is_anonymous(name) else name_key(name),
        }
    handing_in = Counter(clues["name"] for clues in found.values())
    listed = Counter(name_key(one.name) for one in (sheet.participants if sheet else []))
    return found, {name for name, times in (handing_in | listed).items() if times > 1}


def first_listed(log: ImportLog, sheet: GradeSheet) -> dict[str, Participant]:
    """By key, each student's row in the first sheet to list them: one id for the always absent."""

    def clue(its_sheet: GradeSheet, one: Participant) -> str:
        # A label has the number too where the name is missing or shared.
        return one.email or name_key(its_sheet.label(one))

    sheets = [each for name in log.assignments if (each := log.sheet(name))]
    first = {clue(each, one): one for each in reversed(sheets) for one in each.participants}
    return {one.key: first.get(clue(sheet, one), one) for one in sheet.participants}


def new_id(whose: StudentUpload | Participant, taken: Container[str]) -> str:
    """The system's number keeps namesakes apart."""
    name = "-".join(filter(str.isascii, words(whose.name)))[:60] or "participant"
    if whose.system != OTHER and whose.number.isdigit():
        name += f"-{whose.number}"
    return next(one for one in chain([name], (f"{name}-{n}" for n in count(2))) if one not in taken)
