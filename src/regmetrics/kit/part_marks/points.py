"""What a test cell is worth. Only its labels say, so they are read from the saved notebook."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from regmetrics.kit import cell_code
from regmetrics.kit.probe.journal import running_shell


def earned(share: float, points: float) -> float:
    """The mark for this share of a test, wherever it is shown or recorded."""
    return round(share * points, 2)


def of_exercise(exercise_id: str) -> float | None:
    """The points of the test that checks this exercise and no other."""
    return of_test(lambda source: cell_code.exercise_ids(source, "check") == [exercise_id])


def of_test(is_its_source: Callable[[str], bool]) -> float | None:
    """None if no notebook here has the test, as on Colab, or if two copies disagree."""
    found = {points for source, points in _tests() if is_its_source(source)}
    return found.pop() if len(found) == 1 else None


def _tests() -> Iterator[tuple[str, float]]:
    # A kernel starts beside its notebook, and a student may have changed folder since.
    shell = running_shell()
    for path in Path(shell.starting_dir).glob("*.ipynb") if shell else ():
        # Any other file in the folder may be damaged.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            for cell in json.loads(path.read_bytes())["cells"]:
                if (labels := cell["metadata"].get("nbgrader", {})).get("grade"):
                    yield "".join(cell["source"]), float(labels["points"])
