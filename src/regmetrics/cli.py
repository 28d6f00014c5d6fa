"""The program: its commands, and how it reports that one cannot do its job."""

import io
import sys

import typer

from regmetrics.commands import authoring, grade, mark, serving
from regmetrics.errors import UserError
from regmetrics.files import naming_full_disk
from regmetrics.nbgrader_compat import skip_iri_grammar

app = typer.Typer(
    help="A Jupyter course on regression metrics, with exercises that grade themselves.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

for group in (authoring, grade, mark, serving):
    app.add_typer(group.app)


def main() -> None:
    skip_iri_grammar()
    for stream in (sys.stdout, sys.stderr):
        # A student's name may hold letters that this terminal cannot show.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        with naming_full_disk():
            app()
    except (UserError, OSError) as error:
        typer.echo(str(error), err=True)
        sys.exit(1)
