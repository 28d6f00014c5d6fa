"""`regmetrics learn`: a student's own copy of the course, open in JupyterLab."""

from pathlib import Path

from regmetrics.classroom.seeds import seed_mark
from regmetrics.course.handout.contents import handout_files
from regmetrics.course.handout.jupyter import SETTINGS, run_lab
from regmetrics.course.handout.start_page import START_PAGE
from regmetrics.course.template import ASSIGNMENT, LANGUAGES, LESSONS, MASTERS, require_language
from regmetrics.errors import UserError
from regmetrics.files import Files, read_files, under, write_files
from regmetrics.kit import subject
from regmetrics.migration.upgrade import first_edition, public_subject

FIRST_PAGE = "/lab/tree/lessons/00-start.ipynb"
_SUBJECT = f"{ASSIGNMENT}/{subject.FOLDER}"
_KITS = ("lessons/regmetrics", f"{ASSIGNMENT}/regmetrics")


def learn(directory: Path | None, language: str) -> None:
    require_language(language)
    directory = directory or _copy_around(Path.cwd()) or Path(f"my-course-{language}")
    if directory.exists() and not directory.is_dir():
        raise UserError(f"{directory} is a file; name a folder for your copy of the course.")
    if (begun_in := _language_of(directory) or language) != language:
        print(f"{directory} stays in {begun_in!r}; for another language, name a new folder.")
    complete_copy(directory, begun_in)
    print(f"Your work is in {directory.resolve()}. Press Ctrl+C twice here to stop.", flush=True)
    run_lab(directory, FIRST_PAGE, config=directory / SETTINGS)


def complete_copy(directory: Path, language: str) -> None:
    """Add the notebooks that a copy lacks, with all that they need. No work is overwritten."""
    wanted = [Path("lessons", path.name) for path in LESSONS.glob("*.ipynb")]
    wanted += [Path(ASSIGNMENT, path.name) for path in MASTERS.glob("*.ipynb")]
    settings = subject.settings_of(directory / _SUBJECT)
    # The first edition, whose checks were in the kit and had no seed, has other exercises.
    if (directory / _KITS[1] / "kit/checking").is_dir() or (settings and "seed" not in settings):
        files = under("lessons", first_edition(f"{language}/lessons"))
        files |= under(ASSIGNMENT, first_edition(f"{language}/release"))
    elif all((directory / path).exists() for path in wanted):
        return
    else:
        from regmetrics.authoring.new_class import drafted_class

        with drafted_class(language) as (folder, _masters):
            files = handout_files(folder)
        # Before the notebooks: while one is missing, an interrupted renewal is made again.
        _renew_kit_and_subject(directory, files)
        # A teacher's handout has tasks of its own, and its notebooks say so.
        practice = subject.settings_of(MASTERS / subject.FOLDER)["seed"]
        marks = seed_mark(practice).encode(), seed_mark(settings.get("seed", practice)).encode()
        files = {name: content.replace(*marks) for name, content in files.items()}
    write_files(directory, {name: files[name] for name in files if not (directory / name).exists()})


def _renew_kit_and_subject(directory: Path, files: Files) -> None:
    """They work only together, so both become today's. The seed and a teacher's checks stay."""
    renewed = {name: files[name] for name in files if name.startswith((*_KITS, f"{_SUBJECT}/"))}
    earlier = under(_SUBJECT, public_subject(read_files(directory / _SUBJECT)))
    if (settings := f"{_SUBJECT}/{subject.SETTINGS}") in earlier:
        del renewed[settings]
    write_files(directory, earlier | renewed)
    for module in [path for kit in _KITS for path in (directory / kit / "kit").rglob("*.py")]:
        if module.relative_to(directory).as_posix() not in renewed:
            module.unlink()


def _copy_around(place: Path) -> Path | None:
    """The copy of the course that this folder is, or is in."""
    return next(filter(_language_of, [place, place.parent]), None)


def _language_of(directory: Path) -> str | None:
    page = directory / START_PAGE
    content = page.read_bytes() if page.is_file() else b""
    return next((each for each in LANGUAGES if f'<html lang="{each}">'.encode() in content), None)
