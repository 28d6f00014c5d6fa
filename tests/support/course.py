"""Editing notebooks as a teacher does, and reading what a command refuses with."""

import nbformat
from support.commands import run


def edit_cell(path, grade_id, change):
    notebook = nbformat.read(path, 4)
    (cell,) = [
        cell
        for cell in notebook.cells
        if cell.metadata.get("nbgrader", {}).get("grade_id") == grade_id
    ]
    cell.source = change(cell.source)
    nbformat.write(notebook, path)


def refusal(*arguments, cwd=None):
    """The one line with which `regmetrics` fails."""
    done = run("regmetrics", *arguments, cwd=cwd, check=False)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    return line
