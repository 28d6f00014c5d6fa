"""The commands that make a course and hand it out."""

from pathlib import Path
from typing import Annotated

import typer

from regmetrics.commands import ClassDir, Language

app = typer.Typer()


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
    from regmetrics.course.new_class import create_class

    folder = create_class(directory, lang, due)
    typer.echo(f'The class is ready in {folder.root}. Next: regmetrics handout "{directory}"')


@app.command()
def handout(directory: ClassDir) -> None:
    """Write DIR/handout.zip: lessons, exercises and kit, with no answers."""
    from regmetrics.course.class_folder import ClassFolder
    from regmetrics.course.handout import write_handout

    typer.echo(f"Give your students {write_handout(ClassFolder.open(directory))}")


@app.command()
def build(
    check: Annotated[bool, typer.Option("--check", help="Only fail if they have drifted.")] = False,
) -> None:
    """Regenerate release/ (and, in the repository, solutions/) from source/ in this folder."""
    from regmetrics.build import build

    build(Path.cwd(), check=check)
