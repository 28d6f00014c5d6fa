"""A student's notebook as a list of cells, read as leniently as its JSON allows."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from regmetrics.course.navigation import with_links_back
from regmetrics.course.notebooks import without_set_up
from regmetrics.safe_html import printable
from regmetrics.submissions.notes import Flagged

MOST_CELLS = 2000
MOST_TEXT = 2 * 2**20
_INLINE_PICTURE = re.compile(r"data:image/[\w+.-]{1,20};base64,[\w+/=]+")


class Unreadable(Exception):
    """`kind` is the note that names the cause."""

    def __init__(self, kind: Flagged) -> None:
        self.kind = kind


@dataclass(frozen=True)
class Cell:
    """`outputs` are as the file had them. They are never trusted, and earn nothing."""

    source: str
    cell_type: str = "code"
    id: str = ""
    labels: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    outputs: Any = field(default=None, compare=False)

    @property
    def grade_id(self) -> str:
        return str(self.labels.get("grade_id", ""))

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"


def read_cells(content: bytes) -> list[Cell]:
    try:
        cells = json.loads(content)["cells"]
        found = [_cell(cell) for cell in cells[: MOST_CELLS + 1] if isinstance(cell, dict)]
    except (ValueError, RecursionError):
        raise Unreadable(_what_it_is(content)) from None
    except (KeyError, TypeError):
        raise Unreadable(Flagged.NOT_NOTEBOOK) from None
    texts = (
        cell.source if cell.is_code else _INLINE_PICTURE.sub("", cell.source) for cell in found
    )
    if len(found) > MOST_CELLS or sum(map(len, texts)) > MOST_TEXT:
        raise Unreadable(Flagged.TOO_LONG)
    return found


def _cell(cell: dict[str, Any]) -> Cell:
    source = printable(with_links_back(without_set_up("".join(cell.get("source") or ""))))
    return Cell(
        source.replace("\r\n", "\n").replace("\r", "\n"),
        str(cell.get("cell_type")),
        str(cell.get("id") or _mapping(cell.get("metadata")).get("id") or ""),
        _mapping(_mapping(cell.get("metadata")).get("nbgrader")),
        _mapping(cell.get("attachments")),
        cell.get("outputs"),
    )


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _what_it_is(content: bytes) -> Flagged:
    start = content[:4096].decode("utf-8-sig", "replace").lstrip()[:1]
    kinds = {"": Flagged.EMPTY, "{": Flagged.TRUNCATED, "<": Flagged.HTML}
    return kinds.get(start, Flagged.NOT_NOTEBOOK)
