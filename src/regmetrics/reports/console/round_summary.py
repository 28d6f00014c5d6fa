"""What `grade` prints: what the round did, and what to do next."""

import sys
from dataclasses import replace

import typer
from rich.console import Console

from regmetrics.reports.console.results_table import say, show_results
from regmetrics.reports.round_outcome import ImportQuestion, NotesByText, Round


def ask(question: ImportQuestion, is_agreed: bool) -> bool:
    """Show what an import would do, and ask whether to go on, if anybody is there to answer."""
    console = Console(highlight=False, stderr=True)
    say(console, question.summary, "bold")
    _show_notes(console, question.risks)
    return is_agreed or (sys.stdin.isatty() and typer.confirm("Import it all the same?", err=True))


def as_shown_again(outcome: Round) -> str:
    """What the next round would print, if nothing were new."""
    console = Console(highlight=False)
    with console.capture() as shown:
        show_round(replace(outcome, graded=0), console)
    return shown.get()


def show_round(outcome: Round, console: Console | None = None) -> None:
    console = console or Console(highlight=False)
    if outcome.reading:
        say(console, outcome.reading.summary)
        _show_notes(console, outcome.reading.notes)
    if not outcome.assignments:
        say(console, "The class has no graded work.")
        return
    graded = outcome.graded
    say(console, f"Submissions graded: {graded}" if graded else "Nothing new to grade.")
    for results in outcome.assignments:
        show_results(console, results)
    if outcome.notes:
        console.print()
        _show_notes(console, outcome.notes, indent="")
    for uploads in outcome.uploads:
        console.print()
        say(console, uploads.title, "bold")
        say(console, f"  {uploads.contents}")
        for file in uploads.files:
            say(console, f"  {file.title}: {file.path}")
        for line in uploads.advice:
            say(console, f"  {line}")
        _show_notes(console, uploads.notes)
    console.print()
    say(console, f"Class report: {outcome.report}")
    say(console, f"Marks:        {outcome.grades}")
    say(console, f"By question:  {outcome.questions}")
    say(console, f"Feedback:     {outcome.feedback}")
    if any(one.waiting for results in outcome.assignments for one in results.submissions):
        say(console, "Next: mark the written answers with `regmetrics mark`, then grade again.")


def _show_notes(console: Console, notes: NotesByText, indent: str = "  ") -> None:
    """The teacher may have to look up each student, so no list is cut."""
    for text, names in notes.items():
        say(console, f"{indent}{text} ({len(names)}): {'; '.join(names)}")
