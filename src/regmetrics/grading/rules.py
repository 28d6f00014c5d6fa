"""The limits that a class sets on a notebook, and what else decides a mark besides the files."""

import hashlib
import sys
from dataclasses import fields
from functools import cache
from pathlib import Path

from nbgrader.preprocessors import Execute

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.template import PACKAGE
from regmetrics.execution.jobs import JobLimits


def limits_for(folder: ClassFolder, cell_seconds: float | None = None) -> JobLimits:
    """The class's limits. For a cell's time, its own setting comes first, then `cell_seconds`."""
    limits = {each.name: getattr(folder.settings, each.name) for each in fields(JobLimits)}
    if limits["cell_seconds"] is None:
        # Otherwise cells get the time that nbgrader would give them.
        stock = folder.config.ExecutePreprocessor.get("timeout", Execute.timeout.default_value)
        stock = folder.config.Execute.get("timeout", stock)
        unlimited = stock is None or stock < 0
        other = limits["notebook_seconds"] if unlimited else stock
        limits["cell_seconds"] = cell_seconds or other
    return JobLimits(**limits)


def rules_digest(folder: ClassFolder, is_confined: bool) -> str:
    """A class is graded again when any of this changes."""
    settings = folder.settings
    return repr(
        (_software(), is_confined, settings.language, settings.submission_mb, limits_for(folder))
    )


@cache
def _software() -> str:
    """A digest of Python, of each library's name and version, and of all our own code."""
    libraries = {each.name for entry in sys.path for each in Path(entry).glob("*.*-info")}
    digest = hashlib.sha256(ascii((sys.version, sorted(libraries))).encode())
    for path in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.glob("kit/**/*.toml")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()
