"""The names in "Download Submissions", as "gilana_LATE_11_901_sums.ipynb"."""

import re

from regmetrics.lms.downloads.archive import Archive
from regmetrics.lms.downloads.uploads import StudentUpload

# Canvas takes any number between underscores out of a name, and leaves the name out when marking
# is anonymous.
_NAME = re.compile(
    r"(?:(?P<name>(?!late_|anon_)[^\WA-Z]*?)_)??(?P<late>(?:LATE|late)_)?"
    r"(?P<number>[1-9][0-9]{0,17}|anon_[A-Za-z0-9]+)"
    r"_(?:[1-9][0-9]{0,17}_(?P<file>.+)|text\.html|link\.html)"
)


def find_uploads(archive: Archive) -> list[StudentUpload]:
    uploads: dict[str, StudentUpload] = {}
    folders = set()
    for entry in archive.entries:
        if found := _NAME.fullmatch(entry.parts[-1]):
            number, name = found["number"], found["name"] or found["number"]
            upload = uploads.setdefault(number, StudentUpload(number, name, "canvas"))
            folders.add(entry.parts[:-1])
            if upload.name != name or len(folders) > 1:
                return []  # Students named these files themselves, with a year or a date.
            upload.is_late = bool(found["late"])
            if found["file"]:
                upload.add([found["file"]], entry.info)
    return list(uploads.values())
