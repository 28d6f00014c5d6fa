"""The solutions: the release with the model answers put back, and what they print."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import v4
from nbgrader.utils import is_solution

from regmetrics.course.files import Files, write_files
from regmetrics.errors import UserError

_MARKER_LINE = re.compile(r"^.*(?:BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def with_answers(released: Files, masters: Files) -> dict[str, bytes]:
    """The released files with the masters' answers in place of the stubs, not yet run."""
    return {
        name: _answered(content, masters[name]) if name.endswith(".ipynb") else content
        for name, content in released.items()
    }


def with_outputs(files: Files) -> dict[str, bytes]:
    names = [name for name in files if name.endswith(".ipynb")]
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        write_files(Path(scratch), files)
        executed = pool.map(_executed, [Path(scratch, name) for name in names])
        return {**files, **dict(zip(names, executed, strict=True))}


def same_but_for_pictures(old: bytes, new: bytes) -> bool:
    """The bytes of a picture depend on the fonts and libraries of the machine that drew it."""

    def without_pictures(value: dict[str, object]) -> dict[str, object]:
        return {key: None if key.startswith("image/") else value[key] for key in value}

    try:
        first, second = (json.loads(text, object_hook=without_pictures) for text in (old, new))
    except ValueError:
        return False
    return bool(first == second)


def _answered(released: bytes, master: bytes) -> bytes:
    notebook = v4.reads(released.decode())
    answers = filter(is_solution, v4.reads(master.decode()).cells)
    for cell, answer in zip(filter(is_solution, notebook.cells), answers, strict=True):
        cell.source = _MARKER_LINE.sub("", answer.source).strip("\n")
    return f"{v4.writes(notebook)}\n".encode()


def _executed(path: Path) -> bytes:
    notebook = v4.reads(path.read_text(encoding="utf-8"))
    # Running a notebook records the version of Python in its metadata.
    metadata = deepcopy(notebook.metadata)
    client = NotebookClient(
        notebook,
        timeout=300,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": path.parent}},
    )
    try:
        client.execute(stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        raise UserError(
            f"{path.name} fails with its model answers: {error.ename}: {error.evalue}"
        ) from error
    notebook.metadata = metadata
    return f"{v4.writes(notebook)}\n".encode()
