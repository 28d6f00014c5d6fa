"""The notebook in autograded/, which Formgrader shows to the teacher."""

import json
import re
from typing import Any

from regmetrics.grading.intake.cells import Cell
from regmetrics.grading.masters import Master
from regmetrics.grading.notes import printable
from regmetrics.grading.plan import NotebookRun
from regmetrics.grading.rebuilding import Entry, Rebuilt
from regmetrics.grading.running.outputs import safe_pictures

# Raw HTML, or a link that is not plainly to the web or a file. Formgrader would let either run.
_ACTIVE = re.compile(
    r"<[A-Za-z/!?]|\\href|\\require|```\s*mermaid|~~~|\]:"
    r"|\]\((?!https?://|attachment:|[\w./ -]+\))"
)


def autograded_notebook(master: Master, rebuilt: Rebuilt, run: NotebookRun) -> bytes:
    cells = []
    for index, entry in enumerate(rebuilt.entries):
        cell = _cell(entry)
        cell["id"] = f"cell-{index}"
        if entry.cell.is_code:
            outputs = run.cells[index].outputs if index in run.cells else []
            cell |= {"execution_count": None, "outputs": outputs}
        cells.append(cell)
    notebook = {"metadata": master.notebook.metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps({"cells": cells, **notebook}).encode()


def _cell(entry: Entry) -> dict[str, Any]:
    cell = {"cell_type": entry.cell.cell_type, "source": entry.cell.source, "metadata": {}}
    if entry.is_students:
        if not entry.cell.is_code:
            cell |= _inert_markdown(entry.cell)
    elif "attachments" in entry.slot.cell:
        cell["attachments"] = entry.slot.cell.attachments
    return cell | ({"metadata": entry.slot.cell.metadata} if entry.carries_labels else {})


def _inert_markdown(cell: Cell) -> dict[str, Any]:
    source = cell.source
    if _ACTIVE.search(source):
        fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", source))])
        source = f"{fence}\n{source}\n{fence}"
    try:
        pictures = {printable(name): safe_pictures(data) for name, data in cell.attachments.items()}
    except TypeError:
        pictures = {}
    return {"cell_type": "markdown", "source": source, "attachments": pictures}
