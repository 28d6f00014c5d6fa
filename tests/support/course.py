"""Editing notebooks as a teacher does, and reading what a command refuses with."""

import json
import posixpath
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote
from zipfile import ZipFile

import nbformat
from nbclient import NotebookClient
from support.commands import run

from regmetrics.course.release.generation import release_files, release_masters
from regmetrics.course.release.writing import write_release
from regmetrics.course.template import COURSE_ROOT, START_TEXT
from regmetrics.files import write_files


def edit_cell(path, grade_id, change):
    notebook = nbformat.read(path, 4)
    (cell,) = [
        cell
        for cell in notebook.cells
        if cell.metadata.get("nbgrader", {}).get("grade_id") == grade_id
    ]
    cell.source = change(cell.source)
    nbformat.write(notebook, path)


@contextmanager
def editing(path):
    """A notebook's cells by id. Those left in the dictionary are saved, in its order."""
    notebook = nbformat.read(path, 4)
    cells = {cell.id: cell for cell in notebook.cells}
    yield cells
    notebook.cells = list(cells.values())
    nbformat.write(notebook, path)


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def refusal(*arguments, cwd=None):
    """The one line with which `regmetrics` fails."""
    done = run("regmetrics", *arguments, cwd=cwd, check=False)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    return line


def copy_start_files(checkout):
    """The least that makes a folder a checkout, whose texts can be extracted."""
    start = "src/regmetrics/course/handout/start"
    shutil.copytree(COURSE_ROOT / start, checkout / start)
    write_files(checkout, {START_TEXT: b"# Start"})


def release(folder):
    """What `regmetrics build` writes in release/, without the seconds that its proof takes."""
    for name in folder.assignments():
        write_release(folder, name, release_files(folder, name, release_masters(folder, name)))


def handout(root, *options):
    """The content of the zip that `regmetrics handout` writes."""
    run("regmetrics", "handout", root, *options)
    with ZipFile(root / "handout.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def text_in(content):
    """All the text of a notebook's cells."""
    return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])


def dead_links(files):
    return [
        (name, target)
        for name in files
        if name.endswith(".ipynb")
        for target in re.findall(r"\]\(([^:)]+)\)", text_in(files[name]))
        if posixpath.normpath(posixpath.join(name, "..", unquote(target))) not in files
    ]


@contextmanager
def kernel_server(python=sys.executable):
    """A folder for JUPYTER_PATH, whose "python3" kernels are quick forks of this Python."""
    script = str(Path(__file__).with_name("forked_kernel.py"))
    with TemporaryDirectory() as scratch:
        address = f"{scratch}/socket"
        argv = [sys.executable, "-IS", script, address, "-f", "{connection_file}"]
        spec = {"argv": argv, "display_name": "Python 3", "language": "python"}
        write_files(Path(scratch), {"kernels/python3/kernel.json": json.dumps(spec).encode()})
        with subprocess.Popen([python, "-E", script, address], stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout.readline() == b"ready\n"
                yield scratch
            finally:
                server.terminate()


def run_in_kernel(path):
    """Run a notebook where it lies, as Run All does, and give what each cell showed by its id."""
    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    return {
        cell.id: "\n".join(each.get("data", {}).get("text/plain", "") for each in cell.outputs)
        for cell in notebook.cells
        if cell.cell_type == "code"
    }
