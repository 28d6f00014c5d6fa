"""`regmetrics learn`: a student's own copy of the course, open in JupyterLab."""

from pathlib import Path
from tempfile import TemporaryDirectory

from regmetrics.course.jupyter import run_lab
from regmetrics.course.notebooks import MASTERS, notebook_files
from regmetrics.course.student_files import SETTINGS, START_PAGE, student_files
from regmetrics.course.template import ASSIGNMENT, LANGUAGES, require_language
from regmetrics.errors import UserError
from regmetrics.files import write_files

FIRST_PAGE = "/lab/tree/lessons/00-start.ipynb"


def learn(directory: Path | None, language: str) -> None:
    require_language(language)
    directory = directory or Path(f"my-course-{language}")
    if directory.exists() and not directory.is_dir():
        raise UserError(f"{directory} is a file; name a folder for your copy of the course.")
    if (begun_in := _language_of(directory) or language) != language:
        print(f"{directory} stays in {begun_in!r}; for another language, name a new folder.")
    _add_missing_files(directory, begun_in)
    print(f"Your work is in {directory.resolve()}. Press Ctrl+C twice here to stop.", flush=True)
    run_lab(directory, FIRST_PAGE, config=directory / SETTINGS)


def _language_of(directory: Path) -> str | None:
    page = directory / START_PAGE
    content = page.read_bytes() if page.is_file() else b""
    return next((each for each in LANGUAGES if f'<html lang="{each}">'.encode() in content), None)


def _add_missing_files(directory: Path, language: str) -> None:
    masters = notebook_files(MASTERS, language)
    with TemporaryDirectory() as exercises:
        if not all((directory / ASSIGNMENT / name).exists() for name in masters):
            from regmetrics.course.generation import release

            write_files(Path(exercises), release(masters, language))
        files = student_files(language, Path(exercises))
    write_files(directory, {name: files[name] for name in files if not (directory / name).exists()})
