"""What grading keeps in .regmetrics/, as JSON. Damaged counts as missing."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec

from regmetrics.classroom.folder import ClassFolder
from regmetrics.files import write_if_changed
from regmetrics.marks.results import HandMark, Record

Kept = TypeVar("Kept")


class _Envelope(msgspec.Struct):
    """It tells today's files from those of format 1, which had none."""

    content: msgspec.Raw


def encode(content: object) -> bytes:
    return msgspec.json.encode({"content": content})


def decode(data: bytes, kind: type[Kept]) -> Kept | None:
    try:
        return msgspec.json.decode(msgspec.json.decode(data, type=_Envelope).content, type=kind)
    except (msgspec.DecodeError, UnicodeError):
        return None


def read_bytes(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def record_path(folder: ClassFolder, assignment: str, student: str) -> Path:
    return folder.state / "records" / assignment / f"{student}.json"


def read_record(folder: ClassFolder, assignment: str, student: str) -> Record | None:
    data = read_bytes(record_path(folder, assignment, student))
    return decode(data, Record) or from_format_1(data)[0]


def write_record(folder: ClassFolder, assignment: str, student: str, record: Record) -> None:
    write_if_changed(record_path(folder, assignment, student), encode(record))


def from_format_1(data: bytes) -> tuple[Record | None, dict[tuple[str, str], HandMark]]:
    """The record, and the one earlier mark that format 1 kept for each notebook and cell."""
    earlier = {}
    try:
        old: Any = msgspec.json.decode(data)
        for name, notebook in old["notebooks"].items():
            for cell, exercise in notebook["exercises"].items():
                exercise["diagnosis"] = dict(exercise)
                if mark := exercise["earlier_mark"]:
                    earlier[name, cell] = msgspec.convert(mark, HandMark)
        return msgspec.convert(old, Record), earlier
    except (msgspec.DecodeError, UnicodeError, LookupError, TypeError, AttributeError):
        return None, {}
