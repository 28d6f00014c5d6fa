"""For a class's nbgrader_config.py: nbgrader's own commands then work wherever the class is."""

from pathlib import Path

from traitlets.config import Config

from regmetrics.classroom.folder import ClassFolder
from regmetrics.nbgrader_compat import take_literally_in_globs


def allow_any_path(config: Config, config_file: str) -> None:
    """nbgrader reads brackets in a path as a pattern, and "%" and "?" as parts of a URL."""
    root = Path(config_file).resolve().parent
    take_literally_in_globs(str(root))
    if {"%", "?"} & set(str(root)):
        config.CourseDirectory.db_url = ClassFolder(root, Config()).db_url
