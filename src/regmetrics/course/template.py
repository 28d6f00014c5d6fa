"""Where the course that new classes start from is, and the languages that it comes in."""

from pathlib import Path

from regmetrics.errors import UserError

ASSIGNMENT = "regression-metrics"

# Each language with the locale of its JupyterLab language pack. English is the original.
LAB_LOCALES = {"en": "en", "ca": "ca_ES", "es": "es_ES"}
LANGUAGES = tuple(LAB_LOCALES)

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries a copy of the course files; a checkout has them at its top.
_PACKAGED = PACKAGE / "course" / "content"
COURSE_ROOT = _PACKAGED if _PACKAGED.is_dir() else PACKAGE.parents[1]
LESSONS = COURSE_ROOT / "notebooks"
MASTERS = COURSE_ROOT / "source" / ASSIGNMENT
# The text of the page that students open first, in the template and in a class.
START_TEXT = "source/START-HERE.md"


def require_language(language: str) -> None:
    if language not in LANGUAGES:
        raise UserError(f"The course is not in {language!r}; choose one of {', '.join(LANGUAGES)}.")
