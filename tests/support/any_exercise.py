"""An answer to any exercise of the course or of the pages for authors, run as in JupyterLab."""

import io
import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from multiprocessing import get_context

import nbformat
import numpy as np
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from support.authoring_page import follow
from support.exercises import MASTERS_FOLDER
from traitlets.config import Config

from regmetrics.kit import exercises, subject
from regmetrics.kit.probe import journal

PAGES = {"tables-and-plots": "Where a model misses", "splits-and-models": "Add the exercises"}


def masters_in(root):
    """Copy both parts there, add the pages' examples, and give each master by its unit."""
    folder = shutil.copytree(MASTERS_FOLDER, root / "source" / MASTERS_FOLDER.name)
    penguins = pd.read_csv(folder / "subject/data/penguins.csv").drop(columns="predicted_g")
    penguins.drop(penguins.sample(40, random_state=0).index).to_csv(
        folder / "birds.csv", index=False
    )
    second = shutil.copytree(MASTERS_FOLDER.with_name("model-evaluation"), root / "second")
    masters = {path.stem: path for part in (folder, second) for path in part.glob("*.ipynb")}
    return masters | {page: follow(title, root, f"{page}.md")[1] for page, title in PAGES.items()}


def verdicts_on(master, answers):
    """What the check says of each pair of a cell's id and its code, below the model answers."""
    return _apart(_walk, master, answers)


def _apart(function, *arguments):
    """Call it in a copy of this process, as an answer may overwrite `plt.xlabel`."""
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def _walk(master, answers):
    os.chdir(master.parent)
    subject.use(master.parent / subject.FOLDER)
    subject.declared("EXERCISES")
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.enable_gui = lambda _gui=None: None
    shell.InteractiveTB.set_mode("Minimal")
    # Nobody sees the pictures, and drawing them is slow.
    shell.display_formatter.format = lambda *_value, **_options: ({}, {})
    journal.start()
    cells, verdicts = {cell.id: cell for cell in nbformat.read(master, 4).cells}, {}
    for cell in cells.values():
        for place, (cell_id, code) in enumerate(answers):
            if cell_id == cell.id:
                exercise = cells[f"{cell_id}-test"].source.split('"')[1]
                verdicts[place] = _apart(_check, cell_id, code, exercise)
        if len(verdicts) == len(answers):
            break
        if cell.cell_type == "code" and not cell.metadata.get("tags"):
            _run(cell.id, cell.source)
    return [verdicts[place] for place in range(len(answers))]


def _run(cell_id, code):
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        InteractiveShell.instance().run_cell(code, store_history=True, cell_id=cell_id)


def _check(cell_id, code, exercise):
    np.random.seed(0)  # For an answer that draws at random with no state of its own.
    _run(cell_id, code)
    return exercises.find(exercise).check()
