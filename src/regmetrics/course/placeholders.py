"""What a master's text takes from its own cells: points, numbering and the closing summary."""

import json
import re
from collections.abc import Iterator
from itertools import count, takewhile

from regmetrics.course.notebooks import NotebookDict, headings, labels_of, text_of
from regmetrics.kit import cell_code
from regmetrics.kit.language import ngettext

POINTS = "{{ points }}"
_PLACEHOLDER = re.compile(r"\{\{ *(points|total|automatic|by_teacher) *\}\}")
_NUMBERED_HEADING = re.compile(r"(?m)^(#+ )\d+(?=\. )")
_SUMMARY = re.compile(r"(?m)^kit\.progress\((?:\"\w+\")?\)$")


def fill_in(notebook: NotebookDict) -> None:
    """Fill in the placeholders, in the current language, and number the exercises in order."""
    cells, numbers = notebook["cells"], count(1)
    values = {
        place: placeholder_values(cells, place)
        for place, cell in enumerate(cells)
        if cell["cell_type"] == "markdown" and _PLACEHOLDER.search(text_of(cell))
    }
    for place, cell in enumerate(cells):
        if cell["cell_type"] == "markdown":
            _fill_prose(cell, values.get(place, {}), numbers)
    for cell in cells:
        if cell["cell_type"] == "code":
            cell["source"] = _SUMMARY.sub(lambda call: _summary(cells), text_of(cell))


def placeholder_values(cells: list[NotebookDict], place: int) -> dict[str, str]:
    """What each placeholder stands for in the cell at `place`."""
    own = [cells[place], *takewhile(lambda cell: not _is_task(cell), cells[place + 1 :])]
    tests = [cell for cell in cells if _is_test(cell)]
    return {
        "points": _in_words(_points(own)),
        "total": _in_words(_points(cells)),
        "automatic": f"{_points(tests):g}",
        "by_teacher": f"{_points(cells) - _points(tests):g}",
    }


def _fill_prose(cell: NotebookDict, values: dict[str, str], numbers: Iterator[int]) -> None:
    text = text_of(cell)
    if "points" in _PLACEHOLDER.findall(text):
        text = _NUMBERED_HEADING.sub(lambda heading: f"{heading[1]}{next(numbers)}", text)
    cell["source"] = _PLACEHOLDER.sub(lambda placeholder: values[placeholder[1]], text)


def _summary(cells: list[NotebookDict]) -> str:
    """The call of `kit.progress` that lists these cells' exercises under their headings."""
    titles: dict[str, str] = {}
    unchecked: dict[str, bool] = {}
    title = ""
    for cell in cells:
        if cell["cell_type"] == "markdown" and not labels_of(cell).get("solution"):
            title = [title, *headings(text_of(cell))][-1]
        if _points([cell]) or _is_test(cell):
            ids = cell_code.exercise_ids(text_of(cell), "check") if _is_test(cell) else []
            titles |= {each: title or each for each in ids}
            unchecked[title] = unchecked.get(title, True) and not ids
    lines = ["{", *(f"    {_quoted(each)}: {_quoted(titles[each])}," for each in titles), "},"]
    if others := [f"    {_quoted(title)}," for title in unchecked if unchecked[title]]:
        lines += ["unchecked=[", *others, "],"]
    return "\n    ".join(["kit.progress(", *lines]) + "\n)"


def _is_task(cell: NotebookDict) -> bool:
    """Whether the cell starts an exercise: it says its points, or has a heading for one."""
    text = text_of(cell) if cell["cell_type"] == "markdown" else ""
    return "points" in _PLACEHOLDER.findall(text) or bool(_NUMBERED_HEADING.search(text))


def _is_test(cell: NotebookDict) -> bool:
    return bool(labels_of(cell).get("grade")) and not labels_of(cell).get("solution")


def _points(cells: list[NotebookDict]) -> float:
    graded = [each for each in map(labels_of, cells) if each.get("grade") or each.get("task")]
    return round(sum(float(labels.get("points") or 0) for labels in graded), 6)


def _in_words(points: float) -> str:
    plural = ngettext("{count} point", "{count} points", 1 if points == 1 else 2)
    return plural.format(count=f"{points:g}")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
