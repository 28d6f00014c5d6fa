"""The id of each upload's student, which stays the same from one assignment to the next."""

from collections import Counter, defaultdict
from itertools import chain, count

from regmetrics.kit.names import name_key
from regmetrics.lms.archive import System, Upload
from regmetrics.lms.grade_sheet import GradeSheet
from regmetrics.lms.import_log import Record
from regmetrics.lms.matching import AnyUpload, is_of_group, match
from regmetrics.lms.person_names import is_anonymous, words

Clue = tuple[str, ...]


def student_ids(record: Record, uploads: list[Upload], sheet: GradeSheet | None) -> dict[str, str]:
    """By the upload's key, in the latest assignment.

    Moodle numbers a student afresh in each assignment, so an earlier one is found by email
    address, or else by a name that nobody else is known to have.
    """
    known: dict[Clue, set[str]] = defaultdict(set)
    shared = _shared_names([*(record.uploads | {one.key: one for one in uploads}).values()], sheet)
    with_email = set()
    for name, log in record.assignments.items():
        if name != record.latest:
            earlier, its_sheet = list(log.uploads.values()), record.sheet(name)
            shared |= _shared_names(earlier, its_sheet)
            emails = _emails(earlier, its_sheet)
            with_email |= {log.uploads[key].student for key in emails}
            for one in earlier:
                for clue in _clues(one, emails):
                    known[clue].add(one.student)

    ids = {key: one.student for key, one in record.uploads.items()}
    taken_here = set(ids.values())
    taken = {one.student for log in record.assignments.values() for one in log.uploads.values()}
    emails = _emails(uploads, sheet)
    for upload in uploads:
        if upload.key in ids:
            continue
        by_key, by_email, by_name = (known[clue] for clue in _clues(upload, emails))
        if is_anonymous(upload.name) or name_key(upload.name) in shared:
            by_name = set()
        if upload.key in emails:
            by_name = by_name - with_email  # Another address is another person.
        else:
            by_email = set()
        found = (by_key or by_email or by_name) - taken_here
        ids[upload.key] = min(found) if len(found) == 1 else _new_id(upload, taken)
        taken.add(ids[upload.key])
        taken_here.add(ids[upload.key])
    return ids


def _clues(upload: AnyUpload, emails: dict[str, str]) -> list[Clue]:
    name = name_key(upload.name)
    # A number of Moodle's may be a group's in one assignment and a student's in another.
    key = ("key", upload.key, name if upload.system is System.MOODLE else "")
    return [key, ("email", emails.get(upload.key, "")), ("name", name)]


def _emails(uploads: list[AnyUpload], sheet: GradeSheet | None) -> dict[str, str]:
    return {
        upload.key: one.email
        for one, upload in match(sheet, uploads)
        if one.email and not is_of_group(one, upload)
    }


def _shared_names(uploads: list, sheet: GradeSheet | None) -> set[str]:
    lists = [uploads, sheet.participants if sheet else []]
    counts = (Counter(name_key(one.name) for one in people) for people in lists)
    return {name for uses in counts for name, times in uses.items() if times > 1}


def _new_id(upload: Upload, taken: set[str]) -> str:
    """The system's number keeps namesakes apart."""
    name = "-".join(filter(str.isascii, words(upload.name)))[:60] or "participant"
    if upload.system is not System.OTHER and upload.number.isdigit():
        name += f"-{upload.number}"
    return next(one for one in chain([name], (f"{name}-{n}" for n in count(2))) if one not in taken)
