"""The commands' arguments. Each imports what it needs when it runs, so --help is quick."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer


def as_its_owner(directory: Path) -> Path:
    """A class holds code, so root works on another account's class with that account's rights."""
    if sys.platform == "linux" and os.geteuid() == 0:
        from regmetrics.hub.host.machine.owner import act_as_owner

        return act_as_owner(directory)
    return directory


ClassDir = Annotated[
    Path, typer.Argument(metavar="DIR", help="The class folder.", callback=as_its_owner)
]
Language = Annotated[
    str, typer.Option("--lang", metavar="en|ca|es", help="English, Valencian or Spanish.")
]
