"""The closing table of `grade`: short for a class of any size, and always in English."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from regmetrics.kit.language import current_language
from regmetrics.kit.names import name_key
from regmetrics.marks.results import AssignmentResults
from regmetrics.reports import attention, figures
from regmetrics.reports.formats import display_names, points

MAX_STUDENTS = 35
MAX_NOTES = 5
MAX_NAMES = 3


def say(console: Console, line: str, style: str = "") -> None:
    """One line, unbroken so that a path in it can be copied."""
    console.print(_plain(line, style), soft_wrap=True)


def some_names(names: Sequence[str]) -> str:
    more = len(names) - MAX_NAMES
    return "; ".join(names[:MAX_NAMES]) + (f" and {more} more" if more > 0 else "")


def show_results(console: Console, results: AssignmentResults) -> None:
    names = display_names(results)
    spread = figures.spread(results.submissions)
    console.print()
    say(
        console,
        f"{results.name}: {len(results.submissions)} handed in, mean {points(spread.mean)} "
        f"and median {points(spread.median)} out of {points(spread.maximum)}",
        "bold",
    )
    is_small = len(results.submissions) <= MAX_STUDENTS
    console.print(_marks(results, names) if is_small else _bands(spread))
    if spread.waiting:
        say(console, f"Written answers waiting, and not in these marks: {spread.waiting}")
    if topics := attention.topics(results):
        console.print()
        say(console, "Needs your attention", "bold")
    # The details are in the class's language, so only an English class has them here.
    has_details = is_small and current_language() == "en"
    for topic in topics:
        who = [names[student] for student in topic.students]
        notes = [note for note in topic.notes if note.text and has_details]
        say(console, f"  {topic.title} ({len(who)})" + ("" if notes else f": {some_names(who)}"))
        for note in notes[:MAX_NOTES]:
            who = [names[student] for student in note.students]
            say(console, f"    {some_names(who)} - {note.text}")
        if len(notes) > MAX_NOTES:
            say(console, f"    and {len(notes) - MAX_NOTES} more in the report")


def _marks(results: AssignmentResults, names: dict[str, str]) -> Table:
    table = _table("Student", "Mark", "Waiting")
    for one in sorted(results.submissions, key=lambda one: name_key(names[one.student])):
        mark = f"{points(one.score)} / {points(one.max_score)}"
        table.add_row(_plain(names[one.student]), mark, str(one.waiting or ""))
    return table


def _bands(spread: figures.Spread) -> Table:
    table = _table("Marks", "Students")
    width = spread.maximum / figures.BANDS
    for band, count in reversed(list(enumerate(spread.bands))):
        table.add_row(f"{points(band * width)} to {points((band + 1) * width)}", str(count))
    return table


def _table(first: str, *numbers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column(first, overflow="fold")
    for heading in numbers:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _plain(line: str, style: str = "") -> Text:
    """Names are not markup, and may not send the terminal control codes."""
    return Text("".join(char if char.isprintable() else " " for char in line), style)
