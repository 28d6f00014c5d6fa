"""A partly right answer does not stop its test, as the hidden part may still lower its mark.

Its verdict is held until the cell ends. If nothing has raised by then, the cell earns the
smallest share that was held.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from regmetrics.kit.part_marks import points
from regmetrics.kit.probe.journal import running_shell
from regmetrics.kit.verdict import Failed, Verdict

# The verdicts of the cell that is running, if somebody will score them.
_held: list[Verdict] | None = None


def fail(verdict: Verdict) -> None:
    """Raise Failed, unless the verdict earns a share and the cell is being scored."""
    global _held
    shell = running_shell()
    if verdict.share and _held is None and shell and os.environ.get("NBGRADER_EXECUTION"):
        _held = []
        shell.events.register("post_run_cell", _tell_nbgrader)
        # nbgrader would score the cell by its own last value. IPython undoes this after the cell.
        sys.displayhook = lambda _value: None
    if not verdict.share or _held is None:
        raise Failed(verdict)
    _held.append(verdict)


@contextmanager
def holding() -> Iterator[list[Verdict]]:
    """For the grader, which runs a test inside this and scores it itself."""
    global _held
    _held = []
    try:
        yield _held
    finally:
        _held = None


def lowest(verdicts: list[Verdict]) -> Verdict:
    """In a tie it is the first, as a check says more than a hidden test."""
    return min(verdicts, key=lambda verdict: verdict.share)


def _tell_nbgrader(run: Any) -> None:
    """nbgrader goes by a cell's first result, error or stderr. Validate shows the stderr."""
    global _held
    verdict, _held = lowest(_held or []), None
    shell = running_shell()
    shell.events.unregister("post_run_cell", _tell_nbgrader)
    worth = points.of_test(lambda source: source.strip() == run.info.raw_cell.strip())
    if worth is not None:
        # Calling the hook itself would show nothing after a semicolon.
        hook = shell.displayhook
        hook.start_displayhook()
        hook.write_output_prompt()
        hook.write_format_data({"text/plain": repr(points.earned(verdict.share, worth))}, {})
        hook.finish_displayhook()
    print(f"{verdict.word}. {verdict.message}", file=sys.stderr, flush=True)
