"""What this course's notebooks call as `kit.NAME`. Each function imports what it needs."""

from collections.abc import Sequence

from regmetrics.kit import as_text, data, display, workspace
from regmetrics.kit.language import _
from regmetrics.kit.typed_values import SEVERAL, is_number


def show_scores(models: Sequence[str], *names: str) -> None:
    """Show the student's lists of scores side by side, with a gap for any not filled in."""
    columns = {_("Model"): list(models)}
    for name in names:
        # The grader runs this in the student's process, where no check can be loaded.
        value = workspace.read(name).value
        listed = value.values() if isinstance(value, dict) else value
        scores = list(listed) if isinstance(value, SEVERAL) else []
        is_filled = len(scores) == len(models) and all(map(is_number, scores))
        shown = (as_text.number(round(float(score), 3)) for score in scores)
        columns[name] = list(shown) if is_filled else ["–"] * len(models)
    display.table_view(_("Your scores so far"), columns).show()


def errors_by_hour() -> object:
    """The project's picture of when in the day the models miss."""
    from regmetrics.kit import hourly_errors

    return hourly_errors.errors_by_hour()


def warm_up() -> None:
    """Read the data once, in a process that the grader copies for each notebook."""
    data.penguins()
    data.bikes("train")
    data.bikes("test")
