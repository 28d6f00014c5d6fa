"""Which upload belongs to each row of the worksheet or gradebook."""

from collections.abc import Iterable
from typing import TypeVar

from regmetrics.kit.names import name_key
from regmetrics.lms.downloads.archive import System, Upload
from regmetrics.lms.grades.sheet import GradeSheet, Participant
from regmetrics.lms.import_log import Imported
from regmetrics.submissions.person_names import is_anonymous, words

AnyUpload = TypeVar("AnyUpload", bound=Upload | Imported)


def match(
    sheet: GradeSheet | None, uploads: Iterable[AnyUpload]
) -> list[tuple[Participant, AnyUpload]]:
    """By the participant's number, or by the group's name where a group's upload has its own."""
    if sheet is None:
        return []
    groups = {name_key(one.group) for one in sheet.participants} - {""}
    by_group: dict[str, list[AnyUpload]] = {}
    by_key = {}
    for upload in uploads:
        if upload.system is sheet.system and name_key(upload.name) in groups:
            by_group.setdefault(name_key(upload.name), []).append(upload)
        else:
            by_key[upload.key] = upload
    pairs = []
    for participant in sheet.participants:
        group = name_key(participant.group)
        of_group, own = by_group.get(group, []), by_key.get(participant.key)
        if len(of_group) > 1:
            of_group = [upload for upload in of_group if upload.name == participant.group]
        if len(of_group) == 1:
            pairs.append((participant, of_group[0]))
        # Up to Moodle 4.0 each member has an upload, named "Group-Full Name". Any other upload
        # with a member's number is another group's.
        elif own and name_key(own.name).startswith(group):
            pairs.append((participant, own))
    return pairs


def is_of_group(participant: Participant, upload: Upload | Imported) -> bool:
    return bool(participant.group) and name_key(upload.name) == name_key(participant.group)


def names_differ(participant: Participant, upload: Upload | Imported) -> bool:
    """Moodle drops characters from file names and may reorder a name, so one word is enough."""
    # Canvas's numbers are the same in every assignment, and it runs a name's words together.
    if upload.system is System.CANVAS or is_of_group(participant, upload):
        return False
    if is_anonymous(participant.name) or is_anonymous(upload.name):
        return False
    is_same = name_key(upload.name) == name_key(participant.name)
    return not (is_same or set(words(participant.name)) & set(words(upload.name)))


def is_same_assignment(sheet: GradeSheet, uploads: Iterable[Upload | Imported]) -> bool:
    pairs = match(sheet, uploads)
    return 2 * sum(names_differ(*pair) for pair in pairs) < len(pairs)
