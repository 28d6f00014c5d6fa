"""What this course's notebooks call as `kit.NAME`. Each function imports what it needs."""

from collections.abc import Sequence

import pandas as pd

from regmetrics.kit import as_text, data, display, subject, typed_values, workspace
from regmetrics.kit.language import _
from regmetrics.kit.student_name import typed_name
from regmetrics.kit.verdict import Failed


def own_table(notebook: str) -> pd.DataFrame:
    """The student's own rows for a file of checks, such as "mae": `y_true` and `y_pred`."""
    from regmetrics.kit.checks.own_tables import OwnTable

    sources = (getattr(each, "data", None) for each in subject.check_files()[notebook].EXERCISES)
    actual, predicted = next(source for source in sources if isinstance(source, OwnTable))()
    return pd.DataFrame({"y_true": actual, "y_pred": predicted}).astype(int)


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
            scores = typed_values.typed(name, workspace.read(name).value, like=range(len(models)))
            columns[name] = [as_text.number(round(score, 3)) for score in scores]
        except Failed:
            columns[name] = ["–"] * len(models)
    display.table_view(_("Your scores so far"), columns).show()


def errors_by_hour() -> object:
    """The project's picture of when in the day the models miss."""
    from regmetrics.kit.plots import bicycles

    return bicycles.errors_by_hour()


def warm_up() -> None:
    """Read the data once, in a process that the grader copies for each notebook."""
    data.penguins()
    data.bikes("train")
    data.bikes("test")
