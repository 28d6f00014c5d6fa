"""`regmetrics learn`: a student's own copy of the course, open in JupyterLab."""

from pathlib import Path
from tempfile import TemporaryDirectory

from regmetrics.course.files import require_language, write_files
from regmetrics.course.jupyter import run_lab
from regmetrics.course.notebooks import MASTERS, notebook_files
from regmetrics.course.student_files import SETTINGS, student_files
from regmetrics.errors import UserError

FIRST_PAGE = "/lab/tree/lessons/00-start.ipynb"


def learn(directory: Path | None, language: str) -> None:
    require_language(language)
    directory = directory or Path(f"my-course-{language}")
    copy_course(directory, language)
    print(f"Your work is in {directory.resolve()}. Press Ctrl+C twice here to stop.", flush=True)
    run_lab(directory, FIRST_PAGE, config=directory / SETTINGS)


def copy_course(directory: Path, language: str) -> None:
    """Add the files that are missing; one that exists is never written."""
    from regmetrics.course.release import release

    if directory.exists() and not directory.is_dir():
        raise UserError(f"{directory} is a file; name a folder for your copy of the course.")
    with TemporaryDirectory() as exercises:
        write_files(Path(exercises), release(notebook_files(MASTERS, language), language))
        files = student_files(language, Path(exercises))
    write_files(directory, {name: files[name] for name in files if not (directory / name).exists()})
