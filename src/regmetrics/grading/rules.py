"""The limits that a class sets on a notebook, and what else decides a mark besides the files."""

import hashlib
import re
import sys
from dataclasses import fields
from functools import cache
from pathlib import Path

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.template import PACKAGE
from regmetrics.execution.jobs import JobLimits


def limits_for(folder: ClassFolder, cell_seconds: float | None = None) -> JobLimits:
    """The class's limits. For a cell's time, its own setting comes first, then `cell_seconds`."""
    limits = {each.name: getattr(folder.settings, each.name) for each in fields(JobLimits)}
    if limits["cell_seconds"] is None:
        from nbgrader.preprocessors import Execute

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
    limits = settings.submission_mb, limits_for(folder)
    return repr((software_digest(), is_confined, settings.language, *limits))


@cache
def software_digest() -> str:
    """A digest of Python, of each library's name and version, and of our own code and texts."""
    # A library may add a folder of its own to the path, whenever it happens to be imported.
    places = [Path(entry) for entry in sys.path if not re.search(r"-packages[/\\].", entry)]
    libraries = {each.name for place in places for each in place.glob("*.*-info")}
    digest = hashlib.sha256(ascii((sys.version, sorted(libraries))).encode())
    texts = ("kit/**/*.toml", "kit/locale/**/*.mo", "reports/templates/*.*")
    for path in sorted(path for each in ("**/*.py", *texts) for path in PACKAGE.glob(each)):
        digest.update(path.read_bytes())
    return digest.hexdigest()
