"""The command that opens the teacher's page."""

from typing import Annotated

import typer

from regmetrics.commands import ClassDir

app = typer.Typer()


@app.command()
def mark(
    directory: ClassDir,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The port. Default: a free one.")
    ] = None,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Run students' code with your own rights.")
    ] = False,
) -> None:
    """Open the teacher's page: grade, mark by question, and take the files to upload."""
    from regmetrics.classroom.folder import ClassFolder
    from regmetrics.hub.service.exchange.rounds import collected
    from regmetrics.migration.upgrade import open_class
    from regmetrics.web.local_server import serve
    from regmetrics.web.site import Site

    def collect(folder: ClassFolder) -> None:
        with collected(folder):
            pass

    folder = open_class(directory)
    serve(Site(folder, before_grading=collect, round_options={"unconfined": unconfined}), port)
