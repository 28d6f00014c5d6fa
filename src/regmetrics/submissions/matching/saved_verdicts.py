"""Which exercises a notebook's saved outputs call right. They earn nothing, but raise a flag."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape

from regmetrics.course.template import LANGUAGES
from regmetrics.kit import cell_code
from regmetrics.kit.language import catalogue
from regmetrics.submissions.masters import Master
from regmetrics.submissions.notebook_reader import Cell

_LONGEST_VERDICT = 20_000
_MARKED = re.compile(r'data-right="([^"]*)"')
# The first edition's outputs, and those saved as plain text, do not name their exercise.
_VERDICT = re.compile(r"<strong>([✓✗○●]) ")
_SUMMARY_ROW = re.compile(r"<div>([✓✗○●]) ")
_RIGHT = tuple(f"{catalogue(language).gettext('Right')}. " for language in LANGUAGES)


def said_right(master: Master, cells: list[Cell]) -> set[str]:
    """The ids of those exercises."""
    found: set[str] = set()
    for cell in cells:
        for shown in _displays(cell):
            if marked := _MARKED.findall(shown):
                found.update(map(unescape, marked))
            elif shown.startswith(_RIGHT) or _VERDICT.findall(shown) == ["✓"]:
                checked = cell_code.exercise_ids(cell.source, "check")
                found.update(checked if len(set(checked)) == 1 else [])
            elif len(rows := _SUMMARY_ROW.findall(shown)) == len(master.exercises):
                paired = zip(master.exercises, rows, strict=True)
                found.update(exercise for exercise, symbol in paired if symbol == "✓")
    return found


def _displays(cell: Cell) -> Iterator[str]:
    for output in cell.outputs if isinstance(cell.outputs, list) else []:
        with suppress(LookupError, TypeError, AttributeError):
            data = output["data"]
            yield "".join(data.get("text/html") or data["text/plain"])[:_LONGEST_VERDICT]
