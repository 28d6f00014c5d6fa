"""`regmetrics handout`: one zip with all that a student needs."""

import stat
import time
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from regmetrics.classroom.folder import ClassFolder
from regmetrics.classroom.release import released_exercises
from regmetrics.course.files import require_language
from regmetrics.course.student_files import student_files
from regmetrics.files import write_if_changed


def write_handout(folder: ClassFolder) -> Path:
    require_language(folder.settings.language)
    files = student_files(folder.settings.language, released_exercises(folder))
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name, time.localtime()[:6])
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    path = folder.root / "handout.zip"
    with folder.lock():
        write_if_changed(path, packed.getvalue())
    return path
