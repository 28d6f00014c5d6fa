"""The commands that grade, undo an import and set due dates."""

import atexit
import gc
from pathlib import Path
from typing import Annotated

import typer

from regmetrics.commands import ClassDir
from regmetrics.errors import UserError

app = typer.Typer()
Unconfined = Annotated[
    bool, typer.Option("--unconfined", help="Run students' code with your own rights.")
]


@app.command()
def grade(
    directory: ClassDir,
    download: Annotated[
        list[Path] | None,
        typer.Option(
            "--download",
            "--moodle",
            metavar="ZIP",
            help="Everybody's work, from Moodle, Canvas or any other system.",
        ),
    ] = None,
    worksheet: Annotated[
        list[Path] | None,
        typer.Option(metavar="CSV", help="Moodle's grading worksheet, or Canvas's gradebook."),
    ] = None,
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="The assignment that those files are for.")
    ] = None,
    auto_only: Annotated[
        bool, typer.Option("--auto-only", help="Send back the automatic marks alone.")
    ] = False,
    yes: Annotated[
        bool, typer.Option("--yes", help="Import even what would remove work or lower marks.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Students at a time. Default: one a core.")
    ] = None,
    unconfined: Unconfined = False,
) -> None:
    """Grade what is new or changed; write marks, feedback and the class report."""
    for option, given in (("--download", download), ("--worksheet", worksheet)):
        if given and len(given) > 1:
            raise UserError(f"{option} is given more than once; run `grade` once for each file.")
    # Nearly all that this command makes lives to its end, so looking for garbage is wasted time.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    from regmetrics.hub.service.exchange.rounds import collected
    from regmetrics.migration.upgrade import open_class
    from regmetrics.workflow import grade_and_report

    folder = open_class(directory)
    with collected(folder):
        grade_and_report(
            folder,
            download=download[0] if download else None,
            worksheet=worksheet[0] if worksheet else None,
            assignment=assignment,
            auto_only=auto_only,
            yes=yes,
            jobs=jobs,
            unconfined=unconfined,
        )


@app.command()
def undo(directory: ClassDir, unconfined: Unconfined = False) -> None:
    """Undo the last import of a download or a worksheet, and write every output again."""
    from regmetrics.migration.upgrade import open_class
    from regmetrics.workflow import grade_and_report

    grade_and_report(open_class(directory), undo="", unconfined=unconfined)


@app.command()
def due(
    directory: ClassDir,
    date: Annotated[
        str, typer.Argument(help="2027-03-15 or '2027-03-15 23:59', in your local time; or none.")
    ],
    student: Annotated[
        str | None, typer.Option(metavar="ID", help="Give this student alone an extension.")
    ] = None,
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Needed where the class has several.")
    ] = None,
) -> None:
    """Set the due date or a student's extension, before or after grading."""
    from regmetrics.classroom.deadlines import parse_due
    from regmetrics.lms.export import discard_uploads_of
    from regmetrics.lms.import_log import ImportLog
    from regmetrics.marks.due_dates import set_due_date
    from regmetrics.migration.upgrade import open_class

    moment = None if date.strip().casefold() == "none" else parse_due(date)
    folder = open_class(directory)
    assignment, *others = folder.require_assignments(assignment)
    if others:
        names = ", ".join([assignment, *others])
        raise UserError(
            f"{folder.root} has several assignments; give --assignment one of: {names}."
        )
    sheet = ImportLog(folder).sheet(assignment)
    listed = [one.name for one in sheet.participants] if sheet else []
    for line in set_due_date(folder, assignment, moment, student, listed):
        typer.echo(line)
    discard_uploads_of(folder, assignment)
