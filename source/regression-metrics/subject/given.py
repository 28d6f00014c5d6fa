"""What this course's notebooks call as `kit.NAME`. Each function imports what it needs."""

from collections.abc import Collection, Sequence

from regmetrics.kit.author import _, is_number, number_as_typed, read_variable, table_view

from . import data


def show_scores(models: Sequence[str], *names: str) -> None:
    """Show the student's lists of scores side by side, with a gap for any not filled in."""
    columns = {_("Model"): list(models)}
    for name in names:
        # The grader runs this in the student's process, where no check can be loaded.
        value = read_variable(name).value
        if hasattr(value, "keys") and set(value.keys()) == set(models):
            value = [value[model] for model in models]
        listed = value.values() if isinstance(value, dict) else value
        scores = list(listed) if isinstance(value, Collection) else []
        is_filled = len(scores) == len(models) and all(map(is_number, scores))
        shown = (number_as_typed(round(float(score), 3)) for score in scores)
        columns[name] = list(shown) if is_filled else ["–"] * len(models)
    table_view(_("Your scores so far"), columns).show()


def errors_by_hour() -> object:
    """The project's picture of when in the day the models miss."""
    from . import hourly_errors

    return hourly_errors.errors_by_hour()


def warm_up() -> None:
    """Read the data once, in a process that the grader copies for each notebook."""
    data.penguins()
    data.bikes("train")
    data.bikes("test")
