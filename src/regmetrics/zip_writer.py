"""Packing files into a zip."""

import stat
import time
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from regmetrics.files import Files


def as_zip(files: Files, is_dated: bool = False, level: int | None = None) -> bytes:
    """Pack the files. Unless they are dated now, the same files give the same bytes."""
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name, time.localtime()[:6]) if is_dated else ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED, level)
    return packed.getvalue()
