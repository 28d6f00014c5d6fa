"""A student's cell as the record keeps it: its text, with the pictures that it shows."""

from base64 import b64encode
from collections.abc import Mapping
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import quote

from regmetrics.marks.results import Answer
from regmetrics.safe_html import PICTURE_TYPES, picture_url, printable
from regmetrics.submissions.notebook_reader import Cell

_MOST_PICTURE_BYTES = 8 * 2**20


def kept_answer(cell: Cell, files: Mapping[str, Path | bytes]) -> Answer:
    """A picture may be pasted into the cell, or be among the `files` handed in beside it."""
    if cell.is_code:
        return Answer(cell.source, True)
    bundles = {f"attachment:{name}": bundle for name, bundle in cell.attachments.items()}
    for name, content in files.items():
        is_named = isinstance(content, bytes) and _is_named(printable(name), cell.source)
        if is_named and (kind := guess_type(name)[0]) in PICTURE_TYPES:
            bundles[name] = {kind: b64encode(bytes(content)).decode()}
    pictures, room = {}, _MOST_PICTURE_BYTES
    for address, bundle in bundles.items():
        url = picture_url(bundle) if _is_named(printable(address), cell.source) else ""
        if 0 < len(url) <= room:
            pictures[printable(address)], room = url, room - len(url)
    return Answer(cell.source, False, pictures)


def _is_named(address: str, markdown: str) -> bool:
    return address in markdown or quote(address, safe=":/()") in markdown
