"""Reading zip and tar archives, never past a given size, and telling which of them hold work."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

MB = 2**20
MAX_DEPTH = 8
UNREADABLE = (BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError, ValueError)
_TARS: dict[str, Callable[[io.BytesIO], Any]] = {
    ".tar": lambda file: file,
    ".tar.gz": gzip.open,
    ".tgz": gzip.open,
    ".tar.bz2": bz2.open,
    ".tar.xz": lzma.open,
}
# The last two cannot be opened, but they are a student's work, and the student is told so.
_ENDINGS = (".zip", *_TARS, ".rar", ".7z")
_SAYS_UTF8 = 0x800


class TooLarge(Exception):
    pass


@dataclass(frozen=True)
class ArchiveEntry:
    """A file in an archive. Its `parts` make a path that stays inside a folder on any system."""

    parts: tuple[str, ...]
    info: ZipInfo

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_hidden(self) -> bool:
        return any(part.startswith(".") for part in self.parts)

    @property
    def is_named_as_work(self) -> bool:
        """An archive with no such entry is data, which a notebook may read."""
        return (is_archive(self.path) or ".ipynb" in self.parts[-1].lower()) and not self.is_hidden


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def as_zip_file(name: str, packed: bytes, room: int) -> ZipFile:
    """Any archive as a zip. A tar cannot be listed unopened, so one over `room` raises TooLarge."""
    unpack = next((_TARS[ending] for ending in _TARS if name.lower().endswith(ending)), None)
    if unpack is None:
        return ZipFile(io.BytesIO(packed))
    try:
        whole = unpack(io.BytesIO(packed)).read(room + 1)
    except (OSError, lzma.LZMAError) as error:
        raise tarfile.ReadError from error
    if len(whole) > room:
        raise TooLarge
    tar = tarfile.TarFile(fileobj=io.BytesIO(whole), errors="replace")
    files = {member.name: member for member in tar if member.isfile()}
    # A sparse file is larger than the tar that holds it.
    if sum(member.size for member in files.values()) > room:
        raise TooLarge
    zipped = ZipFile(io.BytesIO(), "w")
    for path, member in files.items():
        if content := tar.extractfile(member):
            zipped.writestr(ZipInfo(path), content.read())
    return zipped


def files_in(zipped: ZipFile) -> list[ArchiveEntry]:
    """In order of name, without folders or what macOS adds."""
    entries = []
    for info in sorted(zipped.filelist, key=lambda info: info.filename):
        parts = _parts(info)
        if parts and "__MACOSX" not in parts and not info.filename.endswith(("/", "\\")):
            # Whose a file is shows near the top of its path, and what it is near the end.
            del parts[2 * MAX_DEPTH : -MAX_DEPTH]
            entries.append(ArchiveEntry(tuple(parts), info))
    return entries


def open_entry(zipped: ZipFile, info: ZipInfo) -> IO[bytes]:
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile("zipfile unpacks the other methods with no bound on memory")
    return zipped.open(info)


def read_entry(zipped: ZipFile, info: ZipInfo) -> bytes:
    with open_entry(zipped, info) as packed:
        return packed.read(info.file_size)


def megabytes(infos: Iterable[ZipInfo]) -> float:
    """zipfile stops reading an entry at the size that it declares, so these sizes hold."""
    return sum(info.file_size for info in infos) / MB


def _parts(info: ZipInfo) -> list[str]:
    """The folders and the file name, with no "..", drive or forbidden character."""
    name = info.filename
    if not info.flag_bits & _SAYS_UTF8:
        # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    # Old Windows tools write backslashes.
    parts = (re.sub(r'[\x00-\x1f<>:"|?*]', "_", part) for part in re.split(r"[/\\]", name))
    return [part.rstrip(". ") for part in parts if part.strip(". ")]
