"""Which cell each entry of `In` came from, and how its run ended.

A notebook in use keeps values from code that has since been edited. One that nbgrader runs
afresh cannot, so it gets no journal.
"""

import os
import sys
import time
from dataclasses import dataclass
from typing import Any

# By position in `In`: the cell's id, which not every editor sends, and its error.
_entries: dict[int, tuple[str | None, BaseException | None]] = {}
_deleted: set[str | None] = set()
# Run All queues every cell, so a longer pause between two means that someone is at work.
_LONGEST_PAUSE_SECONDS = 5


@dataclass
class _Session:
    """It is clean while each cell has run once, straight after the one before."""

    is_clean: bool = True
    cell_id: str | None = None
    idle_since: float | None = None


session = _Session()


@dataclass(frozen=True, eq=False)
class Run:
    source: str
    cell_id: str | None
    error: BaseException | None


def running_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def start() -> None:
    """Keep the journal from now on, if a student is at work in this process."""
    shell = running_shell()
    if shell is None or os.environ.get("NBGRADER_EXECUTION"):
        return

    def begin(info: Any) -> None:
        if not info.store_history:
            return
        ran = {cell_id for cell_id, _error in _entries.values()} - {None}
        pause = time.monotonic() - session.idle_since if session.idle_since else 0
        _deleted.update(_deleted_cells(shell))
        if pause > _LONGEST_PAUSE_SECONDS or ran & {info.cell_id, *_deleted}:
            session.is_clean = False
        # Undo brings a cell back with its id.
        _deleted.discard(info.cell_id)
        session.cell_id, session.idle_since = info.cell_id, None

    def note(result: Any) -> None:
        if result and result.execution_count and result.info.store_history:
            position = len(shell.history_manager.input_hist_parsed) - 1
            error = result.error_before_exec or result.error_in_exec
            _entries[position] = result.info.cell_id, error
            session.idle_since = time.monotonic()

    shell.events.register("pre_run_cell", begin)
    shell.events.register("post_run_cell", note)


def _deleted_cells(shell: Any) -> list[str]:
    """JupyterLab says, with each run, which cells were deleted since the last."""
    request = getattr(shell, "parent_header", None) or {}
    return list((request.get("metadata") or {}).get("deletedCells") or [])


def is_kept() -> bool:
    return bool(_entries)


def runs(namespace: dict[str, Any]) -> list[Run]:
    """Newest first. Without a journal each gets IPython's last error, which may be another's."""
    unknown = None, None if is_kept() else getattr(sys, "last_value", None)
    sources = enumerate(namespace.get("In", []))
    return [Run(source, *_entries.get(position, unknown)) for position, source in sources][::-1]


def latest(run: Run, newest_first: list[Run]) -> Run:
    """The last run of the same cell, whatever it holds now. A deleted cell holds nothing."""
    if run.cell_id in _deleted:
        return Run("", run.cell_id, None)
    return (
        next(each for each in newest_first if each.cell_id == run.cell_id) if run.cell_id else run
    )


def present(newest_first: list[Run]) -> list[Run]:
    """The runs whose code is still in its cell, as far as the editor tells."""
    last = {run.cell_id: run for run in reversed(newest_first) if run.cell_id not in _deleted}
    return [run for run in newest_first if not run.cell_id or last.get(run.cell_id) is run]
