"""`regmetrics learn`: a student's own copy of the course, open in JupyterLab."""

from pathlib import Path

from regmetrics.course.handout.contents import handout_files
from regmetrics.course.handout.jupyter import SETTINGS, run_lab
from regmetrics.course.handout.start_page import START_PAGE
from regmetrics.course.template import ASSIGNMENT, LANGUAGES, LESSONS, MASTERS, require_language
from regmetrics.errors import UserError
from regmetrics.files import under, write_files
from regmetrics.migration.upgrade import first_edition

FIRST_PAGE = "/lab/tree/lessons/00-start.ipynb"


def learn(directory: Path | None, language: str) -> None:
    require_language(language)
    directory = directory or _copy_around(Path.cwd()) or Path(f"my-course-{language}")
    if directory.exists() and not directory.is_dir():
        raise UserError(f"{directory} is a file; name a folder for your copy of the course.")
    if (begun_in := _language_of(directory) or language) != language:
        print(f"{directory} stays in {begun_in!r}; for another language, name a new folder.")
    files = _course_files(directory, begun_in)
    write_files(directory, {name: files[name] for name in files if not (directory / name).exists()})
    print(f"Your work is in {directory.resolve()}. Press Ctrl+C twice here to stop.", flush=True)
    run_lab(directory, FIRST_PAGE, config=directory / SETTINGS)


def _copy_around(place: Path) -> Path | None:
    """The copy of the course that this folder is, or is in."""
    return next(filter(_language_of, [place, place.parent]), None)


def _language_of(directory: Path) -> str | None:
    page = directory / START_PAGE
    content = page.read_bytes() if page.is_file() else b""
    return next((each for each in LANGUAGES if f'<html lang="{each}">'.encode() in content), None)


def _course_files(directory: Path, language: str) -> dict[str, bytes]:
    """The files that the copy may lack, from the edition that it was begun with."""
    if (directory / ASSIGNMENT / "regmetrics" / "kit" / "checking").is_dir():
        lessons = under("lessons", first_edition(f"{language}/lessons"))
        return lessons | under(ASSIGNMENT, first_edition(f"{language}/release"))
    wanted = [Path("lessons", path.name) for path in LESSONS.glob("*.ipynb")]
    wanted += [Path(ASSIGNMENT, path.name) for path in MASTERS.glob("*.ipynb")]
    if all((directory / path).exists() for path in wanted):
        return {}

    from regmetrics.authoring.new_class import drafted_class

    with drafted_class(language) as (folder, _masters):
        return handout_files(folder)
