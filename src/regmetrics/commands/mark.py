"""The command that opens the teacher's page."""

import typer

from regmetrics.commands import ClassDir

app = typer.Typer()


@app.command()
def mark(directory: ClassDir) -> None:
    """Open nbgrader's Formgrader to mark the written answers."""
    from regmetrics.course.class_folder import ClassFolder
    from regmetrics.web.formgrader import open_formgrader

    open_formgrader(ClassFolder.open(directory))
