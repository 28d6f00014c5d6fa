"""What a file says, however it was saved, in a form in which two copies of a line are equal."""

import bz2
import gzip
import html
import json
import lzma
import re
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

# A longer file is data, and only this much of it is read.
LONGEST = 16 * 2**20
_ARCHIVES_DEEP = 5
_DECOMPRESSORS: dict[bytes, Callable[[BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_UNREADABLE = (
    *(BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error),
    *(OSError, EOFError, RuntimeError, ValueError),
)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_LINE_BREAK = re.compile(r"<br ?/?>|</(?:\w+:)?p>|</div>")
# What exporting, quoting or reformatting adds to a line, or takes from it.
_DECORATION = b" \t\r\"'`\\#*_,"


def unpacked(content: bytes, depth: int = _ARCHIVES_DEEP) -> Iterator[bytes]:
    """The file itself or, if it is an archive, each file inside it that can be read."""
    is_archive = False
    with suppress(*_UNREADABLE):
        for member in _members(content) if depth else ():
            is_archive = True
            yield from unpacked(member, depth - 1)
    if not is_archive:
        yield content


def plain_text(content: bytes) -> bytes:
    """A file as it stands, and also as the cells of a notebook or the words of a page."""
    # Without its zeros, UTF-16 reads as UTF-8 does, but for accents.
    text = content[:LONGEST].replace(b"\0", b"")
    if b'"cells"' in text:
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            cells = "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
            return b"\n".join([cells.encode(errors="replace"), text])
    if b"</" in text:
        words = _TAG.sub("", _LINE_BREAK.sub("\n", text.decode(errors="replace")))
        return b"\n".join([html.unescape(words).encode(), text])
    return text


def squeezed(text: bytes) -> bytes:
    r"""`assert f("a") == 1` and its line of JSON, `"assert f(\"a\") == 1\n",`, come out equal."""
    return text.replace(rb"\n", b"\n").translate(None, _DECORATION)


def lines_of(text: bytes) -> set[bytes]:
    return set(squeezed(text).split())


def _members(content: bytes) -> Iterator[bytes]:
    if content.startswith(b"PK"):
        with ZipFile(BytesIO(content)) as zipped:
            for entry in zipped.infolist():
                with suppress(*_UNREADABLE), zipped.open(entry) as file:
                    yield file.read(LONGEST)
        return
    opener = next((each for key, each in _DECOMPRESSORS.items() if content.startswith(key)), None)
    stream = opener(BytesIO(content)) if opener else BytesIO(content)
    is_tar = stream.read(262).endswith(b"ustar")
    stream.seek(0)
    if is_tar:
        with tarfile.open(fileobj=stream, mode="r|") as tar:
            for member in tar:
                if member.isfile() and (packed := tar.extractfile(member)):
                    yield packed.read(LONGEST)
    elif opener:
        yield stream.read(LONGEST)
