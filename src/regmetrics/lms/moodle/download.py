"""The names in "Download all submissions", as "Ana Gil_101_assignsubmission_file/sums.ipynb"."""

import re

from regmetrics.lms.downloads.archive import Archive
from regmetrics.lms.downloads.uploads import StudentUpload

# The first such mark counts: the student chose all that follows it. Only the group of those
# who are in no group has no number.
_NAME = re.compile(
    r"(?:^|/)(?P<name>[^/]*?)(?:_(?P<number>[0-9]{1,18}))?_assignsubmission_(?P<kind>[a-z]+)"
    r"(?:[_/](?P<file>.*))?$"
)


def find_uploads(archive: Archive) -> list[StudentUpload]:
    uploads: dict[str, StudentUpload] = {}
    for entry in archive.entries:
        if found := _NAME.search(entry.path):
            number = str(int(found["number"] or 0))
            upload = uploads.setdefault(number, StudentUpload(number, found["name"], "moodle"))
            if found["kind"] == "file":
                upload.add((found["file"] or "").split("/"), entry.info)
    return list(uploads.values())
