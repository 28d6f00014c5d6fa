"""Telling which system a download is from, by the names in it, and sorting it by student."""

import re
from collections.abc import Collection

from regmetrics.kit.language import N_
from regmetrics.lms.downloads.archive import Archive, Sorted, System, Upload
from regmetrics.lms.downloads.by_folder import sort_by_folder
from regmetrics.lms.downloads.work_files import find_work
from regmetrics.submissions.archives import ArchiveEntry

NOT_NAMED_SO = N_("Left out, as they are not named like the other files")
ONLY_TEXT = N_("Handed in no file, only typed text or a link")

# The first such mark counts: the student chose all that follows it. Only the group of those
# who are in no group has no number.
_MOODLE = re.compile(
    r"(?:^|/)(?P<name>[^/]*?)(?:_(?P<number>[0-9]{1,18}))?_assignsubmission_(?P<kind>[a-z]+)"
    r"(?:[_/](?P<file>.*))?$"
)
# Canvas takes any number between underscores out of a name, and leaves the name out when marking
# is anonymous.
_CANVAS = re.compile(
    r"(?:(?P<name>(?!late_|anon_)[^\WA-Z]*?)_)??(?P<late>(?:LATE|late)_)?"
    r"(?P<number>[1-9][0-9]{0,17}|anon_[A-Za-z0-9]+)"
    r"_(?:[1-9][0-9]{0,17}_(?P<file>.+)|text\.html|link\.html)"
)


def sort_download(
    archive: Archive, submission_mb: int, known: Collection[str], assignments: Collection[str] = ()
) -> Sorted:
    """`known` holds the keys of the uploads that earlier downloads had."""
    found = _from_moodle(archive) or _from_canvas(archive)
    if not found:
        if not (work := find_work(archive, archive.entries, submission_mb)):
            raise archive.refusal(N_("{file} holds no notebook, so there is nothing to grade."))
        return sort_by_folder(archive, work, known, assignments)
    if only_text := [upload.name for upload in found.uploads if not upload.files]:
        found.remarks[ONLY_TEXT] = only_text
    found.uploads = [upload for upload in found.uploads if upload.files]
    if not found.uploads:
        raise archive.refusal(N_("{file} holds only typed text or links, and no file to grade."))
    return found


def _from_moodle(archive: Archive) -> Sorted | None:
    uploads: dict[str, Upload] = {}
    others = []
    for entry in archive.entries:
        if not (found := _MOODLE.search(entry.path)):
            others.append(entry)
            continue
        number = str(int(found["number"] or 0))
        upload = uploads.setdefault(number, Upload(System.MOODLE, number, found["name"]))
        if found["kind"] == "file":
            upload.add((found["file"] or "").split("/"), entry.info)
    layout = N_("Read as Moodle's download, for {assignment}. Students or groups found: {count}.")
    return _if_most_fit(Sorted(layout, list(uploads.values())), others)


def _from_canvas(archive: Archive) -> Sorted | None:
    uploads: dict[str, Upload] = {}
    others, folders = [], set()
    for entry in archive.entries:
        if not (found := _CANVAS.fullmatch(entry.parts[-1])):
            others.append(entry)
            continue
        number, name = found["number"], found["name"] or found["number"]
        upload = uploads.setdefault(number, Upload(System.CANVAS, number, name))
        folders.add(entry.parts[:-1])
        if upload.name != name or len(folders) > 1:
            return None  # Students named these files themselves, with a year or a date.
        upload.is_late = bool(found["late"])
        if found["file"]:
            upload.add([found["file"]], entry.info)
    layout = N_("Read as Canvas's download, for {assignment}. Students or groups found: {count}.")
    return _if_most_fit(Sorted(layout, list(uploads.values())), others)


def _if_most_fit(found: Sorted, others: list[ArchiveEntry]) -> Sorted | None:
    """One student's choice of a file name must not decide how the whole download is read."""
    strays = [entry.path for entry in others if entry.is_named_as_work]
    fitting = sum(len(upload.files) or 1 for upload in found.uploads)
    if strays:
        found.remarks[NOT_NAMED_SO] = strays
    return found if fitting > len(strays) else None
