"""Which cell each entry of `In` came from, and how its run ended.

A notebook in use keeps values from code that has since been edited. One that nbgrader runs
afresh cannot, so it gets no journal.
"""

import os
import sys
from dataclasses import dataclass
from typing import Any

# By position in `In`: the cell's id, which not every editor sends, and its error.
_entries: dict[int, tuple[str | None, BaseException | None]] = {}


@dataclass(frozen=True, eq=False)
class Run:
    source: str
    cell_id: str | None
    error: BaseException | None


def start() -> None:
    """Keep the journal from now on, if a student is at work in this process."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None or os.environ.get("NBGRADER_EXECUTION"):
        return

    def note(result: Any) -> None:
        if result and result.execution_count and result.info.store_history:
            position = len(shell.history_manager.input_hist_parsed) - 1
            error = result.error_before_exec or result.error_in_exec
            _entries[position] = result.info.cell_id, error

    shell.events.register("post_run_cell", note)


def is_kept() -> bool:
    return bool(_entries)


def runs(namespace: dict[str, Any]) -> list[Run]:
    """Newest first. Without a journal each gets IPython's last error, which may be another's."""
    unknown = None, None if is_kept() else getattr(sys, "last_value", None)
    sources = enumerate(namespace.get("In", []))
    return [Run(source, *_entries.get(position, unknown)) for position, source in sources][::-1]


def latest(run: Run, newest_first: list[Run]) -> Run:
    """The last run of the same cell, whatever it holds now."""
    return (
        next(each for each in newest_first if each.cell_id == run.cell_id) if run.cell_id else run
    )
