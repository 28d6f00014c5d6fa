"""The commands for a class on JupyterHub."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from regmetrics.commands import ClassDir
from regmetrics.errors import UserError

app = typer.Typer()


@app.command()
def hub(
    directory: ClassDir,
    roster: Annotated[
        Path | None, typer.Option(metavar="CSV", help="The students. Again: adds latecomers.")
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="Where the Hub listens.")] = 8000,
    certificate: Annotated[
        Path | None, typer.Option(metavar="PEM", help="Serve HTTPS to the network.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="PEM", help="The certificate's key.")] = None,
    url: Annotated[str | None, typer.Option(help="The address that students type.")] = None,
    prefix: Annotated[str, typer.Option(help="Start every new username with this.")] = "",
    memory: Annotated[int, typer.Option(metavar="MB", min=512, help="For each student.")] = 2048,
    processes: Annotated[int, typer.Option(min=64, help="For each student, with threads.")] = 256,
    disk: Annotated[int, typer.Option(metavar="MB", min=20, help="For each student.")] = 1024,
    idle: Annotated[
        float, typer.Option(metavar="MINUTES", min=0.1, help="Stop a server unused for so long.")
    ] = 60,
    reset_password: Annotated[
        str | None, typer.Option(metavar="USERNAME", help="Only give this person a new password.")
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Save the students' work, then remove the accounts.")
    ] = False,
) -> None:
    """Serve the class on JupyterHub, with an account for each student. Needs Linux and root."""
    if sys.platform != "linux":
        raise UserError("The Hub runs on Linux; elsewhere, use `regmetrics handout`.")
    if sum(map(bool, [roster, reset_password, remove])) > 1:
        raise UserError("Give only one of --roster, --reset-password and --remove.")
    from regmetrics.hub import commands
    from regmetrics.hub.options import Options

    if remove:
        commands.remove(directory)
    elif reset_password is not None:
        commands.reset_password(directory, reset_password)
    else:
        options = Options(port, memory, processes, disk, idle, certificate, key, url)
        commands.start(directory, roster, prefix, options)


@app.command("return")
def return_feedback(
    directory: ClassDir,
    student: Annotated[str | None, typer.Option(metavar="USERNAME", help="Only this one.")] = None,
) -> None:
    """Return the feedback, with your marks and comments, to the students on the Hub."""
    from regmetrics.course.class_folder import ClassFolder
    from regmetrics.hub.exchange import rounds

    count = rounds.return_feedback(ClassFolder.open(directory), student)
    typer.echo(f"Students who can now fetch their feedback: {count}")
