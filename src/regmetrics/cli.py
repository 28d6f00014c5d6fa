"""The command line. Each command imports what it needs when it runs, so --help is quick."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from regmetrics.course.shortcuts import skip_iri_grammar
from regmetrics.errors import UserError

app = typer.Typer(
    help="A Jupyter course on regression metrics, with exercises that grade themselves.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

ClassDir = Annotated[Path, typer.Argument(metavar="DIR", help="The class folder.")]
Language = Annotated[
    str, typer.Option("--lang", metavar="en|ca|es", help="English, Valencian or Spanish.")
]


@app.command()
def demo(
    directory: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="A new folder.")] = None,
    lang: Language = "en",
) -> None:
    """Make a sample class, grade it and show the results."""
    from regmetrics.demo.run import run_demo

    run_demo(directory, lang)


@app.command()
def learn(
    directory: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="Your folder.")] = None,
    lang: Language = "en",
) -> None:
    """Open your own copy of the lessons and exercises in JupyterLab."""
    from regmetrics.course.learn import learn

    learn(directory, lang)


@app.command()
def new(
    directory: ClassDir,
    lang: Language = "en",
    due: Annotated[
        str | None, typer.Option(metavar="DATE", help="Local time, such as '2027-03-15 23:59'.")
    ] = None,
) -> None:
    """Make a class folder, released and ready to take submissions."""
    from regmetrics.classroom.create import create_class

    folder = create_class(directory, lang, due)
    typer.echo(f'The class is ready in {folder.root}. Next: regmetrics handout "{directory}"')


@app.command()
def handout(directory: ClassDir) -> None:
    """Write DIR/handout.zip: lessons, exercises and kit, with no answers."""
    from regmetrics.classroom.folder import ClassFolder
    from regmetrics.classroom.handout import write_handout

    typer.echo(f"Give your students {write_handout(ClassFolder.open(directory))}")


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
    from regmetrics.classroom.folder import ClassFolder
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


@app.command()
def mark(directory: ClassDir) -> None:
    """Open nbgrader's Formgrader to mark the written answers."""
    from regmetrics.classroom.folder import ClassFolder
    from regmetrics.classroom.formgrader import open_formgrader

    open_formgrader(ClassFolder.open(directory))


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
    from regmetrics.classroom.folder import ClassFolder
    from regmetrics.hub.exchange import rounds

    count = rounds.return_feedback(ClassFolder.open(directory), student)
    typer.echo(f"Students who can now fetch their feedback: {count}")


@app.command()
def build(
    check: Annotated[bool, typer.Option("--check", help="Only fail if they have drifted.")] = False,
) -> None:
    """Regenerate release/ (and, in the repository, solutions/) from source/ in this folder."""
    from regmetrics.build import build

    build(Path.cwd(), check=check)


def main() -> None:
    skip_iri_grammar()
    for stream in (sys.stdout, sys.stderr):
        # A student's name may hold letters that this terminal cannot show.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app()
    except (UserError, OSError) as error:
        typer.echo(str(error), err=True)
        sys.exit(1)
