"""`regmetrics handout`: one zip with all that a student needs."""

import stat
import time
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from regmetrics.course.class_folder import ClassFolder
from regmetrics.course.release import released_exercises
from regmetrics.course.student_files import student_files
from regmetrics.course.template import require_language
from regmetrics.files import write_if_changed


def handout_files(folder: ClassFolder) -> dict[str, bytes]:
    """All that a student of this class gets, by relative path."""
    require_language(folder.settings.language)
    return student_files(folder.settings.language, released_exercises(folder))


def write_handout(folder: ClassFolder) -> Path:
    files = handout_files(folder)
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
