"""Notebooks as plain dictionaries. nbformat is slow to import, and most callers do without it."""

import json
import re
import textwrap
from pathlib import Path
from typing import Any

from regmetrics.errors import UserError

NotebookDict = dict[str, Any]
"""A notebook, or one of its cells, as its file has it."""

# What the folded first cell of a standalone notebook defines, and then calls.
SET_UP_FUNCTION = "_unpack_regmetrics"
PRACTICE_NOTEBOOK = "practice.ipynb"

_HEADING = re.compile(r"^#{1,6} +(.+?)[ #]*$", re.MULTILINE)


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def load(path: Path) -> NotebookDict:
    try:
        notebook: NotebookDict = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = text_of(cell)
            cell.setdefault("metadata", {})
    except (ValueError, KeyError, TypeError) as error:
        cause = textwrap.shorten(str(error), 100)
        raise UserError(f"{path} cannot be used, as it is not a notebook: {cause}.") from error
    return notebook


def to_bytes(notebook: NotebookDict) -> bytes:
    """The notebook as Jupyter saves it."""
    cells = [{**each, "source": text_of(each).splitlines(True)} for each in notebook["cells"]]
    text = json.dumps({**notebook, "cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode()


def text_of(cell: NotebookDict) -> str:
    return "".join(cell["source"])


def labels_of(cell: NotebookDict) -> dict[str, Any]:
    """nbgrader's labels: `solution`, `grade`, `task`, `locked`, `points` and `grade_id`."""
    return cell["metadata"].get("nbgrader", {})


def is_graded(cell: NotebookDict) -> bool:
    return any(map(labels_of(cell).get, ("solution", "grade", "task")))


def standalone_name(name: str, is_lesson: bool) -> str:
    """A lesson and its exercises have one name, and in Colab no folder tells them apart."""
    return f"{name.removesuffix('.ipynb')}-{'lesson' if is_lesson else 'exercises'}.ipynb"


def without_set_up(source: str) -> str:
    """A cell less the set-up of a standalone notebook, which the grader has no use for."""
    before, definition, rest = source.partition(f"def {SET_UP_FUNCTION}(")
    if not definition:
        return source
    after = rest.partition(f"\n{SET_UP_FUNCTION}(")[2].partition("\n")[2]
    return re.sub(r"(?m)^# ?@title.*\n", "", before) + after


def headings(markdown: str) -> list[str]:
    """The text of each heading. A comment in a block of code is none."""
    return [each.replace("`", "") for each in _HEADING.findall("".join(markdown.split("```")[::2]))]
