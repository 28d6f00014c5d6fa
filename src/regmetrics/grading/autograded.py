"""The work as it ran: in autograded/ for the teacher and Formgrader, and as feedback shows it."""

import json
import re
from pathlib import Path
from typing import Any

from regmetrics.classroom.folder import ClassFolder
from regmetrics.execution.jobs import NotebookRun
from regmetrics.execution.scratch_files import place_files
from regmetrics.files import remove_folder
from regmetrics.grading.assignment import Assignment
from regmetrics.grading.hand_in import HandIn
from regmetrics.marks.shown_work import shown_cells, write_shown_work
from regmetrics.safe_html import printable, safe_pictures
from regmetrics.submissions.masters import Master
from regmetrics.submissions.notebook_reader import Cell
from regmetrics.submissions.rebuild import Rebuilt, RebuiltCell

# Raw HTML, or a link that is not plainly to the web or a file. Formgrader would let either run.
_ACTIVE = re.compile(
    r"<[A-Za-z/!?]|\\href|\\require|```\s*mermaid|~~~|\]:"
    r"|\]\((?!https?://|attachment:|[\w./ -]+\))"
)
_PICTURES = (".png", ".jpg", ".jpeg", ".gif")


def write_autograded(
    folder: ClassFolder, assignment: Assignment, hand_in: HandIn, runs: dict[str, NotebookRun]
) -> None:
    """Replace the student's folder with the notebooks as they ran, and the pictures they show."""
    files: dict[str, Path | bytes] = dict(hand_in.receipts)
    work = {}
    for master in assignment.masters:
        if run := runs.get(master.name):
            job, rebuilt = hand_in.jobs[master.name], hand_in.rebuilt[master.name]
            work[master.name] = shown_cells(
                master.slots, rebuilt, job, run, assignment.hidden_files
            )
            beside = job.files.items()
            files |= {name: file for name, file in beside if name.lower().endswith(_PICTURES)}
            files[f"{master.name}.ipynb"] = _notebook(master, rebuilt, run)
    output = folder.path("autograded", hand_in.student, assignment.name)
    remove_folder(output)
    output.mkdir(parents=True, exist_ok=True)
    place_files(files, output)
    write_shown_work(folder, assignment.name, hand_in.student, work)


def _notebook(master: Master, rebuilt: Rebuilt, run: NotebookRun) -> bytes:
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


def _cell(entry: RebuiltCell) -> dict[str, Any]:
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
    pictures = {printable(name): safe_pictures(data) for name, data in cell.attachments.items()}
    return {"cell_type": "markdown", "source": source, "attachments": pictures}
