"""`regmetrics learn`: a student's own copy of the course, open in JupyterLab."""

import ast
import json
from pathlib import Path
from typing import Any

from regmetrics.classroom.seeds import PRACTICE_SEED, assignment_seed, seed_mark
from regmetrics.course.handout.contents import handout_files
from regmetrics.course.handout.jupyter import SETTINGS, run_lab
from regmetrics.course.handout.practice import LESSON_LIST
from regmetrics.course.handout.start_page import START_PAGE
from regmetrics.course.notebooks import PRACTICE_NOTEBOOK, load, notebooks_in, text_of
from regmetrics.course.template import (
    ASSIGNMENT,
    LANGUAGES,
    PACKAGE,
    PARTS,
    SOURCE,
    lessons_of,
    require_language,
)
from regmetrics.errors import UserError
from regmetrics.files import Files, read_files, replace_files, under, write_files
from regmetrics.kit import subject
from regmetrics.kit.language import _, speaking
from regmetrics.migration.upgrade import first_edition, public_subject

FIRST_PAGE = "/lab/tree/lessons/00-start.ipynb"
_PRACTICE = f"lessons/{PRACTICE_NOTEBOOK}"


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
    lacking = [part for part in PARTS if not all(map(Path.exists, _notebooks(directory, part)))]
    settings = subject.settings_of(directory / ASSIGNMENT / subject.FOLDER)
    is_own_copy = settings.get("seed") == assignment_seed(PRACTICE_SEED, ASSIGNMENT)
    if is_own_copy and not (directory / _PRACTICE).exists():
        lacking = list(PARTS)
    # The first edition, whose checks were in the kit and had no seed, has other exercises.
    is_first_edition = (directory / ASSIGNMENT / "regmetrics/kit/checking").is_dir()
    if is_first_edition or (settings and "seed" not in settings):
        files = under("lessons", first_edition(f"{language}/lessons"))
        files |= under(ASSIGNMENT, first_edition(f"{language}/release"))
    elif not lacking:
        return
    else:
        from regmetrics.authoring.new_class import draft_assignment, drafted_class

        with drafted_class(language) as (folder, _masters):
            for part in PARTS[1:]:
                draft_assignment(folder, part)
            files = handout_files(folder)
            seeds = {part: folder.subject_settings(part)["seed"] for part in PARTS}
            keys = {part: _keys_of_choices(folder.source(part)) for part in PARTS}
        # Before the notebooks: while one is missing, an interrupted renewal is made again.
        _renew_kits_and_subjects(directory, files, lacking)
        # A teacher's handout has tasks of its own, and its notebooks say so.
        for part, seed in seeds.items():
            own = subject.settings_of(directory / part / subject.FOLDER)["seed"]
            marks = seed_mark(seed).encode(), seed_mark(own).encode()
            files = {name: content.replace(*marks) for name, content in files.items()}
            # Its choices wait for the teacher.
            if own == seed:
                by_seed = json.dumps({seed: keys[part]}).encode()
                write_files(directory / part / subject.FOLDER, {subject.KEYS: by_seed})
                files |= _marked_at_once(files, part, language)
    write_files(directory, {name: files[name] for name in files if not (directory / name).exists()})


def _keys_of_choices(masters: Path) -> dict[str, dict[str | None, Any]]:
    """The arguments of each `kit.grade_choice` in these masters, by the exercise's id."""
    cells = (cell for path in notebooks_in(masters) for cell in load(path)["cells"])
    tests = (ast.parse(text_of(cell)) for cell in cells if "kit.grade_choice(" in text_of(cell))
    return {
        ast.literal_eval(call.args[0]): {k.arg: ast.literal_eval(k.value) for k in call.keywords}
        for test in tests
        for call in ast.walk(test)
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "kit.grade_choice"
    }


def _marked_at_once(files: Files, part: str, language: str) -> dict[str, bytes]:
    with speaking(language):
        later, now = _("It is marked only after you hand in."), _("The check marks it at once.")
    names = [name for name in files if name.startswith(f"{part}/") and name.endswith(".ipynb")]
    return {name: files[name].replace(later.encode(), now.encode()) for name in names}


def _notebooks(directory: Path, part: str) -> list[Path]:
    exercises = [directory / part / path.name for path in notebooks_in(SOURCE / part)]
    return exercises + [directory / "lessons" / name for name in lessons_of(part)]


def _renew_kits_and_subjects(directory: Path, files: Files, lacking: list[str]) -> None:
    """They work only together, so every kit becomes today's, and every subject is migrated.

    A part that gets new notebooks also gets their checks. Its seed and a teacher's own files stay.
    """
    kit = read_files(PACKAGE / "kit")
    for old_kit in directory.glob("*/regmetrics/kit"):
        replace_files(old_kit, kit)
        place = old_kit.parents[1] / subject.FOLDER
        write_files(place, public_subject(read_files(place)))
    for start in (f"{part}/{subject.FOLDER}/" for part in lacking):
        renewed = {name: files[name] for name in files if name.startswith(start)}
        if (directory / start / subject.SETTINGS).is_file():
            del renewed[start + subject.SETTINGS]
        write_files(directory, renewed)
    write_files(directory, {name: files[name] for name in files if name.endswith(LESSON_LIST)})


def _copy_around(place: Path) -> Path | None:
    """The copy of the course that this folder is, or is in."""
    return next(filter(_language_of, [place, place.parent]), None)


def _language_of(directory: Path) -> str | None:
    page = directory / START_PAGE
    content = page.read_bytes() if page.is_file() else b""
    return next((each for each in LANGUAGES if f'<html lang="{each}">'.encode() in content), None)
