"""The commands for a class on JupyterHub."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from regmetrics.commands import ClassDir
from regmetrics.errors import UserError

app = typer.Typer()


@app.command()
def hub(
    # Not a ClassDir, with which root would give up the rights that this command needs.
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The class folder.")],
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
    memory: Annotated[
        int | None, typer.Option(metavar="MB", min=512, help="For each student. Default: 2048.")
    ] = None,
    processes: Annotated[
        int | None, typer.Option(min=64, help="For each student, with threads. Default: 256.")
    ] = None,
    disk: Annotated[
        int | None, typer.Option(metavar="MB", min=20, help="For each student. Default: 1024.")
    ] = None,
    internet: Annotated[
        bool, typer.Option("--internet", help="Let students' code use the machine's network.")
    ] = False,
    idle: Annotated[
        float, typer.Option(metavar="MINUTES", min=0.1, help="Stop a server unused for so long.")
    ] = 60,
    reset_password: Annotated[
        str | None, typer.Option(metavar="USERNAME", help="Only give this person a new password.")
    ] = None,
    withdraw: Annotated[
        str | None,
        typer.Option(metavar="USERNAME", help="Only take this student out of the class."),
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Save the students' work, then remove the accounts.")
    ] = False,
) -> None:
    """Serve the class on JupyterHub, with an account for each student. Needs Linux and root."""
    if sys.platform != "linux":
        raise UserError("The Hub runs on Linux; elsewhere, use `regmetrics handout`.")
    if sum(map(bool, [roster, reset_password, withdraw, remove])) > 1:
        raise UserError("Give only one of --roster, --reset-password, --withdraw and --remove.")
    from regmetrics.hub.host import administration
    from regmetrics.hub.host.options import Options

    if remove:
        administration.remove(directory)
    elif reset_password is not None:
        administration.reset_password(directory, reset_password)
    elif withdraw is not None:
        administration.withdraw(directory, withdraw)
    else:
        options = Options(port, idle, certificate, key, url, internet)
        limits = {"memory_mb": memory, "processes": processes, "disk_mb": disk}
        given = {name: value for name, value in limits.items() if value}
        administration.start(directory, roster, prefix, options, given)


@app.command()
def service(
    directory: ClassDir,
    proxy: Annotated[
        str, typer.Option(metavar="URL", help="The Hub's proxy, as this machine reaches it.")
    ] = "http://127.0.0.1:8000",
    teachers: Annotated[
        str | None, typer.Option(metavar="GROUP", help="Default: SERVICE-teachers.")
    ] = None,
    students: Annotated[
        str | None, typer.Option(metavar="GROUP", help="Default: SERVICE-students.")
    ] = None,
    folder: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Where the course goes in a home. Default: SERVICE."),
    ] = None,
    homes: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Serve the class as a service of any JupyterHub, which starts this command."""
    if not (name := os.environ.get("JUPYTERHUB_SERVICE_NAME")):
        raise UserError("JupyterHub starts this command, as a service: see docs/service.md.")
    if not (find_spec("jupyterhub") and find_spec("aiohttp")):
        raise UserError("The service needs this package's extra `hub`: pip install '.[hub]'.")
    from regmetrics.hub.service.listening import open_port

    port = open_port()
    from regmetrics.hub.service.application import run_service
    from regmetrics.hub.service.hub_api import ServiceOptions

    groups = teachers or f"{name}-teachers", students or f"{name}-students"
    options = ServiceOptions(proxy, *groups, name if folder is None else folder, homes)
    run_service(directory, options, port)


@app.command("return")
def return_feedback(
    directory: ClassDir,
    student: Annotated[str | None, typer.Option(metavar="USERNAME", help="Only this one.")] = None,
    assignment: Annotated[str | None, typer.Option(metavar="NAME", help="Only this one.")] = None,
) -> None:
    """Return the feedback, with your marks and comments, to the students on the Hub."""
    from regmetrics.hub.service.exchange import rounds
    from regmetrics.migration.upgrade import open_class

    count = rounds.return_feedback(open_class(directory), student, assignment)
    typer.echo(f"Students who can now read their feedback: {count}")
