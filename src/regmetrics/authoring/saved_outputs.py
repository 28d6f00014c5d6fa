"""Run notebooks and keep their outputs, in a form that is the same from one run to the next."""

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

from regmetrics.errors import UserError
from regmetrics.files import Files, write_files

# A saved widget is only a random id; an explorer's still picture stays.
_WIDGET = "application/vnd.jupyter.widget-view+json"
# Every core has a notebook, so a library's own threads would only wait for each other.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_INLINE_PICTURE = re.compile(rb"base64,[A-Za-z0-9+/=]+")


def with_outputs(files: Files, previous: Files) -> dict[str, bytes]:
    """A notebook that differs from its `previous` one only in its pictures stays as it was."""
    results = dict(files)
    names = [name for name in files if name.endswith(".ipynb")]
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        write_files(Path(scratch), files)
        executed = pool.map(executed_notebook, [Path(scratch, name) for name in names])
        for name, new in zip(names, executed, strict=True):
            old = previous.get(name, b"")
            results[name] = old if _without_pictures(old) == _without_pictures(new) else new
    return results


def _without_pictures(notebook: bytes) -> object:
    """The bytes of a picture depend on the fonts and libraries of the machine that drew it."""

    def blanked(value: dict[str, object]) -> dict[str, object]:
        return {key: None if key.startswith("image/") else value[key] for key in value}

    try:
        return json.loads(_INLINE_PICTURE.sub(b"", notebook), object_hook=blanked)
    except ValueError:
        return None


def executed_notebook(path: Path) -> bytes:
    """The notebook after a run in its own folder. A cell that fails raises UserError."""
    notebook = v4.reads(path.read_text(encoding="utf-8-sig"))
    # Running a notebook records the version of Python in its metadata.
    metadata = deepcopy(notebook.metadata)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=300,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": path.parent}},
    )
    # With no stand-in for an output widget, what it would hold is an ordinary output of its cell.
    client.widget_registry.clear()
    try:
        client.execute(stderr=subprocess.DEVNULL, env=os.environ | _ONE_THREAD)
    except CellExecutionError as error:
        ran = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
        start = ran[client.code_cells_executed - 1].source.strip().splitlines()[0][:60]
        cause = f"its cell that starts `{start}` gives {error.ename}: {error.evalue}"
        raise UserError(f"{path.name} does not run: {cause}") from error
    notebook.metadata = metadata
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [each for each in cell.outputs if _WIDGET not in each.get("data", {})]
    return f"{v4.writes(notebook)}\n".encode()
