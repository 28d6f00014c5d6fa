"""What a student calls: checks, hints, their own table and their progress."""

import os
from collections.abc import Sequence

import pandas as pd

from regmetrics.kit import data, display, exercises, workspace
from regmetrics.kit.checking import Numbers, OwnTable, shapes, text
from regmetrics.kit.checking.tables import typed_name
from regmetrics.kit.language import _
from regmetrics.kit.verdict import Failed, Outcome


def check(exercise_id: str) -> None:
    """Say whether an answer is right and, if it is not, the likely cause."""
    verdict = exercises.find(exercise_id).check()
    if not os.environ.get("NBGRADER_EXECUTION"):
        display.verdict_view(verdict).show()
    elif verdict.outcome is not Outcome.RIGHT:
        # Validate and autograde see a failure only as an error; Run All must not stop at one.
        raise Failed(verdict)


def hint(exercise_id: str, step: int | None = None) -> None:
    """Offer the hints folded, to open one by one, or show the hint numbered `step`."""
    hints = [_(text) for text in exercises.find(exercise_id).hints]
    if step is None:
        display.hints_view(exercise_id, hints).show()
    else:
        display.hint_view(min(max(step, 1), len(hints)), hints).show()


def progress(notebook: str) -> None:
    """Sum up the exercises of one notebook, such as "mae"."""
    verdicts = [(_(exercise.title), exercise.check()) for exercise in exercises.of(notebook)]
    display.progress_view(verdicts).show()


def own_table(notebook: str) -> pd.DataFrame:
    """The student's own rows in that notebook: `y_true` and `y_pred`."""
    tables = (item.data for item in exercises.of(notebook) if isinstance(item, Numbers))
    actual, predicted = next(table for table in tables if isinstance(table, OwnTable))()
    return pd.DataFrame({"y_true": actual, "y_pred": predicted})


def show_table(notebook: str) -> None:
    """Show the student's own rows, or ask for the name that they come from."""
    try:
        table = own_table(notebook)
    except Failed as failure:
        display.message_view(failure.verdict.message).show()
        return
    caption = _("The table of {name}").format(name=typed_name().strip())
    actual, predicted = ([str(value) for value in table[column]] for column in table)
    display.table_view(caption, {_("Actual value"): actual, _("Prediction"): predicted}).show()


def show_scores(models: Sequence[str], *names: str) -> None:
    """Show the student's lists of scores side by side, with a gap for any not filled in."""
    columns = {_("Model"): list(models)}
    for name in names:
        try:
            scores = shapes.typed(name, workspace.read(name).value, like=range(len(models)))
            columns[name] = [text.number(round(score, 3)) for score in scores]
        except Failed:
            columns[name] = ["–"] * len(models)
    display.table_view(_("Your scores so far"), columns).show()


def warm_up() -> None:
    """Load all that checks and given cells need, for a process that serves many notebooks."""
    import sklearn.metrics  # noqa: F401

    from regmetrics.kit import hidden  # noqa: F401

    exercises.everything()
    data.penguins()
    data.bikes("train")
    data.bikes("test")
