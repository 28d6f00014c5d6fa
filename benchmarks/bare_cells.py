"""The floor: a class's cells and tests in one warm IPython, with no isolation and no records."""

import io
import json
import os
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import sklearn.ensemble  # noqa: F401
from IPython.core.interactiveshell import InteractiveShell
from threadpoolctl import threadpool_limits

from regmetrics.kit import exercises, subject


class Shell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def showtraceback(self, *_args: object, **_options: object) -> None:
        pass


def cpu_seconds(autograded: Path) -> float:
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    [its_subject] = autograded.parent.glob(f"source/*/{subject.FOLDER}")
    os.chdir(its_subject.parent)
    subject.use(its_subject)
    getattr(subject.module("given"), "warm_up", lambda: None)()
    exercises.everything()
    shell = Shell.instance()
    shell.enable_matplotlib("inline")
    notebooks = [json.loads(path.read_bytes()) for path in autograded.rglob("*.ipynb")]
    started = time.process_time()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), threadpool_limits(1):
        for notebook in notebooks:
            for cell in notebook["cells"]:
                is_skipped = "display-only" in cell["metadata"].get("tags", [])
                if cell["cell_type"] == "code" and not is_skipped:
                    shell.run_cell("".join(cell["source"]))
    return time.process_time() - started
