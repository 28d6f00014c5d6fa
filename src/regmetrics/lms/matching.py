"""Which upload belongs to each row of the worksheet."""

import re
from collections.abc import Iterable

from regmetrics.errors import UserError
from regmetrics.kit.names import name_key
from regmetrics.lms.import_log import Imported
from regmetrics.lms.worksheet import Participant, Worksheet

ANONYMOUS = {"participant", "participante"}


def is_anonymous(name: str) -> bool:
    return all(word in ANONYMOUS or word.isdigit() for word in words(name))


def match(worksheet: Worksheet, uploads: Iterable[Imported]) -> list[tuple[Participant, Imported]]:
    """By the participant's number, or by the group's name where a group's upload has its own."""
    groups = {_letters(one.group) for one in worksheet.participants} - {""}
    by_group: dict[str, list[Imported]] = {}
    by_number = {}
    for upload in uploads:
        if _letters(upload.name) in groups:
            by_group.setdefault(_letters(upload.name), []).append(upload)
        else:
            by_number[upload.number] = upload
    pairs = []
    for participant in worksheet.participants:
        of_group = by_group.get(_letters(participant.group), [])
        if len(of_group) > 1:
            of_group = [upload for upload in of_group if upload.name == participant.group]
        if len(of_group) == 1:
            pairs.append((participant, of_group[0]))
        elif participant.number in by_number:
            pairs.append((participant, by_number[participant.number]))
    return pairs


def is_of_group(participant: Participant, upload: Imported) -> bool:
    return bool(participant.group) and _letters(upload.name) == _letters(participant.group)


def names_differ(participant: Participant, upload: Imported) -> bool:
    """Moodle drops characters from file names and may reorder a name, so one word is enough."""
    if is_anonymous(participant.name) or is_anonymous(upload.name):
        return False
    is_same = is_of_group(participant, upload) or _letters(upload.name) == _letters(
        participant.name
    )
    return not (is_same or set(words(participant.name)) & set(words(upload.name)))


def require_same_assignment(worksheet: Worksheet, uploads: Iterable[Imported]) -> None:
    pairs = match(worksheet, uploads)
    if 2 * sum(names_differ(*pair) for pair in pairs) >= len(pairs):
        raise UserError(
            f"{worksheet.path} seems to be from another assignment: "
            "its participants are not those of the download."
        )


def words(name: str) -> list[str]:
    """Without case, accents or punctuation."""
    return re.findall(r"[^\W_]+", " ".join(name_key(word) for word in re.split(r"[\s_-]", name)))


def _letters(name: str) -> str:
    return "".join(words(name))
