"""The commands that grade."""

from pathlib import Path
from typing import Annotated

import typer

from regmetrics.commands import ClassDir

app = typer.Typer()


@app.command()
def grade(
    directory: ClassDir,
    moodle: Annotated[
        Path | None, typer.Option(metavar="ZIP", help="Moodle's download of all submissions.")
    ] = None,
    worksheet: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Moodle's grading worksheet, to fill in.")
    ] = None,
    auto_only: Annotated[
        bool, typer.Option("--auto-only", help="Give Moodle the automatic marks alone.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Notebooks at a time. Default: one a core.")
    ] = None,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Run students' code with your own rights.")
    ] = False,
) -> None:
    """Grade what is new or changed; write marks, feedback and the class report."""
    from regmetrics.course.class_folder import ClassFolder
    from regmetrics.hub.exchange.rounds import collected
    from regmetrics.workflow import grade_and_report

    folder = ClassFolder.open(directory)
    with collected(folder):
        grade_and_report(
            folder,
            moodle=moodle,
            worksheet=worksheet,
            auto_only=auto_only,
            jobs=jobs,
            unconfined=unconfined,
        )
