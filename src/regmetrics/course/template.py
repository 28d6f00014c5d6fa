"""Where the course that new classes start from is, and the languages that it comes in."""

from pathlib import Path

from regmetrics.errors import UserError

ASSIGNMENT = "regression-metrics"
# Each part of the course is an assignment with a subject of its own. No path but the settings and
# the translations is in two subjects, so one assignment can hold notebooks of both.
PARTS = (ASSIGNMENT, "model-evaluation")

# Each language with the locale of its JupyterLab language pack. English is the original.
LAB_LOCALES = {"en": "en", "ca": "ca_ES", "es": "es_ES"}
LANGUAGES = tuple(LAB_LOCALES)

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries a copy of the course files; a checkout has them at its top.
_PACKAGED = PACKAGE / "course" / "content"
COURSE_ROOT = _PACKAGED if _PACKAGED.is_dir() else PACKAGE.parents[1]
LESSONS = COURSE_ROOT / "notebooks"
SOURCE = COURSE_ROOT / "source"
MASTERS = SOURCE / ASSIGNMENT
TEACHING_PLANS = "docs/teaching-plan*.md"
# The text of the page that students open first, in the template and in a class.
START_TEXT = "source/START-HERE.md"


def lessons_of(part: str) -> list[str]:
    """The file names of a part's lessons. A lesson goes with the next master by its number."""
    masters = sorted((path.name[:2], path.parent.name) for path in SOURCE.glob("*/*.ipynb"))
    return [
        name
        for name in sorted(path.name for path in LESSONS.glob("*.ipynb"))
        if next((owner for number, owner in masters if number >= name[:2]), PARTS[-1]) == part
    ]


def is_repository(root: Path) -> bool:
    return (root / "source" / ASSIGNMENT).is_dir() and (root / "src" / "regmetrics").is_dir()


def require_language(language: str) -> None:
    if language not in LANGUAGES:
        raise UserError(f"The course is not in {language!r}; choose one of {', '.join(LANGUAGES)}.")
