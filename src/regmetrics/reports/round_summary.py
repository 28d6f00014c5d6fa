"""What `grade` prints: what the round did, and what to do next."""

from rich.console import Console

from regmetrics.reports.round_outcome import Remarks, Round
from regmetrics.reports.terminal import say, show_results


def show_round(outcome: Round) -> None:
    console = Console(highlight=False)
    if outcome.reading:
        say(console, outcome.reading.summary)
        _show_remarks(console, outcome.reading.remarks)
    graded = outcome.graded
    say(console, f"Submissions graded: {graded}" if graded else "Nothing new to grade.")
    for results in outcome.assignments:
        show_results(console, results)
    if outcome.remarks:
        console.print()
        _show_remarks(console, outcome.remarks, indent="")
    for uploads in outcome.uploads:
        console.print()
        say(console, uploads.title, "bold")
        for file in uploads.files:
            say(console, f"  {file.title}: {file.path}")
        for line in uploads.advice:
            say(console, f"  {line}")
        _show_remarks(console, uploads.remarks)
    console.print()
    say(console, f"Class report: {outcome.report}")
    say(console, f"Marks:        {outcome.grades}")
    say(console, f"Feedback:     {outcome.feedback}")
    if any(one.waiting for results in outcome.assignments for one in results.submissions):
        say(console, "Next: mark the written answers with `regmetrics mark`, then grade again.")


def _show_remarks(console: Console, remarks: Remarks, indent: str = "  ") -> None:
    """The teacher may have to look up each student, so no list is cut."""
    for text, names in remarks.items():
        say(console, f"{indent}{text} ({len(names)}): {'; '.join(names)}")
