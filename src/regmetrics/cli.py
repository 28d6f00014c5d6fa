"""The command line. Each command imports what it needs when it runs, so --help is quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer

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
    typer.echo(f"The class is ready in {folder.root}. Next: regmetrics handout {directory}")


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
    from regmetrics.workflow import grade_and_report

    grade_and_report(
        ClassFolder.open(directory),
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
def build(
    check: Annotated[bool, typer.Option("--check", help="Only fail if they have drifted.")] = False,
) -> None:
    """Regenerate release/ (and, in the repository, solutions/) from source/ in this folder."""
    from regmetrics.build import build

    build(Path.cwd(), check=check)


def main() -> None:
    try:
        app()
    except (UserError, OSError) as error:
        typer.echo(str(error), err=True)
        sys.exit(1)
