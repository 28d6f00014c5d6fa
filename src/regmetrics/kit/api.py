"""What a student calls: checks, hints and the summary of their progress."""

import os
from collections.abc import Mapping, Sequence

from regmetrics.kit import display, exercises, subject
from regmetrics.kit.language import _
from regmetrics.kit.verdict import Failed, Outcome

_checked: dict[str, str] = {}


def check(exercise_id: str) -> None:
    """Say whether an answer is right and, if it is not, the likely cause."""
    verdict = exercises.find(exercise_id).check()
    _checked[exercise_id] = exercise_id
    if not os.environ.get("NBGRADER_EXECUTION"):
        display.verdict_view(verdict).show()
    elif verdict.outcome is not Outcome.RIGHT:
        # Validate and autograde see a failure only as an error; Run All must not stop at one.
        raise Failed(verdict)


def hint(exercise_id: str, step: int | None = None) -> None:
    """Offer the hints folded, to open one by one, or show the hint numbered `step`."""
    if not (hints := [_(text) for text in exercises.find(exercise_id).hints]):
        return
    if step is None:
        display.hints_view(exercise_id, hints).show()
    else:
        display.hint_view(min(max(step, 1), len(hints)), hints).show()


def progress(titles: Mapping[str, str] | str | None = None, unchecked: Sequence[str] = ()) -> None:
    """Sum up a notebook's exercises. The release fills in both arguments from the master.

    `titles` gives each exercise's title by its id, or names a file of checks that has them in
    TITLES. Without it, the summary is of the checks run so far.
    `unchecked` has the titles of exercises with no check.
    """
    if isinstance(titles, str):
        titles = {name: _(title) for name, title in subject.check_files()[titles].TITLES.items()}
    shown = _checked if titles is None else titles
    verdicts = [(title, exercises.find(name).check()) for name, title in shown.items()]
    display.progress_view(verdicts, unchecked).show()
