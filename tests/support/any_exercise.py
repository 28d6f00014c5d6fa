"""An answer to any exercise of the first part or of the pages for authors, run as in JupyterLab."""

import io
import os
import shutil
from contextlib import redirect_stderr, redirect_stdout

import nbformat
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from support.authoring_page import follow
from support.exercises import MASTERS_FOLDER
from traitlets.config import Config

from regmetrics.kit import exercises, subject
from regmetrics.kit.probe import journal

PAGES = {"tables-and-plots": "Where a model misses", "splits-and-models": "Add the exercises"}


def masters_in(root):
    """Copy the first part there, add the pages' examples, and give each master by its unit."""
    folder = shutil.copytree(MASTERS_FOLDER, root / "source" / MASTERS_FOLDER.name)
    penguins = pd.read_csv(folder / "subject/data/penguins.csv").drop(columns="predicted_g")
    penguins.drop(penguins.sample(40, random_state=0).index).to_csv(
        folder / "birds.csv", index=False
    )
    masters = {path.stem: path for path in folder.glob("*.ipynb")}
    return masters | {page: follow(title, root, f"{page}.md")[1] for page, title in PAGES.items()}


def verdict_on(master, cell_id, code):
    """What the check says, with the model answers above. This takes over the process."""
    os.chdir(master.parent)
    subject.use(master.parent / subject.FOLDER)
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.enable_gui = lambda _gui=None: None
    journal.start()
    cells = nbformat.read(master, 4).cells
    place = [cell.id for cell in cells].index(cell_id)
    cells[place].source = code
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        for cell in cells[: place + 1]:
            if cell.cell_type == "code" and not cell.metadata.get("tags"):
                shell.run_cell(cell.source, store_history=True, cell_id=cell.id)
        test = next(cell for cell in cells if cell.id == f"{cell_id}-test")
        return exercises.find(test.source.split('"')[1]).check()
