"""Choosing, among a submission's files, the notebook to grade for each master."""

import re
import sys
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path, PurePosixPath

from regmetrics.course.handout.start_page import START_PAGE
from regmetrics.course.notebooks import standalone_name
from regmetrics.kit import subject
from regmetrics.submissions import identify
from regmetrics.submissions.file_reader import SubmittedFiles
from regmetrics.submissions.masters import Master
from regmetrics.submissions.matching.cell_matching import match_cells
from regmetrics.submissions.matching.matched_work import Match
from regmetrics.submissions.notebook_reader import Unreadable, read_cells
from regmetrics.submissions.notes import Flagged, Note, Noted, note

_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".md", ".html", ".py")
_HANDOUT = (START_PAGE, "start.py")
_OUR_FOLDERS = {"regmetrics", subject.FOLDER}


@dataclass
class Found:
    """What was handed in for one master: `match` is None if nothing that can be graded."""

    match: Match | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    notebooks: dict[str, bytes] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)


def find_notebooks(
    files: SubmittedFiles, masters: list[Master], lessons: Path, given: list[Path]
) -> dict[str, Found]:
    """`given` are the teacher's files. Notes that concern no one master are added to `files`."""
    found = {master.name: Found() for master in masters}
    copies: dict[str, dict[PurePosixPath, Match]] = {master.name: {} for master in masters}
    lessons_in_place = {}
    for path, content in files.content.items():
        if not identify.is_notebook(path, content):
            continue
        named = identify.by_name(path, masters)
        try:
            cells = read_cells(content)
        except Unreadable as cause:
            notes = found[named.name].notes if named else files.notes
            notes.append(note(cause.kind, file=path))
            continue
        owners = identify.by_cells(cells, masters, named)
        if not owners and identify.is_lesson(cells, lessons):
            if named:
                lessons_in_place[named.name] = path
            continue
        is_guess = not owners
        owners = owners or ([named] if named else identify.by_functions(cells, masters))
        for master in owners:
            match = match_cells(master, cells)
            if is_guess:
                match.notes = [note(Flagged.GUESSED, file=path)]
            copies[master.name][path] = match
        if not owners:
            files.notes.append(note(Flagged.UNKNOWN, file=path))
    for name, entry in found.items():
        if copies[name]:
            _choose(copies[name], f"{name}.ipynb", entry, files)
        elif name in lessons_in_place:
            entry.notes.append(note(Flagged.LESSON, file=lessons_in_place[name]))
        elif not entry.notes:
            entry.notes.append(note(Flagged.MISSING))
    _name_other_files(files, found, given)
    return found


def _name_other_files(files: SubmittedFiles, found: dict[str, Found], given: list[Path]) -> None:
    """Where work seems to be missing, it may be in a file that cannot be graded."""
    whole = [name for name, each in found.items() if each.match and each.match.has_all_written()]
    if len(whole) == len(found):
        return
    documents = [
        str(path)
        for path, content in files.content.items()
        if path.suffix.lower() in _DOCUMENTS
        and path.name not in _HANDOUT
        and path.stem not in whole
        and _OUR_FOLDERS.isdisjoint(path.parts)
        and not any(_is_copy(content, each) for each in given if each.suffix == path.suffix)
    ]
    if documents:
        files.notes.append(note(Flagged.OTHER_FILES, files=", ".join(documents[:10])))


def _is_copy(content: bytes, original: Path) -> bool:
    """Git and editors change the ends of lines unasked."""
    return original.is_file() and content.splitlines() == original.read_bytes().splitlines()


def _choose(
    copies: dict[PurePosixPath, Match], original: str, found: Found, files: SubmittedFiles
) -> None:
    """The copy with most answers; then the one with the original name; then the last by name."""
    answers = {path: match.answers() for path, match in copies.items()}
    given_names = original, standalone_name(original, is_lesson=False)

    def preference(path: PurePosixPath) -> tuple[int, bool, str]:
        by_number = re.sub(r"\d+", lambda digits: digits[0].zfill(9), str(path))
        return len(answers[path]), path.name in given_names, by_number

    chosen = max(copies, key=preference)
    others = [path for path in copies if answers[path] != answers[chosen]]
    if rivals := [path for path in others if answers[path]]:
        names = ", ".join(map(str, [chosen, *rivals]))
        found.notes.append(note(Flagged.SEVERAL_COPIES, files=names, file=chosen))
    elif others:
        found.notes.append(note(Noted.WORKED_COPY, file=chosen))
    elif chosen.name not in given_names:
        found.notes.append(note(Noted.RENAMED, file=chosen))
    found.match = copies[chosen]
    _add_neighbours(chosen.parent, found, files)
    found.notebooks[original] = files.content[chosen]


def _add_neighbours(folder: PurePosixPath, found: Found, files: SubmittedFiles) -> None:
    """The data, modules and other notebooks beside the notebook, which it may need."""
    is_judged = found.match and found.match.master.is_judged
    for path, content in files.content.items():
        if not path.is_relative_to(folder):
            continue
        name = path.relative_to(folder)
        module = name.parts[0].removesuffix(".py")
        if module == "regmetrics" or (module == subject.FOLDER and is_judged):
            continue
        if identify.is_notebook(path, content):
            found.notebooks[str(name)] = content
        elif name.suffix == ".py" and _is_library(module):
            found.notes.append(note(Noted.SHADOWING, file=name.parts[0]))
        else:
            found.files[str(name)] = content


@cache
def _is_library(module: str) -> bool:
    installed = [entry for entry in sys.path if entry.endswith("-packages")]
    return module in sys.stdlib_module_names or bool(PathFinder.find_spec(module, installed))
