"""The entries of a zip or tar archive, unpacked in memory and never past a given size."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from regmetrics.submissions.zip_names import entry_parts

_TARS: dict[str, Callable[[io.BytesIO], Any]] = {
    ".tar": lambda file: file,
    ".tar.gz": gzip.open,
    ".tgz": gzip.open,
    ".tar.bz2": bz2.open,
    ".tar.xz": lzma.open,
}


class TooLarge(Exception):
    pass


@dataclass(frozen=True)
class Entry:
    parts: list[str]
    size: int
    read: Callable[[], bytes]


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", *_TARS))


def entries(name: str, packed: bytes, room: int) -> list[Entry]:
    """Its plain files. A tar cannot be listed unopened, so one over `room` raises TooLarge."""
    if name.lower().endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(packed))
        files = (each for each in archive.infolist() if not each.is_dir())
        return [Entry(entry_parts(f), f.file_size, partial(_unzip, archive, f)) for f in files]
    unpack = next(_TARS[suffix] for suffix in _TARS if name.lower().endswith(suffix))
    whole = unpack(io.BytesIO(packed)).read(room + 1)
    if len(whole) > room:
        raise TooLarge
    tar = tarfile.TarFile(fileobj=io.BytesIO(whole))
    return [
        Entry(entry_parts(zipfile.ZipInfo(each.name)), each.size, partial(_untar, tar, each))
        for each in tar
        if each.isfile()
    ]


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile unpacks the other methods with no bound on memory.
        raise zipfile.BadZipFile
    with archive.open(entry) as member:
        return member.read(entry.file_size)


def _untar(tar: tarfile.TarFile, entry: tarfile.TarInfo) -> bytes:
    member = tar.extractfile(entry)
    return member.read() if member else b""
