"""The commands' arguments. Each imports what it needs when it runs, so --help is quick."""

from pathlib import Path
from typing import Annotated

import typer

ClassDir = Annotated[Path, typer.Argument(metavar="DIR", help="The class folder.")]
Language = Annotated[
    str, typer.Option("--lang", metavar="en|ca|es", help="English, Valencian or Spanish.")
]
