"""Where the course files are, and the languages that they come in."""

from collections.abc import Mapping
from pathlib import Path

from regmetrics.errors import UserError
from regmetrics.files import write_if_changed

ASSIGNMENT = "regression-metrics"

# Each language with the locale of its JupyterLab language pack. English is the original.
LAB_LOCALES = {"en": "en", "ca": "ca_ES", "es": "es_ES"}
LANGUAGES = tuple(LAB_LOCALES)

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries a copy of the course files; a checkout has them at its top.
_PACKAGED = PACKAGE / "course" / "content"
COURSE_ROOT = _PACKAGED if _PACKAGED.is_dir() else PACKAGE.parents[1]

Files = Mapping[str, bytes]
"""The content of some files, by relative path."""


def require_language(language: str) -> None:
    if language not in LANGUAGES:
        raise UserError(f"The course is not in {language!r}; choose one of {', '.join(LANGUAGES)}.")


def read_files(folder: Path) -> dict[str, bytes]:
    """All the files under a folder, but for hidden ones and Python's caches."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    }


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        write_if_changed(folder / name, content)


def under(folder: str, files: Files) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def differences(old: Files, new: Files) -> list[str]:
    return sorted(name for name in {*old, *new} if old.get(name) != new.get(name))


def replace_files(folder: Path, files: Files) -> list[str]:
    """Make a generated folder hold just these files, and name those that changed."""
    changed = differences(read_files(folder), files)
    for name in set(changed) - set(files):
        (folder / name).unlink()
    write_files(folder, files)
    return changed
